"""Edits the input files, and reads the warehouse."""

import csv
import os
import re
import struct
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest
from expected import OLIST_FILES, read_csv
from our_columns import OUR_COLUMNS

from ingest import load_raw
from olist_pipeline.building.failures import describe_problems
from olist_pipeline.database import Relation

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "data" / "sample"
MARTS = [path.stem for path in sorted((ROOT / "models" / "marts").rglob("*.sql"))]
STAGING = [f"stg_{table.removeprefix('product_')}" for table in OLIST_FILES]
# Those that the tests can calculate. An owner's own may hold anything, such as the time.
KNOWN_MARTS = [mart for mart in MARTS if mart in OUR_COLUMNS]
OTHER_MODELS = ["input_problems", "int_zip_coordinates", "last_refresh"]
IS_WINE = os.name == "nt" and "WINEPREFIX" in os.environ

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or file semantics")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def needs_marts(*names):
    """For a test that reads aggregates, which an owner may delete as the recipe says."""
    return pytest.mark.skipif(not {*names} <= {*MARTS}, reason="the owner has deleted a mart")


def holder():
    """How a message names this process. Wine cannot tell who holds a file."""
    return "another program" if IS_WINE else f"PID {os.getpid()}"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_all(project, files):
    for name, text in files.items():
        write(project / name, text)


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


def problems(data, warehouse, **options):
    """What a failed refresh would say of the files. A built warehouse has the view, so no dbt runs."""
    load_raw(data, warehouse, **options)
    with duckdb.connect(warehouse, read_only=True) as connection:
        return describe_problems(connection, Relation("analytics", "input_problems"))


def keep_orders(folder, is_kept):
    """Cut the files down to a consistent extract."""
    with edited(folder, "orders") as orders:
        orders[:] = filter(is_kept, orders)
    for table in ("order_items", "order_payments", "order_reviews", "customers"):
        key = "customer_id" if table == "customers" else "order_id"
        kept = {order[key] for order in orders}
        with edited(folder, table) as rows:
            rows[:] = [row for row in rows if row[key] in kept]


@contextmanager
def edited(folder, table):
    rows = read_csv(folder, table)
    columns = list(rows[0])
    yield rows
    with (folder / OLIST_FILES[table]).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]) if rows else columns)
        writer.writeheader()
        writer.writerows(rows)


def query(database, sql):
    with duckdb.connect(database, read_only=True) as connection:
        return connection.execute(f"use analytics; {sql}").fetchall()


def contents(database, relations=KNOWN_MARTS):
    """The rows of each relation, without the columns that an owner has added to our marts."""

    def columns(name):
        return f"columns(lambda c: c in {OUR_COLUMNS[name]})" if name in OUR_COLUMNS else "*"

    with duckdb.connect(database, read_only=True) as connection:
        return {
            name: connection.execute(
                f"select {columns(name)} from analytics.{name} order by all"
            ).fetchall()
            for name in relations
        }


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def relations(database, schema="analytics"):
    listed = f"select table_name from information_schema.tables where table_schema = '{schema}'"
    return {name for (name,) in query(database, listed)}


def set_aside(database):
    """The rows of each table in set_aside, by its name without the time."""
    return {
        name[:-16]: query(database, f'from set_aside."{name}" order by all')
        for name in sorted(relations(database, "set_aside"))
    }


def execute(database, sql):
    with duckdb.connect(database) as connection:
        connection.execute(sql)


def code_blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```(?:{language})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def recipe(title, language):
    """The code blocks below one heading of the page of recipes."""
    page = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {title}\n")[1].split("\n## ")[0]
    return [block for block in code_blocks("docs/recipes.md", language) if block in section]


def in_a_newer_format(content):
    """A warehouse's bytes, with a version that no DuckDB has yet and a header that is sound."""
    header = content[8:12] + (9999).to_bytes(8, "little") + content[20:4096]
    checksum = 5381
    for (word,) in struct.iter_unpack("<Q", header):
        checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
    return checksum.to_bytes(8, "little") + header + content[4096:]
