"""The three figures that end a refresh."""

from decimal import Decimal

from olist_pipeline.database import Connection, Relation, identifier


def read_summary(connection: Connection, items: Relation) -> tuple[int, int, Decimal]:
    """Return the orders that have items, the items, and their price plus freight."""
    [(orders, rows, gross_value)] = connection.execute(
        "select count(distinct order_id), count(*), coalesce(sum(gross_item_value), 0) "
        f"from {identifier(*items)}"
    ).fetchall()
    return orders, rows, gross_value
