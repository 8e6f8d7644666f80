"""The steps that need more than one of the three folders, which do not import each other."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from olist_pipeline.building.project import DbtProject
from olist_pipeline.built import Built
from olist_pipeline.database import CORES, Connection, raw_table
from olist_pipeline.declaration import FOLLOWS_LAST_LOAD, csv_tables
from olist_pipeline.errors import PipelineError
from olist_pipeline.publishing import catalog, set_aside
from olist_pipeline.publishing.draft import Draft, Warehouse
from olist_pipeline.publishing.record import read_record, updated, write_record
from olist_pipeline.reading import succession
from olist_pipeline.reading.delivery import Delivery, loaded_tables, record_load
from olist_pipeline.reading.load import load_files
from olist_pipeline.reading.succession import Orders


class Load(NamedTuple):
    counts: dict[str, int]  # the rows of each raw table
    notes: list[str]  # on what was set aside
    warnings: list[str]  # on what an accepted check let through
    is_sample: bool


def load_and_publish(delivery: Delivery, warehouse: Warehouse) -> Load:
    with ThreadPoolExecutor(CORES) as pool, warehouse.draft() as draft:
        loaded = load(delivery, draft, pool, cache(lambda: DbtProject(draft.path)))
        draft.publish()
    return loaded


def load(
    delivery: Delivery, draft: Draft, pool: Executor, project: Callable[[], DbtProject]
) -> Load:
    """Replace the raw tables. `project` takes seconds, and is called only if something must go."""
    connection = draft.connection
    before = succession.loaded_orders(connection)
    if before is not Orders.NONE:
        succession.remember_orders(connection)

    notes = _make_room_for_files(connection, delivery, project)
    sizes = load_files(connection, delivery.files, draft.path.parent, pool)
    counts = {table: size.rows for table, size in sizes.items()}
    is_sample = succession.loaded_orders(connection) is Orders.SAMPLE

    warnings = []
    if before is Orders.REAL and is_sample:
        succession.refuse_sample(draft.live.path)
    if before is Orders.SAMPLE and not is_sample:
        notes += _move_sample_history(connection, project())
    elif before is not Orders.NONE:
        with naming_empty_files(counts):
            warnings = succession.check_going_back(connection, FOLLOWS_LAST_LOAD in delivery.accept)

    record_load(connection, delivery, sizes, is_sample)
    return Load(counts, notes, warnings, is_sample)


@contextmanager
def naming_empty_files(counts: dict[str, int]) -> Iterator[None]:
    """Put them first in a refusal, since an empty file makes faults appear in all the others."""
    try:
        yield
    except PipelineError as error:
        empty = [csv_tables()[table] for table, rows in counts.items() if rows == 0]
        lines = [f"{file} has a header and no row, which may cause what follows." for file in empty]
        raise PipelineError("\n".join([*lines, str(error)])) from error


def _make_room_for_files(
    connection: Connection, delivery: Delivery, project: Callable[[], DbtProject]
) -> list[str]:
    tables = [raw_table(file.table.name) for file in delivery.files]
    wanted = [Built(table, "file") for table in tables]
    record = [Built(table, "file") for table in loaded_tables(connection)]

    notes = set_aside.copy_before_takeover(connection, record, wanted)
    if any(entry not in wanted for entry in record):
        notes += set_aside.move_unwanted(connection, record, tables + project().sources)

    catalog.drop(connection, tables)
    connection.execute("checkpoint")  # so that the new tables use the space of the old
    return notes


def _move_sample_history(connection: Connection, project: DbtProject) -> list[str]:
    """A table is history if the project says so today, or if it was built as history."""
    record = read_record(connection)
    built_as_history = [entry for entry in record if entry.is_known_history]
    return set_aside.move_history(connection, updated(record, project.relations) + built_as_history)


def make_room_for_models(
    connection: Connection, project: DbtProject, full_refresh: bool
) -> list[str]:
    record = read_record(connection)
    still_wanted = [entry.relation for entry in project.relations] + project.sources

    notes = set_aside.copy_before_takeover(connection, record, project.relations)
    notes += set_aside.move_unwanted(connection, record, still_wanted)

    what_stayed = read_record(connection)
    write_record(connection, updated(what_stayed, project.relations))
    catalog.drop_indexes(connection, project.tables_to_replace(full_refresh))
    return notes
