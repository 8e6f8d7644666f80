"""Reload the Olist CSVs into the schema raw: all of them, or none."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from olist_pipeline import cli, console
from olist_pipeline.building.project import DbtProject
from olist_pipeline.declaration import csv_tables
from olist_pipeline.paths import DATA_DIR, DATABASE_PATH
from olist_pipeline.publishing.draft import Draft
from olist_pipeline.publishing.sample import holds_sample, refuse_sample, set_sample_history_aside
from olist_pipeline.reading.load import load_files
from olist_pipeline.reading.locate import InputFile, find_files
from olist_pipeline.reading.record import check_accepted, record_load

__all__ = ["CSV_TABLES", "DATABASE_PATH", "DATA_DIR", "load_raw"]  # noqa: F822


def __getattr__(name: str) -> Any:
    """CSV_TABLES is read when it is asked for, so that a fault in sources.yml gets its message."""
    if name != "CSV_TABLES":
        raise AttributeError(name)
    return csv_tables()


def load_into(
    draft: Draft,
    files: list[InputFile],
    project: DbtProject,
    date_order: str | None,
    accept: Sequence[str],
    meanwhile: Callable[[], object] = lambda: None,
) -> tuple[dict[str, int], list[str]]:
    """The step that both scripts take. Return the row counts, and notes on what else it did."""
    with draft.live.blamed_for_damage():
        was_sample = holds_sample(draft.live.connection)
    sizes = load_files(draft, files, meanwhile)
    is_sample = bool(holds_sample(draft.connection))

    notes = []
    if is_sample and was_sample is False:
        refuse_sample(draft)
    if was_sample and not is_sample:
        notes = set_sample_history_aside(draft, project.histories)
    record_load(draft.connection, files, sizes, date_order, accept, is_sample)
    return {table: size.rows for table, size in sizes.items()}, notes


def load_raw(
    data_dir: Path | str | None = None,
    database: Path | str | None = None,
    *,
    date_order: str | None = None,
    accept: Sequence[str] = (),
    memory_limit: str | None = None,
) -> dict[str, int]:
    """Return the row counts by table name. Missing files raise FileNotFoundError."""
    check_accepted(accept)
    files = find_files(Path(data_dir or DATA_DIR))
    draft = Draft(Path(database or DATABASE_PATH), memory_limit)
    with draft.opened():
        counts, _ = load_into(draft, files, DbtProject(draft), date_order, accept)
        draft.publish()
    return counts


def ingest(options: Namespace, draft: Draft) -> None:
    files = find_files(options.data)
    console.print_sources(files, options.accept)
    with draft.opened():
        counts, notes = load_into(
            draft, files, DbtProject(draft), options.date_order, options.accept
        )
        draft.publish()
    console.print_counts(counts)
    console.print_notes(notes)


if __name__ == "__main__":
    cli.run(ingest, cli.ingest_options(__doc__))
