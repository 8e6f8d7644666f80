"""The scratch folder beside a warehouse, which one run at a time may use."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from olist_pipeline.database import Connection, attach, connect
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing.holders import could_not_open, holder_of


@contextmanager
def locked_scratch_dir(scratch_dir: Path) -> Iterator[Connection]:
    """Lock the folder, empty it of whatever a killed run left, and remove it at the end.

    The value of the `with` is the connection that holds the lock.
    """
    lock = scratch_dir.with_name("lock")
    connection = connect()
    lock.parent.mkdir(parents=True, exist_ok=True)
    _take(lock, connection)
    try:
        if scratch_dir.exists():
            shutil.rmtree(scratch_dir)
        scratch_dir.mkdir()
        yield connection
    finally:
        shutil.rmtree(scratch_dir, ignore_errors=True)
        with suppress(OSError):
            lock.unlink()  # We still hold it, so this cannot delete another run's lock.
        connection.close()  # Windows may keep the name until now
        with suppress(OSError):
            lock.parent.rmdir()


def _take(lock: Path, connection: Connection) -> None:
    """Use an empty DuckDB file as the lock.

    That works on every system, tells us who holds it, and is released when its process ends.
    """
    try:
        attach(connection, lock, "lock")
    except duckdb.Error as error:
        if holder := holder_of(lock, error):
            raise PipelineError(
                f"Another refresh or ingest of this warehouse is running in {holder}.\n"
                "Wait until it ends, then run again."
            ) from error
        if could_not_open(error):
            raise
        lock.unlink(missing_ok=True)  # half written by a run that was killed, or on a full disk
        attach(connection, lock, "lock")
