"""What dbt does with a node of the project: where it stores it, and when it starts it again."""

from typing import Any

from olist_pipeline.database import Relation


def table_of(node: Any) -> Relation:
    """The table or view of a model, a seed, a snapshot, a source or a test's stored failures."""
    return Relation(node.schema, node.identifier)


def full_refresh_cause(node: Any, has_option: bool) -> str | None:
    """The setting or the option that makes a model discard its old rows, if one does."""
    if node.resource_type != "model":
        return None
    if node.config.materialized == "incremental":
        may_reset = node.config.full_refresh is not False
    else:  # Any other model has to ask, with should_full_refresh() or flags.FULL_REFRESH.
        may_reset = "full_refresh" in node.raw_code.lower()

    if may_reset and node.config.full_refresh:
        return "its setting full_refresh=true"
    if may_reset and has_option:
        return "--full-refresh"
    return None
