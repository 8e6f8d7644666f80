import os

import duckdb
import pytest
from commands import (
    SUMMARY_TITLE,
    assert_refused,
    assert_succeeded,
    finish,
    paused_refresh,
    refresh,
    refresh_process,
)
from projects import SMALL_MARTS, add_package
from support import KNOWN_MARTS, MARTS, SAMPLE, edited, names_in, query, write


def test_each_mart_is_exported_but_only_from_a_tested_build(project, data, database, tmp_path):
    folder = tmp_path / "parquet"
    result = refresh(data, database, "--parquet", folder, project=project)
    assert (result.returncode, result.stdout.splitlines()[-4]) == (0, SUMMARY_TITLE)
    assert names_in(folder) == sorted(f"{mart}.parquet" for mart in MARTS)
    for mart in KNOWN_MARTS:
        rows = query(database, f"from {mart} order by all")
        assert duckdb.read_parquet(str(folder / f"{mart}.parquet")).order("all").fetchall() == rows

    exported = {path: path.read_bytes() for path in folder.iterdir()}
    with edited(data, "order_reviews") as reviews:
        reviews.append(reviews[0])
    assert_refused(refresh(data, database, "--parquet", folder, project=project))
    assert {path: path.read_bytes() for path in folder.iterdir()} == exported


@pytest.mark.small_project
def test_nothing_is_exported_when_the_warehouse_is_not_published(project, database, tmp_path):
    process = paused_refresh(SAMPLE, database, "--parquet", tmp_path / "parquet", project=project)
    database.write_text("made meanwhile")
    assert_refused(finish(process), "Another program changed")
    assert names_in(tmp_path / "parquet") == []


@pytest.mark.small_project
def test_a_folder_that_cannot_be_written_leaves_the_warehouse(project, warehouse, tmp_path):
    (tmp_path / "parquet").write_text("a file")
    before = warehouse.read_bytes()
    assert_refused(
        refresh(SAMPLE, warehouse, "--parquet", tmp_path / "parquet", project=project), "parquet"
    )
    assert warehouse.read_bytes() == before


@pytest.mark.small_project
def test_a_held_file_is_found_before_anything_is_published(project, warehouse, tmp_path):
    held = tmp_path / "parquet" / "dim_sellers.parquet"
    held.parent.mkdir()
    held.write_text("old")
    before = warehouse.read_bytes()
    prelude = "from olist_pipeline.publishing import parquet, holders; holders.PATIENCE_SECONDS = 0"
    if os.name != "nt":  # Only Windows lets an open file stand in the way.
        prelude += "; parquet.is_held = lambda path: True"
    with held.open("rb"):
        result = refresh_process(
            SAMPLE, warehouse, "--parquet", held.parent, prelude=prelude, project=project
        )
    assert_refused(result, f"{held} is open in another program")
    assert (names_in(held.parent), held.read_text()) == ([held.name], "old")
    assert warehouse.read_bytes() == before


@pytest.mark.small_project
def test_the_sample_never_replaces_real_files(project, database, other_data, tmp_path):
    folder, other_database = tmp_path / "parquet [1]", database.with_name("sample.duckdb")
    for _ in range(2):
        assert_succeeded(refresh(SAMPLE, other_database, "--parquet", folder, project=project))
    assert_succeeded(refresh(other_data, database, "--parquet", folder, project=project))

    exported = {path: path.read_bytes() for path in folder.iterdir()}
    result = refresh(SAMPLE, other_database, "--parquet", folder, project=project)
    assert_refused(result, folder, "Parquet files of real data")
    assert {path: path.read_bytes() for path in folder.iterdir()} == exported


@pytest.mark.small_project
def test_a_mart_that_is_neither_a_table_nor_a_view_is_passed_over(project, warehouse):
    for kind in ("ephemeral", "table_function", "view"):
        config = f"{{{{ config(materialized='{kind}') }}}}"
        write(project / "models" / "marts" / f"my_{kind}.sql", config + " select 1 as a")
    assert_succeeded(refresh(SAMPLE, warehouse, "--parquet", project / "out", project=project))
    assert names_in(project / "out") == sorted(
        f"{name}.parquet" for name in [*SMALL_MARTS, "my_view"]
    )


@pytest.mark.small_project
def test_the_marts_of_a_package_are_not_exported(project, warehouse):
    add_package(project, {"models/marts/theirs.sql": "select 1 as a"})
    assert_succeeded(refresh(SAMPLE, warehouse, "--parquet", project / "out", project=project))
    assert query(warehouse, "from theirs") == [(1,)]
    assert names_in(project / "out") == [f"{name}.parquet" for name in SMALL_MARTS]
