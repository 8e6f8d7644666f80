"""What the scripts print and accept, and dbt on its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from decimal import Decimal

import pytest
from commands import (
    SUMMARY_TITLE,
    assert_refused,
    assert_succeeded,
    dbt,
    dbt_process,
    refresh,
    refresh_process,
    run,
)
from expected import OLIST_FILES, read_csv
from projects import copy_project
from support import ROOT, SAMPLE, contents, edited, names_in, posix_only, query, windows_only

import ingest
from ingest import load_raw
from scripts.generate_data import generate

COUNTS = {table: len(read_csv(SAMPLE, table)) for table in OLIST_FILES}
COUNT_LINES = [f"raw.{table}: {rows:,} lignes" for table, rows in COUNTS.items()]


def lines_about_olists_files(result):
    """An owner's own files add lines to the output."""
    own_tables = tuple(f"raw.{table}:" for table in ingest.CSV_TABLES if table not in OLIST_FILES)
    first, *others = result.stdout.splitlines()
    return [first, *(line for line in others if not line.startswith(("Reading", *own_tables)))]


def summary_of(folder):
    items = read_csv(folder, "order_items")
    value = sum(Decimal(item["price"]) + Decimal(item["freight_value"]) for item in items)
    return [
        SUMMARY_TITLE,
        f"Commandes: {len({item['order_id'] for item in items}):,}",
        f"Lignes de commande: {len(items):,}",
        f"Valeur brute: {value:,.2f}",
    ]


def test_a_refresh_prints_the_folder_the_counts_one_dbt_line_and_the_summary(tmp_path, database):
    project = copy_project(tmp_path / "project")
    sample = shutil.copytree(SAMPLE, project / "data" / "sample")
    skip_everything = {
        "DBT_EMPTY": "true",
        "DBT_ENGINE_RESOURCE_TYPES": "model",
        "DBT_TARGET": "prod",
        "DBT_SAMPLE": "1 day",
    }
    result = refresh_process(
        sample, database.name, cwd=database.parent, env=skip_everything, project=project
    )
    assert lines_about_olists_files(result) == [
        f"Reading {sample} (the invented sample, not Olist's data)",
        *COUNT_LINES,
        re.search(r"dbt: [1-9]\d* models built, [1-9]\d* tests passed.*", result.stdout)[0],
        "",
        *summary_of(SAMPLE),
    ]
    assert (result.returncode, result.stderr) == (0, "")
    assert names_in(database.parent) == ["olist.duckdb"]


@pytest.mark.small_project
def test_a_changed_csv_changes_the_summary_and_verbose_fits_a_narrow_console(
    project, data, warehouse
):
    with edited(data, "order_items") as items:
        items[0]["price"] = "100.01"
    folder = data.rename(data.with_name("数据"))
    result = refresh_process(
        folder, warehouse, "--verbose", env={"PYTHONIOENCODING": "cp1252"}, project=project
    )
    assert_succeeded(result)
    assert "OK created sql table model analytics.fct_order_items" in result.stdout
    assert "\x1b" not in result.stdout
    assert result.stdout.splitlines()[-4].startswith(r"R\xe9sum\xe9")
    assert result.stdout.splitlines()[-3:] == summary_of(folder)[1:] != summary_of(SAMPLE)[1:]


@posix_only
@pytest.mark.small_project
def test_a_terminal_gets_a_progress_bar(project, database):
    reader, terminal = os.openpty()
    command = [sys.executable, project / "refresh.py", "--data", SAMPLE, "--database", database]
    shown = b""
    with (
        subprocess.Popen(command, stdout=terminal) as process,
        open(reader, "rb", buffering=0) as screen,
    ):
        os.close(terminal)
        with suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    assert process.returncode == 0
    assert re.search(rb"#]  (\d+)/\1\b", shown)


@pytest.mark.parametrize("script", ["ingest.py", "refresh.py"])
def test_an_empty_data_folder_never_falls_back_to_the_sample(project, script):
    shutil.copytree(SAMPLE, project / "data" / "sample")
    result = run(sys.executable, project / script)
    assert_refused(result, "Fichiers CSV manquants:", *OLIST_FILES.values(), "kaggle", "sample")
    assert not (project / "olist.duckdb").exists()


@posix_only
@pytest.mark.small_project
def test_the_advised_command_works_as_pasted(project):
    project = project.rename(project.with_name("Zoé's projet"))
    shutil.copytree(SAMPLE, project / "data" / "sample")
    advice = run(sys.executable, project / "ingest.py", cwd=project.parent).stderr.splitlines()[-2]
    pasted = run("/bin/sh", "-c", advice, cwd=project.parent, env={"PATH": ""})
    assert_succeeded(pasted)
    assert pasted.stdout.splitlines()[-4:] == summary_of(SAMPLE)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--data", '.\\mes données" --verbose'], "Remove the final \\"),
        (["--parquet", 'mes exports"'], "Remove the final \\"),
        (["--accept", "unique_fct_orders_order_id"], "invalid choice"),
        (["--accept", "payments"], "payments_cover_orders"),
    ],
)
def test_a_wrong_option_gives_status_2_and_its_cause(project, database, arguments, cause):
    result = refresh(SAMPLE, database, *arguments, project=project)
    assert result.returncode == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("code_page", "word"),
    [
        (850, "Résumé".encode("cp850")),
        (28591, b"R\xe9sum\xe9"),
        (54936, "Résumé".encode("gb18030")),
        (12345, b"R?sum?"),
    ],
)
def test_no_code_page_stops_a_piped_run(code_page, word):
    code = (
        f"from olist_pipeline import console; console.console_code_page = lambda: {code_page}; "
        "console.set_up(); console.print_summary(console.Figures())"
    )
    assert (
        word.decode(errors="backslashreplace")
        in run(sys.executable, "-c", code, cwd=ROOT, env={"PYTHONIOENCODING": ""}).stdout
    )


@windows_only
@pytest.mark.small_project
def test_a_pipe_gets_the_consoles_code_page(project, database):
    set_code_page = (
        "import ctypes; k = ctypes.windll.kernel32; k.AllocConsole(); k.SetConsoleOutputCP(850)"
    )
    new_console = {"creationflags": subprocess.CREATE_NO_WINDOW, "env": {"PYTHONIOENCODING": ""}}
    result = refresh_process(
        SAMPLE, database, prelude=set_code_page, project=project, **new_console
    )
    assert_succeeded(result)
    assert SUMMARY_TITLE.encode("cp850").decode(errors="backslashreplace") in result.stdout


@pytest.mark.parametrize("file", ["models/sources.yml", "profiles.yml"])
def test_broken_yaml_is_named(project, database, file):
    (project / file).write_text("a: [")
    assert_refused(refresh(SAMPLE, database, project=project), f"{file} cannot be read")


def test_help_explains_each_option_without_importing_dbt():
    result = run(sys.executable, "-X", "importtime", ROOT / "refresh.py", "--help")
    assert_succeeded(result)
    for option in (
        "data",
        "database",
        "date-order",
        "accept",
        "memory-limit",
        "parquet",
        "full-refresh",
        "verbose",
    ):
        assert f"  --{option} " in result.stdout
    assert "dbt.cli" not in result.stderr


def test_load_raw_returns_the_counts_and_can_be_called_again(monkeypatch, database):
    monkeypatch.setattr(ingest, "DATA_DIR", SAMPLE)
    monkeypatch.setattr(ingest, "DATABASE_PATH", database)
    counts = load_raw()
    assert list(counts) == list(ingest.CSV_TABLES)
    assert counts.items() >= COUNTS.items()
    assert load_raw() == counts


def test_load_raw_lists_only_the_missing_files(data, database):
    (data / OLIST_FILES["sellers"]).unlink()
    with pytest.raises(FileNotFoundError, match=OLIST_FILES["sellers"]) as raised:
        load_raw(data, database)
    assert OLIST_FILES["orders"] not in str(raised.value)


def test_every_command_works_in_an_awkward_folder(tmp_path, sample_warehouse):
    project = copy_project(tmp_path / "Zoé's projet #1 [v2] a=b")
    data = shutil.copytree(SAMPLE, project / "data" / "raw")
    decoy = shutil.copytree(SAMPLE, tmp_path / "Zoé's projet #1 v a=b" / "data" / "raw")
    with edited(decoy, "order_items") as items:
        items[0]["price"] = "0"

    loaded = run(sys.executable, project / "ingest.py")
    assert_succeeded(loaded)
    destination = f"Loaded into {project / 'olist.duckdb'}"
    assert lines_about_olists_files(loaded)[1:] == [*COUNT_LINES, destination]
    build = dbt_process(project, "build", "--warn-error")
    assert_succeeded(build)
    assert " unit tests" in build.stdout
    assert "WARN=0" in build.stdout
    assert contents(project / "olist.duckdb") == contents(sample_warehouse)
    for command in (["debug", "--connection"], ["source", "freshness"], ["docs", "generate"]):
        assert_succeeded(dbt(project, *command))
    manifest = json.loads((project / "target" / "manifest.json").read_text(encoding="utf-8"))
    assert "doc.olist_pipeline.__overview__" in manifest["docs"]
    freshness = json.loads((project / "target" / "sources.json").read_text(encoding="utf-8"))
    assert [result["status"] for result in freshness["results"]] == ["pass"] * len(
        ingest.CSV_TABLES
    )

    other = project / "new folder" / "Vendas 2018-é.v2.db"
    assert_succeeded(refresh_process(data, other, "--parquet", project / "out", project=project))
    assert contents(other) == contents(sample_warehouse)
    assert query(other, "select count(*) from stg_orders") == [(COUNTS["orders"],)]
    assert (project / "out" / "fct_orders.parquet").is_file()


@pytest.mark.parametrize("name", ["raw.duckdb", "Zoé's.duckdb", "a#1.duckdb", "."])
def test_a_database_name_that_cannot_work_is_refused_at_once(project, database, name):
    assert_refused(refresh(SAMPLE, database.parent / name, project=project), "name")
    assert names_in(database.parent) == []


def test_an_empty_build_passes(tmp_path, warehouse):
    project = copy_project(tmp_path / "project")
    database = shutil.copy(warehouse, project)
    assert_succeeded(dbt(project, "build", "--empty"))
    assert query(database, "from fct_orders") == query(database, "from last_refresh") == []


@pytest.mark.small_project
def test_the_memory_limit_and_the_offline_settings_reach_dbt(project, database):
    (project / "models" / "settings.sql").write_text(
        "{{ config(materialized='table') }} select current_setting('memory_limit') as memory, "
        "current_setting('autoinstall_known_extensions') as downloads, "
        "'{{ invocation_args_dict.send_anonymous_usage_stats }}' as telemetry"
    )
    assert_succeeded(refresh(SAMPLE, database, "--memory-limit", "512MiB", project=project))
    assert query(database, "from settings") == [("512.0 MiB", False, "False")]


@pytest.mark.parametrize(("size", "message"), [("lots'; --", "such as 2GB"), ("3MB", "Raise")])
@pytest.mark.small_project
def test_a_bad_memory_limit_is_explained(project, warehouse, size, message):
    assert_refused(
        refresh(SAMPLE, warehouse, "--memory-limit", size, project=project),
        "--memory-limit",
        message,
    )


@pytest.mark.small_project
def test_the_file_stops_growing_once_it_has_room_for_old_and_new_marts(project, tmp_path, database):
    generate(tmp_path / "data", scale=0.1, seed=2)
    sizes = []
    for _ in range(5):
        assert_succeeded(refresh(tmp_path / "data", database, project=project))
        sizes.append(database.stat().st_size)
    assert max(sizes) <= sizes[1] * 1.1
