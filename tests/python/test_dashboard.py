import json
import os
import shutil
import sys
from datetime import date, timedelta
from statistics import mean

import duckdb
import pyarrow
import pytest
from commands import (
    assert_succeeded,
    crash_after,
    finish,
    refresh,
    run,
    run_ingest,
    start,
    wait_for_line,
)
from expected import Expected, grouped
from projects import declare
from streamlit.testing.v1 import AppTest
from support import ROOT, SAMPLE, edited, execute, in_a_newer_format, needs_marts, posix_only, write

from olist_pipeline import paths
from scripts.generate_data import generate

pytestmark = needs_marts("agg_monthly_sales", "agg_seller_sales")


@pytest.fixture
def page(monkeypatch, project, database):
    monkeypatch.setattr(paths, "PROJECT_DIR", project)  # for the command that the page offers
    monkeypatch.setenv("OLIST_DATABASE", str(database))
    return AppTest.from_file(ROOT / "examples" / "dashboard.py", default_timeout=60)


def net_orders(folder, first=date.min, last=date.max):
    return [o for o in Expected(folder).fct_orders() if not o[4] and first <= o[2] <= last]


def late_rate(orders):
    return mean(order[14] == "late" for order in orders if order[13] is not None)


def kpis(orders):
    baskets = [order[11] for order in orders if order[10]]
    return [
        f"R$ {sum(baskets):,.0f}",
        f"{len(baskets):,}",
        f"R$ {mean(baskets):,.2f}",
        f"{late_rate(orders):.1%}",
        f"{mean(order[15] for order in orders if order[15]):.2f}",
    ]


def shown(page):
    return [metric.value for metric in page.run().metric]


def apply(page, start, end):
    page.date_input(key="start").set_value(start)
    page.date_input(key="end").set_value(end)
    page.button[0].click()


def test_the_page_follows_a_refresh_and_says_when_figures_are_invented(
    project, page, warehouse, other_data
):
    assert shown(page) == kpis(net_orders(SAMPLE))
    assert "invented" in page.warning[0].value
    assert_succeeded(refresh(other_data, warehouse, project=project))
    assert shown(page) == kpis(net_orders(other_data))
    assert not page.warning


def test_a_relative_path_starts_at_the_projects_root(page, warehouse, monkeypatch, tmp_path):
    monkeypatch.setattr(paths, "HOME_DIR", tmp_path)
    monkeypatch.setenv("OLIST_DATABASE", str(warehouse.relative_to(tmp_path)))
    monkeypatch.chdir(warehouse.parent)
    assert shown(page) == kpis(net_orders(SAMPLE))


def test_one_day_no_sales_and_the_way_back(page, warehouse):
    day = net_orders(SAMPLE)[0][2]
    apply(page.run(), day, day)
    assert shown(page) == kpis(net_orders(SAMPLE, day, day))
    assert page.header[0].value == f"{day:%d %b %Y}"

    quiet = next(d for n in range(99) if not net_orders(SAMPLE, d := day - timedelta(n), d))
    apply(page, quiet, quiet)
    assert shown(page)[:2] == ["R$ 0", "0"]
    assert "no sales" in page.info[0].value
    assert not page.get("vega_lite_chart")

    page.button[1].click()
    assert shown(page) == kpis(net_orders(SAMPLE))


def test_a_reversed_period_is_called_that_and_shows_no_figure(page, warehouse):
    page.query_params.update(start="2018-03-01", end="2018-02-01")
    assert shown(page) == []
    assert "before it starts" in page.error[0].value
    assert not page.info


@pytest.mark.parametrize(
    ("start", "end"),
    [(date(1999, 1, 1), date(2150, 1, 1)), (date(2030, 1, 1), None), (None, date(1950, 1, 1))],
)
def test_a_date_outside_the_data_is_accepted(page, warehouse, start, end):
    apply(page.run(), start, end)
    orders = net_orders(SAMPLE, start or date.min, end or date.max)
    assert shown(page)[1] == str(sum(order[10] > 0 for order in orders))
    assert f"{start or end:%d %b %Y}" in page.header[0].value


def test_the_best_full_month_is_stated_with_its_growth(project, page, database, tmp_path):
    generate(data := tmp_path / "data", scale=0.1, seed=4)
    assert_succeeded(refresh(data, database, project=project))
    best = max(
        (row for row in Expected(data).agg_monthly_sales() if row[6]), key=lambda row: row[4]
    )
    line = (
        f"Best full month: {best[0]:%Y-%m}, R$ {best[4]:,.0f}, {best[7]:+.1%} on the month before."
    )
    assert page.run().text[0].value == line

    first_day = best[0]
    last_day = (first_day + timedelta(31)).replace(day=1) - timedelta(1)
    apply(page, first_day, last_day)
    assert page.run().text[0].value == line
    for period in [(first_day + timedelta(1), None), (None, last_day - timedelta(1))]:
        apply(page, *period)
        assert f"{first_day:%Y-%m}" not in page.run().text[0].value
    for period in [(last_day, last_day + timedelta(5)), (first_day, last_day - timedelta(1))]:
        apply(page, *period)
        assert "this period holds no whole calendar month" in page.run().text[0].value


def test_the_sample_has_no_best_month_for_the_reason_given(page, warehouse):
    assert not any(month[6] for month in Expected(SAMPLE).agg_monthly_sales())
    assert "no whole month of this period has a sale on every day" in page.run().text[0].value


@pytest.mark.parametrize(
    ("start", "end", "reason"),
    [
        ("2017-11-02", "2017-12-30", "holds no whole calendar month"),
        ("2017-12-02", "2018-01-30", "holds no whole calendar month"),
        ("2017-11-01", "2017-12-30", "has a sale on every day"),
        ("2017-11-02", "2017-12-31", "has a sale on every day"),
        ("2018-02-01", "2018-02-28", "has a sale on every day"),
    ],
)
def test_a_period_without_a_whole_month_is_called_that(page, warehouse, start, end, reason):
    page.query_params.update(start=start, end=end)
    assert reason in page.run().text[0].value


def test_the_least_number_of_deliveries_comes_from_the_address(page, warehouse):
    page.query_params["deliveries"] = "0"
    assert len(page.run().dataframe[0].value) == 20


def test_the_charts_hold_the_right_figures_in_order(page, warehouse):
    charts = [chart.proto for chart in page.run().get("vega_lite_chart")]
    del charts[0]
    daily, categories, payments, states, scores = figures = [
        dict(row.values() for row in pyarrow.ipc.open_stream(data).read_all().to_pylist())
        for data in (chart.datasets[0].data.data for chart in charts)
    ]
    for chart, bars in zip(charts[1:], figures[1:], strict=True):
        order = json.loads(chart.spec)["layer"][0]["encoding"]["y"]["sort"]
        assert [bars[name] for name in order] == sorted(bars.values(), reverse=True)

    expected, orders = Expected(SAMPLE), net_orders(SAMPLE)
    ids = {order[0] for order in orders}
    assert {day: sales for day, sales in daily.items() if sales} == pytest.approx(
        {str(row[0]): float(row[5]) for row in expected.agg_daily_sales() if row[5]}
    )

    garden = {product[0] for product in expected.dim_products() if product[3] == "home_garden"}
    sold = sum(
        item[12] for item in expected.fct_order_items() if item[4] in garden and item[1] in ids
    )
    assert categories["home_garden"] == pytest.approx(float(sold))

    paid = [payment for payment in expected.fct_order_payments() if payment[0] in ids]
    share = sum(p[4] for p in paid if p[2] == "boleto") / sum(p[4] for p in paid)
    assert payments["boleto"] == pytest.approx(float(share))

    delivered = [order for order in orders if order[13] is not None]
    by_state = grouped(delivered, lambda order: expected.customers[order[1]]["customer_state"])
    assert states == pytest.approx(
        {
            f"{state} ({len(own)})": late_rate(own)
            for state, own in by_state.items()
            if len(own) >= 20
        }
    )
    late = [order[15] for order in orders if order[14] == "late" and order[15]]
    assert scores[f"late ({len(late)})"] == pytest.approx(mean(late))

    best = max(expected.agg_seller_sales(), key=lambda seller: seller[3])
    top = page.dataframe[0].value.iloc[0]
    busy = sum(seller[5] >= 20 for seller in expected.agg_seller_sales())
    assert len(page.dataframe[0].value) == busy < 20
    page.number_input[0].set_value(0)
    assert len(page.button[0].click().run().dataframe[0].value) == 20
    assert (top["Seller"], top["Late rate"]) == (best[0], pytest.approx(100 * best[6] / best[5]))


def test_a_year_beyond_the_data_comes_from_the_address_with_its_months(page, warehouse):
    page.query_params.update(start="2018-01-01", end="2018-12-31")
    assert shown(page) == kpis(net_orders(SAMPLE, date(2018, 1, 1)))
    data = page.get("vega_lite_chart")[0].proto.datasets[0].data.data
    months = pyarrow.ipc.open_stream(data).read_all().to_pylist()
    assert [(month["month"], month["sales"], month["kind"]) for month in months] == [
        (
            f"{row[0]:%Y-%m}",
            pytest.approx(float(row[4])),
            "Full month" if row[6] else "Partial month",
        )
        for row in Expected(SAMPLE).agg_monthly_sales()
        if row[0].year == 2018
    ]


@posix_only
def test_the_pages_own_command_makes_it_work(project, page, database, monkeypatch, other_data):
    def follow_advice():
        assert not page.run().exception
        assert_succeeded(run("/bin/sh", "-c", page.code[0].value, cwd=paths.START_DIR))

    monkeypatch.setattr(paths, "DATA_DIR", database.parent)
    write(paths.DATA_DIR / "notes.txt", "no CSV")
    follow_advice()
    assert shown(page) == kpis(net_orders(SAMPLE))

    assert_succeeded(run_ingest(other_data, database, project=project))
    execute(database, "drop table analytics.agg_monthly_sales")
    follow_advice()
    assert shown(page) == kpis(net_orders(other_data))


@posix_only
def test_after_an_ingest_the_command_repeats_that_load(
    project, page, database, other_data, tmp_path
):
    data = shutil.copytree(other_data, tmp_path / "other files")
    with edited(data, "geolocation") as points:
        del points[1:]
    assert_succeeded(
        run_ingest(data, database, "--accept", "coordinates_cover_customers", project=project)
    )
    assert_succeeded(run("/bin/sh", "-c", page.run().code[0].value, cwd=paths.START_DIR))
    assert shown(page) == kpis(net_orders(data))


def test_marts_that_were_built_empty_get_the_command_too(page, warehouse):
    execute(warehouse, "delete from analytics.last_refresh; delete from analytics.fct_orders")
    assert "no orders" in page.run().info[0].value
    assert "refresh.py" in page.code[0].value


def test_its_advice_for_a_damaged_file_leaves_no_old_wal_on_the_backup(page, warehouse, tmp_path):
    backup = warehouse.read_bytes()
    crash_after(warehouse, "delete from analytics.fct_orders where year(order_date) = 2018")
    warehouse.write_text("not a database")

    first, with_backup, without = page.run().info[0].value.split("\n\n")
    assert first.endswith("First move it away, with any .wal file beside it.")
    assert with_backup.startswith("**With a backup:** Copy it")
    assert with_backup.endswith("Do not run the command below.")
    assert without.startswith("**Without a backup:** Run this")

    shutil.move(warehouse, tmp_path)
    first, *cases = page.run().info[0].value.split("\n\n")
    assert first.endswith("its .wal file is there. First move that file away.")
    assert cases == [with_backup, without]

    shutil.move(warehouse.with_name("olist.duckdb.wal"), tmp_path)
    warehouse.write_bytes(backup)
    assert shown(page) == kpis(net_orders(SAMPLE))

    shutil.move(tmp_path / "olist.duckdb.wal", warehouse.parent)  # This is why it had to go.
    assert shown(page) != kpis(net_orders(SAMPLE))


@pytest.mark.parametrize("share", [0.001, 0.5])
def test_a_file_that_was_cut_short_is_called_damaged(page, warehouse, share):
    os.truncate(warehouse, int(warehouse.stat().st_size * share))
    assert page.run().info[0].value.startswith("The warehouse is damaged")


def test_a_failed_read_within_the_file_is_not_called_damage(page, warehouse, monkeypatch):
    def fail_as_on_windows(*_, **__):
        cause = "(error in ReadFile(location: 4096, nr_bytes: 4096)): The device is not ready."
        raise duckdb.IOException(f'IO Error: Could not read file "{warehouse}" {cause}')

    monkeypatch.setattr(duckdb, "connect", fail_as_on_windows)
    assert page.run().info[0].value.startswith("DuckDB could not read")


def test_a_file_in_a_newer_format_is_not_called_damaged(page, warehouse):
    warehouse.write_bytes(in_a_newer_format(warehouse.read_bytes()))
    assert page.run().info[0].value.startswith("DuckDB could not read")
    assert "newer version" in page.text[0].value
    assert not page.code


def test_under_a_writer_it_says_so_and_keeps_the_choices(page, warehouse):
    page.run().number_input[0].set_value(0)
    apply(page, date(2018, 1, 1), None)
    before = shown(page)
    assert before == kpis(net_orders(SAMPLE, date(2018, 1, 1)))

    hold = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print('open', flush=True); sys.stdin.read()"
    writer = start(sys.executable, "-c", hold, warehouse)
    wait_for_line(writer, "open")
    assert "close that program" in page.run().info[0].value
    assert_succeeded(finish(writer))
    assert shown(page) == before
    assert page.number_input[0].value == 0


def test_the_command_names_the_deliverys_folder_and_not_a_kept_files(page, project, database):
    write(project / "data" / "own" / "quotas.csv", "target\n1\n")
    declare(project, "quotas", {"target": "money"}, file="data/own/quotas.csv")
    assert_succeeded(run_ingest(SAMPLE, database, project=project))
    command = paths.refresh_command("--data", SAMPLE, "--database", database)
    assert page.run().code[0].value == command
