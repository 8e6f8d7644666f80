"""Time this pipeline, in turn with another one if given. Linux and macOS only.

Everything runs as a whole process in a scratch copy, so no warehouse of yours is touched.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from olist_pipeline.declaration import csv_tables, delivered_files
from olist_pipeline.paths import PROJECT_DIR
from scripts.excel_copy import save_as_brazilian_excel

REFRESH = [sys.executable, "refresh.py"]
QUERIES = {
    "monthly net sales": "select year_month, sum(net_sales_value) "
    "from agg_daily_sales join dim_dates using (order_date) group by 1",
    "top categories": "select category_label, sum(gross_item_value) "
    "from fct_order_items join dim_products using (product_id) group by 1 order by 2 desc limit 10",
    "late rate by state": "select customer_state, avg((delivery_status = 'late')::int) "
    "from fct_orders join dim_customers using (customer_id) where delivery_days >= 0 group by 1",
}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float


def run(command: list[str], folder: Path, expected_status: int = 0) -> Run:
    """Peak memory is that of the largest process, the command's or a child's."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != expected_status:
        sys.exit(f"{' '.join(command)} failed:\n{output.decode(errors='replace')}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Run(seconds, usage.ru_maxrss * bytes_per_unit / 1e6)


def report(label: str, runs: list[Run], note: str = "") -> float:
    times = [one.seconds for one in runs]
    median = statistics.median(times)
    peak = max(one.peak_mb for one in runs)
    print(
        f"{label:<36}{median:6.2f} s ({min(times):.2f}-{max(times):.2f}) {peak:6,.0f} MB peak{note}"
    )
    return median


def scratch_copy(project: Path, data: Path, target: Path) -> Path:
    generated = shutil.ignore_patterns(".*", "*venv", "raw", "target", "logs", "*.duckdb*")
    shutil.copytree(project, target, ignore=generated, copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(target):
        Path(folder).chmod(0o755)
    (target / "data").mkdir(exist_ok=True)
    (target / "data" / "raw").symlink_to(data)
    return target


def compare(label: str, command: list[str], pipelines: dict[str, Path], count: int) -> None:
    for folder in pipelines.values():
        run(command, folder)  # to warm up
    runs: dict[str, list[Run]] = {name: [] for name in pipelines}
    for _ in range(count):
        for name, folder in pipelines.items():
            runs[name].append(run(command, folder))
    medians = []
    for name, folder in pipelines.items():
        size = (folder / "olist.duckdb").stat().st_size / 1e6
        medians.append(report(f"{label}, {name}", runs[name], f", {size:,.0f} MB file"))
    if len(medians) == 2:
        print(f"ours is {medians[1] / medians[0]:.2f} times as fast")


def time_other_commands(ours: Path, data: Path, count: int) -> None:
    first_runs, after_edits = [], []
    for _ in range(count):
        shutil.rmtree(ours / "target")
        (ours / "olist.duckdb").unlink()
        first_runs.append(run(REFRESH, ours))
        with (ours / "models" / "marts" / "dim_dates.sql").open("a") as model:
            model.write("-- edited\n")
        after_edits.append(run(REFRESH, ours))
    report("first refresh, no target/", first_runs)
    report("refresh after an edit", after_edits)

    save_as_brazilian_excel(data, ours / "excel")
    shutil.make_archive(str(ours / "download"), "zip", data)
    cut = shutil.copytree(data, ours / "cut", copy_function=shutil.copyfile)
    payments = cut / csv_tables()["order_payments"]
    lines = payments.read_bytes().splitlines(keepends=True)
    payments.write_bytes(b"".join(lines[: len(lines) // 2]))
    commands = {
        "refresh, sample": ([*REFRESH, "--data", "data/sample", "--database", "sample.duckdb"], 0),
        "refresh, zip": ([*REFRESH, "--data", "download.zip"], 0),
        "refresh, refused for a cut file": ([*REFRESH, "--data", "cut"], 1),
        "refresh, Excel-saved copy": ([*REFRESH, "--data", "excel"], 0),
        "python ingest.py": ([sys.executable, "ingest.py"], 0),
        "dbt build --select agg_daily_sales": (["dbt", "build", "--select", "agg_daily_sales"], 0),
        "refresh --help": ([*REFRESH, "--help"], 0),
        "refresh, files missing": ([*REFRESH, "--data", "nowhere"], 1),
    }
    for label, (command, status) in commands.items():
        run(command, ours, status)  # to warm up
        report(label, [run(command, ours, status) for _ in range(count)])


def time_queries(database: Path, count: int) -> None:
    for label, query in QUERIES.items():
        times = []
        for _ in range(count):
            start = time.perf_counter()
            with duckdb.connect(database, read_only=True) as connection:
                connection.execute(f"use analytics; {query}").fetchall()
            times.append(time.perf_counter() - start)
        print(f"{'query, ' + label:<36}{statistics.median(times):6.3f} s, connecting included")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the nine CSVs")
    parser.add_argument(
        "--against",
        type=Path,
        help="another pipeline's folder, whose refresh.py turns data/raw into olist.duckdb",
    )
    parser.add_argument("--runs", type=int, default=5, help="timed runs, after one to warm up")
    parser.add_argument("--dbt-2", metavar="PROGRAM", help="also time PROGRAM build on ours")
    parser.add_argument("--refresh-only", action="store_true", help="skip the other commands")
    options = parser.parse_args()
    data = options.data.resolve()
    if missing := [name for name in delivered_files() if not (data / name).is_file()]:
        parser.error(f"{data} lacks {', '.join(missing)}")
    if options.runs < 1 or (options.against and not (options.against / "refresh.py").is_file()):
        parser.error("--runs must be at least 1, and --against a folder with a refresh.py")

    with tempfile.TemporaryDirectory() as scratch:
        projects = {"ours": PROJECT_DIR, "other": options.against}
        pipelines = {
            name: scratch_copy(project, data, Path(scratch, name))
            for name, project in projects.items()
            if project
        }
        compare("refresh", REFRESH, pipelines, options.runs)
        if not options.refresh_only:
            compare("dbt build", ["dbt", "build"], pipelines, options.runs)
            if options.dbt_2:
                only_ours = {"ours": pipelines["ours"]}
                compare("dbt 2 build", [options.dbt_2, "build"], only_ours, options.runs)
            time_other_commands(pipelines["ours"], data, options.runs)
            time_queries(pipelines["ours"] / "olist.duckdb", options.runs)


if __name__ == "__main__":
    main()
