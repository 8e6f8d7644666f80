"""A table or view that the project builds or loads, and whether it keeps history."""

import ast
import re
from typing import NamedTuple

from olist_pipeline.database import Relation
from olist_pipeline.sql_text import names_in

_THIS = "__this__"


class Built(NamedTuple):
    relation: Relation
    resource_type: str  # file, model, seed, snapshot or test
    materialization: str | None = "table"  # None if release 3.0.0 built it, and did not say
    code: str = ""
    is_published: bool = True  # False if only plain dbt has built it

    @property
    def keeps_history(self) -> bool:
        """Whether it may hold rows that a new build could not make again."""
        if self.resource_type == "snapshot":
            return True
        if self.resource_type != "model" or self.materialization == "view":
            return False
        return self.materialization in ("incremental", None) or self._uses_of_own_table() > 0

    @property
    def is_known_history(self) -> bool:
        """Like keeps_history, but False if release 3.0.0 left it in doubt."""
        return self.materialization is not None and self.keeps_history

    def continues(self, earlier: "Built") -> bool:
        """Whether building this adds to the history that `earlier` left under the same name."""
        if self.materialization == "incremental" or self.resource_type == "snapshot":
            return True
        # A model that lost one use of its table may still ask whether it exists, and not read it.
        is_same_kind = self.materialization == earlier.materialization
        return is_same_kind and self._uses_of_own_table() >= earlier._uses_of_own_table()

    def _uses_of_own_table(self) -> int:
        """How often the code has `this` in Jinja, `dbt.this` in Python, or the table's name.

        These do not count in a comment, or in a hook that is written in quotes.
        """
        if "this" not in self.code and self.relation.folded.name not in self.code.lower():
            return 0  # This is the usual case, and reading the code takes time.
        if re.search(r"(?m)^def model\(", self.code):
            parts = ast.walk(ast.parse(self.code))
            attributes = [ast.unparse(part) for part in parts if isinstance(part, ast.Attribute)]
            return attributes.count("dbt.this")

        names = names_in(_without_jinja(self.code))
        by_name = sum(name[-2:] == self.relation.folded for name in names)
        return by_name + sum(part.count(_THIS) for name in names for part in name)


def _without_jinja(code: str) -> str:
    """A model's SQL, in which all that is left of the Jinja is a mark for each `this`."""
    from jinja2 import Environment  # dbt has imported it by now, and --help need not wait for it

    pieces = []
    for _, kind, text in Environment().lex(code):
        if kind == "data":
            pieces.append(text)
        elif (kind, text) == ("name", "this"):
            pieces.append(_THIS)
    return " ".join(pieces)
