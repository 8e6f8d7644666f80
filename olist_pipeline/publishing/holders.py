"""Finds out why a file cannot be opened or replaced. Usually another program has it open."""

import ctypes
import os
import re
import stat
import sys
import time
from collections.abc import Callable
from ctypes import wintypes
from pathlib import Path

import duckdb

from olist_pipeline.errors import PipelineError

PATIENCE_SECONDS = 5.0

# Windows' own names and numbers.
_GENERIC_READ = wintypes.DWORD(0x80000000)
_OPEN_EXISTING = 3
_SHARING_VIOLATION = 32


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


def is_held(path: Path) -> bool:
    """Whether Windows says that the file is open, told by the error's number and not its text."""
    if sys.platform == "win32":
        kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel32.CreateFileW.restype = wintypes.HANDLE
        handle = kernel32.CreateFileW(str(path), _GENERIC_READ, 0, None, _OPEN_EXISTING, 0, None)
        if handle == wintypes.HANDLE(-1).value:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        kernel32.CloseHandle(wintypes.HANDLE(handle))
    return False


def patiently(path: Path, attempt: Callable[[], None]) -> None:
    """Retry for a few seconds, since antivirus and OneDrive hold files for moments."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return attempt()
        except PermissionError as error:
            if time.monotonic() > deadline:
                raise PipelineError(
                    f"{path} is open in another program, or is read-only, so it cannot be "
                    "replaced.\nClose Power BI, DBeaver, Tableau, VS Code or any other tool that "
                    "uses it, then run again."
                ) from error
            time.sleep(0.1)


def is_read_only(path: Path) -> bool:
    """We check the file's mode too, because the system lets an administrator write to anything."""
    has_write_mode = path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    return not (has_write_mode and os.access(path, os.W_OK))
