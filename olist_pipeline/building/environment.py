"""The folder, the variables and the settings with which dbt runs."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from olist_pipeline.errors import NotUtf8Error
from olist_pipeline.paths import HOME_DIR, database_from_variable


def plain_dbt_database() -> Path:
    """The warehouse that `dbt build` writes, when it is run from the project's root."""
    with _users_variables():
        return database_from_variable()


@contextmanager
def dbt_environment(database: Path) -> Iterator[None]:
    """The user's variables and .env reach env_var(), but none of them sets an option of dbt."""
    folder = _folder_to_run_in(database)
    with _users_variables():
        os.environ["PYTHON_DOTENV_DISABLED"] = "1"  # or dbt would load its options from .env
        os.environ["OLIST_DATABASE"] = _path_from(folder, database)
        for name in _dbt_options():
            os.environ.pop(name, None)
        folder.mkdir(parents=True, exist_ok=True)
        with chdir(folder):
            yield


@contextmanager
def _users_variables() -> Iterator[None]:
    """Add the variables of .env to the shell's, and undo every change to them afterwards."""
    variables = dict(os.environ)
    try:
        _load_dotenv()
        yield
    finally:
        for name in os.environ.keys() - variables.keys():
            del os.environ[name]
        os.environ.update(variables)


def _folder_to_run_in(database: Path) -> Path:
    """Normally the project's folder.

    dbt-duckdb cuts a path at a #. If the path to the draft has one, we run inside the folder that
    has the # in its name, so that the relative path does not need it.
    """
    if "#" not in _path_from(HOME_DIR, database):
        return HOME_DIR
    return next(parent for parent in database.parents if "#" in parent.name)


def _path_from(folder: Path, database: Path) -> str:
    try:
        return Path(os.path.relpath(database, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return database.as_posix()


def _load_dotenv() -> None:
    """Load the same .env as plain dbt: the nearest one in or above the project's root."""
    from dotenv import load_dotenv

    candidates = (folder / ".env" for folder in (HOME_DIR, *HOME_DIR.parents))
    if path := next(filter(os.path.isfile, candidates), None):
        try:
            load_dotenv(path, encoding="utf-8-sig")
        except ValueError as error:
            raise NotUtf8Error(path) from error


def _dbt_options() -> set[str]:
    import dbt.cli.main  # noqa: F401  (dbt's modules import each other, and this one must be first)
    from dbt.env_vars import KNOWN_ENGINE_ENV_VARS

    known = {variable.old_name or variable.name for variable in KNOWN_ENGINE_ENV_VARS}
    prefixed = {name for name in os.environ if name.startswith(("DBT_ENGINE_", "DBT_RECORDER_"))}
    return known | prefixed
