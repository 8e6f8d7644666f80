"""Files that were cut, filtered, blanked or rescaled are refused. A consistent extract is not."""

import re

import pytest
from support import (
    assert_refused,
    assert_succeeded,
    contents,
    dbt,
    edited,
    keep_orders,
    query,
    read_csv,
    refresh,
    replace_in,
)

from ingest import CSV_TABLES, load_raw
from olist_pipeline.declaration import acceptable_checks
from olist_pipeline.errors import PipelineError


def advised(result):
    return re.findall(r"add --accept (\w+)", result.stderr)


def test_each_disagreement_is_named_and_can_be_accepted(project, data):
    for table, kept in {"order_payments": 250, "order_reviews": 250, "geolocation": 900, "product_category_translation": 5}.items():  # fmt: skip
        with edited(data, table) as rows:
            del rows[kept:]
    with edited(data, "order_items") as items:
        items[:] = [item for item in items if item["order_item_id"] == "1"]
    with edited(data, "orders") as orders:
        for order in orders[:30]:
            order["order_delivered_customer_date"] = ""
    paid = {payment["order_id"] for payment in read_csv(data, "order_payments")}
    delivered = {order["order_id"] for order in orders if order["order_status"] == "delivered"}
    figure = f"{len(delivered - paid)} of {len(delivered)} delivered orders have no payment"
    database = project / "olist.duckdb"

    result = refresh(data, database, "--accept", "reviews_cover_orders", project=project)
    assert_refused(result, CSV_TABLES["order_payments"], f"{figure}, where the most expected is 1.")
    assert {*advised(result), "reviews_cover_orders", "orders_follow_last_load"} == set(
        acceptable_checks()
    )
    assert "reviews_cover_orders" not in advised(result)

    result = refresh(
        data, database, *(f"--accept={n}" for n in acceptable_checks()), project=project
    )
    assert_succeeded(result)
    assert figure in result.stderr
    assert result.stderr.count("Warning from") == 6
    accepted = "select distinct accepted_checks from raw_meta.load_history"
    assert query(database, accepted) == [(sorted(acceptable_checks()),)]

    later = dbt(project, "test", "--select", "path:tests/dbt/agreement")
    assert_succeeded(later)
    assert "WARN=6 ERROR=0" in later.stdout


def test_one_amount_far_off_is_refused_until_the_owner_moves_the_limit(project, data, database):
    with edited(data, "order_items") as items:
        items[0]["price"] = "5890"
    result = refresh(data, database, project=project)
    assert_refused(result, "reais of sales are not matched")
    assert advised(result) == ["payments_match_items"]

    replace_in(project / "dbt_project.yml", "plus: 250", "plus: 9000")
    assert_succeeded(refresh(data, database, project=project))


def test_only_the_acceptable_checks_can_be_accepted(data, database):
    with pytest.raises(PipelineError, match="not one of the checks"):
        load_raw(data, database, accept=["totals_reconcile"])


@pytest.mark.parametrize("statuses", [("canceled", "shipped"), ("unavailable",)])
def test_a_consistent_extract_passes_even_with_no_item_at_all(data, database, statuses):
    keep_orders(data, lambda order: order["order_status"] in statuses)
    result = refresh(data, database)
    assert (result.returncode, result.stderr) == (0, "")
    assert f"Lignes de commande: {len(read_csv(data, 'order_items'))}\n" in result.stdout
    assert len(contents(database)["fct_orders"]) == len(read_csv(data, "orders")) > 0
