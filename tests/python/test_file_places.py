"""The files are found where people keep them."""

import gzip
import shutil
import sys
import zipfile

import pytest
from support import ROOT, SAMPLE, STAGING, contents, names_in, query, run

from ingest import CSV_TABLES, load_raw
from olist_pipeline.errors import CsvError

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


def test_two_equal_candidates_are_refused(folder, database):
    for name in ("archive.zip", "archive (1).zip"):
        zip_sample(folder / name)
    with pytest.raises(CsvError, match=r"more than one place:\n.*archive \(1\).zip\n.*archive.zip"):
        load_raw(folder, database)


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
    with pytest.raises(CsvError, match=f"{SELLERS}.gz: .*{cause}"):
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
