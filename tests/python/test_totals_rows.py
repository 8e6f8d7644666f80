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


def refusal_of(result, table):
    """The first problem of one file, with its rows."""
    return re.search(rf"(?m)^{table}\.csv, .*(\n    .*)*", result.stderr)[0]


@pytest.mark.small_project(checks_files=True)
def test_the_line_in_the_message_lets_a_real_label_pass(project, data, warehouse):
    last_rows = {
        "word": ("Total Express", 2, "name"),
        "signs": ("Total: Zoé's [#1], ltda " + "x" * 80, 2, "name"),
        "footer": ("Contagem", 2, "name"),
        "sum": ("No", 3, "cost"),
    }
    for table, (label, cost, _) in last_rows.items():
        write(data / f"{table}.csv", "name,cost\n" + "Correios,1\n" * 3 + f'"{label}",{cost}\n')
        declare(project, table, {"name": "text", "cost": "money"})
    result = refresh(data, warehouse, project=project)
    assert_refused(result)
    for table, (_, _, column) in last_rows.items():
        refusal = refusal_of(result, table)
        assert re.search(f"column {column}.*delete it.*\n *row 4", refusal), refusal
        line = re.search(r"not_totals: \[.*\]", refusal)[0]
        replace_in(project / "models" / "sources.yml", f'"{table}.csv"', f'"{table}.csv", {line}')

    assert_succeeded(refresh(data, warehouse, project=project))
    for table, (label, cost, _) in last_rows.items():
        assert query(warehouse, f"from stg_{table}") == [("Correios", 1)] * 3 + [(label, cost)]


@pytest.mark.small_project(checks_files=True)
def test_remarks_in_the_first_column_pass_as_comments(project, data, warehouse):
    columns = {"calls": "remark", "visits": "rowid"}
    for table, column in columns.items():
        write(data / f"{table}.csv", f"{column},agent\nGarantia total,Ana\nMédia,Rui\n")
        declare(project, table, {column: "text", "agent": "text"})
    result = refresh(data, warehouse, project=project)
    assert_refused(result)
    for table, column in columns.items():
        assert re.search("(?s)kind: comment.*Garantia total", refusal_of(result, table))
        kind = f'"{column}", "config": {{"meta": {{"kind": '
        replace_in(project / "models" / "sources.yml", kind + '"text"', kind + '"comment"')

    assert_succeeded(refresh(data, warehouse, project=project))
    rows = [("Garantia total", "Ana"), ("Média", "Rui")]
    assert [query(warehouse, f"from stg_{table}") for table in columns] == [rows, rows]


@pytest.mark.small_project(checks_files=True)
def test_a_first_column_without_a_name_has_labels_too(project, data, warehouse):
    lines = [",cost", "Santos,10", "Rio,20", "Total,30"]
    paddings = {"from_pandas": "", "after_a_blank_column": ","}
    for table, padding in paddings.items():
        write(data / f"{table}.csv", "".join(f"{padding}{line}\n" for line in lines))
        declare(project, table, {"cost": "money"})
    result = refresh(data, warehouse, project=project)
    assert_refused(result)
    for table in paddings:
        refusal = refusal_of(result, table)
        assert re.search('column unnamed.*a totals row.*\n *row 3: "Total"', refusal), refusal


def test_the_message_stays_short_for_a_file_full_of_subtotals(data, emptied):
    with edited(data, "sellers") as sellers:
        sellers += [{"seller_id": f"{n} Total", "seller_state": "SP"} for n in range(500)]
    lines = problems(data, emptied).splitlines()
    assert len(lines) == 41
    assert lines[-1].endswith("has more problems, in 480 rows.")
