"""The files of a data folder: down to two folders below it, and loose, in a zip or as .csv.gz."""

import gzip
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from olist_pipeline.errors import PipelineError

MAX_BYTES = 20 * 10**9
# Olist's files unpack to three times their size. The ratio does not apply to small files.
MAX_RATIO, SPARED_BYTES = 100, 50 * 10**6


class Place(NamedTuple):
    """A file on disk, or a member of a zip."""

    path: Path
    member: zipfile.ZipInfo | None = None

    @property
    def name(self) -> str:
        """The name of the unpacked file, in lower case."""
        if self.member:
            return PureWindowsPath(self.member.filename).name.lower()
        return self.path.name.lower().removesuffix(".gz")

    @property
    def origin(self) -> Path:
        """The zip or the folder that holds it."""
        return self.path if self.member else self.path.parent

    @property
    def folder(self) -> Path:
        """The delivery's folder. Explorer unpacks a lone file into a subfolder named after it."""
        parent = self.path.parent
        has_own_folder = parent.name.lower() in (self.name, Path(self.name).stem)
        return parent.parent if has_own_folder else parent

    @property
    def is_packed(self) -> bool:
        return bool(self.member) or self.path.suffix.lower() == ".gz"

    @property
    def size(self) -> int:
        return self.member.file_size if self.member else self.path.stat().st_size

    def checksum(self) -> int:
        """The CRC-32 of the unpacked file, which a zip keeps in its directory."""
        if self.member:
            return self.member.CRC
        checksum = 0
        for chunk in self._chunks():
            checksum = zlib.crc32(chunk, checksum)
        return checksum

    def unpack(self, target: Path) -> Path:
        with target.open("wb") as copy:
            copy.writelines(self._chunks())
        return target

    def _chunks(self) -> Iterator[bytes]:
        """The unpacked content."""
        self._refuse_size(self.size)
        size = 0
        for chunk in self._read():
            size += len(chunk)
            self._refuse_size(size)
            yield chunk

    def _read(self) -> Iterator[bytes]:
        try:
            with self._open() as source:
                while chunk := source.read(8 * 2**20):
                    yield chunk
        except (PermissionError, FileNotFoundError):  # These name the file, and are not damage.
            raise
        except RuntimeError as why:  # a password, or a method that Python does not have
            raise PipelineError(f"{self}: it cannot be unpacked ({why}). Unpack it first.") from why
        except Exception as why:  # Each method of packing has errors of its own.
            raise PipelineError(
                f"{self}: it is damaged or cut ({why}). Download it again."
            ) from why

    def _refuse_size(self, unpacked: int) -> None:
        limit = max(MAX_RATIO * self.path.stat().st_size, SPARED_BYTES)
        limit = min(limit, MAX_BYTES)
        if self.is_packed and unpacked > limit:
            raise PipelineError(
                f"{self}: it unpacks to over {limit:,} bytes. The limit is {MAX_RATIO} times the "
                f"packed size, and {MAX_BYTES // 10**9} GB. If it is the right file, unpack it "
                "yourself."
            )

    def _open(self) -> IO[bytes] | gzip.GzipFile:
        if self.member:
            with zipfile.ZipFile(self.path) as archive:  # The member keeps the file open.
                return archive.open(self.member)
        return gzip.open(self.path) if self.is_packed else self.path.open("rb")

    def __str__(self) -> str:
        return f"{self.member.filename} in {self.path}" if self.member else str(self.path)


class Listing(NamedTuple):
    places: list[Place]  # the nearest first
    unreadable: list[str]  # a message for each thing that may hold a wanted file


def list_places(data: Path, wanted: set[str], leave_out: set[Path]) -> Listing:
    """`wanted` has the names of the CSVs, in lower case."""
    listing = Listing([], [])
    for path in _entries(data):
        if path in leave_out:
            continue
        if os.path.isfile(path):
            listing.places.append(Place(path))
            if path.suffix.lower() == ".zip" or path == data:
                _add_zip(path, listing)
        elif path.name.lower() in wanted and not _holds_its_namesake(path):
            listing.unreadable.append(
                f"{path} is a folder, not a CSV. Spark writes a table so, in parts. Join the parts "
                "into one file of that name, with one header, and move the folder away."
            )
    return listing


def _entries(data: Path) -> list[Path]:
    """Hidden ones are left out, such as a run's scratch folder and the ._NAME files of macOS."""
    if data.is_file():
        return [data]
    patterns = ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*")
    return [path for pattern in patterns for path in sorted(data.glob(pattern))]


def _add_zip(path: Path, listing: Listing) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
    except Exception as error:  # zipfile raises many kinds, such as one for a badly encoded name
        listing.unreadable.append(
            f"{path} cannot be read as a zip ({error}). It may be incomplete: download it again, "
            "or move it out of the data folder."
        )
    else:
        listing.places.extend(Place(path, member) for member in members)


def _holds_its_namesake(folder: Path) -> bool:
    return any(Place(path).name == folder.name.lower() for path in folder.glob("*"))
