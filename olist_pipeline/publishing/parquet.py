"""Exports the marts as Parquet files that are never seen half written."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

import duckdb

from olist_pipeline.database import Connection, Relation, identifier, literal
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing.holders import is_held, is_read_only, patiently


@contextmanager
def parquet_export(
    connection: Connection, marts: list[Relation], folder: Path | None
) -> Iterator[list[str]]:
    """Write the files to a scratch folder, and move them into `folder` if the block succeeds.

    It gives the notes to print if it does.
    """
    if folder is None:
        yield []
        return
    [(warehouse,)] = connection.execute("select current_database()").fetchall()
    scratch_dir = folder / f".{warehouse}.parquet.refresh"
    written = {mart: scratch_dir / f"{mart[1]}.parquet" for mart in marts}
    names = {path.name.lower() for path in written.values()}
    if len(names) < len(marts):
        raise PipelineError("Two marts have the same alias, and would share a Parquet file.")
    scratch_dir.mkdir(parents=True, exist_ok=True)
    try:
        for mart, path in written.items():
            mark = f"kv_metadata {{olist_mart: {literal(path.stem)}}}"
            connection.execute(f"copy {identifier(*mart)} to {literal(str(path))} ({mark})")
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        # As with tables: ours and no longer wanted, or the user's under a name that a mart takes.
        aside = {
            path: folder / "set_aside" / f"{path.stem}_{datetime.now():%Y%m%d_%H%M%S}.parquet"
            for path in sorted(folder.glob("*.parquet"))
            if _is_export(connection, path) != (path.name.lower() in names)
        }
        moves = aside | {path: folder / path.name for path in written.values()}
        for path in [*aside, *moves.values()]:
            patiently(path, partial(_check_replaceable, path))
        yield [
            *(f"Moved {path} to {kept}." for path, kept in aside.items()),
            f"Wrote {len(written)} Parquet files to {folder}",
        ]
        for source, target in moves.items():
            target.parent.mkdir(exist_ok=True)
            patiently(target, partial(os.replace, source, target))
    finally:
        shutil.rmtree(scratch_dir, ignore_errors=True)


def _is_export(connection: Connection, path: Path) -> bool:
    """Whether a refresh wrote the file, under this name."""
    try:
        marks = f"select key, value from parquet_kv_metadata({literal(glob.escape(str(path)))})"
        return (b"olist_mart", path.stem.encode()) in connection.execute(marks).fetchall()
    except duckdb.Error:
        return False


def _check_replaceable(path: Path) -> None:
    if path.is_dir():
        raise PipelineError(f"{path} is a folder, where a Parquet file is to go.")
    if path.exists() and (is_held(path) or is_read_only(path)):
        raise PermissionError
