"""Keeps what was loaded, and how it is to be read, in the schema raw_meta."""

from collections.abc import Sequence
from datetime import UTC, datetime

from olist_pipeline.database import Connection, literal
from olist_pipeline.declaration import agreement_checks
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading.locate import InputFile
from olist_pipeline.reading.table import Size


def check_accepted(names: Sequence[str]) -> None:
    for name in names:
        if name not in (checks := agreement_checks()):
            raise PipelineError(f"{name!r} is not one of the checks {', '.join(checks)}.")


def record_load(
    connection: Connection,
    files: list[InputFile],
    sizes: dict[str, Size],
    date_order: str | None,
    accept: Sequence[str],
    is_sample: bool,
) -> None:
    rows = ", ".join(
        f"({literal(file.table.name)}, {literal(file.table.file)}, {literal(str(file.origin))}, "
        f"{sizes[file.table.name].rows}::bigint, {sizes[file.table.name].bytes}::bigint)"
        for file in files
    )
    connection.execute(
        f"""
        create schema if not exists raw_meta;
        create or replace table raw_meta.loaded_files as
        select
            *,
            timestamp '{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}' as loaded_at_utc,
            nullif({literal(date_order or "")}, '') as stated_date_order,
            [{", ".join(map(literal, sorted(set(accept))))}]::varchar[] as accepted_checks,
            {is_sample} as is_sample,
        from (values {rows}) as files (table_name, file_name, source_folder, row_count, byte_count);

        create table if not exists raw_meta.load_history as from raw_meta.loaded_files limit 0;
        insert into raw_meta.load_history by name from raw_meta.loaded_files
        """
    )
