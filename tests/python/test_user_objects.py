"""What users keep in the warehouse survives, whatever state its file is in."""

import os

import duckdb
import pytest
from commands import assert_refused, assert_succeeded, crash_after, ingest_process, refresh
from projects import APPENDS, SMALL_MARTS, add_to_sources
from support import (
    SAMPLE,
    contents,
    edited,
    holder,
    in_a_newer_format,
    names_in,
    posix_only,
    query,
    write,
)

from ingest import load_raw
from olist_pipeline.errors import PipelineError

pytestmark = pytest.mark.small_project

OWN_OBJECTS = """
    create schema mine;
    create type mine.mood as enum ('good', 'bad');
    create sequence mine.ids;
    create table mine.notes (id integer primary key default nextval('mine.ids'), mood mine.mood);
    create table mine.links (id integer references mine.notes (id));
    insert into mine.notes (mood) values ('good');
    comment on table mine.notes is 'kept';
    create table main.texts as select md5(range::varchar) a, 'x' || range % 5 b from range(200000);
    create table mine."Zoé's ""odd"".name" (a integer[], b struct(c text), d as (len(a)), e json);
    create table mine."v1.2 [draft]" as select [1] as a, {b: map {1: 2}} as c;
    create table raw.budget as select 1 as amount;
    create table analytics.targets as select 2 as amount;
    create view mine.item_count as select count(*) from analytics.fct_order_items;
    create macro twice(x) as 2 * x;
"""
SNAPSHOT = (
    "snapshots: [{name: log, relation: ref('dim_sellers'), "
    "config: {unique_key: seller_id, strategy: check, check_cols: [seller_city]}}]"
)


def test_own_objects_survive_a_refresh_and_an_ingest(project, warehouse):
    with duckdb.connect(warehouse) as connection:
        connection.execute(OWN_OBJECTS)
    add_to_sources(project, "      - name: budget\n")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    load_raw(SAMPLE, warehouse)

    with duckdb.connect(warehouse) as connection:
        connection.execute("insert into mine.notes (mood) values ('bad')")
        with pytest.raises(duckdb.ConstraintException):
            connection.execute("insert into mine.links values (9)")
    assert query(warehouse, "from mine.notes order by id") == [(1, "good"), (2, "bad")]
    assert query(warehouse, "select comment from duckdb_tables() where table_name = 'notes'") == [
        ("kept",)
    ]
    assert query(warehouse, "select main.twice(3), * from raw.budget, targets") == [(6, 1, 2)]
    assert query(warehouse, "from mine.item_count") == [(350,)]


def test_own_snapshots_and_incremental_models_keep_their_history(project, data, warehouse):
    with duckdb.connect(warehouse) as connection:
        connection.execute("create macro twice(x) as 2 * x")
    (project / "models" / "history.sql").write_text(
        APPENDS + "select twice(count(*)) as n from {{ ref('dim_sellers') }}"
    )
    write(project / "snapshots" / "log.yml", SNAPSHOT)
    assert_succeeded(refresh(data, warehouse, project=project))
    with edited(data, "sellers") as sellers:
        sellers[0]["seller_city"] = "moved"
    (project.parent / ".env").write_text("DBT_FULL_REFRESH=true\nDBT_ENGINE_FULL_REFRESH=true")
    assert_succeeded(refresh(data, warehouse, project=project))
    assert query(warehouse, "from history") == [(40,), (40,)]

    assert_succeeded(refresh(data, warehouse, "--full-refresh", project=project))
    assert query(warehouse, "from history") == [(40,)]
    assert query(warehouse, "select count(*), count(dbt_valid_to) from log") == [(21, 1)]


def test_a_crashed_writers_changes_survive_but_not_on_the_marts(
    project, warehouse, small_warehouse
):
    crash_after(warehouse, "create table mine as select 7; delete from analytics.dim_sellers")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert names_in(warehouse.parent) == ["olist.duckdb"]
    assert query(warehouse, "from main.mine") == [(7,)]
    assert contents(warehouse, SMALL_MARTS) == contents(small_warehouse, SMALL_MARTS)


def test_a_reader_that_prevents_saving_a_wal_is_named(project, warehouse):
    crash_after(warehouse, "create table mine as select 7")
    with duckdb.connect(warehouse, read_only=True):
        assert_refused(
            ingest_process(SAMPLE, warehouse, project=project), "must be saved first", holder()
        )
    assert query(warehouse, "from main.mine") == [(7,)]


@pytest.mark.parametrize(("version", "published"), [("v1.0.0", "v1.4.0+"), ("v1.5.0", "v1.5.0+")])
def test_a_warehouse_of_another_pipeline_refreshes(
    project, database, small_warehouse, version, published
):
    with duckdb.connect(database, config={"storage_compatibility_version": version}) as connection:
        connection.execute(
            "create schema raw; create schema analytics; create table raw.orders (a integer);"
            "create view analytics.stg_orders as from raw.orders;"
            "create view analytics.fct_order_items as from analytics.stg_orders;" + OWN_OBJECTS
        )
    texts = query(database, "from main.texts")
    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert contents(database, SMALL_MARTS) == contents(small_warehouse, SMALL_MARTS)
    assert query(database, "from main.texts") == texts
    tags = "select tags['storage_version'] from duckdb_databases() where database_name = 'olist'"
    assert query(database, tags) == [(published,)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"not a database",
        lambda content: content[:20_000],
        in_a_newer_format,
        lambda content: content[:12_288] + bytes(len(content) - 12_288),
    ],
    ids=["empty", "text", "cut", "from a newer DuckDB", "zeroed"],
)
def test_an_unreadable_file_is_refused_and_stays_where_it_is(warehouse, damage):
    content = damage(warehouse.read_bytes())
    warehouse.write_bytes(content)
    with pytest.raises(PipelineError, match=r"cannot be read: .+\n.*move the file away"):
        load_raw(SAMPLE, warehouse)
    assert names_in(warehouse.parent) == ["olist.duckdb"]
    assert warehouse.read_bytes() == content


def test_a_flipped_byte_never_costs_the_users_table(warehouse):
    with duckdb.connect(warehouse) as connection:
        connection.execute("create table mine as select 7")
    content, refusals = warehouse.read_bytes(), 0
    for position in range(20_000, len(content), len(content) // 12):
        damaged = content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :]
        warehouse.write_bytes(damaged)
        try:
            load_raw(SAMPLE, warehouse)
            assert query(warehouse, "select count(*) from main.mine") == [(1,)]
        except PipelineError as error:
            refusals += "cannot be read" in str(error)
            assert (names_in(warehouse.parent), warehouse.read_bytes()) == (
                ["olist.duckdb"],
                damaged,
            )
    assert refusals


def test_a_passing_read_error_is_refused_and_the_next_run_works(warehouse, monkeypatch):
    def fail(*_):
        raise duckdb.IOException("IO Error: Could not read from file")

    with monkeypatch.context() as patch:
        patch.setattr("olist_pipeline.publishing.live_file.attach", fail)
        with pytest.raises(PipelineError, match=r"Could not read from file\n.*run again"):
            load_raw(SAMPLE, warehouse)
    assert names_in(warehouse.parent) == ["olist.duckdb"]
    assert load_raw(SAMPLE, warehouse)["orders"] == 299


def test_a_wal_without_its_database_is_refused(warehouse):
    crash_after(warehouse, "create table mine as select 7")
    warehouse.unlink()
    with pytest.raises(PipelineError, match="has no warehouse beside it"):
        load_raw(SAMPLE, warehouse)
    assert names_in(warehouse.parent) == ["olist.duckdb.wal"]


def test_a_wal_whose_only_commit_is_torn_does_not_block(warehouse):
    crash_after(warehouse, "create table never_committed as select 7")
    wal = warehouse.with_name("olist.duckdb.wal")
    wal.write_bytes(wal.read_bytes()[:-20])
    load_raw(SAMPLE, warehouse)
    assert names_in(warehouse.parent) == ["olist.duckdb"]
    assert query(warehouse, "from duckdb_tables() where schema_name = 'main'") == []


def test_a_read_only_warehouse_is_not_replaced(warehouse):
    before = warehouse.read_bytes()
    warehouse.chmod(0o444)
    with pytest.raises(PipelineError, match="is read-only"):
        load_raw(SAMPLE, warehouse)
    assert warehouse.read_bytes() == before


def test_a_users_foreign_key_in_the_way_is_named_and_not_blamed_on_the_disk(project, warehouse):
    with duckdb.connect(warehouse) as connection:
        connection.execute(
            "create or replace table raw.sellers (id int primary key);"
            "create table raw.mine (id int references raw.sellers (id))"
        )
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, '"mine"')
    assert "disk" not in result.stderr
    assert "cannot be read" not in result.stderr


@posix_only
def test_a_linked_warehouse_keeps_its_link_mode_and_owner(warehouse, tmp_path):
    warehouse.chmod(0o460)
    if os.geteuid() == 0:
        os.chown(warehouse, 1234, 5678)
    else:
        warehouse.chmod(0o640)
    (tmp_path / "link.duckdb").symlink_to(warehouse)
    before = warehouse.stat()
    load_raw(SAMPLE, tmp_path / "link.duckdb")
    assert (tmp_path / "link.duckdb").is_symlink()
    after = warehouse.stat()
    assert after.st_ino != before.st_ino
    assert (after.st_mode, after.st_uid, after.st_gid) == (
        before.st_mode,
        before.st_uid,
        before.st_gid,
    )
