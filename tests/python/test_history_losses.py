"""Whatever removes some of history, its old rows are kept with a warning. Nothing else warns."""

import re
import shutil
from pathlib import Path

import duckdb
import pytest
from commands import assert_succeeded, dbt, finish, paused_refresh, refresh
from projects import add_settings, add_to_project
from support import (
    SAMPLE,
    edited,
    execute,
    posix_only,
    query,
    relations,
    replace_in,
    set_aside,
    write_all,
)

pytestmark = [pytest.mark.quick, pytest.mark.small_project]

DAY = "{{ env_var('DAY') }} as day"
PRICES = "from {{ ref('prices') }}"
SYNC = "on_schema_change='sync_all_columns'"


def log(settings="", select=f"select {DAY}"):
    return f"{{{{ config(materialized='incremental', {settings}) }}}} {select}"


def snapshot(name, settings=""):
    config = f"{{unique_key: seller_id, strategy: check, check_cols: all, {settings}}}"
    return f"snapshots: [{{name: {name}, relation: ref('dim_sellers'), config: {config}}}]"


def macros(**sql):
    return "".join(f"{{% macro {name}() %}} {sql[name]} {{% endmacro %}}" for name in sql)


def rows_of(database, names):
    return {f"analytics_{name}": query(database, f"from {name} order by all") for name in names}


def losses(result):
    warning = r"Warning from analytics.(\w+): this refresh (.*)\.\n    Copied the table analytics.\1 to set_aside.*\n    To undo that(.*)"
    found = re.findall(warning, result.stderr)
    assert len(found) == result.stderr.count("Warning from analytics")
    for name, _, advice in found:
        has_model = name not in ("without_model", "dropped")
        assert bool(re.search("keep_copies'?: false", advice)) == has_model, name
    return {name: loss for name, loss, _ in found}


def updates(result):
    note = r"Copied the table analytics.(\w+) to .* This refresh removed none of its rows, and updated (\d+)\."
    return {name: int(count) for name, count in re.findall(note, result.stdout)}


# The project on days 1 and 2, and the files that are different on day 3.
HOOKS = ["prune", "prune_two", "prune_a_twin", "prune_closed", "blank"]
BEFORE = {
    "macros/hooks.sql": macros(**dict.fromkeys(HOOKS, "select 1")),
    "models/prices.sql": f"select {DAY}, 5 as price, 10 as whole, 10.49 as cents",
    "models/by_variable.sql": log("unique_key=var('log_key')", f"select 'SP' as state, {DAY}"),
    "models/pruned.sql": log("post_hook='{{ prune() }}'"),
    "models/grows.sql": log("post_hook='{{ prune_two() }}'", f"select range as item, {DAY} from range(3) where day > 1"),
    "models/twins.sql": log("post_hook='{{ prune_a_twin() }}'", f"select {DAY} from range(2)"),
    "models/blanked.sql": log("post_hook='{{ blank() }}'", f"select {DAY}, []::integer[] as items"),
    "models/quoted_key.sql": log("""post_hook='{{ prune_two() }}', unique_key='Item,"ÍNDICE"'""", f"select range as item, {DAY}, day as ÍNDICE from range(3)"),
    "models/synced.sql": log(SYNC, f"select columns('day|price|cost') {PRICES}"),
    "models/synced_by_key.sql": log(f"{SYNC}, unique_key='state'", f"select 'SP' as state, columns('day|price|cost') {PRICES}"),
    "models/synced_and_pruned.sql": log(SYNC + ", post_hook='{{ prune() }}'", f"select columns('day|price|cost') {PRICES}"),
    "models/to_cents.sql": log(SYNC, f"select day, whole {PRICES}"),
    "models/to_whole.sql": log(SYNC, f"select day, cents {PRICES}"),
    "models/all_renamed.sql": log(),
    "models/marts/logs/moved.sql": f"select range as item, {DAY} from range(1234)",
    "models/marts/logs/stays.sql": f"select {DAY}",
    "models/to_view.sql": log(),
    "models/edited_and_pruned.sql": log("post_hook='{{ prune() }}'"),
    "models/without_model.sql": log(),
    "models/dropped.sql": log(),
    "models/tagged.sql": log("", f"select {DAY}, 0.1::double as a, null as b, [{{'c': 1}}] as \"it's \"\"odd\"\"\" from range(2)"),
    "models/other_case.sql": log(),
    "models/by_key.sql": log("unique_key='state'", f"select 'SP' as state, {DAY}"),
    "models/noisy.sql": log("unique_key=['item']", "select range as item, 0.1 + range * {{ env_var('DAY') }} / 1e15 as mean from range(3)"),
    "models/by_expression.sql": log("unique_key='lower(state)'", f"select 'SP' as state, {DAY}"),
    "models/by_time.sql": log("event_time='sold_on', pre_hook='{% if is_incremental() %} delete from {{ this }} {% endif %}'", f"select date '2018-01-01' as sold_on, {DAY}"),
    "models/analyzed.sql": f"{{{{ config(materialized='table', post_hook='analyze {{{{ this }}}}') }}}} select {DAY}",
    "models/reads_another.sql": log("event_time=2018", f"select day {PRICES}"),
    "snapshots/closes_rows.yml": snapshot("closes_rows"),
    "snapshots/tagged_versions.yml": snapshot("tagged_versions"),
    "snapshots/pruned_versions.yml": snapshot("pruned_versions", "post_hook: '{{ prune_closed() }}', snapshot_meta_column_names: {dbt_scd_id: version_id}"),
}  # fmt: skip
AFTER = {
    "macros/hooks.sql": macros(
        prune="delete from {{ this }}",
        prune_two="delete from {{ this }} where day = 2 and item < 2",
        prune_a_twin="delete from {{ this }} where rowid = (select min(rowid) from {{ this }} where day = 1 having count(*) = 2)",
        prune_closed="delete from {{ this }} where seller_city = 'city 1'",
        blank="update {{ this }} set items = null where day = 1",
    ),
    "models/prices.sql": f"select {DAY}, 5 as cost, 10.49 as whole, 10 as cents",
    "models/all_renamed.sql": "{{ config(materialized='table') }} select 3 as other from range(5)",
    "models/marts/moved.sql": BEFORE["models/marts/logs/moved.sql"],
    "models/to_view.sql": f"select {DAY}",
    "models/another.sql": "{{ config(post_hook=['delete from analytics.without_model where day = 1', 'drop table if exists analytics.dropped']) }} select 1",
    "models/tagged.yml": "models: [{name: tagged, config: {tags: new}}]",
    "models/other_case.sql": "{{ config(materialized='table') }} select range as DAY from range(3)",
    "snapshots/tagged_versions.yml": snapshot("tagged_versions", "tags: new"),
}  # fmt: skip
COMMENTED = ["by_expression", "by_key", "edited_and_pruned", "noisy", "to_cents"]
DELETED = ["models/marts/logs/moved.sql", "models/without_model.sql", "models/dropped.sql"]

LOSSES = {
    "by_variable": "removed 1 of its 2 rows",
    "pruned": "removed or changed 2 of its 2 rows",
    "grows": "removed or changed 2 of its 3 rows",
    "twins": "removed or changed 1 of its 4 rows",
    "blanked": "removed or changed 1 of its 2 rows",
    "quoted_key": "removed 2 of its 6 rows",
    "synced": "removed its column price",
    "synced_by_key": "removed its column price",
    "synced_and_pruned": "removed or changed 2 of its 2 rows, and removed its column price",
    "to_whole": "removed or changed 2 of its 2 rows",
    "all_renamed": "removed its column day",
    "moved": "removed or changed 2,468 of its 2,468 rows",
    "to_view": "removed its 2 rows, since it is no longer a table",
    "edited_and_pruned": "removed or changed 2 of its 2 rows",
    "without_model": "removed or changed 1 of its 2 rows",
    "dropped": "removed its 2 rows, since it is no longer a table",
    "pruned_versions": "removed 1 of its 21 rows",
}
UPDATES = {"by_expression": 1, "by_key": 1, "noisy": 2, "other_case": 0, "tagged": 0, "tagged_versions": 1, "to_cents": 0}  # fmt: skip
ORDINARY_WORK = {"analyzed": 1, "by_time": 1, "closes_rows": 22, "reads_another": 3, "stays": 3}


def test_each_loss_is_copied_once_and_described_and_ordinary_work_is_not(project, warehouse, data):
    def refreshed(day):
        with edited(data, "sellers") as sellers:
            sellers[0]["seller_city"] = f"city {day}"
        result = refresh(data, warehouse, project=project, env={"DAY": str(day)})
        assert_succeeded(result)
        return result

    write_all(project, BEFORE)
    add_settings(project, "logs: {+materialized: incremental}")
    replace_in(project / "dbt_project.yml", "vars:\n", "vars:\n  log_key: [state, day]\n")
    assert [refreshed(day).stderr for day in (1, 2)] == ["", ""]
    assert set_aside(warehouse) == {}
    old_rows = rows_of(warehouse, [*LOSSES, *UPDATES])

    write_all(project, AFTER)
    for file in (f"models/{name}.sql" for name in COMMENTED):
        write_all(project, {file: BEFORE[file] + " /* a comment */"})
    for file in DELETED:
        (project / file).unlink()
    replace_in(project / "dbt_project.yml", "[state, day]", "state")
    result = refreshed(3)

    assert (losses(result), updates(result)) == (LOSSES, UPDATES)
    assert set_aside(warehouse) == old_rows
    assert len(relations(warehouse, "set_aside")) == len(old_rows)
    assert {name: len(query(warehouse, f"from {name}")) for name in ORDINARY_WORK} == ORDINARY_WORK

    assert refreshed(4).stderr == ""
    assert len(relations(warehouse, "set_aside")) == len(old_rows)


def test_a_rebuilt_table_of_the_same_size_is_never_said_to_have_lost_nothing(project, warehouse):
    sales = "select {{ env_var('MONTH') }} as month, range as seller_id from range(3)"
    table = "{{ config(materialized='table', post_hook='analyze {{ this }}') }}"
    january = {
        "models/expression.sql": log("""unique_key="month || '-' || seller_id" """, sales),
        "models/new_column.sql": log("unique_key=['month', 'seller_id']", sales),
        "models/new_part.sql": log("unique_key='month'", sales),
        "models/function.sql": log("unique_key='hash(seller_id)'", sales.replace("as month", "as hash")),
        "models/counted.sql": table + sales,
    }  # fmt: skip
    with_id = f"select *, month || '-' || seller_id as id from ({sales})"
    february = {
        "models/new_column.sql": log("unique_key='id'", with_id),
        "models/new_part.sql": log("unique_key=['month', 'id']", with_id),
        "models/counted.sql": table + with_id,
    }
    write_all(project, january)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project, env={"MONTH": "1"}))
    write_all(project, february)
    result = refresh(SAMPLE, warehouse, "--full-refresh", project=project, env={"MONTH": "2"})

    assert losses(result) == {
        "expression": "removed 3 of its 3 rows",
        "new_column": "removed or changed 3 of its 3 rows",
        "new_part": "removed 3 of its 3 rows",
    }
    assert updates(result) == {"function": 3}
    assert re.search("analytics.counted .* removed or changed 3 of its 3 rows", result.stdout)
    assert set_aside(warehouse)["analytics_expression"] == [(1, 0), (1, 1), (1, 2)]


def test_a_table_that_is_meant_to_lose_rows_can_do_without_copies(project, warehouse, other_data):
    def refreshed(day, data=SAMPLE, *options):
        result = refresh(data, warehouse, *options, project=project, env={"DAY": str(day)})
        assert_succeeded(result)
        return result

    no_copies = "{{ config(meta={'keep_copies': false}) }}"
    models = {
        "recent": log("post_hook='delete from {{ this }} where day < {{ env_var(\"DAY\") }}'"),
        "open_orders": log("unique_key='id', post_hook='delete from {{ this }} where id < {{ env_var(\"DAY\") }}'", "select range as id from range(9)"),
        "analyzed": "{{ config(materialized='table', post_hook='analyze {{ this }}') }} from range(9 - {{ env_var('DAY') }})",
    }  # fmt: skip
    write_all(project, {f"models/{name}.sql": code for name, code in models.items()})
    write_all(project, {"models/by_hand.sql": no_copies + log()})
    execute(warehouse, "create table analytics.by_hand as select 7 as day")
    refreshed(1)
    assert set_aside(warehouse) == {"analytics_by_hand": [(7,)]}
    assert losses(refreshed(2)).keys() == models.keys()

    entries = ", ".join(
        f"{{name: {name}, config: {{meta: {{keep_copies: false}}}}}}" for name in models
    )
    write_all(project, {"models/no_copies.yml": f"models: [{entries}]"})
    result = refreshed(3, SAMPLE, "--full-refresh")
    assert (result.stderr, "set_aside" in result.stdout) == ("", False)
    assert len(relations(warehouse, "set_aside")) == 4

    assert refreshed(4, other_data).stdout.count("it is history of the sample") == 4


def test_the_warnings_way_to_stop_copies_works_in_each_kind_of_file(project, warehouse):
    def refreshed(advice):
        for file, code in files.items():
            write_all(project, {file: code.replace("HERE", advice.get(Path(file).stem, ""))})
        result = refresh(SAMPLE, warehouse, project=project)
        assert_succeeded(result)
        return result

    # Each hook deletes the rows of the refresh before.
    prune = "delete from {{ this }} where rowid < (select max(rowid) from {{ this }})"
    hook = f"post_hook='{prune}'"
    changes = "strategy='check', check_cols='all', unique_key='id'"
    files = {
        "models/now.sql": "select 1 as id, now()::timestamp as seen_at",
        "models/in_sql.sql": log(f"{hook}, meta={{'owner': 'me'}}", "HERE from {{ ref('now') }}"),
        "models/in_python.py": "def model(dbt, session):\n    HERE\n    dbt.config(materialized='incremental')\n    return dbt.ref('now')",
        "models/python.yml": f"models: [{{name: in_python, config: {{post_hook: '{prune}'}}}}]",
        "snapshots/in_block.sql": f"{{% snapshot in_block %}} {{{{ config({hook}, {changes}) }}}} HERE from {{{{ ref('now') }}}} {{% endsnapshot %}}",
        "snapshots/in_yaml.yml": f"snapshots: [{{name: in_yaml, relation: ref('now'), config: {{unique_key: id, strategy: check, check_cols: all, post_hook: '{prune}', HERE}}}}]",
    }  # fmt: skip
    refreshed({})
    way = r"Warning from analytics.(\w+):.*\n.*\n.* is meant to lose rows, .*?: (.*)"
    advice = dict(re.findall(way, refreshed({}).stderr))
    assert sorted(advice) == ["in_block", "in_python", "in_sql", "in_yaml"]

    result = refreshed(advice)
    assert (result.stderr, "set_aside" in result.stdout) == ("", False)


def test_a_note_does_not_vouch_for_what_plain_dbt_did(project, warehouse):
    database = shutil.copy(warehouse, project)
    write_all(project, {"models/log.sql": log("", "select 1 as a")})
    assert_succeeded(refresh(SAMPLE, database, project=project))
    write_all(project, {"models/log.sql": log("post_hook='truncate {{ this }}'", "select 1 as a")})
    assert_succeeded(dbt(project, "run", "--select=log"))

    assert updates(refresh(SAMPLE, database, project=project)) == {"log": 0}


def test_a_log_is_compared_in_less_memory_than_its_values_take(project, warehouse):
    columns = ", ".join(f"repeat('x', 200) as text_{number}" for number in range(10))
    rows = "{{ 0 if is_incremental() else 60000 }}"
    write_all(project, {"models/wide.sql": log("", f"select range, {columns} from range({rows})")})
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    limit = "set memory_limit = '100MB'; set max_temp_directory_size = '0MB'; set threads = 2"
    add_to_project(project, f'on-run-start: "{limit}"\n')
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))


@posix_only
def test_no_program_can_write_once_the_old_rows_have_been_read(project, warehouse):
    write_all(project, {"models/log.sql": log("unique_key='a'", "select 1 as a")})
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    process = paused_refresh(SAMPLE, warehouse, project=project)
    with pytest.raises(duckdb.IOException, match="lock"):
        duckdb.connect(warehouse)
    assert_succeeded(finish(process))
