"""A totals row or a footer in an owner's file is refused, and real data has a way out."""

import re

import pytest
from commands import assert_refused, assert_succeeded, refresh
from projects import copy_with_sample, declare, refresh_and_connect
from support import edited, problems, query, replace_in, write

SALES = {"month": "date", "town": "text", "type": "keyword", "code": "id", "note": "comment", "value": "money"}  # fmt: skip
REAL_ROW = {"month": "2018-01", "town": "Santos", "type": "a", "code": "b", "note": "c", "value": "1"}  # fmt: skip
TOTALS = [
    "Total", "TOTAIS", "Sub-total", "Grand Total", "Total geral:", "** Totaux **", "Total: Account",
    "Subtotal South", "SubTotal Bikes", "SP Total", "SP\xa0total\xa0", "Sous-total Sud", "Subtotais",
    "Somme totale", "São Paulo (totals)", "Grand total: 1.200", "total_geral", "Total\n2018", "Total Express",
]  # fmt: skip
WEAK_SIGNS = ["Contagem", "Sum", "Soma:", "(10 rows)", "Fonte: IBGE", "Exported on 2018-10-17", "Average", "MÉDIA", "Media geral", "Moyenne générale: 15"]  # fmt: skip


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project, data = copy_with_sample(tmp_path_factory.mktemp("totals"))
    write(data / "sales.csv", f"name,{','.join(SALES)}\n#REF!,{','.join(REAL_ROW.values())}\n")
    declare(project, "sales", SALES, not_totals=["campaign\xa0TOTAL"])
    with refresh_and_connect(project, data) as connection:
        yield connection


def faults(connection, column, *labels):
    """The problem of each row, by its label. The file's first column, name, is not declared."""
    values = {"name": "'x'", **{name: f"'{value}'" for name, value in REAL_ROW.items()}}
    values[column] = "unnest(?)"
    select_list = ", ".join(f'{value} as "{name}"' for name, value in values.items())
    connection.execute(f"create or replace table raw.sales as select {select_list}", [labels])
    found = connection.execute(
        "select column_name, value, problem from analytics.input_problems where file_name = 'sales.csv'"
    ).fetchall()
    assert [name for name, _, _ in found] == [column] * len({value for _, value, _ in found})
    return {value: problem for _, value, problem in found}


@pytest.mark.parametrize("column", ["name", "town", "type", "code"])
def test_a_total_is_a_fault_in_any_row_and_any_label(built, column):
    found = faults(built, column, "Santos", *TOTALS)
    assert sorted(found) == sorted(TOTALS)
    assert all(problem.startswith("a totals row; delete it") for problem in found.values())


def test_other_words_comments_and_listed_labels_are_data(built):
    words = ["Totalândia", "Totality", "Teetotal", "A total mess", "TOTAL123", "Sumé"]
    assert faults(built, "name", *WEAK_SIGNS, *words, "Campaign  Total ") == {}
    assert faults(built, "note", *TOTALS) == {}
    assert faults(built, "name", "Contagem") == {}
    assert faults(built, "town", "Santos", "Contagem") == {}


def test_an_entry_excuses_only_a_whole_label(built):
    longer = ["My Campaign Total", "Campaign Total Total", "Total"]
    assert sorted(faults(built, "name", "Campaign Total", *longer)) == sorted(longer)


@pytest.mark.parametrize("label", WEAK_SIGNS)
def test_a_weak_sign_of_a_footer_counts_in_the_last_row(built, label):
    [(value, problem)] = faults(built, "name", "Santos", label).items()
    assert value == label
    assert "not_totals: ['campaign\xa0TOTAL', " in problem


@pytest.mark.parametrize(
    ("label", "cost", "column"),
    [
        ("Total Express", 2, "name"),
        ("Total: Zoé's [#1], ltda " + "x" * 80, 2, "name"),
        ("Contagem", 2, "name"),
        ("No", 3, "cost"),
    ],
)
def test_the_line_in_the_message_lets_a_real_label_pass(
    project, data, warehouse, label, cost, column
):
    write(data / "carriers.csv", "name,cost\n" + "Correios,1\n" * 3 + f'"{label}",{cost}\n')
    declare(project, "carriers", {"name": "text", "cost": "money"})
    result = refresh(data, warehouse, project=project)
    assert_refused(result, f"carriers.csv, column {column}", "delete it", "row 4")

    line = re.search(r"not_totals: \[.*\]", result.stderr)[0]
    replace_in(project / "models" / "sources.yml", '"carriers.csv"', f'"carriers.csv", {line}')
    assert_succeeded(refresh(data, warehouse, project=project))
    assert query(warehouse, "from stg_carriers") == [("Correios", 1)] * 3 + [(label, cost)]


@pytest.mark.parametrize("column", ["remark", "rowid"])
def test_remarks_in_the_first_column_pass_as_comments(project, data, warehouse, column):
    write(data / "calls.csv", f"{column},agent\nGarantia total,Ana\nMédia,Rui\n")
    declare(project, "calls", {column: "text", "agent": "text"})
    assert_refused(refresh(data, warehouse, project=project), "Garantia total", "kind: comment")

    replace_in(
        project / "models" / "sources.yml",
        f'"{column}", "config": {{"meta": {{"kind": "text"',
        f'"{column}", "config": {{"meta": {{"kind": "comment"',
    )
    assert_succeeded(refresh(data, warehouse, project=project))
    assert query(warehouse, "from stg_calls") == [("Garantia total", "Ana"), ("Média", "Rui")]


@pytest.mark.parametrize("padding", ["", ","], ids=["as pandas saves it", "after a blank column"])
def test_a_first_column_without_a_name_has_labels_too(project, data, warehouse, padding):
    lines = [",cost", "Santos,10", "Rio,20", "Total,30"]
    write(data / "costs.csv", "".join(f"{padding}{line}\n" for line in lines))
    declare(project, "costs", {"cost": "money"})
    result = refresh(data, warehouse, project=project)
    assert_refused(result, "costs.csv, column unnamed", "a totals row", 'row 3: "Total"')


def test_the_message_stays_short_for_a_file_full_of_subtotals(data, emptied):
    with edited(data, "sellers") as sellers:
        sellers += [{"seller_id": f"{n} Total", "seller_state": "SP"} for n in range(500)]
    lines = problems(data, emptied).splitlines()
    assert len(lines) == 41
    assert lines[-1].endswith("has more problems, in 480 rows.")
