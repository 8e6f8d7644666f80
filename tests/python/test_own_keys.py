"""The key of an owner's file needs a value, and tells rows apart under any column name."""

import pytest
from commands import assert_refused, assert_succeeded, refresh
from projects import copy_with_sample, declare, refresh_and_connect
from support import query, replace_in, write

NAMES = ["row_number", "file_name", "row_key", "value", "known", "part_1", "rowid", "_date_order"]
OPTIONAL_REGION = {"month": "date", "region": {"required": False}, "target": "money"}


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    project, data = copy_with_sample(tmp_path_factory.mktemp("keys"))
    write(data / "clicks.csv", "Day,Clicks\n2018-01-01,10\n")
    declare(project, "clicks", {"Day": "date", "Clicks": "integer"}, key=["Day"])
    write(data / "goals.csv", "month,region,target\n2018-01,,100\n")
    declare(project, "goals", OPTIONAL_REGION, key=["month", "region"])
    for number, name in enumerate(NAMES):
        write(data / f"named_{number}.csv", f"{name},day\n7,2018-01-01\n8,2018-01-01\n")
        declare(project, f"named_{number}", {name: "integer", "day": "date"}, key=[name, "day"])
    write(data / "links.csv", f"{','.join(NAMES)}\n{','.join('7' * len(NAMES))}\n")
    links = {name: {"found_in": f"named_{number}"} for number, name in enumerate(NAMES)}
    declare(project, "links", links)
    with refresh_and_connect(project, data) as connection:
        yield connection


def faults(connection, table, *rows):
    """The row's number, the value and the problem of each fault in a file of these rows."""
    connection.execute(f"create or replace table raw.{table} as from raw.{table} limit 0")
    connection.executemany(
        f"insert into raw.{table} values ({', '.join('?' * len(rows[0]))})", rows
    )
    listed = "select row_number, value, problem from analytics.input_problems"
    return connection.execute(f"{listed} where file_name = '{table}.csv' order by all").fetchall()


def test_a_total_with_a_blank_key_is_refused(connection):
    rows = [(None, "30"), ("2018-01-01", "10"), ("2018-01-02", "20")]
    [(number, _, problem)] = faults(connection, "clicks", *rows)
    assert number == 1
    assert "a key needs a value" in problem


def test_a_blank_part_of_a_key_may_be_allowed_but_not_repeated(connection):
    rows = [("2018-01", None, "100"), ("2018-01", "SP", "1"), ("2018-02", None, "1")]
    assert faults(connection, "goals", *rows) == []
    repeated = "the same key is on more than one row"
    assert faults(connection, "goals", *rows, ("01/2018", " N/A", "100")) == [
        (number, "2018-01-01 + ", repeated) for number in (1, 4)
    ]


def test_two_unreadable_values_are_not_called_the_same_key(connection):
    found = faults(connection, "goals", ("2018-01", "#REF!", "1"), ("2018-01", "#NOME?", "1"))
    assert [value for _, value, _ in found] == ["#REF!", "#NOME?"]


@pytest.mark.parametrize("name", NAMES)
def test_a_column_of_a_key_may_have_any_name(connection, name):
    table = f"named_{NAMES.index(name)}"
    rows = [("7", "2018-01-01"), ("8", "2018-01-01")]
    assert [row[0] for row in faults(connection, table, *rows, rows[0])] == [1, 3]
    assert faults(connection, table, *rows) == []
    assert connection.execute(f"select {name} from analytics.stg_{table}").fetchall() == [
        (7,),
        (8,),
    ]


def test_a_linked_column_may_have_any_name(connection):
    found = faults(connection, "links", ["7"] * len(NAMES), ["9"] * len(NAMES))
    assert [row[:2] for row in found] == [(2, "9")] * len(NAMES)


@pytest.mark.small_project(checks_files=True)
def test_without_a_key_the_first_column_needs_a_value_unless_it_says_otherwise(
    project, data, warehouse
):
    rows = "SE,SP,410\nSE,RJ,220\n,,630\nS,PR,130\nS,SC,90\n,,220\n,,850\n"
    write(data / "costs.csv", f"region,state,cost\n{rows}")
    declare(project, "costs", {"region": "text", "state": "state", "cost": "money"})
    result = refresh(data, warehouse, project=project)
    assert_refused(result, "costs.csv, column region", "3 rows", "required: false")
    assert "key" not in result.stderr

    region = '"region", "config": {"meta": {'
    replace_in(project / "models" / "sources.yml", region, region + '"required": false, ')
    write(data / "costs.csv", "region,state,cost\nSE,SP,410\n,RJ,220\n")
    assert_succeeded(refresh(data, warehouse, project=project))
    assert query(warehouse, "select region, cost from stg_costs") == [("SE", 410), (None, 220)]


@pytest.mark.small_project(checks_files=True)
def test_without_a_key_a_row_with_only_undeclared_values_is_not_dropped(project, data, warehouse):
    write(data / "costs.csv", "state,cost\nSP,410\nRJ,\n")
    declare(project, "costs", {"cost": "money"})
    assert_refused(refresh(data, warehouse, project=project), "column cost", "row 2")
