"""Through the real staging views, a value reads back exactly or is refused. Never otherwise."""

import re
import shutil
import struct
from datetime import datetime
from decimal import Decimal

import duckdb
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.quick

REFUSED = "refused"
COLUMNS = {
    "money": ("order_payments", "payment_value", "payment_value"),
    "integer": ("products", "product_weight_g", "product_weight_g"),
    "timestamp": ("order_items", "shipping_limit_date", "shipping_limit_date"),
    "coordinate": ("geolocation", "geolocation_lng", "longitude"),
    "zip": ("sellers", "seller_zip_code_prefix", "seller_zip_code_prefix"),
    "text": ("sellers", "seller_city", "seller_city"),
    "comment": ("order_reviews", "review_comment_title", "review_comment_title"),
    "score": ("order_reviews", "review_score", "review_score"),
}


@pytest.fixture(scope="module")
def read(sample_warehouse, tmp_path_factory):
    """Reads a text as the only row of its file."""
    with duckdb.connect(shutil.copy(sample_warehouse, tmp_path_factory.mktemp("values"))) as db:
        for table, _, _ in COLUMNS.values():
            db.execute(f"delete from raw.{table} where rowid > 0")

        def read(kind, text, date_order=None):
            table, raw_column, column = COLUMNS[kind]
            db.execute("begin")
            try:
                db.execute(f"update raw.{table} set {raw_column} = ?", [text])
                db.execute("update raw_meta.loaded_files set stated_date_order = ?", [date_order])
                return db.execute(f"select {column} from analytics.stg_{table}").fetchone()[0]
            except duckdb.InvalidInputException as error:
                if f"Cannot read raw.{table}.{raw_column}" not in str(error):
                    raise
                return REFUSED
            finally:
                db.execute("rollback")

        yield read


separators = st.sampled_from(
    [("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("\xa0", ",")]
)
padding = st.sampled_from(["", " ", "\t", "\xa0", "\u202f"])


def written(number, places, separators):
    return f"{number:,.{places}f}".translate({ord(","): separators[0], ord("."): separators[1]})


def reads_two_ways(text):
    return re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*", text)


@settings(max_examples=300)
@given(
    st.integers(0, 10**12), st.integers(0, 5), st.integers(0, 2), separators, st.booleans(), padding
)
def test_money(read, digits, places, zeros, separators, currency, pad):
    amount = Decimal(digits).scaleb(-places)
    text = f"{pad}{'R$' * currency}{pad}{written(amount, places + zeros, separators)}{pad}"
    error = abs(amount - round(amount, 2))
    assume(not 0 < error <= amount / 2**23)  # That may be a float's noise.
    is_exact = not error and not reads_two_ways(text)
    assert read("money", text) == (amount if is_exact else REFUSED)


@given(
    st.integers(0, 6_000_000),
    st.sampled_from(["f", "d"]),
    st.sampled_from([".17g", ".15g", "f"]),
    st.sampled_from(".,"),
)
def test_a_cent_survives_a_float(read, cents, precision, form, point):
    [noisy] = struct.unpack(precision, struct.pack(precision, cents / 100))
    text = format(noisy, form).replace(".", point)
    assert read("money", text) == (REFUSED if reads_two_ways(text) else Decimal(cents) / 100)


@given(st.integers(0, 2**32), st.integers(0, 4), separators, padding)
def test_integers(read, number, places, separators, pad):
    text = f"{pad}{written(Decimal(number), places, separators)}{pad}"
    assert read("integer", text) == (REFUSED if number >= 2**31 or reads_two_ways(text) else number)


@given(st.floats(-180, 180), st.sampled_from(".,"), padding)
def test_coordinates(read, degrees, point, pad):
    assert read("coordinate", f"{pad}{degrees!r}{pad}".replace(".", point)) == degrees


@settings(max_examples=300)
@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2099, 12, 31)),
    st.sampled_from(["iso", "day-first", "month-first"]),
    st.sampled_from("/-."),
    st.sampled_from(["", " %H:%M", " %H:%M:%S", "T%H:%M:%S", "T%H:%M:%SZ", " %H:%M:%S UTC", " %H:%M:%S+00", " %H:%M:%S.%f789 +0000", " %I:%M %p UTC", " %I:%M %p", " %I:%M:%S %p", " %I:%M:%S.%f %p", " %H:%M:%S.%f"]),
    st.booleans(),
    st.booleans(),
)  # fmt: skip
def test_dates(read, moment, order, separator, time, drop_zeros, stated):
    parts = {"iso": "%Y %m %d", "day-first": "%d %m %Y", "month-first": "%m %d %Y"}[order]
    form = parts.replace(" ", separator) + time
    text = moment.strftime(form)
    meant = datetime.strptime(text, form)
    if drop_zeros:
        text = re.sub(rf"(^|[{separator} ])0(\d)\b(?!\d)", r"\1\2", text)
    is_settled = order == "iso" or moment.day > 12 or stated
    found = read("timestamp", text, order if stated and order != "iso" else None)
    assert found == (meant if is_settled else REFUSED)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("money", "12.345|12,345|1_000|1e3|0x10|inf|1,23,45|1.2.3|12,34.56|(5)|5-|-5|$5|R$ -|NA|.|.505|58.9001|123456.7851|#REF!|"),
        ("integer", "1.5|0x10|1_0|1e2|1.000|-1|R$ 5|٣|-"),
        ("coordinate", "nan|inf|-infinity|1_0|-46782|-23.545.621|-23,5,1|46 W|-2.35E+15|-23.5e3|-23.5_4|"),
        ("zip", "123456|01310-100|1.037|-1|1037.5"),
        ("score", "0|6|4.5|45|five|"),
        ("timestamp", "01/02/18 10:00|18-01-02|2018-01-02 10:00:00+03|2018-01-02T10:00:00+00:30|2018-01-02 10:00 BRT|2018-01-02Z"),
        ("timestamp", "infinity|epoch|43000.5|2018-02-30|2018-01-02 25:00|2018-01-02 13:00 PM"),
        ("timestamp", "0018-01-02 10:00:00|2018-01-02 10:00:0|2018-01-02 10"),
    ],
)  # fmt: skip
def test_what_a_cast_would_bend_is_refused(read, kind, texts):
    found = {text: read(kind, text, "day-first") for text in texts.split("|")}
    assert found == dict.fromkeys(found, REFUSED)


@pytest.mark.parametrize(
    "marker", ["", " ", "NA", "n/a", "#N/A", "NULL", "None", "NaN", "NaT", "\\N", "."]
)
def test_a_missing_value_is_null_where_one_is_allowed(read, marker):
    assert [read(kind, marker) for kind in ("integer", "timestamp", "zip")] == [None] * 3


def test_a_short_month_is_not_mistaken_for_an_iso_date(read):
    assert read("timestamp", "13-1-2018", "month-first") == datetime(2018, 1, 13)


def test_an_amount_needs_no_zero_before_its_separator(read):
    assert {read("money", text) for text in (".50", ",5", "R$ ,50")} == {Decimal("0.50")}


def test_three_decimals_are_a_coordinate_not_thousands(read):
    assert read("coordinate", "-46.782") == read("coordinate", "-46,782") == -46.782


def test_a_time_may_have_both_a_fraction_and_am_or_pm(read):
    assert read("timestamp", "09/19/2017 09:45:35.000 AM") == datetime(2017, 9, 19, 9, 45, 35)
    assert read("timestamp", "09/19/2017 12:45:35.25 am") == datetime(
        2017, 9, 19, 0, 45, 35, 250000
    )


@pytest.mark.parametrize("kind", ["text", "comment"])
def test_a_dot_stays_in_a_text(read, kind):
    assert read(kind, ".") == "."
