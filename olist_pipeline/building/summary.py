"""The figures that end a refresh, and their record by month in raw_meta.refresh_history."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from olist_pipeline.database import Connection, Relation, has_table

_HISTORY = Relation("raw_meta", "refresh_history")


class Figures(NamedTuple):
    orders: int = 0  # those that have items
    items: int = 0
    gross_value: Decimal = Decimal(0)  # price plus freight
    net_value: Decimal = Decimal(0)  # of the orders that are not canceled

    def minus(self, other: "Figures") -> "Figures":
        return Figures(
            self.orders - other.orders,
            self.items - other.items,
            self.gross_value - other.gross_value,
            self.net_value - other.net_value,
        )


class MonthChange(NamedTuple):
    month: date
    before: Figures
    change: Figures


class Summary(NamedTuple):
    """What one refresh published."""

    months: dict[date, Figures]  # by the first day of the month of purchase

    @property
    def total(self) -> Figures:
        columns = zip(*self.months.values(), strict=True)
        return Figures._make(map(sum, columns)) if self.months else Figures()

    def changes_since(self, last: "Summary") -> list[MonthChange]:
        """The months of `last` whose figures differ now, in date order."""
        changes = []
        for month, before in sorted(last.months.items()):
            now = self.months.get(month, Figures())
            if now != before:
                changes.append(MonthChange(month, before, now.minus(before)))
        return changes


def read_summary(connection: Connection, items: Relation) -> Summary:
    rows = connection.execute(
        f"""
        select
            date_trunc('month', order_date)::date,
            count(distinct order_id),
            count(*),
            sum(gross_item_value),
            sum(gross_item_value * (1 - is_canceled))
        from {items.sql}
        group by all
        """
    ).fetchall()
    return Summary({month: Figures(*figures) for month, *figures in rows})


def last_summary(connection: Connection) -> Summary | None:
    """The summary of the last published refresh of real data, if there was one."""
    if not has_table(connection, _HISTORY):
        return None
    rows = connection.execute(
        f"""
        select month_start_date, order_count, item_count, gross_sales_value, net_sales_value
        from {_HISTORY.sql}
        qualify loaded_at_utc = max(loaded_at_utc) over ()
        """
    ).fetchall()
    if not rows:
        return None
    return Summary({month: Figures(*figures) for month, *figures in rows if month})


def record_summary(connection: Connection, summary: Summary) -> None:
    connection.execute(
        f"""
        create table if not exists {_HISTORY.sql} (
            loaded_at_utc timestamp,
            month_start_date date,
            order_count bigint,
            item_count bigint,
            gross_sales_value decimal(18, 2),
            net_sales_value decimal(18, 2)
        )
        """
    )
    rows = [(month, *figures) for month, figures in sorted(summary.months.items())]
    row_without_month = (None, *Figures())  # so that a refresh with no item is on record too
    connection.executemany(
        f"""
        insert into {_HISTORY.sql}
        select max(loaded_at_utc), ?, ?, ?, ?, ? from raw_meta.loaded_files
        """,
        rows or [row_without_month],
    )
