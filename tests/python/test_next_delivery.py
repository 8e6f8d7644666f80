"""A load does not go backwards unasked, and says what it changed."""

import shutil
from collections import Counter
from datetime import date
from decimal import Decimal
from itertools import product

import duckdb
import pytest
from commands import assert_refused, assert_succeeded, dbt, refresh, run_ingest
from expected import read_csv
from support import code_blocks, edited, keep_orders, query, write

from ingest import load_raw
from olist_pipeline import console
from olist_pipeline.building.summary import Figures, Summary
from olist_pipeline.errors import PipelineError

pytestmark = pytest.mark.small_project

ACCEPT = "orders_follow_last_load"


@pytest.fixture
def real(other_data, tmp_path):
    return shutil.copytree(other_data, tmp_path / "real")


def figures(folder):
    items = read_csv(folder, "order_items")
    value = sum(Decimal(item["price"]) + Decimal(item["freight_value"]) for item in items)
    return len({item["order_id"] for item in items}), len(items), value


def changes(result):
    """The lines from the change line to the summary."""
    assert_succeeded(result)
    lines = result.stdout.splitlines()[:-5]
    [start] = [number for number, line in enumerate(lines) if "since the last refresh" in line]
    return lines[start:]


def months_of(folder):
    return {
        order["order_id"]: order["order_purchase_timestamp"][:7]
        for order in read_csv(folder, "orders")
    }


def test_a_closed_month_that_moved_is_named(project, real, warehouse):
    assert_succeeded(refresh(real, warehouse, project=project))
    months, lost = months_of(real), Decimal(0)
    for table, columns in {"order_items": ["price", "freight_value"], "order_payments": ["payment_value"]}.items():  # fmt: skip
        with edited(real, table) as rows:
            for row, column in product(rows, columns):
                if months[row["order_id"]] == "2017-11":
                    half = round(Decimal(row[column]) / 2, 2)
                    lost += Decimal(row[column]) - half if table == "order_items" else 0
                    row[column] = half

    total, _, month = changes(refresh(real, warehouse, project=project))
    assert f"+0 orders, +0 items, -{lost:,} in gross value" in total
    assert month.startswith(f"    2017-11: +0 orders, +0 items, -{lost:,} gross (-50.0%), -")


def test_cancellations_change_the_net_value_and_every_month_is_listed(project, real, warehouse):
    assert_succeeded(refresh(real, warehouse, project=project))
    values = Counter()
    for item in read_csv(real, "order_items"):
        values[item["order_id"]] += Decimal(item["price"]) + Decimal(item["freight_value"])
    months, canceled = months_of(real), {}
    with edited(real, "orders") as orders:
        for order in orders:
            month = months[order["order_id"]]
            if order["order_status"] == "delivered" and month > "2018" and month not in canceled:
                order.update(order_status="canceled", order_delivered_customer_date="")
                canceled[month] = values[order["order_id"]]

    total, _, *listed = changes(refresh(real, warehouse, project=project))
    assert total == (
        "Change since the last refresh: +0 orders, +0 items, +0.00 in gross value, "
        f"-{sum(canceled.values()):,} in net value."
    )
    assert len(canceled) > 5
    assert listed == [
        f"    {month}: +0 orders, +0 items, +0.00 gross, -{value:,} net"
        for month, value in sorted(canceled.items())
    ]


def test_changes_that_cancel_each_other_out_are_still_changes(capsys):
    may, june = date(2018, 5, 1), date(2018, 6, 1)
    one, two = Figures(1, 1, Decimal(5), Decimal(5)), Figures(2, 2, Decimal(9), Decimal(9))
    console.print_changes(Summary({may: one, june: two}), Summary({may: two, june: one}))
    total, _, *listed = capsys.readouterr().out.splitlines()
    assert total.startswith("Change since the last refresh: +0 orders")
    assert [line.split()[:2] for line in listed] == [["2018-05:", "-1"], ["2018-06:", "+1"]]


def test_only_a_published_refresh_of_real_data_is_compared_with(
    project, real, other_data, warehouse
):
    database = shutil.copy(warehouse, project)
    keep_orders(real, lambda order: order["order_purchase_timestamp"] < "2018-06")
    assert_succeeded(refresh(real, database, project=project))
    assert_succeeded(run_ingest(other_data, database, project=project))
    assert_succeeded(dbt(project, "run"))
    write(project / "out", "a file, where a folder is to go")
    assert_refused(refresh(other_data, database, "--parquet", project / "out", project=project))

    new_orders = figures(other_data)[0] - figures(real)[0]
    [line] = changes(refresh(other_data, database, project=project))  # New months are not listed.
    assert line.startswith(f"Change since the last refresh: +{new_orders} orders")
    recorded = (
        "select sum(order_count), sum(item_count), sum(gross_sales_value) "
        "from raw_meta.refresh_history group by loaded_at_utc order by loaded_at_utc"
    )
    assert query(database, recorded) == [figures(real), figures(other_data)]

    [comparison] = [
        sql for sql in code_blocks("docs/data-model.md", "sql") if "refresh_history" in sql
    ]
    new_months = query(database, comparison)
    assert {str(row[0]) for row in new_months} >= {"2018-06-01", "2018-07-01"}
    assert sum(row[1] for row in new_months) == new_orders


def test_a_refresh_without_any_item_is_on_record_too(project, real, other_data, warehouse):
    keep_orders(real, lambda order: False)
    assert_succeeded(refresh(real, warehouse, project=project))
    [line] = changes(refresh(other_data, warehouse, project=project))
    assert f"+{figures(other_data)[0]} orders" in line


def test_an_older_export_is_refused_until_it_is_accepted(project, real, other_data, warehouse):
    first = refresh(other_data, warehouse, project=project)  # Real data replaces the sample.
    assert (first.returncode, "since the last refresh" in first.stdout) == (0, False)
    keep_orders(real, lambda order: order["order_purchase_timestamp"] < "2018-06")
    with edited(real, "orders") as orders:
        for order in [order for order in orders if order["order_status"] == "delivered"][:3]:
            order.update(order_status="shipped", order_delivered_customer_date="")
    lacking = len(read_csv(other_data, "orders")) - len(orders)

    before = warehouse.read_bytes()
    for command in (refresh, run_ingest):
        assert_refused(
            command(real, warehouse, project=project),
            *(
                f"they lack: {lacking},",
                "earlier stage: 3,",
                "does not append",
                f"--accept {ACCEPT}",
            ),
        )
    with pytest.raises(PipelineError, match=f"--accept {ACCEPT}"):
        load_raw(real, warehouse)
    assert warehouse.read_bytes() == before

    accepted = refresh(real, warehouse, "--accept", ACCEPT, project=project)
    assert_succeeded(accepted)
    assert f"they lack: {lacking}," in accepted.stderr
    assert "earlier stage: 3," in accepted.stderr
    orders, items, value = (a - b for a, b in zip(figures(real), figures(other_data), strict=True))
    assert changes(accepted)[0].startswith(
        f"Change since the last refresh: {orders} orders, {items} items, {value:,} in gross value, -"
    )
    assert f"refresh: +{-orders} orders" in refresh(other_data, warehouse, project=project).stdout
    assert (
        refresh(other_data, warehouse, project=project)
        .stdout.splitlines()[-6]
        .startswith("No change in")
    )


def test_another_form_a_late_cancellation_and_a_mended_file_follow(real, other_data, database):
    with edited(real, "orders") as orders:
        orders[1]["order_id"] = ""
        orders.append(dict.fromkeys(orders[0], "398") | {"order_id": "Total"})
    load_raw(real, database)
    load_raw(other_data, database)

    shutil.copytree(other_data, real, dirs_exist_ok=True)
    with edited(real, "orders") as orders:
        orders[0]["order_status"] = "canceled"
        for order in orders:
            order["order_id"] = f" {order['order_id']}\xa0"
            order["order_status"] = f"\t{order['order_status'].upper()}"
    assert load_raw(real, database)["orders"] == len(orders)


@pytest.mark.parametrize("form", ["2018/{:05}", "#{}", "PED {}", "nº{}", "{}.1"])
def test_an_order_counts_whatever_its_id_looks_like(real, database, form):
    with edited(real, "orders") as orders:
        for number, order in enumerate(orders):
            order["order_id"] = form.format(number)
    load_raw(real, database)
    with edited(real, "orders") as orders:
        del orders[-300:]
    with pytest.raises(PipelineError, match="they lack: 300,"):
        load_raw(real, database)


def test_a_mistake_in_the_guards_own_sql_is_not_hidden(other_data, database, monkeypatch):
    load_raw(other_data, database)
    monkeypatch.setattr("olist_pipeline.reading.succession.remember_orders", lambda _: None)
    with pytest.raises(duckdb.CatalogException, match="last_load"):
        load_raw(other_data, database)


def test_ingest_and_load_raw_say_what_an_accepted_load_lost(project, real, other_data, database):
    keep_orders(real, lambda order: order["order_purchase_timestamp"] < "2018-06")
    lost = f"they lack: {len(read_csv(other_data, 'orders')) - len(read_csv(real, 'orders'))},"
    load_raw(other_data, database)
    assert lost in run_ingest(real, database, "--accept", ACCEPT, project=project).stderr
    load_raw(other_data, database)
    with pytest.warns(UserWarning, match=lost):
        load_raw(real, database, accept=[ACCEPT])
