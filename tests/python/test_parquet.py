import os

import duckdb
from support import (
    MARTS,
    SAMPLE,
    SUMMARY_TITLE,
    assert_refused,
    contents,
    edited,
    finish,
    names_in,
    paused_refresh,
    refresh,
)


def test_each_mart_is_exported_but_only_from_a_tested_build(data, database, tmp_path):
    folder = tmp_path / "parquet"
    result = refresh(data, database, "--parquet", folder)
    assert (result.returncode, result.stdout.splitlines()[-4]) == (0, SUMMARY_TITLE)
    assert names_in(folder) == sorted(f"{mart}.parquet" for mart in MARTS)
    for mart, rows in contents(database).items():
        assert duckdb.read_parquet(str(folder / f"{mart}.parquet")).order("all").fetchall() == rows

    exported = {path: path.read_bytes() for path in folder.iterdir()}
    with edited(data, "order_reviews") as reviews:
        reviews.append(reviews[0])
    assert_refused(refresh(data, database, "--parquet", folder))
    assert {path: path.read_bytes() for path in folder.iterdir()} == exported


def test_nothing_is_exported_when_the_warehouse_is_not_published(database, tmp_path):
    process = paused_refresh(SAMPLE, database, "--parquet", tmp_path / "parquet")
    database.write_text("made meanwhile")
    assert_refused(finish(process), "Another program changed")
    assert names_in(tmp_path / "parquet") == []


def test_a_folder_that_cannot_be_written_leaves_the_warehouse(warehouse, tmp_path):
    (tmp_path / "parquet").write_text("a file")
    before = warehouse.read_bytes()
    assert_refused(refresh(SAMPLE, warehouse, "--parquet", tmp_path / "parquet"), "parquet")
    assert warehouse.read_bytes() == before


def test_a_held_file_is_found_before_anything_is_published(warehouse, tmp_path):
    held = tmp_path / "parquet" / "fct_orders.parquet"
    held.parent.mkdir()
    held.write_text("old")
    before = warehouse.read_bytes()
    prelude = "from olist_pipeline.publishing import parquet, holders; holders.PATIENCE_SECONDS = 0"
    if os.name != "nt":  # Only Windows lets an open file stand in the way.
        prelude += "; parquet.is_held = lambda path: True"
    with held.open("rb"):
        result = refresh(SAMPLE, warehouse, "--parquet", held.parent, prelude=prelude)
    assert_refused(result, f"{held} is open in another program")
    assert (names_in(held.parent), held.read_text()) == ([held.name], "old")
    assert warehouse.read_bytes() == before
