"""Compares each table of history after a build with what it was, and keeps the old rows if needed.

The live warehouse still has those rows, so nothing has to be saved before the build.
"""

from typing import NamedTuple

from olist_pipeline.database import Connection, identifier
from olist_pipeline.errors import rows
from olist_pipeline.publishing import set_aside
from olist_pipeline.publishing.catalog import Stored, stored_relations
from olist_pipeline.publishing.live_file import LiveFile


class History(NamedTuple):
    table: Stored  # as it was before the build
    reason_to_copy: str | None  # None if it is to be copied only when it shrinks


class Copies(NamedTuple):
    """What to say of the copies that were made."""

    notes: list[str]  # for the tables that have lost nothing
    warnings: list[str]  # for the others


class _Contents(NamedTuple):
    """The size of a table, and its full name in SQL."""

    sql: str
    columns: list[str]
    row_count: int


def copy_old_rows(connection: Connection, live: LiveFile, histories: list[History]) -> Copies:
    """Copy each table that has a reason to be copied, or that the build has made smaller."""
    copies = Copies(notes=[], warnings=[])
    if not histories:
        return copies

    tables = {name for name, now in stored_relations(connection).items() if now.kind == "table"}
    with live.attached_to(connection) as live_catalog:
        for table, reason in histories:
            name = table.relation
            old = _contents(connection, identifier(live_catalog, *name))
            new = _contents(connection, name.sql) if name.folded in tables else None
            if not reason and not _has_shrunk(old, new):
                continue

            reason = reason or "it holds history, and has become smaller"
            note = set_aside.copy(connection, table, reason, rows_from=old.sql)
            if loss := _describe_loss(connection, old, new):
                copies.warnings.append(f"{name}: this build {loss}.\n    {note}")
            else:
                copies.notes.append(f"{note} All its rows are still there.")
    return copies


def _contents(connection: Connection, sql: str) -> _Contents:
    columns = [column for column, *_ in connection.execute(f"describe {sql}").fetchall()]
    [(row_count,)] = connection.execute(f"select count(*) from {sql}").fetchall()
    return _Contents(sql, columns, row_count)


def _has_shrunk(old: _Contents, new: _Contents | None) -> bool:
    """`new` is None if there is no longer a table."""
    return new is None or new.row_count < old.row_count or bool(_lost_columns(old, new))


def _lost_columns(old: _Contents, new: _Contents) -> list[str]:
    remaining = {column.lower() for column in new.columns}
    return [column for column in old.columns if column.lower() not in remaining]


def _describe_loss(connection: Connection, old: _Contents, new: _Contents | None) -> str:
    """What the build did, such as "removed its column price". It is empty if nothing was lost."""
    if new is None:
        return f"removed its {rows(old.row_count)}, since it is no longer a table"

    losses = []
    if lost_rows := _count_lost_rows(connection, old, new):
        losses.append(f"removed or changed {lost_rows:,} of its {rows(old.row_count)}")
    if lost_columns := _lost_columns(old, new):
        noun = "column" if len(lost_columns) == 1 else "columns"
        losses.append(f"removed its {noun} {', '.join(lost_columns)}")
    return ", and ".join(losses)


def _count_lost_rows(connection: Connection, old: _Contents, new: _Contents) -> int:
    """Compare the columns that both tables have. Values count as text, since a type may change."""
    lost_columns = _lost_columns(old, new)
    shared = [column for column in old.columns if column not in lost_columns]
    if not shared:
        return old.row_count

    values = ", ".join(f"{identifier(column)}::varchar" for column in shared)
    [(count,)] = connection.execute(
        f"""
        select count(*) from (
            select {values} from {old.sql}
            except all
            select {values} from {new.sql}
        )
        """
    ).fetchall()
    return int(count)
