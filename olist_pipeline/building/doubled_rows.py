"""Finds the rows that an incremental model with no unique_key has added a second time."""

from olist_pipeline.comparison import Table, count_copies
from olist_pipeline.database import Connection
from olist_pipeline.errors import rows


def without_key(connection: Connection, old: Table, new: Table) -> str | None:
    """Return the end of a sentence about the model, or None if it has added no copy."""
    count = count_copies(connection, old, new)
    if not count:
        return None
    return (
        f"is incremental and has no unique_key. This refresh adds {rows(count)} that the table "
        "already has, so its totals would be too high. Give the model a unique_key, so that a new "
        "row replaces the old one, or make it an ordinary table, with materialized='table'. If "
        "the copies are meant, set incremental_strategy='append'. "
        'See "Choose a key" in docs/recipes.md.'
    )
