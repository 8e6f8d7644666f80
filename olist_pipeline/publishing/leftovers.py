"""Removes what an earlier refresh built and the project no longer has, and nothing else."""

from olist_pipeline.database import identifier, literal
from olist_pipeline.publishing.draft import Draft, Relation

_RECORD = ("raw_meta", "built_relations")


def remove_leftovers(draft: Draft, in_project: list[Relation]) -> list[str]:
    """A leftover that has changed since it was recorded may be the user's by now, and stays."""
    if not draft.existing([_RECORD]):
        return []
    rows = draft.connection.execute(f"from {identifier(*_RECORD)}").fetchall()
    current = {(schema.lower(), name.lower()) for schema, name in in_project}
    recorded = {
        (schema, name): mark
        for schema, name, mark in rows
        if (schema.lower(), name.lower()) not in current
    }
    notes = []
    marks = _fingerprints(draft, list(recorded)) if draft.is_copy else recorded
    for relation, mark in marks.items():
        name = ".".join(relation)
        if mark == recorded.get(relation):
            draft.drop([relation])
            notes.append(f"Removed {name}, which the project no longer has.")
        else:
            notes.append(
                f"Kept {name}: the project no longer has it, but it has changed since the last "
                "refresh. It will not be refreshed; drop it if it is not yours."
            )
    return notes


def record_built(draft: Draft, relations: list[Relation]) -> None:
    rows = ", ".join(
        f"({literal(schema)}, {literal(name)}, {literal(mark)})"
        for (schema, name), mark in _fingerprints(draft, relations).items()
    )
    draft.connection.execute(
        f"create or replace table {identifier(*_RECORD)} as "
        f"from (values {rows}) as built (schema_name, relation_name, fingerprint)"
    )


def _fingerprints(draft: Draft, relations: list[Relation]) -> dict[Relation, str]:
    """Definition, description and size; and its rows, if no description marks a table as ours."""
    wanted = draft.existing(relations)
    if not wanted:
        return {}
    marks = {}
    for schema, name, mark, needs_rows in draft.connection.execute(
        """
        select schema_name, table_name, md5(concat(sql, comment, estimated_size)), comment is null
        from duckdb_tables() where database_name = current_database()
        union all
        select schema_name, view_name, md5(concat(sql, comment)), false
        from duckdb_views() where database_name = current_database() and not internal
        """
    ).fetchall():
        if (schema, name) in wanted:
            if needs_rows:
                rows = f"select sum(hash(*columns(*))) from {identifier(schema, name)}"
                mark += f"-{draft.connection.execute(rows).fetchall()[0][0]}"
            marks[schema, name] = mark
    return marks
