import os
import shutil

import duckdb
import pytest
from hypothesis import settings

pytest.register_assert_rewrite("commands", "support")

from commands import assert_succeeded, refresh  # noqa: E402
from expected import OLIST_FILES  # noqa: E402
from projects import (  # noqa: E402
    copy_checking_project,
    copy_project,
    copy_small_project,
    copy_without_unit_tests,
    keep_owners_files_in_checkout,
)
from support import SAMPLE  # noqa: E402

from scripts.generate_data import generate  # noqa: E402

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# It may point at the copy that you develop on, which dbt and ingest.py would then overwrite.
os.environ.pop("OLIST_DATABASE", None)
keep_owners_files_in_checkout()


def built_from_sample(project):
    assert_succeeded(refresh(SAMPLE, project / "olist.duckdb", project=project))
    return project / "olist.duckdb"


@pytest.fixture(scope="session")
def sample_warehouse(tmp_path_factory):
    """Built once from the sample, by the whole project with its unit tests. Tests only read it."""
    return built_from_sample(copy_project(tmp_path_factory.mktemp("sample") / "project"))


@pytest.fixture(scope="session")
def small_warehouse(tmp_path_factory):
    return built_from_sample(copy_small_project(tmp_path_factory.mktemp("small") / "project"))


@pytest.fixture
def project(request, tmp_path):
    """A copy of the project. A test that is marked small_project gets one with three models."""
    if small := request.node.get_closest_marker("small_project"):
        copy = copy_checking_project if small.kwargs.get("checks_files") else copy_small_project
        return copy(tmp_path / "project")
    return copy_without_unit_tests(tmp_path / "project")


@pytest.fixture
def database(tmp_path):
    """A path in an empty folder."""
    (tmp_path / "warehouse").mkdir()
    return tmp_path / "warehouse" / "olist.duckdb"


@pytest.fixture
def warehouse(request, database):
    """A last good warehouse, as `project` builds it from the sample."""
    is_small = request.node.get_closest_marker("small_project")
    original = request.getfixturevalue("small_warehouse" if is_small else "sample_warehouse")
    return shutil.copy(original, database)


@pytest.fixture
def emptied(warehouse):
    """Its views are there, but all that they give must come from the next load."""
    with duckdb.connect(warehouse) as connection:
        connection.execute("".join(f"drop table raw.{table};" for table in OLIST_FILES))
    return warehouse


@pytest.fixture(scope="session")
def other_data(tmp_path_factory):
    """It shares no order with the sample, so it stands for real data. Tests only read it."""
    folder = tmp_path_factory.mktemp("other")
    generate(folder, scale=0.004, seed=5)
    return folder


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "data")
