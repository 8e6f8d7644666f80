"""What the marts hold, against a calculation of our own."""

import pytest
import yaml
from commands import assert_succeeded, refresh
from expected import OLIST_FILES, Expected, assert_same_rows, read_csv
from our_columns import OUR_COLUMNS
from support import KNOWN_MARTS, ROOT, SAMPLE, contents, query

from scripts.generate_data import generate

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("mart", KNOWN_MARTS)
def test_a_mart_of_the_sample_is_as_calculated(sample_warehouse, mart):
    assert_same_rows(contents(sample_warehouse, [mart])[mart], getattr(Expected(SAMPLE), mart)())


def test_the_marts_of_other_generated_data_are_as_calculated(project, tmp_path, database):
    generate(tmp_path / "data", scale=0.1, seed=42)
    assert_succeeded(refresh(tmp_path / "data", database, project=project))
    expected = Expected(tmp_path / "data")
    for mart, rows in contents(database).items():
        assert_same_rows(rows, getattr(expected, mart)())


def test_the_item_fact_has_one_row_per_item_not_per_order(sample_warehouse):
    [(rows, keys, orders)] = query(
        sample_warehouse,
        "select count(*), count(distinct order_item_key), count(distinct order_id) "
        "from fct_order_items",
    )
    assert orders < keys == rows


@pytest.mark.parametrize("table", OLIST_FILES)
def test_a_raw_table_is_its_file_as_text_and_in_order(sample_warehouse, table):
    rows = read_csv(SAMPLE, table)
    columns = query(sample_warehouse, f"describe raw.{table}")
    assert [column[:2] for column in columns] == [(name, "VARCHAR") for name in rows[0]]
    assert query(sample_warehouse, f"from raw.{table}") == [
        tuple(value or None for value in row.values()) for row in rows
    ]


def test_marts_are_described_in_the_database_and_use_types_that_bi_tools_read(sample_warehouse):
    columns = query(
        sample_warehouse,
        "select table_name, column_name, t.comment, c.comment, data_type "
        f"from duckdb_tables() t join duckdb_columns() c using (table_name) where table_name in {KNOWN_MARTS}",
    )
    assert {column[0] for column in columns} == set(KNOWN_MARTS)
    types = {"VARCHAR", "INTEGER", "BIGINT", "DECIMAL(18,2)", "DOUBLE", "DATE", "TIMESTAMP"}
    for mart, column, grain, description, data_type in columns:
        assert grain.startswith("One row"), mart
        if column in OUR_COLUMNS[mart]:
            assert description, (mart, column)
            assert data_type in types, (mart, column)


def test_the_load_is_recorded(sample_warehouse):
    record = "select table_name, file_name, row_count, byte_count from raw_meta.loaded_files"
    record += f" where table_name in {list(OLIST_FILES)}"
    assert sorted(query(sample_warehouse, record)) == sorted(
        (table, name, len(read_csv(SAMPLE, table)), (SAMPLE / name).stat().st_size)
        for table, name in OLIST_FILES.items()
    )
    [(loaded_at, folder, latest)] = query(
        sample_warehouse,
        "select epoch(loaded_at_utc), source_folder, latest_purchase_at::varchar from last_refresh",
    )
    seconds_until_published = sample_warehouse.stat().st_mtime - loaded_at
    assert 0 <= seconds_until_published < 900
    assert folder == str(SAMPLE)
    assert latest == max(row["order_purchase_timestamp"] for row in read_csv(SAMPLE, "orders"))


def test_each_mart_that_we_ship_enforces_its_contract():
    entries = [
        model
        for path in (ROOT / "models" / "marts").glob("*.yml")
        for model in yaml.safe_load(path.read_bytes()).get("models", [])
    ]
    enforced = {m["name"] for m in entries if m.get("config") == {"contract": {"enforced": True}}}
    assert enforced >= {*KNOWN_MARTS, "last_refresh"}
