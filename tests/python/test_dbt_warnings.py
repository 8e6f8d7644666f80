"""A refresh runs dbt with its log off, and still prints what dbt warns of."""

import pytest
from commands import assert_refused, assert_succeeded, refresh, refresh_process
from support import SAMPLE, query, replace_in, write

pytestmark = pytest.mark.small_project

WARN = "{{ exceptions.warn('rates are old') }}"
PRINTED = "Warning from dbt: rates are old"


def warnings_of(project, warehouse):
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    return result.stderr.splitlines()


@pytest.mark.parametrize(
    "condition", ["true", "execute", "not execute"], ids=["both", "the build", "the parse"]
)
def test_a_warning_is_printed_once_in_every_refresh(project, warehouse, condition):
    for name in ("a", "b"):
        model = f"{{% if {condition} %}}{WARN}{{% endif %}} select 1 as a"
        write(project / "models" / f"{name}.sql", model)
    assert [warnings_of(project, warehouse) for _ in range(2)] == [[PRINTED]] * 2


def test_a_warning_is_plain_text_in_a_new_process(project, warehouse):
    write(project / "models" / "mine.sql", WARN + " select 1 as a")
    result = refresh_process(SAMPLE, warehouse, project=project)
    assert (result.returncode, result.stderr) == (0, PRINTED + "\n")


def test_a_failed_build_shows_its_warnings_too(project, warehouse):
    write(project / "models" / "mine.sql", WARN + " select no_such_column")
    assert_refused(refresh(SAMPLE, warehouse, project=project), PRINTED, "no_such_column")


def test_a_warning_of_dbts_own_is_printed(project, warehouse):
    write(project / "models" / "mine.sql", "select 1 as a")
    entry = "{name: mine, config: {persist_docs: {columns: true}}, columns: [{name: b, description: B}]}"
    write(project / "models" / "mine.yml", f"models: [{entry}]")
    [warning] = warnings_of(project, warehouse)
    assert warning.endswith("are not present in the database: b")


def test_a_meta_that_is_read_as_a_setting_warns_until_it_is_read_with_meta_get(project, warehouse):
    model = project / "models" / "mine.sql"
    write(model, "{{ config(meta={'rate': 5}) }} select '{{ config.get('rate', 1) }}' as rate")
    [warning] = warnings_of(project, warehouse)
    assert "Please use config.meta_get('rate')" in warning

    replace_in(model, "config.get", "config.meta_get")
    assert warnings_of(project, warehouse) == []
    assert query(warehouse, "from mine") == [("5",)]


def test_a_test_that_warns_is_reported_once_and_a_deprecation_is_not(project, warehouse):
    write(project / "models" / "mine.sql", "select 2 as a")
    older_form = "{accepted_values: {name: is_one, values: [1], config: {severity: warn}}}"
    write(
        project / "models" / "mine.yml",
        f"models: [{{name: mine, columns: [{{name: a, data_tests: [{older_form}]}}]}}]",
    )
    result = refresh(SAMPLE, warehouse, "--verbose", project=project)
    assert "Deprecated functionality" in result.stdout
    [warning] = result.stderr.splitlines()
    assert warning.startswith("Warning from is_one: Got 1 result")


def test_a_warning_that_the_owner_has_silenced_is_not_printed(project, warehouse):
    write(project / "models" / "mine.sql", WARN + " select 1 as a")
    silence = "flags:\n  warn_error_options: {silence: [JinjaLogWarning]}\n"
    replace_in(project / "dbt_project.yml", "flags:\n", silence)
    assert warnings_of(project, warehouse) == []
