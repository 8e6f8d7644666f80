"""The options of the two scripts, and the one place where a failure becomes an exit status."""

import argparse
import errno
import gc
import os
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import duckdb

from olist_pipeline import console
from olist_pipeline.building.environment import plain_dbt_database
from olist_pipeline.declaration import acceptable_checks
from olist_pipeline.errors import PipelineError, is_interruption
from olist_pipeline.paths import DATA_DIR, DATABASE_PATH, typed_path
from olist_pipeline.publishing.draft import Warehouse


def ingest_options(description: str | None) -> argparse.ArgumentParser:
    return _shared_options(
        description, "OLIST_DATABASE if it is set, else olist.duckdb in the project"
    )


def _shared_options(description: str | None, default_database: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data",
        type=_path,
        default=DATA_DIR,
        metavar="DIR",
        help="the folder or zip that holds the CSVs (default: %(default)s)",
    )
    parser.add_argument(
        "--database",
        type=_path,
        metavar="FILE",
        help=f"the warehouse to create or update (default: {default_database})",
    )
    parser.add_argument(
        "--date-order",
        choices=["day-first", "month-first"],
        help="how to read 01/02/2018 in those of Olist's files whose own dates do not settle it",
    )
    parser.add_argument(
        "--accept",
        choices=acceptable_checks(),
        action="append",
        default=[],
        metavar="NAME",
        help="continue even if the files fail this check; give it once for each check",
    )
    parser.add_argument(
        "--memory-limit",
        metavar="SIZE",
        help="the memory that DuckDB may use before it spills to disk, such as 2GB",
    )
    return parser


def refresh_options(description: str | None) -> argparse.ArgumentParser:
    parser = _shared_options(description, "%(default)s")
    parser.set_defaults(database=DATABASE_PATH)
    parser.add_argument(
        "--parquet",
        type=_path,
        metavar="DIR",
        help="also write each mart as DIR/<mart>.parquet",
    )
    parser.add_argument(
        "--full-refresh",
        action="store_true",
        help="copy incremental models to set_aside, and rebuild them from nothing",
    )
    parser.add_argument(
        "--verbose",
        action="store_true",
        help="show dbt's own log",
    )
    return parser


def _path(text: str) -> Path:
    has_stray_quote = re.search(r'"( |$)', text)  # at its end, or before the next option
    if has_stray_quote and not os.path.exists(text):
        raise argparse.ArgumentTypeError(
            f'{text} has a stray ". Windows PowerShell adds one when a \\ ends a quoted '
            "path. Remove the final \\ from the path."
        )
    return typed_path(text).absolute()  # dbt runs in another folder


def run(
    step: Callable[[argparse.Namespace, Warehouse], None],
    make_parser: Callable[[], argparse.ArgumentParser],
) -> NoReturn:
    console.set_up()
    # dbt makes millions of objects that live to the end. Searching them for garbage takes a second.
    gc.disable()
    status = 0
    warehouse = None
    try:
        options = make_parser().parse_args()  # which reads dbt_project.yml
        warehouse = Warehouse(options.database or plain_dbt_database(), options.memory_limit)
        step(options, warehouse)
    except (Exception, KeyboardInterrupt) as error:
        status = 130 if is_interruption(error) else 1
        is_published = warehouse is not None and warehouse.is_published
        console.print_failure(_describe(error), is_published)
    gc.freeze()  # Without this, Python would search them once more as it exits.
    sys.exit(status)


def _describe(error: BaseException) -> str:
    """The error's message, with advice added when the message shows the cause."""
    if is_interruption(error):
        return "Interrupted."
    if not isinstance(error, PipelineError | OSError | duckdb.Error):
        return "".join(traceback.format_exception(error)).rstrip()
    message = str(error)
    if "Out of Memory" in message:
        message += "\nDuckDB ran out of memory. Raise --memory-limit, or close other programs."
    if os.strerror(errno.ENOSPC) in message:
        message += "\nCheck that the disk has room for a second copy of the warehouse."
    return message
