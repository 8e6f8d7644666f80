"""Finds SQL that names one of the project's tables, and does not depend on it.

dbt may run such SQL before it builds the table. It then reads the rows of the previous refresh.
A source that names such a table is no better, since it does not make dbt build the table first.
"""

import re
from typing import Any

from olist_pipeline.building.nodes import table_of
from olist_pipeline.database import Connection, Relation
from olist_pipeline.sql_text import bare_table_names, names_in


def missing_refs(manifest: Any, connection: Connection) -> list[str]:
    """Return a message for each fault. dbt must have run, since that compiles the nodes."""
    left_out = ("analysis", "operation")  # An analysis never runs, and an operation is a hook.
    nodes = [node for node in manifest.nodes.values() if node.resource_type not in left_out]
    tables = {table_of(node).folded: node for node in nodes if node.relation_name}
    faults = []
    for node in nodes:
        ancestors = _ancestor_ids(node, manifest)
        built_first = {table for table in tables if tables[table].unique_id in ancestors}
        catalog = node.database.lower()

        by_source = _named_in(_sql_of_sources(node, manifest), set(tables), catalog, connection)
        by_name = _named_in(_own_sql(node), set(tables), catalog, connection) - by_source
        for table in sorted(by_name - built_first):
            faults.append(_describe(node, tables[table], "that name"))
        for table in sorted(by_source - built_first):
            if not _waits_for(tables[table], node, manifest):
                faults.append(_describe(node, tables[table], "source()"))
    return faults


def _describe(reader: Any, target: Any, wrong_form: str) -> str:
    sentences = [
        f"The {reader.resource_type} {reader.name} in {reader.original_file_path} names "
        f"{table_of(target).folded} without ref(). The project builds this table, so it could "
        "still have the previous data."
    ]
    if hasattr(reader, "test_metadata") and not reader.attached_node:  # a test of a source
        sentences.append(f"Move the test from the source to the YAML entry of {target.name}.")
    elif target.is_refable:  # which the stored failures of a test are not
        sentences.append(f"Write {{{{ ref('{target.name}') }}}} in place of {wrong_form}.")
    sentences.append("To compare with earlier data, use a snapshot or raw_meta.refresh_history.")
    return " ".join(sentences)


def _sql_of_sources(node: Any, manifest: Any) -> str:
    """A query that names the node's sources. A Python model has some too, but no SQL of its own."""
    sources = filter(None, map(manifest.sources.get, node.depends_on_nodes))
    return "".join(f"from {source.relation_name};" for source in sources)


def _own_sql(node: Any) -> str:
    """The node's compiled SQL. It is empty for a seed, and for a node that dbt did not reach."""
    if node.language != "sql":
        return ""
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


def _waits_for(builder: Any, reader: Any, manifest: Any) -> bool:
    """Whether dbt is sure to run the reader first. It runs a test as soon as its inputs exist."""
    needed = reader.depends_on_nodes if reader.resource_type == "test" else [reader.unique_id]
    return set(needed) <= _ancestor_ids(builder, manifest)


def _ancestor_ids(node: Any, manifest: Any) -> set[str]:
    """The node itself, and all that it depends on, directly or not."""
    found = {node.unique_id}
    waiting = [node]
    while waiting:
        for parent_id in set(waiting.pop().depends_on_nodes) - found:
            found.add(parent_id)
            waiting.append(manifest.expect(parent_id))
    return found
