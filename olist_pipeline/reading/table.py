"""Loads one CSV into one raw table, with every row or not at all."""

import glob
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import duckdb

from olist_pipeline.database import Connection, identifier, literal, raw_table
from olist_pipeline.declaration import Table
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading.header import Header, find_header
from olist_pipeline.reading.locate import InputFile
from olist_pipeline.reading.proof import holds_whole_file
from olist_pipeline.reading.tidy import MAX_ROW_BYTES, write_tidy_copy

BUFFER_BYTES = 2 * MAX_ROW_BYTES
# How to compress each kind of column. The default, a dictionary, is slow for unique values.
# Timestamps are not compressed, because the models read them most often.
_CODECS = {"id": "zstd", "coordinate": "zstd", "comment": "zstd", "timestamp": "uncompressed"}
_NOT_STRICT_CSV = (duckdb.InvalidInputException, duckdb.IOException, duckdb.NotImplementedException)


class Size(NamedTuple):
    rows: int
    bytes: int  # of the CSV, unpacked


def load_file(connection: Connection, file: InputFile, scratch_dir: Path) -> Size:
    table, path = file.table, file.place.path
    try:
        before = path.stat()
        path.open("rb").close()
    except OSError as error:
        raise PipelineError(
            f"{path.name}: the file cannot be opened ({error.strerror}). "
            "If Excel or another program has it open, close it."
        ) from error

    unpacked = scratch_dir / f"{table.name}.unpacked.csv"
    tidied = scratch_dir / f"{table.name}.tidied.csv"
    csv_path = file.place.unpack(unpacked) if file.place.is_packed else path
    rows = _load_csv(connection, table, csv_path, tidied)
    size = Size(rows, csv_path.stat().st_size)
    for copy in (unpacked, tidied):
        copy.unlink(missing_ok=True)

    after = path.stat()
    if (after.st_size, after.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
        raise PipelineError(
            f"{path.name}: the file changed while it was read. Wait until it is saved."
        )
    return size


def _load_csv(connection: Connection, table: Table, path: Path, tidied: Path) -> int:
    """Load with DuckDB, and keep the result if the proof passes. If not, use Python's reader."""
    header = find_header(path, table)
    is_whole = False
    with suppress(*_NOT_STRICT_CSV):
        # Only the parallel reader, even on one thread, notices a quote that stays open.
        options = f"skip = {len(header.lines)}, parallel = true"
        rows = _create_table(connection, path, header, options, _is_plain_row(header))
        is_whole = holds_whole_file(connection, rows, path, header)
    if not is_whole:
        rows = write_tidy_copy(path, header, tidied)
        loaded = _create_table(connection, tidied, header, "skip = 1, parallel = false")
        if loaded != rows:
            raise PipelineError(f"{table.file}: DuckDB read {loaded:,} of its {rows:,} rows.")

    _drop_unnamed_columns(connection, header)
    return rows


def _drop_unnamed_columns(connection: Connection, header: Header) -> None:
    """A first column that holds words stays, since it may be all that marks a totals row."""
    relation = raw_table(header.table.name).sql
    is_first = True
    for position, name in enumerate(header.names):
        column = _unnamed(position)
        words = rf"from {relation} where regexp_matches({column}, '\pL') limit 1"
        if name or (is_first and connection.execute(words).fetchall()):
            is_first = False
        else:
            connection.execute(f"alter table {relation} drop column {column}")


def _unnamed(position: int) -> str:
    """A name for a column that has none. It starts with a space, so no header can have it too."""
    return identifier(f" unnamed {position + 1}")


def _is_plain_row(header: Header) -> str:
    """SQL for a row that has a visible ASCII character, and no value beyond the named columns.

    Other rows are left out, so the proof fails and Python's reader judges them.
    """
    data = [f"field{position}" for position in header.data_positions]
    is_not_blank = (  # Most rows pass on their first character, and are spared the regex.
        f"case when {data[0]} between '!' and '~' then true "
        f"else regexp_matches(concat({', '.join(data)}), '[!-~]') end"
    )
    spare = [f"field{position} is null" for position in range(len(header.names), header.width)]
    return " and ".join([is_not_blank, *spare])


def _create_table(
    connection: Connection, path: Path, header: Header, options: str, where: str = "true"
) -> int:
    table = header.table
    relation = raw_table(table.name).sql
    # Unnamed fields are loaded too, because the proof counts the delimiters inside their values.
    columns = ", ".join(
        f"{identifier(name) if name else _unnamed(position)} varchar "
        f"using compression {_CODECS.get(table.kinds.get(name, ''), 'dict_fsst')}"
        for position, name in enumerate(header.names)
    )
    fields = [f"field{position}" for position in range(header.width)]
    [(rows,)] = connection.execute(
        f"""
        create or replace table {relation} ({columns});
        comment on table {relation} is {literal(f"{table.file}, as written.")};
        insert into {relation}
        select {", ".join(fields[: len(header.names)])}
        from read_csv(
            {literal(glob.escape(path.as_posix()))},
            columns = {dict.fromkeys(fields, "varchar")}, header = false, {options},
            delim = {literal(header.delimiter)}, quote = '"', escape = '"',
            auto_detect = false, strict_mode = true, hive_partitioning = false,
            max_line_size = {MAX_ROW_BYTES}, buffer_size = {BUFFER_BYTES}
        )
        where {where}
        """
    ).fetchall()
    return int(rows)
