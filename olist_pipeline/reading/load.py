"""Loads all the files into the schema raw, side by side."""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from olist_pipeline.database import CORES, Connection, setting
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading.locate import InputFile
from olist_pipeline.reading.table import Size, load_file


def load_files(
    connection: Connection, files: list[InputFile], scratch_dir: Path, pool: Executor
) -> dict[str, Size]:
    """Return each table's size, or raise one error with the faults of all the files."""
    connection.execute("create schema if not exists raw")
    largest_first = sorted(files, key=lambda file: -file.place.size)
    jobs: dict[str, Future[Size]] = {}
    with _loading_settings(connection), ExitStack() as stack:
        cursors = [stack.enter_context(connection.cursor()) for _ in files]
        try:
            for cursor, file in zip(cursors, largest_first, strict=True):
                jobs[file.table.name] = pool.submit(load_file, cursor, file, scratch_dir)
            wait(jobs.values())
        finally:  # After Ctrl+C, no job may outlive its cursor.
            started = [job for job in jobs.values() if not job.cancel()]
            for cursor in cursors:
                cursor.interrupt()
            wait(started)
    errors = [jobs[file.table.name].exception() for file in files]
    if faults := [str(error) for error in errors if isinstance(error, PipelineError)]:
        raise PipelineError("\n".join(faults))
    return {file.table.name: jobs[file.table.name].result() for file in files}


@contextmanager
def _loading_settings(connection: Connection) -> Iterator[None]:
    """Keep the rows in file order. Threads that share a file take 60% more processor time to do
    that, so half the cores are left to the files that load side by side."""
    own_order = setting(connection, "preserve_insertion_order")
    own_threads = setting(connection, "threads")
    connection.execute(f"set preserve_insertion_order = true; set threads = {max(CORES // 2, 1)}")
    # By default, each short step of a load would wait 5 ms for the thread that is starting dbt.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0003)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        with suppress(duckdb.FatalException):  # Do not hide the error that caused this one.
            connection.execute(
                f"set preserve_insertion_order = {own_order}; set threads = {own_threads}"
            )
