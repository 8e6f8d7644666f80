"""Readers, writers and other runs around a refresh, as real processes."""

import sys

import duckdb
import pytest
from support import (
    IS_WINE,
    SAMPLE,
    assert_refused,
    assert_succeeded,
    edited,
    finish,
    holder,
    names_in,
    paused_refresh,
    posix_only,
    query,
    refresh,
    run,
    run_ingest,
    windows_only,
)

from ingest import load_raw
from olist_pipeline import windows
from olist_pipeline.errors import PipelineError
from scripts.generate_data import generate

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
from olist_pipeline.publishing import renames
renames.PATIENCE_SECONDS = 1.5
from olist_pipeline.publishing import live_file
live_file.try_replace_under_readers = lambda *_: None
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


@pytest.mark.skipif(IS_WINE, reason="Wine 10 has no rename with POSIX semantics")
def test_a_reader_does_not_block_and_keeps_its_whole_old_view(new_data, warehouse):
    with duckdb.connect(warehouse, read_only=True) as reader:
        assert_succeeded(refresh(new_data, warehouse))
        assert reader.execute(CITY).fetchall() == [(0,)]
    assert query(warehouse, CITY) == [(1,)]


def test_a_writer_is_named_before_the_long_work(warehouse):
    with duckdb.connect(warehouse):
        result = refresh(SAMPLE, warehouse)
    assert_refused(result, "open for writing", holder())
    assert "lignes" not in result.stdout
    assert names_in(warehouse.parent) == ["olist.duckdb"]


def test_a_writer_in_the_calling_program_is_noticed(warehouse):
    with duckdb.connect(warehouse) as writer:
        writer.execute("create table mine as select 7")
        with pytest.raises(PipelineError, match="connection"):
            load_raw(SAMPLE, warehouse)
    assert query(warehouse, "from main.mine") == [(7,)]


def test_a_running_refresh_admits_readers_but_no_writer_or_second_run(new_data, warehouse):
    first = paused_refresh(new_data, warehouse)
    assert query(warehouse, CITY) == [(0,)]
    assert "IOException" in run(sys.executable, "-c", WRITE, warehouse).stderr
    second = refresh(SAMPLE, warehouse)
    assert_refused(second, "Another refresh", "another program" if IS_WINE else "PID")
    assert "lignes" not in second.stdout
    assert_succeeded(finish(first))
    assert query(warehouse, CITY) == [(1,)]


def test_a_warehouse_that_appears_during_the_first_refresh_is_not_overwritten(database):
    first = paused_refresh(SAMPLE, database, script="ingest.py")
    assert_succeeded(run(sys.executable, "-c", WRITE, database))
    assert_refused(finish(first), "Another program changed")
    with duckdb.connect(database) as connection:
        assert connection.execute("from mine").fetchall() == [(7,)]


def test_a_file_held_for_a_moment_is_waited_for(new_data, warehouse):
    assert_succeeded(run_ingest(new_data, warehouse, prelude=held_as_on_windows(4)))
    assert query(warehouse, CITY) == [(1,)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_refresh_itself_lets_go_of_both_files_as_windows_requires(new_data, warehouse):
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
    result = refresh(new_data, warehouse, "--parquet", new_data, prelude=refuse_open_files)
    assert_succeeded(result)
    assert result.stdout.splitlines().count("held") == 1  # before it releases its own lock
    assert query(warehouse, CITY) == [(1,)]


def test_a_file_that_stays_held_is_left_intact(new_data, warehouse):
    before = warehouse.read_bytes()
    assert_refused(
        run_ingest(new_data, warehouse, prelude=held_as_on_windows(1000)), "Close Power BI"
    )
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]


@windows_only
def test_a_reader_that_does_not_share_the_file_is_not_replaced_under(new_data, warehouse):
    before = warehouse.read_bytes()
    with warehouse.open("rb"):
        assert_refused(run_ingest(new_data, warehouse), "open in another program")
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]


@posix_only
@pytest.mark.parametrize("read_only", [True, False], ids=["reader", "writer"])
def test_the_second_kind_of_rename_is_never_made_under_a_writer(new_data, warehouse, read_only):
    hold = f"import duckdb, sys; c = duckdb.connect(sys.argv[1], {read_only}); print(flush=True); sys.stdin.read()"
    connect = f"global tool; tool = subprocess.Popen([sys.executable, '-c', {hold!r}, target], stdin=-1, stdout=-1); tool.stdout.readline()"
    as_on_ntfs = "live_file.try_replace_under_readers = os.rename"
    result = run_ingest(new_data, warehouse, prelude=held_as_on_windows(1000, connect) + as_on_ntfs)
    assert result.returncode == (0 if read_only else 1), result.stderr
    assert query(warehouse, CITY) == [(int(read_only),)]


@windows_only
def test_windows_understands_our_rename_request(tmp_path, monkeypatch):
    if IS_WINE:  # It knows only the older request, FileRenameInfo, whose layout is the same.
        monkeypatch.setattr(windows, "_FILE_RENAME_INFO_EX", 3)
    source, target = tmp_path / "é new", tmp_path / "é old"
    source.write_text("new")
    target.write_text("old")
    windows.try_replace_under_readers(source, target)
    assert (names_in(tmp_path), target.read_text()) == ([target.name], "new")


def test_a_write_between_two_attempts_is_not_lost(new_data, warehouse):
    write = f"subprocess.run([sys.executable, '-c', {WRITE!r}, target], check=True); renames.time.monotonic = lambda: 0"
    result = run_ingest(new_data, warehouse, prelude=held_as_on_windows(2, write))
    assert_refused(result, "Another program changed")
    assert query(warehouse, "from main.mine") == [(7,)]


def test_the_file_does_not_grow_from_one_refresh_to_the_next(tmp_path, database):
    generate(tmp_path / "data", scale=0.1, seed=2)
    with duckdb.connect(database) as connection:  # With this in it, each draft is a copy.
        connection.execute("create table mine as select 7")
    sizes = []
    for _ in range(3):
        assert_succeeded(refresh(tmp_path / "data", database))
        sizes.append(database.stat().st_size)
    assert max(sizes) <= sizes[0] * 1.1
