"""An example dashboard on the marts. Start it with: streamlit run examples/dashboard.py"""

import os
from datetime import date
from pathlib import Path

import altair as alt
import duckdb
import pandas as pd
import streamlit as st

DATABASE = Path(os.environ.get("OLIST_DATABASE") or Path(__file__).parents[1] / "olist.duckdb")
REFRESH = (r".venv\Scripts\python" if os.name == "nt" else ".venv/bin/python") + " refresh.py"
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
    # A day goes to the browser as text, which no time zone can move.
    "daily": """
        select strftime(order_date, '%-d %b %Y') as day,
            coalesce(sum(gross_order_value), 0) as sales
        from dim_dates left join orders using (order_date)
        where order_date between $1 and $2 group by order_date order by order_date""",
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
    select seller_id as "Seller", seller_state as "State", net_sales_value::double as "Net sales",
        net_order_count as "Orders", review_score as "Score", dated_delivery_count as "Deliveries",
        100 * late_order_count / nullif(dated_delivery_count, 0) as "Late rate"
    from agg_seller_sales join dim_sellers using (seller_id) order by net_sales_value desc, 1"""
KPI_FORMATS = {
    "Net sales": "R$ {:,.0f}",
    "Orders": "{:,.0f}",
    "Average basket": "R$ {:,.2f}",
    "Late rate": "{:.1%}",
    "Review score": "{:.2f}",
}


def choose_days(first: date, last: date) -> tuple[date, date]:
    def show_all() -> None:
        st.session_state["resets"] += 1

    # Under a new key, the field starts again from all dates.
    key = f"{first} {last} {st.session_state.setdefault('resets', 0)}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = st.date_input(
            "Purchase dates", (first, last), first, last, key, format="YYYY-MM-DD", width=280
        )
        st.button("All dates", on_click=show_all)
    return (days[0], days[-1]) if days else (first, last)


def daily_sales(frame: pd.DataFrame) -> None:
    days = list(frame["day"])
    axis = alt.Axis(values=days[:: len(days) // 7 + 1], labelAngle=0, labelOverlap=True)
    chart = alt.Chart(frame).encode(
        alt.X("day:O", title=None, sort=None, axis=axis, scale=alt.Scale(domain=days)),
        alt.Y("sales:Q", title=None),
        tooltip=["day", alt.Tooltip("sales", format=",.2f")],
    )
    st.subheader("Daily net sales (R$)")
    st.altair_chart(chart.mark_bar(color=BLUE, stroke=BLUE, strokeWidth=0.5), height=240)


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


def explain(error: duckdb.Error) -> str:
    if not DATABASE.exists():
        return f"There is no warehouse yet. Run `{REFRESH}` in the project's folder."
    if isinstance(error, duckdb.CatalogException | duckdb.BinderException):
        return f"The warehouse lacks what this page reads. Run `{REFRESH}` in the project's folder."
    if "Could not set lock" in str(error) or "Cannot open file" in str(error):
        return "The warehouse cannot be opened. If dbt or another program is writing, let it end."
    return "The warehouse cannot be read."


st.set_page_config(page_title="Olist sales", layout="wide")
st.title("Olist sales")

# The connection lasts for one drawing of the page, so it never stands in a refresh's way.
try:
    with duckdb.connect(DATABASE, True, {"autoinstall_known_extensions": False}) as warehouse:
        warehouse.execute("use analytics")
        [(loaded_at, folder, is_sample, first, last)] = warehouse.execute(
            "select loaded_at_utc, source_folder, is_sample, min(order_date), max(order_date) "
            "from last_refresh, fct_orders group by all"
        ).fetchall()
        start, end = choose_days(first, last)
        data = {
            name: warehouse.execute(f"with orders as ({ORDERS}) {query}", (start, end)).df()
            for name, query in QUERIES.items()
        }
        scorecard = warehouse.execute(SCORECARD).df()
except duckdb.Error as error:
    st.info(f"{explain(error)} Then reload this page.")
    st.text(str(error))
    st.stop()

if is_sample:
    st.warning("These figures are invented. They come from the sample, not from Olist's data.")
st.header(f"{start:%d %b %Y}" + (f" to {end:%d %b %Y}" if end != start else ""))
with st.container(horizontal=True):
    for label, value in zip(KPI_FORMATS, data["kpis"].iloc[0], strict=True):
        shown = "none" if pd.isna(value) else KPI_FORMATS[label].format(value)
        st.metric(label, shown, border=True, width="content")

if data["daily"]["sales"].sum() == 0:
    st.info("There were no sales in this period.")
else:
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
st.dataframe(scorecard, hide_index=True, column_config=columns)
st.caption("Every figure leaves out canceled and unavailable orders.")
st.text(f"Loaded {loaded_at:%Y-%m-%d %H:%M} UTC from {Path(folder).name}.")
