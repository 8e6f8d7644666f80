"""A refresh publishes what the project says now, whatever surrounds it or came before."""

import os
import shutil
import sys

import duckdb
import pytest
from support import (
    MARTS,
    ROOT,
    SAMPLE,
    assert_refused,
    assert_succeeded,
    names_in,
    query,
    read_csv,
    refresh,
    replace_in,
    run,
    write,
)

from ingest import load_raw
from olist_pipeline.building.environment import dbt_environment
from olist_pipeline.errors import PipelineError

TABLE = "{{ config(materialized='table', contract={'enforced': false}) }} "
INCREMENTAL = "{{ config(materialized='incremental', contract={'enforced': false}) }} "


def relations(database, schema="analytics"):
    listed = f"select table_name from information_schema.tables where table_schema = '{schema}'"
    return {name for (name,) in query(database, listed)}


def test_no_selector_or_variable_hides_a_failing_test(project, warehouse):
    write(
        project / "selectors.yml", "selectors: [{name: few, default: true, definition: dim_dates}]"
    )
    write(project / ".env", "\ufeffDBT_MY_WORD=secret\nDBT_EXCLUDE_RESOURCE_TYPES=test")
    write(project / "tests" / "dbt" / "mine.sql", "select '{{ env_var('DBT_MY_WORD') }}' as word")
    result = refresh(
        SAMPLE, warehouse, project=project, env={"DBT_PARTIAL_PARSE_FILE_DIFF": "false"}
    )
    assert_refused(result, "The test mine", "secret")


def test_a_build_that_leaves_a_node_out_is_not_published(warehouse):
    narrow = (
        "from olist_pipeline.building import project; project._BUILD[1] = '--select=+dim_sellers'"
    )
    assert_refused(refresh(SAMPLE, warehouse, prelude=narrow), "dbt did not run", "fct_orders")


def test_a_dotenv_in_utf_16_is_named(project, warehouse):
    (project / ".env").write_text("A=1", encoding="utf-16")
    assert_refused(
        refresh(SAMPLE, warehouse, project=project), project / ".env", "Save it as UTF-8"
    )


def test_no_change_of_folder_or_environment_outlives_dbt(tmp_path, monkeypatch):
    monkeypatch.setenv("DBT_EMPTY", "true")
    before = os.getcwd(), dict(os.environ)
    with dbt_environment(tmp_path, tmp_path / "draft.duckdb"):
        assert "DBT_EMPTY" not in os.environ
    assert (os.getcwd(), dict(os.environ)) == before


def test_the_summary_and_exports_follow_the_marts_to_another_schema(
    project, warehouse, sample_warehouse, other_data
):
    replace_in(project / "dbt_project.yml", "    marts:\n", "    marts:\n      +schema: star\n")
    shutil.copystat(sample_warehouse, warehouse)  # sealed, so the draft starts empty
    result = refresh(other_data, warehouse, "--parquet", project / "out", project=project)
    assert_succeeded(result)
    items = len(read_csv(other_data, "order_items"))
    assert f"Lignes de commande: {items}\n" in result.stdout
    assert len(duckdb.read_parquet(str(project / "out" / "fct_order_items.parquet"))) == items
    assert relations(warehouse, "analytics_star") == set(MARTS)
    assert not relations(warehouse) & set(MARTS)
    assert "Removed analytics.fct_orders" in result.stdout


def test_what_the_project_dropped_goes_and_what_is_the_users_stays(project, warehouse):
    marts, out, seed = project / "models" / "marts", project / "out", project / "seeds" / "goal.csv"
    own = {"renamed": TABLE, "taken_over": TABLE, "history": INCREMENTAL}
    for name, config in own.items():
        write(marts / f"{name}.sql", config + "select 1 as a")
    write(
        project / "models" / "a_view.sql",
        "select *, 1.5 as b from {{ ref('dim_dates') }} where year in (1, 2)",
    )
    write(seed, "amount\n1000000\n")
    assert_succeeded(refresh(SAMPLE, warehouse, "--parquet", out, project=project))

    (marts / "renamed.sql").rename(marts / "new_name.sql")
    for path in (
        marts / "taken_over.sql",
        marts / "history.sql",
        project / "models" / "a_view.sql",
    ):
        path.unlink()
    write(seed, "amount,note\n1000000.55,new\n")
    with duckdb.connect(warehouse) as connection:
        connection.execute("create or replace table analytics.taken_over as select 2 as a")
    for name in ("taken_over", "mine"):
        write(out / f"{name}.parquet", "the user's")
    result = refresh(SAMPLE, warehouse, "--parquet", out, project=project)
    assert_succeeded(result)

    assert query(warehouse, "from goal") == [(1000000.55, "new")]
    assert relations(warehouse) & {*own, "new_name", "a_view"} == {
        "new_name",
        "taken_over",
        "history",
    }
    assert query(warehouse, "from taken_over") == [(2,)]
    assert names_in(out) == sorted(
        f"{n}.parquet" for n in [*MARTS, "new_name", "taken_over", "mine"]
    )
    for note in ("Removed analytics.renamed", "Removed analytics.a_view", "Kept analytics.taken_over", f"Removed {out / 'renamed.parquet'}"):  # fmt: skip
        assert note in result.stdout


def test_the_sample_leaves_no_row_in_real_history(project, warehouse, other_data):
    models = project / "models"
    write(models / "order_log.sql", INCREMENTAL + "select order_id from {{ ref('fct_orders') }}")
    write(models / "unrelated.sql", INCREMENTAL + "select 1 as a")
    write(
        project / "snapshots" / "sellers.yml",
        "snapshots: [{name: seller_log, relation: ref('dim_sellers'), "
        "config: {unique_key: seller_id, strategy: check, check_cols: all}}]",
    )
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    loaded = run(
        sys.executable, project / "ingest.py", "--data", other_data, "--database", warehouse
    )
    assert_succeeded(loaded)
    assert "analytics.order_log starts again" in loaded.stdout
    assert_succeeded(refresh(other_data, warehouse, project=project))

    for log, table, key in (
        ("order_log", "orders", "order_id"),
        ("seller_log", "sellers", "seller_id"),
    ):
        real = sorted((row[key],) for row in read_csv(other_data, table))
        assert query(warehouse, f"select {key} from {log} order by all") == real
    assert query(warehouse, "from unrelated") == [(1,), (1,)]
    kept = min(relations(warehouse, "sample_history"))
    assert query(warehouse, f"select count(*) from sample_history.{kept}") == [(299,)]


def test_the_sample_never_replaces_real_data(database, other_data, tmp_path):
    load_raw(other_data, database)
    before = database.read_bytes()
    assert_refused(
        refresh(SAMPLE, database, cwd=ROOT), "holds real data", "--database", "sample-olist.duckdb"
    )
    with pytest.raises(PipelineError, match="invented sample"):
        load_raw(shutil.copytree(SAMPLE, tmp_path / "raw"), database)
    assert database.read_bytes() == before
