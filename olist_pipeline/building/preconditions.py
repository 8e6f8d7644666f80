"""Checks a parsed project before it is built. Each check returns a message for each fault."""

import re
from pathlib import Path
from typing import Any

from olist_pipeline.building.fingerprint import project_files
from olist_pipeline.building.packages import owners_files, owners_nodes
from olist_pipeline.declaration import read_yaml
from olist_pipeline.paths import PROJECT_DIR, shown

_PATH_LINE = """path: "{{ env_var('OLIST_DATABASE', 'olist.duckdb') }}\""""
# dbt passes over an editor's temporary files, whose names start with one of . # ~
_DBT_FILE_NAME = re.compile(
    r"(?P<without_txt>[^.#~].*\.(?P<type>sql|ya?ml|py|csv))(?P<txt>\.txt)?", re.IGNORECASE
)
# In these types of file, dbt reads nothing but blocks, such as {% macro %}.
_NEEDED_BLOCKS = {"macro": "macro", "generic_test": "test", "snapshot": "snapshot"}


def stray_profile(draft: Path) -> list[str]:
    """Check that profiles.yml points dbt at the draft.

    This uses settings that a run of dbt leaves behind. Call it right after one, on the same thread.
    """
    from dbt.config.runtime import load_profile

    profile: Any = load_profile(str(PROJECT_DIR), {}, "olist_pipeline", "dev")
    path = profile.credentials.path
    if Path(path).resolve() == draft.resolve():
        return []
    return [
        f"profiles.yml leads dbt to {path}, and a refresh builds only on its own copy of the "
        f"warehouse. Give the target dev this line again:\n    {_PATH_LINE}\n"
        "For another warehouse, give a refresh --database, and set OLIST_DATABASE for plain dbt."
    ]


def writes_outside(nodes: list[Any], draft: Path) -> list[str]:
    """Find models that would write outside the draft, which a failed refresh could not undo."""
    faults = []
    for node in nodes:
        name = f"The {node.resource_type} {node.name} in {node.original_file_path}"
        if node.config.materialized == "external":
            faults.append(
                f"{name} is external, so its file would be written before any test has run. Make "
                "it a table in models/marts, and export it with --parquet."
            )
        elif node.relation_name and node.database.lower() != draft.stem.lower():
            faults.append(
                f"{name} would be written to the database {node.database}, which a refresh cannot "
                "protect. Remove its `database` setting."
            )
    return faults


def unread_files() -> list[str]:
    """Find the files that are meant for dbt, but have the wrong name or are in the wrong folder."""
    in_dbts_folders = set(project_files(with_packages=False))
    tests_dir = PROJECT_DIR / "tests"

    faults = []
    for path in sorted(in_dbts_folders.union(tests_dir.rglob("*"))):
        name = _DBT_FILE_NAME.fullmatch(path.name)
        if not name or not path.is_file():
            continue
        right_path = path.with_name(name["without_txt"])
        if path not in in_dbts_folders:
            if name["type"].lower() in ("py", "csv"):  # These may belong to Python's tests.
                continue
            right_path = _dbts_tests_dir() / right_path.relative_to(tests_dir)
        if right_path != path:
            hint = " File Explorer may hide the .txt, which Notepad adds." if name["txt"] else ""
            faults.append(
                f"dbt does not read {shown(path)}. Make it {shown(right_path)}, or move it to "
                f"another folder if it is not meant for dbt.{hint}"
            )
    return faults


def files_without_blocks(manifest: Any) -> list[str]:
    """Find the files from which dbt gets nothing, such as a plain query in macros/."""
    faults = []
    for path, file in owners_files(manifest).items():
        block = _NEEDED_BLOCKS.get(file.parse_file_type)
        if block and not file.macros and not file.nodes:
            faults.append(
                f"dbt runs nothing from {shown(path)}, since it has no "
                f"{{% {block} %}} block. Add the block, or move the file: a plain query goes in "
                f"the folder models as a model, in {shown(_dbts_tests_dir())} as a test, or in "
                "analyses if it is not meant to run. If the file is all comments, list it in "
                ".dbtignore."
            )
    return faults


def empty_files(nodes: list[Any]) -> list[str]:
    return [
        f"{shown(node.original_file_path)} has no SQL. Is it empty, or have you not saved it yet?"
        for node in nodes
        if node.empty
    ]


def lost_tests(manifest: Any) -> list[str]:
    """dbt disables a test that refers to something missing, and a build then passes without it."""
    disabled_ids = {node.unique_id for nodes in manifest.disabled.values() for node in nodes}

    faults = []
    for test in owners_nodes(manifest):
        goes_with_its_model = getattr(test, "attached_node", None) in disabled_ids
        if test.config.enabled or goes_with_its_model:
            continue
        for name in _missing_references(test, manifest):
            faults.append(
                f"The test {test.name} in {test.original_file_path} refers to {name}, which the "
                "project does not have. Correct the name, restore or enable what it names, or "
                "remove the test. To keep a test while its model is disabled, disable the test "
                "too, with the setting enabled=false."
            )
    return faults


def _dbts_tests_dir() -> Path:
    with read_yaml("dbt_project.yml") as project:
        return Path(PROJECT_DIR, (project.get("test-paths") or ["tests"])[0])


def _missing_references(test: Any, manifest: Any) -> list[str]:
    """Each ref() and source() is looked up as dbt does it, so a model never stands for a source."""
    missing = set()
    for ref in test.refs:
        if not manifest.ref_lookup.find(ref.name, ref.package, ref.version, manifest):
            missing.add(f"the model {'.'.join(ref.positional_args)}")
    for name in map(".".join, test.sources):
        if not manifest.source_lookup.find(name, None, manifest):
            missing.add(f"the source {name}")
    return sorted(missing) or ["a metric or a function"]  # all else that a test can refer to
