"""Runs the real commands, and edits and reads their files."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest
from expected import Expected, read_csv

from ingest import CSV_TABLES, load_raw
from olist_pipeline.building.failures import describe_problems
from olist_pipeline.database import Relation

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "data" / "sample"
SUMMARY_TITLE = "Résumé prêt pour le dashboard"
MARTS = [path.stem for path in sorted((ROOT / "models" / "marts").rglob("*.sql"))]
STAGING = [f"stg_{table.removeprefix('product_')}" for table in CSV_TABLES]
# Those that the tests can calculate. An owner's own may hold anything, such as the time.
KNOWN_MARTS = [mart for mart in MARTS if hasattr(Expected, mart)]
OTHER_MODELS = ["input_problems", "int_zip_coordinates", "last_refresh"]
IS_WINE = os.name == "nt" and "WINEPREFIX" in os.environ

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or file semantics")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def holder():
    """How a message names this process. Wine cannot tell who holds a file."""
    return "another program" if IS_WINE else f"PID {os.getpid()}"


def start(*command, cwd=None, env=None, **options):
    return subprocess.Popen(
        [str(part) for part in command],
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="backslashreplace",
        **options,
    )


def finish(process):
    stdout, stderr = process.communicate(timeout=240)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def run(*command, **options):
    return finish(start(*command, **options))


def start_refresh(
    data, database, *arguments, project=ROOT, script="refresh.py", prelude=None, **options
):
    """`prelude` is Python that runs first in the same process, to inject an error or a pause."""
    program = [project / script]
    if prelude:
        path = f"import runpy, sys; sys.path.insert(0, {str(project)!r})"
        program = [
            "-c",
            f"{path}\n{prelude}\nrunpy.run_path({str(project / script)!r}, None, '__main__')",
        ]
    return start(
        sys.executable, *program, "--data", data, "--database", database, *arguments, **options
    )


def refresh(*arguments, **options):
    return finish(start_refresh(*arguments, **options))


def run_ingest(*arguments, **options):
    """It publishes as a refresh does, in a tenth of the time."""
    return refresh(*arguments, script="ingest.py", **options)


def paused_refresh(data, database, *arguments, **options):
    """A run that has done all its work, and publishes when it is given to finish()."""
    pause = (
        "from olist_pipeline.publishing.draft import Draft; publish = Draft.publish\n"
        "Draft.publish = lambda draft: (print('paused', flush=True), sys.stdin.read(), publish(draft))"
    )
    process = start_refresh(data, database, *arguments, prelude=pause, **options)
    wait_for_line(process, "paused")
    return process


def wait_for_line(process, text):
    assert any(text in line for line in iter(process.stdout.readline, "")), process.stderr.read()


def dbt(project, *arguments):
    program = Path(sysconfig.get_path("scripts"), "dbt")
    return run(program, *arguments, "--no-use-colors", cwd=project)


def assert_succeeded(result):
    assert result.returncode == 0, result.stdout + result.stderr


def assert_refused(result, *phrases):
    assert result.returncode == 1, result.stdout + result.stderr
    assert SUMMARY_TITLE not in result.stdout
    assert "Traceback" not in result.stdout + result.stderr, result.stderr
    for phrase in phrases:
        assert str(phrase) in result.stderr, result.stderr
    assert result.stderr.splitlines()[-1].startswith("The warehouse was not changed")


def copy_project(target):
    target.mkdir(parents=True)
    for folder in ("macros", "models", "olist_pipeline", "seeds", "snapshots", "tests/dbt"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, target / folder)
    for name in ("dbt_project.yml", "profiles.yml", "ingest.py", "refresh.py"):
        shutil.copy(ROOT / name, target)
    return target


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


def declare(project, table, kinds, **meta):
    """Add a file to sources.yml, with a staging view. `kinds` has each column's kind, or its meta."""
    columns = [
        {"name": name, "config": {"meta": {"kind": rule} if isinstance(rule, str) else rule}}
        for name, rule in kinds.items()
    ]
    entry = {
        "name": table,
        "config": {"meta": {"file": f"{table}.csv", **meta}},
        "columns": columns,
    }
    with (project / "models" / "sources.yml").open("a", encoding="utf-8") as sources:
        sources.write(f"      - {json.dumps(entry)}\n")
    view = f"{{{{ typed_source(source('olist_raw', '{table}')) }}}}"
    write(project / "models" / "staging" / f"stg_{table}.sql", view)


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
    with (folder / CSV_TABLES[table]).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]) if rows else columns)
        writer.writeheader()
        writer.writerows(rows)


def query(database, sql):
    with duckdb.connect(database, read_only=True) as connection:
        return connection.execute(f"use analytics; {sql}").fetchall()


def contents(database, relations=KNOWN_MARTS):
    with duckdb.connect(database, read_only=True) as connection:
        return {
            name: connection.execute(f"from analytics.{name} order by all").fetchall()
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


def follow(project, block):
    """Put a recipe's block where its first line says."""
    title, code = block.split("\n", 1)
    name, place, anchor = re.match(
        r'(?:--|#) ([^,]+)(, at the end|, below "(.*)")?', title
    ).groups()
    text = (project / name).read_text(encoding="utf-8") if place else ""
    # An entry of YAML goes on over the lines that are indented further.
    end = re.search(rf"( *){anchor}\n(\1 .*\n)*", text).end() if anchor else len(text)
    write(project / name, text[:end] + code + text[end:])
