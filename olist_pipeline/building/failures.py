"""Turns the failures and warnings of a dbt build into messages."""

import json
from typing import Any

import duckdb

from olist_pipeline.database import Connection, Relation
from olist_pipeline.declaration import csv_tables
from olist_pipeline.errors import rows

_FAILED = ("fail", "error", "partial success")
_MOST_PROBLEMS = 20  # to show for one file. Each label of a totals row is a problem of its own.
_OUT_OF_SYNC = "schemas on this incremental model are out of sync"
_OUT_OF_SYNC_ADVICE = """
Do not follow dbt's advice to change a setting: full_refresh: True empties a log, and another
on_schema_change can lose or round a column's values. Do this instead:
  - If you have not changed the model, cast each column in its query to a type that holds all its
    values, as in sum(price)::decimal(18, 2). The query then gives the same types at each build.
  - If you have changed it, or the cast is not enough, refresh with --full-refresh. For a log, alter
    its table instead: see "Keep a log" in docs/recipes.md."""


def describe_failure(results: list[Any], connection: Connection, problems: Relation) -> str:
    """List the problems in the files, then dbt's own failures, which may have other causes."""
    failed = [result for result in results if result.status in _FAILED]
    reported = [_describe(result, connection) for result in failed]

    in_files = ""
    explain_themselves = all(_is_agreement(result.node) for result in failed)
    if not explain_themselves:
        try:
            in_files = describe_problems(connection, problems)
        except duckdb.Error as error:
            cause = str(error).splitlines()[0]
            reported.append(f"The files could not be searched for problems: {cause}")

    if in_files:
        title = "Problems in the CSV files (row 1 is the first below the header):"
        reported = [title, in_files, "\nWhere dbt stopped:", *reported]
    return "\n".join([*reported, "\nCorrect the cause, then run again."])


def describe_warning(result: Any, connection: Connection) -> str:
    if _is_agreement(result.node):
        return f"{result.node.name}, accepted: {_disagreement(result.node, connection)}"
    return f"{result.node.name}: {result.message}"


def describe_problems(connection: Connection, problems: Relation) -> str:
    """For each file, column and problem: the number of rows, and the first three."""
    lines = []
    files = dict.fromkeys(csv_tables().values())
    for file in files:  # One at a time, which needs less memory.
        groups = connection.execute(
            f"""
            select
                column_name, problem, count(*),
                min_by((row_number, left(row_key, 80), left(value, 80)), row_number, 3)
            from {problems.sql}
            where file_name = ?
            group by column_name, problem
            -- Each different problem comes once before any comes again, so that none is left out.
            order by
                row_number() over (partition by problem order by column_name), column_name, problem
            """,
            [file],
        ).fetchall()
        for column, problem, count, examples in sorted(groups[:_MOST_PROBLEMS]):
            lines.append(f"{file}, column {column}, {rows(count)}: {problem}.")
            lines += [_describe_row(*example) for example in examples]
        if left_out := sum(count for _, _, count, _ in groups[_MOST_PROBLEMS:]):
            lines.append(f"{file} has more problems, in {rows(left_out)}.")
    return "\n".join(lines)


def _describe_row(number: int, key: str | None, value: str | None) -> str:
    place = f"row {number} ({key})" if key else f"row {number}"
    quoted = json.dumps(value or "", ensure_ascii=False)  # which makes a line break visible
    return f"    {place}: {quoted}"


def _describe(result: Any, connection: Connection) -> str:
    node, message = result.node, str(result.message).strip()
    if node.resource_type == "unit_test":
        return f"The unit test {node.name} in {node.original_file_path} failed:\n{message}"
    if result.status == "fail":
        return _describe_test(result, connection)
    if _OUT_OF_SYNC in message:
        return f"{message}\n{_OUT_OF_SYNC_ADVICE}"
    return message


def _describe_test(result: Any, connection: Connection) -> str:
    test = result.node
    title = f"The test {test.name} in {test.original_file_path} failed"
    if "input_problems" in (ref.name for ref in test.refs):  # Its rows are listed above.
        return f"{title} on {rows(result.failures)}."
    try:
        if _is_agreement(test):
            return (
                f"The files do not agree. {_disagreement(test, connection)}\n"
                f"    Likely cause: {test.config.meta.get('cause', 'not stated')}.\n"
                f"    If the files are meant to be like this, add --accept {test.name}"
            )
        found = connection.execute(
            f"select left(found::varchar, 300) from ({test.compiled_code}\n) as found limit 3"
        ).fetchall()
    except duckdb.Error as error:
        return f"{title}: {result.message}\n    Its rows cannot be shown: {error}"
    return "\n    ".join([f"{title} on {rows(result.failures)}:", *(row for (row,) in found)])


def _is_agreement(node: Any) -> bool:
    """Whether it is a check with limits, which can be accepted."""
    return "agreement" in node.tags and "limits" in node.config.meta


def _disagreement(test: Any, connection: Connection) -> str:
    """Each finding of an agreement check, from the rows that macros/agreement.sql gives it."""
    files = [csv_tables().get(table, table) for table in test.config.meta.get("files", [])]
    lines = [f"In {', '.join(files) or 'the load'}:"]
    findings = connection.execute(test.compiled_code).fetchall()
    for finding, found, total, allowed, examples, _ in findings:
        lines += [
            f"    {found:,} of {total:,} {finding}, where the limit is {allowed:,.0f}.",
            f"        For example: {', '.join(examples)}",
        ]
    return "\n".join(lines)
