"""The counts that come from hashes are those that the values themselves give."""

from collections import Counter

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olist_pipeline.comparison import count_copies, count_unmatched, describe

# DuckDB gives the same hash to some of the values of the last three types.
VALUES = {
    "integer": ["0", "1", "-1"],
    "bigint": ["0", "-1", "4294967296"],
    "decimal(18, 2)": ["0", "-0.01", "0.01"],
    "double": ["0", "0.1", "'nan'"],
    "date": ["'1970-01-01'", "'1969-12-31'"],
    "timestamp": ["'1970-01-01'", "'1970-01-01 00:00:00.000001'"],
    "varchar": ["''", "'a'", "'A'", "'NULL'"],
    "hugeint": ["0", "-1"],
    "decimal(38, 2)": ["0", "-0.01"],
    "integer[]": ["[]", "[null]"],
}


@pytest.fixture(scope="module")
def connection():
    with duckdb.connect() as connection:
        yield connection


@pytest.mark.parametrize("data_type", VALUES)
@settings(max_examples=15)
@given(data=st.data())
def test_removed_rows_and_copies_are_counted_exactly(connection, data_type, data):
    def table(rows):
        values = ", ".join(f"(({a})::{data_type}, ({b})::{data_type})" for a, b in rows)
        return describe(connection, f"(from (values {values}) as pairs (a, b))")

    value = st.sampled_from([*VALUES[data_type], "null"])
    rows = st.lists(st.tuples(value, value), min_size=1, max_size=8)
    old, new = data.draw(rows), data.draw(rows)
    removed, added = Counter(old) - Counter(new), Counter(new) - Counter(old)

    assert count_unmatched(connection, table(old), table(new), ["a", "b"]) == removed.total()
    assert count_copies(connection, table(old), table(new)) == sum(added[row] for row in set(old))
