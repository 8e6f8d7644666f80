"""An incremental model with no key does not add the same rows again, unless it says so."""

import re
from datetime import date
from pathlib import Path

import pytest
from commands import assert_refused, assert_succeeded, refresh
from projects import add_package
from support import SAMPLE, query, write_all
from test_history_losses import SYNC, log

pytestmark = pytest.mark.small_project

ITEMS = "from {{ ref('fct_order_items') }}"
EACH_DAY = "select range as day from range(1, {{ env_var('DAY') }} + 1)"
ONE_MORE_TWIN = "select 1 as day from range({{ env_var('DAY') }})"
NEWER = "{% if is_incremental() %} where day > (select max(day) from {{ this }}) {% endif %}"


def refreshed(project, warehouse, day, *options):
    return refresh(SAMPLE, warehouse, *options, project=project, env={"DAY": str(day)})


def doubled(result):
    assert_refused(result, "a unique_key", "materialized='table'", "incremental_strategy='append'")
    fault = r"The model (\w+) in \S+ is incremental and has no unique_key. This refresh adds (\d+) rows? that"
    return {name: int(count) for name, count in re.findall(fault, result.stderr)}


def test_a_mart_that_becomes_incremental_is_refused_and_each_way_out_works(project, warehouse):
    def sales(table):
        return query(warehouse, f"select sum(gross_item_value) from {table}")[0][0]

    ways_out = {
        "models/marts/with_key.sql": log("unique_key='order_id'", ITEMS),
        "models/marts/as_table.sql": "{{ config(materialized='table') }}" + ITEMS,
        "models/marts/appends.sql": log("incremental_strategy='append'", ITEMS),
    }
    write_all(project, dict.fromkeys(ways_out, ITEMS))
    assert_succeeded(refreshed(project, warehouse, 1))
    write_all(project, dict.fromkeys(ways_out, log("", ITEMS)))
    refused = refreshed(project, warehouse, 1)
    assert doubled(refused) == {"with_key": 350, "as_table": 350, "appends": 350}

    write_all(project, ways_out)
    result = refreshed(project, warehouse, 1)
    assert (result.returncode, result.stderr) == (0, "")
    right = sales("fct_order_items")
    assert [sales("with_key"), sales("as_table"), sales("appends")] == [right, right, 2 * right]


def test_one_copy_among_new_rows_is_enough(project, warehouse):
    files = {
        "models/last_day_again.sql": log("", EACH_DAY + NEWER.replace(">", ">=")),
        "models/merges.sql": log("incremental_strategy='merge'", EACH_DAY),
        "models/timed.sql": log("event_time='day', meta={'keep_copies': false}", EACH_DAY),
        "models/odd_values.sql": log("", "select null::date as a, [{'b': 'nan'::double}] as \"c \"\"d\"\"\""),
        "models/retyped.sql": log(SYNC, "select {{ '10' if env_var('DAY') == '1' else '10.00' }} as price"),
        "models/widened.sql": log(SYNC, "select 1 as a {{ ', null::date as b' if env_var('DAY') == '2' }}"),
        "models/in_python.py": "def model(dbt, session):\n    dbt.config(materialized='incremental')\n    return session.sql('select 1 as a')",
    }  # fmt: skip
    write_all(project, files)
    assert_succeeded(refreshed(project, warehouse, 1))
    names = [Path(file).stem for file in files]
    assert doubled(refreshed(project, warehouse, 2)) == dict.fromkeys(names, 1)


def test_honest_models_with_no_key_pass(project, warehouse):
    delete_window = "{% if is_incremental() %} delete from {{ this }} where day >= 1 {% endif %}"
    day = "{{ env_var('DAY') }}"
    by_shop = "incremental_strategy='merge', merge_on_using_columns=['shop']"
    batches = f"event_time='day', begin='{date.today().year - 1}-01-01', batch_size='year'"
    files = {
        "models/newer.sql": log("", f"from ({EACH_DAY}), (select 'twin' from range(2)) {NEWER}"),
        "models/logs_now.sql": log("", "select now() as logged_at, 1 as a"),
        "models/gains_a_day.sql": log(SYNC, "select 1 as a {{ ', 2 as day' if env_var('DAY') == '2' }}"),
        "models/deletes_first.sql": log(f"pre_hook='{delete_window}'", ONE_MORE_TWIN),
        "models/merges.sql": log(f"{by_shop}, meta={{'keep_copies': false}}", f"select 'a' as shop, range >= {day} as is_open from range(2)"),
        "models/today.sql": f"{{{{ config(event_time='day') }}}} select current_date as day from ({ONE_MORE_TWIN})",
        "models/in_batches.sql": log(f"incremental_strategy='microbatch', {batches}", "from {{ ref('today') }}"),
        "models/from_nothing.sql": log("full_refresh=true", ONE_MORE_TWIN),
    }  # fmt: skip
    write_all(project, files)
    add_package(project, {"models/theirs.sql": log("", "select 1 as a")})
    for number in (1, 2):
        result = refreshed(project, warehouse, number)
        assert (result.returncode, result.stderr) == (0, "")
    for file in files:
        size = 4 if file == "models/newer.sql" else 2
        assert len(query(warehouse, f"from {Path(file).stem}")) == size, file


def test_full_refresh_excuses_only_the_tables_that_it_builds_from_nothing(project, warehouse):
    files = {
        "models/rebuilt.sql": log("", ONE_MORE_TWIN),
        "models/kept.sql": log("full_refresh=false", ONE_MORE_TWIN),
    }
    write_all(project, files)
    assert_succeeded(refreshed(project, warehouse, 1))
    assert doubled(refreshed(project, warehouse, 2, "--full-refresh")) == {"kept": 2}

    write_all(project, {"models/kept.sql": log("full_refresh=false", "select 2 as day")})
    result = refreshed(project, warehouse, 2, "--full-refresh")
    assert (result.returncode, result.stderr) == (0, "")
    assert query(warehouse, "from rebuilt") == [(1,), (1,)]
