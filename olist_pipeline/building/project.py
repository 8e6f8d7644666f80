"""Runs the real dbt on a draft, inside this process, so that it cannot outlive the refresh."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from olist_pipeline.building.environment import dbt_environment
from olist_pipeline.building.failures import describe_failure, describe_warning, lost_tests
from olist_pipeline.building.parse_cache import discard_stale_parse
from olist_pipeline.built import Built
from olist_pipeline.database import Connection, Relation
from olist_pipeline.errors import PipelineError
from olist_pipeline.paths import DBT_TARGET_DIR, LOG_DIR, PROJECT_DIR

# Any --select sets a default selector aside. Unit tests check the models' code and not the data,
# so they are left to `dbt build`.
_BUILD = ["build", "--select=fqn:*", "--exclude-resource-type=unit_test"]
_GOOD = ("success", "pass", "warn", "no-op")


class DbtProject:
    """The parsed project. Making one imports dbt, and does not need `database` to exist yet."""

    def __init__(self, database: Path, verbose: bool = False) -> None:
        self._database = database
        self._verbose = verbose
        with dbt_environment(database):
            discard_stale_parse()
            self.manifest = self._invoke(["parse"]).result
        # All that a refresh must build or run.
        self.nodes = [
            node
            for node in self.manifest.nodes.values()
            if node.resource_type in ("model", "seed", "snapshot", "test")
            and node.config.enabled
            and not node.is_ephemeral
        ]
        stored = [
            node
            for node in self.nodes
            if node.relation_name and node.config.materialized != "table_function"
        ]
        self.relations = [
            Built(_relation(node), str(node.resource_type), node.config.materialized, node.raw_code)
            for node in stored
        ]
        self.marts = [
            _relation(node)
            for node in stored
            if node.resource_type == "model" and node.fqn[1] == "marts"
        ]
        self.sources = [
            Relation(source.schema, source.identifier) for source in self.manifest.sources.values()
        ]

    def tables_to_replace(self, full_refresh: bool) -> list[Relation]:
        """Those that dbt makes anew, where it adds to the others."""

        def is_replaced(config: Any) -> bool:
            if config.materialized != "incremental":
                return config.materialized in ("table", "view", "seed")
            return bool(full_refresh if config.full_refresh is None else config.full_refresh)

        return [_relation(node) for node in self.nodes if is_replaced(node.config)]

    def relation_of(self, model: str) -> Relation:
        for node in self.nodes:
            if (node.resource_type, node.name) == ("model", model):
                return _relation(node)
        raise PipelineError(f"A refresh needs the model {model}, as a table or a view.")

    def build(
        self, connection: Connection, full_refresh: bool, on_node_finished: Callable[[], None]
    ) -> tuple[int, int, list[str]]:
        """Return the number of models and of tests, and the warnings; or explain each failure."""
        if lost := lost_tests(self.manifest):
            raise PipelineError(lost)
        due = {node.unique_id for node in self.nodes}

        def follow(event: Any) -> None:
            if event.info.name == "NodeFinished" and event.data.node_info.unique_id in due:
                on_node_finished()

        with dbt_environment(self._database):
            command = _BUILD + ["--full-refresh"] * full_refresh
            outcome = self._invoke(command, self.manifest, [follow])
            results = outcome.result.results
            if not outcome.success or any(result.status not in _GOOD for result in results):
                problems = self.relation_of("input_problems")
                hint = "" if self._verbose else " --verbose tells more."
                raise PipelineError(describe_failure(results, connection, problems) + hint)
            warnings = [describe_warning(r, connection) for r in results if r.status == "warn"]
        if left_out := due - {result.node.unique_id for result in results}:
            raise PipelineError(f"dbt did not run {', '.join(sorted(left_out))}.")
        passed = [r.node.resource_type for r in results if r.status in ("success", "pass")]
        return passed.count("model"), passed.count("test"), warnings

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
        outcome = dbtRunner(manifest, list(callbacks)).invoke(command + flags)
        if outcome.exception:
            raise PipelineError(
                f"dbt could not run: {str(outcome.exception).strip()}\n"
                "Correct the cause, then run again."
            ) from outcome.exception
        return outcome


def _relation(node: Any) -> Relation:
    return Relation(node.schema, node.alias)
