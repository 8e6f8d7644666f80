"""Runs the scripts and dbt: in the test's process by default, or in a process of their own."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from in_process import run_dbt, run_script
from support import SAMPLE

SUMMARY_TITLE = "Résumé prêt pour le dashboard"


def refresh(data, database, *arguments, project, env=None):
    options = ["--data", data, "--database", database, *arguments]
    return run_script(project / "refresh.py", options, env)


def run_ingest(data, database, *arguments, project):
    """It publishes as a refresh does, in a fraction of the time."""
    return run_script(project / "ingest.py", ["--data", data, "--database", database, *arguments])


def dbt(project, *arguments):
    return run_dbt(project, arguments)


def refresh_process(*arguments, **options):
    return finish(start_refresh(*arguments, **options))


def ingest_process(*arguments, **options):
    return refresh_process(*arguments, script="ingest.py", **options)


def dbt_process(project, *arguments):
    program = Path(sysconfig.get_path("scripts"), "dbt")
    return run(program, *arguments, "--no-use-colors", cwd=project)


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


def run_python(project, line):
    """Run a `python -c` line of the manual."""
    return run(sys.executable, *shlex.split(line)[1:], cwd=project)


def crash_after(database, sql):
    code = (
        "import duckdb, os, sys; c = duckdb.connect(sys.argv[1]); c.sql(sys.argv[2]); os._exit(0)"
    )
    assert_succeeded(run(sys.executable, "-c", code, database, sql))
    assert database.with_name("olist.duckdb.wal").stat().st_size


def start_refresh(
    data, database, *arguments, project, script="refresh.py", prelude=None, **options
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


def printed(result):
    """The note on a copy of history is a warning if rows were lost, so it may be in either stream."""
    return result.stdout + result.stderr


def assert_succeeded(result):
    assert result.returncode == 0, result.stdout + result.stderr


def assert_refused(result, *phrases):
    assert result.returncode == 1, result.stdout + result.stderr
    assert SUMMARY_TITLE not in result.stdout
    assert "Traceback" not in result.stdout + result.stderr, result.stderr
    for phrase in phrases:
        assert str(phrase) in result.stderr, result.stderr
    assert result.stderr.splitlines()[-1].startswith("The warehouse was not changed")


def assert_refused_every_time(project, warehouse, *phrases):
    """A second refresh could reuse dbt's saved parse, which does not repeat a warning."""
    results = [refresh(SAMPLE, warehouse, project=project) for _ in range(2)]
    for result in results:
        assert_refused(result, *phrases)
        assert "deprecat" not in result.stderr.lower()
    return results
