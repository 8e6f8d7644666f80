"""Saves clean CSVs again as Brazilian Excel would, for the benchmark and the tests."""

import csv
import re
from pathlib import Path

from olist_pipeline.declaration import delivered_files


def save_as_brazilian_excel(source: Path, target: Path) -> None:
    """A BOM, semicolons, CRLF, decimal commas, 15 digits, no leading zeros, and no seconds."""
    target.mkdir(parents=True)
    for path in (source / name for name in delivered_files()):
        with (
            path.open(encoding="utf-8-sig", newline="") as original,
            (target / path.name).open("w", encoding="utf-8-sig", newline="") as copy,
        ):
            rows = ([_as_displayed(cell) for cell in row] for row in csv.reader(original))
            csv.writer(copy, delimiter=";").writerows(rows)


def _as_displayed(cell: str) -> str:
    if moment := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d) (\d\d:\d\d):\d\d", cell):
        return f"{moment[3]}/{moment[2]}/{moment[1]} {moment[4]}"
    if re.fullmatch(r"-?\d{1,15}(\.\d+)?", cell):
        return f"{float(cell):.15g}".replace(".", ",")
    return cell
