"""A status means what its list in dbt_project.yml says, and no code knows it by its name."""

import pytest
from commands import assert_refused, assert_succeeded, refresh, run_ingest
from expected import Expected, assert_same_rows, read_csv
from support import contents, edited, needs_marts, query, replace_in


def rename(data, old, new, count=None):
    with edited(data, "orders") as orders:
        for order in [order for order in orders if order["order_status"] == old][:count]:
            order["order_status"] = new


def test_a_returned_order_is_no_sale_and_needs_no_accept(project, data, warehouse):
    rename(data, "delivered", "Returned", count=40)
    result = refresh(data, warehouse, project=project)
    assert_refused(result, "choose its list", "open, delivered or canceled")

    replace_in(project / "dbt_project.yml", "canceled: [", "canceled: [returned, ")
    result = refresh(data, warehouse, project=project)
    assert (result.returncode, result.stderr) == (0, "")
    assert query(
        warehouse,
        "select count(*), sum(is_canceled), sum(is_overdue), count(delivery_days) "
        "from fct_orders where order_status = 'returned'",
    ) == [(40, 40, 0, 0)]


@needs_marts("agg_monthly_sales", "agg_seller_sales")
def test_other_names_give_the_same_figures_and_the_same_guard(
    project, data, warehouse, sample_warehouse
):
    replace_in(
        project / "dbt_project.yml", "delivered: [delivered]", 'delivered: [paid, "Reçu d\'ici"]'
    )
    replace_in(project / "dbt_project.yml", "processing, shipped]", "processing, sent]")
    rename(data, "delivered", "paid", count=100)
    rename(data, "delivered", "REÇU D'ICI")
    rename(data, "shipped", "sent")
    assert_succeeded(refresh(data, warehouse, project=project))
    aggregates = ["agg_monthly_sales", "agg_seller_sales", "(select * exclude (order_status) from fct_orders)"]  # fmt: skip
    for rows in aggregates:
        sql = f"from {rows} order by all"
        assert query(warehouse, sql) == query(sample_warehouse, sql)

    rename(data, "paid", "sent", count=2)
    rename(data, "REÇU D'ICI", "sent", count=1)
    assert_refused(run_ingest(data, warehouse, project=project), "earlier stage: 3,")


def test_capitals_in_the_lists_change_nothing(project, data, database):
    rename(data, "delivered", "unavailable", count=40)
    unavailable = {
        o["order_id"] for o in read_csv(data, "orders") if o["order_status"] == "unavailable"
    }
    with edited(data, "order_items") as items:  # as in Olist's own files
        items[:] = [item for item in items if item["order_id"] not in unavailable]
    for status in ("unavailable]", "[delivered]", "[created,"):
        replace_in(project / "dbt_project.yml", status, status.title())

    result = refresh(data, database, project=project)
    assert (result.returncode, result.stderr) == (0, "")
    assert_same_rows(contents(database)["fct_orders"], Expected(data).fct_orders())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  order_statuses:\n", "  order_statuses: [delivered]\n  unused:\n", "must be three lists"),
        ("    open: [", "    returned: [returned]\n    open: [", "must be three lists"),
        ("[delivered]", "delivered", "in brackets"),
        ("[delivered]", "[delivered, Shipped]", "Shipped is there twice"),
    ],
)  # fmt: skip
def test_lists_that_leave_a_meaning_open_are_refused(project, data, warehouse, old, new, cause):
    replace_in(project / "dbt_project.yml", old, new)
    assert_refused(refresh(data, warehouse, project=project), "order_statuses", cause)
