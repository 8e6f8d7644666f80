"""Which of the project's code can tell what the warehouse held before this build.

The answers err on the side of yes, which costs only disk space.
"""

import re
from typing import Any

from olist_pipeline.database import Connection, Relation

# The ways to reach a table, or to ask whether it exists, other than by ref().
_WAYS_AROUND_REF = (
    r"this|adapter|run_query|load_result|\w+_relations?(?=\s*\((?!source))|nodes\.(values|items)|"
    r"target\.schema|session|information_schema|(duckdb|pg|pragma|sqlite)_[a-z]\w*"
)


def can_see_old_tables(manifest: Any, connection: Connection) -> bool:
    """Whether a model or a hook might read a table before dbt has rebuilt it."""
    nodes = manifest.nodes.values()
    if any("on-run-start" in node.tags for node in nodes):
        return True
    own_views_and_macros = connection.execute(
        "select view_name from duckdb_views() where not internal "
        "union select function_name from duckdb_functions() where not internal"
    ).fetchall()
    names = {name for (name,) in own_views_and_macros} - {node.alias for node in nodes}
    names |= {node.schema for node in nodes}
    code = [*map(_code, nodes), _macros(manifest)]
    code += [
        f"{source.schema} {source.identifier} {source.meta}" for source in manifest.sources.values()
    ]
    return _mentions("\n".join(code), "|".join([_WAYS_AROUND_REF, *map(re.escape, names)]))


def histories(manifest: Any) -> list[Relation]:
    """The tables that the CSVs flow into, and that may keep rows from one build to the next."""
    manifest.build_parent_and_child_maps()
    reached = {id_ for id_, source in manifest.sources.items() if source.schema == "raw"}
    while more := {child for id_ in reached for child in manifest.child_map[id_]} - reached:
        reached |= more
    return [
        (node.schema, node.alias)
        for node in manifest.nodes.values()
        if node.unique_id in reached
        and node.config.materialized not in ("view", "test", "ephemeral")
        and (
            node.config.materialized != "table"
            or _mentions(_code(node) + _macros(manifest), "this")
        )
    ]


def _code(node: Any) -> str:
    hooks = [*node.config.get("pre_hook", []), *node.config.get("post_hook", [])]
    arguments = node.test_metadata.kwargs if hasattr(node, "test_metadata") else {}
    others = [node.config.get("sql_header"), {**arguments, "model": None}]
    return "\n".join([node.raw_code, *(hook.sql for hook in hooks), str(others), ""])


def _macros(manifest: Any) -> str:
    macros = manifest.macros.values()
    return "\n".join(m.macro_sql for m in macros if m.package_name not in ("dbt", "dbt_duckdb"))


def _mentions(code: str, words: str) -> bool:
    without_comments = re.sub(r"(?ms)\{#.*?#\}|^ *--[^{\n]*$", "", code)
    return bool(re.search(rf"(?i)\b({words})\b", without_comments))
