"""The files of a data folder: in it or one folder down, and loose, in a zip or as .csv.gz."""

import gzip
import lzma
import os
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from olist_pipeline.errors import PipelineError

MAX_BYTES = 20 * 10**9
# Olist's files unpack to three times their size. Small files are spared this rule.
MAX_RATIO, SPARED_BYTES = 100, 50 * 10**6
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)


class Place(NamedTuple):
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
    def origin(self) -> Path:
        return self.path if self.member else self.path.parent

    @property
    def is_packed(self) -> bool:
        return bool(self.member) or self.path.suffix.lower() == ".gz"

    @property
    def size(self) -> int:
        return self.member.file_size if self.member else self.path.stat().st_size

    @property
    def rank(self) -> tuple[bool, int]:
        """The lowest is read: loose in the data folder, then loose below it, then packed."""
        return self.is_packed, 0 if self.is_packed else len(self.path.parts)

    def checksum(self) -> int:
        """The CRC-32 of the unpacked file, which zip and gzip both keep."""
        if self.member:
            return self.member.CRC
        with self.path.open("rb") as file:
            if self.is_packed:
                file.seek(max(self.size - 8, 0))
                return int.from_bytes(file.read(4), "little")
            checksum = 0
            while chunk := file.read(2**20):
                checksum = zlib.crc32(chunk, checksum)
            return checksum

    def unpack(self, target: Path) -> Path:
        limit = min(max(MAX_RATIO * self.path.stat().st_size, SPARED_BYTES), MAX_BYTES)
        too_large = PipelineError(
            f"{self}: it unpacks to over {limit:,} bytes. The limit is {MAX_RATIO} times the packed"
            f" size, and {MAX_BYTES // 10**9} GB. If it is the right file, unpack it yourself."
        )
        if self.size > limit:
            raise too_large
        try:
            with self._open() as source, target.open("wb") as copy:
                while chunk := source.read(8 * 2**20):
                    if copy.tell() + len(chunk) > limit:
                        raise too_large
                    copy.write(chunk)
        except _DAMAGE as why:
            raise PipelineError(
                f"{self}: it is damaged or cut ({why}). Download it again."
            ) from why
        except RuntimeError as why:  # a password, or a method that Python does not have
            raise PipelineError(f"{self}: it cannot be unpacked ({why}). Unpack it first.") from why
        return target

    def _open(self) -> IO[bytes] | gzip.GzipFile:
        if not self.member:
            return gzip.open(self.path)
        with zipfile.ZipFile(self.path) as archive:  # The member keeps the file open.
            return archive.open(self.member)

    def __str__(self) -> str:
        return f"{self.member.filename} in {self.path}" if self.member else str(self.path)


def list_places(data: Path) -> tuple[list[Place], dict[Path, str]]:
    """Return them by rank, and a message for each zip that cannot be read."""
    paths = [data] if data.is_file() else [*data.glob("*"), *data.glob("[!.]*/*")]
    places, broken = [], {}
    for path in sorted(filter(os.path.isfile, paths)):
        places.append(Place(path))
        if path.suffix.lower() == ".zip" or path == data:
            try:
                with zipfile.ZipFile(path) as archive:
                    places += [Place(path, member) for member in archive.infolist()]
            except (zipfile.BadZipFile, OSError) as error:
                broken[path] = f"{path} cannot be read as a zip ({error}). It may be incomplete."
    return sorted(places, key=lambda place: place.rank), broken
