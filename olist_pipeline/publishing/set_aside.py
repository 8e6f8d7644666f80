"""The rules by which a run puts something in the schema set_aside.

A function that copies or moves returns a note for each relation.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from olist_pipeline.built import Built
from olist_pipeline.database import Connection, Relation, has_table, literal
from olist_pipeline.publishing.catalog import Stored, existing


def move_history(connection: Connection, histories: list[Relation]) -> list[str]:
    """Move all history. This happens only when real data replaces the sample."""
    return _move(connection, histories, "it is history of the sample, which real data replaces")


def move_unwanted(
    connection: Connection, built: list[Built], still_wanted: list[Relation]
) -> list[str]:
    """Move what the project no longer has, unless it is history."""
    wanted = {relation.folded for relation in still_wanted}
    unwanted = [
        entry.relation
        for entry in built
        if entry.relation.folded not in wanted and not entry.keeps_history
    ]
    return _move(connection, unwanted, "the project no longer has it")


def reasons_to_copy(
    record: list[Built],
    wanted: list[Built],
    reset: dict[Relation, str] | None = None,
) -> dict[Relation, str]:
    """The names that the project wants, and whose contents it could not make again.

    `reset` has the tables that get a full refresh, each with its cause.
    """
    recorded = {(entry.relation.folded, entry.resource_type): entry for entry in record}
    reasons = {}
    for entry in wanted:
        name = entry.relation.folded
        earlier = recorded.get((name, entry.resource_type))
        if earlier is None:  # a user's own table, or a snapshot whose build was interrupted
            reasons[name] = "the project needs that name, and has no record of building it"
        elif not entry.keeps_copies:
            continue
        elif entry.keeps_history and reset and entry.relation in reset:
            reasons[name] = f"it holds history, and {reset[entry.relation]} builds it from nothing"
        elif earlier.is_known_history and entry.has_changed_since(earlier):
            reasons[name] = "it holds history, and its model has changed"
    return reasons


def copy_all(connection: Connection, reasons: dict[Relation, str]) -> list[str]:
    """Copy those of these names that exist."""
    return [
        copy(connection, original, reasons[original.relation.folded], original.relation.sql)
        for original in existing(connection, reasons)
    ]


def copy(connection: Connection, original: Stored, why: str, rows_from: str) -> str:
    """`rows_from` is the name in SQL of the table that has the original's rows."""
    kept = _keep(connection, original, rows_from)
    return f"Copied the {original.kind} {original.relation} to {kept}: {why}."


def _move(connection: Connection, relations: Iterable[Relation], why: str) -> list[str]:
    notes = []
    for original in existing(connection, relations):
        kept = _keep(connection, original, original.relation.sql)
        connection.execute(f"drop {original.kind} {original.relation.sql}")
        notes.append(f"Moved the {original.kind} {original.relation} to {kept}: {why}.")
    return notes


def _keep(connection: Connection, original: Stored, rows_from: str) -> Relation:
    """A table keeps its rows, and its definition as a comment. A view is kept as its definition."""
    kept = _free_name(connection, original.relation)
    definition = literal(original.definition)
    rows = f"from {rows_from}"
    if original.kind == "view":
        rows = f"select {definition} as definition"
    connection.execute(
        f"""
        create schema if not exists set_aside;
        create table {kept.sql} as {rows};
        comment on table {kept.sql} is {definition}
        """
    )
    return kept


def _free_name(connection: Connection, original: Relation) -> Relation:
    """The name ends with the time. If a copy of this very second has it, take a later second."""
    time = datetime.now()
    while True:
        name = Relation("set_aside", f"{original.schema}_{original.name}_{time:%Y%m%d_%H%M%S}")
        if not has_table(connection, name):
            return name
        time += timedelta(seconds=1)
