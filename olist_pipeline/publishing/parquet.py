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

from olist_pipeline.database import Connection, Relation, literal
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing.catalog import existing
from olist_pipeline.publishing.holders import is_held, is_read_only, patiently
from olist_pipeline.sample import holds_sample

_MARK = "olist_mart"  # the key, in a file's metadata, of the name under which a refresh wrote it


@contextmanager
def parquet_export(
    connection: Connection, marts: list[Relation], folder: Path | None
) -> Iterator[list[str]]:
    """Write the files to a scratch folder, and move them into `folder` if the block succeeds.

    The value of the `with` is the list of notes to print after a success.
    """
    if folder is None:
        yield []
        return
    [(warehouse,)] = connection.execute("select current_database()").fetchall()
    scratch_dir = folder / f".{warehouse}.parquet.refresh"
    scratch_dir.mkdir(parents=True, exist_ok=True)
    try:
        written = _write(connection, marts, scratch_dir)
        aside = _in_the_way(connection, folder, written)
        moves = aside | {path: folder / path.name for path in written}
        for path in [*aside, *moves.values()]:
            patiently(path, partial(_check_replaceable, path))

        notes = [f"Moved {path} to {kept}." for path, kept in aside.items()]
        yield [*notes, f"Wrote {len(written)} Parquet files to {folder}"]

        for source, target in moves.items():
            target.parent.mkdir(exist_ok=True)
            patiently(target, partial(os.replace, source, target))
    finally:
        shutil.rmtree(scratch_dir, ignore_errors=True)


def refuse_sample_over_real(connection: Connection, folder: Path, items: Relation) -> None:
    """An earlier export counts as real data, unless its file of items has the sample's orders."""
    exports = [path for path in folder.glob("*.parquet") if _is_export(connection, path)]
    items_file = folder / f"{items.name}.parquet"
    if items_file in exports and holds_sample(connection, f"read_parquet({_pattern(items_file)})"):
        return
    if exports:
        raise PipelineError(
            f"{folder} holds Parquet files of real data, and these files are the invented sample.\n"
            "Give the sample a --parquet folder of its own, or leave that option out."
        )


def _write(connection: Connection, marts: list[Relation], folder: Path) -> list[Path]:
    """A mart that dbt stored as neither a table nor a view has no rows to export."""
    paths: list[Path] = []
    for mart, _, _ in existing(connection, marts):
        path = folder / f"{mart.name}.parquet"
        if path.name.lower() in (other.name.lower() for other in paths):
            raise PipelineError("Two marts have the same alias, and would share a Parquet file.")
        mark = f"kv_metadata {{{_MARK}: {literal(path.stem)}}}"
        connection.execute(f"copy {mart.sql} to {literal(str(path))} ({mark})")
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        paths.append(path)
    return paths


def _in_the_way(connection: Connection, folder: Path, written: list[Path]) -> dict[Path, Path]:
    """The files to set aside, and where each is to go."""
    wanted = {path.name.lower() for path in written}
    moves = {}
    for path in sorted(folder.glob("*.parquet")):
        is_ours = _is_export(connection, path)
        is_wanted = path.name.lower() in wanted
        is_outdated = is_ours and not is_wanted
        has_a_marts_name = is_wanted and not is_ours
        if is_outdated or has_a_marts_name:
            name = f"{path.stem}_{datetime.now():%Y%m%d_%H%M%S}.parquet"
            moves[path] = folder / "set_aside" / name
    return moves


def _is_export(connection: Connection, path: Path) -> bool:
    """Whether a refresh wrote the file, under this name."""
    query = f"select key, value from parquet_kv_metadata({_pattern(path)})"
    try:
        metadata = connection.execute(query).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException, duckdb.ParserException):
        raise  # The fault is the query's.
    except duckdb.Error:  # DuckDB has many errors for a file that it cannot read as Parquet.
        return False
    return (_MARK.encode(), path.stem.encode()) in metadata


def _pattern(path: Path) -> str:
    """DuckDB takes the path of a file to read as a glob."""
    return literal(glob.escape(str(path)))


def _check_replaceable(path: Path) -> None:
    if path.is_dir():
        raise PipelineError(f"{path} is a folder, where a Parquet file is to go.")
    if path.exists() and (is_held(path) or is_read_only(path)):
        raise PermissionError
