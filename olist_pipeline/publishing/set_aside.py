"""The rules by which a run puts something in the schema set_aside.

Each returns a note for every relation that it copied or moved.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from olist_pipeline.built import Built
from olist_pipeline.database import Connection, Relation, has_table, literal
from olist_pipeline.publishing.catalog import Stored, existing


def move_history(connection: Connection, known: list[Built]) -> list[str]:
    """Move all history. This happens only when real data replaces the sample."""
    histories = [entry.relation for entry in known if entry.keeps_history]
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


def copy_before_takeover(
    connection: Connection,
    record: list[Built],
    wanted: list[Built],
    reset: dict[Relation, str] | None = None,
) -> list[str]:
    """Copy what has a name that the project wants, if the project could not make it again.

    `reset` has the tables that get a full refresh, each with its cause.
    """
    recorded = {(entry.relation.folded, entry.resource_type): entry for entry in record}
    reasons = {}
    for entry in wanted:
        name = entry.relation.folded
        earlier = recorded.get((name, entry.resource_type))
        if earlier is None:  # a user's own table, or a snapshot whose build was interrupted
            reasons[name] = "the project needs that name, and has no record of building it"
        elif entry.keeps_history and reset and entry.relation in reset:
            reasons[name] = f"it holds history, and {reset[entry.relation]} builds it from nothing"
        elif earlier.is_known_history and entry.has_changed_since(earlier):
            reasons[name] = "it holds history, and its model has changed"

    notes = []
    for original in existing(connection, reasons):
        copy = _copy(connection, original)
        why = reasons[original.relation.folded]
        notes.append(f"Copied the {original.kind} {original.relation} to {copy}: {why}.")
    return notes


def _move(connection: Connection, relations: Iterable[Relation], why: str) -> list[str]:
    notes = []
    for original in existing(connection, relations):
        copy = _copy(connection, original)
        connection.execute(f"drop {original.kind} {original.relation.sql}")
        notes.append(f"Moved the {original.kind} {original.relation} to {copy}: {why}.")
    return notes


def _copy(connection: Connection, original: Stored) -> Relation:
    """A table keeps its rows, and its definition as a comment. A view is kept as its definition."""
    copy = _free_name(connection, original.relation)
    definition = literal(original.definition)
    rows = f"from {original.relation.sql}"
    if original.kind == "view":
        rows = f"select {definition} as definition"
    connection.execute(
        f"""
        create schema if not exists set_aside;
        create table {copy.sql} as {rows};
        comment on table {copy.sql} is {definition}
        """
    )
    return copy


def _free_name(connection: Connection, original: Relation) -> Relation:
    """The name ends with the time. If a copy of this very second has it, take a later second."""
    time = datetime.now()
    while True:
        copy = Relation("set_aside", f"{original.schema}_{original.name}_{time:%Y%m%d_%H%M%S}")
        if not has_table(connection, copy):
            return copy
        time += timedelta(seconds=1)
