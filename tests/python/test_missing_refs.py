"""SQL that could read the previous delivery's table is refused, and other SQL is not."""

import re
import shutil
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

import duckdb
import pytest
from commands import assert_refused, assert_succeeded, dbt, refresh
from expected import read_csv
from support import SAMPLE, query, replace_in, write, write_all

from olist_pipeline.sql_text import names_in

pytestmark = [pytest.mark.quick, pytest.mark.small_project]

TABLE = "{{ config(materialized='table') }} "
SNAPSHOT = (
    "{% snapshot seen %}"
    "{{ config(unique_key='seller_id', strategy='check', check_cols='all') }}"
    "select * from analytics.dim_sellers"
    "{% endsnapshot %}"
)
MICROBATCH = (
    "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day', "
    "batch_size='year', begin=modules.datetime.date.today().isoformat()) }}"
    "{# Don't write analytics.fct_order_items. #} select current_date::timestamp as day from "
)
GENERIC_TEST = """
models:
  - name: fct_order_items
    columns:
      - name: order_id
        data_tests: [{not_null: {config: {where: "exists (from analytics.dim_sellers)"}}}]
"""
FAULTS = {
    "models/plain.sql": TABLE + "select * from analytics.dim_sellers",
    "models/quoted.sql": TABLE + "select 'Mês' as \"é\" from \"olist\".\"Analytics\".\"DIM_sellers\"",
    "models/spaced.sql": TABLE + "from {{ schema }} /* here */ .\n dim_sellers",
    "models/pivoted.sql": TABLE + "pivot analytics.dim_sellers on seller_state using count(*)",
    "models/joined.sql": TABLE + "from {{ source('olist_raw', 'sellers') }} join analytics.dim_sellers using (seller_id)",
    "models/bare_view.sql": "select seller_id from range(1), Dim_Sellers",
    "models/imported.sql": "with dim_sellers as (from dim_sellers) from dim_sellers",
    "models/no_schema.sql": "from olist.dim_sellers",
    "models/pasted.sql": "{{ config(materialized='ephemeral') }} select * from analytics.dim_sellers",
    "models/no_break.sql": TABLE + "select * from\xa0analytics.dim_sellers",
    "models/no_break_view.sql": "select * from\xa0dim_sellers\u200b",
    "models/batches.sql": MICROBATCH + "analytics.dim_sellers",
    "snapshots/seen.sql": SNAPSHOT,
    "tests/dbt/mine.sql": "from analytics.dim_sellers where false",
    "models/generic.yml": GENERIC_TEST,
    "models/as_source.sql": "from {{ source('old', 'dim_sellers') }}",
    "models/python_source.py": "def model(dbt, session):\n    dbt.config(materialized='table')\n    return dbt.source('old', 'dim_sellers')",
    "models/declared.yml": "sources: [{name: old, schema: analytics, tables: [{name: dim_sellers, columns: [{name: seller_id, data_tests: [unique]}]}]}]",
}  # fmt: skip
NO_FAULTS = {
    "models/reads_pasted.sql": TABLE + "select * from {{ ref('pasted') }}",
    "models/comments.sql": "-- analytics.dim_sellers\nselect 1 as a /* from analytics.dim_sellers */",
    "models/strings.sql": "select 'é analytics.dim_sellers' as a, $$ from dim_sellers $$ as b",
    "models/batches_with_ref.sql": MICROBATCH + "{{ ref('pasted') }}, {{ ref('dim_sellers') }}",
    "analyses/question.sql": "from {{ source('old', 'dim_sellers') }}",
    "models/raw_table.sql": "from raw.sellers",
    "models/own_table.sql": TABLE + "select 1 as a {% if load_relation(this) %} from analytics.own_table {% endif %}",
    "models/direct.sql": "-- depends_on: {{ ref('dim_sellers') }}\nfrom analytics.dim_sellers",
    "models/indirect.sql": "from {{ ref('direct') }} semi join analytics.dim_sellers using (seller_id)",
    "models/source_and_ref.sql": "from {{ source('old', 'dim_sellers') }} semi join {{ ref('direct') }} using (seller_id)",
    "models/external.yml": "sources: [{name: analytics, config: {meta: {external_location: range(2), formatter: oldstyle}}, tables: [{name: dim_sellers}]}]",
    "models/external_source.sql": "from {{ source('analytics', 'dim_sellers') }}",
    "models/cte.sql": "with dim_sellers as (select 1 as a) select dim_sellers.a from dim_sellers",
    "models/recursion.sql": "with recursive dim_sellers as (select 1 as a union from dim_sellers) from dim_sellers",
    "models/column_name.sql": "select extract(year from dim_sellers) as a from (select current_date as dim_sellers)",
    "models/python.py": "def model(dbt, session):\n    # analytics.dim_sellers\n    dbt.config(materialized='table')\n    return session.sql('select 1 as a')",
}  # fmt: skip


def test_a_mart_without_ref_is_not_published_until_it_follows_the_message(
    project, warehouse, other_data
):
    mart = project / "models" / "marts" / "agg_mine.sql"
    write(mart, "select count(*) as n from analytics.fct_order_items")
    before = warehouse.read_bytes()
    result = refresh(other_data, warehouse, "--parquet", project / "out", project=project)
    assert_refused(result, mart.relative_to(project))
    assert warehouse.read_bytes() == before
    assert not (project / "out").exists()

    replace_in(mart, "analytics.fct_order_items", re.search("{{.*}}", result.stderr)[0])
    assert_succeeded(refresh(other_data, warehouse, project=project))
    assert query(warehouse, "from agg_mine") == [(len(read_csv(other_data, "order_items")),)]


def test_each_way_of_naming_a_table_is_found_and_nothing_else(project, warehouse):
    write_all(project, FAULTS | NO_FAULTS)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "{{ ref('dim_sellers') }}", "to the YAML entry of dim_sellers")
    named = re.findall(r" in (\S+) names analytics.dim_sellers without", result.stderr)
    assert sorted(Path(file).as_posix() for file in named) == sorted(FAULTS)
    # dbt warns of each of the two microbatch models, in two lines.
    assert result.stderr.count("Warning from dbt: The microbatch model") == 2
    assert len(result.stderr.strip().splitlines()) == len(FAULTS) + 1 + 4, result.stderr


def test_a_seed_that_is_read_as_a_source_is_refused_until_it_has_a_ref(project, warehouse):
    files = {
        "seeds/goal.csv": "amount\n100\n",
        "models/seeds.yml": "sources: [{name: seeds, schema: analytics, tables: [{name: goal}]}]",
        "models/aim.sql": TABLE + "from {{ source('seeds', 'goal') }}",
    }
    write_all(project, files)
    phrases = ["The project builds this table", "Write {{ ref('goal') }} in place of source()"]
    database = project / "olist.duckdb"
    assert_refused(refresh(SAMPLE, database, project=project), *phrases)

    shutil.copy(warehouse, database)
    assert_succeeded(dbt(project, "seed"))
    replace_in(project / "seeds" / "goal.csv", "100", "200")
    assert_refused(refresh(SAMPLE, database, project=project), *phrases)

    replace_in(project / "models" / "aim.sql", "source('seeds', 'goal')", "ref('goal')")
    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert query(database, "from aim") == [(200,)]


def test_the_cause_is_named_when_dbt_fails_because_of_it(project, database):
    write(project / "models" / "marts" / "mine.sql", "from dim_sellers")
    result = refresh(SAMPLE, database, project=project)
    assert_refused(result, "{{ ref('dim_sellers') }}", "Catalog Error")


def test_seeds_aliases_and_stored_failures_are_tables_of_the_project_too(project, warehouse):
    files = {
        "seeds/goal.csv": "a\n1\n",
        "models/renamed.sql": "{{ config(alias='Other', schema='star') }} select 1 as a",
        "tests/dbt/kept.sql": "{{ config(store_failures=true) }} select 1 as a where false",
        "models/mine.sql": "from analytics.goal, analytics_star.other, analytics_dbt_test__audit.kept",
    }
    write_all(project, files)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "ref('goal')", "ref('renamed')", "audit.kept without ref()")
    assert "ref('kept')" not in result.stderr


def test_a_model_may_run_late_though_the_tables_model_has_the_same_source(project, warehouse):
    """A test of that source is fine, since dbt runs it before any model that has the source."""
    needs_source = "-- depends_on: {{ source('old', 'log') }}\nselect 1 as a"
    files = {
        "models/old.yml": "sources: [{name: old, schema: analytics, tables: [{name: log}]}]",
        **dict.fromkeys(["models/log.sql", "models/reader.sql"], needs_source),
        "tests/dbt/early.sql": needs_source + " limit 0",
    }
    write_all(project, files)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result)
    assert re.findall(r"The \w+ (\w+) in .* without ref", result.stderr) == ["reader"]


def test_a_table_of_that_name_in_another_database_is_not_the_projects(project, warehouse):
    backup = shutil.copy(warehouse, project / "backup.duckdb")
    attach = f"type: duckdb\n      attach: [{{path: '{backup}', read_only: true}}]"
    replace_in(project / "profiles.yml", "type: duckdb", attach)
    files = {
        "models/old.yml": "sources: [{name: old, database: backup, schema: analytics, tables: [{name: dim_sellers}]}]",
        "models/mine.sql": TABLE + "from backup.analytics.dim_sellers union from {{ source('old', 'dim_sellers') }}",
    }  # fmt: skip
    write_all(project, files)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert len(query(warehouse, "from mine")) == 20


def test_a_name_is_found_after_each_character_that_duckdb_runs_as_a_space():
    characters = map(chr, range(1, sys.maxunicode))
    invisible = [c for c in characters if unicodedata.category(c) in ("Zs", "Zl", "Zp", "Cc", "Cf")]
    spaces = []
    with duckdb.connect() as connection:
        connection.execute("create table t as select 1")
        for character in invisible:
            with suppress(duckdb.Error):
                connection.execute(f"from{character}main.t")
                spaces.append(character)
    assert "\xa0" in spaces
    assert [space for space in spaces if ("main", "t") not in names_in(f"from{space}main.t")] == []
