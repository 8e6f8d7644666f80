"""Finds a value of a snapshot's query that its table cannot hold.

A column of a snapshot keeps its first type. dbt casts each later value to that type, so 10.49 can
be stored as 10. That differs from the query's value, so each refresh also adds a version.
"""

from collections.abc import Iterator
from typing import Any

from olist_pipeline.comparison import Column, Table, try_describe
from olist_pipeline.database import Connection

_MANUAL = 'See "Add a snapshot" in docs/recipes.md.'


def in_columns(connection: Connection, query: Table, table: Table) -> Iterator[str]:
    """For each such column, give the end of a sentence about the snapshot."""
    for name, given in query.columns.items():
        stored = table.columns.get(name)
        if stored and (problem := _problem(connection, query, given, stored)):
            yield (
                f"{problem} To keep such values, change the column's type with alter table. If "
                f"they are meant to be cut, cast the column in the query. {_MANUAL}"
            )


def in_valid_from(connection: Connection, query: Table, table: Table, config: Any) -> str | None:
    """With the strategy timestamp, dbt also stores updated_at in three columns of its own."""
    names = config.snapshot_table_column_names
    stored = table.columns.get(names["dbt_valid_from"].lower())
    times = try_describe(connection, f"(select {config.updated_at} as time from {query.sql})")
    problem = stored and times and _problem(connection, times, times.columns["time"], stored)
    if not problem:
        return None
    return (
        f"{problem} dbt takes that value from {config.updated_at}. To keep such values, change the "
        f"types of {names['dbt_valid_from']}, {names['dbt_valid_to']} and "
        f"{names['dbt_updated_at']} with alter table. If they are meant to be cut, cast "
        f"{config.updated_at} in the query. {_MANUAL}"
    )


def _problem(connection: Connection, query: Table, given: Column, stored: Column) -> str | None:
    """A value fits if a cast to the table's type, and a cast back, leave it equal."""
    if given.data_type == stored.data_type:
        return None
    as_stored = f"try_cast({given.sql} as {stored.data_type})"
    [(example,)] = connection.execute(
        f"""
        select min(left({given.sql}::varchar, 80))
        from {query.sql}
        where try_cast({as_stored} as {given.data_type}) is distinct from {given.sql}
        """
    ).fetchall()
    if example is None:
        return None
    return (
        f"has the column {stored.name} of type {stored.data_type}, but its query now gives the "
        f"type {given.data_type}. The column cannot hold a value such as '{example}'."
    )
