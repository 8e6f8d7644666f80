"""Which warehouse and which kept files a command takes, when no option names them."""

import shutil
import sys
import tomllib
from contextlib import chdir
from pathlib import Path

import pytest
from commands import assert_refused, assert_succeeded, dbt_process, refresh, run
from projects import SMALL_MODELS, declare
from support import ROOT, SAMPLE, query, write, write_all
from test_history_keys import snapshot
from test_user_objects import SNAPSHOT

from olist_pipeline.database import literal

pytestmark = pytest.mark.small_project


def test_ingest_loads_the_copy_that_plain_dbt_asks_for(project, warehouse, tmp_path):
    (project / "dev").mkdir()
    real, copy = (shutil.copy(warehouse, project / folder) for folder in (".", "dev"))
    write(project / ".env", "OLIST_DATABASE=dev/olist.duckdb\n")
    write(project / "data" / "own" / "goals.csv", "goal\n5\n")
    declare(project, "goals", {"goal": "integer"}, file="data/own/goals.csv")
    assert "ingest.py` first" in dbt_process(project, "build").stdout

    loaded = run(sys.executable, project / "ingest.py", "--data", SAMPLE, cwd=tmp_path)
    assert f"Loaded into {copy}\n" in loaded.stdout
    assert_succeeded(dbt_process(project, "build"))
    assert query(copy, "from stg_goals") == [(5,)]
    assert Path(real).read_bytes() == warehouse.read_bytes()


@pytest.mark.parametrize(
    ("command", "written"),
    [
        (["ingest.py"], "shell.duckdb"),
        (["ingest.py", "--database", "option.duckdb"], "option.duckdb"),
        (["refresh.py"], "olist.duckdb"),
    ],
)
def test_an_option_beats_the_shell_which_beats_dotenv(project, command, written):
    write(project / ".env", "OLIST_DATABASE=dotenv.duckdb\n")
    env = {"OLIST_DATABASE": "shell.duckdb"}
    assert_succeeded(run(sys.executable, *command, "--data", SAMPLE, cwd=project, env=env))
    assert [path.name for path in project.glob("*.duckdb")] == [written]


def test_a_tilde_is_the_home_folder_as_it_is_for_dbt(project, tmp_path):
    home = tmp_path / "home"
    shutil.copytree(SAMPLE, home / "files")
    env = {"HOME": str(home), "USERPROFILE": str(home), "OLIST_DATABASE": "~/shell.duckdb"}
    for command in (
        ["ingest.py", "--data=~/files"],
        ["-m", "dbt.cli.main", "build"],
        ["ingest.py", "--data=~/files", "--database=~/option.duckdb"],
        ["-c", "from ingest import load_raw; load_raw('~/files', '~/python.duckdb')"],
    ):
        assert_succeeded(run(sys.executable, *command, cwd=project, env=env))
    assert sorted(path.stem for path in home.glob("*.duckdb")) == ["option", "python", "shell"]
    assert len(query(home / "shell.duckdb", "from dim_sellers")) == 20
    assert not (project / "~").exists()


def test_load_raw_does_not_follow_the_variable(project):
    code = f"from ingest import load_raw; load_raw({str(SAMPLE)!r})"
    env = {"OLIST_DATABASE": "shell.duckdb"}
    assert_succeeded(run(sys.executable, "-c", code, cwd=project, env=env))
    assert [path.name for path in project.glob("*.duckdb")] == ["olist.duckdb"]


def test_a_querys_relative_path_starts_at_the_projects_root(project, warehouse, tmp_path):
    """A refresh runs each of these queries again, once dbt has ended."""
    rates = "from read_csv('data/own/rates.csv')"
    as_view = "{{ config(materialized='view') }}"
    items = SMALL_MODELS["marts/fct_order_items.sql"]
    files = {
        "data/own/rates.csv": "currency,rate\nUSD,3.5\n",
        "snapshots/old_rates.sql": snapshot("old_rates", "unique_key='currency'", rates),
        "models/marts/rates.sql": as_view + rates,
        "models/marts/fct_order_items.sql": f"{as_view} {items} cross join ({rates})",
    }
    write_all(project, files)
    with chdir(tmp_path):
        assert_succeeded(refresh(SAMPLE, warehouse, "--parquet=export", project=project))
    for table in ("old_rates", literal(str(tmp_path / "export" / "rates.parquet"))):
        assert query(warehouse, f"select currency, rate from {table}") == [("USD", 3.5)]


def install(project, site):
    """Lay the project out as its wheel does. .ci/run tests a real wheel."""
    package = shutil.copytree(project / "olist_pipeline", site / "olist_pipeline")
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    patterns = settings["tool"]["setuptools"]["package-data"]["olist_pipeline.project"]
    for pattern in ["*.py", *patterns]:
        for path in filter(Path.is_file, project.glob(pattern)):
            target = package / "project" / path.relative_to(project)
            write(target, path.read_text(encoding="utf-8"))


def olist_refresh(site, folder):
    command = ["-P", "-m", "olist_pipeline.project.refresh", "--data", SAMPLE]
    return run(sys.executable, *command, cwd=folder, env={"PYTHONPATH": str(site)})


def test_the_installed_command_reads_a_kept_file_from_the_current_folder(project, tmp_path):
    site, folder = tmp_path / "site", tmp_path / "folder"
    write(project / "data" / "own" / "goals.csv", "goal\n5\n")
    declare(project, "goals", {"goal": "integer"}, file="data/own/goals.csv")
    install(project, site)
    assert list(site.rglob("goals.csv")) == []

    kept = shutil.copytree(project / "data", folder / "data") / "own" / "goals.csv"
    write(kept, "goal\n6\n")
    assert_succeeded(olist_refresh(site, folder))
    assert query(folder / "olist.duckdb", "from stg_goals") == [(6,)]
    kept.unlink()
    assert_refused(olist_refresh(site, folder), "Fichiers CSV manquants", kept)


def test_the_installed_command_has_the_owners_seeds_and_snapshots(project, tmp_path):
    site, folder = tmp_path / "site", tmp_path / "folder"
    write(project / "seeds" / "goal.csv", "amount\n5\n")
    write(project / "snapshots" / "log.yml", SNAPSHOT)
    install(project, site)
    folder.mkdir()
    if (project / "data").is_dir():  # It has the files that the owner keeps.
        shutil.copytree(project / "data", folder / "data")
    assert_succeeded(olist_refresh(site, folder))
    assert query(folder / "olist.duckdb", "select sum(amount) from goal, log") == [(100,)]
