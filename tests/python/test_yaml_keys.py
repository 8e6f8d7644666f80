"""A slip in a YAML file that would drop a test is refused."""

import re
from pathlib import Path
from textwrap import dedent

import pytest
from commands import assert_refused, assert_succeeded, refresh, refresh_process
from projects import add_to_sources
from support import SAMPLE, write

pytestmark = pytest.mark.small_project

SOUND = """\
models:
  - name: mine
    columns:
      - name: a
        data_tests: [unique]
      - name: b
        data_tests: [not_null]
"""
# What is typed in place of what, and the key that the message must name.
SLIPS = {
    "data_test": ("data_tests: [unique]", "data_test: [unique]", "data_test"),
    "a space in the key": ("data_tests: [unique]", "data tests: [unique]", "data tests"),
    "column": ("columns:", "column:", "column"),
    "model": ("models:", "model:", "model"),
    "no indent": ("    columns:", "columns:", "columns"),
    "no dash": ("- name: b", "  name: b", "name"),
    "models twice": ("[not_null]\n", "[not_null]\nmodels:\n  - name: dim_sellers\n", "models"),
}


@pytest.fixture
def project(project):
    write(project / "models" / "mine.sql", "select 1 as a, 1 as b from range(2)")
    return project


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_refused_every_time(project, warehouse, slip):
    right, wrong, key = SLIPS[slip]
    write(project / "models" / "mine.yml", SOUND.replace(right, wrong))
    for _ in range(2):
        result = refresh(SAMPLE, warehouse, project=project)
        assert_refused(result, Path("models/mine.yml"))
        assert re.search(rf"key\W+{key}\b", result.stderr), result.stderr


def test_a_slip_after_a_good_refresh_is_refused_in_a_new_process(project, warehouse):
    write(project / "models" / "mine.yml", SOUND.replace("unique", "not_null"))
    assert_succeeded(refresh_process(SAMPLE, warehouse, project=project))
    write(project / "models" / "mine.yml", SOUND.replace("data_tests", "data_test"))
    for _ in range(2):
        assert_refused(refresh_process(SAMPLE, warehouse, project=project), "`data_test`")


@pytest.mark.parametrize(
    "entry",
    [
        "{name: goals, confg: {meta: {file: goals.csv}}, columns: [{name: goal}]}",
        "{name: goals, config: {meta: {file: goals.csv}}, columns: [{name: goal, confg: {meta: {required: true}}}]}",
    ],
    ids=["of a table", "of a column"],
)  # fmt: skip
def test_a_misspelt_config_in_the_sources_is_refused(project, data, warehouse, entry):
    write(data / "goals.csv", "goal\n5\n")
    add_to_sources(project, f"      - {entry}\n")
    assert_refused(refresh(data, warehouse, project=project), "`confg`", "sources.yml")


def test_a_second_flags_entry_cannot_turn_the_check_off(project, warehouse):
    settings = project / "dbt_project.yml"
    write(settings, settings.read_text(encoding="utf-8") + "flags: {fail_fast: true}\n")
    assert_refused(refresh(SAMPLE, warehouse, project=project), "`flags:` twice")


def test_older_forms_and_the_configs_of_dbt_duckdb_pass(project, warehouse):
    older = """
        version: 2
        models:
          - name: mine
            meta: {owner: me}
            config: {materialized: table, indexes: [{columns: [a]}], merge_update_condition: 'true'}
            columns:
              - {name: a, tests: [{accepted_values: {values: [1]}}], meta: {unit: kg}}
    """
    write(project / "models" / "mine.yml", dedent(older))
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    assert "1 tests passed" in result.stdout
