"""A slip in a package's YAML does not stop a refresh, since the owner cannot correct it."""

import re
from pathlib import Path

import pytest
from commands import assert_refused, assert_succeeded, refresh, refresh_process
from projects import add_package
from support import SAMPLE, write_all

pytestmark = pytest.mark.small_project

# It has one slip of each kind, for the model NAME.
SLIPS = """
modles: []
models:
  - name: NAME
    description: One.
    description: Two.
    alias: outside
    config: {materialised: table, on_schema_change: fial}
    columns:
      - name: a
        data_test: [unique]
        data_tests:
          - not_null: {config: {severty: warn}}
  - name: gone_NAME
"""
KEYS = ["alias", "data_test", "description", "materialised", "modles", "severty"]
PACKAGE = {
    "dbt_project.yml": "name: other\nmodels: {other: {+materialised: table, gone: {+tags: a}}}",
    "models/schema.yml": SLIPS.replace("NAME", "theirs"),
    "models/theirs.sql": "select 1 as a",
    "models/only_theirs.yml": SLIPS.replace("NAME", "second"),
    "models/second.sql": "{{ config(unique_keys='a') }} select 1 as a",
    "models/lost.yml": "models: [{name: third, columns: [{name: a, data_tests: [{relationships: {arguments: {to: ref('gone'), field: a}}}]}]}]",
    "models/third.sql": "select 1 as a",
}  # fmt: skip


def test_a_packages_slips_pass_even_at_a_path_that_the_project_has(project, warehouse):
    add_package(project, PACKAGE)
    files = {
        "models/schema.yml": "models: [{name: mine, description: gone_theirs data_test}]",
        "models/mine.sql": "select 1 as a",
    }
    write_all(project, files)
    for run in (refresh_process, refresh):
        result = run(SAMPLE, warehouse, project=project)
        assert_succeeded(result)
        for name in ("gone_theirs", "gone_second"):
            assert f"Did not find matching node for patch with name '{name}'" in result.stderr


def test_the_owners_slips_at_that_path_are_refused_and_no_others(project, warehouse):
    add_package(project, PACKAGE)
    files = {"models/schema.yml": SLIPS.replace("NAME", "mine"), "models/mine.sql": "select 1 as a"}
    write_all(project, files)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "has no 'gone_mine'", "on_schema_change='fial'")
    named = re.findall(r"(?m)^(\S+): .*? key '(.*?)'", result.stderr)
    assert sorted(named) == [(str(Path("models/schema.yml")), key) for key in KEYS]
    assert not re.search("theirs|second|third", result.stderr)
