"""An incremental model or a snapshot is right under the default settings, or is refused."""

import re
import shutil

import pytest
from commands import assert_refused, assert_succeeded, dbt, refresh, run_python
from projects import add_package
from support import SAMPLE, execute, query, recipe, write, write_all
from test_history_losses import log

pytestmark = pytest.mark.small_project

# Two of its three rows have no category, and two have the same review_id.
ROWS = "select * from (values ('a', 1, null), ('a', 2, null), ('b', 3, 'toys')) as t (review_id, order_id, category)"
MERGE = "incremental_strategy='merge'"
SAME_ORDER = "['DBT_INTERNAL_SOURCE.order_id = DBT_INTERNAL_DEST.order_id']"
OWN_MATCHING = [
    f"incremental_predicates={SAME_ORDER}",
    f"predicates={SAME_ORDER}",
    "merge_clauses={'when_matched': [{'action': 'do_nothing'}]}",
    "merge_on_using_columns=['order_id']",
]


def snapshot(name, settings, select=ROWS):
    config = f"{{{{ config(strategy='check', check_cols='all', {settings}) }}}}"
    return f"{{% snapshot {name} %}} {config} {select} {{% endsnapshot %}}"


def faults(result):
    assert_refused(result)
    fault = r"The \w+ (\w+) in \S+ has the unique_key (.*) (?:that this refresh adds|of its table)(, such as .*?)?\."
    return {name: text + example for name, text, example in re.findall(fault, result.stderr)}


def test_a_new_column_or_type_fails_the_build_unless_the_model_allows_it(project, warehouse):
    database = shutil.copy(warehouse, project)
    files = {
        "models/prices.sql": "select 10 as price",
        "models/gains.sql": log("", "select * replace (1 as price) from {{ ref('prices') }}"),
        "models/rounds.sql": log("", "select price from {{ ref('prices') }}"),
        "models/allows.sql": log("on_schema_change='sync_all_columns'", "from {{ ref('prices') }}"),
    }
    write_all(project, files)
    assert_succeeded(refresh(SAMPLE, database, project=project))

    write_all(project, {"models/prices.sql": "select 10.49::double as price, 'x' as added"})
    refused = refresh(SAMPLE, database, project=project)
    assert_refused(refused, "out of sync", "model gains", "model rounds")
    advice = r'(?s)full_refresh: True.*New column types.*Do not follow.*cast.*--full-refresh.*"Keep a log"'
    assert re.search(advice, refused.stderr)
    assert dbt(project, "run", "--select=prices+").stdout.count("out of sync") >= 2
    assert query(database, "from gains, rounds") == [(1, 10)]
    assert query(database, "from allows order by all") == [(10, None), (10.49, "x")]


def test_a_cast_cures_an_unchanged_model_that_is_out_of_sync(project, warehouse):
    total = "{% if is_incremental() %} (select sum(total) from {{ this }}) + {% endif %} 1.50"
    model = project / "models" / "running.sql"
    write(model, log("", f"select {total} as total"))
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert_refused(refresh(SAMPLE, warehouse, project=project), "If you have not changed the model")

    write(model, log("", f"select ({total})::decimal(3, 2) as total"))
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "from running order by 1") == [(1.5,), (3,)]


def test_rows_that_dbt_cannot_match_are_refused_from_the_first_build(project, database):
    hook = "pre_hook='create or replace temp macro same(x) as x'"
    files = {
        "models/whole.sql": log("unique_key='category'", ROWS),
        "models/part.sql": log(f"unique_key=['order_id', 'category'], {MERGE}", ROWS),
        "models/expression.sql": log("unique_key='review_id || category', meta={'keep_copies': false}", ROWS),
        "models/keyword.sql": log("unique_key=['order_id', 'End']", ROWS.replace("category", '"end"')),
        "models/merges.sql": log(f"unique_key='review_id', {MERGE}", ROWS),
        "models/merges_keyword.sql": log(f"unique_key=['end'], {MERGE}", ROWS.replace("review_id", '"end"')),
        "models/merges_nulls.sql": log(f"unique_key='category', {MERGE}", ROWS),
        "snapshots/no_key.sql": snapshot("no_key", "unique_key=['order_id', 'category']"),
        "snapshots/reviews.sql": snapshot("reviews", "unique_key='review_id'"),
        "snapshots/own_macro.sql": snapshot("own_macro", f"unique_key='review_id', {hook}", f"{ROWS} where same(true)"),
    }  # fmt: skip
    write_all(project, files)
    assert faults(refresh(SAMPLE, database, project=project)) == {
        "whole": "(category), which has a null in 2 rows",
        "part": "(order_id, category), which has a null in 2 rows",
        "expression": "(review_id || category), which has a null in 2 rows",
        "keyword": "(order_id, End), which has a null in 2 rows",
        "merges": "(review_id), which repeats in 2 rows, such as (a)",
        "merges_keyword": "(end), which repeats in 2 rows, such as (a)",
        "merges_nulls": "(category), which has a null in 2 rows",
        "no_key": "(order_id, category), which has a null in 2 rows",
        "reviews": "(review_id), which repeats in 2 rows, such as (a)",
        "own_macro": "(review_id), which repeats in 2 rows, such as (a)",
    }
    assert not database.exists()


def test_honest_keys_pass_and_one_that_starts_to_repeat_does_not(project, warehouse):
    def refreshed(day):
        return refresh(SAMPLE, warehouse, project=project, env={"DAY": str(day)})

    # Order 1 changes each day. Order 2 is gone on day 2, and back on day 3.
    changing = f"select *, {{{{ env_var('DAY') }}}} * (order_id = 1)::int as day from ({ROWS}) where order_id <> 2 or {{{{ env_var('DAY') }}}} <> 2"
    files = {
        "models/by_day.sql": log("unique_key='review_id'", ROWS),
        "models/keyword.sql": log("unique_key=['review_id', 'end']", ROWS.replace("order_id", '"end"')),
        "models/merges.sql": log(f"unique_key=['review_id', 'end'], {MERGE}", ROWS.replace("order_id", '"end"')),
        **{f"models/merges_{number}.sql": log(f"unique_key='review_id', {MERGE}, {setting}", ROWS) for number, setting in enumerate(OWN_MATCHING)},
        "models/dropped.sql": log("unique_key='category', post_hook='drop table {{ this }}'", ROWS),
        "models/filled.sql": log("""unique_key="coalesce(category, 'none')" """, ROWS),
        "models/as_pair.sql": log("unique_key='order_id, category'", ROWS),
        "models/appends.sql": log("unique_key='category', incremental_strategy='append'", ROWS),
        "models/retyped.sql": log("unique_key='id', full_refresh=true, meta={'keep_copies': false}", "select {{ 'current_date' if env_var('DAY') == '1' else 7 }} as id"),
        "models/as_table.sql": "{{ config(materialized='table', unique_key='category') }}" + ROWS,
        "snapshots/to_current.sql": snapshot("to_current", """unique_key='order_id', dbt_valid_to_current="'9999-12-31'::timestamp" """, changing),
        "snapshots/new_record.sql": snapshot("new_record", "unique_key=['review_id', 'order_id'], hard_deletes='new_record'", changing),
        "snapshots/renamed.sql": snapshot("renamed", "unique_key='review_id || order_id', hard_deletes='invalidate', snapshot_meta_column_names={'dbt_valid_to': 'ends', 'dbt_scd_id': 'version'}", changing),
        "snapshots/late.sql": snapshot("late", "unique_key='review_id'", ROWS + " where order_id <> 2 or {{ env_var('DAY') }} = 4"),
    }  # fmt: skip
    write_all(project, files)
    theirs = {
        "models/theirs.sql": log("unique_key='category'", ROWS),
        "snapshots/their_reviews.sql": snapshot("their_reviews", "unique_key='review_id'"),
    }
    add_package(project, theirs)
    for day in (1, 2, 3):
        result = refreshed(day)
        assert (result.returncode, result.stderr) == (0, "")
    for name in ("by_day", "keyword", "merges", "filled", "as_pair"):
        assert len(query(warehouse, f"from {name}")) == 3, name

    assert faults(refreshed(4)) == {"late": "(review_id), which repeats in 1 row, such as (a)"}


def test_old_rows_do_not_block_a_corrected_model_and_can_be_cleaned(project, warehouse):
    database = shutil.copy(warehouse, project)
    files = {
        "models/delivery_log.sql": log("unique_key='category', meta={'keep_copies': false}", ROWS),
        "models/new_key.sql": log("unique_key='category', on_schema_change='append_new_columns'", ROWS),
        "snapshots/reviews.sql": snapshot("reviews", "unique_key='review_id'"),
    }  # fmt: skip
    write_all(project, files)
    for _ in range(2):
        assert_succeeded(dbt(project, "build", "--select", "delivery_log", "new_key", "reviews"))
    assert faults(refresh(SAMPLE, database, project=project)) == {
        "delivery_log": "(category), which has a null in 2 rows",
        "new_key": "(category), which has a null in 2 rows",
        "reviews": "(review_id), which repeats in 2 rows, such as (a)",
    }

    # The old rows have no id either, but only the new ones count.
    with_id = files["models/new_key.sql"].replace("'category'", "'id'")
    write_all(project, {"models/new_key.sql": with_id.replace("*", "*, nullif(order_id, 1) as id")})
    refused = refresh(SAMPLE, database, project=project)
    assert faults(refused)["new_key"] == "(id), which has a null in 1 row"

    corrected = {
        "models/delivery_log.sql": files["models/delivery_log.sql"].replace("*", "* replace (coalesce(category, 'unknown') as category)"),
        "models/new_key.sql": with_id.replace("*", "*, order_id as id"),
        "snapshots/reviews.sql": snapshot("reviews", "unique_key=['review_id', 'order_id']"),
    }  # fmt: skip
    write_all(project, corrected)
    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert len(query(database, "from delivery_log")) == 7

    each_row_once = recipe("Choose a key", "sql")[0].strip().replace("my_key", "category")
    line = recipe("Put a log's rows back", "sh")[0]
    assert_succeeded(run_python(project, line.replace("set_aside.my_copy", each_row_once)))
    execute(database, "alter table analytics.reviews rename to old_reviews")
    assert_succeeded(refresh(SAMPLE, database, project=project))
    for table in ("delivery_log", "reviews"):
        assert query(database, f"select order_id from {table} order by 1") == [(1,), (2,), (3,)]
    assert len(query(database, "from old_reviews")) == 5


def test_a_table_that_a_merge_has_overwritten_is_right_after_either_way_out(project, warehouse):
    database = shutil.copy(warehouse, project)
    names = ("other_key", "other_strategy")
    by_review = log(f"unique_key='review_id', {MERGE}", ROWS)
    write_all(project, {f"models/{name}.sql": by_review for name in names})
    for _ in range(2):
        assert_succeeded(dbt(project, "run", "--select", *names))
    assert len(query(database, "select distinct order_id from other_key")) == 2

    corrected = {
        "models/other_key.sql": log(f"unique_key='order_id', {MERGE}", ROWS),
        "models/other_strategy.sql": log("unique_key='review_id'", ROWS),
    }
    write_all(project, corrected)
    refused = refresh(SAMPLE, database, project=project)
    assert list(faults(refused)) == ["other_key"]
    assert_refused(refused, "a key that does not repeat", "default", "--full-refresh")

    for options in (["--full-refresh"], []):
        assert_succeeded(refresh(SAMPLE, database, *options, project=project))
    for name in names:
        assert query(database, f"select order_id from {name} order by 1") == [(1,), (2,), (3,)]


@pytest.mark.parametrize(
    ("value", "stand_in"), [("7", "-1"), ("7.5", "-1"), ("date '2018-01-01'", "1900-01-01")]
)
def test_the_line_that_replaces_nulls_keeps_a_keys_type(tmp_path, value, stand_in):
    database = tmp_path / "olist.duckdb"
    rows = f"select unnest([{value}, null, null]) as my_key"
    execute(database, f"create schema analytics; create table analytics.delivery_log as {rows}")
    columns = query(database, "describe delivery_log")

    each_row_once = recipe("Choose a key", "sql")[0].strip().replace("unknown", stand_in)
    line = recipe("Put a log's rows back", "sh")[0]
    assert_succeeded(run_python(tmp_path, line.replace("set_aside.my_copy", each_row_once)))
    assert query(database, "describe delivery_log") == columns
    keys = query(database, f"select my_key = '{stand_in}' from delivery_log order by 1")
    assert keys == [(False,), (True,)]
