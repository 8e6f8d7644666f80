"""The three figures that end a refresh."""

from decimal import Decimal

from olist_pipeline.database import Connection, Relation, identifier

Summary = tuple[int, int, Decimal]  # the orders that have items, the items, price plus freight


def read_summary(connection: Connection, items: Relation) -> Summary:
    return connection.execute(
        "select count(distinct order_id), count(*), coalesce(sum(gross_item_value), 0) "
        f"from {identifier(*items)}"
    ).fetchall()[0]
