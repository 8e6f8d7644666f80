"""Finds the keys, settings and entries that dbt would ignore, so that a test or a rule is lost."""

import dataclasses
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from olist_pipeline.paths import PROJECT_DIR, shown

# The settings that dbt still reads outside `config:`. It reads any setting of a test there too.
_OLDER_FORMS = (
    "access",
    "contract",
    "docs",
    "freshness",
    "group",
    "loaded_at_field",
    "loaded_at_query",
    "meta",
    "tags",
)
_SETTING_READ = re.compile(r"""config\.(?:get|require)\(\s*['"]([\w-]+)""")


def ignored_entries(events: list[Any], manifest: Any) -> list[str]:
    """Return a message for each fault. `events` are the warnings of the parse."""
    known = _known_settings(manifest)
    faults = [_describe_fault(event.info.name, event.data, known) for event in events]
    faults += [_unknown(file, key) for file, key in _unchecked_settings(manifest, known)]
    return list(dict.fromkeys(filter(None, faults)))


def _describe_fault(name: str, warning: Any, known_settings: set[str]) -> str | None:
    """Our message for a warning about something that dbt ignores. Any other event gives None."""
    match name:
        case "DuplicateYAMLKeysDeprecation":
            repeat = re.sub(r' in ".*"|, column \d+', "", warning.duplicate_description)
            return (
                f"{shown(warning.file)}: {repeat}. dbt would keep only the last, so join the two. "
                "If this key starts a new entry of a list, put a dash before it."
            )
        case "CustomTopLevelKeyDeprecation":
            return _unknown(warning.file, warning.msg.removeprefix("Unexpected top-level key "))
        case "CustomKeyInObjectDeprecation":
            return _unknown(warning.file, warning.key, warning.key_path)
        case "CustomKeyInConfigDeprecation":
            # In dbt_project.yml, dbt names the innermost key, but the setting is the one with a +.
            with_plus = re.search(r"\+([^.]+)", warning.key_path)
            setting = with_plus[1] if with_plus else warning.key
            if setting not in known_settings:
                return _unknown(warning.file, setting, warning.key_path)
        case "PropertyMovedToConfigDeprecation" if not _is_read_outside_config(warning):
            return (
                f"{shown(warning.file)}: dbt would ignore the key '{warning.key}' at "
                f"{warning.key_path}. Move it under `config:`."
            )
        case "UnusedResourceConfigPath":
            return "\n".join(map(_unused_path, sorted(warning.unused_config_paths)))
        case "NoNodeForYamlKey" | "WrongResourceSchemaFile":
            # The owner cannot correct a package's file, so that stays a warning.
            if (PROJECT_DIR / warning.file_path).is_file():
                return _unused_entry(warning)
    return None


def _unused_path(path: str) -> str:
    return (
        f"dbt_project.yml: the settings under {path} apply to nothing. Correct the name, or remove "
        "them. If the last name is a setting, put a + before it."
    )


def _unused_entry(warning: Any) -> str:
    return (
        f"{shown(warning.file_path)}: the project has no '{warning.patch_name}' among its "
        f"{warning.yaml_key}, so dbt would ignore that entry. Correct the name, or remove the "
        "entry. A model goes under `models:`, a seed under `seeds:`, and a snapshot under "
        "`snapshots:`."
    )


def _unknown(file: str, key: str, key_path: str = "") -> str:
    place = f" at {key_path}" if key_path else ""
    return (
        f"{shown(file)}: dbt does not know the key '{key}'{place}, and would ignore it. Check its "
        "spelling and its indentation. If it is a value of your own, put it under `meta`, and "
        "read it with config.meta_get()."
    )


def _known_settings(manifest: Any) -> set[str]:
    """What dbt's list of settings lacks: those that a macro or a model reads, and the hooks."""
    from dbt.artifacts.resources.v1.model import ModelConfig

    nodes = chain(manifest.nodes.values(), *manifest.disabled.values())
    code = [getattr(node, "raw_code", "") for node in nodes]
    code += [macro.macro_sql for macro in manifest.macros.values()]
    of_models = [field.name for field in dataclasses.fields(ModelConfig)]
    return {*_SETTING_READ.findall("\n".join(code)), *of_models}


def _unchecked_settings(manifest: Any, known: set[str]) -> Iterator[tuple[str, str]]:
    """dbt checks the config() of a model, but not that of a snapshot or a test."""
    from dbt.jsonschemas.jsonschemas import resources_schema

    known = known.union(resources_schema()["definitions"]["SnapshotConfig"]["properties"])
    for node in manifest.nodes.values():
        if node.resource_type in ("snapshot", "test"):
            for setting in node.config_call_dict:
                if setting in node.config.extra and setting not in known:
                    yield node.original_file_path, setting


def _is_read_outside_config(warning: Any) -> bool:
    is_of_test = warning.key_path.startswith("data_tests.")
    return is_of_test or warning.key in _OLDER_FORMS
