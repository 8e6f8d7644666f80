"""A table or view that the project builds or loads, and whether it keeps history."""

import re
from typing import NamedTuple

from olist_pipeline.database import Relation


class Built(NamedTuple):
    relation: Relation
    resource_type: str  # file, model, seed, snapshot or test
    materialization: str | None = "table"  # None where a warehouse of format 3 does not say
    code: str = ""
    is_published: bool = True  # False if only plain dbt has built it

    @property
    def keeps_history(self) -> bool:
        """Whether it may hold rows that a new build could not make again."""
        if self.resource_type == "snapshot":
            return True
        if self.resource_type != "model" or self.materialization == "view":
            return False
        return self.materialization in ("incremental", None) or _uses_this(self.code)

    @property
    def is_known_history(self) -> bool:
        """Like keeps_history, but False where a record of format 3 leaves it in doubt."""
        return self.materialization is not None and self.keeps_history

    def continues(self, earlier: "Built") -> bool:
        """Whether building this adds to the history that `earlier` left under the same name."""
        keeps_rows = self.materialization in ("incremental", earlier.materialization)
        return self.keeps_history and keeps_rows


def _uses_this(code: str) -> bool:
    """Whether a model refers to its own table, as `this` in Jinja or `dbt.this` in Python.

    The word does not count in a comment, or in a hook that is written in quotes.
    """
    from jinja2 import Environment  # dbt has imported it by now, and --help need not wait for it

    if "this" not in code:
        return False
    if re.search(r"(?m)^def model\(", code):
        return "dbt.this" in code
    return any((kind, text) == ("name", "this") for _, kind, text in Environment().lex(code))
