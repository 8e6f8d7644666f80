"""The charts of the example dashboard."""

from calendar import monthrange
from datetime import date, timedelta

import altair as alt
import pandas as pd
import streamlit as st

BLUE = "#1f6fb2"


def monthly_sales(frame: pd.DataFrame, start: date, end: date) -> None:
    colors = alt.Scale(domain=["Full month", "Partial month"], range=[BLUE, "#e8a33d"])
    chart = alt.Chart(frame).encode(
        alt.X("month:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True)),
        alt.Y("sales:Q", title=None),
        alt.Color("kind:N", title=None, scale=colors, legend=alt.Legend(orient="top")),
        tooltip=["month", "kind", alt.Tooltip("sales", format=",.2f"), "growth"],
    )
    st.subheader("Monthly net sales (R$)")
    st.text(_best_month(frame, start, end))
    st.caption("Each bar is a whole calendar month. A month is partial if a day has no sale.")
    width = alt.expr("min(40, 0.8 * bandwidth('x'))")
    st.altair_chart(chart.mark_bar(size=width), height=280)


def _best_month(frame: pd.DataFrame, start: date, end: date) -> str:
    if not _holds_whole_month(start, end):
        return "There is no best month: this period holds no whole calendar month."
    full_months = frame[(frame["kind"] == "Full month") & frame["is_within_period"]]
    if full_months.empty:
        return "There is no best month: no whole month of this period has a sale on every day."
    best = full_months.sort_values("sales").iloc[-1]
    growth = f"{best['growth']} on the month before"
    if best["growth"] == "none":
        growth = "with no full month before it to grow from"
    return f"Best full month: {best['month']}, R$ {best['sales']:,.0f}, {growth}."


def _holds_whole_month(start: date, end: date) -> bool:
    months = 12 * (end.year - start.year) + end.month - start.month + 1
    _, days_in_last_month = monthrange(end.year, end.month)
    cut_months = (start.day > 1) + (end.day < days_in_last_month)
    return months > cut_months


def daily_sales(frame: pd.DataFrame) -> None:
    first = date.fromisoformat(frame["day"].min())
    last = date.fromisoformat(frame["day"].max())
    # The axis spans two weeks at least, or a single day would be a bar as wide as the page.
    spare = timedelta(days=max(1, 7 - (last - first).days // 2))
    days = (last - first + 2 * spare).days
    axis = alt.Axis(format="%b %Y" if days > 240 else "%-d %b", tickCount=6, labelOverlap=True)
    # In UTC, so that no browser's time zone moves a day.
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
