"""An owner's files: where they are kept, and what their tables state."""

import shutil
from datetime import date

import duckdb
import pytest
from commands import assert_refused, assert_succeeded, dbt, refresh, run_ingest
from expected import read_csv
from projects import add_last_refresh, add_to_sources, declare
from support import SAMPLE, contents, edited, needs_marts, query, write

QUOTAS = {"month": "date", "target": "money"}


@needs_marts("last_refresh")
@pytest.mark.small_project(checks_files=True)
def test_kept_files_are_loaded_and_checked_with_every_delivery(project, other_data, database):
    add_last_refresh(project)
    for number in range(10):  # more than a delivery has
        write(project / f"data/own/{number}.csv", "month,target\n2018-01,5\n")
        declare(project, f"kept_{number}", QUOTAS, file=f"data/own/{number}.csv")
    for data in (SAMPLE, other_data):
        result = refresh(data, database, project=project)
        assert_succeeded(result)
        assert result.stdout.startswith(f"Reading {data}")
        assert query(database, "from stg_kept_9") == [(date(2018, 1, 1), 5)]
        assert query(database, "select source_folder from last_refresh") == [(str(data),)]

    write(project / "data/own/9.csv", "month,target\n2018-01,750.000\n")
    result = refresh(other_data, database, project=project)
    assert_refused(result, "data/own/9.csv, column target", 'decimal_mark: ","', '"750.000"')


@pytest.mark.parametrize("file", ["data/own/quotas.csv", r"data\own\quotas.csv", "./quotas.csv"])
def test_a_missing_kept_file_is_listed_with_the_others(project, database, file):
    shutil.copytree(SAMPLE, project / "data" / "sample")
    declare(project, "quotas", QUOTAS, file=file)
    path = project / file.replace("\\", "/")
    result = run_ingest(project / "data" / "raw", database, project=project)
    listed = result.stderr.split("Fichiers CSV manquants:\n")[1].split("\n\n")[0].splitlines()
    assert (len(listed), listed[-1]) == (10, str(path))
    assert_refused(result, "To try invented data")

    write(path, "month,target\n2018-01,5\n")
    assert "raw.quotas: 1 lignes" in run_ingest(SAMPLE, database, project=project).stdout


def test_a_kept_file_is_no_part_of_the_delivery_around_it(project, database):
    data = shutil.copytree(SAMPLE, project / "data", dirs_exist_ok=True)
    write(data / "quotas.csv", "month,target\n2018-01,1\n")
    write(data / "own" / "quotas.csv", "month,target\n2018-01,2\n")
    declare(project, "quotas", QUOTAS)
    declare(project, "my_quotas", QUOTAS, file="data/own/quotas.csv")
    assert_succeeded(run_ingest(data, database, project=project))
    with duckdb.connect(database) as connection:
        both = connection.execute("from raw.quotas, raw.my_quotas").fetchall()
    assert both == [("2018-01", "1", "2018-01", "2")]


@pytest.mark.small_project(checks_files=True)
def test_a_misspelt_notation_stops_even_the_staging_view_alone(project, data):
    slips = {
        "a": ({"decimal_mark": "comma"}, 'a has decimal_mark: "comma", which must be "." or ","'),
        "b": ({"decimal_mark": None}, 'b has decimal_mark: "", which must be'),
        "c": ({"date_order": "day_first"}, 'c has date_order: "day_first", which must be'),
        "d": ({"decimal": ","}, 'd has the unknown entry "decimal"'),
        "e": ({"not_totals": [" "]}, "e has an item in not_totals that is blank"),
        "f": ({"not_totals": [{"Total": "SP"}]}, "f has an item in not_totals"),
    }
    for table, (notation, _) in slips.items():
        write(data / f"{table}.csv", "month,target\n2018-01,5\n")
        declare(project, table, QUOTAS, **notation)
    messages = [message for _, message in slips.values()]
    assert_refused(refresh(data, project / "olist.duckdb", project=project), *messages)

    assert_succeeded(run_ingest(data, project / "olist.duckdb", project=project))
    assert messages[0] in dbt(project, "run", "--select", "stg_a").stdout


@needs_marts("agg_daily_sales")
def test_one_of_olists_files_can_state_its_notation_too(project, data, database):
    with edited(data, "order_items") as items:
        for item in items:
            for column in ("price", "freight_value"):
                item[column] = f"{float(item[column]):.3f}".replace(".", ",")
    sources = project / "models" / "sources.yml"
    entry = "file: olist_order_items_dataset.csv,"
    write(sources, sources.read_text().replace(entry, f'{entry} decimal_mark: ",",'))
    assert_succeeded(refresh(data, database, project=project))
    gross = sum(
        float(item["price"]) + float(item["freight_value"])
        for item in read_csv(SAMPLE, "order_items")
    )
    assert float(sum(row[3] for row in contents(database)["agg_daily_sales"])) == pytest.approx(
        gross
    )


TARGET = "{name: target, config: {meta: {kind: money}}}"
GOALS = "      - {name: goals, config: {meta: {file: goals.csv}}, columns: [COLUMNS]}\n"
REPEATS = {
    "a column": (GOALS.replace("COLUMNS", TARGET + ", {name: target, description: Goal}"), "the column goals.target"),
    "a column in capitals": (GOALS.replace("COLUMNS", TARGET + ", {name: Target}"), "the column goals.target"),
    "a table": (GOALS.replace("COLUMNS", TARGET) * 2, "the table goals"),
    "a table with no file": ("      - {name: Orders, description: Mine}\n", "the table orders"),
    "the source": ("  - {name: olist_raw, schema: raw, tables: []}\n", "the source olist_raw"),
}  # fmt: skip


@pytest.mark.small_project
@pytest.mark.parametrize("script", [refresh, run_ingest])
@pytest.mark.parametrize("repeat", REPEATS)
def test_what_is_listed_twice_is_refused(project, data, warehouse, repeat, script):
    entries, name = REPEATS[repeat]
    write(data / "goals.csv", "target\n750.000\n")
    add_to_sources(project, entries)
    result = script(data, warehouse, project=project)
    assert_refused(result, f"models/sources.yml lists {name} more than once")
