"""Whether a load may follow the one before it."""

from enum import Enum, auto
from pathlib import Path

from olist_pipeline.database import Connection, has_table, raw_table
from olist_pipeline.declaration import FOLLOWS_LAST_LOAD
from olist_pipeline.errors import PipelineError
from olist_pipeline.paths import SAMPLE_DIR, refresh_command
from olist_pipeline.sample import holds_sample

_ORDERS = raw_table("orders")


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
    """Keep what refuse_going_back() needs, before raw.orders is replaced."""
    columns = "order_id::varchar as id, order_status::varchar as status"
    connection.execute(f"create temp table last_load as select {columns} from raw.orders")


def refuse_going_back(connection: Connection) -> None:
    """Padding does not count, nor does an old row that was no order, such as a total."""
    faults = connection.execute(
        r"""
        with changed as (
            select regexp_extract(id, '[!-~]+') as id, status
            from temp.last_load anti join raw.orders on id = order_id and status = order_status
            where regexp_full_match(id, '[^!-~]*[\w-]+[^!-~]*')
                and regexp_matches(status, '(?i)[a-z]{5}')
        )
        select
            case
                when order_id is null then 'Orders that they lack'
                when status ilike '%delivered%' and regexp_matches(
                    order_status, '(?i)created|approved|invoiced|processing|shipped'
                ) then 'Delivered orders that they take back to an earlier stage'
            end as fault,
            count(distinct id), min(id)
        from changed left join raw.orders on id = regexp_extract(order_id, '[!-~]+')
        where fault is not null group by fault order by fault desc
        """
    ).fetchall()
    if faults:
        listed = "".join(f"    {fault}: {n:,}, such as {id_}.\n" for fault, n, id_ in faults)
        raise PipelineError(
            f"The files go back on what the warehouse has.\n{listed}"
            "A load replaces the data and does not append to it, so it needs the whole latest "
            f"export.\nIf you know that and want these files, add --accept {FOLLOWS_LAST_LOAD}"
        )
    connection.execute("drop table if exists temp.last_load")
