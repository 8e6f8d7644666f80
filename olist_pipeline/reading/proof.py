"""Proves that a table holds all of a file, without trusting the reader that loaded it.

DuckDB can drop rows and fields with no error. So Python counts the file's delimiters and line
ends, and each must be accounted for: between two fields, between two rows, or inside a value.
"""

from collections import Counter
from pathlib import Path

from olist_pipeline.database import Connection, identifier, raw_table
from olist_pipeline.declaration import Table
from olist_pipeline.reading.header import Header

_TAIL_BYTES = 4096  # A file that ends in more line ends than this goes to Python's reader.


def holds_whole_file(connection: Connection, rows: int, path: Path, header: Header) -> bool:
    if rows == 0:
        return False
    marks = header.delimiter + "\r\n\0"
    header_text = "".join(header.lines)
    line_end = header.lines[-1].removeprefix(header.lines[-1].rstrip("\r\n"))

    surplus = _count_in_file(path, marks)
    for mark in marks:
        surplus[mark] -= header_text.count(mark)
    for mark in line_end:
        surplus[mark] -= rows - 1
    surplus[header.delimiter] -= rows * (header.width - 1)

    if surplus["\0"]:  # No value may hold a NUL.
        return False
    return all(
        _is_in_values(connection, header.table, mark, count)
        for mark, count in surplus.items()
        if count != 0
    )


def _count_in_file(path: Path, marks: str) -> Counter[str]:
    """The line ends after the last row are left out, since there may be any number."""
    all_else = bytes(byte for byte in range(256) if chr(byte) not in marks)
    counts: Counter[str] = Counter()
    tail = b""
    with path.open("rb") as file:
        while chunk := file.read(8 * 2**20):
            kept = chunk.translate(None, all_else)
            for mark in marks:
                counts[mark] += kept.count(ord(mark))
            tail = (tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
    last_line_ends = tail.removeprefix(tail.rstrip(b"\r\n"))
    counts.subtract(last_line_ends.decode())
    return counts


def _is_in_values(connection: Connection, table: Table, mark: str, count: int) -> bool:
    """Whether the table's values hold the mark so many times. Likely columns are asked first."""
    relation = raw_table(table.name).sql
    text = f"chr({ord(mark)})"
    names = [name for name, *_ in connection.execute(f"describe {relation}").fetchall()]
    names.sort(key=lambda name: table.kinds.get(name, "text") not in ("comment", "text"))
    for value in map(identifier, names):
        if count <= 0:
            break
        [(found,)] = connection.execute(
            f"select sum(strlen({value}) - strlen(replace({value}, {text}, ''))) "
            f"from {relation} where contains({value}, {text})"
        ).fetchall()
        count -= found or 0
    return count == 0
