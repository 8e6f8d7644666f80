"""Finds the warnings of dbt's parse which mean that it would ignore a key or an entry."""

import re
from itertools import chain
from pathlib import Path
from typing import Any

from olist_pipeline.building.ignored_settings import unknown_key
from olist_pipeline.building.packages import owners_files, paths_in_packages, without_packages_keys
from olist_pipeline.paths import shown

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


def ignored_entries(events: list[Any], manifest: Any, known: set[str]) -> list[str]:
    """Return a message for each fault. `events` are the warnings of the parse."""
    faults = [
        _describe_fault(event.info.name, event.data, known, manifest)
        for event in without_packages_keys(events, manifest)
    ]
    return list(dict.fromkeys(filter(None, faults)))


def _describe_fault(name: str, warning: Any, known: set[str], manifest: Any) -> str | None:
    """Our message for a warning about something that dbt ignores. Any other event gives None."""
    match name:
        case "DuplicateYAMLKeysDeprecation":
            repeat = re.sub(r' in ".*"|, column \d+', "", warning.duplicate_description)
            return (
                f"{shown(warning.file)}: {repeat}. dbt would keep only the last, so join the two. "
                "If this key starts a new entry of a list, put a dash before it."
            )
        case "CustomTopLevelKeyDeprecation":
            return unknown_key(warning.file, warning.msg.removeprefix("Unexpected top-level key "))
        case "CustomKeyInObjectDeprecation":
            return unknown_key(warning.file, warning.key, warning.key_path)
        case "CustomKeyInConfigDeprecation":
            # ignored_settings() checks the settings of that file.
            in_project_file = Path(warning.file).name == "dbt_project.yml"
            if not in_project_file and warning.key not in known:
                return unknown_key(warning.file, warning.key, warning.key_path)
        case "PropertyMovedToConfigDeprecation" if not _is_read_outside_config(warning):
            return (
                f"{shown(warning.file)}: dbt would ignore the key '{warning.key}' at "
                f"{warning.key_path}. Move it under `config:`."
            )
        case "UnusedResourceConfigPath":
            return "\n".join(map(_unused_path, sorted(warning.unused_config_paths)))
        case "NoNodeForYamlKey" | "WrongResourceSchemaFile":
            if _is_owners_entry(warning, manifest) and not _is_disabled(warning, manifest):
                return _unused_entry(warning)
    return None


def _unused_path(path: str) -> str:
    return (
        f"dbt_project.yml: the settings under {path} apply to nothing. Correct the name, or remove "
        "them. A folder goes below `olist_pipeline:`, and has no +. If the last name is a setting, "
        "put a + before it."
    )


def _is_owners_entry(warning: Any, manifest: Any) -> bool:
    if warning.file_path not in paths_in_packages(manifest):
        return True
    file = owners_files(manifest).get(warning.file_path)
    entries = file.dfy.get(warning.yaml_key, []) if file else []
    return any(entry["name"] in _possible_names(warning) for entry in entries)


def _is_disabled(warning: Any, manifest: Any) -> bool:
    """dbt finds nothing for the entry of a disabled test, or of a disabled model with versions."""
    return any(
        node.resource_type.pluralize() == warning.yaml_key
        and Path(node.original_file_path).stem in _possible_names(warning)
        for node in chain(*manifest.disabled.values())
    )


def _possible_names(warning: Any) -> tuple[str, str]:
    """dbt calls version 2 of the model orders orders_v2. Its entry is named orders."""
    return warning.patch_name, re.sub(r"_v[\d.]+$", "", warning.patch_name)


def _unused_entry(warning: Any) -> str:
    return (
        f"{shown(warning.file_path)}: the project has no '{warning.patch_name}' among its "
        f"{warning.yaml_key}, so dbt would ignore that entry. Correct the name, or remove the "
        "entry. A model goes under `models:`, a seed under `seeds:`, and a snapshot under "
        "`snapshots:`."
    )


def _is_read_outside_config(warning: Any) -> bool:
    is_of_test = warning.key_path.startswith("data_tests.")
    return is_of_test or warning.key in _OLDER_FORMS
