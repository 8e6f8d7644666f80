"""History is copied when its settings change, in whichever file, and for nothing less."""

import shutil

import pytest
from commands import assert_succeeded, dbt, printed, refresh, refresh_process
from projects import add_settings
from support import SAMPLE, query, relations, replace_in, set_aside, write

pytestmark = pytest.mark.small_project

LOG = "select 'SP' as state, {{ env_var('DAY', 1) }} as day"
LOG_YAML = """\
models:
  - name: log
    description: One row per day.
    config: {materialized: incremental, unique_key: [state, day]}
"""
SNAPSHOT = """\
snapshots:
  - name: changes
    description: One row per version.
    relation: ref('dim_sellers')
    config: {unique_key: seller_id, strategy: check, check_cols: all}
"""


def copies_made(project, database, day=1):
    result = refresh(SAMPLE, database, project=project, env={"DAY": str(day)})
    assert_succeeded(result)
    return printed(result).count("it holds history, and its model has changed")


@pytest.mark.parametrize("file", ["models/marts/log.yml", "dbt_project.yml"])
def test_a_log_is_copied_once_before_a_new_key_deletes_its_days(project, warehouse, file):
    write(project / "models" / "marts" / "logs" / "log.sql", LOG)
    if file == "dbt_project.yml":
        add_settings(project, "logs: {+materialized: incremental, +unique_key: [state, day]}")
    else:
        write(project / file, LOG_YAML)
    assert [copies_made(project, warehouse, day) for day in (1, 2)] == [0, 0]

    replace_in(project / file, "[state, day]", "state")
    assert [copies_made(project, warehouse, day) for day in (3, 4)] == [1, 0]
    assert query(warehouse, "from log") == [("SP", 4)]
    assert set_aside(warehouse) == {"analytics_log": [("SP", 1), ("SP", 2)]}


def test_a_snapshot_in_yaml_is_copied_once_when_its_key_changes(project, warehouse):
    snapshot = project / "snapshots" / "changes.yml"
    write(snapshot, SNAPSHOT)
    assert copies_made(project, warehouse) == 0
    history = query(warehouse, "from changes order by all")

    replace_in(snapshot, "seller_id", "[seller_id, seller_state]")
    assert [copies_made(project, warehouse) for _ in range(2)] == [1, 0]
    assert set_aside(warehouse) == {"analytics_changes": history}


def test_plain_dbt_a_description_and_the_order_of_settings_are_no_change(project, warehouse):
    database = shutil.copy(warehouse, project)
    log, snapshot = project / "models" / "log.yml", project / "snapshots" / "changes.yml"
    write(log.with_suffix(".sql"), LOG)
    write(log, LOG_YAML)
    write(snapshot, SNAPSHOT)
    assert_succeeded(dbt(project, "build"))
    assert copies_made(project, database) == 0

    assert_succeeded(dbt(project, "build"))
    for file in (log, snapshot):
        replace_in(file, "One row per", "A row for each")
    replace_in(snapshot, "strategy: check, check_cols: all", "check_cols: all, strategy: check")
    assert copies_made(project, database) == 0

    assert_succeeded(dbt(project, "build"))  # which must not erase the recorded settings
    replace_in(log, "[state, day]", "state")
    assert copies_made(project, database) == 1


def test_a_log_that_returns_with_other_settings_is_copied(project, warehouse):
    model, settings = project / "models" / "log.sql", project / "models" / "log.yml"
    write(model, LOG)
    write(settings, LOG_YAML)
    assert copies_made(project, warehouse) == 0
    model.unlink()
    settings.unlink()
    assert copies_made(project, warehouse) == 0

    write(model, LOG)
    write(settings, LOG_YAML.replace("[state, day]", "state"))
    assert copies_made(project, warehouse, day=2) == 1


def test_settings_of_any_type_are_the_same_in_a_saved_parse_and_a_new_one(project, warehouse):
    metas = ["{since: 2018-01-01}", "{at: 2018-01-01 10:00:00}", "{2018: first, name: São Paulo}"]
    for number, meta in enumerate(metas):
        settings = f"config: {{access: public, tags: [a, b, c, d], meta: {meta}, "
        entry = LOG_YAML.replace("config: {", settings).replace("log", f"log_{number}")
        write(project / "models" / f"log_{number}.sql", LOG)
        write(project / "models" / f"log_{number}.yml", entry)
    for run in (refresh_process, refresh):  # Each process orders a set in its own way.
        assert_succeeded(run(SAMPLE, warehouse, project=project))
    write(project / "models" / "another.sql", "select 1 as a")
    assert copies_made(project, warehouse) == 0
    assert set_aside(warehouse) == {}


def test_a_variable_and_a_folders_hook_are_settings_too(project, warehouse):
    logs = {
        "by_variable": "{{ config(materialized='incremental', unique_key=var('log_key')) }}",
        "hooked/by_hook": "{{ config(materialized='incremental', post_hook='select 1') }}",
    }
    for name, config in logs.items():
        write(project / "models" / "marts" / f"{name}.sql", config + LOG)
    settings = project / "dbt_project.yml"
    replace_in(settings, "vars:\n", "vars:\n  log_key: [state, day]\n")
    add_settings(project, "hooked: {+post-hook: select 2}")
    assert [copies_made(project, warehouse, day) for day in (1, 2)] == [0, 0]

    replace_in(settings, "[state, day]", "state")
    replace_in(settings, "select 2", "select 3")
    assert [copies_made(project, warehouse, day) for day in (3, 4)] == [2, 0]
    assert query(warehouse, "from by_variable") == [("SP", 4)]
    old_rows = [("SP", 1), ("SP", 2)]
    assert set_aside(warehouse) == {
        "analytics_by_variable": old_rows,
        "analytics_by_hook": old_rows,
    }


def test_a_password_in_a_setting_does_not_reach_the_warehouse(project, warehouse):
    config = "{{ config(materialized='incremental', meta={'password': env_var('PASSWORD')}) }}"
    write(project / "models" / "log.sql", config + LOG)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project, env={"PASSWORD": "sesame"}))
    [record] = query(warehouse, "from raw_meta.project_tables where relation_name = 'log'")
    assert "sesame" not in str(record)


def test_a_folders_hook_with_this_makes_no_history(project, warehouse):
    model = project / "models" / "marts" / "mine.sql"
    write(model, "select 1 as a")
    add_settings(project, "+post-hook: analyze {{ this }}")
    assert copies_made(project, warehouse) == 0

    add_settings(project, "+tags: new")
    model.unlink()
    assert copies_made(project, warehouse) == 0
    assert "mine" not in relations(warehouse)
    assert list(set_aside(warehouse)) == ["analytics_mine"]
