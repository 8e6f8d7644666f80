"""A set of files with the choices on how to read them, and its record in the schema raw_meta."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from olist_pipeline.database import Connection, Relation, has_table, raw_table
from olist_pipeline.declaration import acceptable_checks
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading.locate import InputFile
from olist_pipeline.reading.table import Size


@dataclass(frozen=True)
class Delivery:
    files: list[InputFile]
    date_order: str | None
    accept: Sequence[str]

    def __post_init__(self) -> None:
        for name in self.accept:
            checks = acceptable_checks()
            if name not in checks:
                raise PipelineError(f"{name!r} is not one of the checks {', '.join(checks)}.")


def loaded_tables(connection: Connection) -> list[Relation]:
    if not has_table(connection, Relation("raw_meta", "loaded_files")):
        return []
    names = connection.execute("select table_name from raw_meta.loaded_files").fetchall()
    return [raw_table(name) for (name,) in names]


def record_load(
    connection: Connection, delivery: Delivery, sizes: dict[str, Size], is_sample: bool
) -> None:
    connection.execute(
        """
        create schema if not exists raw_meta;
        create or replace table raw_meta.loaded_files (
            table_name varchar, file_name varchar, source_folder varchar,
            row_count bigint, byte_count bigint, loaded_at_utc timestamp,
            stated_date_order varchar, accepted_checks varchar[], is_sample boolean
        )
        """
    )
    loaded_at_utc = datetime.now(UTC).replace(tzinfo=None)
    about_load = (loaded_at_utc, delivery.date_order, sorted(set(delivery.accept)), is_sample)
    rows = [
        (table.name, table.file, str(place.origin), *sizes[table.name], *about_load)
        for table, place in delivery.files
    ]
    connection.executemany(
        "insert into raw_meta.loaded_files values (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows
    )
    connection.execute(
        """
        create table if not exists raw_meta.load_history as from raw_meta.loaded_files limit 0;
        insert into raw_meta.load_history by name from raw_meta.loaded_files
        """
    )
