"""Write nine invented CSVs with the shape, and the awkward traits, of Olist's."""

import argparse
import sys
import tempfile
from pathlib import Path

import duckdb

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from olist_pipeline.database import literal
from olist_pipeline.declaration import csv_tables, delivered_files

MAX_SCALE = 1000


def generate(folder: Path, scale: float, seed: int) -> None:
    """The same scale and seed give the same bytes. A file gets its name only when it is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=folder) as scratch,
        duckdb.connect(
            config={"temp_directory": scratch, "autoinstall_known_extensions": False}
        ) as connection,
    ):
        connection.execute(f"set variable scale = {scale}::double; set variable seed = {seed}")
        connection.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
        made = {table for (table,) in connection.execute("show tables").fetchall()}
        files = {table: name for table, name in csv_tables().items() if table in made}
        for table, name in files.items():
            connection.execute(f"copy {table} to {literal(str(Path(scratch, name)))}")
        refuse_to_overwrite(folder)
        for name in files.values():
            Path(scratch, name).rename(folder / name)


def refuse_to_overwrite(folder: Path) -> None:
    if present := [name for name in delivered_files() if (folder / name).exists()]:
        raise FileExistsError(f"{folder} already holds {', '.join(present)}. Name another folder.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write; no CSV there is overwritten")
    parser.add_argument("--scale", type=float, default=1, help="1 (default) is the public size")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other data")
    options = parser.parse_args()
    if not 0 < options.scale <= MAX_SCALE:
        parser.error(f"--scale must be above 0 and at most {MAX_SCALE}")
    try:
        refuse_to_overwrite(options.folder)
        generate(options.folder.resolve(), options.scale, options.seed)
    except (OSError, duckdb.Error) as error:
        sys.exit(f"Nothing was written. {error}")
    print(f"Wrote nine invented CSVs to {options.folder}")


if __name__ == "__main__":
    main()
