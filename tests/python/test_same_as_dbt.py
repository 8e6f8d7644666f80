"""A refresh gives the tables that ingest.py and then dbt build give."""

import shutil

import pytest
from commands import assert_succeeded, dbt, refresh, run_ingest
from projects import APPENDS
from support import edited, execute, query, relations, replace_in, write

pytestmark = pytest.mark.small_project

TABLE = "{{ config(materialized='table') }} "
SELLERS = "select count(*) as n from {{ ref('dim_sellers') }}"
SNAPSHOT = (
    "snapshots: [{name: seller_log, relation: ref('dim_sellers'), "
    "config: {unique_key: seller_id, strategy: check, check_cols: [seller_city]}}]"
)
# Each of these can tell what the warehouse held before the build.
READERS = {
    "this, history and a file": {
        "models/grows.sql": TABLE + SELLERS + "{% if load_relation(this) %} union all from {{ this }}{% endif %}",
        "models/log.sql": APPENDS + SELLERS,
        "snapshots/sellers.yml": SNAPSHOT,
        "models/from_file.sql": TABLE + "from read_csv('notes/a.csv')",
        "notes/a.csv": "a\n1\n",
    },
    "a hook on a model": {
        "models/hooked.sql": "{{ config(materialized='table', pre_hook='{{ keep() }}') }} " + SELLERS,
        "macros/keep.sql": "{% macro keep() %}{% if load_relation(this) %} insert into audit from {{ this }} {% endif %}{% endmacro %}",
    },
    "a hook at the start": {
        "dbt_project.yml": "on-run-start: \"insert into audit select count(*) from {{ ref('dim_sellers') }}\"\n",
    },
    "a mart that is read as a source": {
        "models/previous.yml": "sources: [{name: previous, schema: analytics, tables: [{name: dim_sellers, columns: [{name: seller_id, data_tests: [unique]}]}]}]",
        "models/before.sql": TABLE + "select count(*) as n from {{ source('previous', 'dim_sellers') }}",
        "models/marts/dim_sellers.sql": "-- depends_on: {{ ref('before') }}\n",
    },
    "a stored view": {
        "models/by_view.sql": TABLE + "select count(*) as n from old_sellers",
        "models/marts/dim_sellers.sql": "-- depends_on: {{ ref('by_view') }}\n",
    },
}  # fmt: skip


def tables(database):
    return {
        (schema, name): query(
            database,
            f"select columns(lambda c: not regexp_matches(c, '^dbt_|loaded_at')) from {schema}.{name} order by all",
        )
        for schema in ("analytics", "main", "raw", "set_aside")
        for name in relations(database, schema)
    }


def test_both_ways_give_the_same_tables(project, data, warehouse):
    for files in READERS.values():
        for file, text in files.items():
            path = project / file
            write(path, text + (path.read_text(encoding="utf-8") if path.exists() else ""))
    execute(
        warehouse,
        "create table audit (n bigint); create view old_sellers as from analytics.dim_sellers",
    )
    plain = shutil.copy(warehouse, project)

    for number in range(2):
        with edited(data, "sellers") as sellers:
            sellers.append({**sellers[0], "seller_id": f"{number:032}"})
            sellers[0]["seller_city"] = f"city {number}"
        assert_succeeded(refresh(data, warehouse, project=project))
        assert_succeeded(run_ingest(data, plain, project=project))
        assert_succeeded(dbt(project, "build"))
    assert tables(warehouse) == tables(plain)


def test_a_table_that_becomes_incremental_keeps_its_rows(project, data, warehouse):
    write(project / "models" / "log.sql", TABLE + SELLERS)
    assert_succeeded(refresh(data, warehouse, project=project))
    write(project / "models" / "log.sql", APPENDS + SELLERS)
    assert_succeeded(refresh(data, warehouse, project=project))
    assert query(warehouse, "from log") == [(20,), (20,)]


def test_a_seed_takes_the_columns_and_types_of_its_file(project, data, warehouse):
    seed = project / "seeds" / "goal.csv"
    write(seed, "amount\n1000000\n")
    write(
        seed.with_suffix(".yml"), "seeds: [{name: goal, config: {indexes: [{columns: [amount]}]}}]"
    )
    assert_succeeded(refresh(data, warehouse, project=project))
    write(seed, "amount,note\n1000000.55,new\n")
    assert_succeeded(refresh(data, warehouse, project=project))
    assert query(warehouse, "from goal") == [(1000000.55, "new")]
    assert query(warehouse, "select table_name from duckdb_indexes()") == [("goal",)]


def test_only_the_indexes_of_tables_that_dbt_replaces_are_dropped_first(project, data, warehouse):
    """With one left, a build fails now and then, so this looks at what dbt finds as it starts."""
    write(project / "models" / "log.sql", APPENDS + SELLERS)
    replace_in(
        project / "dbt_project.yml",
        "on-run-end:",
        "on-run-start: create or replace table seen as select table_name from duckdb_indexes()\n"
        "on-run-end:",
    )
    hook = "{{ config(post_hook='create index by_order on {{ this }} (order_id)') }}\n"
    fact = project / "models" / "marts" / "fct_order_items.sql"
    write(fact, hook + fact.read_text(encoding="utf-8"))
    assert_succeeded(refresh(data, warehouse, project=project))
    execute(
        warehouse,
        "create table mine (a int); create index b on mine (a); create index c on analytics.log (n)",
    )

    assert_succeeded(refresh(data, warehouse, project=project))
    assert query(warehouse, "from main.seen order by all") == [("log",), ("mine",)]
    assert_succeeded(refresh(data, warehouse, "--full-refresh", project=project))
    assert query(warehouse, "from main.seen") == [("mine",)]
    assert query(warehouse, "select index_name from duckdb_indexes() order by all") == [
        ("b",),
        ("by_order",),
    ]
