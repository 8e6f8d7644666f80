"""Whatever makes history smaller, its old rows are kept, and the refresh says what was lost."""

import re

import duckdb
import pytest
from commands import assert_succeeded, finish, paused_refresh, refresh
from projects import add_settings
from support import SAMPLE, edited, posix_only, query, relations, replace_in, set_aside, write_all

pytestmark = [pytest.mark.quick, pytest.mark.small_project]

DAY = "{{ env_var('DAY') }} as day"
PRICES = "from {{ ref('prices') }}"
SNAPSHOT = "snapshots: [{name: closes_rows, relation: ref('dim_sellers'), config: {unique_key: seller_id, strategy: check, check_cols: all}}]"


def log(settings="", select=f"select {DAY}"):
    return f"{{{{ config(materialized='incremental', {settings}) }}}} {select}"


def macro(name, sql):
    return f"{{% macro {name}() %}} {sql} {{% endmacro %}}"


# The project on days 1 and 2, and the files that are different on day 3.
BEFORE = {
    "models/by_variable.sql": log("unique_key=var('log_key')", f"select 'SP' as state, {DAY}"),
    "models/pruned.sql": log("post_hook='{{ prune() }}'"),
    "macros/prune.sql": macro("prune", "delete from {{ this }} where day < 0"),
    "models/prices.sql": f"select {DAY}, 5 as price",
    "models/synced.sql": log("on_schema_change='sync_all_columns'", PRICES),
    "models/synced_by_key.sql": log("on_schema_change='sync_all_columns', unique_key='state'", f"select 'SP' as state, * {PRICES}"),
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
    "models/reads_another.sql": log("", f"select day {PRICES}"),
    "snapshots/closes_rows.yml": SNAPSHOT,
}  # fmt: skip
AFTER = {
    "macros/prune.sql": macro("prune", "delete from {{ this }}"),
    "models/prices.sql": f"select {DAY}, 5 as cost",
    "models/all_renamed.sql": "{{ config(materialized='table') }} select 3 as other from range(5)",
    "models/marts/moved.sql": BEFORE["models/marts/logs/moved.sql"],
    "models/to_view.sql": f"select {DAY}",
    "models/edited_and_pruned.sql": BEFORE["models/edited_and_pruned.sql"] + " where true",
    "models/another.sql": "{{ config(post_hook=['delete from analytics.without_model where day = 1', 'drop table if exists analytics.dropped']) }} select 1",
    "models/tagged.yml": "models: [{name: tagged, config: {tags: new}}]",
    "models/other_case.sql": "{{ config(materialized='table') }} select range as DAY from range(3)",
}  # fmt: skip
DELETED = ["models/marts/logs/moved.sql", "models/without_model.sql", "models/dropped.sql"]

LOSSES = {
    "by_variable": "removed or changed 2 of its 2 rows",
    "pruned": "removed or changed 2 of its 2 rows",
    "synced": "removed its column price",
    "synced_by_key": "removed or changed 1 of its 1 row, and removed its column price",
    "all_renamed": "removed or changed 2 of its 2 rows, and removed its column day",
    "moved": "removed or changed 2,468 of its 2,468 rows",
    "to_view": "removed its 2 rows, since it is no longer a table",
    "edited_and_pruned": "removed or changed 2 of its 2 rows",
    "without_model": "removed or changed 1 of its 2 rows",
    "dropped": "removed its 2 rows, since it is no longer a table",
}
NO_LOSSES = ["other_case", "tagged"]
ORDINARY_WORK = ["by_key", "closes_rows", "reads_another", "stays"]


def rows_of(database, names):
    return {f"analytics_{name}": query(database, f"from {name} order by all") for name in names}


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
    old_rows = rows_of(warehouse, [*LOSSES, *NO_LOSSES])

    write_all(project, AFTER)
    for file in DELETED:
        (project / file).unlink()
    replace_in(project / "dbt_project.yml", "[state, day]", "state")
    result = refreshed(3)

    assert set_aside(warehouse) == old_rows
    assert len(relations(warehouse, "set_aside")) == len(old_rows)
    warning = r"Warning from analytics.(\w+): this build (.*)\.\n    Copied the table analytics.\1 to set_aside"
    assert dict(re.findall(warning, result.stderr)) == LOSSES
    note = r"Copied the table analytics.(\w+) to .* All its rows are still there"
    assert re.findall(note, result.stdout) == NO_LOSSES
    sizes = [len(rows) for rows in rows_of(warehouse, ORDINARY_WORK).values()]
    assert sizes == [1, 22, 3, 3]

    assert refreshed(4).stderr == ""
    assert len(relations(warehouse, "set_aside")) == len(old_rows)


@posix_only
def test_no_program_can_write_once_the_old_rows_have_been_read(project, warehouse):
    write_all(project, {"models/log.sql": log("", "select 1 as a")})
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    process = paused_refresh(SAMPLE, warehouse, project=project)
    with pytest.raises(duckdb.IOException, match="lock"):
        duckdb.connect(warehouse)
    assert_succeeded(finish(process))
