"""A snapshot stores the values that its query gave, or the refresh is refused."""

import re
from datetime import datetime

import pytest
from commands import assert_refused, assert_succeeded, refresh
from support import SAMPLE, execute, query, write, write_all
from test_history_keys import snapshot

pytestmark = pytest.mark.small_project

OF_SEED = "snapshots: [{name: prices_then, relation: ref('prices'), config: {unique_key: id, strategy: check, check_cols: all}}]"
# A snapshot's value on the first day, and later.
CUT = {
    "zip": ("1001", "'01001'"),
    "time_of_day": ("date '2018-01-01'", "timestamp '2018-01-01 10:30:00'"),
    "decimals": ("1.25::decimal(38, 2)", "1.2549::decimal(38, 4)"),
    "in_a_list": ("[1]", "[1.5]"),
}
FITTING = {
    "to_whole": ("10.49", "11"),
    "to_bigint": ("10", "11::bigint"),
    "whole_cents": ("10", "11.00"),
    "to_double": ("10.49", "11.49::double"),
    "midnight": ("date '2018-01-01'", "timestamp '2018-01-02 00:00:00'"),
    "to_null": ("10", "null"),
    "gains": ("10", "1.5 as added, 10"),
}


def snapshots(values, day):
    def file(name):
        select = f'select 1 as id, {values[name][day]} as "Its value" -- a last comment\n'
        return snapshot(name, "unique_key='id'", select)

    return {f"snapshots/{name}.sql": file(name) for name in values}


def cut_values(result):
    assert_refused(result, "with alter table", "in the query")
    fault = r"The snapshot (\w+) in \S+ has the column (.*) of type (.*), but its query now gives the type (.*)\. The column cannot hold a value such as '(.*)'\."
    return [tuple(found) for found in sorted(re.findall(fault, result.stderr))]


def test_a_value_that_would_be_cut_is_refused_and_both_ways_out_work(project, warehouse):
    seed = project / "seeds" / "prices.csv"
    write(seed, "id,price\n1,10\n")
    write_all(project, snapshots(CUT | FITTING, 0) | {"snapshots/prices_then.yml": OF_SEED})
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    write(seed, "id,price\n1,10.49\n")
    write_all(project, snapshots(CUT | FITTING, 1))
    assert cut_values(refresh(SAMPLE, warehouse, project=project)) == [
        ("decimals", "Its value", "DECIMAL(38,2)", "DECIMAL(38,4)", "1.2549"),
        ("in_a_list", "Its value", "INTEGER[]", "DECIMAL(2,1)[]", "[1.5]"),
        ("prices_then", "price", "INTEGER", "DOUBLE", "10.49"),
        ("time_of_day", "Its value", "DATE", "TIMESTAMP", "2018-01-01 10:30:00"),
        ("zip", "Its value", "INTEGER", "VARCHAR", "01001"),
    ]

    execute(warehouse, "alter table analytics.prices_then alter price type double")
    casts = {name: [f"cast_to_type({later}, {first})"] for name, (first, later) in CUT.items()}
    write_all(project, snapshots(casts, 0))
    for _ in range(2):
        result = refresh(SAMPLE, warehouse, project=project)
        assert (result.returncode, result.stderr) == (0, "")
    assert query(warehouse, "select price from prices_then order by 1") == [(10,), (10.49,)]
    for name in FITTING:
        assert len(query(warehouse, f"from {name}")) == 2, name


def test_dbts_own_columns_must_hold_updated_at(project, warehouse):
    def refreshed(time):
        settings = "strategy='timestamp', unique_key='id', updated_at='changed', snapshot_meta_column_names={'dbt_valid_from': 'Starts'}"
        code = f"{{{{ config({settings}) }}}} select 1 as id, {time} as changed"
        write(project / "snapshots/timed.sql", f"{{% snapshot timed %}} {code} {{% endsnapshot %}}")
        return refresh(SAMPLE, warehouse, project=project)

    def retype(*columns):
        for column in columns:
            execute(warehouse, f"alter table analytics.timed alter {column} type timestamp")

    assert_succeeded(refreshed("date '2018-01-01'"))
    retype("changed")
    later = datetime(2018, 1, 2, 10, 30)
    result = refreshed(f"timestamp '{later}'")
    assert cut_values(result) == [("timed", "Starts", "DATE", "TIMESTAMP", str(later))]

    retype(*re.search(r"types of (\w+), (\w+) and (\w+)", result.stderr).groups())
    for _ in range(2):
        assert_succeeded(refreshed(f"timestamp '{later}'"))
    assert query(
        warehouse, "select starts, dbt_valid_to, dbt_updated_at from timed order by 1"
    ) == [
        (datetime(2018, 1, 1), later, datetime(2018, 1, 1)),
        (later, None, later),
    ]
