"""A slip in a key, which would drop a test or a setting, is refused."""

import re
from pathlib import Path
from textwrap import dedent

import pytest
from commands import (
    assert_refused,
    assert_refused_every_time,
    assert_succeeded,
    refresh,
    refresh_process,
)
from projects import add_settings, add_to_sources
from support import SAMPLE, replace_in, write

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
    "columns under config": ("    columns:", "    config:\n     columns:", "columns"),
    "data_tests under config": ("data_tests: [unique]", "config: {data_tests: [unique]}", "data_tests"),
    "a model's setting": ("    columns:", "    config: {materialised: table}\n    columns:", "materialised"),
    "a setting outside config": ("    columns:", "    materialized: table\n    columns:", "materialized"),
    "enabled outside config": ("    columns:", "    enabled: false\n    columns:", "enabled"),
    "schema outside config": ("    columns:", "    schema: mine\n    columns:", "schema"),
    "alias outside config": ("    columns:", "    alias: other\n    columns:", "alias"),
    "a test's setting": ("[unique]", "[{unique: {config: {severty: warn}}}]", "severty"),
}  # fmt: skip

SNAPSHOT_YAML = """\
snapshots:
  - name: kept
    relation: ref('dim_sellers')
    config: {unique_key: seller_id, strategy: check, check_cols: all, hard_deletes: invalidate}
"""
SNAPSHOT_SQL = """\
{% snapshot block %}
{{ config(unique_key='seller_id', strategy='check', check_cols='all', hard_deletes='invalidate') }}
select * from {{ ref('dim_sellers') }}
{% endsnapshot %}
"""
PYTHON_MODEL = """\
def model(dbt, session):
    dbt.config(materialized='table')
    return session.sql('select 1 as a')
"""
LOG = "{{ config(materialized='incremental', unique_key='a') }} select 1 as a"
# A file, its sound text, a setting of it, and what is typed for that setting.
MISSPELT_SETTINGS = [
    ("models/log.sql", LOG, "materialized", "materialised"),
    ("models/keyed.sql", LOG, "unique_key", "unique_keys"),
    ("models/made.py", PYTHON_MODEL, "materialized", "materialised"),
    ("snapshots/kept.yml", SNAPSHOT_YAML, "hard_deletes", "hard_delete"),
    ("snapshots/block.sql", SNAPSHOT_SQL, "hard_deletes", "hard_delete"),
    ("tests/dbt/t.sql", "{{ config(error_if='>0') }} select 1 limit 0", "error_if", "eror_if"),
]


@pytest.fixture
def project(project):
    write(project / "models" / "mine.sql", "select 1 as a, 1 as b from range(2)")
    return project


def assert_keys_refused(project, warehouse, keys):
    """`keys` has the key at fault in each file."""
    for result in assert_refused_every_time(project, warehouse):
        named = re.findall(r"(?m)^(\S+): .*? key '(.*?)'", result.stderr)
        assert {(str(Path(file)), key) for file, key in keys.items()} <= set(named), result.stderr


def test_each_slip_is_refused_every_time(project, warehouse):
    keys = {}
    for number, (right, wrong, key) in enumerate(SLIPS.values()):
        entry = SOUND.replace(right, wrong).replace("name: mine", f"name: mine_{number}")
        write(project / f"models/mine_{number}.sql", "select 1 as a, 1 as b")
        write(project / f"models/mine_{number}.yml", entry)
        keys[f"models/mine_{number}.yml"] = key
    assert_keys_refused(project, warehouse, keys)


def test_each_misspelt_setting_is_refused_until_it_is_corrected(project, warehouse):
    for file, sound, right, wrong in MISSPELT_SETTINGS:
        write(project / file, sound.replace(right, wrong))
    assert_keys_refused(project, warehouse, {file: key for file, _, _, key in MISSPELT_SETTINGS})

    for file, sound, _, _ in MISSPELT_SETTINGS:
        write(project / file, sound)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))


@pytest.mark.parametrize(
    "line", ["+materialised: view", "unique_keys: [a]", "+persist_doc: {relation: true}"]
)
def test_a_misspelt_setting_of_a_folder_is_refused(project, warehouse, line):
    add_settings(project, line)
    key = line.partition(":")[0].removeprefix("+")
    assert_keys_refused(project, warehouse, {"dbt_project.yml": key})


def test_an_unknown_on_schema_change_is_refused_with_the_four_values(project, warehouse):
    values = ["ignore", "fail", "append_new_columns", "sync_all_columns"]
    for value in [*values, "fial"]:
        config = f"{{{{ config(on_schema_change='{value}') }}}}"
        write(project / "models" / f"log_{value}.sql", config + LOG)
    add_settings(project, "dim_sellers: {+on_schema_change: Fail}")
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, Path("models/log_fial.sql"), ", ".join(values))
    assert sorted(re.findall("on_schema_change='(.*?)'", result.stderr)) == ["Fail", "fial"]


def test_a_slip_after_a_good_refresh_is_refused_in_a_new_process(project, warehouse):
    write(project / "models" / "mine.yml", SOUND.replace("unique", "not_null"))
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    write(project / "models" / "mine.yml", SOUND.replace("data_tests", "data_test"))
    for _ in range(2):
        assert_refused(refresh_process(SAMPLE, warehouse, project=project), "'data_test'")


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
    assert_refused(refresh(data, warehouse, project=project), "'confg'", "sources.yml")


def test_a_second_flags_entry_is_refused(project, warehouse):
    settings = project / "dbt_project.yml"
    write(settings, settings.read_text(encoding="utf-8") + "flags: {fail_fast: true}\n")
    assert_keys_refused(project, warehouse, {"dbt_project.yml": "flags"})


def test_silenced_warnings_do_not_turn_the_check_off(project, warehouse):
    silence = "flags:\n  warn_error_options: {silence: [Deprecations]}\n"
    replace_in(project / "dbt_project.yml", "flags:\n", silence)
    write(project / "models" / "mine.yml", SOUND.replace("data_tests", "data_test"))
    assert_refused(refresh_process(SAMPLE, warehouse, project=project), "'data_test'")


def test_a_setting_that_a_model_or_a_macro_reads_passes(project, warehouse):
    add_settings(
        project,
        "+merge_update_condition: 'true'",
        "+merge_update_set_expressions: {a: b}",
        "+pre_hook: select 1",
        "+post-hook: select 1",
        "+unit: kg",
    )
    write(
        project / "macros" / "unit.sql",
        '{% macro unit() %}{{ config.require("unit") }}{% endmacro %}',
    )
    own = "{{ config(goal=5, enabled=ENABLED) }} select {{ config.get( 'goal', 0) }} as goal"
    write(project / "models" / "on.sql", own.replace("ENABLED", "true"))
    write(project / "models" / "off.sql", own.replace("ENABLED", "false").replace("goal", "aim"))
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))


def test_older_forms_and_the_configs_of_dbt_duckdb_pass(project, warehouse):
    older = """
        version: 2
        groups: [{name: mine, owner: {name: me}}]
        sources:
          - {name: a, schema: raw, tags: [old], loaded_at_field: day, freshness: {warn_after: {count: 1, period: day}}, tables: [{name: orders}]}
          - {name: b, schema: raw, tables: [{name: orders, loaded_at_query: select now()}]}
        models:
          - name: mine
            meta: {owner: me}
            access: public
            contract: {enforced: false}
            docs: {show: false}
            group: mine
            config: {materialized: table, indexes: [{columns: [a]}], merge_update_condition: 'true'}
            columns:
              - {name: a, tests: [{accepted_values: {values: [1], severity: error}}], meta: {unit: kg}}
    """
    write(project / "models" / "mine.yml", dedent(older))
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    assert "1 tests passed" in result.stdout
