"""An example dashboard on the marts. docs/bi-tools.md says how to start it."""

import os
import sys
from datetime import date, timedelta
from pathlib import Path

import altair as alt
import duckdb
import pandas as pd
import streamlit as st

if (ROOT := str(Path(__file__).resolve().parents[1])) not in sys.path:
    sys.path.insert(0, ROOT)

from olist_pipeline import paths

DATABASE = Path(os.environ.get("OLIST_DATABASE") or paths.DATABASE_PATH).resolve()
BLUE = "#1f6fb2"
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
            coalesce(format('{:+.1f}%', 100 * net_sales_growth), 'none') as growth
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


def choose_days(first: date, last: date) -> tuple[date, date]:
    """The choice is kept in the page's address. An empty field means no limit."""
    limits = date(1900, 1, 1), date(2099, 12, 31)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start, end = (
            st.date_input(
                label, None, *limits, key, format="YYYY-MM-DD", width=170, bind="query-params"
            )
            for key, label in {"start": "Purchases from", "end": "To"}.items()
        )
        st.button("All dates", on_click=lambda: st.session_state.update(start=None, end=None))
    return start or first, end or last


def monthly_sales(frame: pd.DataFrame) -> None:
    colors = alt.Scale(domain=["Full month", "Partial month"], range=[BLUE, "#e8a33d"])
    chart = alt.Chart(frame).encode(
        alt.X("month:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True)),
        alt.Y("sales:Q", title=None),
        alt.Color("kind:N", title=None, scale=colors, legend=alt.Legend(orient="top")),
        tooltip=["month", "kind", alt.Tooltip("sales", format=",.2f"), "growth"],
    )
    st.subheader("Monthly net sales (R$)")
    st.caption("Whole calendar months. A partial one has days with no sale, and no growth figure.")
    width = alt.expr("min(40, 0.8 * bandwidth('x'))")
    st.altair_chart(chart.mark_bar(size=width), height=280)


def daily_sales(frame: pd.DataFrame) -> None:
    # In UTC, so that no browser's time zone moves a day. Spare days keep one day a narrow bar.
    first, last = map(date.fromisoformat, frame["day"].iloc[[0, -1]])
    spare = timedelta(max(1, 7 - (last - first).days // 2))
    days = (last - first + 2 * spare).days
    axis = alt.Axis(format="%b %Y" if days > 240 else "%-d %b", tickCount=6, labelOverlap=True)
    scale = alt.Scale(type="utc", domain=[str(first - spare), str(last + spare)])
    chart = alt.Chart(frame).encode(
        alt.X("day:T", title=None, axis=axis, scale=scale),
        alt.Y("sales:Q", title=None),
        tooltip=[
            alt.Tooltip("utcyearmonthdate(day):T", title="day"),
            alt.Tooltip("sales", format=",.2f"),
        ],
    )
    st.subheader("Daily net sales (R$)")
    width = alt.expr(f"max(1, 0.8 * width / {days})")
    st.altair_chart(chart.mark_bar(color=BLUE, size=width), height=240)


def bars(title: str, note: str, frame: pd.DataFrame, number_format: str) -> None:
    st.subheader(title)
    st.caption(note if len(frame) else f"{note} There is none in this period.")
    if len(frame):
        frame = frame.set_axis(["name", "value"], axis=1)
        chart = alt.Chart(frame).encode(
            alt.X("value:Q", axis=None).scale(rangeMax=alt.expr("width - 60")),  # room for labels
            alt.Y("name:N", title=None, sort=list(frame["name"]), axis=alt.Axis(labelLimit=200)),
            text=alt.Text("value:Q", format=number_format),
        )
        labelled = chart.mark_bar(color=BLUE) + chart.mark_text(align="left", dx=4, color="gray")
        st.altair_chart(labelled, height=20 + 26 * len(frame))


def explain(error: duckdb.Error, last_folder: str | None) -> None:
    if DATABASE.exists() and (
        "Could not set lock" in str(error) or "Cannot open file" in str(error)
    ):
        st.info(
            "Another program has the warehouse open for writing. Wait for dbt to end, or close "
            "that program and connect it read-only from now on. Then reload this page."
        )
        return
    cause = "There is no warehouse yet, or it lacks what this page reads. Run this"
    if DATABASE.exists() and not isinstance(
        error, duckdb.CatalogException | duckdb.BinderException
    ):
        cause = (
            "The warehouse is damaged. Restore a backup, or move it and any .wal away and run this"
        )
    has_files = any(paths.DATA_DIR.glob("[!.]*"))
    data = last_folder or (paths.DATA_DIR if has_files else paths.SAMPLE_DIR)
    st.info(f"{cause} in the folder where you started the dashboard, then reload this page.")
    st.code(paths.refresh_command("--data", data, "--database", DATABASE), None, wrap_lines=True)


st.set_page_config(page_title="Olist sales", layout="wide")
st.title("Olist sales")

# The connection lasts for one drawing of the page, so it never stands in a refresh's way.
folder = None
try:
    with duckdb.connect(DATABASE, True, {"autoinstall_known_extensions": False}) as warehouse:
        warehouse.execute("use analytics")
        [(folder,)] = warehouse.execute("select source_folder from last_refresh").fetchall()
        [(loaded_at, is_sample, first, last)] = warehouse.execute(
            "select loaded_at_utc, is_sample, coalesce(min(order_date), today()), "
            "coalesce(max(order_date), today()) from last_refresh left join fct_orders on true "
            "group by all"
        ).fetchall()
        start, end = choose_days(first, last)
        data = {
            name: warehouse.execute(f"with orders as ({ORDERS}) {query}", (start, end)).df()
            for name, query in QUERIES.items()
        }
        scorecard = warehouse.execute(SCORECARD).df()
except duckdb.Error as error:
    explain(error, folder)
    st.text(str(error))
    st.stop()

if is_sample:
    st.warning("These figures are invented. They come from the sample, not from Olist's data.")
st.header(f"{start:%d %b %Y}" + (f" to {end:%d %b %Y}" if end != start else ""))
with st.container(horizontal=True):
    for label, value in zip(KPI_FORMATS, data["kpis"].iloc[0], strict=True):
        shown = "none" if pd.isna(value) else KPI_FORMATS[label].format(value)
        st.metric(label, shown, border=True, width="content")

if data["daily"].empty:
    st.info("There were no sales in this period.")
else:
    monthly_sales(data["monthly"])
    daily_sales(data["daily"])
    left, right = st.columns(2, gap="large")
    with left:
        bars("Top categories", "Net sales (R$).", data["categories"], ",.0f")
        bars("Payment mix", "Share of the amount paid.", data["payments"], ".1%")
    with right:
        note = f"States with {FEWEST_DELIVERIES} deliveries or more, and their number."
        bars("Highest late rates", note, data["states"], ".1%")
        bars("Score by delivery", "Reviewed orders, and their number.", data["scores"], ".2f")

st.header(f"Seller scorecard, all dates ({first:%b %Y} to {last:%b %Y})")
formats = {"Net sales": "R$ %,.0f", "Score": "%.2f", "Late rate": "%.1f%%"}
columns = {name: st.column_config.NumberColumn(format=form) for name, form in formats.items()}
columns["Seller"] = st.column_config.TextColumn(width=120, pinned=True)
fewest = st.number_input("Least number of deliveries", 0, value=FEWEST_DELIVERIES, width=200)
st.dataframe(scorecard[scorecard["Deliveries"] >= fewest], hide_index=True, column_config=columns)
st.caption("Every figure leaves out canceled orders.")
st.text(f"Loaded {loaded_at:%Y-%m-%d %H:%M} UTC from {Path(str(folder)).name}.")
