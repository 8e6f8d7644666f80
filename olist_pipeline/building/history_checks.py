"""Chooses the checks for each incremental model and snapshot, once dbt has built it.

They find a row that dbt stores twice, and a stored value that is not the one that the query gave.
"""

from collections.abc import Iterator
from typing import Any

from olist_pipeline.building import bad_keys, cut_values, doubled_rows
from olist_pipeline.building.nodes import key_parts, table_of
from olist_pipeline.building.packages import owners_nodes
from olist_pipeline.comparison import Table, describe, try_describe, widened
from olist_pipeline.database import Connection, Relation

# With one of these settings, the unique_key alone does not decide which rows a merge overwrites.
_OWN_MATCHING = ("incremental_predicates", "predicates", "merge_clauses", "merge_on_using_columns")


def history_faults(
    manifest: Any, connection: Connection, old_names: dict[Relation, str]
) -> list[str]:
    """Return a message for each fault. `old_names` has each table that dbt added to, as it was."""
    faults = []
    for node in filter(_adds_rows, owners_nodes(manifest)):
        new = try_describe(connection, table_of(node).sql)
        if new is None:  # A hook has dropped it.
            continue
        old = None
        if old_name := old_names.get(table_of(node).folded):
            old = widened(describe(connection, old_name), new)

        check = _check_snapshot if node.resource_type == "snapshot" else _check_model
        subject = f"The {node.resource_type} {node.name} in {node.original_file_path}"
        faults += [f"{subject} {fault}" for fault in check(connection, node, old, new) if fault]
    return faults


def _adds_rows(node: Any) -> bool:
    return bool(node.config.enabled and node.config.materialized in ("incremental", "snapshot"))


def _check_snapshot(
    connection: Connection, node: Any, old: Table | None, new: Table
) -> Iterator[str | None]:
    key = key_parts(node.config.unique_key)
    query = try_describe(connection, f"({node.compiled_code}\n)")
    yield bad_keys.with_null(connection, key, old, new)
    yield bad_keys.repeated_in_snapshot(connection, key, old, new, query)
    if query:
        yield from cut_values.in_columns(connection, query, new)
        if node.config.strategy == "timestamp":
            yield cut_values.in_valid_from(connection, query, new, node.config)


def _check_model(
    connection: Connection, node: Any, old: Table | None, new: Table
) -> Iterator[str | None]:
    config = node.config
    if config.incremental_strategy == "append":  # It ignores the key, and is meant to add all rows.
        return
    if config.unique_key:
        key = key_parts(config.unique_key)
        yield bad_keys.with_null(connection, key, old, new)
        if config.incremental_strategy == "merge" and not any(map(config.get, _OWN_MATCHING)):
            yield bad_keys.repeated_in_merge(connection, key, new)
    elif old and not _replaces_rows_without_key(config):
        yield doubled_rows.without_key(connection, old, new)


def _replaces_rows_without_key(config: Any) -> bool:
    """A pre-hook may delete the rows that the query gives again."""
    is_microbatch = config.incremental_strategy == "microbatch"
    return bool(is_microbatch or config.pre_hook or config.get("merge_on_using_columns"))
