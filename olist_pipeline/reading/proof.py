"""Proves that a table holds all of a file, without trusting the reader that loaded it.

DuckDB can drop rows and fields with no error. So Python counts the file's delimiters and line
ends, and each must be accounted for: between two fields, between two rows, or inside a value.
"""

from collections import Counter
from pathlib import Path

from olist_pipeline.database import Connection, identifier, raw_table
from olist_pipeline.declaration import Table
from olist_pipeline.reading.header import Header


def holds_whole_file(connection: Connection, rows: int, path: Path, header: Header) -> bool:
    marks = header.delimiter + "\r\n\0"  # A NUL is never accounted for.
    surplus = _count_in_file(path, marks)
    surplus.subtract(mark for line in header.lines for mark in line if mark in marks)
    surplus[header.delimiter] -= rows * (header.width - 1)
    for mark in header.lines[-1].removeprefix(header.lines[-1].rstrip("\r\n")):
        surplus[mark] -= rows - 1
    return rows > 0 and all(
        count == 0 or (mark != "\0" and _is_in_values(connection, header.table, mark, count))
        for mark, count in surplus.items()
    )


def _count_in_file(path: Path, marks: str) -> Counter[str]:
    """The line ends after the last row are left out, since there may be any number."""
    all_else = bytes(byte for byte in range(256) if chr(byte) not in marks)
    counts: Counter[str] = Counter()
    tail = b""
    with path.open("rb") as file:
        while chunk := file.read(8 * 2**20):
            kept = chunk.translate(None, all_else)
            counts.update({mark: kept.count(ord(mark)) for mark in marks if ord(mark) in kept})
            tail = (tail + chunk[-4096:])[-4096:]
    counts.subtract(tail[len(tail.rstrip(b"\r\n")) :].decode())
    return counts


def _is_in_values(connection: Connection, table: Table, mark: str, count: int) -> bool:
    """Whether the table's values hold the mark so many times. Likely columns are asked first."""
    relation, text = raw_table(table.name).sql, f"chr({ord(mark)})"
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
