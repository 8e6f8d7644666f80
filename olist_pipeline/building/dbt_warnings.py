"""Makes dbt give all its warnings, and picks those to print.

This is the main place that uses dbt's private names. docs/developing.md says what to check when
dbt is upgraded.
"""

import re
from typing import Any

_TEST_RESULTS = ("LogTestResult", "RunResultWarning", "RunResultWarningMessage")


def turn_on_key_check() -> None:
    """Make dbt warn of each key that it does not know, and let no silenced warning hide a fault.

    dbt has no option for this, so these are private names. test_yaml_keys.py fails if they change.
    """
    from dbt.jsonschemas import jsonschemas
    from dbt_common.helper_types import WarnErrorOptionsV2

    jsonschemas._JSONSCHEMA_SUPPORTED_ADAPTERS.add("duckdb")
    # dbt's own pattern skips a key that has a space, such as "data tests".
    jsonschemas._additional_properties_violation_keys = lambda error: re.findall(
        "'(.+?)'", error.message
    )
    WarnErrorOptionsV2.silenced = lambda self, item_name: False  # type: ignore[method-assign]


def other_warnings(events: list[Any]) -> list[str]:
    """The text of each warning, once. This uses settings that a run of dbt leaves behind.

    Left out are deprecations, the results of tests, and what the owner has silenced.
    """
    from dbt_common.events.event_manager_client import get_event_manager

    left_out = {*_TEST_RESULTS, *get_event_manager().warn_error_options.silence}
    texts = []
    for event in events:
        if not _is_deprecation(event.info) and event.info.name not in left_out:
            texts.append(event.info.msg.removeprefix("[WARNING]: ").strip())
    return list(dict.fromkeys(texts))


def _is_deprecation(info: Any) -> bool:
    """Their codes start with D. So does that of the warning that config.get() has missed a meta."""
    return bool(info.code.startswith("D") and info.name != "GetMetaKeyWarning")
