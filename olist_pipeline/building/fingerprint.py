"""Tells whether the project has changed since a refresh last parsed it or unit-tested it."""

import hashlib
import os
import re
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from olist_pipeline.declaration import read_yaml
from olist_pipeline.paths import DBT_TARGET_DIR, PROJECT_DIR

# The settings of dbt_project.yml that name folders, and dbt's default for each.
_FOLDER_SETTINGS = {
    "analysis-paths": ["analyses"],
    "docs-paths": [],
    "function-paths": ["functions"],
    "macro-paths": ["macros"],
    "model-paths": ["models"],
    "osi-paths": ["osi", "OSI"],
    "seed-paths": ["seeds"],
    "snapshot-paths": ["snapshots"],
    "test-paths": ["tests"],
}
_PACKAGES = ("duckdb", "dbt-core", "dbt-duckdb")
_VARIABLE = re.compile(rb"""env_var\(\s*['"](\w+)""")


class Stamp(NamedTuple):
    """A file that records the project's fingerprint at the time when a step was last done."""

    name: str
    fingerprint: bytes

    @property
    def path(self) -> Path:
        return DBT_TARGET_DIR / f"{self.name}.sha256"

    def is_current(self) -> bool:
        return self.path.is_file() and self.path.read_bytes() == self.fingerprint

    def save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(self.fingerprint)


def project_fingerprint() -> bytes:
    """A hash of the versions of DuckDB and dbt, and of each file that dbt reads.

    A file counts with its content, the variables that it names, and its full path. The path counts
    because dbt's saved parse keeps the folder of each seed.
    """
    digest = hashlib.sha256()
    digest.update(ascii([version(package) for package in _PACKAGES]).encode())
    for path in sorted(project_files()):
        content = path.read_bytes()
        digest.update(ascii(path).encode())
        digest.update(ascii(_values_of_variables(content)).encode())
        digest.update(content)
    return digest.hexdigest().encode()


def project_files(with_packages: bool = True) -> list[Path]:
    """Each file that dbt may read."""
    with read_yaml("dbt_project.yml") as project:
        folders = [project.get("packages-install-path", "dbt_packages")] if with_packages else []
        for setting, default in _FOLDER_SETTINGS.items():
            folders += project.get(setting, default)

    paths = [*PROJECT_DIR.glob("*.yml"), PROJECT_DIR / ".dbtignore"]
    for folder in folders:
        for parent, _, names in os.walk(PROJECT_DIR / folder, followlinks=True):
            paths += [Path(parent, name) for name in names]
    return [path for path in paths if path.is_file()]


def _values_of_variables(content: bytes) -> list[str | None]:
    """OLIST_DATABASE is left out, because choosing a warehouse does not change the project."""
    names = [name.decode() for name in _VARIABLE.findall(content)]
    return [os.environ.get(name) for name in names if name != "OLIST_DATABASE"]
