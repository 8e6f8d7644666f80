"""The recipe that puts rows back is right for each kind of history, and overwrites nothing."""

import re
import shutil

import pytest
from commands import assert_refused, assert_succeeded, refresh, run_python
from support import SAMPLE, execute, query, recipe, relations, write_all
from test_history_losses import log

pytestmark = pytest.mark.small_project

REPLACE, ADD_DELIVERIES = recipe("Put a log's rows back", "sh")
DAY = "{{ env_var('DAY') }}"
PRUNE = "{{ config(post_hook='delete from {{ this }} where day = 1') }}"
ALTER = """
    alter table analytics.altered rename price to cost;
    alter table analytics.altered add added varchar
"""


def snapshot(name, hook=""):
    return f"""
        {{% snapshot {name} %}} {hook}
        {{{{ config(unique_key='seller', strategy='check', check_cols=['day']) }}}}
        select 'moves' as seller, {DAY} as day union all select 'stays', 0
        {{% endsnapshot %}}
    """


SOUND = {
    "models/no_key.sql": log("", f"select {DAY} as day"),
    "models/repeats.sql": log("unique_key='day', indexes=[{'columns': ['day']}]", f"select {DAY} as day, range as item from range(2)"),
    "models/priced.sql": log("unique_key='day', on_schema_change='sync_all_columns'", f"select {DAY} as day, day * 10 as price"),
    "models/altered.sql": log("unique_key='day'", f"select {DAY} as day, day * 10 as price"),
    "models/only_latest.sql": log("unique_key='day'", f"select {DAY} as day"),
    "models/to_view.sql": log("", f"select {DAY} as day"),
    "snapshots/versions.sql": snapshot("versions"),
}  # fmt: skip
DAMAGED = {
    "models/no_key.sql": PRUNE + SOUND["models/no_key.sql"],
    "models/repeats.sql": PRUNE + SOUND["models/repeats.sql"],
    "models/priced.sql": SOUND["models/priced.sql"].replace("price", "cost"),
    "models/altered.sql": PRUNE + SOUND["models/altered.sql"],
    "models/only_latest.sql": SOUND["models/only_latest.sql"].replace("incremental", "table") + " -- {{ this }}",
    "models/to_view.sql": f"select {DAY} as day",
    "snapshots/versions.sql": snapshot("versions", PRUNE),
}  # fmt: skip


def with_names(line, table, copy="", saved="", key="day"):
    names = {
        "analytics.delivery_log": f"analytics.{table}",
        "set_aside.my_copy": copy,
        "set_aside.damaged": saved or f"set_aside.damaged_{table}",
        "latest_purchase_at": key,
    }
    for example, name in names.items():
        line = line.replace(example, name)
    return line


def test_each_kind_of_history_gets_its_rows_back(project, warehouse):
    def refreshed(day):
        result = refresh(SAMPLE, database, project=project, env={"DAY": str(day)})
        assert_succeeded(result)
        warning = r"    Copied the table analytics.(\w+) to (set_aside.\w+)"
        return dict(re.findall(warning, result.stderr))

    def rows(table, columns="*"):
        return query(database, f"select {columns} from {table} order by all")

    database = shutil.copy(warehouse, project)
    write_all(project, SOUND | {"snapshots/renamed.sql": snapshot("old_name")})
    assert [refreshed(day) for day in (1, 2)] == [{}, {}]
    write_all(project, DAMAGED | {"snapshots/renamed.sql": snapshot("new_name")})
    copies = refreshed(3) | {"new_name": "analytics.old_name"}
    altered = SOUND["models/altered.sql"].replace("price", "cost, 'new' as added")
    write_all(project, {"models/altered.sql": altered})
    execute(database, ALTER)
    later_copies = refreshed(4)
    assert (len(copies), list(later_copies)) == (8, ["only_latest"])

    write_all(project, {"models/to_view.sql": SOUND["models/to_view.sql"]})
    later_copies = [refreshed(5)["only_latest"], later_copies["only_latest"]]
    for table, copy in copies.items():
        damaged = rows(table)
        assert_succeeded(run_python(project, with_names(REPLACE, table, copy)))
        assert rows(f"set_aside.damaged_{table}") == damaged

    write_all(project, SOUND | {"models/altered.sql": altered})
    assert_refused(refresh(SAMPLE, database, project=project, env={"DAY": "5"}), "out of sync")
    execute(database, ALTER)
    assert refreshed(5) == {}

    # The cause of this loss was a new name. That is undone, so only the saved table has it.
    assert "cost" in run_python(project, with_names(ADD_DELIVERIES, "priced")).stderr
    execute(database, "alter table set_aside.damaged_priced rename cost to price")
    lines = [
        with_names(ADD_DELIVERIES, "repeats"),
        with_names(ADD_DELIVERIES, "priced"),
        with_names(ADD_DELIVERIES, "altered"),
        *(with_names(ADD_DELIVERIES, "only_latest", saved=copy) for copy in ["", *later_copies]),
    ]
    for line in lines:
        assert_succeeded(run_python(project, line))

    days = range(1, 6)
    assert rows("no_key") == rows("to_view") == [(1,), (2,), (5,)]
    assert rows("repeats") == [(day, item) for day in days for item in (0, 1)]
    assert rows("priced") == [(day, day * 10) for day in days]
    assert rows("altered") == [(day, day * 10, "new" if day > 3 else None) for day in days]
    assert rows("only_latest") == [(day,) for day in days]
    for table in ("versions", "new_name"):
        versions = rows(table, "day, dbt_valid_to is null")
        assert versions == [(0, True), (1, False), (2, False), (5, True)]


def test_a_mistyped_name_changes_nothing(tmp_path):
    database = tmp_path / "olist.duckdb"
    execute(
        database,
        """create schema analytics; create table analytics.log as select 1 as day;
        create schema set_aside; create table set_aside.old as select 2 as day""",
    )
    slips = [
        with_names(REPLACE, "lgo", "set_aside.old"),
        with_names(REPLACE, "log", "set_aside.odl"),
        with_names(REPLACE, "log", "set_aside.old", saved="set_aside.old"),
        with_names(ADD_DELIVERIES, "lgo", saved="set_aside.old"),
        with_names(ADD_DELIVERIES, "log", saved="set_aside.odl"),
        with_names(ADD_DELIVERIES, "log", saved="set_aside.old", key="dya"),
    ]
    for line in slips:
        assert run_python(tmp_path, line).returncode == 1, line
    assert (relations(database), relations(database, "set_aside")) == ({"log"}, {"old"})
    assert query(database, "from log, set_aside.old") == [(1, 2)]
