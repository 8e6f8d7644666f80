import shutil

import duckdb
import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support")

from support import SAMPLE, assert_succeeded, copy_project, refresh  # noqa: E402

from ingest import CSV_TABLES  # noqa: E402
from scripts.generate_data import generate  # noqa: E402

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample_warehouse(tmp_path_factory):
    """Built once from the sample. Tests only read it."""
    database = tmp_path_factory.mktemp("sample") / "olist.duckdb"
    project = copy_project(database.parent / "project")
    assert_succeeded(refresh(SAMPLE, database, project=project))
    return database


@pytest.fixture
def database(tmp_path):
    """A path in an empty folder."""
    (tmp_path / "warehouse").mkdir()
    return tmp_path / "warehouse" / "olist.duckdb"


@pytest.fixture
def warehouse(sample_warehouse, database):
    """A last good warehouse, built from the sample."""
    return shutil.copy(sample_warehouse, database)


@pytest.fixture
def emptied(warehouse):
    """Its views are there, but all that they give must come from the next load."""
    with duckdb.connect(warehouse) as connection:
        connection.execute("".join(f"drop table raw.{table};" for table in CSV_TABLES))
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


@pytest.fixture
def project(tmp_path):
    """A copy of the project, to edit."""
    return copy_project(tmp_path / "project")
