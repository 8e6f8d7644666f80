"""Chooses a place for each declared file, such that all come from one delivery, the latest."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, NoReturn

from olist_pipeline.declaration import Table, declared_tables
from olist_pipeline.errors import MissingFilesError, PipelineError
from olist_pipeline.paths import SAMPLE_DIR, refresh_command
from olist_pipeline.reading.places import Place, list_places


class InputFile(NamedTuple):
    table: Table
    place: Place


def find_files(data: Path) -> list[InputFile]:
    """Return each raw table's file, or raise one error that lists all that are missing."""
    data = data.resolve()
    places, broken_zips = list_places(data)
    best = {place.name: place for place in reversed(places)}
    if missing := [table for table in declared_tables() if table.file.lower() not in best]:
        raise MissingFilesError(_describe(missing, data, places, list(broken_zips.values())))
    files = [InputFile(table, best[table.file.lower()]) for table in declared_tables()]

    for path, fault in broken_zips.items():
        if all(_is_newer(path, file.place.path) for file in files):
            raise PipelineError(
                f"{fault}\nIt is newer than the CSVs. Download it again, or remove it."
            )
    _refuse_rivals({file.place.name: file.place for file in files}, places)
    _refuse_strays(files, data)
    return files


def _refuse_rivals(chosen: dict[str, Place], places: list[Place]) -> None:
    """A different copy may be passed over only if it is older, and of a lower rank.

    An origin that is read may have one such copy, as a zip has of a file that was then corrected.
    """
    origins, corrected = {place.origin for place in chosen.values()}, set()
    for other in places:
        name = re.sub(r" ?\(\d+\)(?=\.)", "", other.name)  # as browsers name a second download
        if (read := chosen.get(name, other)) == other:
            continue
        is_newer, is_copy = _is_newer(other.path, read.path), name == other.name
        matters = is_newer or (is_copy and (other.rank == read.rank or other.origin in origins))
        if matters and other.checksum() != read.checksum():
            if is_newer:
                _refuse("A newer, different copy of a file would be passed over", other, read)
            if other.rank == read.rank:
                _refuse(f"{name} is in more than one place", read, other)
            if other.origin in corrected:
                _refuse("Two deliveries would be mixed", other.origin, read.origin)
            corrected.add(other.origin)


def _refuse_strays(files: list[InputFile], data: Path) -> None:
    """A folder below is read for all of Olist's files but one, or for a file of its own name."""
    for place in (file.place for file in files):
        folder = place.path.parent
        others = [f.place for f in files if f.table.is_on_kaggle and f.place.path.parent != folder]
        is_its_own = folder.name.lower() in (place.name, Path(place.name).stem)
        if folder.parent == data and len(others) > 1 and not is_its_own:
            _refuse("Two deliveries would be mixed", place, others[0])


def _is_newer(path: Path, other: Path) -> bool:
    return path.stat().st_mtime_ns > other.stat().st_mtime_ns


def _refuse(fault: str, one: Place | Path, other: Place | Path) -> NoReturn:
    raise PipelineError(
        f"{fault}:\n    {one}\n    {other}\nKeep one whole delivery in the data folder and move "
        "the rest out of it, or name the right folder or zip with --data."
    )


def _describe(missing: list[Table], data: Path, places: list[Place], advice: list[str]) -> str:
    taken = {table.file.lower() for table in declared_tables()}
    others = {_gist(place.name): place for place in places if place.name not in taken}
    for table in missing:
        for gist in get_close_matches(_gist(table.file), others, 1, 0.8):
            advice.append(f"Is {others[gist]} meant? It must be a CSV named {table.file}.")
    if not advice and any(table.is_on_kaggle for table in missing):
        advice = [
            "Download Olist's from https://www.kaggle.com/datasets/olistbr/brazilian-ecommerce",
            "and put the zip, or its files, in the data folder.",
        ]
        if all((SAMPLE_DIR / table.file).is_file() for table in declared_tables()):
            advice += ["To try invented data:", f"    {refresh_command('--data', SAMPLE_DIR)}"]
    advice += [f"{t.file} is yours: see models/sources.yml." for t in missing if not t.is_on_kaggle]
    paths = [str(data / table.file) for table in missing]
    return "\n".join(["Fichiers CSV manquants:", *paths, "", *advice])


def _gist(file_name: str) -> str:
    """What is left of a name without the parts that people add or drop."""
    return re.sub(r"olist|dataset|order[ _-](?=[ipr])|name|copy|\..*|[^a-z]", "", file_name.lower())
