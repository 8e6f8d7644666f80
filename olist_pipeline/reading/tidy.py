"""A second look, by Python's reader, at a CSV that DuckDB refused or did not provably read whole.

DuckDB stops at the first fault, and counts records where an editor counts lines. This pass names
every fault by its line. If the only oddities are harmless, such as blank rows or mixed line ends,
it leaves a tidy copy for DuckDB to load.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from olist_pipeline.errors import PipelineError, rows
from olist_pipeline.reading.header import (
    NOT_UTF8,
    SAVE_AS_UTF8,
    Header,
    are_blank,
    has_first_value_only,
    open_csv,
)

MAX_ROW_BYTES = 2_000_000
_QUOTE_IT = "quote any value that holds the delimiter, such as 58,90"


class _Faults:
    """How many rows have each problem, and the first three of them."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)

    def add(self, problem: str, line_number: int, text: str) -> None:
        self.counts[problem] += 1
        if self.counts[problem] <= 3:
            shown = NOT_UTF8.sub("?", text[:200].rstrip("\r\n"))
            self._examples[problem].append(f"    line {line_number}: {shown!r}")

    def describe(self, file: str) -> str:
        lines = []
        for problem, count in self.counts.items():
            lines += [f"{file}, {rows(count)}: {problem}.", *self._examples[problem]]
        return "\n".join(lines)


class _Row(NamedTuple):
    line_number: int  # of its first line
    lines: list[str]
    cells: list[str]


def write_tidy_copy(path: Path, header: Header, copy: Path) -> int:
    """Write a line to skip and then the rows to `copy`, and count them; or raise their faults."""
    count = 0
    faults = _Faults()
    footer_line = None  # the first of the short rows that no whole row follows
    with open_csv(path) as source, copy.open("w", encoding="utf-8", newline="") as target:
        writer = csv.writer(target, delimiter=header.delimiter, quoting=csv.QUOTE_ALL)
        # DuckDB takes a file's first line break for its line end, even one inside a quoted value.
        # A first line with no such value makes it take the writer's.
        writer.writerow(["line to skip"])
        for line_number, lines, cells in _read_rows(source, header, faults):
            if len(cells) != header.width:
                cells = _fitted(cells, header)
            unnamed_cells = cells[len(header.names) :]
            if len(cells) == header.width and are_blank(unnamed_cells):
                if any(cells[position].strip() for position in header.data_positions):
                    writer.writerow(cells)
                    count += 1
                    footer_line = None
            elif not are_blank(cells):
                faults.add(_why_misshapen(cells, lines, header), line_number, lines[0])
                if len(cells) < header.width:
                    footer_line = footer_line or line_number
    if faults.counts:
        message = faults.describe(header.table.file)
        if footer_line:
            message += f"\nIf line {footer_line} is a footer, delete it and any lines below it."
        raise PipelineError(message)
    return count


def _fitted(cells: list[str], header: Header) -> list[str]:
    """The row with the usual number of fields, if no value of it can be out of place."""
    if len(cells) >= len(header.names) and has_first_value_only(cells):
        return (cells + [""] * header.width)[: header.width]
    return cells


def _why_misshapen(cells: list[str], lines: list[str], header: Header) -> str:
    if len(cells) < len(header.names):
        column = header.names[len(cells)] or f"number {len(cells) + 1}"
        cut = "" if lines[-1].endswith(("\r", "\n")) else "; the file may be cut short"
        return f"the row stops before the column {column}{cut}"
    if not are_blank(cells[len(header.names) :]):
        return f"more fields than the header names; {_QUOTE_IT}, or give the column a name"
    if len(cells) > header.width:
        return f"more fields than the file's other rows; {_QUOTE_IT}"
    return "fewer fields than the file's other rows"


def _read_rows(source: TextIO, header: Header, faults: _Faults) -> Iterator[_Row]:
    """Yield the rows below the header, in bounded memory. A fault of quoting ends them."""
    row_lines: list[str] = []
    first_number = 0
    row_bytes = 0
    is_at_end = False

    def lines() -> Iterator[str]:
        nonlocal first_number, row_bytes, is_at_end
        read_line = partial(source.readline, MAX_ROW_BYTES + 1)
        numbered = enumerate(iter(read_line, ""), start=1)
        for number, line in islice(numbered, len(header.lines), None):
            if not row_lines:
                first_number, row_bytes = number, 0
            row_lines.append(line)
            row_bytes += len(line.encode(errors="replace"))
            if row_bytes > MAX_ROW_BYTES:
                raise csv.Error
            if (not line.isascii() or "\0" in line) and NOT_UTF8.search(line):
                faults.add(f"the text is not UTF-8. {SAVE_AS_UTF8}", number, line)
                line = NOT_UTF8.sub("?", line)  # or the copy could not be written
            yield line
        is_at_end = True

    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    try:
        for cells in csv.reader(lines(), delimiter=header.delimiter, strict=True):
            yield _Row(first_number, row_lines, cells)
            row_lines.clear()
    except csv.Error:
        if row_bytes > MAX_ROW_BYTES:
            problem = f"a row is longer than {MAX_ROW_BYTES:,} bytes, or a quote stays open"
        elif '\\"' in row_lines[-1]:
            problem = 'a quote is escaped as \\", where CSV doubles it; export it again with ""'
        elif not is_at_end:
            problem = "a quote stays open or has text after it"
        elif row_lines[-1].endswith(("\r", "\n")):
            problem = "a quote stays open"
        else:
            problem = "a quote stays open; the file may be cut short"
        faults.add(problem, first_number, row_lines[0])
