"""Lists the tables and views of a draft, and drops those that are about to be made again."""

from collections.abc import Iterable
from typing import NamedTuple

from olist_pipeline.database import Connection, Relation, identifier


class Stored(NamedTuple):
    relation: Relation
    kind: str  # table or view
    definition: str


def stored_relations(connection: Connection) -> dict[Relation, Stored]:
    """All tables and views, by their folded names."""
    rows = connection.execute(
        """
        select schema_name, table_name, 'table', sql from duckdb_tables()
        where database_name = current_database()
        union all
        select schema_name, view_name, 'view', sql from duckdb_views()
        where database_name = current_database()
        order by all
        """
    ).fetchall()
    stored = [Stored(Relation(schema, name), kind, sql) for schema, name, kind, sql in rows]
    return {entry.relation.folded: entry for entry in stored}


def existing(connection: Connection, relations: Iterable[Relation]) -> list[Stored]:
    names = {relation.folded for relation in relations}
    if not names:  # This is the usual case, and reading the catalog takes time.
        return []
    return [entry for name, entry in stored_relations(connection).items() if name in names]


def drop(connection: Connection, relations: Iterable[Relation]) -> None:
    for entry in existing(connection, relations):
        connection.execute(f"drop {entry.kind} {entry.relation.sql}")


def drop_indexes(connection: Connection, tables: Iterable[Relation]) -> None:
    """Drop the indexes of these tables before dbt starts.

    dbt would drop them anyway. But if it does so while another of its threads lists the indexes,
    that thread fails.
    """
    names = {table.folded for table in tables}
    indexes = connection.execute(
        """
        select schema_name, table_name, index_name from duckdb_indexes()
        where database_name = current_database()
        """
    ).fetchall()
    for schema, table, index in indexes:
        if Relation(schema, table).folded in names:
            connection.execute(f"drop index {identifier(schema, index)}")
