"""Finds each declared file in the data folder, and refuses a folder that holds two deliveries."""

import os
import re
from collections import Counter
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from olist_pipeline.declaration import Table, declared_tables, delivered_files
from olist_pipeline.errors import MissingFilesError, PipelineError
from olist_pipeline.paths import HOME_DIR, SAMPLE_DIR, refresh_command
from olist_pipeline.reading.places import Listing, Place, list_places

_NO_LETTERS = r"[\W\d_]*"


class InputFile(NamedTuple):
    table: Table
    place: Place


def find_files(data: Path) -> list[InputFile]:
    """Return each raw table's file, or raise one error that lists all that are missing."""
    data = data.resolve()
    tables = declared_tables()
    names = {name.lower() for name in delivered_files()}
    kept_paths = {_kept_path(table) for table in tables if table.is_kept}
    listing = list_places(data, names, leave_out=kept_paths)
    candidates = _best_first([place for place in listing.places if place.name in names])

    files, missing = [], []
    for table in tables:
        if place := _place_of(table, candidates):
            files.append(InputFile(table, place))
        else:
            missing.append(table)
    if missing:
        raise MissingFilesError(_describe_missing(missing, data, listing))
    if listing.unreadable:  # Any of them may be the delivery that is meant.
        raise PipelineError("\n".join(listing.unreadable))

    delivered = [file for file in files if not file.table.is_kept]
    for file in delivered:
        _refuse_different_copies(file.place, listing.places)
    _refuse_mixed_folders(delivered, data)
    return files


def _kept_path(table: Table) -> Path:
    return (HOME_DIR / table.file).resolve()


def _place_of(table: Table, candidates: list[Place]) -> Place | None:
    if table.is_kept:
        path = _kept_path(table)
        return Place(path) if path.is_file() else None
    return next((place for place in candidates if place.name == table.file.lower()), None)


def _best_first(places: list[Place]) -> list[Place]:
    """Prefer the folder or zip that has the most files, and then a file that is not packed."""
    names_by_origin = {(place.origin, place.name) for place in places}
    file_counts = Counter(origin for origin, _ in names_by_origin)
    return sorted(places, key=lambda place: (-file_counts[place.origin], place.is_packed))


def _original_name(name: str) -> str | None:
    """The declared file that a file of this name would be a copy of.

    A second download gets a name such as "orders (1).csv", "orders 2.csv" or "orders.csv.1". The
    longest declared name wins, so a declared goals_2018.csv is not a copy of goals.csv.
    """
    for declared in sorted(map(str.lower, delivered_files()), key=len, reverse=True):
        stem, suffix = map(re.escape, os.path.splitext(declared))
        if re.fullmatch(f"{stem}{_NO_LETTERS}{suffix}{_NO_LETTERS}", name):
            return declared
    return None


def _refuse_different_copies(chosen: Place, places: list[Place]) -> None:
    stem, _ = os.path.splitext(chosen.name)  # which rules out most files quickly
    copies = [
        place
        for place in places
        if place != chosen
        and place.name.startswith(stem)
        and _original_name(place.name) == chosen.name
    ]
    if not copies:
        return
    checksum = chosen.checksum()
    for copy in copies:
        if copy.checksum() != checksum:
            raise PipelineError(
                f"The data folder holds two different copies of {chosen.name}:\n"
                f"    {chosen}\n    {copy}\n"
                "Move the one that you do not want out of the data folder, with the files that "
                "came with it.\nTo correct a file in a zip, unpack the whole zip and move the zip "
                "away. You can also name the right folder or zip with --data."
            )


def _refuse_mixed_folders(files: list[InputFile], data: Path) -> None:
    """Refuse files that are split between folders, such as eight at the top and one in backup/.

    The backup would be filling in for a file that the delivery lacks. So a file may come from a
    subfolder only if that subfolder has at least eight of Olist's nine files.
    """
    olists = [file.place for file in files if file.table.is_on_kaggle]
    for _, place in files:
        is_in_subfolder = data in place.folder.parents
        elsewhere = [other for other in olists if other.folder != place.folder]
        if is_in_subfolder and len(elsewhere) > 1:
            raise PipelineError(
                f"Two deliveries would be mixed:\n    {place}\n    {elsewhere[0]}\n"
                "Keep one whole delivery in one folder, and move the rest out of the data folder."
            )


def _describe_missing(missing: list[Table], data: Path, listing: Listing) -> str:
    undelivered = [table for table in missing if not table.is_kept]
    advice = listing.unreadable or _likely_files(undelivered, listing.places)
    if not advice and any(table.is_on_kaggle for table in undelivered):
        advice = _how_to_get_data()
    own_files = [
        f"{table.file} is your own file, which models/sources.yml declares."
        for table in missing
        if not table.is_on_kaggle
    ]
    paths = [str(_kept_path(table) if table.is_kept else data / table.file) for table in missing]
    return "\n".join(["Fichiers CSV manquants:", *paths, "", *advice, *own_files])


def _likely_files(missing: list[Table], places: list[Place]) -> list[str]:
    declared = {name.lower() for name in delivered_files()}
    others = {_gist(place.name): place for place in places if place.name not in declared}
    return [
        f"Is {others[gist]} meant? It must be a CSV named {table.file}."
        for table in missing
        for gist in get_close_matches(_gist(table.file), others, n=1, cutoff=0.8)
    ]


def _gist(file_name: str) -> str:
    """The letters of a name that people keep: olist_order_items_dataset.csv gives "items"."""
    stem = file_name.lower().partition(".")[0]
    stem = re.sub(r"order[ _-](?=item|payment|review)", "", stem)
    stem = re.sub(r"olist|dataset|name|copy", "", stem)
    return re.sub(r"[^a-z]", "", stem)


def _how_to_get_data() -> list[str]:
    lines = [
        "Download Olist's from https://www.kaggle.com/datasets/olistbr/brazilian-ecommerce",
        "and put the zip, or its files, in the data folder.",
    ]
    if all((SAMPLE_DIR / name).is_file() for name in delivered_files()):
        lines += ["To try invented data:", f"    {refresh_command('--data', SAMPLE_DIR)}"]
    return lines
