"""A file that is meant for dbt, and that dbt would pass over, is refused."""

from pathlib import Path

import pytest
from commands import assert_refused, assert_refused_every_time, assert_succeeded, refresh
from projects import add_package
from support import SAMPLE, write, write_all

pytestmark = pytest.mark.small_project

FAILING_TEST = "select 1 as wrong"
FAILING_YAML = (
    "models: [{name: fct_order_items, columns: [{name: is_canceled, data_tests: [unique]}]}]"
)


@pytest.mark.parametrize(
    ("saved_as", "needed", "text"),
    [
        ("tests/wrong.sql", "tests/dbt/wrong.sql", FAILING_TEST),
        ("tests/mine/wrong.SQL", "tests/dbt/mine/wrong.SQL", FAILING_TEST),
        ("tests/dbt/wrong.sql.txt", "tests/dbt/wrong.sql", FAILING_TEST),
        ("tests/wrong.sql.TXT", "tests/dbt/wrong.sql", FAILING_TEST),
        ("models/mine.yml.txt", "models/mine.yml", FAILING_YAML),
        ("models/mine.yaml.txt", "models/mine.yaml", FAILING_YAML),
        ("tests/mine.yml", "tests/dbt/mine.yml", FAILING_YAML),
    ],
    ids=lambda value: value if "/" in value else "",
)
def test_the_message_gives_a_path_at_which_the_test_runs(
    project, warehouse, saved_as, needed, text
):
    write(project / saved_as, text)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, f"dbt does not read {Path(saved_as)}", f"Make it {Path(needed)},")

    (project / saved_as).unlink()
    write(project / needed, text)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "wrong" if text == FAILING_TEST else "unique_fct_order_items")
    assert "does not read" not in result.stderr


@pytest.mark.parametrize("file", ["models/made.py", "seeds/zips.csv"])
def test_a_python_model_or_a_seed_with_txt_added_is_refused(project, warehouse, file):
    write(project / f"{file}.txt", "a\n1\n")
    assert_refused(refresh(SAMPLE, warehouse, project=project), f"Make it {Path(file)},")


def test_an_added_txt_is_named_before_the_entry_that_then_names_nothing(project, warehouse):
    write(project / "models" / "mine.sql.txt", "select 1 as a")
    write(project / "models" / "mine.yml", "models: [{name: mine}]")
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "has no 'mine'")
    assert result.stderr.strip().startswith(f"dbt does not read {Path('models/mine.sql.txt')}")


@pytest.mark.parametrize(
    ("file", "block"),
    [
        ("macros/wrong.sql", "macro"),
        ("tests/dbt/generic/wrong.sql", "test"),
        ("snapshots/wrong.sql", "snapshot"),
    ],
)
def test_a_plain_query_where_dbt_needs_a_block_is_refused(project, warehouse, file, block):
    write(project / file, FAILING_TEST)
    phrases = [f"dbt runs nothing from {Path(file)}", f"no {{% {block} %}} block", ".dbtignore"]
    assert_refused_every_time(project, warehouse, *phrases)


def test_files_from_which_dbt_gets_something_pass_and_so_do_a_packages(project, warehouse):
    files = {
        "snapshots/off.sql": "{% snapshot off %}{{ config(enabled=false, unique_key='a', strategy='check', check_cols='all') }} select 1 as a {% endsnapshot %}",
        "tests/dbt/generic/mine.sql": "{% test mine(model) %} from {{ model }} {% endtest %}",
        "macros/ignored.sql": FAILING_TEST,
        ".dbtignore": "ignored.sql",
    }  # fmt: skip
    write_all(project, files)
    add_package(project, {"macros/note.sql": "-- none yet", "seeds/old.csv.txt": "a"})
    for _ in range(2):
        assert_succeeded(refresh(SAMPLE, warehouse, project=project))


def test_other_files_pass(project, warehouse):
    for file in ("tests/python/a.py.txt", "tests/a.csv", "tests/dbt/fixtures/a.sql"):
        write(project / file, FAILING_TEST)
    for file in ("tests/notes.txt", "tests/._a.sql", "tests/a.sql/b.py", "models/a.txt", "a.sql"):
        write(project / file, FAILING_TEST)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))


@pytest.mark.parametrize(("file", "text"), [("models/new.sql", ""), ("tests/dbt/new.sql", " \n")])
def test_an_empty_file_is_named(project, warehouse, file, text):
    write(project / file, text)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, Path(file), "empty, or have you not saved it yet?")
