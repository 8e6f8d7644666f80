"""Copies of the project for a test to run and edit. No test runs in the checkout itself."""

import json
import re
import shutil

import duckdb
import pytest
import yaml
from commands import assert_succeeded, refresh
from support import ROOT, SAMPLE, code_blocks, replace_in, write, write_all

from olist_pipeline.declaration import declared_tables

# The deliveries that the tests make have only Olist's nine files. So if the owner has added a tenth,
# the tests treat it as a kept file, at its path in the sample.
OWNERS_DELIVERED_FILES = {
    table.file: (SAMPLE / table.file).as_posix()
    for table in declared_tables()
    if not table.is_on_kaggle and not table.is_kept
}

# The start of a model that adds the same rows at each build, on purpose.
APPENDS = "{{ config(materialized='incremental', incremental_strategy='append') }} "

# Just enough for a refresh to print its summary.
SMALL_MODELS = {
    "marts/dim_sellers.sql": "from {{ source('olist_raw', 'sellers') }}",
    "marts/fct_order_items.sql": """
        select
            order_id,
            freight_value::decimal(18, 2) as freight_value,
            order_purchase_timestamp::date as order_date,
            price::decimal(18, 2) + freight_value::decimal(18, 2) as gross_item_value,
            (order_status in ('canceled', 'unavailable'))::integer as is_canceled,
        from {{ source('olist_raw', 'order_items') }}
        inner join {{ source('olist_raw', 'orders') }} using (order_id)
    """,
    "input_problems.sql": """
        select '' as file_name, '' as column_name, 0 as row_number, '' as row_key, '' as value, '' as problem
        limit 0
    """,
}
SMALL_MARTS = ["dim_sellers", "fct_order_items"]
SMALL_SETTINGS = {
    "models": {"olist_pipeline": {"marts": {"+materialized": "table"}}},
    "data_tests": {"olist_pipeline": {"agreement": {}}},
}
# The entries of dbt_project.yml that give settings to folders and files.
SECTIONS = """
    analyses data_tests exposures functions metrics models saved_queries seeds semantic_models
    snapshots sources tests unit_tests
"""


def copy_project(target):
    target.mkdir(parents=True)
    for folder in (
        "data/own",
        "dbt_packages",
        "macros",
        "models",
        "olist_pipeline",
        "seeds",
        "snapshots",
        "tests/dbt",
    ):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, target / folder)
    for path in [*ROOT.glob("*.yml"), ROOT / "ingest.py", ROOT / "refresh.py"]:
        shutil.copy(path, target)

    sources = target / "models" / "sources.yml"
    for name, path in OWNERS_DELIVERED_FILES.items():
        entry = rf"""\bfile: +['"]?{re.escape(name)}['"]?"""
        written = re.search(entry, sources.read_text(encoding="utf-8"))[0]
        replace_in(sources, written, f"file: {json.dumps(path)}")
    return target


def keep_owners_files_in_checkout():
    """Do for load_raw(), which reads the checkout's sources.yml, what copy_project() does."""
    tables = declared_tables()  # It gives this same list to every caller.
    for position, table in enumerate(tables):
        tables[position] = table._replace(file=OWNERS_DELIVERED_FILES.get(table.file, table.file))


def copy_without_unit_tests(target):
    return remove_unit_tests(copy_project(target))


def remove_unit_tests(project):
    """They take a third of a refresh, and do not depend on the data."""
    for path in project.glob("models/**/*.yml"):
        write(path, path.read_text(encoding="utf-8").partition("unit_tests:\n")[0])
    remove_settings(project, "unit_tests")
    return project


def copy_small_project(target):
    """Our scripts, macros and sources, with SMALL_MODELS in place of our models and tests."""
    sources = copy_project(target) / "models" / "sources.yml"
    declaration = sources.read_text(encoding="utf-8")
    for folder in ("models", "seeds", "snapshots", "tests"):
        shutil.rmtree(target / folder, ignore_errors=True)
    write_all(target / "models", SMALL_MODELS)
    write(sources, declaration)
    _use_small_settings(target)
    return target


def copy_checking_project(target):
    """The small project, with our real checks of each file's values and rows."""
    copy_small_project(target)
    for name in ("models/input_problems.sql", "tests/dbt/input_has_no_problems.sql"):
        write(target / name, (ROOT / name).read_text(encoding="utf-8"))
    return target


def _use_small_settings(project):
    """A refresh would refuse the settings of the folders that are gone. Those of packages stay."""
    packages = {folder.name for folder in project.glob("dbt_packages/*")}
    path = project / "dbt_project.yml"
    settings = yaml.safe_load(path.read_bytes())
    of_all_models = {"+on_schema_change": settings["models"]["olist_pipeline"]["+on_schema_change"]}
    for name in SECTIONS.split():
        old = settings.pop(name, None) or {}
        of_packages = {package: old[package] for package in packages.intersection(old)}
        if new := SMALL_SETTINGS.get(name, {}) | of_packages:
            settings[name] = new
    settings["models"]["olist_pipeline"] = of_all_models | settings["models"]["olist_pipeline"]
    write(path, yaml.safe_dump(settings, sort_keys=False))


def add_last_refresh(project):
    """Give a small project our model last_refresh, and the orders that it reads."""
    marts = project / "models" / "marts"
    shutil.copy(ROOT / "models" / "marts" / "last_refresh.sql", marts)
    write(marts / "fct_orders.sql", "{{ typed_source(source('olist_raw', 'orders')) }}")


def add_settings(project, *lines):
    """Give the folder models/marts these lines in dbt_project.yml."""
    added = "".join(f"      {line}\n" for line in lines)
    replace_in(project / "dbt_project.yml", "    marts:\n", f"    marts:\n{added}")


def add_to_project(project, text):
    with (project / "dbt_project.yml").open("a", encoding="utf-8") as settings:
        settings.write(text)


def add_package(project, files):
    """Install a package named other, as `dbt deps` would."""
    write_all(project / "dbt_packages" / "other", {"dbt_project.yml": "name: other", **files})
    for path in (project / "packages.yml", project / "package-lock.yml"):
        owners = yaml.safe_load(path.read_bytes())["packages"] if path.exists() else []
        write(path, yaml.safe_dump({"packages": [*owners, {"local": "other", "name": "other"}]}))


def remove_settings(project, name):
    """Delete each entry of dbt_project.yml that has this name, with the lines indented below it."""
    path = project / "dbt_project.yml"
    entry = rf"(?m)^( *){name}:.*\n(\1 .*\n|\n)*"
    write(path, re.sub(entry, "", path.read_text(encoding="utf-8")))


def copy_with_sample(folder):
    """A project and its data folder, for a module's tests to add their own files to."""
    project = copy_checking_project(folder / "project")
    return project, shutil.copytree(SAMPLE, project / "data", dirs_exist_ok=True)


def refresh_and_connect(project, data, *options):
    assert_succeeded(refresh(data, project / "olist.duckdb", *options, project=project))
    return duckdb.connect(project / "olist.duckdb")


def add_to_sources(project, text):
    with (project / "models" / "sources.yml").open("a", encoding="utf-8") as sources:
        sources.write(text)


def declare(project, table, kinds, **meta):
    """Add a file to sources.yml, with a staging view. `kinds` has each column's kind, or its meta."""
    columns = [
        {"name": name, "config": {"meta": {"kind": rule} if isinstance(rule, str) else rule}}
        for name, rule in kinds.items()
    ]
    entry = {
        "name": table,
        "config": {"meta": {"file": f"{table}.csv", **meta}},
        "columns": columns,
    }
    add_to_sources(project, f"      - {json.dumps(entry)}\n")
    view = f"{{{{ typed_source(source('olist_raw', '{table}')) }}}}"
    write(project / "models" / "staging" / f"stg_{table}.sql", view)


def follow(project, block):
    """Put a block of the lesson or of a recipe where its first line says."""
    name, place, anchor, code = _parts_of(block)
    text = (project / name).read_text(encoding="utf-8") if place else ""
    # An entry of YAML goes on over the lines that are indented further.
    end = re.search(rf"( *){re.escape(anchor)}\n(\1 .*\n)*", text).end() if anchor else len(text)
    write(project / name, text[:end] + code + text[end:])


def _parts_of(block):
    title, code = block.split("\n", 1)
    return *re.match(r'(?:--|#) ([^,]+)(, at the end|, below "(.*)")?', title).groups(), code


def skip_if_followed(project, blocks):
    """A block that the owner has followed cannot be followed again, because its name is taken."""
    for name, place, _, code in map(_parts_of, blocks):
        path = project / name
        if path.exists() and (not place or code.split("\n")[0] in path.read_text(encoding="utf-8")):
            pytest.skip("the owner has followed the lesson or a recipe")


def files_of(page):
    """The code blocks whose first line names a file."""
    blocks = code_blocks(f"docs/{page}.md", "sql|yaml|text")
    return [block for block in blocks if block.startswith(("-- ", "# "))]
