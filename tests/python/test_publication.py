"""Readers, writers and other runs around a refresh, as real processes."""

import sys

import duckdb
import pytest
from commands import (
    assert_refused,
    assert_succeeded,
    finish,
    ingest_process,
    paused_refresh,
    refresh_process,
    run,
)
from support import (
    IS_WINE,
    SAMPLE,
    edited,
    holder,
    names_in,
    posix_only,
    query,
    windows_only,
)

from ingest import load_raw
from olist_pipeline.errors import PipelineError

pytestmark = pytest.mark.small_project

CITY = "select count(*) from raw.sellers where seller_city = 'moved'"
WRITE = "import duckdb, sys; duckdb.connect(sys.argv[1]).sql('create table mine as select 7')"


@pytest.fixture
def new_data(data):
    with edited(data, "sellers") as sellers:
        sellers[0]["seller_city"] = "moved"
    return data


def held_as_on_windows(failures, meanwhile="pass"):
    """os.replace fails on the warehouse so many times. `meanwhile` runs at the second failure."""
    return f"""
import os, subprocess
from olist_pipeline.publishing import holders
holders.PATIENCE_SECONDS = 1.5
real_replace, attempts = os.replace, []
def replace(source, target):
    if str(target).endswith('olist.duckdb') and len(attempts) < {failures}:
        attempts.append(1)
        if len(attempts) == 2:
            {meanwhile}
        raise PermissionError(13, 'Access is denied')
    real_replace(source, target)
os.replace = replace
"""


@posix_only
def test_a_reader_does_not_block_and_keeps_its_whole_old_view(project, new_data, warehouse):
    with duckdb.connect(warehouse, read_only=True) as reader:
        assert_succeeded(refresh_process(new_data, warehouse, project=project))
        assert reader.execute(CITY).fetchall() == [(0,)]
    assert query(warehouse, CITY) == [(1,)]


def test_a_writer_is_named_before_the_long_work(project, warehouse):
    with duckdb.connect(warehouse):
        result = refresh_process(SAMPLE, warehouse, project=project)
    assert_refused(result, "open for writing", holder())
    assert "lignes" not in result.stdout
    assert names_in(warehouse.parent) == ["olist.duckdb"]


def test_a_writer_in_the_calling_program_is_noticed(warehouse):
    with duckdb.connect(warehouse) as writer:
        writer.execute("create table mine as select 7")
        with pytest.raises(PipelineError, match="connection"):
            load_raw(SAMPLE, warehouse)
    assert query(warehouse, "from main.mine") == [(7,)]


def test_a_running_refresh_admits_readers_but_no_writer_or_second_run(project, new_data, warehouse):
    first = paused_refresh(new_data, warehouse, project=project)
    assert query(warehouse, CITY) == [(0,)]
    assert "IOException" in run(sys.executable, "-c", WRITE, warehouse).stderr
    second = refresh_process(SAMPLE, warehouse, project=project)
    assert_refused(second, "Another refresh", "another program" if IS_WINE else "PID")
    assert "lignes" not in second.stdout
    assert_succeeded(finish(first))
    assert query(warehouse, CITY) == [(1,)]


def test_a_warehouse_that_appears_during_the_first_refresh_is_not_overwritten(project, database):
    first = paused_refresh(SAMPLE, database, script="ingest.py", project=project)
    assert_succeeded(run(sys.executable, "-c", WRITE, database))
    assert_refused(finish(first), "Another program changed")
    with duckdb.connect(database) as connection:
        assert connection.execute("from mine").fetchall() == [(7,)]


def test_a_file_held_for_a_moment_is_waited_for(project, new_data, warehouse):
    assert_succeeded(
        ingest_process(new_data, warehouse, prelude=held_as_on_windows(4), project=project)
    )
    assert query(warehouse, CITY) == [(1,)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_refresh_itself_lets_go_of_both_files_as_windows_requires(project, new_data, warehouse):
    refuse_open_files = """
import os, pathlib
real_replace = os.replace
def replace(source, target):
    held = {link.resolve() for link in pathlib.Path('/proc/self/fd').iterdir()}
    if held & {source, target}:
        print('held', flush=True)
        raise PermissionError(13, 'Access is denied')
    real_replace(source, target)
os.replace = replace
"""
    result = refresh_process(
        new_data, warehouse, "--parquet", new_data, prelude=refuse_open_files, project=project
    )
    assert_succeeded(result)
    assert result.stdout.splitlines().count("held") == 1  # before it releases its own lock
    assert query(warehouse, CITY) == [(1,)]


def test_a_file_that_stays_held_is_left_intact(project, new_data, warehouse):
    before = warehouse.read_bytes()
    assert_refused(
        ingest_process(new_data, warehouse, prelude=held_as_on_windows(1000), project=project),
        "Close Power BI",
    )
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]


@windows_only
def test_on_windows_a_reader_stops_the_publication(project, new_data, warehouse):
    before = warehouse.read_bytes()
    with duckdb.connect(warehouse, read_only=True):
        assert_refused(
            ingest_process(new_data, warehouse, project=project), "open in another program"
        )
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]


def test_a_write_between_two_attempts_is_not_lost(project, new_data, warehouse):
    write = f"subprocess.run([sys.executable, '-c', {WRITE!r}, target], check=True); holders.time.monotonic = lambda: 0"
    result = ingest_process(
        new_data, warehouse, prelude=held_as_on_windows(2, write), project=project
    )
    assert_refused(result, "Another program changed")
    assert query(warehouse, "from main.mine") == [(7,)]
