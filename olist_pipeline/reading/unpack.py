"""Unpacks one input file into the scratch folder, within a limit on its size."""

import gzip
import lzma
import zipfile
import zlib
from pathlib import Path
from typing import IO

from olist_pipeline.errors import CsvError
from olist_pipeline.reading.places import Place

MAX_BYTES = 20 * 10**9
# Olist's files unpack to three times their size. Small files are spared this rule.
MAX_RATIO, SPARED_BYTES = 100, 50 * 10**6
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)


def unpack(place: Place, target: Path) -> None:
    limit = min(max(MAX_RATIO * place.path.stat().st_size, SPARED_BYTES), MAX_BYTES)
    too_large = CsvError(
        f"{place}: it unpacks to over {limit:,} bytes. The limit is {MAX_RATIO} times the packed "
        f"size, and {MAX_BYTES // 10**9} GB. If it is the right file, unpack it yourself."
    )
    if place.member and place.member.file_size > limit:
        raise too_large
    try:
        with _open(place) as source, target.open("wb") as copy:
            while chunk := source.read(8 * 2**20):
                if copy.tell() + len(chunk) > limit:
                    raise too_large
                copy.write(chunk)
    except _DAMAGE as error:
        raise CsvError(f"{place}: it is damaged or cut ({error}). Download it again.") from error
    except RuntimeError as error:  # a password, or a method that Python does not have
        raise CsvError(f"{place}: it cannot be unpacked ({error}). Unpack it yourself.") from error


def _open(place: Place) -> IO[bytes] | gzip.GzipFile:
    if not place.member:
        return gzip.open(place.path)
    with zipfile.ZipFile(place.path) as archive:  # The member keeps the file open.
        return archive.open(place.member)
