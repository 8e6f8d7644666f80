"""What the project's YAML declares about the input. Reading it does not need dbt."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import yaml

from olist_pipeline.errors import NotUtf8Error, PipelineError
from olist_pipeline.paths import PROJECT_DIR

FOLLOWS_LAST_LOAD = "orders_follow_last_load"  # the one check that the loader makes, not dbt


class Table(NamedTuple):
    name: str
    file: str
    kinds: dict[str, str]  # by column
    required: set[str]  # the columns in which every row needs a value
    is_on_kaggle: bool = False
    has_row_rule: bool = True  # whether a key or a `required: true` says what a row must have

    @property
    def is_kept(self) -> bool:
        """Whether the file is kept with the project. Then `file` is a path from HOME_DIR."""
        return "/" in self.file


@cache
def declared_tables() -> list[Table]:
    with read_yaml("models/sources.yml") as document:
        sources = [source for source in document["sources"] if source["name"] == "olist_raw"]
        if not sources:
            raise KeyError("olist_raw")
        _refuse_repeats(sources, "the source ")
        entries = sources[0]["tables"]
        _refuse_repeats(entries, "the table ")
        return [_table(entry) for entry in entries if "file" in _meta(entry)]


def plain_name(name: str) -> str:
    """The form in which names are compared: "Order ID" is order_id."""
    return "_".join(name.lower().split())


def csv_tables() -> dict[str, str]:
    return {table.name: table.file for table in declared_tables()}


def delivered_files() -> list[str]:
    """The names of the files that every delivery must have."""
    return [table.file for table in declared_tables() if not table.is_kept]


def acceptable_checks() -> list[str]:
    with read_yaml("dbt_project.yml") as document:
        settings = document
        for level in ("data_tests", "olist_pipeline", "agreement"):  # The owner may delete any.
            settings = settings.get(level) or {}
        tests = [name for name in settings if not name.startswith("+") and settings[name]]
        checks = [name for name in tests if "limits" in settings[name].get("+meta", {})]
    return [*checks, FOLLOWS_LAST_LOAD]


def order_statuses() -> dict[str, list[str]]:
    """The lists open, delivered and canceled, in lower case."""
    with read_yaml("dbt_project.yml") as document:
        lists = document["vars"]["order_statuses"]
        if not isinstance(lists, dict):
            raise TypeError("order_statuses must be three lists: open, delivered and canceled.")
        return {
            meaning: [str(status).lower() for status in lists[meaning]]
            for meaning in ("open", "delivered", "canceled")
        }


@contextmanager
def read_yaml(name: str) -> Iterator[Any]:
    """Read a YAML file. If it is invalid, or lacks an entry that the caller uses, name the file."""
    try:
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        yield yaml.load(read_project_file(name), loader)
    except KeyError as error:
        raise PipelineError(f"{name} lacks the entry {error}. See docs/developing.md.") from error
    except (yaml.YAMLError, TypeError, AttributeError) as error:
        raise PipelineError(f"{name} cannot be read: {error}") from error


def read_project_file(name: str) -> str:
    try:
        return (PROJECT_DIR / name).read_text(encoding="utf-8")
    except UnicodeDecodeError as error:
        raise NotUtf8Error(name) from error


def _refuse_repeats(entries: list[dict[str, Any]], prefix: str) -> None:
    """Of two entries with one name, the last would win, and the rules of the first be lost."""
    names = [str(entry["name"]) for entry in entries]
    counts = Counter(map(plain_name, names))
    for name in names:
        if counts[plain_name(name)] > 1:
            raise PipelineError(
                f"models/sources.yml lists {prefix}{name} more than once. Join those entries."
            )


def _table(entry: dict[str, Any]) -> Table:
    _refuse_repeats(entry["columns"], f"the column {entry['name']}.")
    rules = {str(column["name"]): _meta(column) for column in entry["columns"]}
    if not rules:
        raise KeyError("columns")
    key = _meta(entry).get("key", [])
    key = [key] if isinstance(key, str) else key
    # declared_tables() in macros/declaration.sql has the same default.
    required_by_default = key or list(rules)[:1]
    return Table(
        name=entry["name"],
        file=_meta(entry)["file"].replace("\\", "/"),
        kinds={column: rule.get("kind", "text") for column, rule in rules.items()},
        required=_required(rules, required_by_default),
        is_on_kaggle=bool(_meta(entry).get("on_kaggle")),
        has_row_rule=bool(_required(rules, key)),
    )


def _required(rules: dict[str, dict[str, Any]], by_default: list[str]) -> set[str]:
    return {name for name, rule in rules.items() if rule.get("required", name in by_default)}


def _meta(entry: dict[str, Any]) -> dict[str, Any]:
    return {**entry.get("meta", {}), **entry.get("config", {}).get("meta", {})}
