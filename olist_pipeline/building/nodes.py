"""Where dbt stores a node of the project."""

from typing import Any

from olist_pipeline.database import Relation


def table_of(node: Any) -> Relation:
    """The table or view of a model, a seed, a snapshot, a source or a test's stored failures."""
    return Relation(node.schema, node.identifier)
