"""Loads all the files into a draft, side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from olist_pipeline.database import CORES, loading_settings
from olist_pipeline.errors import CsvError
from olist_pipeline.publishing.draft import Draft
from olist_pipeline.reading.locate import InputFile
from olist_pipeline.reading.table import Size, load_file

# So few orders may truly have no item, payment or review. dbt's checks then judge an empty file.
HANDFUL = 10


def load_files(
    draft: Draft, files: list[InputFile], meanwhile: Callable[[], object]
) -> dict[str, Size]:
    """Return each table's size, or raise one error with the faults of all the files.

    The spare cores start at once. This one calls `meanwhile`, then takes the files that are left.
    """
    with ExitStack() as stack:
        stack.enter_context(loading_settings(draft.connection))
        cursors = {
            file.table.name: stack.enter_context(draft.connection.cursor()) for file in files
        }
        pool = stack.enter_context(ThreadPoolExecutor(max(CORES - 1, 1)))
        for cursor in cursors.values():  # On the way out, last first: cancel, interrupt, wait.
            stack.callback(cursor.interrupt)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)

        def prepare() -> None:
            draft.fill_from_live(without=[file.table.relation for file in files])
            draft.connection.execute("create schema if not exists raw")

        def load(file: InputFile) -> Size | CsvError:
            prepared.result()
            try:
                return load_file(cursors[file.table.name], file, draft.path.parent)
            except CsvError as error:
                return error

        prepared = pool.submit(prepare)
        jobs = [(file, pool.submit(load, file)) for file in sorted(files, key=lambda f: -f.size)]
        meanwhile()
        done = {file.table.name: load(file) for file, job in jobs if job.cancel()}
        done |= {file.table.name: job.result() for file, job in jobs if not job.cancelled()}

    return _sizes(files, done)


def _sizes(files: list[InputFile], done: dict[str, Size | CsvError]) -> dict[str, Size]:
    sizes, faults = {}, []
    orders = done.get("orders")
    may_be_empty = isinstance(orders, Size) and 0 < orders.rows <= HANDFUL
    for table in (file.table for file in files):
        if isinstance(outcome := done[table.name], CsvError):
            faults.append(str(outcome))
        elif outcome.rows or may_be_empty:
            sizes[table.name] = outcome
        else:
            faults.append(
                f"{table.file}: there is a header but no row. Download or export it again."
            )
    if faults:
        raise CsvError("\n".join(faults))
    return sizes
