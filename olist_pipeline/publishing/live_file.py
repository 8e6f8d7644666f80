"""Guards the published warehouse while a draft is built, then swaps the draft in."""

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import duckdb

from olist_pipeline.database import Connection, attach
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing.holders import holder_of
from olist_pipeline.publishing.renames import is_read_only, patiently
from olist_pipeline.windows import try_replace_under_readers

_CLOSE_IT = "Close that program or its connection, then run again."
_OURS_TO_WRITE = 0o600


class LiveFile:
    """A read-only hold on the warehouse, which admits readers and keeps writers out."""

    def __init__(self, path: Path, connection: Connection) -> None:
        self.path = path
        self.connection = connection
        self._wal = path.with_name(path.name + ".wal")
        self._file: BinaryIO | None = None

    def hold(self) -> None:
        if self.path.exists():
            self._refuse_if_read_only()
            self._lock()
            if self._wal.exists():
                self._checkpoint_wal()
            # POSIX drops our lock when any descriptor of the file is closed, so this stays open.
            self._file = self.path.open("rb")
        elif self._wal.exists():
            raise PipelineError(
                f"{self._wal} has no warehouse beside it. Put {self.path.name} back, or move "
                "this file away to start a new warehouse."
            )
        self._state_when_held = self._state()

    def release(self) -> None:
        with suppress(duckdb.FatalException):
            self.connection.execute("use memory; detach database if exists live")
        if self._file:
            self._file.close()

    @contextmanager
    def blamed_for_damage(self) -> Iterator[None]:
        """For a block that reads the warehouse or its copy: DuckDB finds most damage lazily."""
        try:
            yield
        except duckdb.Error as error:
            if re.search("Corrupt|Could not read|Serialization Error", str(error)):
                raise self._unreadable(error) from error
            raise

    def copy_to(self, target: Path) -> None:
        if self._file:
            self._copy_access_to(target, _OURS_TO_WRITE)
            with target.open("wb") as copy:
                shutil.copyfileobj(self._file, copy, 8 * 2**20)

    def copy_tables_to(self, target: Path, schema: str, names: Iterable[str]) -> None:
        self._copy_access_to(target, _OURS_TO_WRITE)
        attach(self.connection, target, "draft", "recovery_mode 'no_wal_writes'")
        try:
            self.connection.execute(f"create schema draft.{schema}")
            for name in names:
                with suppress(duckdb.CatalogException):
                    self.connection.execute(
                        f"create table draft.{schema}.{name} as from live.{schema}.{name}"
                    )
            self.connection.execute("checkpoint draft")
        finally:
            self.connection.execute("detach draft")

    def replace_with(self, draft: Path) -> None:
        self._refuse_if_changed()
        if self._file:
            self._refuse_if_read_only()
            self._copy_access_to(draft)
        try:
            os.replace(draft, self.path)
        except PermissionError:  # Windows replaces no open file, not even for its holder.
            self.release()
            patiently(self.path, lambda: self._replace_without_hold(draft))

    def _replace_without_hold(self, draft: Path) -> None:
        self._refuse_if_changed()
        try:
            os.replace(draft, self.path)
        except PermissionError:
            # Readers on DuckDB 1.5 allow another kind of rename. A writer would too, and lose its
            # changes, so it is tried only under our lock.
            ours = draft.stat()
            with suppress(duckdb.Error):
                attach(self.connection, self.path, "live", "read_only")
                self._refuse_if_changed()
                try_replace_under_readers(draft, self.path)
            self.release()
            if draft.exists() or not os.path.samestat(ours, self.path.stat()):
                raise

    def _lock(self) -> None:
        try:
            attach(self.connection, self.path, "live", "read_only")
        except duckdb.Error as error:
            if holder := holder_of(self.path, error):
                raise PipelineError(
                    f"{self.path} is open for writing in {holder}.\n{_CLOSE_IT}"
                ) from error
            raise self._unreadable(error) from error
        self.connection.execute("use live")

    def _checkpoint_wal(self) -> None:
        """Fold in a crashed writer's changes. Left there, its WAL would replay onto the draft."""
        self.release()
        try:
            attach(self.connection, self.path, "live")
        except duckdb.Error as error:
            if not (holder := holder_of(self.path, error)):
                raise self._unreadable(error) from error
            raise PipelineError(
                f"{self._wal} holds changes that must be saved first, but the warehouse is open "
                f"in {holder}.\n{_CLOSE_IT}"
            ) from error
        # DuckDB keeps a WAL whose only commit is torn, until there is another commit to save.
        self.connection.execute(
            'begin; create table live.main."(none)" (a int); drop table live.main."(none)"; commit;'
            "checkpoint live; detach live"
        )
        self._lock()
        if self._wal.exists():
            raise PipelineError(f"Another program is writing to {self.path}. Close it first.")

    def _unreadable(self, error: duckdb.Error) -> PipelineError:
        return PipelineError(
            f"{self.path} cannot be read: {str(error).splitlines()[0]}\n"
            "If the cause was a passing one, run again. Otherwise restore a backup, or move the "
            "file away, with any .wal beside it: that starts a new warehouse, without your own "
            "tables."
        )

    def _copy_access_to(self, target: Path, more_rights: int = 0) -> None:
        status = self.path.stat()
        if sys.platform != "win32":
            for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
                with suppress(OSError):  # Only root may give a file away.
                    os.chown(target, owner, group)
        target.chmod(stat.S_IMODE(status.st_mode) | more_rights)

    def _state(self) -> list[tuple[int, int, int] | None]:
        found = [path.stat() if path.exists() else None for path in (self.path, self._wal)]
        return [status and (status.st_ino, status.st_size, status.st_mtime_ns) for status in found]

    def _refuse_if_changed(self) -> None:
        if self._state() != self._state_when_held:
            raise PipelineError(
                f"Another program changed {self.path} during this run, and publishing would lose "
                "its changes.\nClose that program, then run again."
            )

    def _refuse_if_read_only(self) -> None:
        if is_read_only(self.path):
            raise PipelineError(
                f"{self.path} is read-only. Make it writable, or name another file with --database."
            )
