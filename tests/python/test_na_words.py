"""In an owner's text, NA, None, NaN and NaT are refused until the table says what they mean."""

import re

import duckdb
import pytest
from commands import assert_refused, assert_succeeded, refresh
from projects import copy_with_sample, declare, refresh_and_connect
from support import query, replace_in, write

from olist_pipeline.building import failures
from olist_pipeline.database import Relation

WORDS = ["NA", "na", " NA\xa0", "None", "NONE", "NaN", "nan", "NaT", "Nat"]
OTHER_MARKERS = ["", "NULL", "n/a", "#N/A", "<NA>", "\\N"]
TEXT_KINDS = ["text", "keyword", "id"]
OTHER_KINDS = ["number", "date", "state"]
AS_EXPORTED = ["NA", "None", "NaN", "nan", "NaT"]
MEANINGS = {"unstated": {}, "text": {"na_is": "text"}, "missing": {"na_is": "missing"}}


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    """For each meaning: a table with a column of each kind, one with a key, and one with a link."""
    project, data = copy_with_sample(tmp_path_factory.mktemp("na"))
    all_kinds = [*TEXT_KINDS, *OTHER_KINDS, "comment"]
    kinds = {kind: {"kind": kind, "required": False} for kind in all_kinds}
    for meaning, entry in MEANINGS.items():
        tables = {
            f"kinds_{meaning}": (kinds, {}),
            f"keys_{meaning}": ({"region": {"required": False}}, {"key": ["region"]}),
            f"links_{meaning}": ({"region": {"found_in": f"keys_{meaning}"}}, {}),
            f"sums_{meaning}": ({"amount": "money"}, {}),
        }
        for table, (columns, meta) in tables.items():
            header = "region,amount" if table.startswith("sums") else ",".join(columns)
            write(data / f"{table}.csv", f"{header}\n")
            declare(project, table, columns, **meta, **entry)
    with refresh_and_connect(project, data) as connection:
        yield connection


def faults(connection, table, **columns):
    """The problem of each row at fault, by its number, in a file that has these values."""
    connection.execute(f"create or replace table raw.{table} as from raw.{table} limit 0")
    values = ", ".join(["unnest(?)"] * len(columns))
    connection.execute(
        f"insert into raw.{table} ({', '.join(columns)}) select {values}", list(columns.values())
    )
    listed = "select row_number, problem from analytics.input_problems where file_name = ?"
    return dict(connection.execute(listed, [f"{table}.csv"]).fetchall())


def staged(connection, table, column):
    rows = connection.execute(f"select {column} from analytics.stg_{table}").fetchall()
    return [value for (value,) in rows]


@pytest.mark.parametrize("kind", TEXT_KINDS)
def test_each_word_is_refused_with_both_entries(connection, kind):
    found = faults(connection, "kinds_unstated", **{kind: [*WORDS, "Nancy", "NA 1"]})
    assert sorted(found) == list(range(1, len(WORDS) + 1))
    assert all("na_is: text, or na_is: missing" in problem for problem in found.values())
    with pytest.raises(duckdb.InvalidInputException, match=r"Cannot read raw\.kinds_unstated"):
        staged(connection, "kinds_unstated", kind)


@pytest.mark.parametrize("kind", TEXT_KINDS)
def test_each_word_is_what_the_table_says(connection, kind):
    for table in ("kinds_text", "kinds_missing"):
        assert faults(connection, table, **{kind: WORDS}) == {}
    texts = [word.strip().lower() if kind == "keyword" else word.strip() for word in WORDS]
    assert staged(connection, "kinds_text", kind) == texts
    assert staged(connection, "kinds_missing", kind) == [None] * len(WORDS)


def test_in_a_comment_only_the_words_as_exports_spell_them_are_what_the_table_says(connection):
    typed = ["na", "none", "NONE", "Nat", "None ", "N/a"]
    comments = [*AS_EXPORTED, *typed, "NULL"]
    found = faults(connection, "kinds_unstated", comment=comments)
    assert sorted(found) == list(range(1, len(AS_EXPORTED) + 1))
    assert all("na_is: text, or na_is: missing" in problem for problem in found.values())
    with pytest.raises(duckdb.InvalidInputException, match=r"Cannot read raw\.kinds_unstated"):
        staged(connection, "kinds_unstated", "comment")

    for table, words in {"kinds_text": AS_EXPORTED, "kinds_missing": [None] * 5}.items():
        assert faults(connection, table, comment=comments) == {}
        assert staged(connection, table, "comment") == [*words, *typed, None]


def test_the_refusal_shows_each_different_word(connection, monkeypatch):
    """Even in a file that has more problems than are shown."""
    monkeypatch.setattr(failures, "csv_tables", lambda: {"kinds": "kinds_unstated.csv"})
    monkeypatch.setattr(failures, "_MOST_PROBLEMS", 2)
    columns = {kind: ["NA"] * 5 for kind in TEXT_KINDS}
    columns["text"].append("None")
    faults(connection, "kinds_unstated", **columns)
    message = failures.describe_problems(connection, Relation("analytics", "input_problems"))
    assert "column id, 5 rows: NA could be real text" in message
    assert "column text, 1 row: None could be real text" in message
    assert 'row 6: "None"' in message


@pytest.mark.parametrize("meaning", MEANINGS)
def test_other_markers_and_other_kinds_stay_missing(connection, meaning):
    table = f"kinds_{meaning}"
    columns = dict.fromkeys(TEXT_KINDS, OTHER_MARKERS)
    columns |= dict.fromkeys(OTHER_KINDS, AS_EXPORTED)
    assert faults(connection, table, **columns) == {}
    for column in columns:
        assert staged(connection, table, column) == [None] * len(OTHER_MARKERS)


def test_as_text_a_word_is_a_key_of_its_own(connection):
    assert faults(connection, "keys_text", region=["NA", "None", None]) == {}
    assert sorted(faults(connection, "keys_text", region=["NA", "EU", "NA "])) == [1, 3]
    assert sorted(faults(connection, "keys_missing", region=["NA", "EU", None])) == [1, 3]
    [problem] = faults(connection, "keys_unstated", region=["NA", "EU", None]).values()
    assert "na_is" in problem


def test_as_text_a_word_must_be_found_in_the_linked_table(connection):
    assert faults(connection, "keys_text", region=["NA"]) == {}
    assert faults(connection, "links_text", region=["NA", "None"]) == {
        2: "the region is not in the keys_text file"
    }


def test_as_text_a_word_is_a_rows_label(connection):
    """Two addends make a total only of a row that has no label. The labels are not declared."""
    rows = {"region": ["EMEA", "APAC", "NA"], "amount": ["220", "130", "350"]}
    assert faults(connection, "sums_text", **rows) == {}
    for table in ("sums_missing", "sums_unstated"):
        assert "the sum of the others" in faults(connection, table, **rows)[3]

    rows = {"region": ["EMEA", "APAC", "LATAM", "NA"], "amount": ["220", "130", "50", "400"]}
    assert "not_totals: [NA]" in faults(connection, "sums_text", **rows)[4]


def set_meaning(project, table, meaning):
    entry = f'"file": "{table}.csv"'
    replace_in(project / "models" / "sources.yml", entry, f'{entry}, "na_is": "{meaning}"')


@pytest.mark.small_project(checks_files=True)
def test_a_refresh_refuses_north_america_until_it_is_text(project, data, warehouse):
    write(data / "countries.csv", "country,continent\nBrazil,SA\nCanada,NA\nAtlantis,None\n")
    write(data / "regions.csv", "region,target\nEMEA,220\nNA,410\nAPAC,130\n")
    declare(project, "countries", {"country": "text", "continent": "text"})
    declare(project, "regions", {"region": "text", "target": "text"}, key=["region"])
    result = refresh(data, warehouse, project=project)
    assert_refused(result, 'row 2: "NA"', 'row 2 (region NA): "NA"', 'row 3: "None"')
    for column in ("countries.csv, column continent", "regions.csv, column region"):
        assert re.search(f"{column}.* na_is: text, or na_is: missing", result.stderr)
    assert "required" not in result.stderr

    for table in ("countries", "regions"):
        set_meaning(project, table, "text")
    # The manual's way out for a file in which the words have both meanings.
    view = project / "models" / "staging" / "stg_countries.sql"
    write(view, f"select country, nullif(continent, 'None') from ({view.read_text()})")
    assert_succeeded(refresh(data, warehouse, project=project))
    continents = {"Atlantis": None, "Brazil": "SA", "Canada": "NA"}
    assert dict(query(warehouse, "from stg_countries")) == continents
    assert dict(query(warehouse, "from stg_regions")) == {"APAC": "130", "EMEA": "220", "NA": "410"}


@pytest.mark.small_project(checks_files=True)
def test_another_meaning_is_refused(project, data, warehouse):
    write(data / "regions.csv", "region\nEMEA\n")
    declare(project, "regions", {"region": "text"})
    set_meaning(project, "regions", "unstated")
    assert_refused(refresh(data, warehouse, project=project), 'must be "text" or "missing"')
