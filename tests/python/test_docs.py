"""What the docs tell users to type works."""

import shutil
import sys
from datetime import date

import duckdb
import pytest
import yaml
from commands import assert_refused, assert_succeeded, dbt, refresh, run
from projects import copy_project, follow
from support import (
    KNOWN_MARTS,
    ROOT,
    SAMPLE,
    STAGING,
    code_blocks,
    contents,
    edited,
    execute,
    query,
    write,
)


def test_each_example_query_gives_rows(sample_warehouse):
    statements = duckdb.extract_statements(code_blocks("docs/data-model.md", "sql")[0])
    assert len(statements) == 12
    for statement in statements:
        assert query(sample_warehouse, statement.query), statement.query


def test_the_recipes(tmp_path):
    project = copy_project(tmp_path / "project")
    database, data = project / "olist.duckdb", shutil.copytree(SAMPLE, project / "data" / "raw")
    draft, *recipes = code_blocks("docs/developing.md", "sql|yaml|text")
    if list(project.glob("models/**/agg_state_sales.sql")):
        pytest.skip("the owner has followed the recipes")
    assert_succeeded(run(sys.executable, project / "ingest.py"))
    follow(project, draft)
    assert_succeeded(dbt(project, *code_blocks("docs/developing.md", "sh")[0].split()[1:]))

    for block in recipes:
        follow(project, block)
    result = refresh(data, database, project=project)
    assert_succeeded(result)
    assert "raw.targets: 1 lignes\n" in result.stdout
    total = "select sum(net_sales_value) from "
    assert query(database, total + "agg_state_sales") == query(database, total + "agg_daily_sales")
    assert query(database, "select count(*) from seller_history") == [(20,)]
    assert query(database, "from stg_targets") == [(date(2018, 1, 1), 1_000_000)]
    assert query(database, "from stg_yearly_targets") == [(2018, 750_000, 548_952)]
    assert query(database, "select sum(product_name_length) from stg_products") == query(
        database, "select sum(product_name_lenght::int) from raw.products"
    )

    with edited(data, "products") as products:
        for product in products:
            product["product_weight_g"] = ""
    finding = f"{len(products)} of {len(products)} products have no weight"
    assert_refused(refresh(data, database, project=project), finding, "--accept products_have")
    result = refresh(data, database, "--accept", "products_have_weights", project=project)
    assert_succeeded(result)
    assert finding in result.stderr


@pytest.mark.parametrize("mart", [mart for mart in KNOWN_MARTS if mart.startswith("agg_")])
def test_the_recipe_for_deleting_an_aggregate(project, warehouse, mart):
    for suffix in ("sql", "yml"):
        (project / "models" / "marts" / f"{mart}.{suffix}").unlink()
    exposures = project / "models" / "exposures.yml"
    write(exposures, exposures.read_text().replace(f"      - ref('{mart}')\n", ""))
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    assert f"Moved the table analytics.{mart} to set_aside" in result.stdout


def test_the_compact_copy_is_whole_and_has_no_remains(project, warehouse):
    execute(warehouse, "create table erased as select 'a name to forget' as name")
    execute(warehouse, "create table kept as select 'a name to keep' as name")
    execute(warehouse, "drop table erased")
    assert b"a name to forget" in warehouse.read_bytes()

    [recipe] = code_blocks("docs/developing.md", "python")
    assert_succeeded(run(sys.executable, "-c", recipe, cwd=warehouse.parent))
    copy = warehouse.parent / "compact" / "olist.duckdb"
    assert b"a name to keep" in copy.read_bytes()
    assert b"a name to forget" not in copy.read_bytes()
    assert contents(copy, KNOWN_MARTS + STAGING) == contents(warehouse, KNOWN_MARTS + STAGING)
    result = refresh(SAMPLE, copy, project=project)
    assert_succeeded(result)
    assert "set_aside" not in result.stdout


def test_the_workflow_runs_the_readmes_commands():
    workflow = yaml.safe_load((ROOT / ".github" / "workflows" / "readme.yml").read_bytes())
    commands = [step["run"] for step in workflow["jobs"]["commands"]["steps"] if "run" in step]
    set_ups = [block for block in code_blocks("README.md", "powershell|sh") if "-m venv" in block]
    assert sorted(commands) == sorted(set_ups)
