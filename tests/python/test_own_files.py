"""An owner's files: where they are kept, what their tables state, and which rows are data."""

import shutil
from datetime import date

import duckdb
import pytest
from commands import assert_refused, assert_succeeded, dbt, refresh, run_ingest
from expected import read_csv
from projects import copy_without_unit_tests, declare
from support import SAMPLE, contents, edited, query, write

TARGETS = {"month": "date", "target": "money"}
TOWNS = {"town": "text", "state": {"kind": "state", "required": True}, "people": "integer"}


def test_kept_files_are_loaded_and_checked_with_every_delivery(project, other_data, database):
    for number in range(10):  # more than a delivery has
        write(project / f"data/own/{number}.csv", "month,target\n2018-01,5\n")
        declare(project, f"kept_{number}", TARGETS, file=f"data/own/{number}.csv")
    for data in (SAMPLE, other_data):
        result = refresh(data, database, project=project)
        assert_succeeded(result)
        assert result.stdout.startswith(f"Reading {data}")
        assert query(database, "from stg_kept_9") == [(date(2018, 1, 1), 5)]
        assert query(database, "select source_folder from last_refresh") == [(str(data),)]

    write(project / "data/own/9.csv", "month,target\n2018-01,750.000\n")
    result = refresh(other_data, database, project=project)
    assert_refused(result, "data/own/9.csv, column target", 'decimal_mark: ","', '"750.000"')


@pytest.mark.parametrize("file", ["data/own/targets.csv", r"data\own\targets.csv", "./targets.csv"])
def test_a_missing_kept_file_is_listed_with_the_others(project, database, file):
    shutil.copytree(SAMPLE, project / "data" / "sample")
    declare(project, "targets", TARGETS, file=file)
    path = project / file.replace("\\", "/")
    result = run_ingest(project / "data" / "raw", database, project=project)
    listed = result.stderr.split("Fichiers CSV manquants:\n")[1].split("\n\n")[0].splitlines()
    assert (len(listed), listed[-1]) == (10, str(path))
    assert_refused(result, "To try invented data")

    write(path, "month,target\n2018-01,5\n")
    assert "raw.targets: 1 lignes" in run_ingest(SAMPLE, database, project=project).stdout


def test_a_kept_file_is_no_part_of_the_delivery_around_it(project, database):
    data = shutil.copytree(SAMPLE, project / "data", dirs_exist_ok=True)
    write(data / "targets.csv", "month,target\n2018-01,1\n")
    write(data / "own" / "targets.csv", "month,target\n2018-01,2\n")
    declare(project, "targets", TARGETS)
    declare(project, "my_targets", TARGETS, file="data/own/targets.csv")
    assert_succeeded(run_ingest(data, database, project=project))
    with duckdb.connect(database) as connection:
        both = connection.execute("from raw.targets, raw.my_targets").fetchall()
    assert both == [("2018-01", "1", "2018-01", "2")]


def test_a_misspelt_notation_stops_even_the_staging_view_alone(project, data):
    slips = {
        "a": ({"decimal_mark": "comma"}, 'a has decimal_mark: "comma", which must be "." or ","'),
        "b": ({"decimal_mark": None}, 'b has decimal_mark: "", which must be'),
        "c": ({"date_order": "day_first"}, 'c has date_order: "day_first", which must be'),
        "d": ({"decimal": ","}, 'd has the unknown entry "decimal"'),
    }
    for table, (notation, _) in slips.items():
        write(data / f"{table}.csv", "month,target\n2018-01,5\n")
        declare(project, table, TARGETS, **notation)
    messages = [message for _, message in slips.values()]
    assert_refused(refresh(data, project / "olist.duckdb", project=project), *messages)

    assert_succeeded(run_ingest(data, project / "olist.duckdb", project=project))
    assert messages[0] in dbt(project, "run", "--select", "stg_a").stdout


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


@pytest.fixture(scope="module")
def faults_of(tmp_path_factory):
    """Gives the problem of each row, by its label, for a list of towns."""
    project = copy_without_unit_tests(tmp_path_factory.mktemp("towns") / "project")
    data = shutil.copytree(SAMPLE, project / "data", dirs_exist_ok=True)
    write(data / "towns.csv", "town,state,people,note\nContagem,MG,1,#urgent!\nSumé,PB,2,#REF!\n")
    declare(project, "towns", TOWNS)
    assert_succeeded(refresh(data, project / "olist.duckdb", project=project))

    with duckdb.connect(project / "olist.duckdb") as connection:

        def faults_of(*towns):
            rows = "select unnest(?) as town, 'MG' as state, '1' as people"
            connection.execute(f"create or replace table raw.towns as {rows}", [towns])
            listed = "select value, problem from analytics.input_problems"
            return dict(connection.execute(f"{listed} where file_name = 'towns.csv'").fetchall())

        yield faults_of


WEAK_SIGNS = ["Contagem", "Sum", "Soma:", "(10 rows)", "Fonte: IBGE", "Exported on 2018-10-17"]


def test_a_weak_sign_of_a_footer_is_data_above_the_last_row(faults_of):
    assert faults_of(*WEAK_SIGNS, "Totalândia", "Sumé") == {}
    assert faults_of("Contagem") == {}


@pytest.mark.parametrize("label", WEAK_SIGNS)
def test_in_the_last_row_it_is_refused_and_the_message_has_a_way_out(faults_of, label):
    [(value, problem)] = faults_of("Santos", label).items()
    assert value == label
    assert "if it is real data, move it above another row" in problem


def test_a_total_is_a_fault_in_any_row(faults_of):
    totals = ["Total", "TOTAIS", "Sub-total", "Grand Total", "Total geral:", "** Totaux **"]
    assert faults_of(*totals, "Santos") == dict.fromkeys(totals, "a totals row; delete it")
