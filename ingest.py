"""Reload the Olist CSVs into the schema raw: all of them, or none."""

import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from olist_pipeline import cli, console
from olist_pipeline.declaration import csv_tables
from olist_pipeline.paths import DATA_DIR, DATABASE_PATH, typed_path
from olist_pipeline.publishing.draft import Warehouse
from olist_pipeline.reading.delivery import Delivery
from olist_pipeline.reading.locate import find_files
from olist_pipeline.steps import load_and_publish

__all__ = ["CSV_TABLES", "DATABASE_PATH", "DATA_DIR", "load_raw"]  # noqa: F822


def __getattr__(name: str) -> Any:
    """CSV_TABLES is read when it is asked for, so that a fault in sources.yml gets its message."""
    if name != "CSV_TABLES":
        raise AttributeError(name)
    return csv_tables()


def load_raw(
    data_dir: Path | str | None = None,
    database: Path | str | None = None,
    *,
    date_order: str | None = None,
    accept: Sequence[str] = (),
    memory_limit: str | None = None,
) -> dict[str, int]:
    """Return the row counts by table name. Missing files raise FileNotFoundError."""
    delivery = Delivery(find_files(typed_path(data_dir or DATA_DIR)), date_order, accept)
    warehouse = Warehouse(typed_path(database or DATABASE_PATH), memory_limit)
    load = load_and_publish(delivery, warehouse)
    for note in load.warnings + load.notes:
        warnings.warn(note, stacklevel=2)
    return load.counts


def ingest(options: Namespace, warehouse: Warehouse) -> None:
    delivery = Delivery(find_files(options.data), options.date_order, options.accept)
    console.print_delivery(delivery)
    load = load_and_publish(delivery, warehouse)
    console.print_counts(load.counts)
    console.print_destination(warehouse.path)
    console.print_warnings(load.warnings)
    console.print_notes(load.notes)


if __name__ == "__main__":
    cli.run(ingest, lambda: cli.ingest_options(__doc__))
