"""Checks that a load does not lose orders, or put the sample in the place of real data."""

from enum import Enum, auto
from pathlib import Path

from olist_pipeline.database import Connection, has_table, raw_table
from olist_pipeline.declaration import FOLLOWS_LAST_LOAD, order_statuses
from olist_pipeline.errors import PipelineError
from olist_pipeline.paths import SAMPLE_DIR, refresh_command
from olist_pipeline.sample import holds_sample

_ORDERS = raw_table("orders")
_PADDING = " \t\u00a0\u202f"  # as in macros/text.sql

# Each kind of loss, the number of its orders, and one of them.
_LOSSES = """
    with changed as (
        select trim(order_id, $padding) as order_id, lower(trim(order_status, $padding)) as status
        from temp.last_load
        anti join raw.orders using (order_id, order_status)
    ),

    -- The last load may have had a row that was no order, such as a totals row.
    old_orders as (
        from changed
        where order_id != '' and list_contains(flatten([$open, $delivered, $canceled]), status)
    ),

    new_orders as (
        select trim(order_id, $padding) as order_id, lower(trim(order_status, $padding)) as status
        from raw.orders
    )

    select
        case
            when new_orders.order_id is null then 'Orders that they lack'
            when list_contains($delivered, old_orders.status)
                and list_contains($open, new_orders.status)
                then 'Delivered orders that they take back to an earlier stage'
        end as fault,
        count(distinct old_orders.order_id),
        min(old_orders.order_id)
    from old_orders
    left join new_orders on old_orders.order_id = new_orders.order_id
    where fault is not null
    group by fault
    order by fault desc
"""


class Orders(Enum):
    """What raw.orders holds."""

    NONE = auto()
    SAMPLE = auto()
    REAL = auto()


def loaded_orders(connection: Connection) -> Orders:
    if not has_table(connection, _ORDERS, "order_id", "order_status"):
        return Orders.NONE
    if not connection.execute(f"from {_ORDERS.sql} limit 1").fetchall():
        return Orders.NONE
    return Orders.SAMPLE if holds_sample(connection, _ORDERS.sql) else Orders.REAL


def refuse_sample(database: Path) -> None:
    other_file = database.with_name(f"sample-{database.name}")
    raise PipelineError(
        f"{database} holds real data, and these files are the invented sample.\n"
        "Give the sample a warehouse of its own:\n"
        f"    {refresh_command('--data', SAMPLE_DIR, '--database', other_file)}"
    )


def remember_orders(connection: Connection) -> None:
    """Keep what check_going_back() needs, before raw.orders is replaced."""
    connection.execute(
        """
        create temp table last_load as
        select order_id::varchar as order_id, order_status::varchar as order_status from raw.orders
        """
    )


def check_going_back(connection: Connection, is_accepted: bool) -> list[str]:
    """Refuse orders that are lost or undelivered again; or, if that is accepted, give a warning."""
    parameters = {"padding": _PADDING, **order_statuses()}
    losses = "".join(
        f"\n    {fault}: {count:,}, such as {example}."
        for fault, count, example in connection.execute(_LOSSES, parameters).fetchall()
    )
    connection.execute("drop table temp.last_load")
    if not losses:
        return []
    finding = f"The files go back in time: the warehouse has newer or fuller data.{losses}"
    if is_accepted:
        return [f"{FOLLOWS_LAST_LOAD}, accepted: {finding}"]
    raise PipelineError(
        f"{finding}\n"
        "A load replaces the data and does not append to it, so it needs the whole latest "
        f"export.\nIf you do want these files, add --accept {FOLLOWS_LAST_LOAD}"
    )
