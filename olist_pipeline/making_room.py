"""Clears the way in a draft for new tables. Each function returns notes on what it set aside."""

from olist_pipeline.built import Built
from olist_pipeline.database import Connection, Relation, raw_table
from olist_pipeline.publishing import catalog, set_aside
from olist_pipeline.publishing.history import History
from olist_pipeline.publishing.record import read_record, updated, write_record
from olist_pipeline.reading.delivery import Delivery, loaded_tables
from olist_pipeline.workspace import Workspace


def for_files(workspace: Workspace, delivery: Delivery) -> list[str]:
    connection = workspace.connection
    tables = [raw_table(file.table.name) for file in delivery.files]
    wanted = [Built(table, "file") for table in tables]
    record = [Built(table, "file") for table in loaded_tables(connection)]

    notes = set_aside.copy_all(connection, set_aside.reasons_to_copy(record, wanted))
    if any(entry not in wanted for entry in record):
        sources = workspace.wait_for_dbt().sources
        notes += set_aside.move_unwanted(connection, record, tables + sources)

    catalog.drop(connection, tables)
    connection.execute("checkpoint")  # so that the new tables use the space of the old ones
    return notes


def for_real_data(workspace: Workspace) -> list[str]:
    """Move away all that dbt built from the sample, if the next build would not replace it."""
    connection, project = workspace.connection, workspace.wait_for_dbt()
    record = read_record(connection)
    notes = set_aside.move_history(connection, _names_of_history(record, project.relations))
    notes += set_aside.move_unwanted(connection, record, project.all_tables)
    return notes


def for_models(workspace: Workspace, full_refresh: bool) -> tuple[list[str], list[History]]:
    """Also return the tables of history. They are copied after the build, if at all."""
    connection, project = workspace.connection, workspace.wait_for_dbt()
    record = read_record(connection)
    # What only plain dbt has built stays, since someone may be working on it.
    published = [entry for entry in record if entry.is_published]
    reasons = set_aside.reasons_to_copy(
        record, project.relations, project.tables_to_reset(full_refresh)
    )
    histories = _plan_history(connection, record, project.relations, reasons)

    copied_later = {each.table.relation.folded for each in histories if each.model.keeps_copies}
    copied_now = {name: reason for name, reason in reasons.items() if name not in copied_later}
    notes = set_aside.copy_all(connection, copied_now)
    notes += set_aside.move_unwanted(connection, published, project.all_tables)

    what_stayed = read_record(connection)
    notes += _mention_left_behind(what_stayed, project.all_tables)
    write_record(connection, updated(what_stayed, project.relations))
    catalog.drop_indexes(connection, project.tables_to_replace(full_refresh))
    return notes, histories


def _plan_history(
    connection: Connection, record: list[Built], wanted: list[Built], reasons: dict[Relation, str]
) -> list[History]:
    """The tables of history, each with what the project and the record know."""
    models = {entry.relation.folded: entry for entry in updated(record, wanted)}
    incremental = {
        entry.relation.folded for entry in record + wanted if entry.materialization == "incremental"
    }
    histories = []
    for stored in catalog.existing(connection, _names_of_history(record, wanted)):
        name = stored.relation.folded
        if stored.kind == "table":
            histories.append(History(stored, models[name], name in incremental, reasons.get(name)))
    return histories


def _names_of_history(record: list[Built], wanted: list[Built]) -> list[Relation]:
    """What was built as history, and what the project now declares as history."""
    built = [entry.relation for entry in record if entry.is_known_history]
    declared = [entry.relation for entry in updated(record, wanted) if entry.keeps_history]
    return built + declared


def _mention_left_behind(record: list[Built], still_wanted: list[Relation]) -> list[str]:
    """A note for each history that stays in place, although no enabled model builds it."""
    wanted = {relation.folded for relation in still_wanted}
    schemas = {relation.schema for relation in wanted}
    notes = []
    for entry in record:
        table = entry.relation.folded
        # In a schema of your own, plain dbt may still update it, with another target.
        is_ours = entry.is_published or table.schema in schemas
        if entry.keeps_history and is_ours and table not in wanted:
            notes.append(
                f"The table {entry.relation} is no longer updated, since no enabled model builds "
                "it. A log or a snapshot that you rename, or move to another schema, starts again "
                'with no old rows: see "Keep a log" in docs/recipes.md.'
            )
    return notes
