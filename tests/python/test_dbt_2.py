"""The project builds on dbt 2, whose engine our pin of dbt's parser installs."""

import shutil
import sys
import sysconfig
from pathlib import Path

import _duckdb
import pytest
from commands import assert_succeeded, refresh, run, run_ingest
from projects import copy_project, files_of, follow, skip_if_followed
from support import KNOWN_MARTS, SAMPLE, edited, query, relations, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="lends dbt 2 a Linux library")


@pytest.fixture
def project(tmp_path):
    """With its unit tests, which dbt 2 must pass too."""
    return copy_project(tmp_path / "project")


@pytest.fixture
def dbt_2(project, tmp_path):
    """It would download a driver for DuckDB. Python's module is one, if Python is loaded too."""
    driver = f'entrypoint = "duckdb_adbc_init"\nshared = "{_duckdb.__file__}"'
    write(
        tmp_path / "adbc/duckdb.toml", f'manifest_version = 1\nname = "duckdb"\n[Driver]\n{driver}'
    )
    version = sysconfig.get_config_var("LDVERSION")
    python = Path(sysconfig.get_config_var("LIBDIR"), f"libpython{version}.so.1.0")
    if not python.is_file():
        pytest.skip("this Python has no shared library")

    program = Path(sysconfig.get_path("scripts"), "dbt-core-experimental-parser")
    offline = ["--no-send-anonymous-usage-stats", "--no-version-check"]
    env = {"ADBC_DRIVER_PATH": str(tmp_path / "adbc"), "LD_PRELOAD": str(python)}
    return lambda *arguments: run(program, *arguments, *offline, cwd=project, env=env)


def test_both_engines_give_the_same_tables_with_every_recipe(project, dbt_2):
    database, data = project / "olist.duckdb", shutil.copytree(SAMPLE, project / "data" / "raw")
    draft, *recipes = blocks = files_of("first-model") + files_of("recipes")
    skip_if_followed(project, blocks)
    assert_succeeded(run_ingest(data, database, project=project))
    follow(project, draft)
    assert_succeeded(dbt_2("build", "--select=+agg_state_sales", "--indirect-selection=buildable"))

    for block in recipes:
        follow(project, block)
    write(project / "seeds" / "goal.csv", "name\nmine\n")
    assert_succeeded(run_ingest(data, database, project=project))
    assert_succeeded(dbt_2("build"))
    # Again, over its own seed and snapshot. docs/developing.md says why two are left out.
    assert_succeeded(dbt_2("build", "--exclude", "agg_daily_freight", "delivery_log"))
    assert_succeeded(dbt_2("run", "--select=agg_daily_freight", "--full-refresh"))

    def tables():
        added = [
            "agg_daily_freight",
            "agg_state_sales",
            "agg_yearly_targets",
            "delivery_log",
            "seller_history",
            "stg_products",
            "stg_targets",
            "stg_yearly_targets",
            "goal",
        ]
        return {
            name: (
                query(database, f"describe {name}"),
                query(database, f"from {name} order by all"),
            )
            for name in KNOWN_MARTS + added
        }

    from_dbt_2 = tables()
    assert_succeeded(refresh(data, database, project=project))
    assert tables() == from_dbt_2
    assert relations(database, "set_aside") == set()


def test_bad_files_fail_there_too_and_an_accepted_check_only_warns(project, dbt_2, data):
    def build(*options):
        (project / "olist.duckdb").unlink(missing_ok=True)  # dbt 2 cannot add to an owner's log
        assert_succeeded(run_ingest(data, project / "olist.duckdb", *options, project=project))
        return dbt_2("build")

    with edited(data, "order_payments") as payments:
        del payments[250:]
    with edited(data, "order_reviews") as reviews:
        reviews.append(reviews[0])
    failed = build()
    assert failed.returncode == 1
    assert "input_has_no_problems" in failed_tests(failed)

    with edited(data, "order_reviews") as reviews:
        reviews.pop()
    assert "payments_cover_orders" in failed_tests(build())
    assert_succeeded(build("--accept=payments_cover_orders", "--accept=payments_match_items"))


def failed_tests(result):
    return " ".join(line for line in result.stdout.splitlines() if "Failed" in line)
