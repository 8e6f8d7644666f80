"""Olist's published figures. These run when OLIST_REAL_DATA names the folder of the nine CSVs."""

import os
import re
import shutil
from pathlib import Path

import pytest
from commands import assert_refused, refresh
from expected import Expected, assert_same_rows
from projects import copy_project
from support import ROOT, contents, edited, needs_marts, query

REAL_DATA = Path(os.environ.get("OLIST_REAL_DATA", ""))
pytestmark = pytest.mark.skipif(not REAL_DATA.name, reason="OLIST_REAL_DATA is not set")

SUMMARY = "Commandes: 98,666\nLignes de commande: 112,650\nValeur brute: 15,843,553.24\n"
FIGURES = {
    "select count(*) from raw.geolocation": "1000163",
    "select count(*), count(distinct customer_unique_id), count_if(customer_latitude is null) "
    "from dim_customers": "99441 96096 279",
    "select count(*), count_if(seller_latitude is null) from dim_sellers": "3095 7",
    "select count(*), count_if(category_label = 'unknown') from dim_products": "32951 610",
    "select count(distinct product_category_name) from dim_products "
    "anti join stg_category_translation using (product_category_name)": "2",
    "select count(*) from dim_dates": "1096",
    "select count(*), sum(order_count), sum(item_count), sum(gross_sales_value), "
    "sum(net_order_count), sum(net_sales_value) "
    "from agg_daily_sales": "616 98666 112650 15843553.24 98199 15735527.03",
    "select count(*), count_if(order_status = 'delivered'), count(gross_order_value) "
    "from fct_orders where item_count = 0": "775 0 0",
    "select count(*), sum(payment_value), count_if(payment_value is null), "
    "count_if(abs(payment_value - gross_order_value) > 0.01) "
    "from fct_orders": "99441 16008872.12 1 303",
    "select count(*), sum(payment_value), count_if(payment_value = 0), "
    "count_if(payment_installments = 0), count_if(payment_type = 'not_defined') "
    "from fct_order_payments": "103886 16008872.12 9 2 3",
    "select count(*), count(distinct review_id), count(distinct order_id) "
    "from fct_order_reviews": "99224 98410 98673",
    "select count_if(delivery_status = 'late'), count(delivery_days), "
    "count_if(delivery_status = 'unknown'), "
    "count(order_delivered_customer_date) filter (delivery_status = 'not_delivered') "
    "from fct_orders": "6534 96470 8 6",
    "select count_if(customer_order_number = 1), count_if(customer_order_number = 2), "
    "count_if(order_delivered_carrier_date < order_approved_at), count(review_score) "
    "from fct_orders": "96096 2997 1359 98673",
    "select count(approval_hours), count(handling_days), count(transit_days), sum(is_overdue) "
    "from fct_orders": "99281 97492 96446 1729",
    "select sum(is_shipped_late), count(is_shipped_late) from fct_order_items": "10423 111456",
    "select count(*), count_if(purchase_day_count > 1) from agg_person_sales": "96096 2064",
    "select count(*), sum(net_order_count) from agg_seller_sales": "3095 99542",
    "select count(recency_days), count_if(recency_days <= 30) from agg_person_sales": "94983 5466",
    "select sum(product_value), sum(freight_value) from fct_orders": "13591643.70 2251909.54",
    "select count(*), sum(is_full_month), count(net_sales_growth), "
    "round(100 * sum(canceled_order_count) / sum(placed_order_count), 2) "
    "from agg_monthly_sales": "26 18 17 1.24",
    "select count(*), sum(net_order_count), "
    "round(max(review_score) filter (category_label = 'office_furniture'), 2) "
    "from agg_category_sales": "74 99002 3.62",
    "select count(*) from input_problems": "0",
    "select count(review_comment_message) from fct_order_reviews": "40977",
    "select count(*) from stg_geolocation "
    "where not (latitude between -34 and 5.5 and longitude between -74.5 and -28.5)": "31",
    "select count(*) from fct_order_items where year(shipping_limit_date) = 2020": "4",
}


@pytest.fixture(scope="module")
def real_warehouse(tmp_path_factory):
    project = copy_project(tmp_path_factory.mktemp("real") / "project")
    database = project / "olist.duckdb"
    result = refresh(REAL_DATA, database, project=project)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.endswith(SUMMARY)
    return database


@pytest.mark.parametrize(
    "sql",
    [pytest.param(sql, marks=needs_marts(*re.findall(r"agg_\w+", sql))) for sql in FIGURES],
    ids=FIGURES.values(),
)
def test_a_known_figure(real_warehouse, sql):
    assert " ".join(map(str, query(real_warehouse, sql)[0])) == FIGURES[sql]


def test_the_marts_are_as_calculated(real_warehouse):
    expected = Expected(REAL_DATA)
    for mart, rows in contents(real_warehouse).items():
        assert_same_rows(rows, getattr(expected, mart)())


def test_cut_files_are_all_named_in_one_run(project, tmp_path, database):
    data = shutil.copytree(REAL_DATA, tmp_path / "data", copy_function=shutil.copyfile)
    for table in ("order_payments", "order_reviews", "geolocation"):
        with edited(data, table) as rows:
            del rows[65_535:]
    checks = ("payments_cover_orders", "reviews_cover_orders", "coordinates_cover_customers")
    assert_refused(
        refresh(data, database, project=project), *(f"--accept {name}" for name in checks)
    )


def test_filled_categories_and_one_row_per_review_pass(project, tmp_path, database):
    data = shutil.copytree(REAL_DATA, tmp_path / "data", copy_function=shutil.copyfile)
    with edited(data, "products") as products:
        for product in products:
            product["product_category_name"] = product["product_category_name"] or "outros"
    with edited(data, "order_reviews") as reviews:
        reviews[:] = {review["review_id"]: review for review in reviews}.values()
    assert refresh(data, database, project=project).stdout.endswith(SUMMARY)


MEASURES = {
    "Gross sales": "select sum(gross_item_value) from items",
    "Net sales": "select sum(gross_item_value) from items where is_canceled = 0",
    "Average basket": "select avg(gross_order_value) from orders where is_canceled = 0",
    "People": "select count(distinct customer_unique_id) from orders natural join dim_customers",
    "Late rate": "select 100 * count_if(delivery_status = 'late') / count(delivery_days) from orders",
    "Review score": "select avg(review_score) from orders",
    "Paid": "select sum(payment_value) from fct_order_payments",
}
FILTERS = [
    "with items as (from fct_order_items), orders as (from fct_orders)",
    "with items as (from fct_order_items natural join dim_products where category_label = 'office_furniture'), "
    "orders as (from fct_orders semi join items using (order_id))",
]


@pytest.mark.parametrize("measure", MEASURES)
def test_the_values_that_the_docs_give_for_a_dax_measure(real_warehouse, measure):
    page = (ROOT / "docs" / "bi-tools.md").read_text(encoding="utf-8")
    documented = re.search(rf"^\| {measure} \| ([\d,.]+)%? \| ([\d,.]*)", page, re.MULTILINE)
    for ctes, figure in zip(FILTERS, filter(None, documented.groups()), strict=False):
        [(value,)] = query(real_warehouse, f"{ctes} {MEASURES[measure]}")
        assert f"{value:,.2f}".removesuffix(".00") == figure
