"""Waits for Windows, which replaces no file that a program has open."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from olist_pipeline.errors import PipelineError

PATIENCE_SECONDS = 5.0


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
    """The mode is asked too, because the system lets an administrator write to anything."""
    return not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)
