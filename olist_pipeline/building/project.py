"""Runs the real dbt on a draft, inside this process, so that it cannot outlive the refresh."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from olist_pipeline.building.environment import dbt_environment
from olist_pipeline.building.failures import describe_failure, describe_warning
from olist_pipeline.declaration import declared_tables
from olist_pipeline.errors import PipelineError
from olist_pipeline.paths import DBT_TARGET_DIR, LOG_DIR, PROJECT_DIR
from olist_pipeline.publishing.draft import Draft, Relation

# Any --select sets a default selector aside. Unit tests check the models' code and not the data,
# so they are left to `dbt build`.
_BUILD = ["build", "--select=fqn:*", "--exclude-resource-type=unit_test"]
_GOOD = ("success", "pass", "warn", "no-op")


@dataclass(frozen=True)
class Build:
    models: int
    tests: int
    warnings: list[str]


class DbtProject:
    def __init__(self, draft: Draft, verbose: bool = False) -> None:
        self._draft = draft
        self._verbose = verbose
        self._manifest: Any = None

    def parse(self) -> Any:
        """Import dbt and parse the project, the first time. That needs no database."""
        self._manifest = self._manifest or self._invoke(["parse"]).result
        return self._manifest

    @property
    def nodes(self) -> list[Any]:
        """All that a refresh must build or run."""
        return [
            node
            for node in self.parse().nodes.values()
            if node.resource_type in ("model", "seed", "snapshot", "test") and not node.is_ephemeral
        ]

    @property
    def relations(self) -> list[Relation]:
        built = [node for node in self.nodes if node.resource_type != "test"]
        return _raw_tables() + [(node.schema, node.alias) for node in built]

    @property
    def rebuilt(self) -> list[Relation]:
        """The relations that hold no history: a refresh makes them anew."""
        return _raw_tables() + self._rebuilt_by_dbt()

    @property
    def histories(self) -> list[Relation]:
        """The snapshots and incremental models that the CSVs flow into."""
        manifest = self.parse()
        manifest.build_parent_and_child_maps()
        reached = {id_ for id_, source in manifest.sources.items() if source.schema == "raw"}
        while more := {child for id_ in reached for child in manifest.child_map[id_]} - reached:
            reached |= more
        return [
            (node.schema, node.alias)
            for node in self.nodes
            if node.unique_id in reached and node.config.materialized in ("incremental", "snapshot")
        ]

    @property
    def marts(self) -> list[Relation]:
        models = [node for node in self.nodes if node.resource_type == "model"]
        return [(node.schema, node.alias) for node in models if node.fqn[1] == "marts"]

    def relation_of(self, model: str) -> Relation:
        for node in self.nodes:
            if (node.resource_type, node.name) == ("model", model):
                return node.schema, node.alias
        raise PipelineError(f"A refresh needs the model {model}, as a table or a view.")

    def build(self, full_refresh: bool, on_node_finished: Callable[[], None]) -> Build:
        """Build and test everything, or raise an error that explains each failure."""
        # A seed that is not dropped keeps its old columns and types.
        self._draft.drop(self._rebuilt_by_dbt())
        due = {node.unique_id for node in self.nodes}

        def follow(event: Any) -> None:
            if event.info.name == "NodeFinished" and event.data.node_info.unique_id in due:
                on_node_finished()

        outcome = self._invoke(_BUILD + ["--full-refresh"] * full_refresh, [follow])
        results, connection = outcome.result.results, self._draft.connection
        if not outcome.success or any(result.status not in _GOOD for result in results):
            problems = self.relation_of("input_problems")
            raise PipelineError(describe_failure(results, connection, problems))
        if left_out := due - {result.node.unique_id for result in results}:
            raise PipelineError(f"dbt did not run {', '.join(sorted(left_out))}.")

        passed = [r.node.resource_type for r in results if r.status in ("success", "pass")]
        warnings = [describe_warning(r, connection) for r in results if r.status == "warn"]
        return Build(passed.count("model"), passed.count("test"), warnings)

    def _rebuilt_by_dbt(self) -> list[Relation]:
        kinds = ("table", "view", "seed")
        return [(n.schema, n.alias) for n in self.nodes if n.config.materialized in kinds]

    def _invoke(self, command: list[str], callbacks: Sequence[Callable[[Any], None]] = ()) -> Any:
        flags = [
            f"--project-dir={PROJECT_DIR}",
            f"--profiles-dir={PROJECT_DIR}",
            f"--target-path={DBT_TARGET_DIR}",
            f"--log-path={LOG_DIR}",
            f"--log-level={'info' if self._verbose else 'none'}",
            "--log-level-file=info",
            "--log-file-max-bytes=1000000",
            "--profile=olist_pipeline",
            "--target=dev",
            "--no-write-json",
            "--no-use-colors-file",
            "--no-send-anonymous-usage-stats",
        ]
        if not sys.stdout.isatty():
            flags.append("--no-use-colors")
        with dbt_environment(self._draft.live_path.parent, self._draft.path):
            from dbt.cli.main import dbtRunner  # It takes over a second, in which the files load.

            outcome = dbtRunner(self._manifest, list(callbacks)).invoke(command + flags)
        if outcome.exception:
            raise PipelineError(
                f"dbt could not run: {str(outcome.exception).strip()}\n"
                "Correct the cause, then run again."
            ) from outcome.exception
        return outcome


def _raw_tables() -> list[Relation]:
    return [table.relation for table in declared_tables()]
