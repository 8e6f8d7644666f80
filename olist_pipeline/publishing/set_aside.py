"""Makes room in a draft: what must go, and is not built again, moves to the schema set_aside."""

from collections.abc import Callable, Iterable
from datetime import datetime

from olist_pipeline.database import Connection, Relation, identifier, literal, rows_if_any

# A relation, and the type of what makes it: file, model, seed, snapshot or test.
Claims = set[tuple[Relation, str]]
_RECORD = "raw_meta.project_tables"  # macros/record_built.sql adds what plain dbt builds


def claim(connection: Connection, wanted: Claims, sources: list[Relation]) -> list[str]:
    """Make room for dbt's relations, and record them as the project's."""
    record = rows_if_any(connection, f"from {_RECORD}")
    ours = {((schema, name), kind) for schema, name, kind, _ in record}
    # Format 2 kept a record of its own, which lacks the snapshots and incremental models.
    kinds = {relation: kind for relation, kind in wanted if kind != "snapshot"}
    for row in rows_if_any(connection, "from raw_meta.built_relations where schema_name != 'raw'"):
        ours.add((row[:2], kinds.get(row[:2], "model")))

    is_record_whole = any(by_refresh for *_, by_refresh in record)
    notes = make_room(connection, ours, wanted, lambda: sources, leave_original=not is_record_whole)
    rows = ", ".join(
        f"({', '.join(map(literal, (*name, kind)))}, true)" for name, kind in sorted(wanted)
    )
    connection.execute(
        f"""
        drop table if exists raw_meta.built_relations;
        create or replace table {_RECORD} as
        from (values {rows}) as claims (schema_name, relation_name, resource_type, by_refresh)
        """
    )
    return notes


def make_room(
    connection: Connection,
    ours: Claims,
    wanted: Claims,
    sources: Callable[[], list[Relation]],
    leave_original: bool = False,
) -> list[str]:
    """Set aside what is not ours and has a wanted name, and what is ours and no longer wanted.

    If `ours` may be incomplete, the former may be a snapshot's history, and is only copied.
    """
    ours, wanted = ({(_folded(name), kind) for name, kind in claims} for claims in (ours, wanted))
    taken = [name for name, _ in wanted - ours]
    why = "the project takes that name, and has no record of building it"
    notes = set_aside(connection, taken, why, leave_original)
    if gone := {name for name, _ in ours} - {name for name, _ in wanted}:
        gone -= set(map(_folded, sources()))
        notes += set_aside(connection, gone, "the project no longer has it")
    return notes


def set_aside(
    connection: Connection, relations: Iterable[Relation], why: str, leave_original: bool = False
) -> list[str]:
    """A table keeps its rows, and its definition as a comment. A view is kept as its definition."""
    notes = []
    for schema, name, kind, sql in _existing(connection, relations):
        kept = f"{schema}_{name}_{datetime.now():%Y%m%d_%H%M%S}"
        original, copy = identifier(schema, name), identifier("set_aside", kept)
        rows = f"from {original}" if kind == "table" else f"select {literal(sql)} as definition"
        connection.execute(
            f"create schema if not exists set_aside; create table {copy} as {rows};"
            f"comment on table {copy} is {literal(sql)}"
        )
        if not leave_original:
            connection.execute(f"drop {kind} {original}")
        verb = "Copied" if leave_original else "Moved"
        notes.append(f"{verb} the {kind} {schema}.{name} to set_aside.{kept}: {why}.")
    return notes


def drop(connection: Connection, relations: Iterable[Relation]) -> None:
    """For those about to be built again. The checkpoint lets the new ones use their space."""
    if found := _existing(connection, relations):
        drops = "".join(f"drop {kind} {identifier(*name)};" for *name, kind, _ in found)
        connection.execute(f"{drops} checkpoint")


def _existing(connection: Connection, relations: Iterable[Relation]) -> list[tuple[str, ...]]:
    """The schema, name, kind (table or view) and SQL of those relations that exist."""
    wanted = set(map(_folded, relations))
    found = connection.execute(
        """
        select columns(* exclude (database_name)) from (
            select database_name, schema_name, table_name, 'table', sql from duckdb_tables()
            union all
            select database_name, schema_name, view_name, 'view', sql from duckdb_views()
        ) where database_name = current_database() order by all
        """
    ).fetchall()
    return [row for row in found if _folded(row[:2]) in wanted]


def _folded(relation: Relation) -> Relation:
    """DuckDB's names ignore letter case."""
    return relation[0].lower(), relation[1].lower()
