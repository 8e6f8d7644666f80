"""Finds a unique_key by which dbt cannot tell which row is which.

Each public function returns the end of a sentence about the model, or None if the key is sound.
"""

from typing import NamedTuple

from olist_pipeline.comparison import Table, try_describe
from olist_pipeline.database import Connection
from olist_pipeline.errors import rows


class _Found(NamedTuple):
    rows: str  # how many, in words
    example: str  # one of their keys


def with_null(connection: Connection, key: list[str], old: Table | None, new: Table) -> str | None:
    added = _added_keys(connection, key, old, new)
    found = added and _find(connection, f"from ({added}) where {_has_null(key)}")
    if not found:
        return None
    return _message(
        key,
        f"has a null in {found.rows} that this refresh adds. dbt cannot match a null, so each "
        "refresh may add them again. Leave those rows out, or use coalesce() in the query to "
        "replace the null with a value of the column's type, such as 'unknown', -1 or "
        "'1900-01-01'.",
    )


def repeated_in_snapshot(
    connection: Connection, key: list[str], old: Table | None, new: Table, query: Table | None
) -> str | None:
    """The snapshot's query is searched, since dbt may add only one of the rows that share a key."""
    added = _added_keys(connection, key, old, new)
    queried = query and _keys_of(connection, key, query)
    found = added and _find(connection, _that_repeat(added, within=queried or added))
    if not found:
        return None
    return _message(
        key,
        f"repeats in {found.rows} that this refresh adds, such as ({found.example}). The snapshot "
        "could grow at each refresh. Choose a key that has one row for each value.",
    )


def repeated_in_merge(connection: Connection, key: list[str], table: Table) -> str | None:
    keys = _keys_of(connection, key, table)
    found = keys and _find(connection, _that_repeat(keys, within=keys))
    if not found:
        return None
    return _message(
        key,
        f"repeats in {found.rows} of its table, such as ({found.example}). The strategy merge "
        "overwrites all the rows of a key with one of them. Choose a key that does not repeat, or "
        "remove incremental_strategy to use the default one. If an earlier build has overwritten "
        "rows, the table must also be built again, with --full-refresh.",
    )


def _message(key: list[str], problem: str) -> str:
    manual = 'See "Choose a key" in docs/recipes.md.'
    return f"has the unique_key ({', '.join(key)}), which {problem} {manual}"


def _keys_of(connection: Connection, key: list[str], table: Table) -> str | None:
    """A query for each row's key, as text, in the columns part_0, part_1 and so on.

    It is None if the key does not run here. If it is misspelt, dbt will say so.
    """
    parts = []
    for number, part in enumerate(key):
        column = table.columns.get(part.lower())  # A name such as end needs quotes here.
        parts.append(f"({column.sql if column else part})::varchar as part_{number}")
    query = f"select {', '.join(parts)} from {table.sql}"
    return query if try_describe(connection, f"({query})") else None


def _added_keys(
    connection: Connection, key: list[str], old: Table | None, new: Table
) -> str | None:
    """Old rows are left out, so that they do not block a model that has been corrected."""
    new_keys = _keys_of(connection, key, new)
    old_keys = old and _keys_of(connection, key, old)
    return f"{new_keys} except all {old_keys}" if new_keys and old_keys else new_keys


def _has_null(key: list[str]) -> str:
    return " or ".join(f"part_{number} is null" for number in range(len(key)))


def _that_repeat(keys: str, within: str) -> str:
    """Those of `keys` that are in `within` more than once. A key with a null equals no other."""
    repeated = f"select * from ({within}) group by all having count(*) > 1"
    return f"from ({keys}) natural semi join ({repeated})"


def _find(connection: Connection, keys: str) -> _Found | None:
    query = f"select count(*), min(left(concat_ws(', ', *columns(*)), 80)) from ({keys})"
    [(count, example)] = connection.execute(query).fetchall()
    return _Found(rows(count), example) if count else None
