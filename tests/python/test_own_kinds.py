"""The kinds that only an owner's file uses, through a staging view and through input_problems."""

import csv
import shutil
from datetime import date

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLE, assert_succeeded, copy_project, refresh, write

KINDS = {"valid_from": "date", "rate": "number", "is_active": "flag"}


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    project = copy_project(tmp_path_factory.mktemp("kinds") / "project")
    data = shutil.copytree(SAMPLE, project / "data")
    with (data / "rates.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([KINDS, ["31/01/2018", "-0.125", "Não"]])
    with (project / "models/sources.yml").open("a", encoding="utf-8") as file:
        file.write(
            "      - name: rates\n        config: {meta: {file: rates.csv}}\n        columns:\n"
        )
        for column, kind in KINDS.items():
            file.write(f"          - {{name: {column}, config: {{meta: {{kind: {kind}}}}}}}\n")
    write(
        project / "models/staging/stg_rates.sql", "{{ typed_source(source('olist_raw', 'rates')) }}"
    )
    assert_succeeded(refresh(data, project / "olist.duckdb", project=project))
    with duckdb.connect(project / "olist.duckdb") as connection:
        yield connection


def read(connection, column, text):
    """The value, or else the problem that is listed for it."""
    connection.execute("begin")
    try:
        connection.execute(f"update raw.rates set {column} = ?", [text])
        return connection.execute(f"select {column} from analytics.stg_rates").fetchone()[0]
    except duckdb.InvalidInputException:
        connection.execute("rollback; begin")
        connection.execute(f"update raw.rates set {column} = ?", [text])
        listed = "select problem from analytics.input_problems where file_name = 'rates.csv'"
        [(problem,)] = connection.execute(listed).fetchall()
        return problem
    finally:
        connection.execute("rollback")


def test_each_has_its_type(connection):
    rows = connection.sql("from analytics.stg_rates")
    assert list(map(str, rows.types)) == ["DATE", "DOUBLE", "INTEGER"]
    assert rows.fetchall() == [(date(2018, 1, 31), -0.125, 0)]


READ = [
    ("valid_from", date(2018, 1, 31), "2018-01-31|31/01/2018|1/31/2018|31.1.2018 00:00|2018-01-31T00:00:00Z|1/31/2018 12:00:00 AM"),
    ("rate", -0.125, "-0.125|-0,125|-.125| -0.12500\xa0|\u22120,125|-1.25e-01|-1,25E-01"),
    ("rate", 3.245, "3.245|+3.245|3,2450"),
    ("rate", 1234.567, "1234,567|1234.567"),
    ("rate", 12, "12|12.|12,0|012"),
    ("is_active", 1, "1|1.0|true|TRUE| Yes |VERDADEIRO|Sim|VRAI|oui"),
    ("is_active", 0, "0|0,0|False|no|FALSO|NÃO|nao|Faux|non"),
    *((column, None, "| |NA|null|#N/A") for column in KINDS),
]  # fmt: skip
REFUSED = [
    ("valid_from", "has a time of day", "2018-01-31 00:00:01|31/01/2018 14:30"),
    ("valid_from", "whether the day or the month comes first", "01/02/2018"),
    ("valid_from", "no such day", "2018-02-30"),
    ("rate", "could mark thousands or decimals", "1,234|-12,345|999,000"),
    ("rate", "not a number", "1,234.5|1.234,5|1.234.567|1 234|12%|R$ 5|1_0|0x10|inf|1.23E+15|--1|5-|.|" + "9" * 400),
    ("is_active", "not 1 or 0", "2|-1|0.5|y|maybe|10"),
]  # fmt: skip


@pytest.mark.parametrize(("column", "value", "texts"), READ)
def test_each_form_gives_the_value(connection, column, value, texts):
    found = {text: read(connection, column, text) for text in texts.split("|")}
    assert found == dict.fromkeys(found, value)


@pytest.mark.parametrize(("column", "problem", "texts"), REFUSED)
def test_what_would_be_a_guess_is_refused_with_its_cause(connection, column, problem, texts):
    for text in texts.split("|"):
        assert problem in str(read(connection, column, text)), text


@given(st.floats(-1e15, 1e15))
def test_a_number_that_python_wrote_reads_back(connection, number):
    assert read(connection, "rate", repr(number)) == number
