"""What the docs tell users to type works."""

import os
import re
import shutil
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from math import prod

import duckdb
import pytest
import yaml
from commands import (
    SUMMARY_TITLE,
    assert_refused,
    assert_succeeded,
    dbt,
    printed,
    refresh,
    run,
    run_python,
)
from expected import Expected, read_csv
from our_columns import OUR_COLUMNS
from projects import (
    APPENDS,
    add_last_refresh,
    add_settings,
    copy_project,
    files_of,
    follow,
    remove_settings,
    skip_if_followed,
)
from support import (
    KNOWN_MARTS,
    ROOT,
    SAMPLE,
    STAGING,
    code_blocks,
    contents,
    edited,
    execute,
    keep_orders,
    needs_marts,
    posix_only,
    query,
    recipe,
    replace_in,
    set_aside,
    windows_only,
    write,
)


@needs_marts(*OUR_COLUMNS)
def test_each_example_query_gives_rows(sample_warehouse):
    statements = duckdb.extract_statements(code_blocks("docs/data-model.md", "sql")[0])
    assert len(statements) == 12
    for statement in statements:
        assert query(sample_warehouse, statement.query), statement.query


@needs_marts("agg_daily_sales")
def test_the_lesson(project, warehouse):
    def run_commands(block):
        lines = block.replace("dbt docs serve\n", "").splitlines()  # which never ends
        return [dbt(project, *line.split()[1:]) for line in lines]

    skip_if_followed(project, files_of("first-model"))
    database = shutil.copy(warehouse, project)
    model, *tests = files_of("first-model")
    build, test, fail, docs, last = code_blocks("docs/first-model.md", "sh")
    lesson = (ROOT / "docs" / "first-model.md").read_text(encoding="utf-8")

    follow(project, model)
    built, shown = run_commands(build)
    assert_succeeded(built)
    assert_succeeded(shown)
    assert "ERROR=0" in built.stdout.splitlines()[-1]
    assert "net_sales_value" in shown.stdout

    for block in tests:
        follow(project, block)
    [tested] = run_commands(test)
    assert_succeeded(tested)
    assert len(re.findall(r"PASS \w*state_sales", tested.stdout)) == 3
    for name in ("unique", "not_null"):
        assert f"PASS {name}_agg_state_sales_customer_state" in tested.stdout

    mistake = re.search("(?m)^`(inner join .*)`$", lesson)[1]
    follow(project, model.replace("\nwhere", f"\n{mistake}\nwhere"))
    failed, shown = run_commands(fail)
    assert re.findall(r"\d FAIL 1 (\w+)", failed.stdout) == ["state_sales_add_up"]
    wrong, right = re.findall(r"\d+,\d{3}\.\d\d", lesson)
    assert re.search(rf"{wrong} +\| +{right}", shown.stdout), shown.stdout

    follow(project, model)
    assert_succeeded(*run_commands(docs))
    assert "agg_state_sales" in (project / "target" / "catalog.json").read_text(encoding="utf-8")
    shutil.copytree(SAMPLE, project / "data" / "sample")
    assert_succeeded(run(sys.executable, *last.split()[1:], cwd=project))
    total = "select sum(net_sales_value) from "
    assert query(database, total + "agg_state_sales") == query(database, total + "agg_daily_sales")


def test_the_recipes(tmp_path, sample_warehouse):
    project = copy_project(tmp_path / "project")
    database, data = project / "olist.duckdb", shutil.copytree(SAMPLE, project / "data" / "raw")
    blocks = files_of("first-model") + files_of("recipes")
    skip_if_followed(project, blocks)
    for block in blocks:
        follow(project, block)
    result = refresh(data, database, project=project)
    assert_succeeded(result)
    assert "raw.targets: 1 lignes\n" in result.stdout
    assert contents(database) == contents(sample_warehouse)
    product = read_csv(data, "products")[0]
    volume = prod(int(product[f"product_{side}_cm"]) for side in ("length", "height", "width"))
    volumes = dict(query(database, "select product_id, product_volume_cm3 from dim_products"))
    assert volumes[product["product_id"]] == volume
    sales = sum(day[5] for day in Expected(data).agg_daily_sales() if day[0].year == 2018)
    assert query(database, "from agg_yearly_targets") == [
        (2018, 750_000, sales, pytest.approx(float(sales) / 750_000))
    ]
    assert query(database, "select order_count from delivery_log") == [(299,)]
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


@pytest.mark.small_project
def test_a_new_mart_of_any_kind_builds_without_a_contract(project, warehouse):
    for kind in ("table", "incremental"):
        config = f"{{{{ config(materialized='{kind}') }}}}"
        write(project / "models" / "marts" / f"my_{kind}.sql", f"{config} select 1 as a")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "from my_table, my_incremental") == [(1, 1)]


@posix_only
@pytest.mark.small_project
def test_work_on_a_copy_leaves_the_warehouse_to_its_reader(project, other_data):
    database = project / "olist.duckdb"
    assert_succeeded(refresh(other_data, database, project=project))
    before = database.read_bytes()
    write(project / "models" / "marts" / "mine.sql", "select 1 as a")
    with edited(shutil.copytree(other_data, project / "data" / "next"), "order_items") as items:
        items[0]["price"] = str(Decimal(items[0]["price"]) + 7)

    (project / ".venv").symlink_to(sys.prefix)
    [set_up] = [block for block in code_blocks("README.md", "sh") if "PATH" in block]
    commands = "".join([set_up, *recipe("Develop on a copy", "sh")])
    with duckdb.connect(database, read_only=True):
        result = run("/bin/sh", "-ec", commands, cwd=project, env={"PATH": os.defpath})
    assert_succeeded(result)
    assert "+7.00 in gross value" in result.stdout
    assert query(project / "dev" / "olist.duckdb", "from mine") == [(1,)]
    assert database.read_bytes() == before


@pytest.mark.small_project
def test_a_stale_incremental_model_fails_until_a_full_refresh(project, data, warehouse):
    def freight():
        return query(warehouse, "select sum(freight_value) from agg_daily_freight")[0][0]

    def expected_freight():
        return sum(Decimal(item["freight_value"]) for item in read_csv(data, "order_items"))

    for block in recipe("Add an incremental model", "sql|yaml"):
        follow(project, block)
    months = {o["order_id"]: o["order_purchase_timestamp"][:7] for o in read_csv(data, "orders")}
    accept = "--accept=orders_follow_last_load"
    keep_orders(data, lambda order: months[order["order_id"]] < "2018-06")
    assert_succeeded(refresh(data, warehouse, accept, project=project))
    shutil.copytree(SAMPLE, data, dirs_exist_ok=True)
    assert_succeeded(refresh(data, warehouse, project=project))
    assert freight() == expected_freight()

    def correct_a_month():
        with edited(data, "order_items") as items:
            next(i for i in items if months[i["order_id"]] == "2017-11")["freight_value"] = "999"

    def withdraw_a_month():
        keep_orders(data, lambda order: months[order["order_id"]] != "2018-01")

    for change in (correct_a_month, withdraw_a_month):
        change()
        stale = refresh(data, warehouse, accept, project=project)
        assert_refused(stale, "agg_daily_freight_reconciles")
        assert_succeeded(refresh(data, warehouse, accept, "--full-refresh", project=project))
        assert freight() == expected_freight()

    replace_in(
        project / "models/marts/agg_daily_freight.sql", "count(*) as", "1 as new, count(*) as"
    )
    assert_refused(refresh(data, warehouse, project=project), "out of sync", "new")
    assert_succeeded(refresh(data, warehouse, "--full-refresh", project=project))
    assert query(warehouse, "select distinct new from agg_daily_freight") == [(1,)]


@needs_marts("last_refresh")
@pytest.mark.small_project
def test_a_log_keeps_its_rows_through_each_change_in_its_recipe(project, data):
    add_last_refresh(project)
    database = project / "olist.duckdb"
    model = project / "models" / "marts" / "delivery_log.sql"
    [block], [command] = recipe("Keep a log", "sql"), recipe("Keep a log", "sh")
    skip_if_followed(project, [block])
    follow(project, block)

    def refreshed(*options):
        result = refresh(data, database, *options, project=project)
        assert_succeeded(result)
        return printed(result)

    def deliver(before):
        shutil.copytree(SAMPLE, data, dirs_exist_ok=True)
        keep_orders(data, lambda order: order["order_purchase_timestamp"] < before)
        times = [order["order_purchase_timestamp"] for order in read_csv(data, "orders")]
        return datetime.fromisoformat(max(times)), len(times)

    rows = [deliver("2018-03")]
    refreshed()
    rows.append(deliver("2018-06"))
    refreshed()
    assert "set_aside" not in refreshed("--full-refresh")
    assert_succeeded(dbt(project, "run", "--empty", "--select=delivery_log"))
    assert query(database, "from delivery_log order by all") == rows

    replace_in(model, "as order_count", "as orders")
    (project / "dev").mkdir()
    copy = shutil.copy(database, project / "dev")
    assert_succeeded(run_python(project, command.replace("olist.duckdb", "dev/olist.duckdb")))
    assert_succeeded(refresh(data, copy, project=project))
    assert_refused(refresh(data, database, project=project), "out of sync")
    assert_succeeded(run_python(project, command))
    refreshed()
    assert query(database, "select latest_purchase_at, orders from delivery_log order by 1") == rows

    replace_in(model, "count(*) as orders,", "count(*)::double as orders, 1 as added,")
    model.rename(model.with_name("new_name.sql"))
    for change in ("add added integer", "alter orders type double", "rename to new_name"):
        execute(database, f"alter table analytics.delivery_log {change}")
    latest = deliver("2019")
    assert "no longer updated" not in refreshed()
    kept = [(*row, None) for row in rows]
    assert query(database, "from new_name order by all") == [*kept, (*latest, 1)]


@pytest.mark.small_project
def test_the_snapshot_closes_a_seller_who_left_and_survives_a_renamed_column(project, warehouse):
    follow(project, *recipe("Add a snapshot", "yaml"))
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    [(leaves,)] = query(warehouse, "select min(seller_id) from dim_sellers")

    sellers = project / "models" / "marts" / "dim_sellers.sql"
    source = sellers.read_text(encoding="utf-8")
    write(sellers, f"select * rename (seller_city as town) {source} where seller_id > '{leaves}'")
    replace_in(project / "snapshots" / "seller_history.yml", "seller_city", "town")
    execute(warehouse, "alter table analytics.seller_history rename seller_city to town")
    result = refresh(SAMPLE, warehouse, project=project)
    assert (result.returncode, result.stderr) == (0, "")
    assert len(query(warehouse, "from seller_history")) == 20
    closed = query(warehouse, "select seller_id from seller_history where dbt_valid_to is not null")
    assert closed == [(leaves,)]


@pytest.mark.small_project
def test_a_snapshot_that_is_renamed_or_moved_with_its_table_goes_on(project, warehouse):
    [block] = recipe("Add a snapshot", "yaml")
    follow(project, block)
    snapshot = project / "snapshots" / "seller_history.yml"
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    before = query(warehouse, "from seller_history order by all")

    replace_in(snapshot, "seller_history", "new_name")
    execute(warehouse, "alter table analytics.seller_history rename to new_name")
    assert_succeeded(refresh(SAMPLE, warehouse, project=project))
    assert query(warehouse, "from new_name order by all") == before

    replace_in(snapshot, "config:", "config:\n      schema: history")
    execute(
        warehouse,
        """create schema analytics_history;
        create table analytics_history.new_name as from analytics.new_name;
        drop table analytics.new_name""",
    )
    result = refresh(SAMPLE, warehouse, project=project)
    assert (result.returncode, result.stderr) == (0, "")
    assert query(warehouse, "from analytics_history.new_name order by all") == before


@pytest.mark.small_project
def test_set_aside_can_be_listed_and_emptied_and_a_backup_restored(project, warehouse, tmp_path):
    def rename_model(old, new):
        (project / "models" / f"{old}.sql").rename(project / "models" / f"{new}.sql")
        assert_succeeded(refresh(SAMPLE, database, project=project))

    database = shutil.copy(warehouse, project)
    write(project / "models" / "log.sql", APPENDS + "select 1 as a")
    write(project / "models" / "first.sql", "select 1 as a")
    assert_succeeded(refresh(SAMPLE, database, project=project))
    rename_model("first", "second")
    backup = shutil.copy(database, tmp_path)

    list_all, drop_all = code_blocks("docs/safe-refresh.md", "sh")[0].splitlines()
    assert "analytics_first_" in run_python(project, list_all).stdout
    assert_succeeded(run_python(project, drop_all))
    assert set_aside(database) == {}
    for line in (list_all, drop_all):  # There is now no such schema.
        assert_succeeded(run_python(project, line))
    rename_model("second", "third")
    assert list(set_aside(database)) == ["analytics_second"]

    os.remove(database)
    shutil.copy(backup, project)
    assert query(database, "select count(*) from log, second") == [(2,)]
    assert_succeeded(refresh(SAMPLE, database, project=project))
    assert query(database, "select count(*) from log") == [(3,)]


def test_the_tours_plain_casts_give_what_staging_does(sample_warehouse):
    [casts] = code_blocks("docs/developing.md", "sql")
    staged = query(sample_warehouse, "from stg_order_items order by all")
    assert query(sample_warehouse, f"{casts} order by all") == staged


def test_plain_dbt_can_show_what_a_check_found(project, warehouse):
    database = shutil.copy(warehouse, project)
    execute(database, "update analytics.fct_orders set payment_count = 0")
    [command] = code_blocks("docs/input-files.md", "sh")
    result = dbt(project, *command.split()[1:])
    assert '"finding": "delivered orders have no payment"' in result.stdout


@windows_only
@pytest.mark.small_project
def test_the_nightly_command_keeps_its_output_and_its_exit_status(project):
    task = code_blocks("docs/windows.md", "powershell")[0]
    argument = re.search("-Argument '(.*?)'", task)[1]
    command = "cmd.exe " + argument.replace(r".venv\Scripts\python.exe", f'"{sys.executable}"')
    assert subprocess.run(command, cwd=project).returncode == 1
    shutil.copytree(SAMPLE, project / "data" / "raw")
    assert subprocess.run(command, cwd=project).returncode == 0

    log = (project / "nightly.log").read_text(encoding="utf-8", errors="replace")
    _, failed, passed = re.split("(?m)^--- ", log)
    assert "Fichiers CSV manquants" in failed
    assert SUMMARY_TITLE in passed


def test_each_link_between_the_pages_leads_to_a_heading():
    def anchors(page):
        headings = re.findall("(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}

    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
        for file, anchor in links:
            target = page.parent / file if file else page
            assert target.is_file(), (page, file)
            assert not anchor or anchor in anchors(target), (page, anchor)


def delete_aggregate(project, mart):
    for suffix in ("sql", "yml"):
        (project / "models" / "marts" / f"{mart}.{suffix}").unlink()
    exposures = project / "models" / "exposures.yml"
    write(exposures, exposures.read_text().replace(f"      - ref('{mart}')\n", ""))
    remove_settings(project, mart)  # An owner may have some.


@needs_marts(*OUR_COLUMNS)
def test_the_recipe_for_deleting_an_aggregate(project, warehouse):
    marts = [mart for mart in KNOWN_MARTS if mart.startswith("agg_")]
    texts = {path: path.read_text(encoding="utf-8") for path in project.glob("models/**/*.*")}
    for mart in marts:  # Each can go alone, if no other aggregate refers to it.
        referring = {path.stem for path, text in texts.items() if f"ref('{mart}')" in text}
        assert referring.intersection(marts) <= {mart}
        delete_aggregate(project, mart)
        add_settings(project, f"{mart}: {{+tags: mine}}")
    result = refresh(SAMPLE, warehouse, project=project)
    assert_refused(result, *(f"{mart} apply to nothing" for mart in marts))

    for mart in marts:
        remove_settings(project, mart)
    result = refresh(SAMPLE, warehouse, project=project)
    assert_succeeded(result)
    moved = re.findall(r"Moved the table analytics.(agg_\w+) to set_aside", result.stdout)
    assert set(moved) >= set(marts)


@pytest.mark.small_project
def test_the_settings_of_the_checks_can_be_deleted_with_their_folder(project, warehouse):
    """The small project has no tests/dbt/agreement. An owner may leave the headings."""
    write(project / "tests" / "dbt" / "mine.sql", "select 1 limit 0")
    remove_settings(project, "data_tests")
    settings = (project / "dbt_project.yml").read_text(encoding="utf-8")
    headings = "data_tests:\n  olist_pipeline:\n"
    for rest in (headings + "    agreement:\n", headings, ""):
        write(project / "dbt_project.yml", settings + rest)
        assert_succeeded(refresh(SAMPLE, warehouse, project=project))


def test_the_compact_copy_is_whole_and_has_no_remains(project, warehouse):
    execute(warehouse, "create table erased as select 'a name to forget' as name")
    execute(warehouse, "create table kept as select 'a name to keep' as name")
    execute(warehouse, "drop table erased")
    assert b"a name to forget" in warehouse.read_bytes()

    [recipe] = code_blocks("docs/recipes.md", "python")
    assert_succeeded(run(sys.executable, "-c", recipe, cwd=warehouse.parent))
    copy = warehouse.parent / "compact" / "olist.duckdb"
    assert b"a name to keep" in copy.read_bytes()
    assert b"a name to forget" not in copy.read_bytes()
    assert contents(copy, KNOWN_MARTS + STAGING) == contents(warehouse, KNOWN_MARTS + STAGING)
    result = refresh(SAMPLE, copy, project=project)
    assert_succeeded(result)
    assert "set_aside" not in printed(result)


def test_the_workflow_runs_the_readmes_commands():
    workflow = yaml.safe_load((ROOT / ".github" / "workflows" / "readme.yml").read_bytes())
    commands = [step["run"] for step in workflow["jobs"]["commands"]["steps"] if "run" in step]
    set_ups = [block for block in code_blocks("README.md", "powershell|sh") if "-m venv" in block]
    assert sorted(commands) == sorted(set_ups)


def test_no_powershell_line_makes_the_environment_a_second_time():
    """Once the terminal is set up, venv would try to overwrite the python.exe that runs it."""
    set_ups = [block for block in code_blocks("README.md", "powershell") if "-m venv" in block]
    starts = [line.split(";")[0] for line in set_ups]
    assert starts == ["if (!(Test-Path .venv)) { python -m venv .venv }"] * 2
