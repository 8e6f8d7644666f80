"""The files of a data folder: in it or one folder down, and loose, in a zip or as .csv.gz."""

import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath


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
