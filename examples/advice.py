"""What the example dashboard says when it cannot read the warehouse."""

import os
import re
from pathlib import Path

import duckdb
import streamlit as st

from olist_pipeline import paths
from olist_pipeline.database import Connection, Relation, has_table
from olist_pipeline.errors import MissingFilesError, PipelineError
from olist_pipeline.publishing.holders import holder_of
from olist_pipeline.reading.locate import find_files

Arguments = list[str | Path]

# offer_refresh() adds its command to the second case.
_WITH_OR_WITHOUT_BACKUP = """

**With a backup:** Copy it into the warehouse's place, then reload. Do not run the command below.

**Without a backup:**"""


def last_load(warehouse: Connection) -> Arguments:
    """The options that load the same files again in the same way, if a load is on record."""
    if not has_table(warehouse, Relation("raw_meta", "loaded_files"), "accepted_checks"):
        return []
    files = warehouse.execute(
        """
        select source_folder, stated_date_order, accepted_checks from raw_meta.loaded_files
        where not contains(file_name, '/')  -- Leave out the files that are kept with the project.
        """
    ).fetchall()
    _, date_order, accepted_checks = files[0]

    arguments: Arguments = ["--data", Path(os.path.commonpath([folder for folder, _, _ in files]))]
    if date_order:
        arguments += ["--date-order", date_order]
    for check in accepted_checks:
        arguments += ["--accept", check]
    return arguments


def explain(error: duckdb.Error, database: Path, load: Arguments) -> None:
    lacks_a_mart = isinstance(error, duckdb.CatalogException | duckdb.BinderException)
    if not database.exists() and database.with_name(f"{database.name}.wal").exists():
        cause = "The warehouse is missing, but its .wal file is there. First move that file away."
        offer_refresh(cause + _WITH_OR_WITHOUT_BACKUP, database, load)
    elif not database.exists() or lacks_a_mart:
        cause = "There is no warehouse yet, or it lacks a table or a column that this page reads."
        offer_refresh(cause, database, load)
    elif holder_of(database, error):
        st.info(
            "Another program has the warehouse open for writing. Wait for dbt to end, or close "
            "that program and connect it read-only from now on. Then reload this page."
        )
    elif _is_damaged(database, str(error)):
        cause = "The warehouse is damaged. First move it away, with any .wal file beside it."
        offer_refresh(cause + _WITH_OR_WITHOUT_BACKUP, database, load)
    else:
        st.info("DuckDB could not read the warehouse. Its message below gives the reason.")
    st.text(str(error))


def _is_damaged(database: Path, message: str) -> bool:
    """A failed read may be temporary. But a read past the end shows that the file was cut short."""
    if failed_read := re.search(r"Could not read .*location:? (\d+)", message):
        return int(failed_read[1]) >= database.stat().st_size
    signs = "Corrupt database file|not a valid DuckDB database|Could not read all bytes"
    return bool(re.search(signs, message))


def offer_refresh(cause: str, database: Path, load: Arguments) -> None:
    command = paths.refresh_command(*(load or _first_load()), "--database", database)
    st.info(f"{cause} Run this in the folder where you started the dashboard, then reload.")
    st.code(command, language=None, wrap_lines=True)


def _first_load() -> Arguments:
    """The user's files if they are there, and otherwise the sample."""
    try:
        find_files(paths.DATA_DIR)
    except MissingFilesError:
        return ["--data", paths.SAMPLE_DIR]
    except PipelineError:
        pass  # They are there, and the refresh will say what is wrong with them.
    return ["--data", paths.DATA_DIR]
