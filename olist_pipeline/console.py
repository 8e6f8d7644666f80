"""What a run prints. Scripts read the French lines, so they must stay exactly as they are."""

import codecs
import ctypes
import io
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from olist_pipeline.building.project import Build
from olist_pipeline.building.summary import Figures, MonthChange, Summary
from olist_pipeline.paths import LOG_DIR, SAMPLE_DIR
from olist_pipeline.reading.delivery import Delivery

MAX_LOG_BYTES = 1_000_000


def set_up() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Python writes the ANSI code page to a pipe, where PowerShell expects the console's.
            is_ours_to_choose = not stream.isatty() and not os.environ.get("PYTHONIOENCODING")
            encoding = _encoding_of(console_code_page()) if is_ours_to_choose else None
            stream.reconfigure(encoding=encoding, errors="replace", line_buffering=True)


def console_code_page() -> int:
    """The code page in which PowerShell reads a program's output, or 0 without a console."""
    if sys.platform == "win32":
        return int(ctypes.windll.kernel32.GetConsoleOutputCP())
    return 0


def _encoding_of(code_page: int) -> str | None:
    """Python's name for a code page. For one that Python does not have, we use ASCII."""
    other_names = {28590 + part: f"iso8859-{part}" for part in range(1, 16)}
    other_names[54936] = "gb18030"
    try:
        return codecs.lookup(other_names.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return "ascii" if code_page else None


def print_delivery(delivery: Delivery) -> None:
    for origin in dict.fromkeys(file.place.origin for file in delivery.files):
        note = " (the invented sample, not Olist's data)" if origin == SAMPLE_DIR else ""
        print(f"Reading {origin}{note}")
    for name in delivery.accept:
        _warn(f"Warning: the check {name} is accepted, and will not stop a build of this load.")


def print_counts(counts: dict[str, int]) -> None:
    for table, rows in counts.items():
        print(f"raw.{table}: {rows:,} lignes")


def print_destination(database: Path) -> None:
    print(f"Loaded into {database}")


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        _warn(f"Warning from {warning}")


def print_build(build: Build) -> None:
    print_warnings(build.warnings)
    line = f"dbt: {build.models} models built, {build.tests} tests passed"
    if build.unit_tests:
        line += f", {build.unit_tests} unit tests passed"
    print(line)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(note)


def print_changes(summary: Summary, last: Summary) -> None:
    if summary == last:
        print("No change in orders, items, gross value or net value since the last refresh.")
        return

    orders, items, gross_value, net_value = summary.total.minus(last.total)
    print(
        f"Change since the last refresh: {orders:+,} orders, {items:+,} items, "
        f"{gross_value:+,.2f} in gross value, {net_value:+,.2f} in net value."
    )
    changes = summary.changes_since(last)
    if changes:
        print("These months have other sales figures than in the last refresh:")
    for change in changes:
        print(f"    {_describe_month(change)}")


def _describe_month(month: MonthChange) -> str:
    orders, items, gross_value, net_value = month.change
    share = ""
    if gross_value and month.before.gross_value:
        share = f" ({gross_value / month.before.gross_value:+.1%})"
    return (
        f"{month.month:%Y-%m}: {orders:+,} orders, {items:+,} items, "
        f"{gross_value:+,.2f} gross{share}, {net_value:+,.2f} net"
    )


def print_summary(total: Figures) -> None:
    print("\nRésumé prêt pour le dashboard")
    print(f"Commandes: {total.orders:,}")
    print(f"Lignes de commande: {total.items:,}")
    print(f"Valeur brute: {total.gross_value:,.2f}")


def print_failure(message: str, is_published: bool) -> None:
    outcome = "The warehouse was not changed: any previous one is intact."
    if is_published:
        outcome = "The new warehouse was published before this happened."
    with suppress(OSError):  # Show the message even if the log cannot be written.
        _log(f"{message[-MAX_LOG_BYTES // 10 :]}\n{outcome}")
    try:
        sys.stdout.flush()
    except OSError:  # A closed pipe. Python would fail on it again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    _warn(f"\n{message}\n{outcome}")


def _warn(message: str) -> None:
    print(message, file=sys.stderr)


def _log(text: str) -> None:
    LOG_DIR.mkdir(parents=True, exist_ok=True)
    entry = f"--- {datetime.now():%Y-%m-%d %H:%M:%S} {' '.join(sys.argv)}\n{text}\n"
    path = LOG_DIR / "failures.log"
    with closing(
        RotatingFileHandler(path, "a", MAX_LOG_BYTES, 1, "utf-8", errors="replace")
    ) as log:
        log.emit(logging.makeLogRecord({"msg": entry}))


@contextmanager
def progress_bar(length: int, hidden: bool) -> Iterator[Callable[[], None]]:
    """Give a function that advances the bar from any thread. Only a terminal shows it."""
    import click  # dbt has imported it by now, and --help need not wait for it

    lock = threading.Lock()
    hidden = hidden or not sys.stdout.isatty()
    bar = click.progressbar(
        range(length), label="dbt", hidden=hidden, show_pos=True, show_eta=False
    )

    def advance() -> None:
        with lock:
            bar.update(1)

    with bar:
        yield advance
