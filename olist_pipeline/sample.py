"""Tells the invented sample from real data, in any folder and whether or not it was edited."""

from olist_pipeline.database import Connection

# As scripts/generate_data.sql makes them.
_ORDER_IDS = "select md5('order-1-' || range) from range(299)"


def holds_sample(connection: Connection, rows: str) -> bool:
    """`rows` is SQL for a table or a file that has the column order_id."""
    query = f"select 1 from {rows} where order_id::varchar in ({_ORDER_IDS}) limit 1"
    return bool(connection.execute(query).fetchall())
