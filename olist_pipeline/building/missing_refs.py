"""Finds SQL that names one of the project's tables, and does not depend on it.

dbt may run such SQL before it builds the table. It then reads the rows of the previous refresh.
"""

import re
from typing import Any

from olist_pipeline.building.nodes import table_of
from olist_pipeline.database import Connection, Relation
from olist_pipeline.sql_text import bare_table_names, names_in


def missing_refs(manifest: Any, connection: Connection) -> list[str]:
    """Return a message for each fault. dbt must have run, since that compiles the nodes."""
    nodes = [node for node in manifest.nodes.values() if node.resource_type != "operation"]
    tables = {table_of(node).folded: node for node in nodes if node.relation_name}
    faults = []
    for node in nodes:
        if node.language != "sql":
            continue
        named = _named_in(_own_sql(node), set(tables), node.database.lower(), connection)
        for table in sorted(named - _tables_behind(node, manifest)):
            faults.append(_describe(node, tables[table]))
    return faults


def _describe(reader: Any, target: Any) -> str:
    sentences = [
        f"The {reader.resource_type} {reader.name} in {reader.original_file_path} names "
        f"{table_of(target).folded} without ref(), so it could read the previous data."
    ]
    if target.is_refable:  # which the stored failures of a test are not
        sentences.append(f"Write {{{{ ref('{target.name}') }}}} in place of that name.")
    sentences.append("To compare with earlier data, use a snapshot or raw_meta.refresh_history.")
    return " ".join(sentences)


def _own_sql(node: Any) -> str:
    """The node's compiled SQL. It is empty for a seed, and for a node that dbt did not reach."""
    sql: str = getattr(node, "compiled_code", None) or ""
    if sql:
        # dbt pastes an ephemeral model into those that read it. We check that model by itself.
        for pasted in node.extra_ctes:
            sql = sql.replace(pasted.sql, " pasted as (select 1) ")
    elif node.config.get("incremental_strategy") == "microbatch":
        # dbt compiles only a copy for each batch, so we read the code without its Jinja comments.
        sql = re.sub(r"(?s)\{#.*?#\}", " ", node.raw_code)
    return sql


def _named_in(
    sql: str, tables: set[Relation], catalog: str, connection: Connection
) -> set[Relation]:
    # The catalog's name may come first, and a column's name may follow.
    names = {name[1:3] if name[0] == catalog else name[:2] for name in names_in(sql)}
    named = {table for table in tables if table in names}
    # A view also finds the tables of its own schema by their names alone.
    if maybe_named := {table for table in tables - named if (table.name,) in names}:
        bare_names = set(bare_table_names(connection, sql, catalog))
        named |= {table for table in maybe_named if table.name in bare_names}
    return named


def _tables_behind(node: Any, manifest: Any) -> set[Relation]:
    """The node's own table, and those of all that it depends on, directly or not."""
    found = {node.unique_id: node}
    waiting = [node]
    while waiting:
        for parent_id in set(waiting.pop().depends_on_nodes) - found.keys():
            found[parent_id] = manifest.expect(parent_id)
            waiting.append(found[parent_id])
    stored = [each for each in found.values() if getattr(each, "relation_name", None)]
    return {table_of(each).folded for each in stored}
