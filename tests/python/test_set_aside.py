"""A run deletes no table that it does not rebuild."""

import shutil

import duckdb
import pytest
from commands import assert_succeeded, dbt, printed, refresh, run_ingest
from projects import APPENDS, SMALL_MARTS
from support import SAMPLE, execute, names_in, query, relations, replace_in, set_aside, write

from ingest import load_raw
from olist_pipeline.database import Relation
from olist_pipeline.publishing.set_aside import copy_all

pytestmark = [pytest.mark.quick, pytest.mark.small_project]

TABLE = "{{ config(materialized='table') }} "
SNAPSHOT = (
    "snapshots: [{name: seller_log, relation: ref('dim_sellers'), "
    "config: {unique_key: seller_id, strategy: check, check_cols: all}}]"
)
TENTH_FILE = (
    "      - {name: budget, config: {meta: {file: budget.csv}}, columns: [{name: amount}]}\n"
)


def test_what_the_project_no_longer_has_is_moved_unless_it_is_a_source(project, warehouse):
    models = project / "models"
    files = {
        models / "updated.sql": TABLE + "select 1 as a",
        models / "a_view.sql": "select 3 as a",
        models / "now_a_source.sql": TABLE + "select 4 as a",
        project / "snapshots" / "sellers.yml": SNAPSHOT,
        project / "seeds" / "old_goal.csv": "a\n5\n",
    }
    for path, text in files.items():
        write(path, text)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    execute(warehouse, "update analytics.updated set a = 9")
    history = query(warehouse, "from seller_log order by all")

    for path in files:
        path.unlink()
    write(models / "seller_log.sql", TABLE + "select 'a model has the name now' as a")
    write(
        models / "mine.yml",
        "sources: [{name: mine, schema: analytics, tables: [{name: now_a_source}]}]",
    )
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    kept = set_aside(warehouse)
    assert kept.pop("analytics_a_view")[0][0].endswith("SELECT 3 AS a;")
    assert kept == {
        "analytics_updated": [(9,)],
        "analytics_old_goal": [(5,)],
        "analytics_seller_log": history,
    }
    assert printed(result).count(" to set_aside.analytics_") == 4
    assert not relations(warehouse) & {"updated", "a_view", "old_goal"}
    assert query(warehouse, "from now_a_source") == [(4,)]

    execute(warehouse, "create table analytics.updated as select 'mine now'")
    again = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(again)
    assert "set_aside" not in printed(again)
    assert query(warehouse, "from updated") == [("mine now",)]


def test_a_users_table_is_copied_when_the_project_takes_its_name(project, data, warehouse):
    execute(
        warehouse,
        """create table analytics.taken as select 1 as a; create table analytics.log as select 2 as a;
        create view analytics.seen as select 3 as a; create table raw.budget as select 4 as a""",
    )
    for name, config in {"taken": TABLE, "log": APPENDS, "seen": ""}.items():
        write(project / "models" / f"{name}.sql", config + "select 0 as a")
    sources = project / "models" / "sources.yml"
    write(sources, sources.read_text(encoding="utf-8") + TENTH_FILE)
    write(data / "budget.csv", "amount\n5\n")
    result = refresh(data, warehouse, project=project)
    assert "Copied the table analytics.taken to set_aside.analytics_taken_" in result.stdout
    kept = set_aside(warehouse)
    assert kept.pop("analytics_seen")[0][0].endswith("SELECT 3 AS a;")
    assert kept == {"analytics_taken": [(1,)], "analytics_log": [(2,)], "raw_budget": [(4,)]}
    assert query(warehouse, "from taken, seen, raw.budget") == [(0, 0, "5")]
    assert query(warehouse, "from log order by a") == [(0,), (2,)]  # as dbt would

    replace_in(sources, TENTH_FILE, "")
    assert "Moved the table raw.budget" in run_ingest(data, warehouse, project=project).stdout
    assert set_aside(warehouse)["raw_budget"] == [("5",)]


def test_load_raw_says_what_it_set_aside(database):
    execute(
        database, "create schema analytics; create schema raw; create table raw.sellers as select 1"
    )
    with pytest.warns(UserWarning, match="Copied the table raw.sellers"):
        load_raw(SAMPLE, database)
    assert set_aside(database) == {"raw_sellers": [(1,)]}


def test_two_copies_that_would_share_a_name_are_both_kept():
    tables = [Relation("a_b", "c"), Relation("a", "b_c")]
    with duckdb.connect() as connection:
        for table in tables:
            connection.execute(f"create schema {table.schema}; create table {table} as select 1")
        copy_all(connection, dict.fromkeys(tables, "a reason"))
        assert len(connection.execute("show tables from set_aside").fetchall()) == 2


def test_what_plain_dbt_built_is_the_projects(project, warehouse):
    database = shutil.copy(warehouse, project)
    write(project / "models" / "mine.sql", TABLE + "select 1 as a")
    write(project / "models" / "log.sql", APPENDS + "select 1 as a")
    assert_succeeded(dbt(project, "run", "--select", "mine", "log"))
    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert set_aside(database) == {}
    assert query(database, "from log") == [(1,), (1,)]


def test_work_in_another_schema_and_stored_failures_stay(project, warehouse):
    database = shutil.copy(warehouse, project)
    profiles = project / "profiles.yml"
    write(
        profiles,
        profiles.read_text() + "    mine: {type: duckdb, path: olist.duckdb, schema: mine}\n",
    )
    assert_succeeded(dbt(project, "run", "--target=mine", "--select=dim_sellers"))
    write(project / "tests" / "dbt" / "mine.sql", "from {{ ref('dim_sellers') }} limit 0")
    assert_succeeded(dbt(project, "test", "--store-failures"))
    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert set_aside(database) == {}
    assert "dim_sellers" in relations(database, "mine")
    assert relations(database, "analytics_dbt_test__audit") == {"mine"}


@pytest.mark.parametrize("load", [refresh, run_ingest])
def test_real_data_moves_what_plain_dbt_built_and_the_project_lacks(
    project, warehouse, other_data, load
):
    database = shutil.copy(warehouse, project)
    sellers = TABLE + "select count(*) as n from {{ ref('dim_sellers') }}"
    for name in ("deleted", "kept"):
        write(project / "models" / f"{name}.sql", sellers)
    assert_succeeded(dbt(project, "run", "--select", "deleted", "kept"))
    (project / "models" / "deleted.sql").unlink()
    execute(database, "create table analytics.by_hand as select 1")
    assert_succeeded(load(SAMPLE, database, project=project))
    assert set_aside(database) == {}

    result = load(other_data, database, project=project)
    assert_succeeded(result)
    assert "Moved the table analytics.deleted to set_aside" in result.stdout
    assert set_aside(database) == {"analytics_deleted": [(20,)]}
    assert relations(database) & {"deleted", "kept", "by_hand"} == {"kept", "by_hand"}


def test_parquet_files_make_room_in_the_same_way(project, warehouse):
    marts, out = project / "models" / "marts", project / "out"
    write(marts / "old_name.sql", TABLE + "select 1 as a")
    assert_succeeded(refresh(SAMPLE, warehouse, "--parquet", out, project=project))
    (marts / "old_name.sql").rename(marts / "new_name.sql")
    shutil.copy(out / "dim_sellers.parquet", out / "my_copy.parquet")
    write(out / "new_name.parquet", "the user's")

    result = refresh(SAMPLE, warehouse, "--parquet", out, project=project)
    assert f"Moved {out / 'old_name.parquet'} to " in result.stdout
    assert names_in(out) == sorted(
        [*(f"{n}.parquet" for n in [*SMALL_MARTS, "new_name", "my_copy"]), "set_aside"]
    )
    taken, outdated = sorted((out / "set_aside").iterdir())
    assert taken.read_text() == "the user's"
    assert duckdb.read_parquet(str(outdated)).fetchall() == [(1,)]
