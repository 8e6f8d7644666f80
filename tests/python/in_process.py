"""Runs a project's scripts, or dbt, inside the test's own process.

A new process spends about two seconds importing dbt, and more on parsing dbt's own macros. Here
that is done once. Tests of signals, locks and the commands themselves use real processes instead.
"""

import gc
import io
import os
import runpy
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock


def run_script(script, arguments, env=None):
    """As `python SCRIPT ARGUMENTS` would, with the olist_pipeline that lies beside the script."""
    command = [str(script), *map(str, arguments)]
    with _like_a_new_process(command, env) as result, _modules_from(script.parent):
        try:
            runpy.run_path(str(script), run_name="__main__")
        except SystemExit as end:
            result.returncode = end.code
    return result


def run_dbt(project, arguments):
    from dbt.cli.main import dbtRunner

    command = ["dbt", *map(str, arguments), "--no-use-colors"]
    with _like_a_new_process(command) as result, chdir(project):
        outcome = dbtRunner().invoke(command[1:])
        result.returncode = 2 if outcome.exception else int(not outcome.success)
    return result


@contextmanager
def _like_a_new_process(command, env=None):
    """Capture the output, and afterwards release all that the end of a process would."""
    import dbt.cli.main  # noqa: F401  (dbt's modules import each other, and this one must be first)
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.deprecations import reset_deprecations
    from dbt_common.behavior_flags import BehaviorFlagRendered
    from dbt_common.events.event_manager_client import cleanup_event_logger
    from dbt_common.tests import enable_test_caching

    enable_test_caching()
    result = CompletedProcess(command, returncode=None)
    with (
        mock.patch.object(sys, "argv", command),
        mock.patch.dict(os.environ, env or {}),
        mock.patch.object(gc, "freeze"),
        # dbt reads the call stack for a label on each flag, and its list of flags grows every run.
        mock.patch.object(BehaviorFlagRendered, "_default_source", return_value="dbt"),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
    ):
        gc.disable()
        try:
            yield result
        finally:
            DuckDBConnectionManager.close_all_connections()
            cleanup_event_logger()
            reset_deprecations()
            gc.collect(0)  # the objects of this run, which may hold a connection
            gc.enable()
    result.stdout, result.stderr = stdout.getvalue(), stderr.getvalue()


@contextmanager
def _modules_from(project):
    def take_out_ours():
        ours = ("olist_pipeline", "ingest")
        names = [name for name in sys.modules if name.partition(".")[0] in ours]
        return {name: sys.modules.pop(name) for name in names}

    those_of_the_checkout = take_out_ours()
    try:
        with mock.patch.object(sys, "path", [str(project), *sys.path]):
            yield
    finally:
        take_out_ours()
        sys.modules.update(those_of_the_checkout)
