"""Guards the published warehouse while a draft is built, then swaps the draft in."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import duckdb

from olist_pipeline.database import Connection, attach, identifier
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing.holders import holder_of, is_read_only, patiently


class _Version(NamedTuple):
    """What changes when a file is written to, or replaced."""

    inode: int
    size: int
    modified_ns: int


def _version_of(path: Path) -> _Version | None:
    if not path.exists():
        return None
    status = path.stat()
    return _Version(status.st_ino, status.st_size, status.st_mtime_ns)


class LiveFile:
    """A read-only hold on the warehouse, which admits readers and keeps writers out."""

    def __init__(self, path: Path, connection: Connection) -> None:
        self.path = path
        self._connection = connection
        self._wal = path.with_name(path.name + ".wal")
        self._exists = path.exists()
        if self._exists:
            self._refuse_if_read_only()
            self._lock()
            if self._wal.exists():
                self._checkpoint_wal()
        elif self._wal.exists():
            raise PipelineError(
                f"{self._wal} has no warehouse beside it. Put {path.name} back, or move "
                "this file away to start a new warehouse."
            )
        self._first_state = self._state()

    def close(self) -> None:
        with suppress(duckdb.FatalException):
            self._connection.execute("detach database if exists live")

    def copy_to(self, draft: Path) -> None:
        if self._exists:
            self._copy_access_to(draft, stat.S_IRUSR | stat.S_IWUSR)
            shutil.copyfile(self.path, draft)
            self._lock()  # POSIX dropped our lock when the copy closed the file.

    @contextmanager
    def attached_to(self, connection: Connection) -> Iterator[str]:
        """Let the draft's connection read the warehouse. The value of the `with` is its catalog."""
        catalog = "(live)"  # No warehouse can have this name.
        attach(connection, self.path, catalog, "read_only")
        try:
            yield catalog
        finally:
            with suppress(duckdb.FatalException):
                connection.execute(f"detach {identifier(catalog)}")
        self._lock()  # POSIX dropped our lock when that closed the file.

    def replace_with(self, draft: Path) -> None:
        def replace() -> None:
            if self._state() != self._first_state:
                raise PipelineError(
                    f"Another program changed {self.path} during this run, and publishing would "
                    "lose its changes.\nClose that program, then run again."
                )
            if self._exists:
                self._refuse_if_read_only()
                self._copy_access_to(draft)
            os.replace(draft, self.path)

        try:
            replace()
        except PermissionError:  # Windows cannot replace an open file, even one that we hold.
            self.close()
            patiently(self.path, replace)

    def _lock(self) -> None:
        self._attach(f"{self.path} is open for writing", "read_only")

    def _checkpoint_wal(self) -> None:
        """Save the changes that a crashed writer left in the write-ahead log (WAL).

        If the log stayed, DuckDB would later apply it to the new warehouse.
        """
        self._attach(f"{self._wal} holds changes that must be saved first, but the file is open")
        # DuckDB keeps a log whose only commit is half written, until it has another commit.
        self._connection.execute(
            'begin; create table live."(spare)" (a int); drop table live."(spare)"; commit;'
            "checkpoint live"
        )
        self._lock()
        if self._wal.exists():
            raise PipelineError(f"Another program is writing to {self.path}. Close it first.")

    def _attach(self, if_held: str, *options: str) -> None:
        self.close()
        try:
            attach(self._connection, self.path, "live", *options)
        except duckdb.Error as error:
            if not (holder := holder_of(self.path, error)):
                raise unreadable(self.path, error) from error
            raise PipelineError(
                f"{if_held} in {holder}.\nClose that program or its connection, then run again."
            ) from error

    def _copy_access_to(self, target: Path, more_rights: int = 0) -> None:
        status = self.path.stat()
        if sys.platform != "win32":
            with suppress(OSError):  # A user may choose only among their own groups.
                shutil.chown(target, group=status.st_gid)
            with suppress(OSError):  # Only root may give a file away.
                shutil.chown(target, user=status.st_uid)
        target.chmod(stat.S_IMODE(status.st_mode) | more_rights)

    def _state(self) -> list[_Version | None]:
        return [_version_of(self.path), _version_of(self._wal)]

    def _refuse_if_read_only(self) -> None:
        if is_read_only(self.path):
            raise PipelineError(
                f"{self.path} is read-only. Make it writable, or name another file with --database."
            )


def unreadable(path: Path, error: duckdb.Error) -> PipelineError:
    return PipelineError(
        f"{path} cannot be read: {str(error).splitlines()[0]}\n"
        "If the cause may be temporary, run again. Otherwise move the file away, with any .wal "
        "file beside it, and then restore a backup. With no backup, the next run starts a new "
        "warehouse, which will not have your own tables."
    )
