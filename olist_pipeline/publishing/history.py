"""Compares each table of history after a build with what it was, and keeps the old rows if needed.

The live warehouse still has those rows, so nothing has to be saved before the build.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from olist_pipeline.built import Built
from olist_pipeline.database import Connection, Relation, identifier
from olist_pipeline.errors import rows
from olist_pipeline.publishing import set_aside
from olist_pipeline.publishing.catalog import Stored, existing
from olist_pipeline.publishing.live_file import LiveFile

_ADVICE = (
    'To undo that, see "Put a log\'s rows back" in docs/recipes.md. If the table is meant to lose '
    "rows, add this to its config: meta: {keep_copies: false}"
)


class History(NamedTuple):
    table: Stored  # as it was before the build
    model: Built
    is_or_was_incremental: bool
    reason_to_copy: str | None  # None if it is to be copied only when it loses something


class Copies(NamedTuple):
    """What to say of the copies that were made."""

    notes: list[str]  # for the tables that have lost nothing
    warnings: list[str]  # for the others


class _Column(NamedTuple):
    name: str
    data_type: str


class _Table(NamedTuple):
    sql: str  # its full name
    columns: dict[str, _Column]  # by their names in lower case


@contextmanager
def old_tables(
    connection: Connection, live: LiveFile, histories: list[History]
) -> Iterator[dict[Relation, str]]:
    """Give the name in SQL of each table as it was before the build."""
    if not histories:
        yield {}
        return
    with live.attached_to(connection) as catalog:
        names = [history.table.relation for history in histories]
        yield {name.folded: identifier(catalog, *name) for name in names}


def copy_old_rows(
    connection: Connection, histories: list[History], old_names: dict[Relation, str]
) -> Copies:
    """Copy each table that has a reason to be copied, or that has lost something in the build."""
    copies = Copies(notes=[], warnings=[])
    histories = [history for history in histories if history.model.keeps_copies]
    stored = existing(connection, [history.table.relation for history in histories])
    tables = {now.relation.folded for now in stored if now.kind == "table"}

    for history in histories:
        name = history.table.relation
        old = _describe(connection, old_names[name.folded])
        new = _describe(connection, name.sql) if name.folded in tables else None

        if loss := _loss(connection, history, old, new):
            reason = history.reason_to_copy or "it holds history, and has lost some of it"
            note = set_aside.copy(connection, history.table, reason, old.sql)
            copies.warnings.append(f"{name}: this refresh {loss}.\n    {note}\n    {_ADVICE}")
        elif new and history.reason_to_copy:
            note = set_aside.copy(connection, history.table, history.reason_to_copy, old.sql)
            updated = _count_updated(connection, history, old, new)
            copies.notes.append(
                f"{note} This refresh removed none of its rows, and updated {updated:,}."
            )
    return copies


def _describe(connection: Connection, sql: str) -> _Table:
    described = connection.execute(f"describe {sql}").fetchall()
    columns = {name.lower(): _Column(name, data_type) for name, data_type, *_ in described}
    return _Table(sql, columns)


def _loss(connection: Connection, history: History, old: _Table, new: _Table | None) -> str:
    """What the build did, such as "removed its column price". It is empty if nothing was lost."""
    [(row_count,)] = connection.execute(f"select count(*) from {old.sql}").fetchall()
    if new is None:
        return f"removed its {rows(row_count)}, since it is no longer a table"

    losses = []
    if removed := _count_unmatched(connection, old, new, _identity(history, old, new)):
        losses.append(f"removed {removed:,} of its {rows(row_count)}")
    if lost_columns := [old.columns[name].name for name in old.columns if name not in new.columns]:
        noun = "column" if len(lost_columns) == 1 else "columns"
        losses.append(f"removed its {noun} {', '.join(lost_columns)}")
    return ", and ".join(losses)


def _count_updated(connection: Connection, history: History, old: _Table, new: _Table) -> int:
    """How many old rows have other values, in a table that has lost nothing."""
    columns = list(old.columns)
    if _identity(history, old, new) == columns:  # A changed row would have counted as removed.
        return 0
    return _count_unmatched(connection, old, new, columns)


def _identity(history: History, old: _Table, new: _Table) -> list[str]:
    """The columns that say which row is which. With none, only the number of rows counts."""
    shared = [name for name in old.columns if name in new.columns]
    if key := history.model.key:
        return list(key) if set(key).issubset(shared) else []
    return shared if history.is_or_was_incremental else []


def _count_unmatched(connection: Connection, old: _Table, new: _Table, columns: list[str]) -> int:
    """How many old rows are left if each new row takes away one that is equal in these columns."""
    values = [_comparable(old.columns[name], new.columns[name]) for name in columns]
    # A hash needs far less memory than the values do.
    row_hash = f"hash({', '.join(values)})" if values else "0"
    [(count,)] = connection.execute(
        f"""
        select count(*) from (
            select {row_hash} from {old.sql}
            except all
            select {row_hash} from {new.sql}
        )
        """
    ).fetchall()
    return int(count)


def _comparable(old: _Column, new: _Column) -> str:
    """SQL for a column's value. It uses text, since the hash of an empty list is that of null."""
    text = f"{identifier(old.name)}::varchar"
    if old.data_type == new.data_type:
        return text
    # When each value is read as both types, 10 equals 10.00, and differs from 10.49.
    return f"try_cast({text} as {old.data_type}), try_cast({text} as {new.data_type})"
