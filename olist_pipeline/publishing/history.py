"""Compares each table of history after a build with what it was, and keeps the old rows if needed.

The live warehouse still has those rows, so nothing has to be saved before the build.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from olist_pipeline.built import Built
from olist_pipeline.comparison import Table, count_rows, count_unmatched, describe
from olist_pipeline.database import Connection, Relation, identifier
from olist_pipeline.errors import rows
from olist_pipeline.publishing import set_aside
from olist_pipeline.publishing.catalog import Stored, existing
from olist_pipeline.publishing.live_file import LiveFile

_HOW_TO_UNDO = 'To undo that, see "Put a log\'s rows back" in docs/recipes.md.'
# By the kind of file that defines the model or the snapshot.
_IN_YAML = "add this to its config: meta: {keep_copies: false}"
_HOW_TO_STOP_COPIES = {
    ".sql": "add this line above its query: {{ config(meta={'keep_copies': false}) }}",
    ".py": "add this line to its function model(): dbt.config(meta={'keep_copies': False})",
    ".yml": _IN_YAML,
    ".yaml": _IN_YAML,
}


class History(NamedTuple):
    table: Stored  # as it was before the build
    model: Built
    is_or_was_incremental: bool
    reason_to_copy: str | None  # None if it is to be copied only when it loses something


class Copies(NamedTuple):
    """What to say of the copies that were made."""

    notes: list[str]  # for the tables that have lost nothing
    warnings: list[str]  # for the others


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
        old = describe(connection, old_names[name.folded])
        new = describe(connection, name.sql) if name.folded in tables else None

        if loss := _loss(connection, history, old, new):
            reason = history.reason_to_copy or "it holds history, and has lost some of it"
            note = set_aside.copy(connection, history.table, reason, old.sql)
            advice = _advice(history.model)
            copies.warnings.append(f"{name}: this refresh {loss}.\n    {note}\n    {advice}")
        elif new and history.reason_to_copy:
            note = set_aside.copy(connection, history.table, history.reason_to_copy, old.sql)
            copies.notes.append(f"{note} This refresh {_change(connection, history, old, new)}.")
    return copies


def _advice(model: Built) -> str:
    """A table whose model is gone has no config to add to."""
    if how := _HOW_TO_STOP_COPIES.get(model.file_suffix):
        return f"{_HOW_TO_UNDO} If the table is meant to lose rows, {how}"
    return _HOW_TO_UNDO


def _loss(connection: Connection, history: History, old: Table, new: Table | None) -> str:
    """What the build did, such as "removed its column price". It is empty if nothing was lost."""
    row_count = count_rows(connection, old)
    if new is None:
        return f"removed its {rows(row_count)}, since it is no longer a table"

    losses = []
    if key := _shared_key(history, old, new):
        if removed := count_unmatched(connection, old, new, key):
            losses.append(f"removed {removed:,} of its {rows(row_count)}")
    elif history.is_or_was_incremental or count_rows(connection, new) < row_count:
        shared = [name for name in old.columns if name in new.columns]
        if unmatched := count_unmatched(connection, old, new, shared):
            losses.append(f"removed or changed {unmatched:,} of its {rows(row_count)}")

    if lost_columns := [old.columns[name].name for name in old.columns if name not in new.columns]:
        noun = "column" if len(lost_columns) == 1 else "columns"
        losses.append(f"removed its {noun} {', '.join(lost_columns)}")
    return ", and ".join(losses)


def _change(connection: Connection, history: History, old: Table, new: Table) -> str:
    """What the build did to the old rows of a table in which _loss() found nothing."""
    has_key = bool(_shared_key(history, old, new))
    changed = 0
    if has_key or not history.is_or_was_incremental:  # Otherwise _loss() has compared all values.
        changed = count_unmatched(connection, old, new, list(old.columns))
    if changed and not has_key:
        return f"removed or changed {changed:,} of its {rows(count_rows(connection, old))}"
    return f"removed none of its rows, and updated {changed:,}"


def _shared_key(history: History, old: Table, new: Table) -> list[str]:
    """The columns that say which row is which: those that the key names, and both tables have."""
    return [name for name in history.model.key if name in old.columns and name in new.columns]
