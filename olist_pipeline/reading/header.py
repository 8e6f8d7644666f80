"""Finds a CSV's header row, and with it the delimiter and the name of each field."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple, TextIO

from olist_pipeline.declaration import Table, declared_tables, plain_name
from olist_pipeline.errors import PipelineError

MAX_HEAD_CHARACTERS = 65_536
SAVE_AS_UTF8 = 'In Excel, choose Save As and the type "CSV UTF-8"'
# Bytes that open_csv could not decode, and the NULs that UTF-16 is full of.
NOT_UTF8 = re.compile("[\udc80-\udcff\0]")


class Header(NamedTuple):
    table: Table
    delimiter: str
    lines: list[str]  # the file's lines, up to and including the header
    names: list[str]  # as in the raw table, up to the last that is given; "" where none is
    width: int  # the fields of a usual row, which may end in blank ones
    data_positions: list[int]  # a row counts as blank when these fields are all blank


class _Candidate(NamedTuple):
    """A row that may be the header."""

    delimiter: str
    cells: list[str]
    last_line: int  # its number, from 1


def open_csv(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="surrogateescape", newline="")


def are_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def has_first_value_only(cells: list[str]) -> bool:
    """No value of such a row can be out of place, whatever its number of fields."""
    return are_blank(cells[1:])


def find_header(path: Path, table: Table) -> Header:
    """Take the first row that names every column, or raise an error that names the cause."""
    lines = _first_lines(path)
    declared = set(map(plain_name, table.kinds))
    for row in _candidates(lines):
        if declared <= set(map(plain_name, row.cells)):
            return _header_at(row, lines, table)
    raise PipelineError(table.file + _why_no_header(lines, table))


def _first_lines(path: Path) -> list[str]:
    """The lines that end within the first MAX_HEAD_CHARACTERS of the file."""
    with open_csv(path) as file:
        head = file.read(MAX_HEAD_CHARACTERS)
        if file.read(1):
            last_line_end = max(head.rfind("\n"), head.rfind("\r"), 0)
            head = head[: last_line_end + 1]
    return io.StringIO(head, newline="").readlines()


def _candidates(lines: list[str]) -> Iterator[_Candidate]:
    """The first row as each delimiter would split it, then the second, and so on."""
    readers = {delimiter: csv.reader(lines, delimiter=delimiter) for delimiter in ",;\t"}
    while readers:
        for delimiter, reader in list(readers.items()):
            cells = next(reader, None)
            if cells is None:
                del readers[delimiter]
                continue
            is_in_one_cell = cells and delimiter in cells[0] and not any(cells[1:])
            if is_in_one_cell:
                cells = cells[0].split(delimiter)
            bare_cells = [cell.strip().strip('"\ufeff').strip() for cell in cells]
            yield _Candidate(delimiter, bare_cells, reader.line_num)


def _header_at(row: _Candidate, lines: list[str], table: Table) -> Header:
    if NOT_UTF8.search("".join(row.cells)):
        raise PipelineError(table.file + _not_utf8(row.last_line))
    names = _raw_names(row.cells, table)

    # Rows may end in more blank fields than the header, or fewer. The commonest width counts.
    body = csv.reader(lines[row.last_line :], delimiter=row.delimiter)
    widths = Counter(len(cells) for cells in body if _shows_width(cells, names, row))
    width = max([len(row.cells), *widths], key=lambda width: widths[width])

    # Undeclared columns are left out where they can be, since one may hold a formula that was
    # filled down past the last row.
    data_columns = map(_raw_name, table.kinds) if table.has_row_rule else filter(None, names)
    data_positions = [names.index(name) for name in data_columns]
    return Header(table, row.delimiter, lines[: row.last_line], names, width, data_positions)


def _shows_width(cells: list[str], names: list[str], header: _Candidate) -> bool:
    """A row with only its first value may have lost blank fields, so a short one does not count."""
    fewest_fields = len(header.cells) if has_first_value_only(cells) else len(names)
    return len(cells) >= fewest_fields and not are_blank(cells)


def _raw_names(cells: list[str], table: Table) -> list[str]:
    declared = {plain_name(column): column for column in table.kinds}
    counts = Counter(map(plain_name, cells))
    if repeated := [column for plain, column in declared.items() if counts[plain] > 1]:
        raise PipelineError(
            f"{table.file}: more than one column is named {', '.join(repeated)}. "
            "Keep the right one, and rename or delete the other."
        )
    names = []
    taken = {_raw_name(column).lower() for column in table.kinds}
    last_named = max(position for position, cell in enumerate(cells) if cell)
    for cell in cells[: last_named + 1]:
        name = _raw_name(declared.get(plain_name(cell), cell))
        while name and name.lower() in taken and plain_name(cell) not in declared:
            name += "_"
        taken.add(name.lower())
        names.append(name)
    return names


def _raw_name(column: str) -> str:
    """No column may hide DuckDB's own rowid, or the one that macros/dates.sql adds.

    raw_column() in macros/declaration.sql has the same rule for dbt.
    """
    return f"{column}_" if column.lower() in ("rowid", "_date_order") else column


def _why_no_header(lines: list[str], table: Table) -> str:
    if not lines:
        return ": the file is empty. Download or export it again."
    if lines[0].startswith("version https://git-lfs"):
        return ": this is a Git LFS pointer, not the data. Run `git lfs pull`, or download it."
    for number, line in enumerate(lines, start=1):
        if NOT_UTF8.search(line):  # Then a name with an accent only seems to be missing.
            return _not_utf8(number)

    rows = [{plain_name(cell): cell for cell in row.cells} for row in _candidates(lines)]
    for other in declared_tables():
        has_other_columns = other.kinds.keys() - table.kinds.keys()
        if has_other_columns and any(not _missing_from(row, other) for row in rows):
            return f": it has the columns of {other.file}. Were the two files swapped?"

    best = min(rows, key=lambda row: len(_missing_from(row, table)))
    missing = _missing_from(best, table)
    if len(missing) < len(table.kinds):
        return _describe_missing(missing, best, table)
    return (
        f": no header in the first {MAX_HEAD_CHARACTERS:,} characters. It must name "
        f"{', '.join(table.kinds)}, separated by commas, semicolons or tabs."
    )


def _missing_from(header: dict[str, str], table: Table) -> list[str]:
    return [column for column in table.kinds if plain_name(column) not in header]


def _describe_missing(missing: list[str], header: dict[str, str], table: Table) -> str:
    """`header` has each name as written, by its plain form."""
    declared = set(map(plain_name, table.kinds))
    spare = [name for plain, name in header.items() if plain not in declared]

    sentences = [f": the header lacks the column {', '.join(missing)}."]
    for column in missing:
        if misspelt := [name for name in spare if _is_misspelling(name, column)]:
            sentences.append(f'Is "{misspelt[0]}" meant for {column}?')
        elif column in table.required:
            sentences.append(f"Add {column}, or restore the file.")
        else:
            sentences.append(
                f"The values of {column} are optional, so an empty column of that name will do."
            )
    return " ".join(sentences)


def _is_misspelling(name: str, column: str) -> bool:
    """Only the words that differ count, or customer_name would pass for customer_state."""
    written, meant = plain_name(name).split("_"), plain_name(column).split("_")
    only_written = "".join(word for word in written if word not in meant)
    only_meant = "".join(word for word in meant if word not in written)
    return SequenceMatcher(None, only_written, only_meant).ratio() >= 0.75


def _not_utf8(line_number: int) -> str:
    return f", line {line_number}: the text is not UTF-8. {SAVE_AS_UTF8}."
