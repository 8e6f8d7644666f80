"""The files are found where people keep them."""

import gzip
import re
import shutil
import zipfile

import pytest
from commands import assert_refused, assert_succeeded, run_ingest
from expected import OLIST_FILES
from projects import declare
from support import SAMPLE, STAGING, contents, names_in, query, write

from ingest import load_raw
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading.locate import find_files
from olist_pipeline.reading.places import list_places

pytestmark = pytest.mark.quick

SELLERS = OLIST_FILES["sellers"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads"


def zip_sample(path, prefix=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in OLIST_FILES.values():
            archive.write(SAMPLE / name, prefix + name)
    return path


def gzip_sample(folder):
    for name in OLIST_FILES.values():
        (folder / f"{name}.gz").write_bytes(gzip.compress((SAMPLE / name).read_bytes()))
    return folder


PLACES = {
    "a zip in the folder": lambda folder: zip_sample(folder / "archive.zip").parent,
    "a zip by name": lambda folder: zip_sample(folder / "brazilian-ecommerce"),
    "a zip of a folder": lambda folder: zip_sample(folder / "A.ZIP", "olist/raw/").parent,
    "a zip that points outside": lambda folder: zip_sample(folder / "a.zip", "../../").parent,
    "gzipped": gzip_sample,
    "one folder down": lambda folder: shutil.copytree(SAMPLE, folder / "archive [1]").parent,
    "two folders down": lambda folder: shutil.copytree(SAMPLE, folder / "2018" / "june").parents[1],
}


@pytest.mark.parametrize("place", PLACES)
def test_the_files_are_read_and_nothing_else_is_written(folder, emptied, sample_warehouse, place):
    data = PLACES[place](folder)
    before = sorted(folder.parent.rglob("*"))
    load_raw(data, emptied)
    assert contents(emptied, STAGING) == contents(sample_warehouse, STAGING)
    assert sorted(folder.parent.rglob("*")) == before


def test_the_run_says_where_it_read(project, folder, database):
    archive = zip_sample(folder / "archive.zip")
    result = run_ingest(folder, database, project=project)
    assert (result.returncode, result.stdout.splitlines()[0]) == (0, f"Reading {archive}")


ALL = list(OLIST_FILES.values())
ITEMS, GEOLOCATION = OLIST_FILES["order_items"], OLIST_FILES["geolocation"]


def lay(folder, *layers):
    """Each layer is a place, some files and their version."""
    for place, names, version in layers:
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


def without(name):
    return [other for other in ALL if other != name]


TWO_DELIVERIES = {
    "a zip, other files in old/": ("copies", ("old", ALL, 0), ("archive.zip", ALL, 1)),
    "a zip, other files loose": ("copies", ("", ALL, 0), ("archive.zip", ALL, 1)),
    "a file corrected beside its zip": ("copies", ("archive.zip", ALL, 0), ("", [ITEMS], 1)),
    "a folder, other files loose": ("copies", ("", ALL, 0), ("june", ALL, 1)),
    "two folders down": ("copies", ("", ALL, 0), ("2018/june", ALL, 1)),
    "a zip two folders down": ("copies", ("", ALL, 0), ("2018/june/a.zip", ALL, 1)),
    "two zips": ("copies", ("archive.zip", ALL, 0), ("archive (1).zip", ALL, 1)),
    "a missing file, a whole backup": ("copies", ("backup", ALL, 0), ("", without(ITEMS), 1)),
    "a missing file, the old zip": ("copies", ("archive.zip", ALL, 0), ("", without(ITEMS), 1)),
    "a missing file that a backup has": ("mixed", ("backup", [ITEMS], 0), ("", without(ITEMS), 0)),
    "and two folders down": ("mixed", ("a/b", [ITEMS], 0), ("a", without(ITEMS), 0)),
    "half here, half below": ("mixed", ("backup", ALL[:5], 0), ("", ALL[5:], 1)),
}
ONE_DELIVERY = {
    "a zip, and its files": (("archive.zip", ALL, 0), ("", ALL, 0)),
    "a zip, and its folder": (("archive", ALL, 0), ("archive.zip", ALL, 0)),
    "a zip, and some of its files": (("some", ALL[:3], 0), ("archive.zip", ALL, 0)),
    "a folder, and some of its files above": (("archive", ALL, 0), ("", ALL[:5], 0)),
    "one large file zipped": (("", without(GEOLOCATION), 0), ("geo.zip", [GEOLOCATION], 0)),
    "and unpacked by Explorer": (("", without(GEOLOCATION), 0), (GEOLOCATION, [GEOLOCATION], 0)),
    "each unpacked by Explorer": tuple((f"june/{name}", [name], 0) for name in ALL),
    "the same zip twice": (("archive.zip", ALL, 0), ("archive (1).zip", ALL, 0)),
    "an old delivery in a hidden folder": ((".old", ALL, 1), ("", ALL, 0)),
}


@pytest.mark.parametrize("case", TWO_DELIVERIES)
def test_two_deliveries_are_refused_and_both_are_named(folder, case):
    fault, *layers = TWO_DELIVERIES[case]
    lay(folder, *layers)
    with pytest.raises(
        PipelineError, match=f"(?si){fault}.*move .* out of the data folder"
    ) as raised:
        find_files(folder)
    for place, _, _ in layers:
        assert str(folder / place) in str(raised.value)


@pytest.mark.parametrize("case", ONE_DELIVERY)
def test_one_delivery_is_read(folder, case):
    lay(folder, *ONE_DELIVERY[case])
    sizes = {
        file.table.file: file.place.size for file in find_files(folder) if file.table.is_on_kaggle
    }
    assert sizes == {name: (SAMPLE / name).stat().st_size for name in ALL}


@pytest.mark.parametrize(
    "name",
    [
        *("{} (1).csv", "{}(2).CSV", "{}.csv.gz", "{} (1).csv.gz", "{}.csv (1).gz"),
        *("{} 2.csv", "{}-2.csv", "{}_2018-06-30.csv", "{}[1].csv", "{}.2.csv", "{}.csv.1"),
    ],
)
def test_a_second_download_must_be_identical(folder, name):
    lay(folder, ("", ALL, 0))
    copy = folder / name.format(SELLERS.removesuffix(".csv"))
    content = (SAMPLE / SELLERS).read_bytes()
    pack = gzip.compress if name.endswith(".gz") else bytes
    copy.write_bytes(pack(content[:99]) + pack(content[99:]))
    assert copy not in [file.place.path for file in find_files(folder)]

    copy.write_bytes(pack(content.replace(b",SP", b",RJ", 1)))
    with pytest.raises(PipelineError, match=f"(?s)different copies.*{re.escape(copy.name)}"):
        find_files(folder)


def test_a_declared_file_or_a_name_with_more_letters_is_not_a_copy(project, data, database):
    for name in ("goals", "goals_2018"):
        declare(project, name, {"goal": "text"})
        write(data / f"{name}.csv", f"goal\n{name}\n")
    shutil.copy(data / "goals_2018.csv", data / "goals_2018 (1).csv")
    for ending in ("_cleaned.csv", "_é.csv", ".xlsx"):
        write(data / SELLERS.replace(".csv", ending), "something else")
    assert_succeeded(run_ingest(data, database, project=project))

    write(data / "goals_2019.csv", "goal\nnot declared\n")
    assert_refused(run_ingest(data, database, project=project), "copies of goals.csv", "goals_2019")


def test_an_unfinished_download_is_not_passed_over(folder):
    (folder / "archive.zip").write_text("cut")
    lay(folder, ("", ALL, 0))
    with pytest.raises(PipelineError, match=r"archive\.zip cannot be read as a zip"):
        find_files(folder)


@pytest.mark.parametrize(
    "beside", [without(SELLERS), ALL], ids=["missing", "an older one is there"]
)
def test_a_folder_of_parts_is_called_what_it_is(folder, beside):
    lay(folder, ("", beside, 0))
    parts = folder / "spark" / SELLERS
    parts.mkdir(parents=True)
    shutil.copy(SAMPLE / SELLERS, parts / "part-00000.csv")
    with pytest.raises(PipelineError, match=f"{re.escape(str(parts))} is a folder") as raised:
        find_files(folder)
    assert "Download" not in str(raised.value)


def test_a_missing_file_of_the_owners_is_not_on_kaggle_or_in_the_sample(project, database):
    sample = shutil.copytree(SAMPLE, project / "data" / "sample")
    declare(project, "goal", {"a": "text"})
    result = run_ingest(sample, database, project=project)
    assert_refused(result, "goal.csv is your own file")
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
    (data / OLIST_FILES[table]).rename(data / name)
    with pytest.raises(FileNotFoundError) as raised:
        load_raw(data, database)
    assert f"Is {data / name} meant? It must be a CSV named {OLIST_FILES[table]}" in str(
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


@pytest.mark.parametrize("method", ["STORED", "DEFLATED", "BZIP2", "LZMA"])
def test_whichever_byte_of_a_zip_is_damaged_the_message_names_it(folder, tmp_path, method):
    archive, content = folder / "archive.zip", b"seller_id\n" + b"a1\n" * 30
    with zipfile.ZipFile(archive, "w", getattr(zipfile, f"ZIP_{method}")) as packing:
        packing.writestr("données/sellers.csv", content)
    sound, messages = archive.read_bytes(), []
    for position in range(len(sound)):
        archive.write_bytes(sound[:position] + b"\xff" + sound[position + 1 :])
        listing = list_places(folder, set(), set())
        messages += listing.unreadable
        for place in listing.places[1:]:
            try:
                assert place.unpack(tmp_path / "unpacked").read_bytes() == content
            except PipelineError as error:
                messages.append(str(error))
    assert all(str(archive) in message for message in messages)
    assert any("cannot be read as a zip ('utf-8' codec" in message for message in messages)
    assert any("damaged or cut" in message for message in messages)


def test_each_published_load_is_in_the_history(folder, warehouse):
    archive = zip_sample(folder / "archive.zip")
    load_raw(folder, warehouse, accept=["reviews_cover_orders"])
    assert query(
        warehouse,
        "select source_folder, row_count, accepted_checks from raw_meta.load_history "
        "where table_name = 'orders' order by loaded_at_utc",
    ) == [(str(SAMPLE), 299, []), (str(archive), 299, ["reviews_cover_orders"])]
