"""The failures that are expected. Their text is written for the user."""


class PipelineError(Exception):
    """Says what is wrong and what to do."""


class MissingFilesError(PipelineError, FileNotFoundError):
    """Some of the CSVs are not in the data folder."""


def is_interruption(error: BaseException | None) -> bool:
    """DuckDB and dbt may hand Ctrl+C back inside an exception of their own."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def rows(count: int) -> str:
    return f"{count:,} {'row' if count == 1 else 'rows'}"
