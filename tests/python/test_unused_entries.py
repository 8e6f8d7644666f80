"""A name in YAML that matches nothing, and so would drop its settings, is refused."""

from pathlib import Path
from textwrap import dedent

import pytest
from commands import assert_refused, assert_refused_every_time, assert_succeeded, refresh
from projects import add_settings, add_to_project
from support import SAMPLE, query, replace_in, write, write_all

pytestmark = pytest.mark.small_project

ZIPS = "zip\n01310\n"


def test_a_renamed_folder_of_seeds_does_not_lose_its_types(project, warehouse):
    write(project / "seeds" / "geo" / "zips.csv", ZIPS)
    add_to_project(project, "seeds: {olist_pipeline: {geo: {+column_types: {zip: varchar}}}}\n")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    (project / "seeds" / "geo").rename(project / "seeds" / "geography")
    assert_refused_every_time(
        project, warehouse, "dbt_project.yml: ", "seeds.olist_pipeline.geo apply to nothing"
    )

    replace_in(project / "dbt_project.yml", "geo:", "geography:")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "from zips") == [("01310",)]


def test_a_setting_that_is_taken_for_a_path_needs_a_plus(project, warehouse):
    write(project / "seeds" / "zips.csv", ZIPS)
    add_to_project(project, "seeds: {olist_pipeline: {column_types: {zip: varchar}}}\n")
    assert_refused_every_time(project, warehouse, "column_types apply to nothing", "put a +")


def test_a_folder_is_refused_until_it_is_below_the_project_and_has_no_plus(project, warehouse):
    settings = project / "dbt_project.yml"
    write(project / "models" / "reports" / "mine.sql", "select 1 as a")
    folder = "reports: {+materialized: table}\n"
    replace_in(settings, "\nmodels:\n", f"\nmodels:\n  {folder}")
    assert_refused_every_time(project, warehouse, "A folder goes below `olist_pipeline:`")

    replace_in(settings, folder, f"+{folder}")
    assert_refused_every_time(project, warehouse, "at models.+reports", "remove the +")

    replace_in(settings, f"  +{folder}", "")
    replace_in(settings, "    marts:\n", f"    +{folder}    marts:\n")
    assert_refused_every_time(project, warehouse, "at models.olist_pipeline.+reports")

    replace_in(settings, f"+{folder}", folder)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "select 1 from duckdb_tables() where table_name = 'mine'") == [(1,)]


def test_an_entry_with_a_misspelt_name_is_refused(project, warehouse):
    entry = project / "models" / "mine.yml"
    write(entry.with_suffix(".sql"), "select 1 as a")
    write(entry, "models: [{name: mine, config: {materialized: incremental}}]")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    replace_in(entry, "mine", "minee")
    message = f"{Path('models/mine.yml')}: the project has no 'minee' among its models"
    assert_refused_every_time(project, warehouse, message)


def test_a_seed_that_is_listed_as_a_model_is_refused(project, warehouse):
    entry = project / "seeds" / "zips.yml"
    write(entry.with_suffix(".csv"), ZIPS)
    write(entry, "models: [{name: zips, config: {column_types: {zip: varchar}}}]")
    message = f"{Path('seeds/zips.yml')}: the project has no 'zips' among its models"
    assert_refused_every_time(project, warehouse, message, "a seed under `seeds:`")

    replace_in(entry, "models:", "seeds:")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "from zips") == [("01310",)]


def test_silenced_warnings_do_not_turn_the_check_off(project, warehouse):
    silence = "  warn_error_options: {silence: [UnusedResourceConfigPath, NoNodeForYamlKey]}\n"
    replace_in(project / "dbt_project.yml", "flags:\n", "flags:\n" + silence)
    add_settings(project, "gone: {+materialized: view}")
    write(project / "models" / "mine.yml", "models: [{name: minee}]")
    assert_refused_every_time(project, warehouse, "marts.gone apply to nothing", "'minee'")


def test_the_entry_of_what_is_disabled_passes(project, warehouse):
    off = "{{ config(enabled=false) }} select 1 as a"
    files = {
        **dict.fromkeys(["tests/dbt/off.sql", "analyses/idea.sql"], off),
        **dict.fromkeys(["models/latest.sql", "models/both_v1.sql", "models/both_v2.sql"], off),
        "seeds/zips.csv": ZIPS,
        "models/off.yml": dedent("""
            data_tests: [{name: "off", description: Not now.}]
            analyses: [{name: idea}]
            seeds: [{name: zips, config: {enabled: false}}]
            models:
              - {name: latest, versions: [{v: 1}]}
              - {name: both, versions: [{v: 1}, {v: 2}]}
        """),
    }
    write_all(project, files)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    replace_in(project / "models" / "off.yml", "{v: 2}", "{v: 2}, {v: 3}")
    replace_in(project / "models" / "off.yml", "seeds: [", "seeds: [{name: idea}, ")
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "no 'both_v3' among its models", "no 'idea' among its seeds")


def test_a_heading_whose_settings_are_commented_out_passes(project, warehouse):
    add_to_project(project, "seeds:\n#  +quote_columns: true\nsnapshots:\n")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))


def test_honest_work_passes_with_no_warning(project, warehouse):
    add_settings(
        project, "off_duty: {+enabled: false, +grants: {+select: [me]}}", "+meta: {+a: {b: 1}}"
    )
    add_to_project(project, "seeds: {olist_pipeline: {+column_types: {zip: varchar}}}\n")
    files = {
        "seeds/zips.csv": ZIPS,
        "models/marts/off_duty/old.sql": "select 1 as a",
        "models/marts/off_duty/old.yml": "models: [{name: old, columns: [{name: a, data_tests: [unique]}]}]",
        "models/made.py": "def model(dbt, session):\n    dbt.config(materialized='table', goal=5)\n    return session.sql(f\"select {dbt.config.get('goal')} as goal\")",
        "analyses/question.sql": "select count(*) from {{ ref('dim_sellers') }}",
        "analyses/question.yml": "analyses: [{name: question, description: How many?}]",
        "snapshots/kept.yml": "snapshots: [{name: kept, relation: ref('dim_sellers'), config: {unique_key: seller_id, strategy: check, check_cols: all, hard_deletes: new_record}}]",
    }  # fmt: skip
    write_all(project, files)
    for _ in range(2):
        result = refresh(SAMPLE, warehouse, project=project)
        assert (result.returncode, result.stderr) == (0, "")
        assert "set_aside" not in result.stdout
    assert query(warehouse, "from made") == [(5,)]
