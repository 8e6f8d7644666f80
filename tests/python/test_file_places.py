"""The files are found where people keep them."""

import gzip
import os
import re
import shutil
import sys
import zipfile

import pytest
from support import (
    ROOT,
    SAMPLE,
    STAGING,
    assert_refused,
    contents,
    names_in,
    query,
    run,
    run_ingest,
)

from ingest import CSV_TABLES, load_raw
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading.locate import find_files

SELLERS = CSV_TABLES["sellers"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads"


def zip_sample(path, prefix=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in CSV_TABLES.values():
            archive.write(SAMPLE / name, prefix + name)
    return path


def gzip_sample(folder):
    for name in CSV_TABLES.values():
        (folder / f"{name}.gz").write_bytes(gzip.compress((SAMPLE / name).read_bytes()))
    return folder


PLACES = {
    "a zip in the folder": lambda folder: zip_sample(folder / "archive.zip").parent,
    "a zip by name": lambda folder: zip_sample(folder / "brazilian-ecommerce"),
    "a zip of a folder": lambda folder: zip_sample(folder / "A.ZIP", "olist/raw/").parent,
    "a zip that points outside": lambda folder: zip_sample(folder / "a.zip", "../../").parent,
    "gzipped": gzip_sample,
    "one folder down": lambda folder: shutil.copytree(SAMPLE, folder / "archive [1]").parent,
}


@pytest.mark.parametrize("place", PLACES)
def test_the_files_are_read_and_nothing_else_is_written(folder, emptied, sample_warehouse, place):
    data = PLACES[place](folder)
    before = sorted(folder.parent.rglob("*"))
    load_raw(data, emptied)
    assert contents(emptied, STAGING) == contents(sample_warehouse, STAGING)
    assert sorted(folder.parent.rglob("*")) == before


def test_a_loose_csv_wins_and_the_run_says_where_it_read(folder, database):
    archive = zip_sample(folder / "archive.zip")
    (folder / SELLERS).write_bytes((SAMPLE / SELLERS).read_bytes() + b"new,01000,santos,SP\n")
    result = run(sys.executable, ROOT / "ingest.py", "--data", folder, "--database", database)
    assert result.returncode == 0
    assert result.stdout.splitlines()[:2] == [f"Reading {archive}", f"Reading {folder}"]
    assert "raw.sellers: 21 lignes" in result.stdout


ALL = list(CSV_TABLES.values())
ITEMS, GEOLOCATION = CSV_TABLES["order_items"], CSV_TABLES["geolocation"]


def lay(folder, *layers):
    """Each layer is a place, some files and their version, and is newer than the one before."""
    for age, (place, names, version) in enumerate(layers, start=1):
        contents = {name: (SAMPLE / name).read_bytes() + b"\n" * version for name in names}
        paths = [folder / place] if place.endswith(".zip") else [folder / place / n for n in names]
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        if place.endswith(".zip"):
            with zipfile.ZipFile(paths[0], "w") as archive:
                for name, content in contents.items():
                    archive.writestr(name, content)
        else:
            for path in paths:
                path.write_bytes(contents[path.name])
        for path in paths:
            os.utime(path, (10**9 + 60 * age,) * 2)


def without(name):
    return [other for other in ALL if other != name]


TWO_DELIVERIES = {
    "a new zip, the old files in old/": ("newer", ("old", ALL, 0), ("archive.zip", ALL, 1)),
    "a new zip, one old file loose": ("newer", ("", [ITEMS], 0), ("archive.zip", ALL, 1)),
    "a new folder, the old files loose": ("newer", ("", ALL, 0), ("june", ALL, 1)),
    "two zips": ("newer|more than one", ("archive.zip", ALL, 0), ("archive (1).zip", ALL, 1)),
    "a missing file that a backup has": ("mixed", ("backup", [ITEMS], 0), ("", without(ITEMS), 0)),
    "a missing file, a whole backup": ("mixed", ("backup", ALL, 0), ("", without(ITEMS), 1)),
    "a missing file, the old zip": ("mixed", ("archive.zip", ALL, 0), ("", without(ITEMS), 1)),
    "half here, half below": ("mixed", ("backup", ALL[:5], 0), ("", ALL[5:], 1)),
}
ONE_DELIVERY = {
    "a zip, then its files": (("archive.zip", ALL, 0), ("", ALL, 0)),
    "files with their old dates, and their zip": (("archive", ALL, 0), ("archive.zip", ALL, 0)),
    "corrected after unpacking": (("archive.zip", ALL, 0), ("", ALL, 0), ("", [ITEMS, SELLERS], 1)),
    "corrected beside the folder": (("archive", ALL, 0), ("", [ITEMS], 1)),
    "one large file zipped": (("", without(GEOLOCATION), 0), ("geo.zip", [GEOLOCATION], 0)),
    "and unpacked by Explorer": (("", without(GEOLOCATION), 0), (GEOLOCATION, [GEOLOCATION], 0)),
    "the same zip twice": (("archive.zip", ALL, 0), ("archive (1).zip", ALL, 0)),
    "new files, an older backup": (("backup", ALL, 0), ("old.zip", ALL, 0), ("", ALL, 1)),
}


@pytest.mark.parametrize("case", TWO_DELIVERIES)
def test_two_deliveries_are_refused_and_both_are_named(folder, case):
    fault, *layers = TWO_DELIVERIES[case]
    lay(folder, *layers)
    with pytest.raises(PipelineError, match=fault) as raised:
        find_files(folder)
    for place, _, _ in layers:
        assert str(folder / place) in str(raised.value)


@pytest.mark.parametrize("case", ONE_DELIVERY)
def test_one_delivery_gives_its_latest_files(folder, case):
    lay(folder, *ONE_DELIVERY[case])
    versions = {name: version for _, names, version in ONE_DELIVERY[case] for name in names}
    for file in find_files(folder):
        name = file.table.file
        assert file.place.size == (SAMPLE / name).stat().st_size + versions[name]


@pytest.mark.parametrize("name", ["olist_sellers_dataset (1).csv", "archive.zip"])
def test_a_second_or_unfinished_download_is_not_passed_over(folder, name):
    lay(folder, ("", ALL, 0))
    (folder / name).write_text("new")
    with pytest.raises(PipelineError, match=f"(?s)(?=.*newer).*{re.escape(name)}"):
        find_files(folder)


def test_a_missing_file_of_the_owners_is_not_on_kaggle_or_in_the_sample(project, database):
    sample = shutil.copytree(SAMPLE, project / "data" / "sample")
    with (project / "models" / "sources.yml").open("a") as sources:
        sources.write(
            "      - {name: goal, config: {meta: {file: goal.csv}}, columns: [{name: a}]}"
        )
    result = run_ingest(sample, database, project=project)
    assert_refused(result, "goal.csv is yours")
    assert "kaggle" not in result.stderr
    assert "--data" not in result.stderr + run_ingest(project, database, project=project).stderr


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("sellers", "sellers.csv"),
        ("sellers", "olist_sellers_dataset (1).csv"),
        ("orders", "olist_orders_dataset.xlsx"),
        ("order_items", "Order Items.csv"),
        ("order_payments", "payments.csv.csv"),
    ],
)
def test_a_likely_file_is_named(data, database, table, name):
    (data / CSV_TABLES[table]).rename(data / name)
    with pytest.raises(FileNotFoundError) as raised:
        load_raw(data, database)
    assert f"Is {data / name} meant? It must be a CSV named {CSV_TABLES[table]}" in str(
        raised.value
    )


def test_an_unfinished_download_is_named(folder, database):
    archive = zip_sample(folder / "archive.zip")
    archive.write_bytes(archive.read_bytes()[:-500])
    with pytest.raises(FileNotFoundError, match=r"archive\.zip cannot be read as a zip"):
        load_raw(folder, database)


@pytest.mark.parametrize(
    ("pack", "cause"),
    [
        (lambda text: gzip.compress(text)[:-20], "damaged or cut"),
        (lambda text: text, "damaged or cut"),
        (lambda text: gzip.compress(text + bytes(60_000_000)), "unpacks to over 50,000,000 bytes"),
    ],
    ids=["cut", "not packed", "too large"],
)
def test_a_bad_packed_file_is_refused(folder, database, pack, cause):
    (gzip_sample(folder) / f"{SELLERS}.gz").write_bytes(pack((SAMPLE / SELLERS).read_bytes()))
    with pytest.raises(PipelineError, match=f"{SELLERS}.gz: .*{cause}"):
        load_raw(folder, database)
    assert names_in(database.parent) == []


def test_each_published_load_is_in_the_history(folder, warehouse):
    archive = zip_sample(folder / "archive.zip")
    load_raw(folder, warehouse, accept=["reviews_cover_orders"])
    assert query(
        warehouse,
        "select source_folder, row_count, accepted_checks from raw_meta.load_history "
        "where table_name = 'orders' order by loaded_at_utc",
    ) == [(str(SAMPLE), 299, []), (str(archive), 299, ["reviews_cover_orders"])]
