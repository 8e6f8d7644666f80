"""Finds the settings that dbt would ignore, where its own warnings are not enough."""

import dataclasses
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from olist_pipeline.building.packages import owners_nodes
from olist_pipeline.declaration import read_yaml
from olist_pipeline.paths import shown

_SETTING_READ = re.compile(r"""config\.(?:get|require)\(\s*['"]([\w-]+)""")
_FOLDER_HINT = " If it is a folder, remove the +, and keep it below `olist_pipeline:`."
_ON_SCHEMA_CHANGE = ("ignore", "fail", "append_new_columns", "sync_all_columns")


def ignored_settings(manifest: Any, known: set[str]) -> list[str]:
    """Return a message for each fault. `known` comes from known_settings()."""
    nodes = owners_nodes(manifest)
    return [*_in_project_file(known), *_in_config_calls(nodes, known), *_wrong_values(nodes)]


def known_settings(manifest: Any) -> set[str]:
    """What dbt's list of settings lacks: those that a macro or a model reads, and the hooks."""
    from dbt.artifacts.resources.v1.model import ModelConfig

    nodes = chain(manifest.nodes.values(), *manifest.disabled.values())
    code = [getattr(node, "raw_code", "") for node in nodes]
    code += [macro.macro_sql for macro in manifest.macros.values()]
    of_models = [field.name for field in dataclasses.fields(ModelConfig)]
    return {*_SETTING_READ.findall("\n".join(code)), *of_models}


def unknown_key(file: str, key: str, key_path: str = "") -> str:
    place = f" at {key_path}" if key_path else ""
    return (
        f"{shown(file)}: dbt does not know the key '{key}'{place}, and would ignore it. Check its "
        "spelling and its indentation. If it is a value of your own, put it under `meta`, and "
        "read it with config.meta_get()."
    )


def _in_project_file(known: set[str]) -> Iterator[str]:
    """dbt's own check of this file passes a folder that has a +, and objects to an empty folder."""
    from dbt.jsonschemas import jsonschemas

    with read_yaml("dbt_project.yml") as project:
        sections = sorted(jsonschemas._HIERARCHICAL_CONFIG_KEYS.intersection(project))
    for section in sections:
        of_dbt = jsonschemas._get_allowed_config_fields_for_project_property(
            jsonschemas.project_schema(), section
        )
        for path, key, value in _settings_below(section, project[section] or {}):
            setting = key.removeprefix("+")
            if f"+{setting}" not in of_dbt and setting not in known:
                hint = _FOLDER_HINT if isinstance(value, dict) else ""
                yield unknown_key("dbt_project.yml", setting, f"{path}.{key}") + hint


def _settings_below(path: str, entries: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """What dbt takes for a setting: any key that has a +, or that has a plain value or a list."""
    for key, value in entries.items():
        if isinstance(value, dict) and not key.startswith("+"):
            yield from _settings_below(f"{path}.{key}", value)
        elif value is not None:
            yield path, key, value


def _in_config_calls(nodes: list[Any], known: set[str]) -> Iterator[str]:
    """dbt checks the config() of a model, but not that of a snapshot or a test."""
    from dbt.jsonschemas.jsonschemas import resources_schema

    known = known.union(resources_schema()["definitions"]["SnapshotConfig"]["properties"])
    for node in nodes:
        if node.resource_type in ("snapshot", "test"):
            for setting in node.config_call_dict:
                if setting in node.config.extra and setting not in known:
                    yield unknown_key(node.original_file_path, setting)


def _wrong_values(nodes: list[Any]) -> Iterator[str]:
    for node in nodes:
        value = node.config.on_schema_change if node.resource_type == "model" else None
        if value and value not in _ON_SCHEMA_CHANGE:
            yield (
                f"The model {node.name} in {shown(node.original_file_path)} has "
                f"on_schema_change='{value}', which dbt would take for ignore. Write one of these: "
                f"{', '.join(_ON_SCHEMA_CHANGE)}."
            )
