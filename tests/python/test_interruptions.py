"""A run that is cut short leaves the last good warehouse, and needs no clean-up."""

import os
import signal
import threading
import time

import pytest
from commands import (
    assert_refused,
    assert_succeeded,
    finish,
    ingest_process,
    paused_refresh,
    refresh_process,
    run_ingest,
    start_refresh,
    wait_for_line,
)
from support import SAMPLE, names_in, posix_only, write

from ingest import load_raw
from olist_pipeline import steps
from olist_pipeline.reading.locate import find_files

pytestmark = pytest.mark.small_project

HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
INTERRUPTED = ["Interrupted.", "The warehouse was not changed: any previous one is intact."]
# Run it with one thread. DuckDB does not heed Ctrl+C while it waits for another thread's task.
ENDLESS_QUERY = "select sum(hash(range)) as n from range(1_000_000_000_000)"


def test_a_kill_leaves_the_warehouse_and_the_next_run_cleans_up(project, warehouse):
    before = warehouse.read_bytes()
    process = paused_refresh(SAMPLE, warehouse, project=project)
    process.kill()
    finish(process)  # returns only when no process holds its pipes
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == [".olist.duckdb.refresh", "olist.duckdb"]
    assert_succeeded(run_ingest(SAMPLE, warehouse, project=project))
    assert names_in(warehouse.parent) == ["olist.duckdb"]


def test_a_lock_that_a_kill_left_half_written_does_not_block(warehouse):
    (warehouse.parent / ".olist.duckdb.refresh").mkdir()
    (warehouse.parent / ".olist.duckdb.refresh" / "lock").touch()
    load_raw(SAMPLE, warehouse)
    assert names_in(warehouse.parent) == ["olist.duckdb"]


@posix_only
@pytest.mark.parametrize("moment", ["Reading", "Running with dbt", "analytics.dim_sellers"])
def test_ctrl_c_stops_cleanly(project, warehouse, moment):
    slow = "-- depends_on: {{ ref('dim_sellers') }}\nselect sum(hash(range)) as n from range(300_000_000)"
    write(project / "models" / "marts" / "slow.sql", slow)  # so that the run is still going
    before = warehouse.read_bytes()
    process = start_refresh(SAMPLE, warehouse, "--verbose", prelude=HEED_CTRL_C, project=project)
    wait_for_line(process, moment)
    process.send_signal(signal.SIGINT)
    result = finish(process)
    assert result.returncode == 130
    assert result.stderr.strip().splitlines() == INTERRUPTED
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]


def test_ctrl_c_after_the_rename_says_that_the_warehouse_is_new(project, database):
    interrupt = (
        "from olist_pipeline import console\n"
        "def interrupt(*_): raise KeyboardInterrupt\n"
        "console.print_counts = interrupt"
    )
    result = ingest_process(SAMPLE, database, prelude=interrupt, project=project)
    assert result.returncode == 130
    assert "The new warehouse was published" in result.stderr
    assert database.exists()


@posix_only
@pytest.mark.parametrize("step", ["read_summary", "parquet_export"])
def test_ctrl_c_in_a_query_of_our_own_stops_cleanly(project, warehouse, step):
    """The step finds a view that never ends in place of the mart that it reads."""
    endless_mart = f"""
        select *, 'a' as order_id, current_date as order_date, n as gross_item_value, 0 as is_canceled
        from ({ENDLESS_QUERY})
    """
    prelude = f"""
{HEED_CTRL_C}
from olist_pipeline import steps
step = steps.{step}
def slow_step(connection, *arguments):
    connection.execute("set threads = 1; drop table analytics.fct_order_items")
    connection.execute({f"create view analytics.fct_order_items as {endless_mart}"!r})
    print("in the step", flush=True)
    return step(connection, *arguments)
steps.{step} = slow_step
"""
    before = warehouse.read_bytes()
    out = project / "out"
    process = start_refresh(SAMPLE, warehouse, "--parquet", out, prelude=prelude, project=project)
    wait_for_line(process, "in the step")
    time.sleep(1)  # so that the query has started
    process.send_signal(signal.SIGINT)
    result = finish(process)
    assert (result.returncode, result.stderr.strip().splitlines()) == (130, INTERRUPTED)
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]
    assert list(out.glob("*")) == []


@posix_only
def test_ctrl_c_leaves_load_raw_as_itself(warehouse, monkeypatch):
    def interrupted_query(connection, *_):
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        connection.execute(f"set threads = 1; {ENDLESS_QUERY}").fetchall()

    monkeypatch.setattr(steps, "record_load", interrupted_query)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            load_raw(SAMPLE, warehouse)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert names_in(warehouse.parent) == ["olist.duckdb"]


def test_a_closed_pipe_tells_the_truth(project, database):
    process = start_refresh(SAMPLE, database, project=project, script="ingest.py")
    for _ in {file.place.origin for file in find_files(SAMPLE)}:
        wait_for_line(process, "Reading")
    process.stdout.close()
    assert process.wait(240) == 1
    message = process.stderr.read()
    assert message.endswith("The new warehouse was published before this happened.\n")
    assert "disk" not in message
    assert database.exists()


@pytest.mark.parametrize(
    ("error", "shown", "blames_disk"),
    [
        ("1 / 0", "ZeroDivisionError", False),
        ("raise OSError(28, os.strerror(28))", "Errno 28", True),
    ],
)
def test_any_failure_ends_with_the_outcome_and_only_true_advice(
    project, warehouse, error, shown, blames_disk
):
    fail = f"import os\nfrom olist_pipeline.publishing import draft\ndef fail(*_): {error}\ndraft.LiveFile.copy_to = fail"
    result = refresh_process(SAMPLE, warehouse, prelude=fail, project=project)
    assert result.returncode == 1
    assert shown in result.stderr
    assert ("the disk has room" in result.stderr) == blames_disk
    assert result.stderr.endswith("any previous one is intact.\n")


@posix_only
def test_a_full_disk_publishes_nothing(project, database, small_warehouse):
    limit = int(small_warehouse.stat().st_size * 0.9)
    fill_disk = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
    assert_refused(
        refresh_process(SAMPLE, database, prelude=fill_disk, project=project), "File too large"
    )
    assert names_in(database.parent) == []


@posix_only
def test_a_full_disk_leaves_the_previous_warehouse(project, warehouse):
    before = warehouse.read_bytes()
    limit = len(before) // 2
    fill_disk = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
    assert_refused(
        refresh_process(SAMPLE, warehouse, prelude=fill_disk, project=project), "File too large"
    )
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]
