"""Runs the real dbt on a draft, inside this process, so that it cannot outlive the refresh."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from olist_pipeline.building.dbt_warnings import other_warnings, turn_on_key_check
from olist_pipeline.building.environment import dbt_environment
from olist_pipeline.building.failures import describe_failure, describe_warning
from olist_pipeline.building.fingerprint import Stamp, project_files, project_fingerprint
from olist_pipeline.building.history_checks import history_faults
from olist_pipeline.building.ignored_entries import ignored_entries
from olist_pipeline.building.ignored_settings import ignored_settings, known_settings
from olist_pipeline.building.missing_refs import missing_refs
from olist_pipeline.building.nodes import as_built, full_refresh_cause, table_of
from olist_pipeline.building.preconditions import (
    empty_files,
    files_without_blocks,
    lost_tests,
    stray_profile,
    unread_files,
    writes_outside,
)
from olist_pipeline.database import Connection, Relation
from olist_pipeline.declaration import read_project_file
from olist_pipeline.errors import NotUtf8Error, PipelineError
from olist_pipeline.paths import DBT_TARGET_DIR, LOG_DIR, PROJECT_DIR

_EVERYTHING = "--select=fqn:*"  # With any --select, dbt ignores a default selector.
_PASSED = ("success", "pass")
_NO_FAILURE = (*_PASSED, "warn", "no-op")


class Build(NamedTuple):
    """What passed, and the warnings."""

    models: int
    tests: int
    unit_tests: int
    warnings: list[str]


class DbtProject:
    """The parsed project. Making one imports dbt, and does not need `database` to exist yet."""

    def __init__(self, database: Path, verbose: bool = False) -> None:
        self._database = database
        self._verbose = verbose
        self._warnings: list[Any] = []  # dbt's events, from the parse and then from the build
        read_project_file("profiles.yml")  # If it is not UTF-8, dbt would print a traceback.
        with dbt_environment(database):
            fingerprint = project_fingerprint()
            self._manifest = self._parse(Stamp("parsed", fingerprint))
            self._profile_faults = stray_profile(database)

        self._nodes = [
            node
            for node in self._manifest.nodes.values()
            if node.resource_type in ("model", "seed", "snapshot", "test")
            and node.config.enabled
            and not node.is_ephemeral
        ]
        # Unit tests check the code and not the data, so one pass holds until the project changes.
        self._unit_tested = Stamp("unit_tested", fingerprint)
        self._unit_tests = []
        if not self._unit_tested.is_current():
            unit_tests = self._manifest.unit_tests.values()
            self._unit_tests = [test for test in unit_tests if test.config.enabled]
        # The ids of all that this refresh must build or run.
        self.due = {node.unique_id for node in self._nodes + self._unit_tests}

        stored = [
            node
            for node in self._nodes
            if node.relation_name and node.config.materialized != "table_function"
        ]
        self.relations = [as_built(node) for node in stored]
        marts_folder = [self._manifest.metadata.project_name, "marts"]  # and not a package's
        self.marts = [
            table_of(node)
            for node in stored
            if node.resource_type == "model" and node.fqn[:2] == marts_folder
        ]
        self.sources = [table_of(source) for source in self._manifest.sources.values()]
        self.all_tables = [table_of(node) for node in stored] + self.sources

    def check(self) -> None:
        """Refuse a project whose build would write outside the draft, or would leave work out."""
        faults = self._profile_faults or writes_outside(self._nodes, self._database)
        faults = faults + empty_files(self._nodes) + lost_tests(self._manifest)
        if faults:
            raise PipelineError("\n".join(faults))

    def tables_to_replace(self, full_refresh: bool) -> list[Relation]:
        """The tables that dbt will build from nothing, as opposed to those that it adds rows to."""
        always_replaced = [
            table_of(node)
            for node in self._nodes
            if node.config.materialized in ("table", "view", "seed")
        ]
        return [*always_replaced, *self.tables_to_reset(full_refresh)]

    def tables_to_reset(self, full_refresh: bool) -> dict[Relation, str]:
        """The tables that get a full refresh, each with the option or setting that asks for it."""
        causes = {table_of(node): full_refresh_cause(node, full_refresh) for node in self._nodes}
        return {table: cause for table, cause in causes.items() if cause}

    def relation_of(self, model: str) -> Relation:
        for node in self._nodes:
            if (node.resource_type, node.name) == ("model", model):
                return table_of(node)
        raise PipelineError(f"A refresh needs the model {model}, as a table or a view.")

    def build(
        self, connection: Connection, full_refresh: bool, on_node_finished: Callable[[], None]
    ) -> Build:
        """Run all that is due, or raise an error that explains each failure."""

        def follow(event: Any) -> None:
            if event.info.name == "NodeFinished" and event.data.node_info.unique_id in self.due:
                on_node_finished()

        command = ["build", _EVERYTHING]
        if full_refresh:
            command.append("--full-refresh")
        if not self._unit_tests:
            command.append("--exclude-resource-type=unit_test")

        with dbt_environment(self._database):
            outcome = self._invoke(command, self._manifest, [follow])
            results = outcome.result.results
            # This comes first, because a missing ref() may be why a model or a test has failed.
            faults = missing_refs(self._manifest, connection)
            if not outcome.success or any(result.status not in _NO_FAILURE for result in results):
                problems = self.relation_of("input_problems")
                hint = "" if self._verbose else " Add --verbose to see dbt's log."
                faults.append(describe_failure(results, connection, problems) + hint)
            warnings = [f"dbt: {text}" for text in other_warnings(self._warnings)]
            if faults:
                clues = [f"Warning from {warning}" for warning in warnings]
                raise PipelineError("\n".join(clues + faults))
            warned = [result for result in results if result.status == "warn"]
            warnings += [describe_warning(result, connection) for result in warned]

        if left_out := self.due - {result.node.unique_id for result in results}:
            raise PipelineError(f"dbt did not run {', '.join(sorted(left_out))}.")
        passed = Counter(
            str(result.node.resource_type) for result in results if result.status in _PASSED
        )
        return Build(passed["model"], passed["test"], passed["unit_test"], warnings)

    def check_history(
        self, connection: Connection, old_tables: dict[Relation, str], full_refresh: bool
    ) -> None:
        """Refuse a build that stores a row twice, or another value than a query gave."""
        reset = {table.folded for table in self.tables_to_reset(full_refresh)}
        added_to = {table: name for table, name in old_tables.items() if table not in reset}
        if faults := history_faults(self._manifest, connection, added_to):
            raise PipelineError("\n".join(faults))

    def remember_pass(self) -> None:
        """After a refresh that has passed, the next ones may skip the unit tests."""
        self._unit_tested.save()

    def _parse(self, parsed: Stamp) -> Any:
        """Parse the project, and refuse a file, a key, a setting or an entry that dbt would ignore.

        dbt's saved parse is reused only if it had no fault or warning, and nothing has changed
        since. Otherwise dbt can lose a test, and does not repeat a warning.
        """
        if not parsed.is_current():
            parsed.path.unlink(missing_ok=True)
            (DBT_TARGET_DIR / "partial_parse.msgpack").unlink(missing_ok=True)

        turn_on_key_check()
        manifest = self._invoke(["parse", "--show-all-deprecations"]).result
        # The files come first, because an unread one is often why an entry names nothing.
        faults = unread_files() + files_without_blocks(manifest)
        known = known_settings(manifest)
        faults += ignored_entries(self._warnings, manifest, known)
        faults += ignored_settings(manifest, known)
        if faults:
            raise PipelineError("\n".join(faults))
        if not other_warnings(self._warnings):
            parsed.save()
        return manifest

    def _keep_warning(self, event: Any) -> None:
        if event.info.level == "warn":
            self._warnings.append(event)

    def _invoke(
        self, command: list[str], manifest: Any = None, callbacks: Sequence[Any] = ()
    ) -> Any:
        from dbt.cli.main import dbtRunner  # It takes over a second, which --help need not wait.

        flags = [
            f"--project-dir={PROJECT_DIR}",
            f"--profiles-dir={PROJECT_DIR}",
            f"--target-path={DBT_TARGET_DIR}",
            f"--log-path={LOG_DIR}",
            f"--log-level={'info' if self._verbose else 'none'}",
            f"--log-level-file={'info' if self._verbose else 'none'}",
            "--log-file-max-bytes=1000000",
            "--profile=olist_pipeline",
            "--target=dev",
            "--no-write-json",
            "--no-use-colors",
            "--no-send-anonymous-usage-stats",
        ]
        outcome = dbtRunner(manifest, [self._keep_warning, *callbacks]).invoke(command + flags)
        if isinstance(outcome.exception, UnicodeDecodeError):
            # The error has no file's name, but it has the bytes that dbt was reading.
            for path in project_files():
                if outcome.exception.object in path.read_bytes():
                    raise NotUtf8Error(path) from outcome.exception
        if outcome.exception:
            raise PipelineError(
                f"dbt could not run: {str(outcome.exception).strip()}\n"
                "Correct the cause, then run again."
            ) from outcome.exception
        return outcome
