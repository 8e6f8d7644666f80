"""A refresh publishes what the project says now, whatever surrounds it or came before."""

import json
import os
import shutil

import duckdb
import pytest
from commands import assert_refused, assert_succeeded, refresh, refresh_process, run_ingest
from expected import read_csv
from projects import SMALL_MARTS
from support import SAMPLE, query, relations, replace_in, write

from ingest import load_raw
from olist_pipeline import declaration
from olist_pipeline.building import fingerprint
from olist_pipeline.building.environment import dbt_environment
from olist_pipeline.errors import PipelineError

pytestmark = pytest.mark.small_project


def add_unit_test(project):
    write(project / "models" / "answer.sql", "select 1 as a")
    test = "unit_tests: [{name: it_is_one, model: answer, given: [], expect: {rows: [{a: 1}]}}]"
    write(project / "models" / "answer.yml", test)


def test_no_selector_or_variable_hides_a_failing_test(project, warehouse):
    write(
        project / "selectors.yml",
        "selectors: [{name: few, default: true, definition: dim_sellers}]",
    )
    write(project / ".env", "\ufeffDBT_MY_WORD=secret\nDBT_EXCLUDE_RESOURCE_TYPES=test")
    write(project / "tests" / "dbt" / "mine.sql", "select '{{ env_var('DBT_MY_WORD') }}' as word")
    result = refresh_process(
        SAMPLE, warehouse, project=project, env={"DBT_PARTIAL_PARSE_FILE_DIFF": "false"}
    )
    assert_refused(result, "The test mine", "secret")


def test_a_build_that_leaves_a_node_out_is_not_published(project, warehouse):
    narrow = (
        "from olist_pipeline.building import project; project._EVERYTHING = '--select=+dim_sellers'"
    )
    assert_refused(
        refresh_process(SAMPLE, warehouse, prelude=narrow, project=project),
        "dbt did not run",
        "fct_order_items",
    )


def test_a_dotenv_in_utf_16_is_named(project, warehouse):
    (project / ".env").write_text("A=1", encoding="utf-16")
    assert_refused(
        refresh_process(SAMPLE, warehouse, project=project), project / ".env", "Save it as UTF-8"
    )


@pytest.mark.parametrize(
    ("file", "encoding"),
    [
        ("models/mine.sql", "cp1252"),
        ("models/mine.sql", "utf-16"),
        ("models/mine.yml", "cp1252"),
        ("macros/mine.sql", "utf-16"),
        ("seeds/mine.csv", "cp1252"),
        ("models/sources.yml", "cp1252"),
        ("dbt_project.yml", "utf-16"),
        ("profiles.yml", "cp1252"),
    ],
)
def test_a_project_file_that_is_not_utf_8_is_named(project, warehouse, file, encoding):
    path = project / file
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    path.parent.mkdir(exist_ok=True)
    path.write_text(text + "# São Paulo\n", encoding=encoding)
    result = refresh_process(SAMPLE, warehouse, project=project)
    assert_refused(result, f"{path.name} is not UTF-8", "Save it as UTF-8")


def test_a_model_outside_the_project_that_is_not_utf_8_is_named(project, warehouse, tmp_path):
    path = tmp_path / "more_models" / "mine.sql"
    path.parent.mkdir()
    path.write_text("select 'São Paulo' as a", encoding="cp1252")
    folders = json.dumps(["models", str(path.parent)])
    replace_in(project / "dbt_project.yml", "test-paths:", f"model-paths: {folders}\ntest-paths:")
    assert_refused(refresh_process(SAMPLE, warehouse, project=project), f"{path} is not UTF-8")


def test_files_with_a_byte_order_mark_are_read(project, warehouse):
    write(project / "models" / "mine.sql", "select 'São Paulo' as a")
    for name in ("models/mine.sql", "models/sources.yml", "dbt_project.yml", "profiles.yml"):
        write(project / name, "\ufeff" + (project / name).read_text(encoding="utf-8"))
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "from mine") == [("São Paulo",)]


def test_no_change_of_folder_or_environment_outlives_dbt(tmp_path, monkeypatch):
    monkeypatch.setenv("DBT_EMPTY", "true")
    before = os.getcwd(), dict(os.environ)
    with dbt_environment(tmp_path / "draft.duckdb"):
        assert "DBT_EMPTY" not in os.environ
    assert (os.getcwd(), dict(os.environ)) == before


def test_the_summary_and_exports_follow_the_marts_to_another_schema(project, warehouse, other_data):
    replace_in(project / "dbt_project.yml", "    marts:\n", "    marts:\n      +schema: star\n")
    result = refresh(other_data, warehouse, "--parquet", project / "out", project=project)
    assert_succeeded(result)
    items = len(read_csv(other_data, "order_items"))
    assert f"Lignes de commande: {items}\n" in result.stdout
    assert len(duckdb.read_parquet(str(project / "out" / "fct_order_items.parquet"))) == items
    assert relations(warehouse, "analytics_star") == set(SMALL_MARTS)
    assert not relations(warehouse) & set(SMALL_MARTS)
    assert "Moved the table analytics.dim_sellers to set_aside." in result.stdout


def test_the_sample_never_replaces_real_data(project, database, other_data, tmp_path):
    load_raw(other_data, database)
    before = database.read_bytes()
    assert_refused(
        refresh(SAMPLE, database, project=project),
        "holds real data",
        "--database",
        "sample-olist.duckdb",
    )
    with pytest.raises(PipelineError, match="invented sample"):
        load_raw(shutil.copytree(SAMPLE, tmp_path / "raw"), database)
    assert database.read_bytes() == before


def test_a_model_that_is_deleted_and_restored_has_its_tests_again(project, warehouse):
    model = project / "models" / "mine.sql"
    write(model, "select 1 as a")
    write(
        model.with_suffix(".yml"),
        "models: [{name: mine, columns: [{name: a, data_tests: [unique]}]}]",
    )
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))

    model.unlink()
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "mine.yml: the project has no 'mine' among its models")

    write(model, "select 1 as a")  # The project is now as it was at the last good refresh.
    assert "1 tests passed" in refresh(SAMPLE, warehouse, project=project).stdout

    write(model, "select 1 as a union all select 1")
    assert_refused(refresh(SAMPLE, warehouse, project=project), "unique_mine_a", "failed on 1 row")
    write(model, "{{ config(enabled=false) }} select 1 as a")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))


@pytest.mark.parametrize(
    ("file", "text", "names"),
    [
        ("tests/dbt/mine.sql", "from {{ ref('gone') }}", ["The test mine", "mine.sql", "gone"]),
        ("tests/dbt/mine.sql", "from {{ source('olist_raw', 'gone') }}", ["The test mine", "mine.sql", "gone"]),
        ("models/mine.yml", "exposures: [{name: page, type: dashboard, owner: {name: me}, depends_on: [\"ref('gone')\"]}]", ["page", "mine.yml", "gone"]),
    ],
)  # fmt: skip
def test_what_refers_to_something_missing_is_named_on_every_run(
    project, warehouse, file, text, names
):
    write(project / file, text)
    for _ in range(2):
        assert_refused(refresh(SAMPLE, warehouse, project=project), *names)


def test_a_test_of_a_disabled_model_is_refused_until_it_is_disabled_too(project, warehouse):
    off, test = "{{ config(enabled=false) }} ", "from {{ ref('mine') }}"
    write(project / "models" / "mine.sql", off + "select 1 as a")
    write(project / "tests" / "dbt" / "of_mine.sql", test)
    assert_refused(refresh(SAMPLE, warehouse, project=project), "disable the test too")

    write(project / "tests" / "dbt" / "of_mine.sql", off + test)
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))


def test_a_test_is_refused_for_each_way_of_naming_the_wrong_thing(project, warehouse):
    mistakes = {
        "ref('orders')": "the model orders",
        "source('olsit_raw', 'orders')": "the source olsit_raw.orders",
        "source('olist_raw', 'dim_sellers')": "the source olist_raw.dim_sellers",
        "ref('mistake_0')": "the model mistake_0",  # which is a test
        "ref('elsewhere', 'dim_sellers')": "the model elsewhere.dim_sellers",
        "metric('nosuch')": "a metric or a function",
        "ref('dim_sellers', v=2)": "the model dim_sellers",
    }
    phrases = []
    for number, (call, name) in enumerate(mistakes.items()):
        write(project / f"tests/dbt/mistake_{number}.sql", f"from {{{{ {call} }}}} limit 0")
        phrases.append(f"mistake_{number}.sql refers to {name}, which")
    assert_refused(refresh(SAMPLE, warehouse, project=project), *phrases)


def test_the_parse_is_reused_only_while_files_and_variables_are_unchanged(project, warehouse):
    def parses_in_full(word):
        result = refresh(SAMPLE, warehouse, "--verbose", project=project, env={"WORD": word})
        assert_succeeded(result)
        return "saved manifest not found" in result.stdout

    write(project / "models" / "mine.sql", "select '{{ env_var('WORD') }}' as word")
    assert [parses_in_full(word) for word in "aab"] == [True, False, True]


def test_unit_tests_run_until_a_refresh_has_passed_with_the_project_as_it_is(
    project, data, warehouse, other_data
):
    def runs_unit_tests(database=warehouse):
        result = refresh(data, database, project=project)
        assert_succeeded(result)
        return "unit tests passed" in result.stdout

    add_unit_test(project)
    assert [runs_unit_tests(), runs_unit_tests(warehouse.with_name("b.duckdb"))] == [True, False]

    write(project / "models" / "answer.sql", "select 1234 as a")
    failure = ("The unit test it_is_one", "answer.yml", "1234")
    assert_refused(refresh(data, warehouse, project=project), *failure)
    assert_succeeded(run_ingest(other_data, warehouse, project=project))  # which parses it
    assert_refused(refresh(other_data, warehouse, project=project), *failure)


def test_a_refresh_that_fails_after_its_unit_tests_is_no_pass(project, warehouse):
    add_unit_test(project)
    write(project / "out", "a file, where a folder is to go")
    assert_refused(refresh(SAMPLE, warehouse, "--parquet", project / "out", project=project))
    assert "unit tests passed" in refresh(SAMPLE, warehouse, project=project).stdout


def test_a_copy_of_the_project_reads_its_own_seeds(project, tmp_path):
    write(project / "seeds" / "goal.csv", "amount\n1\n")
    assert_succeeded(refresh(SAMPLE, project / "olist.duckdb", project=project))
    copy = shutil.copytree(project, tmp_path / "copy")
    write(project / "seeds" / "goal.csv", "amount\n2\n")
    assert_succeeded(refresh(SAMPLE, copy / "olist.duckdb", project=copy))
    assert query(copy / "olist.duckdb", "from goal") == [(1,)]


@pytest.mark.parametrize("file", ["osi/a.json", "semantic/a.json", "seeds/a.csv", "vars.yml"])
def test_each_file_that_dbt_reads_is_in_the_fingerprint(project, monkeypatch, file):
    monkeypatch.setattr(fingerprint, "PROJECT_DIR", project)
    monkeypatch.setattr(declaration, "PROJECT_DIR", project)
    if file.startswith("semantic"):
        replace_in(project / "dbt_project.yml", "test-paths:", "osi-paths: [semantic]\ntest-paths:")
    before = fingerprint.project_fingerprint()
    write(project / file, "{}")
    assert fingerprint.project_fingerprint() != before


@pytest.mark.parametrize("package", ["duckdb", "dbt-core", "dbt-duckdb"])
def test_an_upgrade_changes_the_fingerprint(tmp_path, monkeypatch, package):
    before = fingerprint.project_fingerprint()
    folder = tmp_path / f"{package.replace('-', '_')}-99.dist-info"
    write(folder / "METADATA", f"Name: {package}\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert fingerprint.project_fingerprint() != before


@pytest.mark.parametrize("path", ["mine.duckdb", "olist.duckdb", "':memory:'"])
def test_a_profile_that_does_not_lead_to_the_draft_is_refused(project, warehouse, path):
    line = "\"{{ env_var('OLIST_DATABASE', 'olist.duckdb') }}\""
    replace_in(project / "profiles.yml", line, path)
    assert_refused(refresh(SAMPLE, warehouse, project=project), "profiles.yml", line, "--database")
    assert list(project.glob("*.duckdb")) == []


def test_a_model_that_would_be_written_outside_the_draft_is_refused(project, warehouse):
    models = project / "models"
    write(models / "a.sql", "{{ config(materialized='external', location='a.parquet') }} select 1")
    write(models / "b.sql", "{{ config(database='other') }} select 1")
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, "a.sql is external", "--parquet", "b.sql", "the database other")
    assert not (project / "a.parquet").exists()


def test_a_disabled_unit_test_and_that_of_an_ephemeral_model_do_not_block(project, warehouse):
    write(project / "models" / "mine.sql", "{{ config(materialized='ephemeral') }} select 1 as a")
    write(
        project / "models" / "mine.yml",
        "unit_tests:\n"
        "  - {name: right, model: mine, given: [], expect: {rows: [{a: 1}]}}\n"
        "  - {name: wrong, model: mine, given: [], expect: {rows: []}, config: {enabled: false}}\n",
    )
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
