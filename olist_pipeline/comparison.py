"""Compares the rows of a table before a build with its rows afterwards."""

from typing import NamedTuple

import duckdb

from olist_pipeline.database import Connection, identifier

# The types of our marts. Each can be hashed as it is, which is ten times quicker than as text.
_PLAIN_TYPES = ("BIGINT", "DATE", "DECIMAL(18,2)", "DOUBLE", "INTEGER", "TIMESTAMP", "VARCHAR")


class Column(NamedTuple):
    name: str
    data_type: str

    @property
    def sql(self) -> str:
        return identifier(self.name)


class Table(NamedTuple):
    sql: str  # its full name, or a query in brackets
    columns: dict[str, Column]  # by their names in lower case


def describe(connection: Connection, sql: str) -> Table:
    described = connection.execute(f"describe from {sql}").fetchall()
    columns = {name.lower(): Column(name, data_type) for name, data_type, *_ in described}
    return Table(sql, columns)


def try_describe(connection: Connection, sql: str) -> Table | None:
    """For an owner's SQL, which may not run here. It may need a hook's temporary macro."""
    try:
        return describe(connection, sql)
    except duckdb.ProgrammingError:
        return None


def widened(old: Table, new: Table) -> Table:
    """The old table, with a null in each column that only the new one has."""
    added = [column for name, column in new.columns.items() if name not in old.columns]
    values = ["*", *(f"null::{column.data_type} as {column.sql}" for column in added)]
    return Table(f"(select {', '.join(values)} from {old.sql})", new.columns | old.columns)


def count_rows(connection: Connection, table: Table) -> int:
    [(count,)] = connection.execute(f"select count(*) from {table.sql}").fetchall()
    return int(count)


def count_unmatched(connection: Connection, old: Table, new: Table, columns: list[str]) -> int:
    """How many old rows are left if each new row takes away one that is equal in these columns."""
    row_hash = _row_hash(old, new, columns)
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


def count_copies(connection: Connection, old: Table, new: Table) -> int:
    """How many rows were added that equal an old row. `old` must have all the columns of `new`."""
    row_hash = _row_hash(old, new, list(new.columns))
    [(count,)] = connection.execute(
        f"""
        with hashes as (
            select {row_hash} as row_hash, true as is_old from {old.sql}
            union all
            select {row_hash}, false from {new.sql}
        ),
        counts as (
            select count(*) filter (is_old) as old_count, count(*) filter (not is_old) as new_count
            from hashes
            group by row_hash
        )
        select coalesce(sum(new_count - old_count), 0)
        from counts
        where old_count > 0 and new_count > old_count
        """
    ).fetchall()
    return int(count)


def _row_hash(old: Table, new: Table, columns: list[str]) -> str:
    """A hash needs far less memory than the values do. With no column, all rows are equal."""
    values = [_comparable(old.columns[name], new.columns[name]) for name in columns]
    return f"hash({', '.join(values)})" if values else "0"


def _comparable(old: Column, new: Column) -> str:
    """SQL for a column's value. Other types need text: hash([]) is the same as hash(null)."""
    text = f"{old.sql}::varchar"
    if old.data_type == new.data_type:
        return old.sql if old.data_type in _PLAIN_TYPES else text
    # When each value is read as both types, 10 equals 10.00, and differs from 10.49.
    return f"try_cast({text} as {old.data_type}), try_cast({text} as {new.data_type})"
