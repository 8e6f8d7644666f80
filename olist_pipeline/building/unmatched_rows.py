"""Finds new rows that dbt cannot match by their unique_key, and so would add at every refresh."""

from typing import Any

import duckdb

from olist_pipeline.building.nodes import key_parts, table_of
from olist_pipeline.building.packages import owners_nodes
from olist_pipeline.database import Connection, Relation
from olist_pipeline.errors import rows


def unmatched_rows(manifest: Any, connection: Connection, old: dict[Relation, str]) -> list[str]:
    """Return a message for each fault. `old` names in SQL each table as it was before the build."""
    faults = []
    for node in filter(_matches_by_key, owners_nodes(manifest)):
        key = key_parts(node.config.unique_key)
        added = _added_keys(key, table_of(node).sql, old.get(table_of(node).folded))
        problems = [_null_keys(connection, key, added)]
        if node.resource_type == "snapshot":
            problems.append(_repeated_keys(connection, key, added, node.compiled_code))
        faults += [
            f"The {node.resource_type} {node.name} in {node.original_file_path} has the unique_key "
            f'({", ".join(key)}), which {problem} See "Choose a key" in docs/recipes.md.'
            for problem in problems
            if problem
        ]
    return faults


def _matches_by_key(node: Any) -> bool:
    adds_rows = node.config.materialized in ("incremental", "snapshot")
    ignores_key = node.config.get("incremental_strategy") == "append"
    return bool(adds_rows and node.config.enabled and node.config.unique_key and not ignores_key)


def _keys_of(key: list[str], table: str) -> str:
    """A query for each row's key, as text, in the columns part_0, part_1 and so on."""
    parts = [f"({part})::varchar as part_{number}" for number, part in enumerate(key)]
    return f"select {', '.join(parts)} from {table}"


def _added_keys(key: list[str], new: str, old: str | None) -> str:
    """Old rows are left out, so that they do not block a model that has been corrected."""
    if old is None:
        return _keys_of(key, new)
    # The key may have a column that the old table lacks. This join adds it, as null.
    widened = f"(from {old} left join (from {new} where false) on true)"
    return f"{_keys_of(key, new)} except all {_keys_of(key, widened)}"


def _null_keys(connection: Connection, key: list[str], added: str) -> str | None:
    has_null = " or ".join(f"part_{number} is null" for number in range(len(key)))
    count, _ = _count(connection, f"from ({added}) where {has_null}") or (0, "")
    if not count:
        return None
    return (
        f"has a null in {rows(count)} that this refresh adds. dbt cannot match a null, so each "
        "refresh would add them again. Leave those rows out, or replace the null in the query, "
        "as in coalesce(my_column, 'unknown')."
    )


def _repeated_keys(connection: Connection, key: list[str], added: str, query: str) -> str | None:
    """The snapshot's query is searched, since dbt may add only one of the rows that share a key."""

    def count_repeated_in(keys: str) -> tuple[int, str] | None:
        repeated = f"select * from ({keys}) group by all having count(*) > 1"
        return _count(connection, f"from ({added}) natural semi join ({repeated})")

    in_query = count_repeated_in(_keys_of(key, f"({query}\n)"))
    count, example = in_query or count_repeated_in(added) or (0, "")
    if not count:
        return None
    return (
        f"repeats in {rows(count)} that this refresh adds, such as ({example}). The snapshot could "
        "grow at each refresh. Choose a key that has one row for each value."
    )


def _count(connection: Connection, keys: str) -> tuple[int, str] | None:
    """The number of rows and one of their keys, or None if the owner's SQL does not run here.

    It may need a temporary macro of dbt's connection. If the key is misspelt, dbt will say so.
    """
    try:
        query = f"select count(*), min(left(concat_ws(', ', *columns(*)), 80)) from ({keys})"
        [(count, example)] = connection.execute(query).fetchall()
    except duckdb.ProgrammingError:
        return None
    return count, example
