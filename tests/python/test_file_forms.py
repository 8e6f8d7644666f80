"""Files as people save them give the same result as clean ones.

The staging views read the raw tables live and the marts read only them, so most forms need just a
load, and a look through the views.
"""

import csv
import io
import re
import struct
from datetime import datetime

import duckdb
import pytest
from commands import assert_succeeded, refresh
from expected import OLIST_FILES, read_csv
from support import STAGING, contents, edited, needs_marts, problems, query

from ingest import load_raw
from olist_pipeline.declaration import declared_tables
from scripts.excel_copy import save_as_brazilian_excel


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_values(pattern, change):
    """Changes each value of the columns whose name matches."""
    return lambda rows: written(
        [rows[0]]
        + [
            [change(v) if re.search(pattern, n) else v for n, v in zip(rows[0], row, strict=True)]
            for row in rows[1:]
        ]
    )


def with_dates(form):
    return with_values(
        "_(at|date|timestamp)$", lambda v: v and datetime.fromisoformat(v).strftime(form)
    )


DECLARED = {column for table in declared_tables() for column in table.kinds}
MONEY = "price|_value"
NOT_COMMENTS = "^(?!review_comment)"
FORMS = {
    "semicolons": lambda rows: written(rows, delimiter=";"),
    "tabs": lambda rows: written(rows, delimiter="\t"),
    "sep line": lambda rows: "sep=;\r\n" + written(rows, delimiter=";"),
    "BOM and all quoted": lambda rows: "\ufeff" + written(rows, quoting=csv.QUOTE_ALL),
    "CR line ends": lambda rows: written(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "mixed line ends": lambda rows: written(rows[:4]) + written(rows[4:], lineterminator="\n"),
    "doubled CR": lambda rows: written(rows, lineterminator="\r\r\n"),
    "no last line end": lambda rows: written(rows).removesuffix("\r\n"),
    "blank rows": lambda rows: written([*rows[:3], [], [""] * len(rows[0]), *rows[3:], []]),
    "rows of spaces": lambda rows: written([*rows, [" "] * len(rows[0])]),
    "short blank rows": lambda rows: written([*rows[:3], ["  "], ["", ""], *rows[3:]]),
    "titles": lambda rows: written([["Olist export"], [], *rows]),
    "LF title, CRLF body": lambda rows: "Olist export\n" + written(rows),
    "two-line title": lambda rows: written([['Olist, "all"\r\nrows', ""], *rows]),
    "header in one cell": lambda rows: written([[",".join(f'"{n}"' for n in rows[0])], *rows[1:]]),
    "header padded and upper-case": lambda rows: written(
        [[f" {name.upper()} " for name in rows[0]], *rows[1:]]
    ),
    "header in words": lambda rows: written([[n.replace("_", " ").title() for n in rows[0]], *rows[1:]]),
    "length spelled right": lambda rows: written([[n if n in DECLARED else n.replace("lenght", "length") for n in rows[0]], *rows[1:]]),
    "columns reversed": lambda rows: written(row[::-1] for row in rows),
    "extra columns": lambda rows: written([n or "", *row, "rowid", "", ""] for n, row in enumerate(rows)),
    "a formula filled down past the data": lambda rows: written([*([*r, "x"] for r in rows), [*[""] * len(rows[0]), "x"]]),
    "header ends in a delimiter": lambda rows: written([[*rows[0], ""], *rows[1:]]),
    "rows end in a delimiter": lambda rows: written([rows[0], *([*row, ""] for row in rows[1:])]),
    "unread columns dropped": lambda rows: written([v for n, v in zip(rows[0], row, strict=True) if n in DECLARED] for row in rows),
    "padded values": with_values(NOT_COMMENTS, lambda v: f" {v}  "),
    "tabs and no-break spaces": with_values(NOT_COMMENTS, lambda v: f"{v}\t\xa0"),
    "narrow no-break spaces": with_values(NOT_COMMENTS, lambda v: f"\u202f{v}\u202f"),
    "other case": with_values("status|state|payment_type|category_name$", str.swapcase),
    "zips without zeros": with_values("zip", lambda v: v.lstrip("0")),
    "integers as floats": with_values(
        "zip|item_id|score|sequential|installments|_(qty|g|cm)$", lambda v: v and f"{int(v)}.0"
    ),
    "NA": with_values(NOT_COMMENTS, lambda v: v or "NA"),
    "NULL": with_values(NOT_COMMENTS, lambda v: v or "Null"),
    "NULL, in the comments too": with_values("", lambda v: v or "NULL"),
    "MySQL's marker": with_values("", lambda v: v or "\\N"),
    "MySQL's zero date": with_values("_(at|date|timestamp)$", lambda v: v or "0000-00-00 00:00:00"),
    "single precision": with_values(MONEY, lambda v: repr(struct.unpack("f", struct.pack("f", float(v)))[0])),
    "double precision": with_values(MONEY, lambda v: f"{float(v):.17g}"),
    "UTC": with_dates("%Y-%m-%d %H:%M:%S UTC"),
    "zero offset and nanoseconds": with_dates("%Y-%m-%dT%H:%M:%S.000000000+00:00"),
    "a line break in the first row, and a blank row": lambda rows: written([[*rows[0], "note"], [*rows[1], "a\nb"], [], *([*r, ""] for r in rows[2:])]),
    "decimal commas": with_values(f"{MONEY}|_lat|_lng", lambda v: v.replace(".", ",")),
    "R$ and thousands": with_values(
        MONEY, lambda v: f"R$ {float(v):,.2f}".translate(str.maketrans(".,", ",."))
    ),
    "ISO with T": with_dates("%Y-%m-%dT%H:%M:%S"),
    "ISO with Z": with_dates("%Y-%m-%dT%H:%M:%SZ"),
    "year first with slashes": with_dates("%Y/%m/%d %H:%M:%S"),
    "day first with dots": with_dates("%d.%m.%Y %H:%M:%S"),
    "month first with AM/PM": with_dates("%m/%d/%Y %I:%M:%S %p"),
}  # fmt: skip


def save(folder, table, form):
    rows = read_csv(folder, table)
    text = form([list(rows[0]), *(list(row.values()) for row in rows)])
    (folder / OLIST_FILES[table]).write_bytes(text.encode())


@pytest.fixture(scope="module")
def clean_staging(sample_warehouse):
    return contents(sample_warehouse, STAGING)


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_file(data, emptied, clean_staging, form):
    for table in OLIST_FILES:
        save(data, table, FORMS[form])
    load_raw(data, emptied)
    assert contents(emptied, STAGING) == clean_staging


def test_each_file_may_have_a_form_of_its_own(project, data, database, sample_warehouse):
    for table, form in {
        "orders": "day first with dots",
        "order_reviews": "month first with AM/PM",
        "order_items": "R$ and thousands",
        "order_payments": "padded values",
        "customers": "two-line title",
        "geolocation": "decimal commas",
        "products": "NA",
        "sellers": "integers as floats",
    }.items():
        save(data, table, FORMS[form])
    assert_succeeded(refresh(data, database, project=project))
    assert contents(database) == contents(sample_warehouse)


@needs_marts("agg_daily_sales")
def test_an_excel_copy_stays_as_written_in_raw(project, data, tmp_path, database, sample_warehouse):
    save_as_brazilian_excel(data, tmp_path / "excel")
    assert_succeeded(refresh(tmp_path / "excel", database, project=project))
    assert contents(database)["agg_daily_sales"] == contents(sample_warehouse)["agg_daily_sales"]
    price = read_csv(data, "order_items")[0]["price"].replace(".", ",")
    assert query(database, "select price from raw.order_items limit 1") == [(price,)]


def test_named_columns_reach_raw_though_they_are_not_declared(data, emptied):
    (data / OLIST_FILES["sellers"]).write_text(
        ',Seller_ID,seller_zip_code_prefix,seller_city,seller_state,"Zoé\'s ""note"" {x}",rowid,a,A,\n'
        "0,s1,01000,santos,SP,n,r,1,2,\n",
        encoding="utf-8",
    )
    load_raw(data, emptied)
    names = [column[0] for column in query(emptied, "describe raw.sellers")]
    assert [names[0], *names[4:]] == ["seller_id", 'Zoé\'s "note" {x}', "rowid_", "a", "A_"]
    assert query(emptied, "from raw.sellers") == [
        ("s1", "01000", "santos", "SP", "n", "r", "1", "2")
    ]


def test_review_comments_stay_as_written(data, warehouse):
    with edited(data, "order_reviews") as reviews:
        reviews[0].update(review_comment_title="N/a", review_comment_message=' "a",\r\n\n\\b ')
    load_raw(data, warehouse)
    comments = "select review_comment_title, review_comment_message from stg_order_reviews"
    assert ("N/a", ' "a",\r\n\n\\b ') in query(warehouse, comments)


def set_shipping_limits(data, *values):
    with edited(data, "order_items") as items:
        for number, item in enumerate(items):
            item["shipping_limit_date"] = values[min(number, len(values) - 1)]


def test_dates_that_read_two_ways_need_the_option_which_moves_no_other_file(
    project, data, warehouse
):
    set_shipping_limits(data, "01/02/2019 10:00")
    save(data, "orders", FORMS["day first with dots"])
    before = contents(warehouse, ["stg_orders"])
    assert re.match(
        f"{OLIST_FILES['order_items']}.*--date-order day-first", problems(data, warehouse)
    )

    assert_succeeded(refresh(data, warehouse, "--date-order", "month-first", project=project))
    for relation in ("fct_order_items", "stg_order_items"):  # the view is what a later dbt reads
        limits = query(warehouse, f"select distinct shipping_limit_date from {relation}")
        assert limits == [(datetime(2019, 1, 2, 10),)]
    assert contents(warehouse, ["stg_orders"]) == before


def test_one_date_settles_the_order_for_its_whole_file(data, warehouse):
    set_shipping_limits(data, "13/02/2018", "01/02/2018")
    load_raw(data, warehouse)
    assert query(warehouse, "select distinct month(shipping_limit_date) from stg_order_items") == [
        (2,)
    ]


def test_a_file_with_both_orders_is_refused_whatever_the_option(data, warehouse):
    set_shipping_limits(data, "02/13/2018", "13/02/2018")
    assert "other order than in the rest" in problems(data, warehouse, date_order="month-first")
    with pytest.raises(duckdb.Error, match="02/13/2018"):
        query(warehouse, "from stg_order_items")
