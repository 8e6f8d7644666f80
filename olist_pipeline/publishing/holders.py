"""Tells whether another program is why DuckDB could not open a file."""

import re
from pathlib import Path

import duckdb

from olist_pipeline.windows import is_held


def holder_of(path: Path, error: duckdb.Error) -> str | None:
    text = str(error)
    if named := re.search(r"(?:lock is held in|already open in)\s+(.*?PID \d+\)?)", text):
        return named[1]
    if "file handle conflict" in text:
        return "another connection of this program"
    if "Could not set lock" in text or (could_not_open(error) and is_held(path)):
        return "another program"
    return None


def could_not_open(error: duckdb.Error) -> bool:
    """The system refused access, which says nothing about the file's content."""
    return "Cannot open file" in str(error)
