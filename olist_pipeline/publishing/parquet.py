"""Exports the marts as Parquet files that are never seen half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from olist_pipeline.database import identifier, literal
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing.draft import Draft, Relation
from olist_pipeline.publishing.renames import is_read_only, patiently
from olist_pipeline.windows import is_held


@contextmanager
def parquet_export(draft: Draft, marts: list[Relation], folder: Path | None) -> Iterator[list[str]]:
    """Write the files aside on entry, and move them into `folder` if the block succeeds.

    It gives the notes to print if it does.
    """
    if folder is None:
        yield []
        return
    folder = folder.resolve()
    aside = folder / f".{draft.live_path.name}.parquet.refresh"
    written = [aside / f"{name}.parquet" for _, name in marts]
    if len({path.name.lower() for path in written}) < len(marts):
        raise PipelineError("Two marts have the same alias, and would share a Parquet file.")
    aside.mkdir(parents=True, exist_ok=True)
    try:
        for mart, path in zip(marts, written, strict=True):
            draft.connection.execute(f"copy {identifier(*mart)} to {literal(str(path))}")
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        outdated = _record(draft, folder, written)
        for path in [folder / path.name for path in written] + outdated:
            patiently(path, partial(_check_replaceable, path))
        yield [
            f"Wrote {len(written)} Parquet files to {folder}",
            *(f"Removed {path}, whose mart the project no longer has." for path in outdated),
        ]
        for path in written:
            patiently(folder / path.name, partial(os.replace, path, folder / path.name))
        for path in outdated:
            patiently(path, path.unlink)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _check_replaceable(path: Path) -> None:
    if path.is_dir():
        raise PipelineError(f"{path} is a folder, where a Parquet file is to go.")
    if path.exists() and (is_held(path) or is_read_only(path)):
        raise PermissionError


def _record(draft: Draft, folder: Path, written: list[Path]) -> list[Path]:
    """Record the new files. Return the recorded ones that are untouched, and have no successor."""
    draft.connection.execute(
        "create table if not exists raw_meta.exported_files "
        "(folder varchar, file_name varchar, fingerprint varchar)"
    )
    here = literal(str(folder))
    earlier = draft.connection.execute(
        f"delete from raw_meta.exported_files where folder = {here} "
        "returning file_name, fingerprint"
    ).fetchall()
    new_names = {path.name.lower() for path in written}
    outdated = [
        folder / name
        for name, fingerprint in earlier
        if name.lower() not in new_names and _fingerprint(folder / name) == fingerprint
    ]
    for path in written + outdated:  # the outdated too, in case this run ends before they go
        draft.connection.execute(
            "insert into raw_meta.exported_files "
            f"values ({here}, {literal(path.name)}, {literal(_fingerprint(path))})"
        )
    return outdated


def _fingerprint(path: Path) -> str:
    return f"{path.stat().st_size}-{path.stat().st_mtime_ns}" if path.is_file() else ""
