"""Files that were cut, filtered, blanked or rescaled are refused. A consistent extract is not."""

import re
import shutil

import pytest
from commands import assert_refused, assert_succeeded, dbt, refresh
from expected import OLIST_FILES, read_csv
from our_columns import OUR_SINGULAR_TESTS
from support import contents, edited, keep_orders, query, replace_in, write

from ingest import load_raw
from olist_pipeline.declaration import acceptable_checks
from olist_pipeline.errors import PipelineError
from scripts.generate_data import generate


def advised(result):
    return re.findall(r"add --accept (\w+)", result.stderr)


IN_DBT = (set(acceptable_checks()) & set(OUR_SINGULAR_TESTS)) - {"files_have_rows"}


def test_each_disagreement_is_named_and_can_be_accepted(project, data):
    for table, kept in {"order_payments": 250, "order_reviews": 250, "geolocation": 0, "product_category_translation": 3}.items():  # fmt: skip
        with edited(data, table) as rows:
            del rows[kept:]
    with edited(data, "order_items") as items:
        items[:] = [item for item in items if item["order_item_id"] != "2"][5:]
    with edited(data, "orders") as orders:
        for order in orders[:30]:
            order["order_delivered_customer_date"] = ""
        orders[1]["customer_id"] = orders[0]["customer_id"]
    paid = {payment["order_id"] for payment in read_csv(data, "order_payments")}
    delivered = {order["order_id"] for order in orders if order["order_status"] == "delivered"}
    figure = f"{len(delivered - paid)} of {len(delivered)} delivered orders have no payment"
    database = project / "olist.duckdb"

    result = refresh(data, database, "--accept", "reviews_cover_orders", project=project)
    assert_refused(result, OLIST_FILES["order_payments"], orders[0]["customer_id"])
    shown = re.search(f"{figure}, where the limit is 3.\n *For example: (.*)", result.stderr)
    assert len(set(shown[1].split(", ")) & (delivered - paid)) == 3
    assert set(advised(result)) == IN_DBT - {"reviews_cover_orders"}

    result = refresh(data, database, *(f"--accept={name}" for name in IN_DBT), project=project)
    assert_succeeded(result)
    assert figure in result.stderr
    assert result.stderr.count("Warning from") == len(IN_DBT)
    accepted = "select distinct accepted_checks from raw_meta.load_history"
    assert query(database, accepted) == [(sorted(IN_DBT),)]

    later = dbt(project, "test", "--select", "tag:agreement")
    assert_succeeded(later)
    assert f"WARN={len(IN_DBT)} ERROR=0" in later.stdout


def test_files_filtered_on_delivered_orders_are_refused(project, tmp_path, database):
    generate(data := tmp_path / "data", scale=0.03, seed=3)
    with edited(data, "orders") as orders:
        for order in orders[20:120]:
            order["order_status"] = "shipped"
    delivered = {order["order_id"] for order in orders if order["order_status"] == "delivered"}
    for table in ("order_items", "order_payments", "order_reviews"):
        with edited(data, table) as rows:
            rows[:] = [row for row in rows if row["order_id"] in delivered]
    names = ("items", "payments", "reviews", "delivery_dates")
    assert set(advised(refresh(data, database, project=project))) == {
        f"{name}_cover_orders" for name in names
    }


def test_the_latest_deliveries_need_no_review_yet(project, other_data, tmp_path, database):
    data = shutil.copytree(other_data, tmp_path / "data")
    with edited(data, "orders") as orders:
        for order in orders[:200]:
            if order["order_status"] == "delivered":
                order["order_delivered_customer_date"] = "2018-10-01 12:00:00"
    recent = {o["order_id"] for o in orders if o["order_delivered_customer_date"] > "2018-10"}
    with edited(data, "order_reviews") as reviews:
        reviews[:] = [review for review in reviews if review["order_id"] not in recent]
    assert_succeeded(refresh(data, database, project=project))


def test_files_with_no_order_at_all_can_be_accepted(project, data, database):
    keep_orders(data, lambda order: False)
    assert advised(refresh(data, database, project=project)) == ["files_have_rows"]
    assert (
        "Commandes: 0"
        in refresh(data, database, "--accept", "files_have_rows", project=project).stdout
    )


@pytest.mark.parametrize("table", ["orders", "customers", "order_payments"])
def test_a_file_with_only_its_header_is_named_first(project, data, database, table):
    with edited(data, table) as rows:
        rows.clear()
    result = refresh(data, database, project=project)
    assert_refused(result)
    assert result.stderr.strip().startswith(f"{OLIST_FILES[table]} has a header and no row")


def test_an_empty_orders_file_is_named_before_the_orders_that_it_loses(other_data, data, database):
    load_raw(other_data, database)
    with edited(data, "orders") as orders:
        orders.clear()
    with pytest.raises(
        PipelineError, match=f"(?s)^{OLIST_FILES['orders']} has a header.*they lack"
    ):
        load_raw(data, database)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  reais:", "  reals:", "must give payments_match_items a limit named"),
        ("plus: 250", "pluss: 250", "must give payments_match_items a limit named"),
        ("  payments_match_items:", "  payments_match:", "payments_match apply to nothing"),
    ],
)
def test_a_check_whose_limit_is_missing_fails(project, data, database, old, new, cause):
    replace_in(project / "dbt_project.yml", old, new)
    assert_refused(refresh(data, database, project=project), cause)


def test_one_amount_far_off_is_refused_until_the_owner_moves_the_limit(project, data, database):
    with edited(data, "order_items") as items:
        items[0]["price"] = "5890"
    result = refresh(data, database, project=project)
    assert_refused(result, "reais of sales are not matched")
    assert advised(result) == ["payments_match_items"]

    replace_in(project / "dbt_project.yml", "plus: 250", "plus: 9000")
    assert_succeeded(refresh(data, database, project=project))


def test_a_plain_test_among_the_checks_is_a_plain_test(project, data, database):
    test = project / "tests/dbt/agreement/no_paulistas.sql"
    write(test, "select seller_id from {{ ref('dim_sellers') }} where seller_state = 'SP'")
    result = refresh(data, database, project=project)
    assert_refused(result, "The test no_paulistas in", "failed on")
    assert advised(result) == []

    replace_in(test, "'SP'", "'nowhere'")
    assert_succeeded(refresh(data, database, project=project))


def test_only_the_acceptable_checks_can_be_accepted(data, database):
    with pytest.raises(PipelineError, match="not one of the checks"):
        load_raw(data, database, accept=["totals_reconcile"])


@pytest.mark.parametrize("statuses", [("canceled", "shipped"), ("unavailable",)])
def test_a_consistent_extract_passes_even_with_no_item_at_all(project, data, database, statuses):
    keep_orders(data, lambda order: order["order_status"] in statuses)
    result = refresh(data, database, project=project)
    assert (result.returncode, result.stderr) == (0, "")
    assert f"Lignes de commande: {len(read_csv(data, 'order_items'))}\n" in result.stdout
    assert len(contents(database)["fct_orders"]) == len(read_csv(data, "orders")) > 0
