"""A table or view that the project builds or loads, and whether it keeps history."""

import re
from typing import NamedTuple

from olist_pipeline.database import Relation

_THIS = re.compile(
    r"""
    \{[{%] ( (?! [}%]\} ) . )* \bthis\b  # after a {{ or {% that is still open
    | \bthis\b [^{]* [}%]\}              # before a }} or %}, with no { between them
    | \bdbt\.this\b                      # in a Python model
    """,
    re.VERBOSE | re.DOTALL,
)


class Built(NamedTuple):
    relation: Relation
    resource_type: str  # file, model, seed, snapshot or test
    materialization: str | None = "table"  # None if release 3.0.0 built it, and did not say
    code: str = ""
    is_published: bool = True  # False if only plain dbt has built it
    settings: str | None = None  # their hash, or None if no refresh has recorded them
    # The record does not have these three, so they are known only while the project has the model.
    key: tuple[str, ...] = ()  # its words in lower case, some of which name columns
    keeps_copies: bool = True
    file_suffix: str = ""  # of the file that defines it, such as .sql

    @property
    def keeps_history(self) -> bool:
        """Whether it may hold rows that a new build could not make again."""
        if self.resource_type == "snapshot":
            return True
        if self.resource_type != "model" or self.materialization == "view":
            return False
        return self.materialization in ("incremental", None) or self._may_read_itself()

    @property
    def is_known_history(self) -> bool:
        """Like keeps_history, but False if release 3.0.0 left it in doubt."""
        return self.materialization is not None and self.keeps_history

    def has_changed_since(self, earlier: "Built") -> bool:
        """Other line ends are no change, since git gives a file other ones on Windows."""
        has_other_code = self.code.splitlines() != earlier.code.splitlines()
        has_other_materialization = self.materialization != earlier.materialization
        has_other_settings = earlier.settings is not None and self.settings != earlier.settings
        return has_other_code or has_other_materialization or has_other_settings

    def _may_read_itself(self) -> bool:
        """Comments count too: a needless copy costs little, and a missed one loses the history."""
        schema, name = map(re.escape, self.relation)
        # As in analytics.log or {{ target.schema }}.log. In s.log, the name is that of a column.
        full_name = rf"""(?i)(\b{schema}|\}}\}})[\s"]*\.[\s"]*{name}(?!\w)"""
        return bool(_THIS.search(self.code) or re.search(full_name, self.code))
