"""A second look, by Python's reader, at a CSV that DuckDB refused or did not provably read whole.

DuckDB stops at the first fault, and counts records where an editor counts lines. This pass names
every fault by its line. If the only oddities are harmless, such as blank rows or mixed line ends,
it leaves a tidy copy for DuckDB to load.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from olist_pipeline.errors import PipelineError, rows
from olist_pipeline.reading.header import NOT_UTF8, SAVE_AS_UTF8, Header, open_csv

MAX_ROW_BYTES = 2_000_000
_QUOTE_IT = "quote any value that holds the delimiter, such as 58,90"


def write_tidy_copy(path: Path, header: Header, copy: Path) -> int:
    """Write the rows below the header to `copy` and count them, or raise their faults."""
    count, named = 0, len(header.names)
    faults: Counter[str] = Counter()
    examples: dict[str, str] = defaultdict(str)

    def add_fault(problem: str, line_number: int, text: str) -> None:
        faults[problem] += 1
        if faults[problem] <= 3:
            shown = NOT_UTF8.sub("?", text[:200].rstrip("\r\n"))
            examples[problem] += f"\n    line {line_number}: {shown!r}"

    with open_csv(path) as source, copy.open("w", encoding="utf-8", newline="") as target:
        writer = csv.writer(target, delimiter=header.delimiter, quoting=csv.QUOTE_ALL)
        target.write("DuckDB takes the line end from the first line, even from inside quotes.\r\n")
        for line_number, lines, cells in _read_rows(source, header, add_fault):
            if len(cells) == header.width and not "".join(cells[named:]).strip():
                if any(cells[position].strip() for position in header.data_positions):
                    writer.writerow(cells)
                    count += 1
            elif "".join(cells).strip():
                add_fault(_why_misshapen(cells, lines, header), line_number, lines[0])
    if listed := [f"{header.table.file}, {rows(n)}: {p}.{examples[p]}" for p, n in faults.items()]:
        raise PipelineError("\n".join(listed))
    return count


def _why_misshapen(cells: list[str], lines: list[str], header: Header) -> str:
    if len(cells) < len(header.names):
        column = header.names[len(cells)] or f"number {len(cells) + 1}"
        cut = "" if lines[-1].endswith(("\r", "\n")) else "; the file may be cut short"
        return f"the row stops before the column {column}{cut}"
    if "".join(cells[len(header.names) :]).strip():
        return f"more fields than the header names; {_QUOTE_IT}, or give the column a name"
    if len(cells) > header.width:
        return f"more fields than the file's other rows; {_QUOTE_IT}"
    return "fewer fields than the file's other rows"


def _read_rows(
    source: TextIO, header: Header, add_fault: Callable[[str, int, str], None]
) -> Iterator[tuple[int, list[str], list[str]]]:
    """Yield each row's first line number, its lines and its cells, in bounded memory."""
    row_lines: list[str] = []
    first_number, row_bytes, is_at_end = 0, 0, False

    def lines() -> Iterator[str]:
        nonlocal first_number, row_bytes, is_at_end
        numbered = enumerate(iter(partial(source.readline, MAX_ROW_BYTES + 1), ""), start=1)
        for number, line in islice(numbered, len(header.lines), None):
            if not row_lines:
                first_number, row_bytes = number, 0
            row_lines.append(line)
            row_bytes += len(line.encode(errors="replace"))
            if row_bytes > MAX_ROW_BYTES:
                raise csv.Error
            if (not line.isascii() or "\0" in line) and NOT_UTF8.search(line):
                add_fault(f"the text is not UTF-8. {SAVE_AS_UTF8}", number, line)
                line = NOT_UTF8.sub("?", line)  # or the copy could not be written
            yield line
        is_at_end = True

    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    try:
        for cells in csv.reader(lines(), delimiter=header.delimiter, strict=True):
            yield first_number, row_lines, cells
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
        add_fault(problem, first_number, row_lines[0])
