"""What the steps of a run work with: a draft of the warehouse, some threads, and dbt."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from olist_pipeline.building.project import DbtProject
from olist_pipeline.database import CORES, Connection
from olist_pipeline.publishing.draft import Draft, Warehouse


class Workspace(NamedTuple):
    draft: Draft
    pool: Executor  # the threads that load the files
    wait_for_dbt: Callable[[], DbtProject]  # dbt takes about two seconds to start

    @property
    def connection(self) -> Connection:
        return self.draft.connection


@contextmanager
def workspace_for_refresh(warehouse: Warehouse, verbose: bool) -> Iterator[Workspace]:
    """dbt starts at once on one core, while the others copy the warehouse and load the files."""
    with ThreadPoolExecutor(CORES) as pool:
        starting = pool.submit(DbtProject, warehouse.draft_path, verbose)
        with warehouse.draft() as draft:
            yield Workspace(draft, pool, wait_for_dbt=starting.result)


@contextmanager
def workspace_for_ingest(warehouse: Warehouse) -> Iterator[Workspace]:
    """dbt starts only if a step asks for it. Most loads do not need it."""
    start_dbt_once = cache(lambda: DbtProject(warehouse.draft_path))
    with ThreadPoolExecutor(CORES) as pool, warehouse.draft() as draft:
        yield Workspace(draft, pool, wait_for_dbt=start_dbt_once)
