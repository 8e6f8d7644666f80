"""What users stored with an earlier release is whole after a refresh with this one."""

import io
import shutil
import subprocess
import zipfile

import pytest
from commands import assert_succeeded, dbt, printed, refresh
from our_columns import OUR_COLUMNS
from projects import APPENDS, remove_settings, remove_unit_tests
from support import MARTS, ROOT, SAMPLE, contents, execute, query, replace_in, set_aside, write
from test_user_objects import OWN_OBJECTS, SNAPSHOT

# Commits that users may have built a warehouse with, and the format that each wrote.
FORMATS = {
    "7bc1405": 1,
    "eb07ad6": 2,
    "253a309": 3,
    "c301545": 4,
    "7e1b35e": 4,
    "62e8a86": 4,
    "18f2027": 5,
    "885d7bb": 5,
    "1236093": 5,
}


@pytest.mark.parametrize(
    ("commit", "first_command"),
    [*((commit, "refresh") for commit in FORMATS), ("62e8a86", "dbt build")],
)
def test_a_warehouse_of_an_earlier_release_refreshes_whole(
    project, tmp_path, sample_warehouse, commit, first_command
):
    database = project / "olist.duckdb"
    archive = ["git", "archive", "--format=zip", commit]
    release = shutil.which("git") and subprocess.run(archive, cwd=ROOT, capture_output=True)
    if not release or release.returncode:
        pytest.skip("needs git, and the project's history")
    old = tmp_path / "old"
    zipfile.ZipFile(io.BytesIO(release.stdout)).extractall(old)
    remove_unit_tests(old)
    for folder in (old, project):
        write(folder / "models" / "history.sql", APPENDS + "select 1")
        write(folder / "snapshots" / "log.yml", SNAPSHOT)
        write(folder / "snapshots" / "twin.yml", SNAPSHOT.replace("name: log", "name: twin"))
    write(old / "models" / "elsewhere.sql", "{{ config(materialized='incremental') }} select 7")
    # The one change that an earlier release may need on DuckDB 2.
    total = "items.item_price + items.freight_value"
    replace_in(old / "models/marts/fct_order_items.sql", total, f"({total})::decimal(18, 2)")
    assert_succeeded(refresh(SAMPLE, database, project=old))
    execute(database, OWN_OBJECTS + "create table analytics.taken as select 'by hand'")
    own = [
        "mine.notes",
        "main.texts",
        "raw.budget",
        "targets",
        "elsewhere",  # history that the project lacks on the day of the upgrade
        "(select seller_id, dbt_scd_id, dbt_valid_from, dbt_valid_to from log order by all)",
        "mine.item_count",
        'mine."v1.2 [draft]"',
    ]
    before = [query(database, f"from {name}") for name in own]

    if first_command == "dbt build":
        assert_succeeded(dbt(project, "build"))
    write(project / "models" / "taken.sql", "select 1 as a")
    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert [query(database, f"from {name}") for name in own] == before
    builds = 3 if first_command == "dbt build" else 2
    assert query(database, "select main.twice(count(*)) from history") == [(2 * builds,)]
    assert contents(database) == contents(sample_warehouse)
    assert set_aside(database)["analytics_taken"] == [("by hand",)]
    assert "raw_orders" not in set_aside(database)
    if FORMATS[commit] >= 3:  # The record of earlier formats is not read.
        deleted_by_owner = {f"analytics_{mart}" for mart in OUR_COLUMNS if mart not in MARTS}
        copied = {"analytics_taken"}
        if commit in ("18f2027", "885d7bb"):  # It recorded the settings, without on_schema_change.
            copied |= {"analytics_history"}
        if commit == "18f2027":  # It recorded them in another form.
            copied |= {"analytics_log", "analytics_twin"}
        assert set(set_aside(database)) - deleted_by_owner == copied

    # The singular tests have passed on the upgraded warehouse, and take time.
    for test in [*project.glob("tests/dbt/*.sql"), *project.glob("tests/dbt/agreement/*.sql")]:
        test.unlink()
    remove_settings(project, "data_tests")

    # The next refresh copies the history whose setting has changed, and nothing else.
    replace_in(
        project / "snapshots" / "twin.yml", "config: {", "config: {hard_deletes: invalidate, "
    )
    result = refresh(SAMPLE, database, project=project)
    assert_succeeded(result)
    [note] = [line for line in printed(result).splitlines() if "set_aside" in line]
    assert note.startswith("Copied the table analytics.twin to set_aside")
