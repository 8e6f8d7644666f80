"""The next warehouse: a private copy of the live one, which is published whole or not at all."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import duckdb

from olist_pipeline.database import Connection, attach, connect, identifier, setting
from olist_pipeline.errors import PipelineError, is_interruption
from olist_pipeline.publishing.live_file import LiveFile, unreadable
from olist_pipeline.publishing.scratch import locked_scratch_dir

_SCHEMAS = ("analytics", "main", "raw", "raw_meta", "set_aside", "system", "temp")


class Warehouse:
    """The file that a run is to replace."""

    def __init__(self, path: Path, memory_limit: str | None = None) -> None:
        self.path = path.resolve()
        _check_name(self.path)
        self.is_published = False
        self._memory_limit = memory_limit
        # Views store their catalog's name, which is the file's up to its first dot.
        name = f"{self.path.name.partition('.')[0]}.duckdb"
        self.draft_path = self.path.parent / f".{self.path.name}.refresh" / "work" / name

    @contextmanager
    def draft(self) -> Iterator["Draft"]:
        """Copy the warehouse, and keep writers and other runs away until the block ends."""
        path = self.draft_path
        try:
            with (
                locked_scratch_dir(path.parent) as guard,
                closing(LiveFile(self.path, guard)) as live,
                connect(path, self._memory_limit) as connection,
            ):
                _detach(connection, path)
                live.copy_to(path)
                try:
                    _attach(connection, path)
                    yield Draft(connection, path, live, self)
                finally:  # Windows cannot delete a file that is open.
                    with suppress(duckdb.Error):
                        _detach(connection, path)
        except Exception as error:
            if is_interruption(error):
                raise KeyboardInterrupt from error
            # DuckDB finds most damage only when it reads that part of the copy.
            is_damage = re.search("Corrupt|Could not read|Serialization Error", str(error))
            if is_damage and isinstance(error, duckdb.Error) and self.path.exists():
                raise unreadable(self.path, error) from error
            raise


class Draft(NamedTuple):
    """The open copy. It is the default database of `connection`, and dbt opens it at `path`."""

    connection: Connection
    path: Path
    live: LiveFile
    warehouse: Warehouse

    def publish(self) -> None:
        self.connection.execute("checkpoint")  # unlike a close, this reports a full disk
        _detach(self.connection, self.path)
        try:
            self.live.replace_with(self.path)
        finally:  # Ctrl+C can come just after the rename.
            self.warehouse.is_published = not self.path.exists()


def _attach(connection: Connection, path: Path) -> None:
    """Open the file with the options that only `attach` takes."""
    # A draft is never recovered, so it needs no WAL. Half the usual row group lets two cores share
    # a table of the public size, and compresses it as it is written, not at the end on one core.
    options = ("recovery_mode 'no_wal_writes'", "row_group_size 65536")
    version = setting(connection, "storage_compatibility_version")
    try:
        attach(connection, path, path.stem, *options, f"storage_version {version}")
    except duckdb.InvalidInputException:  # The user's file has a newer format, and keeps it.
        attach(connection, path, path.stem, *options)
    connection.execute(f'use {identifier(path.stem)}; detach "(spare)"')


def _detach(connection: Connection, path: Path) -> None:
    """Close the file, for dbt's connection too.

    DuckDB needs another database to be in use meanwhile. No warehouse can be named "(spare)".
    """
    connection.execute(
        f"""attach ':memory:' as "(spare)"; use "(spare)"; detach {identifier(path.stem)}"""
    )


def _check_name(database: Path) -> None:
    if database.is_dir():
        raise PipelineError(f"{database} is a folder. Give --database the name of a file.")
    catalog = database.name.partition(".")[0]
    if not re.fullmatch(r"\w[\w .-]*", database.name) or catalog.lower() in _SCHEMAS:
        raise PipelineError(
            f"dbt and DuckDB cannot use the file name {database.name!r}. Use letters, digits, "
            f"spaces, - and _, and none of these names: {', '.join(_SCHEMAS)}."
        )
    if "?" in str(database.relative_to(database.anchor)):
        raise PipelineError(f"DuckDB cannot write below a folder with ? in its name: {database}")
