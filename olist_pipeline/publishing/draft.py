"""The next warehouse: a private copy of the live one, which is published whole or not at all."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from olist_pipeline.database import Connection, attach_draft, connect, identifier
from olist_pipeline.errors import PipelineError, is_interruption
from olist_pipeline.publishing.live_file import LiveFile
from olist_pipeline.publishing.scratch import scratch_dir_for
from olist_pipeline.publishing.seal import RECORDS, is_all_ours, new_seal

Relation = tuple[str, str]  # schema and name


class Draft:
    """While it is open, it is the default database of `connection`, and dbt's at `path`."""

    connection: Connection
    live: LiveFile
    path: Path
    is_copy: bool

    def __init__(self, database: Path, memory_limit: str | None = None) -> None:
        self.live_path = database
        self.is_published = False
        self._memory_limit = memory_limit

    @contextmanager
    def opened(self, will_rebuild: bool = False) -> Iterator[None]:
        """Keep writers and other runs away from the warehouse until the block ends."""
        self._will_rebuild = will_rebuild
        self.live_path = self.live_path.resolve()
        _check_name(self.live_path)
        try:
            with ExitStack() as stack:
                guard = stack.enter_context(connect())
                scratch_dir = stack.enter_context(scratch_dir_for(self.live_path, guard))
                self.live = LiveFile(self.live_path, guard)
                stack.callback(self.live.release)
                self.live.hold()
                # Views store their catalog's name: the file's name up to its first dot.
                self.path = scratch_dir / f"{self.live_path.name.partition('.')[0]}.duckdb"
                self.connection = stack.enter_context(connect(self.path, self._memory_limit))
                stack.callback(self._discard)
                yield
        except Exception as error:
            if is_interruption(error):
                raise KeyboardInterrupt from error
            raise

    def fill_from_live(self, without: Iterable[Relation]) -> None:
        """Start from a copy of the live file, unless it provably holds nothing of the user's."""
        self._detach()
        with self.live.blamed_for_damage():
            self.is_copy = not (
                self._will_rebuild and is_all_ours(self.live.connection, self.live_path)
            )
            if self.is_copy:
                self.live.copy_to(self.path)
            else:
                self.live.copy_tables_to(self.path, "raw_meta", RECORDS)
            attach_draft(self.connection, self.path)
        self.connection.execute(f'use {identifier(self.path.stem)}; detach "(none)"')
        self.drop(without)

    def existing(self, relations: Iterable[Relation]) -> dict[Relation, str]:
        """Those of the relations that the draft has, each with its kind: table or view."""
        wanted = {(schema.lower(), name.lower()) for schema, name in relations}
        found = self.connection.execute(
            "select table_schema, table_name, if(table_type = 'VIEW', 'view', 'table') "
            "from information_schema.tables where table_catalog = current_database()"
        ).fetchall()
        return {(s, name): kind for s, name, kind in found if (s.lower(), name.lower()) in wanted}

    def drop(self, relations: Iterable[Relation]) -> None:
        """Drop what is about to be rebuilt. Its space is then reused, and the file stays small."""
        if doomed := self.existing(relations):
            drops = "".join(f"drop {kind} {identifier(*name)};" for name, kind in doomed.items())
            with self.live.blamed_for_damage():
                self.connection.execute(f"{drops} checkpoint")

    def publish(self) -> None:
        seal = new_seal(self.connection) if self._will_rebuild else None
        self.connection.execute("checkpoint")  # unlike a close, this reports a full disk
        self._detach()
        if seal:
            os.utime(self.path, (seal, seal))
        try:
            self.live.replace_with(self.path)
        finally:  # Ctrl+C can come just after the rename.
            self.is_published = not self.path.exists()

    def _discard(self) -> None:
        """Let go of the file, so that Windows too can delete a draft that was not published."""
        with suppress(duckdb.Error):
            self._detach()

    def _detach(self) -> None:
        """Close the file, for dbt's connection too. DuckDB needs another database to stand on."""
        self.connection.execute(
            f"""attach ':memory:' as "(none)"; use "(none)"; detach {identifier(self.path.stem)}"""
        )


def _check_name(database: Path) -> None:
    if database.is_dir():
        raise PipelineError(f"{database} is a folder. Give --database the name of a file.")
    catalog = database.name.partition(".")[0]
    reserved = {"analytics", "main", "raw", "raw_meta", "sample_history", "system", "temp"}
    if not re.fullmatch(r"\w[\w .-]*", database.name) or catalog.lower() in reserved:
        raise PipelineError(
            f"dbt and DuckDB cannot use the file name {database.name!r}. Use letters, digits, "
            f"spaces, - and _, and none of these names: {', '.join(sorted(reserved))}."
        )
    if "?" in str(database.relative_to(database.anchor)):
        raise PipelineError(f"DuckDB cannot write below a folder with ? in its name: {database}")
