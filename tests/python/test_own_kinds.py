"""An owner's values are read exactly or refused, with and without a stated notation."""

from datetime import date
from decimal import Decimal

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import copy_with_sample, declare, refresh_and_connect
from support import write

pytestmark = pytest.mark.quick

KINDS = {kind: kind for kind in ("date", "number", "flag", "integer", "money")}
NUMBERS = ["integer", "money", "number"]
TABLES = {
    "unstated": {},
    "american": {"decimal_mark": ".", "date_order": "month-first"},
    "brazilian": {"decimal_mark": ",", "date_order": "day-first"},
}
REFUSED = "refused"


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    """Its load had --date-order, which must not reach any of these tables."""
    project, data = copy_with_sample(tmp_path_factory.mktemp("kinds"))
    for table, notation in TABLES.items():
        write(data / f"{table}.csv", f"{','.join(KINDS)}\n2018-01-31,-1,Não,2,3\n")
        declare(project, table, {**KINDS, "date": {"kind": "date", "required": False}}, **notation)
    with refresh_and_connect(project, data, "--date-order", "day-first") as connection:
        yield connection


def put(connection, table, kind, texts):
    connection.execute(f"delete from raw.{table}")
    connection.execute(f"insert into raw.{table} ({kind}) select unnest(?)", [texts])


def read(connection, table, kind, *texts):
    """What the staging view gives for a file that has these values."""
    put(connection, table, kind, texts)
    try:
        rows = connection.execute(f"select {kind} from analytics.stg_{table}").fetchall()
    except duckdb.InvalidInputException as error:
        if f"Cannot read raw.{table}.{kind}" not in str(error):
            raise
        return REFUSED
    return [value for (value,) in rows]


def listed(connection, table, kind, *texts):
    """What input_problems says of each value of such a file."""
    put(connection, table, kind, texts)
    problems = (
        f"select value, problem from analytics.input_problems where file_name = '{table}.csv'"
    )
    return dict(connection.execute(problems).fetchall())


def test_each_kind_has_its_type(connection):
    types = map(str, connection.sql("from analytics.stg_unstated").types)
    assert list(types) == ["DATE", "DOUBLE", "INTEGER", "INTEGER", "DECIMAL(18,2)"]


READ = [
    ("unstated", "date", date(2018, 1, 31), "2018-01-31|31/01/2018|1/31/2018|31.1.2018 00:00|2018-01-31T00:00:00Z|1/31/2018 12:00:00 AM"),
    ("unstated", "date", date(2018, 1, 1), "2018-01|2018/01|2018.01|01.2018|01/2018|1/2018|01-2018| 2018-1\xa0"),
    ("unstated", "date", date(2018, 10, 1), "2018.10|10.2018"),
    ("american", "date", date(2018, 12, 1), "2018-12|12/2018|12/1/2018|12-01-2018|2018-12-01"),
    ("unstated", "number", -0.125, "-0.125|-0,125|-.125| -0.12500\xa0|\u22120,125|-1.25e-01|-1,25E-01"),
    ("unstated", "number", 3.245, "3.2450|+3.2450|3,2450|3.245e-00"),
    ("unstated", "number", 1234.567, "1234,567|1234.567|1,234.567|1.234,567|1 234,567"),
    ("unstated", "number", -5, "-R$ 5,00|R$ -5,00|- R$\xa05|\u2212R$5.00|-5,00 R$"),
    ("brazilian", "number", 1250, "R$ 1.250|+R$ 1.250,00"),
    ("unstated", "number", 12, "12|12.|12,0|012"),
    ("unstated", "number", 1045.13, "1,045.13|1.045,13"),
    ("unstated", "number", 14_271_000, "14.271.000|14,271,000|14 271 000"),
    ("unstated", "number", 2_210_000_000_000, "2210000000000"),
    ("american", "number", 3.245, "3.245|+3.245"),
    ("american", "number", -3245, "-3,245|-3,245.0|-3245"),
    ("american", "integer", 1, "1.000|1.0"),
    ("brazilian", "integer", 548_952, "548.952|548952,0|548 952"),
    ("brazilian", "money", 750_000, "750.000|R$ 750.000,00|750000,0000001"),
    ("american", "money", 750, "750.000|750"),
    *(("unstated", kind, 100_000, "1e+05| 1e+05\xa0") for kind in NUMBERS),
    *(("unstated", kind, 15_000_000, "1.5e+07|1,5e+07") for kind in NUMBERS),
    *(("brazilian", kind, 1_230_000_000, "1,23e+09") for kind in NUMBERS),
    *(("brazilian", kind, 1000, "1e+03|1,0e+03") for kind in NUMBERS),
    *(("brazilian", kind, 50_000, "5e+04|5,0e+04") for kind in NUMBERS),
    *(("unstated", kind, 0, "0e+00|0,0e+00|0.00e+00") for kind in NUMBERS),
    ("american", "money", 9_990_000_000_000_000, "9.99e+15"),
    ("american", "number", -2.5e100, "-2.5e+100"),
    ("unstated", "flag", 1, "1|1.0|true|TRUE| Yes |VERDADEIRO|Sim|VRAI|oui"),
    ("unstated", "flag", 0, "0|0,0|False|no|FALSO|NÃO|nao|Faux|non"),
    *(("unstated", kind, None, "| |NA|null|#N/A|.| . ") for kind in KINDS),
]  # fmt: skip
NOT_READ = [
    ("unstated", "date", "has a time of day", "2018-01-31 00:00:01|31/01/2018 14:30"),
    ("unstated", "date", "date_order: day-first, or date_order: month-first", "01/02/2018|2/1/2018"),
    ("american", "date", "contradicts this line of models/sources.yml: date_order: month-first", "13/01/2018|14.1.2018"),
    ("brazilian", "date", "contradicts this line of models/sources.yml: date_order: day-first", "01/13/2018"),
    ("unstated", "date", "no such day", "2018-02-30"),
    ("unstated", "date", "no such month", "2018-13|00/2018|2018.25"),
    ("unstated", "date", "shortens 2018.10 to 2018.1", "2018.1|2018.2"),
    *(("unstated", kind, "zero or no value; write 0, or leave the cell empty", "-|--|\u2014| \u2013 |R$ -") for kind in NUMBERS),
    ("brazilian", "money", "must not be negative; if it may be, give the column the kind number", "-R$ 5,00|R$ -5,00|-5"),
    ("unstated", "date", "not a date in digits", "2018|201801|01/18"),
    ("unstated", "number", 'decimal_mark: ","', "1,234|-12,345|999,000|3.245|+1.250|-R$ 1.250"),
    ("unstated", "money", 'decimal_mark: "."', "750.000|R$ 1,250"),
    ("unstated", "integer", 'decimal_mark: ","', "548.952"),
    ("brazilian", "number", 'contradicts decimal_mark: ","', "1.5|0.125|1,045.13|1,234,567|1234.567|1.234e-05"),
    ("american", "number", 'contradicts decimal_mark: "."', "987,5|0,125|1.045,13|14.271.000"),
    ("brazilian", "money", 'contradicts decimal_mark: ","', "58.90|R$ 1,234.56"),
    ("brazilian", "money", "at most two decimals", "12,345|58.9000015258789"),
    ("american", "integer", "not a whole number", "1.250|1.5"),
    ("unstated", "integer", "too large for an integer, which ends at 2,147,483,647; give the column the kind number", "2210000000000|2.147.483.648"),
    ("brazilian", "money", "too large for money", "1" + "0" * 16),
    ("unstated", "number", "not a number", "1,23,4|1.2.3|12%|1.234%|$5|-R$ -5|- 5|1_0|0x10|inf|1.23E+15|--1|5-|..|-,"),
    *(("unstated", kind, "not a", "1.23E+11|1E+05|1.23457e+06|1.234e+06|12e+05|1e+5|1e05|1e+999") for kind in NUMBERS),
    ("brazilian", "integer", 'contradicts decimal_mark: ","', "1.5e+07"),
    ("unstated", "integer", "not a whole number", "1.5e+00|1,05e+00|1.25e+01"),
    ("unstated", "integer", "too large for an integer", "3e+09"),
    ("unstated", "money", "too large for money", "1e+16|1e+99"),
    ("unstated", "money", "must not be negative", "-1e+05"),
    ("unstated", "number", "too long", "9" * 400),
    ("unstated", "flag", "not 1 or 0", "2|-1|0.5|y|maybe|10"),
]  # fmt: skip


@pytest.mark.parametrize(("table", "kind", "value", "texts"), READ)
def test_each_form_gives_the_value(connection, table, kind, value, texts):
    found = {text: read(connection, table, kind, text) for text in texts.split("|")}
    assert found == {text: [value] for text in found}


@pytest.mark.parametrize(("table", "kind", "problem", "texts"), NOT_READ)
def test_what_would_be_a_guess_is_refused_with_its_cause(connection, table, kind, problem, texts):
    problems = listed(connection, table, kind, *texts.split("|"))
    for text in texts.split("|"):
        assert problem in problems[text], text
        assert read(connection, table, kind, text) == REFUSED, text


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1.250", "987,5", "48.300"], [1250, 987.5, 48300]),
        (["3,218", "3,2511"], [3.218, 3.2511]),
    ],
    ids=["prices", "exchange rates"],
)
def test_other_rows_never_settle_the_decimal_mark(connection, texts, values):
    assert read(connection, "unstated", "number", *texts) == REFUSED
    assert read(connection, "brazilian", "number", *texts) == values


def test_each_file_has_its_own_date_order(connection):
    months = [date(2018, month, 1) for month in (1, 2, 3)]
    day_first = ["01/01/2018", "01/02/2018", "01/03/2018"]
    month_first = ["1/1/2018", "2/1/2018", "3/1/2018"]
    assert read(connection, "brazilian", "date", *day_first) == months
    assert read(connection, "american", "date", *month_first) == months
    assert read(connection, "unstated", "date", *month_first) == REFUSED


@given(st.floats(-1e15, 1e15))
def test_a_number_that_python_wrote_reads_back(connection, number):
    assert read(connection, "american", "number", repr(number)) == [number]


@pytest.mark.parametrize(("kind", "last"), [("integer", 8), ("money", 15), ("number", 30)])
def test_each_round_number_that_r_writes_is_exact(connection, kind, last):
    powers = (0, 1, 2, 5, last)
    texts = [f"{digits / 100:g}e+{power:02}" for digits in range(100, 1000) for power in powers]
    if kind == "integer":
        texts = [text for text in texts if Decimal(text) % 1 == 0]
    exact = float if kind == "number" else Decimal
    assert read(connection, "unstated", kind, *texts) == list(map(exact, texts))


@settings(max_examples=400)
@given(
    kind=st.sampled_from(NUMBERS),
    digits=st.integers(-(10**6), 10**6) | st.integers(0, 10**12),
    places=st.integers(0, 4),
    mark=st.sampled_from(".,"),
    grouping=st.sampled_from(["", "the other mark", " ", "\xa0"]),
    is_stated=st.booleans(),
)
def test_a_number_is_exact_or_refused(connection, kind, digits, places, mark, grouping, is_stated):
    number = Decimal(digits).scaleb(-places)
    other_mark, table = (",", "american") if mark == "." else (".", "brazilian")
    separators = {",": grouping.replace("the other mark", other_mark), ".": mark}
    text = f"{number:,.{places}f}".translate(str.maketrans(separators))
    found = read(connection, table if is_stated else "unstated", kind, text)

    fits = {
        "integer": 0 <= number < 2**31 and number == round(number),
        "money": number >= 0 and number == round(number, 2),
        "number": True,
    }[kind]
    has_three_decimals = places == 3 and 1 <= abs(number) < 1000
    has_one_group = places == 0 and grouping == "the other mark" and 1000 <= abs(number) < 10**6
    if fits and (is_stated or not (has_three_decimals or has_one_group)):
        assert found == [float(number) if kind == "number" else number]
    elif kind == "money" and found != REFUSED:  # It was taken for a cent with a float's error.
        assert 0 < abs(found[0] - number) <= min(number / 2**23, Decimal("0.002"))
    else:
        assert found == REFUSED
