"""Opens DuckDB, and puts text into SQL safely."""

import os
from pathlib import Path
from typing import Any

import duckdb

from olist_pipeline.declaration import read_yaml
from olist_pipeline.errors import PipelineError

Connection = duckdb.DuckDBPyConnection
Relation = tuple[str, str]  # schema and name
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


def setting(connection: Connection, name: str) -> str:
    [(value,)] = connection.execute(f"select current_setting('{name}')::varchar").fetchall()
    return literal(value)


def rows_if_any(connection: Connection, query: str) -> list[Any]:
    """The query's rows, or none if the warehouse lacks a table or a column that it reads."""
    try:
        return connection.execute(query).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException):
        return []


def literal(text: str) -> str:
    """Not a bound parameter, since DuckDB imports pandas for the first one, if it is installed."""
    return "'" + text.replace("'", "''") + "'"


def identifier(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)
