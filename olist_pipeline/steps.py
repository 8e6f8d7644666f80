"""The steps that need more than one of the three folders, which do not import each other."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import duckdb

from olist_pipeline.building.lineage import can_see_old_tables, histories
from olist_pipeline.building.project import DbtProject
from olist_pipeline.building.summary import Summary, read_summary
from olist_pipeline.database import CORES, Connection, Relation
from olist_pipeline.declaration import FOLLOWS_LAST_LOAD
from olist_pipeline.publishing.draft import Draft, Warehouse
from olist_pipeline.publishing.set_aside import claim, drop, make_room, set_aside
from olist_pipeline.reading import succession
from olist_pipeline.reading.delivery import Delivery, loaded_tables, record_load
from olist_pipeline.reading.load import load_files

Loaded = tuple[dict[str, int], list[str]]  # the row counts, and notes on what was set aside


def load_and_publish(delivery: Delivery, warehouse: Warehouse) -> Loaded:
    with ThreadPoolExecutor(CORES) as pool, warehouse.draft() as draft:
        loaded = load(delivery, draft, pool, cache(lambda: DbtProject(draft.path)))
        draft.publish()
    return loaded


def load(
    delivery: Delivery, draft: Draft, pool: Executor, project: Callable[[], DbtProject]
) -> Loaded:
    """Replace the raw tables. `project` takes seconds, and is called only if something must go."""
    connection = draft.connection
    was_sample = succession.holds_sample(connection, ("raw", "orders"))
    succession.remember_orders(connection)
    tables = {(file.table.relation, "file") for file in delivery.files}
    ours = {(relation, "file") for relation in loaded_tables(connection)}
    notes = make_room(connection, ours, tables, lambda: project().sources)
    drop(connection, [relation for relation, _ in tables])

    sizes = load_files(connection, delivery.files, draft.path.parent, pool)
    is_sample = bool(succession.holds_sample(connection, ("raw", "orders")))
    if is_sample and was_sample is False:
        succession.refuse_sample(draft.live.path)
    if was_sample and not is_sample:
        why = "it has rows of the sample, and starts again from real data"
        notes += set_aside(connection, histories(project().manifest), why)
    elif FOLLOWS_LAST_LOAD not in delivery.accept:
        succession.refuse_going_back(connection)
    record_load(connection, delivery, sizes, is_sample)
    return {table: size.rows for table, size in sizes.items()}, notes


def last_real_summary(connection: Connection, items: Relation) -> Summary | None:
    with suppress(duckdb.BinderException):  # A table of the user's may have that name.
        if succession.holds_sample(connection, items) is False:
            return read_summary(connection, items)
    return None


def make_room_for_models(connection: Connection, project: DbtProject) -> list[str]:
    notes = claim(connection, project.relations, project.sources)
    # A seed that is not dropped keeps its old columns and types. The others go only so that their
    # space is used again, without which the file is half as large again.
    kinds = ["seed"]
    if not can_see_old_tables(project.manifest, connection):
        kinds += ["table", "view"]
    drop(connection, [name for name, kind in project.materializations.items() if kind in kinds])
    return notes
