"""Where the dbt project is, where data and results go by default, and how to type a path."""

import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path

_PACKAGE_DIR = Path(__file__).resolve().parent
_BUNDLED_PROJECT_DIR = _PACKAGE_DIR / "project"

# A wheel carries the dbt project inside the package, and works in the current folder.
IS_INSTALLED = _BUNDLED_PROJECT_DIR.is_dir()
PROJECT_DIR = _BUNDLED_PROJECT_DIR if IS_INSTALLED else _PACKAGE_DIR.parent
START_DIR = Path.cwd()  # Read now, since dbt's thread changes the current folder.
HOME_DIR = START_DIR if IS_INSTALLED else PROJECT_DIR

DATA_DIR = HOME_DIR / "data" / "raw"
DATABASE_PATH = HOME_DIR / "olist.duckdb"
SAMPLE_DIR = PROJECT_DIR / "data" / "sample"
# A refresh has its own folders, so that it and plain dbt each keep their own saved parse.
DBT_TARGET_DIR = HOME_DIR / "target" / "refresh"
LOG_DIR = HOME_DIR / "logs" / "refresh"


def typed_path(path: str | Path) -> Path:
    """A path as a user gave it. As in dbt, a ~ at its start is the home folder."""
    return Path(os.path.expanduser(path))


def database_from_variable() -> Path:
    """The warehouse that OLIST_DATABASE names, or the default. A relative path is from HOME_DIR."""
    return HOME_DIR / typed_path(os.environ.get("OLIST_DATABASE") or DATABASE_PATH)


def shown(file: str | Path) -> Path:
    """A file as a message names it: from the project's root, if it is inside the project."""
    path = Path(file)
    return path.relative_to(PROJECT_DIR) if path.is_relative_to(PROJECT_DIR) else path


def refresh_command(*arguments: str | Path) -> str:
    """A line that works as pasted, from the current folder and with nothing activated."""
    program: list[str | Path] = [Path(sys.executable), PROJECT_DIR / "refresh.py"]
    if IS_INSTALLED:
        program = [Path(sysconfig.get_path("scripts"), "olist-refresh")]
    line = " ".join(_as_typed(word) for word in (*program, *arguments))
    if os.name == "nt" and line.startswith("'"):
        return f"& {line}"  # or PowerShell takes the quoted program for a string
    return line


def _as_typed(word: str | Path) -> str:
    if isinstance(word, Path) and START_DIR in word.parents:
        word = word.relative_to(START_DIR)
    if os.name != "nt":
        return shlex.quote(str(word))
    if re.fullmatch(r"[\w.:\\/-]+", str(word)):
        return str(word)
    # PowerShell escapes a quote by doubling it, and takes the curly ones for quotes too.
    escaped = re.sub("(['\u2018\u2019])", r"\1\1", str(word))
    return f"'{escaped}'"
