"""Each kind of check trips on a planted fault, and says where the fault is."""

import json
import re
import shutil
from itertools import chain, zip_longest

import duckdb
import pytest
from commands import assert_refused, dbt, refresh
from expected import OLIST_FILES, read_csv
from our_columns import OUR_COLUMNS, OUR_SINGULAR_TESTS
from projects import add_to_sources
from support import (
    KNOWN_MARTS,
    OTHER_MODELS,
    SAMPLE,
    contents,
    edited,
    problems,
    query,
    replace_in,
    write,
)

from ingest import load_raw
from olist_pipeline.declaration import declared_tables

NOWHERE = "f" * 32
BAD_VALUES = [
    ("order_items", "product_id", NOWHERE, "the product is not in the products file"),
    ("order_items", "seller_id", NOWHERE, "the seller is not in the sellers file"),
    ("order_items", "order_id", NOWHERE, "the order is not in the orders file"),
    ("order_payments", "order_id", NOWHERE, "the order is not in the orders file"),
    ("order_reviews", "order_id", NOWHERE, "the order is not in the orders file"),
    ("orders", "customer_id", NOWHERE, "the customer is not in the customers file"),
    ("orders", "order_purchase_timestamp", "", "a value is required"),
    ("orders", "order_status", "lost", "order_statuses in dbt_project.yml"),
    ("order_items", "freight_value", "-0.01", "must not be negative"),
    ("order_items", "price", "12.345", "could mark thousands or decimals"),
    ("order_items", "price", "1.2345", "at most two decimals"),
    ("order_reviews", "review_score", "6", "not a score from 1 to 5"),
    ("geolocation", "geolocation_lng", "-46782", "not a number of degrees"),
    ("products", "product_weight_g", "1.5", "not a whole number"),
    ("sellers", "seller_state", "XX", "Brazilian state"),
    ("customers", "customer_zip_code_prefix", "01310-100", "zip prefix"),
    ("customers", "customer_unique_id", "1,23E+31", "a spreadsheet has rounded"),
    ("customers", "customer_unique_id", "1.23e+31", "a spreadsheet has rounded"),
    ("customers", "customer_unique_id", "1e+31", "a spreadsheet has rounded"),
    ("customers", "customer_unique_id", "1.23E31", "a spreadsheet has rounded"),
    ("order_items", "shipping_limit_date", "2016-01-01 00:00:00", "comes before the purchase"),
    ("orders", "order_approved_at", "2016-01-01 00:00:00", "comes before the purchase"),
    ("orders", "order_delivered_customer_date", "1900-01-01 00:00:00", "comes before the purchase"),
    ("orders", "order_estimated_delivery_date", "2016-01-01 00:00:00", "comes before the purchase"),
    ("orders", "order_purchase_timestamp", "2071-01-01 00:00:00", "lies in the future"),
    ("orders", "order_delivered_carrier_date", "1970-01-01 00:00:00", "over 730 days from"),
    ("orders", "order_delivered_customer_date", "2022-01-01 00:00:00", "over 730 days from"),
]
BAD_DATES = {
    "2018-02-31 10:00:00": "no such day",
    "31/02/2018": "no such day",
    "2018-13-01": "no such day",
    "01/02/18 10:00": "must have four digits",
    "1899-12-30 00:00:00": "not from 1900 to 2099",
    "2018-01-02 10:00:00+03": "has a time zone",
    "2018-01-02 10:00:00 BRT": "has a time zone",
    "2018-01-02 10:00:00+03:00": "has a time zone",
    "2018-01-02 25:00": "not a time of day",
    "43000.5": "not a date in digits",
    "2 Jan 2018": "not a date in digits",
}
# These need a file of their own: a message has three rows for each rule, and 31/02 shows an order.
MORE_BAD_DATES = {"2018-02-30 10:00:00 UTC": "no such day", "01/02/2018": "--date-order day-first"}


@pytest.mark.parametrize(("table", "column", "value", "problem"), BAD_VALUES)
def test_a_fault_is_listed_with_its_file_column_and_row(
    data, emptied, table, column, value, problem
):
    with edited(data, table) as rows:
        rows[7][column] = value
    load_raw(data, emptied)
    found = query(
        emptied,
        "select coalesce(value, ''), problem from input_problems "
        f"where file_name = '{OLIST_FILES[table]}' and column_name = '{column}' and row_number = 8",
    )
    assert [(shown, problem in text) for shown, text in found] == [(value, True)]


@pytest.mark.parametrize("dates", [BAD_DATES, MORE_BAD_DATES], ids=["first", "second"])
def test_a_refused_date_names_the_one_rule_that_it_broke(data, emptied, dates):
    with edited(data, "order_reviews") as rows:
        for row, value in zip(rows, dates, strict=False):
            row["review_creation_date"] = value
    message = problems(data, emptied)
    for number, (value, rule) in enumerate(dates.items()):
        example = f'    row {number + 1} (review_id {rows[number]["review_id"]}): "{value}"'
        assert message.count(example) == 1, message
        *_, title = re.findall(r"(?m)^\S.*", message.partition(example)[0])
        assert rule in title
    assert message.count("\n    row ") == len(dates)


def test_an_error_cell_is_a_fault_in_every_declared_column_but_the_comments(data, emptied):
    kinds = {table.name: table.kinds for table in declared_tables()}
    errors = ["#REF!", "#VALEUR!", "#NOME?", "#NÚM!", "#DIV/0!", " #NOM ? ", "Err:502", "#" * 32]
    planted = set()
    for table, file in OLIST_FILES.items():
        with edited(data, table) as rows:
            for column in rows[0]:
                for number, error in enumerate(errors):
                    rows[number][column] = error
                    if kinds[table].get(column) not in (None, "comment"):
                        planted.add((file, column, number + 1))
    load_raw(data, emptied)
    cells = "select file_name, column_name, row_number from input_problems where problem like '%formula%'"
    assert sorted(query(emptied, cells)) == sorted(planted)


TOTAL, FOOTER = "a totals row; delete it", "the last row looks like a totals row or a footer"


@pytest.mark.parametrize(
    ("table", "row", "problem"),
    [
        ("products", "Total,,,,61,90250,,,", TOTAL),
        ("products", "Gesamtergebnis,97,,,,,,,", FOOTER),
        ("products", "99,,,,,,,,", FOOTER),
        ("products", "Made with our tool on 2018-10-17,,,,,,,,", FOOTER),
        ("product_category_translation", "Total", TOTAL),
        ("product_category_translation", "Total geral:,10", TOTAL),
        ("product_category_translation", "(10 rows affected),10", FOOTER),
        ("product_category_translation", "Exported on,2018-10-17", FOOTER),
        ("customers", "SP Total,97,,,SP", TOTAL),
        ("sellers", "SP Total,,,SP", TOTAL),
        ("geolocation", "01000,-23,-46,Total,SP", TOTAL),
        *((table, "Total", TOTAL) for table in OLIST_FILES if table.startswith("order")),
    ],
)
def test_a_totals_row_or_a_footer_is_a_fault(data, emptied, table, row, problem):
    with edited(data, table) as rows:
        rows.append(dict(zip_longest(rows[0], row.split(","), fillvalue="10")))
    load_raw(data, emptied)
    assert query(
        emptied,
        "select row_number from input_problems "
        f"where file_name = '{OLIST_FILES[table]}' and starts_with(problem, '{problem}')",
    ) == [(len(rows),)]


def test_a_product_with_only_its_id_or_an_id_of_its_own_is_no_footer(data, emptied):
    with edited(data, "products") as rows:
        rows.append({"product_id": "gift card", "product_category_name": "livros"})
        rows.append({"product_id": NOWHERE})
        rows.append({"product_id": "1001", "product_weight_g": "500"})
        rows.append({"product_id": "SKU-1001", "product_weight_g": "500"})
    assert problems(data, emptied) == ""


TENTH_FILE = """
      - name: goals
        config: {meta: {file: goals.csv, key: [seller_id]}}
        columns:
          - {name: seller_id, config: {meta: {kind: id, found_in: sellers}}}
          - {name: amount, config: {meta: {kind: money, required: true}}}
"""


@pytest.mark.small_project(checks_files=True)
def test_the_rules_of_a_file_that_no_model_reads_stop_a_refresh(project, data, warehouse):
    add_to_sources(project, TENTH_FILE)
    a, b = (seller["seller_id"] for seller in read_csv(data, "sellers")[:2])
    write(data / "goals.csv", f"seller_id,amount\n{a},forty\n{b},\n{b},1\n{NOWHERE},1\nTotal,2\n")
    causes = ("not an amount", "is required", "same key", "not in the sellers file", "totals row")
    assert_refused(refresh(data, warehouse, project=project), "goals.csv", *causes)


def test_a_bad_date_is_refused_though_its_mart_is_a_view(project, data, warehouse):
    mart = project / "models" / "marts" / "fct_order_reviews.sql"
    write(mart, "{{ config(materialized='view') }}\n" + mart.read_text(encoding="utf-8"))
    with edited(data, "order_reviews") as reviews:
        reviews[7]["review_creation_date"] = "2018-02-30 00:00:00"
    result = refresh(data, warehouse, project=project)
    assert_refused(result, "review_creation_date", "no such day", "input_has_no_problems")


@pytest.mark.small_project(checks_files=True)
def test_each_slip_in_a_meta_is_named(project, data, warehouse):
    slips = {"key: [seller_id]": "key: [seler_id], keys: 1", "found_in: sellers": "found_in: seller", "kind: money, required: true": "knid: money, required: ture"}  # fmt: skip
    add_to_sources(project, TENTH_FILE + "      - {name: other, config: {meta: {fiel: other.csv}}}")
    for old, new in slips.items():
        text = (project / "models" / "sources.yml").read_text(encoding="utf-8")
        write(project / "models" / "sources.yml", new.join(text.rsplit(old, 1)))
    write(data / "goals.csv", "seller_id,amount\na,1\n")
    names = ("seler_id", "keys", "seller", "knid", "ture", "fiel")
    assert_refused(refresh(data, warehouse, project=project), *(f'"{name}"' for name in names))


def test_a_date_saved_without_its_time_or_seconds_is_not_early(data, emptied):
    with edited(data, "orders") as orders:
        for order, length in zip(orders, (10, 16), strict=False):
            order["order_approved_at"] = order["order_purchase_timestamp"][:length]
    assert problems(data, emptied) == ""


def test_every_repeated_key_is_listed(data, emptied):
    keyed = [table for table in OLIST_FILES if table != "geolocation"]
    for table in keyed:
        with edited(data, table) as rows:
            rows.insert(2, {column: f" {value}" for column, value in rows[1].items()})
    load_raw(data, emptied)
    repeats = "select file_name, row_number from input_problems where problem like 'the same key%'"
    assert sorted(query(emptied, repeats)) == sorted(
        (OLIST_FILES[t], n) for t in keyed for n in (2, 3)
    )


def test_an_items_file_cut_at_a_line_end_stops_the_refresh(project, data, database):
    with edited(data, "order_items") as items:
        del items[200:]
    assert_refused(
        refresh(data, database, project=project), "delivered orders have no item", "cut or filtered"
    )
    assert not database.exists()


def test_one_run_reports_every_problem_and_hides_no_other_error(project, data, warehouse):
    faults = [BAD_VALUES[index] for index in (3, 7, 9, 12, 13, 16)]
    for table, column, value, _ in faults:
        with edited(data, table) as rows:
            for row in rows[10:15]:
                row[column] = value
    write(project / "models" / "mine.sql", "select * from nowhere")
    before = warehouse.read_bytes()
    result = refresh(data, warehouse, project=project)
    in_files, from_dbt = result.stderr.split("Where dbt stopped:")
    for table, column, value, problem in faults:
        assert_refused(result, f"{OLIST_FILES[table]}, column {column}, 5 rows", problem)
        assert in_files.count(f'"{value}"') == 3
    assert "mine.sql" in from_dbt
    assert warehouse.read_bytes() == before

    logs = project / "logs" / "refresh"
    assert result.stderr.strip() in (logs / "failures.log").read_text(encoding="utf-8")


def test_a_broken_input_problems_hides_no_error(project, warehouse):
    write(project / "models" / "input_problems.sql", "select error('no') as problem")
    write(project / "tests" / "dbt" / "mine.sql", "select 'at fault' as why")
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "The test mine", "at fault", "could not be searched")


def test_dbt_alone_refuses_the_same_value_and_keeps_the_mart(project, data, sample_warehouse):
    database = shutil.copy(sample_warehouse, project / "olist.duckdb")
    with edited(data, "orders") as orders:
        orders[0]["order_approved_at"] = "soon"
    load_raw(data, database)
    result = dbt(project, "run")
    assert result.returncode == 1
    assert 'raw.orders.order_approved_at: "soon". The view input_problems' in result.stdout
    assert contents(database) == contents(sample_warehouse)


def test_dbt_says_what_to_run_when_nothing_is_loaded(project):
    result = dbt(project, "build")
    assert result.returncode == 1
    assert "python ingest.py` first" in result.stdout


def test_every_data_test_can_fail(project, sample_warehouse):
    database = shutil.copy(sample_warehouse, project / "olist.duckdb")
    with duckdb.connect(database) as connection:
        connection.execute(
            """
            use analytics;
            update dim_customers set customer_latitude = null;
            update fct_order_items set
                order_id = '?', order_item_id = 999, customer_id = '?', product_id = '?', seller_id = '?';
            update fct_order_payments set order_id = '?', payment_value = 1;
            update fct_order_reviews set order_id = '?';
            update fct_orders set
                customer_id = '?', order_date = '1999-01-01', review_count = 0,
                order_delivered_carrier_date = null, order_approved_at = '1999-01-01',
                payment_value = 0, payment_count = rowid % 2, item_count = rowid % 3,
                order_status = if(rowid = 0, '?', order_status);
            update raw_meta.loaded_files set row_count = 0;
            update raw.product_category_translation set product_category_name = '?';
            update raw.geolocation set geolocation_city = '#REF!' where rowid = 0;
            """
        )
        tables = "select table_name from duckdb_tables() where schema_name = 'analytics'"
        for (table,) in connection.execute(tables).fetchall():
            connection.execute(f"insert into {table} from {table} limit 1")
    assert dbt(project, "test", "--exclude-resource-type=unit_test").returncode == 1
    results = json.loads((project / "target" / "run_results.json").read_bytes())["results"]
    nodes = json.loads((project / "target" / "manifest.json").read_bytes())["nodes"]
    known = {*KNOWN_MARTS, *OTHER_MODELS}
    known_columns = {None, "zip_code_prefix", *chain(*OUR_COLUMNS.values())}

    def is_ours(test):
        if "test_metadata" not in test:
            return test["name"] in OUR_SINGULAR_TESTS
        refs = {ref["name"] for ref in test["refs"]}
        return refs and refs <= known and test.get("column_name") in known_columns

    ours = {r["unique_id"]: r["status"] for r in results if is_ours(nodes[r["unique_id"]])}
    assert len(ours) > 20
    assert {nodes[test]["name"] for test in ours} >= set(OUR_SINGULAR_TESTS)
    assert [test for test, status in ours.items() if status != "fail"] == []


@pytest.mark.parametrize(
    ("file", "old", "new", "report"),
    [
        ("models/marts/fct_order_payments.sql", "    payment_value,", "    (payment_value - 0.01)::decimal(18, 2) as payment_value,", "paid_value"),
        ("tests/dbt/totals_reconcile.sql", "sum(review_count) as reviews", "sum(review_count) as review", "'figure': review,"),
        ("models/marts/dim_dates.sql", "year(order_date)::integer", "year(order_date)", "data type mismatch"),
        ("macros/places.sql", "'Southeast'", "'South-East'", "CHECK constraint failed"),
        ("models/marts/fct_orders.sql", "ref('dim_customers')", "ref('dim_typo')", "dim_typo"),
    ],
)  # fmt: skip
def test_a_broken_project_is_never_published(project, warehouse, file, old, new, report):
    replace_in(project / file, old, new)
    before = warehouse.read_bytes()
    assert_refused(refresh(SAMPLE, warehouse, project=project), report)
    assert warehouse.read_bytes() == before
