"""The steps of a run, in order. They join reading/, building/ and publishing/."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from olist_pipeline import console, making_room
from olist_pipeline.building.project import Build
from olist_pipeline.building.summary import Summary, last_summary, read_summary, record_summary
from olist_pipeline.declaration import FOLLOWS_LAST_LOAD, csv_tables
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing.draft import Warehouse
from olist_pipeline.publishing.history import Copies, History, copy_old_rows, old_tables
from olist_pipeline.publishing.parquet import parquet_export, refuse_sample_over_real
from olist_pipeline.reading import succession
from olist_pipeline.reading.delivery import Delivery, record_load
from olist_pipeline.reading.load import load_files
from olist_pipeline.reading.succession import Orders
from olist_pipeline.workspace import Workspace, workspace_for_ingest

_ITEMS = "fct_order_items"  # the model that the summary adds up


class Load(NamedTuple):
    counts: dict[str, int]  # the number of rows in each raw table
    notes: list[str]  # about what was set aside
    warnings: list[str]  # about what an accepted check let through
    is_sample: bool


def load(workspace: Workspace, delivery: Delivery) -> Load:
    """Replace the raw tables of the draft, if the files may follow the last load."""
    connection, draft = workspace.connection, workspace.draft
    before = succession.loaded_orders(connection)
    if before is not Orders.NONE:
        succession.remember_orders(connection)

    notes = making_room.for_files(workspace, delivery)
    sizes = load_files(connection, delivery.files, draft.path.parent, workspace.pool)
    counts = {table: size.rows for table, size in sizes.items()}
    is_sample = succession.loaded_orders(connection) is Orders.SAMPLE

    warnings = []
    if before is Orders.REAL and is_sample:
        succession.refuse_sample(draft.live.path)
    if before is Orders.SAMPLE and not is_sample:
        notes += making_room.for_real_data(workspace)
    elif before is not Orders.NONE:
        with _naming_empty_files(counts):
            warnings = succession.check_going_back(connection, FOLLOWS_LAST_LOAD in delivery.accept)

    record_load(connection, delivery, sizes, is_sample)
    return Load(counts, notes, warnings, is_sample)


def check_before_build(workspace: Workspace, load: Load, parquet_dir: Path | None) -> None:
    """Refuse a project that is not safe to build, and an export of the sample over real data."""
    project = workspace.wait_for_dbt()
    project.check()
    items = project.relation_of(_ITEMS)
    if load.is_sample and parquet_dir:
        refuse_sample_over_real(workspace.connection, parquet_dir, items)


def build(workspace: Workspace, load: Load, full_refresh: bool, verbose: bool) -> Build:
    """Run `dbt build` on the draft."""
    project = workspace.wait_for_dbt()
    with (
        _naming_empty_files(load.counts),
        console.progress_bar(len(project.due), hidden=verbose) as advance,
    ):
        return project.build(workspace.connection, full_refresh, advance)


def protect_history(workspace: Workspace, histories: list[History], full_refresh: bool) -> Copies:
    """Refuse history that dbt stored wrongly, and copy the old rows that the build put at risk."""
    connection = workspace.connection
    with old_tables(connection, workspace.draft.live, histories) as old:
        workspace.wait_for_dbt().check_history(connection, old, full_refresh)
        return copy_old_rows(connection, histories, old)


def summarize(workspace: Workspace, load: Load) -> tuple[Summary, Summary | None]:
    """Return this refresh's figures, and those of the last one. Only real data is recorded."""
    connection = workspace.connection
    summary = read_summary(connection, workspace.wait_for_dbt().relation_of(_ITEMS))
    if load.is_sample:
        return summary, None
    last = last_summary(connection)
    record_summary(connection, summary)
    return summary, last


def publish(workspace: Workspace, parquet_dir: Path | None) -> list[str]:
    """Replace the warehouse with the draft, then the Parquet files. Return the notes to print."""
    project = workspace.wait_for_dbt()
    with parquet_export(workspace.connection, project.marts, parquet_dir) as notes:
        workspace.draft.publish()
    project.remember_pass()
    return notes


def load_and_publish(delivery: Delivery, warehouse: Warehouse) -> Load:
    """All that ingest.py does."""
    with workspace_for_ingest(warehouse) as workspace:
        loaded = load(workspace, delivery)
        workspace.draft.publish()
    return loaded


@contextmanager
def _naming_empty_files(counts: dict[str, int]) -> Iterator[None]:
    """Name the empty files first in a refusal, since one makes faults appear in the others."""
    try:
        yield
    except PipelineError as error:
        empty = [csv_tables()[table] for table, rows in counts.items() if rows == 0]
        lines = [f"{file} has a header and no row, which may cause what follows." for file in empty]
        raise PipelineError("\n".join([*lines, str(error)])) from error
