"""Keeps the invented sample and real data apart."""

from collections.abc import Iterable
from datetime import datetime

import duckdb

from olist_pipeline.database import Connection, identifier
from olist_pipeline.errors import PipelineError
from olist_pipeline.paths import SAMPLE_DIR, refresh_command
from olist_pipeline.publishing.draft import Draft, Relation

# As scripts/generate_data.sql makes them. They identify the sample in any folder, edited or not.
_SAMPLE_ORDER_IDS = "select md5('order-1-' || range) from range(299)"


def holds_sample(connection: Connection) -> bool | None:
    """Whether the raw schema holds the invented sample; None if it holds no orders."""
    try:
        [(found,)] = connection.execute(
            f"select bool_or(order_id in ({_SAMPLE_ORDER_IDS})) from raw.orders"
        ).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException):
        return None
    return None if found is None else bool(found)


def refuse_sample(draft: Draft) -> None:
    other_file = draft.live_path.with_name(f"sample-{draft.live_path.name}")
    raise PipelineError(
        f"{draft.live_path} holds real data, and these files are the invented sample.\n"
        "Give the sample a warehouse of its own:\n"
        f"    {refresh_command('--data', SAMPLE_DIR, '--database', other_file)}"
    )


def set_sample_history_aside(draft: Draft, histories: Iterable[Relation]) -> list[str]:
    """Let snapshots and incremental models start again from real data. Nothing is deleted."""
    notes = []
    for schema, name in draft.existing(histories):
        kept = f"{schema}_{name}_{datetime.now():%Y%m%d_%H%M%S}"
        draft.connection.execute(
            f"""
            create schema if not exists sample_history;
            create table {identifier("sample_history", kept)} as from {identifier(schema, name)};
            drop table {identifier(schema, name)}
            """
        )
        notes.append(
            f"{schema}.{name} starts again from real data. Its rows from the time of the sample "
            f"are in sample_history.{kept}."
        )
    return notes
