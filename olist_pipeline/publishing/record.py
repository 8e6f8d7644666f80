"""The warehouse's record of what dbt has built in it. macros/record_built.sql writes to it too."""

from olist_pipeline.built import Built
from olist_pipeline.database import Connection, Relation, has_table
from olist_pipeline.publishing.catalog import stored_relations

_RECORD = Relation("raw_meta", "project_tables")


def read_record(connection: Connection) -> list[Built]:
    """The entries of the record, without those whose table or view no longer exists."""
    if not has_table(connection, _RECORD):
        return []
    stored = stored_relations(connection)
    rows = connection.execute(
        f"""
        select
            schema_name, relation_name, resource_type, materialization,
            coalesce(code, ''), coalesce(by_refresh, false), settings
        from (
            from {_RECORD.sql}
            union all by name  -- An earlier release, or plain dbt, may have left these columns out.
            select null as materialization, null as code, null as settings
            where false
        )
        """
    ).fetchall()
    record = []
    for schema, name, resource_type, materialization, code, by_refresh, settings in rows:
        relation = Relation(schema, name)
        if found := stored.get(relation.folded):
            if found.kind == "view":
                materialization = "view"
            entry = Built(relation, resource_type, materialization, code, by_refresh, settings)
            record.append(entry)
    return record


def updated(record: list[Built], wanted: list[Built]) -> list[Built]:
    """One entry for each relation: the project's if it has one today, or else the record's."""
    entries = {entry.relation.folded: entry for entry in [*record, *wanted]}
    return list(entries.values())


def write_record(connection: Connection, record: list[Built]) -> None:
    connection.execute(
        f"""
        create or replace table {_RECORD.sql} (
            schema_name varchar, relation_name varchar, resource_type varchar, by_refresh boolean,
            materialization varchar, code varchar, settings varchar
        )
        """
    )
    rows = [
        (
            *entry.relation,
            entry.resource_type,
            entry.is_published,
            entry.materialization,
            entry.code,
            entry.settings,
        )
        for entry in record
    ]
    connection.executemany(f"insert into {_RECORD.sql} values (?, ?, ?, ?, ?, ?, ?)", rows)
