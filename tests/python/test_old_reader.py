"""DuckDB 1.4 reads a new warehouse. OLIST_OLD_READER names a Python that has that version."""

import os
import sys

import pytest
from commands import assert_succeeded, refresh, run
from projects import declare
from support import write

OLD_READER = os.environ.get("OLIST_OLD_READER")
pytestmark = pytest.mark.skipif(not OLD_READER, reason="OLIST_OLD_READER is not set")

READ_ALL = """
import duckdb, sys
warehouse = duckdb.connect(sys.argv[1], read_only=True)
print(duckdb.__version__)
for (name,) in warehouse.sql("select schema || '.' || name from (show all tables) order by 1").fetchall():
    print(name, ascii(warehouse.sql(f"from {name} order by all").fetchall()))
"""
VALUES = {"date": "01/2018", "number": '"-1,250"', "flag": "yes", "integer": "2", "money": "3"}


def test_it_finds_the_same_rows_in_every_table_and_view(project, data, database):
    kinds = {kind: kind for kind in VALUES}
    for table, notation in {"a": {}, "b": {"date_order": "day-first"}}.items():
        write(data / f"{table}.csv", f"{','.join(VALUES)}\n{','.join(VALUES.values())}\n")
        declare(project, table, kinds, decimal_mark=",", **notation)
    assert_succeeded(refresh(data, database, project=project))

    old, new = (run(python, "-c", READ_ALL, database) for python in (OLD_READER, sys.executable))
    assert_succeeded(old)
    version, *tables = old.stdout.splitlines()
    assert version.startswith("1.4.")
    assert tables == new.stdout.splitlines()[1:]
    assert {"analytics.input_problems", "raw.orders"} <= {line.split()[0] for line in tables}
