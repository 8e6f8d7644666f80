"""The copy of the old warehouse is skipped only when nothing in it can be the user's."""

import os
import shutil

import duckdb
import pytest
from support import SAMPLE, assert_succeeded, contents, query, refresh

from ingest import load_raw
from olist_pipeline.publishing.seal import is_all_ours


@pytest.fixture
def sealed(sample_warehouse, database):
    return shutil.copy2(sample_warehouse, database)


def may_skip_copy(database):
    with duckdb.connect(database, read_only=True) as connection:
        return is_all_ours(connection, database)


def test_an_untouched_warehouse_is_rebuilt_and_keeps_its_records(sealed, sample_warehouse):
    assert may_skip_copy(sealed)
    no_copy = "from olist_pipeline.publishing.live_file import LiveFile; del LiveFile.copy_to"
    assert_succeeded(refresh(SAMPLE, sealed, prelude=no_copy))
    assert contents(sealed) == contents(sample_warehouse)
    assert query(sealed, "select count(distinct loaded_at_utc) from raw_meta.load_history") == [
        (2,)
    ]


def test_any_write_breaks_the_seal_and_an_ingest_does_not_mend_it(sealed):
    with duckdb.connect(sealed) as connection:
        connection.execute("update analytics.dim_sellers set seller_city = 'mine'")
    assert not may_skip_copy(sealed)
    load_raw(SAMPLE, sealed)
    assert not may_skip_copy(sealed)


@pytest.mark.parametrize(
    "own",
    [
        "schema mine",
        "table analytics.mine (a int)",
        "table raw_meta.mine (a int)",
        "view mine as select 1",
        "macro mine() as 1",
        "macro analytics.mine() as table select 1",
        "sequence mine",
        "type mine as enum ('a')",
        "index mine on analytics.dim_dates (year)",
    ],
)
def test_an_object_that_a_refresh_carried_over_needs_the_copy(sealed, own):
    seal = sealed.stat().st_mtime
    with duckdb.connect(sealed) as connection:
        connection.execute(f"create {own}")
    os.utime(sealed, (seal, seal))
    assert not may_skip_copy(sealed)
