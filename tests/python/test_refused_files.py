"""A file whose shape is wrong is refused with its cause, and no raw table changes."""

import pathlib
import re

import pytest
from commands import assert_refused, assert_succeeded, refresh, run_ingest
from expected import OLIST_FILES
from projects import declare
from support import edited, names_in, replace_in

from ingest import load_raw
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading import table

pytestmark = pytest.mark.quick

HEADER = b"seller_id,seller_zip_code_prefix,seller_city,seller_state\n"
ROW = b"a1,01000,santos,SP\n"
TWO_LINE_ROW = b'a2,01000,"santos\ncentro",SP\n'
DAMAGED = {
    "empty": (b"", "the file is empty"),
    "LFS pointer": (b"version https://git-lfs.github.com/spec/v1\nsize 1\n", "Git LFS pointer"),
    "missing column": (HEADER.replace(b"seller_id", b"id") + ROW, "lacks the column seller_id. Add seller_id, or"),
    "missing optional column": (HEADER.replace(b"seller_city", b"city") + ROW, "lacks the column seller_city. The values .* are optional, so an empty column"),
    "misspelt column": (HEADER.replace(b"seller_city", b"seler city") + ROW, 'Is "seler city" meant for seller_city'),
    "another file": (b"product_category_name,product_category_name_english\na,b\n", "columns of product_category_name_translation.csv. Were the two files swapped"),
    "short row": (HEADER + b"a3,010\n" + ROW, r"before the column seller_city\.\n    line 2.*$"),
    "footer": (HEADER + ROW + b"Fonte: IBGE\n", r"stops before.*\n.*\nIf line 3 is a footer, delete it"),
    "footer of two lines": (HEADER + ROW + b"\nFonte: IBGE, 2018\nNotas\n\n", r"(?s:.*)If line 4 is a footer, delete it"),
    "backslash quotes": (HEADER + ROW + b'a3,01000,"o \\"velho\\" porto",SP\n', r'escaped as \\".*with ""\.\n    line 3'),
    "shift into a blank named column": (HEADER[:-1] + b",note\n" + (ROW[:-1] + b",\n") * 2 + b"a3,01000,a, b,SP,\n", "more fields than the file's other rows.*\n    line 4"),
    "shift into a spare column": (HEADER[:-1] + b",\n" + ROW * 2 + b"a3,01000,a, b,SP\n", "more fields than the header names.*\n    line 4"),
    "shift in a file that Excel padded": (HEADER[:-1] + b",\n" + ROW[:-1] + b",\na3,01000,a, b,SP\n", "more fields than the header names.*\n    line 3"),
    "one more blank field": (HEADER + ROW * 2 + ROW[:-1] + b",\n", "more fields than the file's other rows.*\n    line 4"),
    "one less blank field": (HEADER + (ROW[:-1] + b",\n") * 2 + ROW, "fewer fields than the file's other rows.*\n    line 4"),
    "windows-1252 after extra columns": (b",a,b," + HEADER + b"1,x,x,a3,01000,s\xe3o paulo,SP\n", "not UTF-8.*\n    line 2"),
    "windows-1252 in a wrapped name": (HEADER[:-1] + b',"pre\xe7o\nunit"\n' + ROW[:-1] + b",1\n", "not UTF-8"),
    "windows-1252 header": (HEADER[:-1] + b",pre\xe7o\n" + ROW[:-1] + b",1\n", "line 1: the text is not UTF-8"),
    "NULs in the last value": (HEADER + ROW + b"a3,01000,santos,S" + bytes(50), "not UTF-8.*\n    line 3"),
    "repeated column": (b"SELLER_ID," + HEADER + b"x," + ROW, "more than one column is named seller_id"),
    "no header": (ROW, "no header in the first"),
    "pipes": ((HEADER + ROW).replace(b",", b"|"), "commas, semicolons or tabs"),
    "cut in a row": (HEADER + TWO_LINE_ROW + b"a3,010", "before the column seller_city.*\n    line 4"),
    "open quote": (HEADER + ROW + b'a3,01000,"santos,SP\n' + ROW, r"a quote stays open\.\n    line 3"),
    "open quote in a large file": (HEADER + b'a3,01000,santos,"SP\n' + ROW * 500_000, "a quote stays open.*\n    line 2"),
    "open quote at the end of a large file": (HEADER + ROW * 500_000 + b'a3,0,santos,"S', "a quote stays open.*\n    line 500002"),
    "unquoted comma": (HEADER + b"a3,01000,santos, centro,SP\n" * 5, "5 rows: more fields than the header"),
    "windows-1252": (HEADER + TWO_LINE_ROW + b"a3,01000,s\xe3o paulo,SP\n", 'not UTF-8.*"CSV UTF-8".*\n    line 4'),
    "UTF-16": ((HEADER + ROW).decode().encode("utf-16"), 'line 1: the text is not UTF-8.*"CSV UTF-8"'),
    "long row": (HEADER + ROW + b"x" * 5_000_000, "longer than 2,000,000 bytes.*\n    line 3"),
    "cut across two buffers": (HEADER + ROW * 210_523 + b"a3,01000,san", "cut short"),
    "unfinished download": (HEADER + ROW + bytes(9_000_000), "longer than 2,000,000 bytes"),
    "long preamble": (b"title\n" * 20_000 + HEADER + ROW, "first 65,536 characters"),
    "no line end at all": (b"x" * 5_000_000, "first 65,536 characters"),
}  # fmt: skip


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_file_is_refused(data, warehouse, damage):
    content, cause = DAMAGED[damage]
    (data / OLIST_FILES["sellers"]).write_bytes(content)
    before = warehouse.read_bytes()
    with pytest.raises(PipelineError, match=f"^{re.escape(OLIST_FILES['sellers'])}.*{cause}"):
        load_raw(data, warehouse)
    assert warehouse.read_bytes() == before
    assert names_in(warehouse.parent) == ["olist.duckdb"]


def test_a_refresh_reports_all_damaged_files_at_once(project, data, warehouse):
    (data / OLIST_FILES["orders"]).write_bytes(b"")
    (data / OLIST_FILES["sellers"]).write_bytes(HEADER + b"a,1,s\xe3o,SP\nb,1")
    assert_refused(
        refresh(data, warehouse, project=project), "the file is empty", "not UTF-8", "cut short"
    )


@pytest.mark.small_project
def test_a_declared_name_in_windows_1252_is_not_called_missing(project, data, database):
    (data / "goals.csv").write_bytes("Mês;Meta\n2018-01;5\n".encode("cp1252"))
    declare(project, "goals", {"Mês": "date", "Meta": "money"})
    result = run_ingest(data, database, project=project)
    assert_refused(result, "goals.csv, line 1: the text is not UTF-8")


def test_a_file_that_another_program_holds_is_named(data, database, monkeypatch):
    real_open = pathlib.Path.open

    def open_as_on_windows(path, *arguments, **options):
        if path.name == OLIST_FILES["orders"]:
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(pathlib.Path, "open", open_as_on_windows)
    with pytest.raises(PipelineError, match=f"{OLIST_FILES['orders']}.*If Excel"):
        load_raw(data, database)


def test_a_file_that_is_still_being_written_is_refused(data, database, monkeypatch):
    find_header = table.find_header

    def find_header_while_it_grows(path, declared):
        if path.name == OLIST_FILES["sellers"]:
            path.write_bytes(path.read_bytes() + ROW)
        return find_header(path, declared)

    monkeypatch.setattr(table, "find_header", find_header_while_it_grows)
    with pytest.raises(PipelineError, match="changed while it was read"):
        load_raw(data, database)


@pytest.mark.parametrize(
    ("name", "column", "written", "is_offered"),
    [
        ("customers", "customer_state", "customer_name", False),
        ("products", "product_length_cm", "product_volume_cm", False),
        ("products", "product_weight_g", "product_weight_kg", False),
        ("products", "product_length_cm", "product_lenght_cm", True),
        ("customers", "customer_state", "CustomerState", True),
        ("customers", "customer_state", "costumer_state", True),
    ],
)
def test_only_a_misspelling_is_offered(data, database, name, column, written, is_offered):
    replace_in(data / OLIST_FILES[name], column, written)
    with pytest.raises(PipelineError, match=f"lacks the column {column}") as raised:
        load_raw(data, database)
    assert (written in str(raised.value)) == is_offered


def test_an_empty_column_does_for_one_that_is_not_required(project, data, warehouse):
    with edited(data, "products") as products:
        for product in products:
            del product["product_photos_qty"]
    assert_refused(
        refresh(data, warehouse, project=project),
        "product_photos_qty are optional, so an empty column",
    )
    with edited(data, "products") as products:
        products[0]["product_photos_qty"] = ""
    assert_succeeded(refresh(data, warehouse, project=project))
