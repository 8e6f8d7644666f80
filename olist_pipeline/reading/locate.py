"""Finds each declared file: in the data folder, one folder down, in a zip, or as .csv.gz."""

import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath

from olist_pipeline.declaration import Table, declared_tables
from olist_pipeline.errors import CsvError, MissingFilesError
from olist_pipeline.paths import SAMPLE_DIR, refresh_command


@dataclass(frozen=True)
class Place:
    """A file on disk, or a member of a zip."""

    path: Path
    member: zipfile.ZipInfo | None = None

    @property
    def name(self) -> str:
        """That of the unpacked file, in lower case."""
        if self.member:
            return PureWindowsPath(self.member.filename).name.lower()
        return self.path.name.lower().removesuffix(".gz")

    @property
    def is_packed(self) -> bool:
        return bool(self.member) or self.path.suffix.lower() == ".gz"

    def __str__(self) -> str:
        return f"{self.member.filename} in {self.path}" if self.member else str(self.path)


@dataclass(frozen=True)
class InputFile:
    table: Table
    place: Place

    @property
    def origin(self) -> Path:
        return self.place.path if self.place.member else self.place.path.parent

    @property
    def size(self) -> int:
        return self.place.member.file_size if self.place.member else self.place.path.stat().st_size


def find_files(data: Path) -> list[InputFile]:
    """Return each raw table's file, or raise one error that lists all that are missing."""
    data = data.resolve()
    found: dict[str, InputFile] = {}
    seen: list[Place] = []
    faults: list[str] = []
    for places in _by_preference(data, faults):
        seen += places
        for table in declared_tables():
            matches = [place for place in places if place.name == table.file.lower()]
            if matches and table.name not in found:
                found[table.name] = InputFile(table, _only_one(matches, table))
        if len(found) == len(declared_tables()):
            return [found[table.name] for table in declared_tables()]
    missing = [table for table in declared_tables() if table.name not in found]
    raise MissingFilesError(_describe(missing, data, seen, faults))


def _by_preference(data: Path, faults: list[str]) -> Iterator[list[Place]]:
    """Loose files here, then those one folder down, then all that is packed in either."""
    here = [Place(data)] if data.is_file() else _files_in(data)
    yield [place for place in here if not place.is_packed]
    folders = sorted(filter(os.path.isdir, data.glob("[!.]*")))
    below = [place for folder in folders for place in _files_in(folder)]
    yield [place for place in below if not place.is_packed]

    packed = [place for place in here + below if place.is_packed]
    for path in (place.path for place in here + below):
        if path.suffix.lower() == ".zip" or path == data:
            try:
                with zipfile.ZipFile(path) as archive:
                    packed += [Place(path, member) for member in archive.infolist()]
            except (zipfile.BadZipFile, OSError) as error:
                faults.append(f"{path} cannot be read as a zip ({error}). It may be incomplete.")
    yield packed


def _files_in(folder: Path) -> list[Place]:
    return [Place(path) for path in sorted(folder.glob("*")) if os.path.isfile(path)]


def _only_one(matches: list[Place], table: Table) -> Place:
    if len(matches) > 1:
        listed = "".join(f"\n    {place}" for place in matches)
        raise CsvError(
            f"{table.file} is in more than one place:{listed}\n"
            "Remove all but one, or name the right folder or zip with --data."
        )
    return matches[0]


def _describe(missing: list[Table], data: Path, seen: list[Place], faults: list[str]) -> str:
    taken = {table.file.lower() for table in declared_tables()}
    others = {_gist(place.name): place for place in seen if place.name not in taken}
    for table in missing:
        for gist in get_close_matches(_gist(table.file), others, 1, 0.8):
            faults.append(f"Is {others[gist]} meant? It must be a CSV named {table.file}.")
    advice = faults or [
        "Download them from https://www.kaggle.com/datasets/olistbr/brazilian-ecommerce",
        "and put the zip, or its files, in the data folder. To try the pipeline on invented data:",
        f"    {refresh_command('--data', SAMPLE_DIR)}",
    ]
    paths = [str(data / table.file) for table in missing]
    return "\n".join(["Fichiers CSV manquants:", *paths, "", *advice])


def _gist(file_name: str) -> str:
    """What is left of a name without the parts that people add or drop."""
    return re.sub(r"olist|dataset|order[ _-](?=[ipr])|name|copy|\..*|[^a-z]", "", file_name.lower())
