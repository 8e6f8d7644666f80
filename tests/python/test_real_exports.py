"""Honest exports of the real data pass the agreement checks, whenever they were taken."""

import os
from datetime import date, timedelta
from pathlib import Path

import duckdb
import pytest
from commands import assert_succeeded, refresh
from projects import copy_project

REAL_DATA = Path(os.environ.get("OLIST_REAL_DATA", ""))
pytestmark = pytest.mark.skipif(not REAL_DATA.name, reason="OLIST_REAL_DATA is not set")

# The marts as they would be from an export of the purchases since {start}, taken before {end}.
EXPORT = """
    create or replace table fct_orders as
    with arrivals as (
        select
            *,
            if(order_delivered_customer_date < '{end}', order_delivered_customer_date, null) as arrived,
            order_status = 'delivered' and order_delivered_customer_date >= '{end}' is true as is_out,
        from whole.analytics.fct_orders where order_date >= '{start}' and order_date < '{end}'
    )
    select * replace (
        if(is_out, 'shipped', order_status) as order_status,
        if(is_out, 'not_delivered', delivery_status) as delivery_status,
        if(is_out, null, delivery_days) as delivery_days,
        arrived as order_delivered_customer_date,
        if(order_delivered_carrier_date < '{end}', order_delivered_carrier_date, null)
            as order_delivered_carrier_date,
        (order_id in (select order_id from answers where answered < '{end}'))::integer as review_count
    ) from arrivals;
    create or replace table fct_order_items as
        select order_id, order_item_id, product_id, seller_id
        from whole.analytics.fct_order_items semi join fct_orders using (order_id);
    create or replace view dim_customers as
        from whole.analytics.dim_customers semi join fct_orders using (customer_id);
    create or replace view dim_sellers as
        from whole.analytics.dim_sellers semi join fct_order_items using (seller_id);
    create or replace view dim_products as
        from whole.analytics.dim_products semi join fct_order_items using (product_id);
"""
# With one row kept for each review_id, which leaves the most orders without one.
SET_UP = """
    create schema olist.analytics; create schema olist.raw_meta; use olist.analytics;
    create view raw_meta.loaded_files as from whole.raw_meta.loaded_files;
    create view stg_category_translation as from whole.raw.product_category_translation;
    create table answers as
        select min(order_id) as order_id, min(review_answer_timestamp) as answered
        from whole.analytics.fct_order_reviews group by review_id;
"""


def test_an_export_at_each_weeks_end_passes_whole_or_of_one_month(tmp_path):
    project = copy_project(tmp_path / "project")
    assert_succeeded(refresh(REAL_DATA, project / "olist.duckdb", project=project))
    compiled = project.glob("target/refresh/compiled/**/agreement/*.sql")
    checks = {path.stem: path.read_text(encoding="utf-8") for path in compiled}
    assert "reviews_cover_orders" in checks

    with duckdb.connect() as connection:
        connection.execute(f"attach '{project / 'olist.duckdb'}' as whole (read_only)")
        connection.execute(f"attach ':memory:' as olist; {SET_UP}")

        def findings(start, end):
            connection.execute(EXPORT.format(start=start, end=end))
            return [
                (start, end, *row)
                for sql in checks.values()
                for row in connection.sql(sql).fetchall()
            ]

        found = []
        for end in (date(2017, 2, 6) + timedelta(weeks=week) for week in range(92)):
            this_month = (end - timedelta(days=1)).replace(day=1)
            found += findings("2016-01-01", end) + findings(this_month, end)
        assert found == []
        connection.execute("delete from answers where answered > '2018-03-01'")
        assert findings("2016-01-01", "2018-06-01")
