"""Opens DuckDB, owns its settings, and puts text into SQL safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from olist_pipeline.declaration import read_yaml
from olist_pipeline.errors import PipelineError

Connection = duckdb.DuckDBPyConnection
CORES = os.cpu_count() or 1


def connect(path: Path | None = None, memory_limit: str | None = None) -> Connection:
    """Connect with the dbt profile's options: DuckDB shares a database only on equal options."""
    with read_yaml("profiles.yml") as profiles:
        options = profiles["olist_pipeline"]["outputs"]["dev"].get("config_options", {})
    connection = duckdb.connect(path or ":memory:", config=options)
    connection.execute("set enable_progress_bar = false; set checkpoint_threshold = '1TB'")
    if memory_limit:
        try:
            connection.execute(f"set memory_limit = {literal(memory_limit)}")
        except duckdb.Error as error:
            connection.close()
            raise PipelineError(
                f"DuckDB does not take --memory-limit {memory_limit!r}. "
                "Give a size such as 2GB or 800MB."
            ) from error
    return connection


def attach(connection: Connection, path: Path, name: str, *options: str) -> None:
    listed = "".join(f", {option}" for option in options)
    connection.execute(f"attach {literal(str(path))} as {identifier(name)} (type duckdb {listed})")


def attach_draft(connection: Connection, path: Path) -> None:
    # A draft is never recovered, so it needs no WAL. Half the usual row group lets two cores share
    # a table of the public size, and compresses it as it is written, not at the end on one core.
    options = ("recovery_mode 'no_wal_writes'", "row_group_size 65536")
    version = _setting(connection, "storage_compatibility_version")
    try:
        attach(connection, path, path.stem, *options, f"storage_version {version}")
    except duckdb.InvalidInputException:  # The user's file has a newer format, and keeps it.
        attach(connection, path, path.stem, *options)


@contextmanager
def loading_settings(connection: Connection) -> Iterator[None]:
    """Keep the rows in file order. Threads that share a file take 60% more processor time to do
    that, so half the cores are left to the files that load side by side."""
    values = {"preserve_insertion_order": "true", "threads": str(max(CORES // 2, 1))}
    before = {name: _setting(connection, name) for name in values}
    connection.execute("".join(f"set {name} = {literal(text)};" for name, text in values.items()))
    try:
        yield
    finally:
        with suppress(duckdb.FatalException):  # The error that ended the database says more.
            connection.execute("".join(f"set {name} = {text};" for name, text in before.items()))


def _setting(connection: Connection, name: str) -> str:
    [(value,)] = connection.execute(f"select current_setting('{name}')::varchar").fetchall()
    return literal(value)


def literal(text: str) -> str:
    """Not a bound parameter, since DuckDB imports pandas for the first one, if it is installed."""
    return "'" + text.replace("'", "''") + "'"


def identifier(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)
