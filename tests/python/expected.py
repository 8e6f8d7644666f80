"""The marts worked out from clean CSVs in plain Python, with no SQL and none of the models."""

import csv
import math
from collections import defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from statistics import mean, median

from olist_pipeline.declaration import declared_tables

# An owner may have declared more files. The tests edit and check only these.
OLIST_FILES = {table.name: table.file for table in declared_tables() if table.is_on_kaggle}
REGIONS = {
    state: region
    for region, states in {
        "North": "RO AC AM RR PA AP TO",
        "Northeast": "MA PI CE RN PB PE AL SE BA",
        "Southeast": "MG ES RJ SP",
        "South": "PR SC RS",
        "Central-West": "MS MT GO DF",
    }.items()
    for state in states.split()
}
STATE_NAMES = dict(
    entry.split(" ", 1)
    for entry in [
        "AC Acre",
        "AL Alagoas",
        "AM Amazonas",
        "AP Amapá",
        "BA Bahia",
        "CE Ceará",
        "DF Distrito Federal",
        "ES Espírito Santo",
        "GO Goiás",
        "MA Maranhão",
        "MG Minas Gerais",
        "MS Mato Grosso do Sul",
        "MT Mato Grosso",
        "PA Pará",
        "PB Paraíba",
        "PE Pernambuco",
        "PI Piauí",
        "PR Paraná",
        "RJ Rio de Janeiro",
        "RN Rio Grande do Norte",
        "RO Rondônia",
        "RR Roraima",
        "RS Rio Grande do Sul",
        "SC Santa Catarina",
        "SE Sergipe",
        "SP São Paulo",
        "TO Tocantins",
    ]
)


def read_csv(folder, table):
    with (folder / OLIST_FILES[table]).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def between(start, end, **unit):
    return (end - start) / timedelta(**unit) if start and end and start <= end else None


def moment(text):
    return datetime.fromisoformat(text) if text else None


def integer(text):
    return int(text) if text else None


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def distance(a, b):
    """From the chord between two unit vectors: another formula than the model's."""
    if None in a or None in b:
        return None
    ends = [
        (math.cos(lat) * math.cos(lng), math.cos(lat) * math.sin(lng), math.sin(lat))
        for lat, lng in (map(math.radians, point) for point in (a, b))
    ]
    return 2 * 6371 * math.asin(math.dist(*ends) / 2)


class Expected:
    """Has one method per mart, which gives its rows with the columns in order."""

    def __init__(self, folder):
        self.read = cache(lambda table: read_csv(folder, table))
        # Other marts are worked out from these two, several times.
        self.fct_order_items = cache(lambda: list(Expected.fct_order_items(self)))
        self.fct_orders = cache(lambda: list(Expected.fct_orders(self)))
        self.orders = {row["order_id"]: row for row in self.read("orders")}
        self.customers = {row["customer_id"]: row for row in self.read("customers")}
        self.sellers = {row["seller_id"]: row for row in self.read("sellers")}
        self.history = grouped(
            sorted(
                self.orders, key=lambda id_: (self.orders[id_]["order_purchase_timestamp"], id_)
            ),
            self.person,
        )
        self.points = defaultdict(set)
        for row in self.read("geolocation"):
            lat, lng = float(row["geolocation_lat"]), float(row["geolocation_lng"])
            if -34 <= lat <= 5.5 and -74.5 <= lng <= -28.5:
                self.points[row["geolocation_zip_code_prefix"]].add((lat, lng))
        self.centres = {
            prefix: tuple(map(median, zip(*points, strict=True)))
            for prefix, points in self.points.items()
        }

    def person(self, order_id):
        return self.customers[self.orders[order_id]["customer_id"]]["customer_unique_id"]

    def day(self, order_id):
        return moment(self.orders[order_id]["order_purchase_timestamp"]).date()

    def canceled(self, order_id):
        return int(self.orders[order_id]["order_status"] in ("canceled", "unavailable"))

    def place(self, row, role):
        return self.centres.get(row[f"{role}_zip_code_prefix"], (None, None))

    def dim_customers(self):
        for row in self.customers.values():
            first_day = self.day(self.history[row["customer_unique_id"]][0])
            region = REGIONS[row["customer_state"]]
            name = STATE_NAMES[row["customer_state"]]
            yield (*row.values(), region, *self.place(row, "customer"), first_day, name)

    def dim_sellers(self):
        for row in self.sellers.values():
            state = row["seller_state"]
            yield (*row.values(), REGIONS[state], *self.place(row, "seller"), STATE_NAMES[state])

    def dim_products(self):
        english = dict(row.values() for row in self.read("product_category_translation"))
        for row in self.read("products"):
            id_, name, _, _, *sizes = (value or None for value in row.values())
            category = english.get(name, name)
            yield (id_, name, category, category or "unknown", *map(integer, sizes))

    def dim_dates(self):
        years = {self.day(id_).year for id_ in self.orders}
        day = date(min(years), 1, 1)
        while day.year <= max(years):
            quarter, weekday = (day.month + 2) // 3, day.isoweekday()
            yield (
                *(day, day.year, quarter, day.month, weekday, f"{day:%Y-%m}", int(weekday > 5)),
                *(f"{day:%B}", f"{day:%A}", day - timedelta(days=weekday - 1)),
            )
            day += timedelta(days=1)

    def fct_order_items(self):
        for row in self.read("order_items"):
            id_, position, product, seller, limit, price, freight = row.values()
            order = self.orders[id_]
            carried = order["order_delivered_carrier_date"]
            yield (
                *(f"{id_}-{position}", id_, int(position), order["customer_id"], product, seller),
                order["order_status"],
                *map(
                    moment, (order["order_purchase_timestamp"], order["order_approved_at"], limit)
                ),
                *(Decimal(price), Decimal(freight), Decimal(price) + Decimal(freight)),
                *(self.day(id_), self.canceled(id_)),
                distance(
                    self.place(self.sellers[seller], "seller"),
                    self.place(self.customers[order["customer_id"]], "customer"),
                ),
                int(moment(carried) > moment(limit)) if carried and limit else None,
            )

    def fct_order_payments(self):
        for row in self.read("order_payments"):
            id_, position, kind, instalments, value = row.values()
            yield (id_, int(position), kind, int(instalments), Decimal(value))

    def fct_order_reviews(self):
        for row in self.read("order_reviews"):
            id_, order_id, score, title, message, *times = row.values()
            yield (id_, order_id, int(score), title or None, message or None, *map(moment, times))

    def fct_orders(self):
        items = grouped(self.fct_order_items(), lambda item: item[1])
        payments = grouped(self.fct_order_payments(), lambda payment: payment[0])
        reviews = grouped(sorted(self.fct_order_reviews(), key=lambda r: r[0]), lambda r: r[1])
        last_day = max(map(self.day, self.orders))
        for id_, order in self.orders.items():
            _, customer, status, *times = order.values()
            bought, approved, carried, arrived, promised = times = [moment(time) for time in times]
            days, outcome = None, "unknown" if status == "delivered" else "not_delivered"
            if status == "delivered" and arrived:
                days = (arrived.date() - self.day(id_)).days
                outcome = "late" if arrived.date() > promised.date() else "on_time"
            latest = max(reviews[id_], key=lambda review: review[6] or datetime.min, default=None)
            history = self.history[self.person(id_)]
            day, first_day = self.day(id_), self.day(history[0])
            yield (
                *(id_, customer, day, status, self.canceled(id_), *times, len(items[id_])),
                sum(item[12] for item in items[id_]) if items[id_] else None,
                sum(payment[4] for payment in payments[id_]) if payments[id_] else None,
                *(days, outcome, latest and latest[2]),
                max((item[15] for item in items[id_] if item[15] is not None), default=None),
                history.index(id_) + 1,
                (day.year - first_day.year) * 12 + day.month - first_day.month,
                *(len(payments[id_]), len(reviews[id_])),
                *(between(bought, approved, hours=1), between(bought, carried, days=1)),
                between(carried, arrived, days=1) if status == "delivered" else None,
                None if days is None else max((arrived.date() - promised.date()).days, 0),
                int(
                    status != "delivered" and not self.canceled(id_) and promised.date() < last_day
                ),
                *(sum(item[n] for item in items[id_]) if items[id_] else None for n in (10, 11)),
            )

    def agg_daily_sales(self):
        for day, items in grouped(self.fct_order_items(), lambda item: item[13]).items():
            net = [item for item in items if not item[14]]
            yield (
                *(day, len({item[1] for item in items}), len(items), sum(i[12] for i in items)),
                *(len({item[1] for item in net}), sum(item[12] for item in net)),
            )

    def agg_person_sales(self):
        values = {order[0]: order[11] for order in self.fct_orders() if order[10] and not order[4]}
        last_day = max(map(self.day, values))
        for person, ids in self.history.items():
            net = [id_ for id_ in ids if id_ in values]
            yield (
                *(person, self.customers[self.orders[ids[-1]]["customer_id"]]["customer_state"]),
                *(self.day(ids[0]), self.day(ids[-1])),
                (last_day - self.day(net[-1])).days if net else None,
                *(len(net), sum(values[id_] for id_ in net), len(set(map(self.day, net)))),
            )

    def agg_monthly_sales(self):
        months = grouped(self.fct_orders(), lambda order: order[2].replace(day=1))
        month, last_month, before = min(months), max(months), None
        while month <= last_month:
            following = (month + timedelta(days=31)).replace(day=1)
            net = [order for order in months[month] if order[10] and not order[4]]
            value = sum(order[11] for order in net)
            is_full = len({order[2] for order in net}) == (following - month).days
            yield (
                *(month, len(months[month]), sum(order[4] for order in months[month]), len(net)),
                *(value, sum(order[-2] for order in net), int(is_full)),
                float(value / before - 1) if is_full and before else None,
            )
            month, before = following, value if is_full else None

    def sales_by(self, names, name_of):
        orders = {order[0]: order for order in self.fct_orders()}
        sold = grouped((item for item in self.fct_order_items() if not item[14]), name_of)
        for name in names:
            own = [orders[id_] for id_ in {item[1] for item in sold[name]}]
            scores = [order[15] for order in own if order[15]]
            yield (
                *(name, len(own), len(sold[name])),
                *(sum(item[n] for item in sold[name]) for n in (12, 10)),
                float(mean(scores)) if scores else None,
                sum(order[14] in ("late", "on_time") for order in own),
                sum(order[14] == "late" for order in own),
            )

    def agg_seller_sales(self):
        return [row[:4] + row[5:] for row in self.sales_by(self.sellers, lambda item: item[5])]

    def agg_category_sales(self):
        labels = {product[0]: product[3] for product in self.dim_products()}
        return self.sales_by(set(labels.values()), lambda item: labels[item[4]])


def assert_same_rows(actual, expected):
    """Floats may differ by rounding. All else is exact."""
    actual, expected = (sorted(rows, key=lambda row: row[:2]) for rows in (actual, expected))
    assert len(actual) == len(expected)
    for found, wanted in zip(actual, expected, strict=True):
        for a, b in zip(found, wanted, strict=True):
            both_floats = isinstance(a, float) and isinstance(b, float)
            assert math.isclose(a, b, abs_tol=1e-7) if both_floats else a == b, (found, wanted)
