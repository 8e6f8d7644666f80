"""A load does not go backwards unasked, and says what it changed."""

import shutil
from decimal import Decimal

import duckdb
import pytest
from support import (
    assert_refused,
    assert_succeeded,
    edited,
    keep_orders,
    read_csv,
    refresh,
    run_ingest,
)

from ingest import load_raw
from olist_pipeline.errors import PipelineError

ACCEPT = "orders_follow_last_load"


@pytest.fixture
def real(other_data, tmp_path):
    return shutil.copytree(other_data, tmp_path / "real")


def figures(folder):
    items = read_csv(folder, "order_items")
    value = sum(Decimal(item["price"]) + Decimal(item["freight_value"]) for item in items)
    return len({item["order_id"] for item in items}), len(items), value


def test_an_older_export_is_refused_until_it_is_accepted(real, other_data, warehouse):
    first = refresh(other_data, warehouse)  # Real data replaces the sample.
    assert (first.returncode, "since the last refresh" in first.stdout) == (0, False)
    keep_orders(real, lambda order: order["order_purchase_timestamp"] < "2018-06")
    with edited(real, "orders") as orders:
        for order in [order for order in orders if order["order_status"] == "delivered"][:3]:
            order.update(order_status="shipped", order_delivered_customer_date="")
    lacking = len(read_csv(other_data, "orders")) - len(orders)

    before = warehouse.read_bytes()
    for command in (refresh, run_ingest):
        assert_refused(
            command(real, warehouse),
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

    accepted = refresh(real, warehouse, "--accept", ACCEPT)
    assert_succeeded(accepted)
    orders, items, value = (a - b for a, b in zip(figures(real), figures(other_data), strict=True))
    assert accepted.stdout.splitlines()[-6] == (
        f"Change since the last refresh: {orders} orders, {items} items, {value:,} in gross value."
    )
    assert f"refresh: +{-orders} orders" in refresh(other_data, warehouse).stdout
    assert refresh(other_data, warehouse).stdout.splitlines()[-6].startswith("No change in")


def test_another_form_a_late_cancellation_and_a_mended_file_follow(real, other_data, database):
    with edited(real, "orders") as orders:
        orders[1]["order_id"], orders[2]["order_id"] = "#REF!", "1.23E+31"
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


def test_a_mistake_in_the_guards_own_sql_is_not_hidden(other_data, database, monkeypatch):
    load_raw(other_data, database)
    monkeypatch.setattr("olist_pipeline.reading.succession.remember_orders", lambda _: None)
    with pytest.raises(duckdb.CatalogException, match="last_load"):
        load_raw(other_data, database)
