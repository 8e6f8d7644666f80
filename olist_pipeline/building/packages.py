"""Tells the owner's work from a package's. The owner cannot correct a slip in a package.

A warning of dbt names a file by its path within its own project, and does not say which project.
So models/schema.yml may be the owner's file or a package's.
"""

from typing import Any


def owners_nodes(manifest: Any) -> list[Any]:
    project = manifest.metadata.project_name
    return [node for node in manifest.nodes.values() if node.package_name == project]


def owners_files(manifest: Any) -> dict[str, Any]:
    """The project's own files, by their paths."""
    project = manifest.metadata.project_name
    files = [file for file in manifest.files.values() if file.project_name == project]
    return {file.path.original_file_path: file for file in files}


def paths_in_packages(manifest: Any) -> set[str]:
    project = manifest.metadata.project_name
    files = [file for file in manifest.files.values() if file.project_name != project]
    return {file.path.original_file_path for file in files}


def without_packages_keys(events: list[Any], manifest: Any) -> list[Any]:
    """Leave out the warnings about the keys of packages. Call it right after the parse.

    If the owner has a YAML file at the same path as a package, dbt checks that file again, alone.
    """
    from dbt.parser.schemas import yaml_from_file
    from dbt_common.events.event_manager_client import add_callback_to_manager

    files, in_packages = owners_files(manifest), paths_in_packages(manifest)
    shared = sorted(in_packages.intersection(files))
    to_check = [path for path in shared if files[path].parse_file_type == "schema"]
    left_out = in_packages.difference(files).union(to_check)

    kept = [event for event in events if getattr(event.data, "file", None) not in left_out]
    found: list[Any] = []
    add_callback_to_manager(found.append)
    for path in to_check:
        yaml_from_file(files[path], validate=True)
    return kept + found
