"""The failures that are expected. Their text is written for the user."""


class PipelineError(Exception):
    """Says what is wrong and what to do."""


class MissingFilesError(PipelineError, FileNotFoundError):
    """Some of the CSVs are not in the data folder."""


class NotUtf8Error(PipelineError):
    """A file of the project was saved in an encoding that dbt cannot read."""

    def __init__(self, file: object) -> None:
        super().__init__(
            f"{file} is not UTF-8 text, so dbt cannot read it. Save it as UTF-8: in Notepad, "
            "choose Save as, and set Encoding to UTF-8. Do not make it with the > of Windows "
            "PowerShell, which writes UTF-16."
        )


def is_interruption(error: BaseException | None) -> bool:
    """dbt may hand Ctrl+C back inside an exception of its own. DuckDB gives a RuntimeError."""
    while error:
        is_from_duckdb = isinstance(error, RuntimeError) and str(error) == "Query interrupted"
        if is_from_duckdb or isinstance(error, KeyboardInterrupt):
            return True
        error = error.__cause__ or error.__context__
    return False


def rows(count: int) -> str:
    return f"{count:,} {'row' if count == 1 else 'rows'}"
