"""History stays where dbt leaves it, and moves only when real data replaces the sample."""

import re
import shutil

import pytest
from commands import assert_refused, assert_succeeded, dbt, printed, refresh, run_ingest
from expected import read_csv
from projects import APPENDS
from support import (
    KNOWN_MARTS,
    ROOT,
    SAMPLE,
    execute,
    query,
    relations,
    replace_in,
    set_aside,
    write,
)

from olist_pipeline.built import Built
from olist_pipeline.database import Relation

pytestmark = [pytest.mark.quick, pytest.mark.small_project]

SELLERS = "select seller_id from {{ ref('dim_sellers') }}"
HISTORIES = {
    "models/appended.sql": APPENDS + SELLERS,
    "models/grown.sql": "{{ config(materialized='table') }} " + SELLERS + "{% if load_relation(this) %} union all from {{ this }}{% endif %}",
    "snapshots/changes.yml": "snapshots: [{name: changes, relation: ref('dim_sellers'), config: {unique_key: seller_id, strategy: check, check_cols: all}}]",
}  # fmt: skip
LOG = f"""
    {APPENDS} {{{{ config(on_schema_change='fail', full_refresh=false) }}}}
    select count(*) as seller_count from {{{{ ref('dim_sellers') }}}}
"""


@pytest.fixture
def log(project, warehouse):
    """The file of a log that has two rows."""
    path = project / "models" / "log.sql"
    write(path, LOG)
    for _ in range(2):
        assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert set_aside(warehouse) == {}
    return path


def add_histories(project):
    for file, text in HISTORIES.items():
        write(project / file, text)


def remove_histories(project):
    for file in HISTORIES:
        (project / file).unlink()


def sizes(database):
    return [len(query(database, f"from {name}")) for name in ("appended", "grown", "changes")]


def left_behind(result):
    assert "drop" not in result.stdout
    note = r"The table (\S+) is no longer updated, since no enabled model builds it.* starts again"
    return sorted(re.findall(note, result.stdout))


def test_history_outlives_a_branch_that_lacks_it(project, warehouse):
    add_histories(project)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    first_snapshot = query(warehouse, "from changes order by all")

    remove_histories(project)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    assert left_behind(result) == ["analytics.appended", "analytics.changes", "analytics.grown"]
    assert sizes(warehouse) == [20, 20, 20]

    add_histories(project)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert sizes(warehouse) == [40, 40, 20]
    assert query(warehouse, "from changes order by all") == first_snapshot
    assert set_aside(warehouse) == {}


@pytest.mark.parametrize("built_by", ["a refresh", "plain dbt"])
def test_history_that_another_branch_replaces_is_copied_once(project, warehouse, built_by):
    database = shutil.copy(warehouse, project)
    incremental, grown = HISTORIES["models/appended.sql"], HISTORIES["models/grown.sql"]
    table = "{{ config(materialized='table') }} select 'new' as seller_id"
    branches = {
        "to_table": (incremental, table),
        "to_view": (incremental, "select 'new' as seller_id"),
        "to_table_with_this": (incremental, table + " -- {{ this }}"),
        "grown_to_table": (grown, table),
        "commented_out": (grown, grown.replace("{% if", " -- {% if")),
        "read_commented_out": (grown, grown.replace(" union all from {{ this }}", "\n-- union all from {{ this }}\n")),
        "read_deleted": (grown, grown.replace(" union all from {{ this }}", "")),
        "edited": (grown, grown + " where false"),
        "to_incremental": (grown, incremental),
        "edited_incremental": (incremental, incremental + " where false"),
        "unchanged": (grown, grown),
        "ordinary": (table + " -- this one", table + " where true"),
    }  # fmt: skip
    for name, (first, _) in branches.items():
        write(project / "models" / f"{name}.sql", first)
    if built_by == "a refresh":
        assert_succeeded(refresh(SAMPLE, database, project=project))
    else:
        assert_succeeded(dbt(project, "run", "--select", *branches))
    history = query(database, "from to_table order by all")

    for name, (_, second) in branches.items():
        write(project / "models" / f"{name}.sql", second)
    for notes in (10, 0):
        result = refresh(SAMPLE, database, project=project)
        assert_succeeded(result)
        assert printed(result).count("it holds history") == notes
    replaced = branches.keys() - {"unchanged", "ordinary"}
    assert set_aside(database) == {f"analytics_{name}": history for name in replaced}
    assert query(database, "from to_table, to_view") == [("new", "new")]


@pytest.mark.parametrize("then", ["drop it", "declare it as a source"])
def test_each_refresh_mentions_the_old_table_of_a_renamed_log(project, warehouse, log, then):
    log.rename(log.with_name("journal.sql"))
    for _ in range(2):
        result = refresh(SAMPLE, warehouse, project=project)
        assert_succeeded(result)
        assert left_behind(result) == ["analytics.log"]
    assert query(warehouse, "from log") == [(20,), (20,)]

    if then == "drop it":
        execute(warehouse, "drop table analytics.log")
    else:
        source = "sources: [{name: old, schema: analytics, tables: [{name: log}]}]"
        write(project / "models" / "old.yml", source)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    assert left_behind(result) == []


def test_a_log_that_is_moved_disabled_or_deleted_from_its_own_schema_is_mentioned(
    project, warehouse
):
    moved, disabled, deleted = (project / "models" / f"{name}.sql" for name in ("a", "b", "c"))
    write(moved, LOG)
    write(disabled, LOG)
    write(deleted, "{{ config(schema='mine') }}" + LOG)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    write(moved, "{{ config(schema='history') }}" + LOG)
    write(disabled, "{{ config(enabled=false) }}" + LOG)
    deleted.unlink()
    result = refresh(SAMPLE, warehouse, project=project)
    assert left_behind(result) == ["analytics.a", "analytics.b", "analytics_mine.c"]
    assert query(warehouse, "from a, b, analytics_mine.c, analytics_history.a") == [(20,) * 4]


def test_a_log_of_plain_dbt_is_mentioned_unless_another_target_has_it(project, warehouse):
    database = shutil.copy(warehouse, project)
    profiles = project / "profiles.yml"
    target = "    mine: {type: duckdb, path: olist.duckdb, schema: mine}\n"
    write(profiles, profiles.read_text(encoding="utf-8") + target)
    log = project / "models" / "log.sql"
    write(log, LOG)
    for target in ("dev", "mine"):
        assert_succeeded(dbt(project, "run", "--select=+log", "--target", target))
    log.rename(log.with_name("journal.sql"))
    assert left_behind(refresh(SAMPLE, database, project=project)) == ["analytics.log"]


def test_a_log_is_copied_before_dbt_drops_a_renamed_column(project, warehouse, log):
    replace_in(log, "seller_count", "sellers")
    assert_refused(refresh(SAMPLE, warehouse, project=project), "sync_all_columns")

    replace_in(log, "'fail'", "'sync_all_columns'")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "from log order by all") == [(20,), (None,), (None,)]
    assert set_aside(warehouse) == {"analytics_log": [(20,), (20,)]}


def test_a_log_is_copied_when_yaml_alone_makes_it_a_table(project, warehouse):
    write(project / "models" / "log.sql", SELLERS)
    settings = project / "models" / "log.yml"
    write(
        settings,
        "models: [{name: log, config: {materialized: incremental, incremental_strategy: append}}]",
    )
    for _ in range(2):
        assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    history = query(warehouse, "from log order by all")

    replace_in(settings, "incremental, incremental_strategy: append", "table")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert len(history) == 2 * len(query(warehouse, "from log"))
    assert set_aside(warehouse) == {"analytics_log": history}


def test_a_snapshot_is_copied_once_when_its_query_changes(project, warehouse):
    snapshot = project / "snapshots" / "changes.sql"
    settings = "{{ config(unique_key='seller_id', strategy='check', check_cols='all') }}"
    write(snapshot, "{% snapshot changes %}" + settings + SELLERS + "{% endsnapshot %}")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    history = query(warehouse, "from changes order by all")

    replace_in(snapshot, SELLERS, SELLERS + " limit 3")
    for notes in (1, 0):
        result = refresh(SAMPLE, warehouse, project=project)
        assert_succeeded(result)
        assert printed(result).count("its model has changed") == notes
    assert set_aside(warehouse) == {"analytics_changes": history}


def test_a_full_refresh_copies_each_history_that_it_rebuilds(project, warehouse):
    add_histories(project)
    appended, grown = HISTORIES["models/appended.sql"], HISTORIES["models/grown.sql"]
    models = {
        "never": appended.replace("'incremental'", "'incremental', full_refresh=false"),
        "asks": grown.replace("(this)", "(this) and not should_full_refresh()"),
        "reads_flag": grown.replace("(this)", "(this) and not flags.FULL_REFRESH"),
    }
    # The flag is true whatever the config says.
    models["overrides"] = "{{ config(full_refresh=false) }}" + models["reads_flag"]
    for name, code in models.items():
        write(project / "models" / f"{name}.sql", code)
    for _ in range(2):
        assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert set_aside(warehouse) == {}
    history = query(warehouse, "from appended order by all")

    write(project / "models" / "new.sql", appended)
    result = refresh(SAMPLE, warehouse, "--full-refresh", project=project)
    assert_succeeded(result)
    assert printed(result).count("--full-refresh builds it from nothing") == 4
    rebuilt = ("appended", "asks", "reads_flag", "overrides")
    assert set_aside(warehouse) == {f"analytics_{name}": history for name in rebuilt}
    assert sizes(warehouse) == [20, 60, 20]
    assert [len(query(warehouse, f"from {name}")) for name in models] == [60, 20, 20, 20]


def test_a_log_is_copied_each_time_that_its_config_rebuilds_it(project, warehouse, log):
    replace_in(log, "select", "select 1 as added,")
    assert_refused(refresh(SAMPLE, warehouse, project=project), "full_refresh: True")

    replace_in(log, "full_refresh=false", "full_refresh=true")
    for old_rows in ([(20,), (20,)], [(1, 20)]):
        result = refresh(SAMPLE, warehouse, project=project)
        assert_succeeded(result)
        assert "its setting full_refresh=true builds it from nothing" in printed(result)
        assert set_aside(warehouse) == {"analytics_log": old_rows}  # the latest copy


def test_a_comment_above_the_jinja_does_not_hide_a_history(project, warehouse, other_data):
    read = "{% if old %} union all from {{ old }} {% endif %}"
    model = project / "models" / "grown.sql"
    write(
        model,
        "{{ config(materialized='table') }} -- It keeps its rows.\n"
        "{%- set old = load_relation(this) %}\n" + SELLERS + read,
    )
    for data in (SAMPLE, other_data, other_data):
        assert_succeeded(refresh(data, warehouse, project=project))
    history = query(warehouse, "from grown order by all")
    assert history == sorted([(row["seller_id"],) for row in read_csv(other_data, "sellers")] * 2)
    assert len(set_aside(warehouse)["analytics_grown"]) == 20

    replace_in(model, read, "")
    assert_succeeded(refresh(other_data, warehouse, project=project))
    assert set_aside(warehouse)["analytics_grown"] == history


def test_the_samples_history_moves_though_todays_branch_has_a_table_of_that_name(
    project, warehouse, other_data
):
    model = project / "models" / "appended.sql"
    write(model, HISTORIES["models/appended.sql"])
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    replace_in(model, "'incremental'", "'table'")
    assert_succeeded(run_ingest(other_data, warehouse, project=project))
    assert list(set_aside(warehouse)) == ["analytics_appended"]


@pytest.mark.parametrize("new_name", [None, "income.sql"])
def test_a_model_with_a_column_of_its_own_name_is_no_history(project, warehouse, new_name):
    model = project / "models" / "marts" / "revenue.sql"
    write(model, "select s.revenue from (select 7 as revenue) as s")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    if new_name:
        model.rename(model.with_name(new_name))
    model.unlink(missing_ok=True)

    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert "revenue" not in relations(warehouse)
    assert set_aside(warehouse) == {"analytics_revenue": [(7,)]}


def test_a_snapshot_whose_build_was_stopped_goes_on(project, warehouse):
    database = shutil.copy(warehouse, project)
    add_histories(project)
    # Ctrl+C skips on-run-end, and this has the same effect.
    replace_in(project / "dbt_project.yml", "record_built(results)", "record_built([])")
    assert_succeeded(dbt(project, "snapshot"))
    first_snapshot = query(database, "from changes order by all")

    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert query(database, "from changes order by all") == first_snapshot
    assert set_aside(database) == {"analytics_changes": first_snapshot}


@pytest.mark.parametrize("built_by", ["a refresh", "plain dbt", "plain dbt, with no record"])
def test_the_sample_leaves_no_row_in_real_history(project, warehouse, other_data, built_by):
    database = shutil.copy(warehouse, project)
    add_histories(project)
    write(project / "macros" / "mine.sql", "{% macro tidy() %} analyze {{ this }} {% endmacro %}")
    if built_by == "a refresh":
        assert_succeeded(refresh(SAMPLE, database, project=project))
    else:
        assert_succeeded(dbt(project, "build", "--select", "appended", "grown", "changes"))
    if built_by.endswith("no record"):
        execute(database, "delete from raw_meta.project_tables where by_refresh is null")
    else:
        remove_histories(project)

    loaded = run_ingest(other_data, database, project=project)
    assert "Moved the table analytics.appended to set_aside" in loaded.stdout
    add_histories(project)
    assert_succeeded(refresh(other_data, database, project=project))

    real = sorted((seller["seller_id"],) for seller in read_csv(other_data, "sellers"))
    for name in ("appended", "grown", "changes"):
        assert query(database, f"select seller_id from {name} order by all") == real
    kept = {name: len(rows) for name, rows in set_aside(database).items()}
    assert kept == {"analytics_appended": 20, "analytics_grown": 20, "analytics_changes": 20}


@pytest.mark.parametrize(
    ("materialization", "code", "keeps_history"),
    [
        ("incremental", "select 1", True),
        ("table", "from {{ this }}", True),
        ("table", "{% set old = load_relation(this) %} select 1", True),
        ("table", "def model(dbt, session):\n    return session.table(str(dbt.this))", True),
        ("table", "def model(dbt, session):\n    return {1: 'this'}", False),
        ("table", "-- this is no history\n{# nor is this #} select 'this' as this", False),
        ("table", "from {{ ref('a') }} -- this is a join\njoin {{ ref('b') }} using (mine)", False),
        ("table", "-- models/mine.sql\nselect a.mine_count from analytics.miner as a", False),
        ("table", "{{ config(post_hook='insert into {{ this }} from {{ this }}__dbt_backup') }}", True),
        ("table", "select 1 -- union all from {{ this }}", True),
        ("table", "-- a note\n{%- set old = load_relation(\nthis) %} select 1", True),
        ("table", "{{ grow({'a': {'b': 1}}, this) }}", True),
        ("table", "{{ grow({}, this, {}) }}", True),
        ("table", "def model(dbt, session):\n    # old = dbt.this\n    return None", True),
        ("table", "from {{ target.schema }}. \"mine\"", True),
        ("table", "select '--' union all from {{ this }}", True),
        ("table", "{{ config(alias='--') }} {# -- #} from query_table('{{ this }}')", True),
        ("table", "select 1 union all from Analytics.Mine", True),
        ("table", 'from olist."analytics"."mine"', True),
        ("table", 'from "{{ schema }}"."mine"', True),
        ("table", "select s.mine from {{ ref('a') }} as s", False),
        ("table", "from old_analytics.mine", False),
        ("view", "select '{{ this }}' as name", False),
    ],
)  # fmt: skip
def test_what_keeps_history(materialization, code, keeps_history):
    model = Built(Relation("analytics", "mine"), "model", materialization, code)
    assert model.keeps_history is keeps_history


def test_other_line_ends_are_no_edit():
    model = Built(Relation("analytics", "mine"), "model", "table", "select 1\nfrom {{ this }}")
    assert not model._replace(code=model.code.replace("\n", "\r\n")).has_changed_since(model)


def test_none_of_our_own_marts_counts_as_history():
    for mart in KNOWN_MARTS:
        code = next(ROOT.glob(f"models/marts/**/{mart}.sql")).read_text(encoding="utf-8")
        assert not Built(Relation("analytics", mart), "model", "table", code).keeps_history, mart
