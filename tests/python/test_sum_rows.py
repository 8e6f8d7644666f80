"""A row of an owner's file whose number is the sum of the others is refused, with any label."""

import re

import pytest
from commands import assert_refused, assert_succeeded, refresh
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import copy_with_sample, declare, refresh_and_connect
from support import write

KINDS = {"units": "integer", "value": "money", "rate": "number"}


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    project, data = copy_with_sample(tmp_path_factory.mktemp("sums"))
    write(data / "sales.csv", f"name;{';'.join(KINDS)}\nSantos;1;1;1\n")
    kinds = {"name": {"required": False}, **KINDS}
    declare(project, "sales", kinds, decimal_mark=",", not_totals=["São Paulo"])
    with refresh_and_connect(project, data) as connection:
        yield connection


def faults(connection, columns, rows):
    """The number and the problem of each row at fault. `rows` is as in "a=1|b=2"."""
    names, numbers = zip(*(row.split("=") for row in rows.split("|")), strict=True)
    connection.execute("create or replace table raw.sales as from raw.sales limit 0")
    connection.execute(
        f"insert into raw.sales (name, {', '.join(columns)}) "
        f"select unnest($1) {', unnest($2)' * len(columns)}",
        [names, numbers],
    )
    listed = "select row_number, problem from analytics.input_problems"
    return connection.execute(f"{listed} where file_name = 'sales.csv' order by all").fetchall()


@pytest.mark.parametrize("column", KINDS)
@pytest.mark.parametrize(
    ("rows", "numbers"),
    [
        ("a=10|b=20|c=15|Gesamt=45", [4]),
        ("All=45|a=10|b=20|c=15", [1]),
        ("a=10|b=20|=30", [3]),
        (" =30|a=10|b=20", [1]),
        ("a=10|b=20|NULL=30", [3]),
        ("title=|All=45|a=10|b=20|c=15", [2]),
        ("a=10|b=20|c=15|All=45|note=NA", [4]),
        ("a=5.000|b=3.000|c=2.001|All=10.000", [4]),
        ("a=5.000|b=3.000|c=2.002|All=10.000", []),
        ("a=1|b=2|c=3", []),
        ("a=1|b=0|c=2|d=|e=3", []),
        ("a=7|b=0|=7", []),
        ("=0|=0|=0|=0", []),
        ("a=10|b=45|c=20|d=15", []),
        ("a=10|b=20|c=15|SÃO  PAULO=45", []),
        ("a=10|b=20|c=15|São Paulo e Rio=45", [4]),
        ("a=10|b=20|c=15|Soma=45|Média=15", [5]),
    ],
)
def test_which_rows_are_refused(connection, column, rows, numbers):
    assert [number for number, _ in faults(connection, [column], rows)] == numbers


@pytest.mark.parametrize(
    "rows", ["a=0|b=500|c=-200|d=-300|e=0", "a=0|b=500|c=-200|d=-100|e=-200|f=0"]
)
def test_a_zero_doubles_nothing(connection, rows):
    assert faults(connection, ["rate"], rows) == []


@pytest.mark.parametrize("label", ["All", "Total", "Soma"])
def test_a_row_with_many_signs_is_listed_once(connection, label):
    [(_, problem)] = faults(connection, KINDS, f"a=10|b=20|c=15|{label}=45")
    assert f"not_totals: [São Paulo, {label}]" in problem


@settings(max_examples=25)
@given(st.lists(st.integers(-(10**8), 10**8).filter(bool), min_size=2, max_size=30).filter(sum))
def test_any_amounts_with_an_autosum_below_are_refused(connection, cents):
    rows = [f"a={amount / 100:.2f}" for amount in cents] + [f"={sum(cents) / 100:.2f}"]
    found = faults(connection, ["rate"], "|".join(rows).replace(".", ","))
    assert len(rows) in dict(found)


@pytest.mark.small_project(checks_files=True)
def test_a_refresh_refuses_an_autosum_and_offers_no_entry(project, data, warehouse):
    last_rows = {"costs": ",,39.75", "noted": ",Valor total:,39.75"}
    for table, last_row in last_rows.items():
        write(data / f"{table}.csv", f"town,note,cost\nSantos,a,10.50\nRio,b,29.25\n{last_row}\n")
        declare(project, table, {"town": "text", "cost": "money"})
    result = refresh(data, warehouse, project=project)
    assert_refused(result)
    for table in last_rows:
        refusal = f'{table}.csv, column cost.*the sum of the others.*\n *row 3: "39.75"'
        assert re.search(refusal, result.stderr), result.stderr
    assert "not_totals" not in result.stderr


@pytest.mark.small_project(checks_files=True)
def test_a_key_is_no_amount_alone_or_beside_one(project, data, warehouse):
    for table, kinds in {"alone": {}, "beside": {"fee": "money"}}.items():
        write(data / f"{table}.csv", "instalments,fee\n1,0\n2,4\n3,5\n6,7\n12,9\n")
        declare(project, table, {"instalments": "integer", **kinds}, key=["instalments"])
    assert_succeeded(refresh(data, warehouse, project=project))
