"""Opens DuckDB, and puts text into SQL safely."""

import os
from pathlib import Path
from typing import NamedTuple

import duckdb

from olist_pipeline.declaration import read_yaml
from olist_pipeline.errors import PipelineError

Connection = duckdb.DuckDBPyConnection
CORES = os.cpu_count() or 1


class Relation(NamedTuple):
    """The name of a table or a view."""

    schema: str
    name: str

    @property
    def sql(self) -> str:
        return identifier(self.schema, self.name)

    @property
    def folded(self) -> "Relation":
        """The form in which to compare two of them, since DuckDB ignores letter case."""
        return Relation(self.schema.lower(), self.name.lower())

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"


def raw_table(name: str) -> Relation:
    return Relation("raw", name)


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
    """The value of one of DuckDB's settings, as an SQL string."""
    [(value,)] = connection.execute(f"select current_setting('{name}')::varchar").fetchall()
    return literal(value)


def has_table(connection: Connection, table: Relation, *columns: str) -> bool:
    """Whether the table exists and has these columns. A user's table of that name may not."""
    found = connection.execute(
        """
        from duckdb_tables()
        where database_name = current_database()
            and lower(schema_name) = ?
            and lower(table_name) = ?
        """,
        table.folded,
    ).fetchall()
    if not found:
        return False
    described = connection.execute(f"describe {table.sql}").fetchall()
    return set(columns) <= {column.lower() for column, *_ in described}


def literal(text: str) -> str:
    """Text as an SQL string, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def identifier(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)
