"""What dbt does with a node of the project: where it stores it, and when it starts it again."""

import hashlib
import json
from datetime import date
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from olist_pipeline.built import Built
from olist_pipeline.database import Relation
from olist_pipeline.sql_text import names_in


def table_of(node: Any) -> Relation:
    """The table or view of a model, a seed, a snapshot, a source or a test's stored failures."""
    return Relation(node.schema, node.identifier)


def as_built(node: Any) -> Built:
    """What the warehouse records of a node that dbt stores."""
    return Built(
        table_of(node),
        str(node.resource_type),
        node.config.materialized,
        node.raw_code,
        settings=_settings_of(node),
        key=_key_of(node),
        keeps_copies=node.config.meta.get("keep_copies") is not False,
        file_suffix=PurePath(node.original_file_path).suffix.lower(),
    )


def _key_of(node: Any) -> tuple[str, ...]:
    """Each word of the key that may be the name of a column."""
    if node.resource_type == "snapshot":
        key = node.config.snapshot_meta_column_names.dbt_scd_id or "dbt_scd_id"
    else:
        key = node.config.get("unique_key") or node.config.get("event_time") or []
    words = [word for name in names_in(", ".join(key_parts(key))) for word in name]
    # A word before a bracket is a function, such as month in month(order_date).
    return tuple(word for word, following in pairwise([*words, ""]) if following != "(")


def key_parts(key: object) -> list[str]:
    """dbt takes a key as one piece of SQL, or as a list of them. An event_time may be any value."""
    parts = key if isinstance(key, list) else [key]
    return list(map(str, parts))


def _settings_of(node: Any) -> str:
    """A hash of the settings that dbt uses. Their text could show a password from env_var()."""
    # In YAML a key can be a number, and only keys that are all text can be sorted.
    with_text_keys = json.loads(json.dumps(node.config.to_dict(), default=_as_text, skipkeys=True))
    return hashlib.sha256(json.dumps(with_text_keys, sort_keys=True).encode()).hexdigest()


def _as_text(value: object) -> str:
    """A date or a time is written as dbt's saved parse has it, so that both give the same hash."""
    return value.isoformat() if isinstance(value, date) else str(value)


def full_refresh_cause(node: Any, has_option: bool) -> str | None:
    """The setting or the option that makes a model discard its old rows, if one does."""
    if node.resource_type != "model":
        return None
    if node.config.materialized == "incremental":
        may_reset = node.config.full_refresh is not False
    else:  # Any other model has to ask, with should_full_refresh() or flags.FULL_REFRESH.
        may_reset = "full_refresh" in node.raw_code.lower()

    if may_reset and node.config.full_refresh:
        return "its setting full_refresh=true"
    if may_reset and has_option:
        return "--full-refresh"
    return None
