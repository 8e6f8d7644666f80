"""Whether a load may follow the one before it."""

from pathlib import Path

from olist_pipeline.database import Connection, Relation, identifier, rows_if_any
from olist_pipeline.errors import PipelineError
from olist_pipeline.paths import SAMPLE_DIR, refresh_command

# As scripts/generate_data.sql makes them. They identify the sample in any folder, edited or not.
_SAMPLE_ORDER_IDS = "select md5('order-1-' || range) from range(299)"


def holds_sample(connection: Connection, orders: Relation) -> bool | None:
    """Whether a table with order ids holds the invented sample; None if it holds no orders."""
    query = f"select bool_or(order_id in ({_SAMPLE_ORDER_IDS})) from {identifier(*orders)}"
    return next((found for (found,) in rows_if_any(connection, query)), None)


def refuse_sample(database: Path) -> None:
    other_file = database.with_name(f"sample-{database.name}")
    raise PipelineError(
        f"{database} holds real data, and these files are the invented sample.\n"
        "Give the sample a warehouse of its own:\n"
        f"    {refresh_command('--data', SAMPLE_DIR, '--database', other_file)}"
    )
