"""Finds the names in a text of SQL, as DuckDB reads it. Comments do not count."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import duckdb

from olist_pipeline.database import Connection

# DuckDB runs each of these as a space, but its tokenize() takes them for letters.
_UNICODE_SPACE = re.compile("[\u00a0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]")


def names_in(sql: str) -> list[tuple[str, ...]]:
    """Each name as its parts, in lower case: Analytics."Orders" gives ("analytics", "orders").

    Keywords, signs and strings are listed too. A string keeps its quotes, so it equals no name.
    """
    names: list[tuple[str, ...]] = []
    for previous, word in pairwise(["", *_words(sql)]):
        if previous == "." and names:
            names[-1] += (word,)
        elif word != ".":
            names.append((word,))
    return names


def _words(sql: str) -> Iterator[str]:
    sql = _UNICODE_SPACE.sub(" ", sql)
    text = sql.encode()  # DuckDB gives the place of each word in bytes.
    for (start, kind), (end, _) in pairwise([*duckdb.tokenize(sql), (len(text), None)]):
        word = text[start:end].decode().strip().lower()
        if word.startswith('"'):
            yield word[1:-1].replace('""', '"')
        elif kind != duckdb.token_type.comment:
            yield word


def bare_table_names(connection: Connection, sql: str, catalog: str) -> Iterator[str]:
    """The tables that a query names without a schema, in lower case.

    Only DuckDB's parser can tell these from columns and CTEs. If it cannot describe the query, this
    finds nothing. It can describe every view.
    """
    [(tree,)] = connection.execute("select json_serialize_sql(?::varchar)", [sql]).fetchall()
    # Each part of the query, with the names of the CTEs that it can read.
    waiting: list[tuple[Any, list[str]]] = [(json.loads(tree.lower()), [])]
    while waiting:
        part, ctes = waiting.pop()
        if isinstance(part, list):
            waiting += [(item, ctes) for item in part]
        elif isinstance(part, dict):
            is_bare = part.get("type") == "base_table" and part["schema_name"] in ("", catalog)
            if is_bare and part["table_name"] not in ctes:
                yield part["table_name"]
            if "cte_name" in part:  # A recursive CTE reads itself.
                ctes = [*ctes, part["cte_name"]]
            for cte in part.pop("cte_map", {}).get("map", []):
                waiting.append((cte["value"], ctes))
                ctes = [*ctes, cte["key"]]
            waiting.append((list(part.values()), ctes))
