"""An example dashboard on the marts. docs/bi-tools.md says how to start it."""

import sys
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pandas as pd
import streamlit as st

if (ROOT := str(Path(__file__).resolve().parents[1])) not in sys.path:
    sys.path.insert(0, ROOT)

from examples import advice, charts
from olist_pipeline import paths
from olist_pipeline.database import Connection

DATABASE = paths.database_from_variable().resolve()
FEWEST_DELIVERIES = 20

# Each query sees `orders`: those of the chosen days, without the canceled ones.
ORDERS = "select * from fct_orders where order_date between $1 and $2 and is_canceled = 0"
LATE_RATE = "avg(case delivery_status when 'late' then 1 when 'on_time' then 0 end)"
QUERIES = {
    "kpis": f"""
        select coalesce(sum(gross_order_value), 0), count(gross_order_value),
            avg(gross_order_value), {LATE_RATE}, avg(review_score)
        from orders""",
    "daily": """
        select order_date::varchar as day, sum(gross_order_value) as sales
        from orders where item_count > 0 group by 1 order by 1""",
    "monthly": """
        select strftime(month_start_date, '%Y-%m') as month, net_sales_value as sales,
            if(is_full_month = 1, 'Full month', 'Partial month') as kind,
            coalesce(format('{:+.1f}%', 100 * net_sales_growth), 'none') as growth,
            month_start_date >= $1 and last_day(month_start_date) <= $2 as is_within_period
        from agg_monthly_sales
        where month_start_date between date_trunc('month', $1) and $2 order by 1""",
    "categories": """
        select category_label, sum(gross_item_value)
        from fct_order_items semi join orders using (order_id) join dim_products using (product_id)
        group by 1 order by 2 desc, 1 limit 10""",
    "states": f"""
        select format('{{}} ({{:,}})', customer_state, count(delivery_days)), {LATE_RATE}
        from orders join dim_customers using (customer_id) group by customer_state
        having count(delivery_days) >= {FEWEST_DELIVERIES} order by 2 desc, 1 limit 10""",
    "scores": """
        select format('{} ({:,})', replace(delivery_status, '_', ' '), count(*)), avg(review_score)
        from orders where delivery_status != 'unknown' and review_score is not null
        group by delivery_status order by 2 desc, 1""",
    "payments": """
        select payment_type, sum(payment_value) / sum(sum(payment_value)) over ()
        from fct_order_payments semi join orders using (order_id) group by 1 order by 2 desc, 1""",
}
SCORECARD = """
    select seller_id as "Seller",
        100 * late_order_count / nullif(dated_delivery_count, 0) as "Late rate",
        dated_delivery_count as "Deliveries", net_sales_value::double as "Net sales",
        net_order_count as "Orders", review_score as "Score", seller_state as "State"
    from agg_seller_sales join dim_sellers using (seller_id) order by net_sales_value desc, 1"""
KPI_FORMATS = {
    "Net sales": "R$ {:,.0f}",
    "Orders": "{:,.0f}",
    "Average basket": "R$ {:,.2f}",
    "Late rate": "{:.1%}",
    "Review score": "{:.2f}",
}


class Choices(NamedTuple):
    start: date | None  # None where the field is empty, which means no limit
    end: date | None
    fewest_deliveries: int  # of the sellers in the scorecard


def ask_for_choices() -> Choices:
    """The page's address keeps them, so a reload or a bookmark shows the same figures."""
    # In a form, because a date field on its own reports a typed date only when its calendar closes.
    with (
        st.form("choices", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        start = choose_day("Purchases from", "start")
        end = choose_day("To", "end")
        fewest_deliveries = st.number_input(
            "Least deliveries per seller",
            min_value=0,
            value=FEWEST_DELIVERIES,
            key="deliveries",
            help="For the seller scorecard, at the bottom of the page.",
            width=200,
            bind="query-params",
        )
        st.form_submit_button("Apply", type="primary")
        st.form_submit_button("All dates", on_click=clear_days)
    return Choices(start, end, fewest_deliveries)


def choose_day(label: str, key: str) -> date | None:
    return st.date_input(
        label,
        value=None,
        min_value=date.min,
        max_value=date.max,
        format="YYYY-MM-DD",
        key=key,
        width=170,
        bind="query-params",
    )


def clear_days() -> None:
    st.session_state.update(start=None, end=None)


def show_period(warehouse: Connection, start: date, end: date) -> None:
    if start > end:
        st.error(f"The period ends on {end}, before it starts on {start}. Change one of the two.")
        return
    data = {
        name: warehouse.execute(f"with orders as ({ORDERS}) {query}", (start, end)).df()
        for name, query in QUERIES.items()
    }

    st.header(f"{start:%d %b %Y}" if start == end else f"{start:%d %b %Y} to {end:%d %b %Y}")
    with st.container(horizontal=True):
        for label, value in zip(KPI_FORMATS, data["kpis"].iloc[0], strict=True):
            shown = "none" if pd.isna(value) else KPI_FORMATS[label].format(value)
            st.metric(label, shown, border=True, width="content")
    if data["daily"].empty:
        st.info("There were no sales in this period.")
        return

    charts.monthly_sales(data["monthly"], start, end)
    charts.daily_sales(data["daily"])
    left, right = st.columns(2, gap="large")
    with left:
        charts.bars("Top categories", "Net sales (R$).", data["categories"], ",.0f")
        charts.bars("Payment mix", "Share of the amount paid.", data["payments"], ".1%")
    with right:
        note = f"States with {FEWEST_DELIVERIES} deliveries or more. Deliveries in brackets."
        charts.bars("Highest late rates", note, data["states"], ".1%")
        note = "The average score, with the number of reviewed orders in brackets."
        charts.bars("Score by delivery", note, data["scores"], ".2f")


def show_scorecard(warehouse: Connection, first: date, last: date, fewest: int) -> None:
    sellers = warehouse.execute(SCORECARD).df()
    st.header(f"Seller scorecard, all dates ({first:%b %Y} to {last:%b %Y})")
    st.caption(f"Sellers with {fewest} deliveries or more.")
    columns = {
        "Seller": st.column_config.TextColumn(width=290),  # for all 32 characters
        "Late rate": st.column_config.NumberColumn(format="%.1f%%"),
        "Net sales": st.column_config.NumberColumn(format="R$ %,.0f"),
        "Score": st.column_config.NumberColumn(format="%.2f"),
    }
    st.dataframe(sellers[sellers["Deliveries"] >= fewest], hide_index=True, column_config=columns)


def show_page(warehouse: Connection, choices: Choices, load: advice.Arguments) -> None:
    warehouse.execute("use analytics")
    about = warehouse.execute("select loaded_at_utc, source_folder, is_sample from last_refresh")
    last_refresh = about.fetchone()
    [(first, last)] = warehouse.execute(
        "select min(order_date), max(order_date) from fct_orders"
    ).fetchall()
    if last_refresh is None or first is None:
        advice.offer_refresh("The warehouse has no orders.", DATABASE, load)
        return

    loaded_at, folder, is_sample = last_refresh
    if is_sample:
        st.warning("These figures are invented. They come from the sample, not from Olist's data.")
    # An empty field stands for that end of the data, unless the other field lies beyond it.
    start = choices.start or min(first, choices.end or first)
    end = choices.end or max(last, start)
    show_period(warehouse, start, end)
    show_scorecard(warehouse, first, last, choices.fewest_deliveries)
    st.caption("Every figure leaves out canceled orders.")
    st.text(f"Loaded {loaded_at:%Y-%m-%d %H:%M} UTC from {Path(folder).name}.")


st.set_page_config(page_title="Olist sales", layout="wide")
st.title("Olist sales")

# The fields come before the connection, so they keep their values while the warehouse is busy.
choices = ask_for_choices()

# The connection lasts for one drawing of the page, so it never stands in a refresh's way.
load: advice.Arguments = []
try:
    offline: dict[str, Any] = {"autoinstall_known_extensions": False}
    with duckdb.connect(DATABASE, read_only=True, config=offline) as warehouse:
        load = advice.last_load(warehouse)
        show_page(warehouse, choices, load)
except duckdb.Error as error:
    advice.explain(error, DATABASE, load)
