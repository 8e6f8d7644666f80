"""A load has every row of its file, or fails, whatever happens where DuckDB's buffers meet."""

import csv
import io
from itertools import product

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olist_pipeline.declaration import Table
from olist_pipeline.errors import PipelineError
from olist_pipeline.reading import table
from olist_pipeline.reading.locate import InputFile
from olist_pipeline.reading.places import Place

TABLE = Table("t", "t.csv", dict.fromkeys("abc", "text"), required={"a"})
ODD_ROWS = [
    *("x,y,z\r", "x,y,z\n", "x,y,z\r\n", "x,y,z\r\r\n", "\n", "\r\n", ",,\n", "x,y,z", "x,y,", "x,y", "x"),
    *('x,"y\nz",""""\n', 'x,"y,\r\n\r\n",z\r\n', 'x,"y\rz",z\n', 'x,y"z,w\n', 'x,"y', "x,y,z,\n", "x,y,z,w\r\n"),
]  # fmt: skip


def load(folder, text, threads=1):
    (folder / "t.csv").write_bytes(text.encode())
    with duckdb.connect(config={"threads": threads}) as connection:
        connection.execute("create schema raw")
        size = table.load_file(connection, InputFile(TABLE, Place(folder / "t.csv")), folder)
        rows = connection.execute("from raw.t").fetchall()
    assert size.rows == len(rows)
    return [[value or "" for value in row] for row in rows]


def rows_in(text):
    """None if the text is not CSV with three fields to a row."""
    try:
        rows = [row for row in csv.reader(io.StringIO(text, newline=""), strict=True) if any(row)]
    except csv.Error:
        return None
    return rows[1:] if {len(row) for row in rows} == {3} else None


def around_boundary(boundary, line_end, before, odd_rows, rows_after):
    """The odd rows start `before` bytes ahead of the boundary."""
    text, plain = f"a,b,c{line_end}", f"{'p' * (boundary // 40)},q,r{line_end}"
    text += plain * ((boundary - before - len(text)) // len(plain) - 1)
    text += f",q,r{line_end}".rjust(boundary - before - len(text), "p")
    return text + "".join(odd_rows) + f"s,t,u{line_end}" * rows_after


@settings(max_examples=250)
@given(
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(0, 16),
    st.lists(st.sampled_from(ODD_ROWS), min_size=1, max_size=2),
    st.sampled_from([0, 4, 900]),
    st.sampled_from([1, 4]),
)
@example("\r\n", 3, ["x,y,z\r"], 900, 1)
def test_odd_rows_at_a_boundary(tmp_path_factory, line_end, before, odd_rows, rows_after, threads):
    text = around_boundary(2000, line_end, before, odd_rows, rows_after)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "BUFFER_BYTES", 2000)
        patch.setattr(table, "MAX_ROW_BYTES", 1000)
        try:
            loaded = load(tmp_path_factory.getbasetemp(), text, threads)
        except PipelineError:
            loaded = None
    assert loaded == rows_in(text)


def test_a_lone_cr_at_the_real_boundary_loses_no_row(tmp_path):
    text = around_boundary(table.BUFFER_BYTES, "\r\n", 3, ["x,y,z\r"], 1000)
    assert load(tmp_path, text) == rows_in(text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("tail", [0, 1, 3])
def test_a_sound_file_is_proved_without_the_slow_reader(tmp_path, monkeypatch, line_end, tail):
    monkeypatch.delattr(table, "write_tidy_copy")
    text = line_end.join(["title", "a,b,c", '1,"x,\r\n\ny",', "2,é,z"]) + line_end * tail
    assert load(tmp_path, text) == [["1", "x,\r\n\ny", ""], ["2", "é", "z"]]


@pytest.mark.parametrize(
    ("header", "days_without_value", "blank_fields"),
    [
        *product(["a;b;c;", "a;b;c"], [1], [";;", "; ; ", ";;;;"]),
        *product(["a;b;c;"], [50], [";;", "; ; "]),
    ],
)
def test_a_row_with_only_its_first_value_may_have_another_length(
    tmp_path, header, days_without_value, blank_fields
):
    lines = [header, *[f"06/01{blank_fields}"] * days_without_value, "08/01;3,24;1;", "09/01;;2;"]
    rows = [[value.strip() for value in row] for row in load(tmp_path, "\r\n".join(lines))]
    assert rows == [["06/01", "", ""]] * days_without_value + [
        ["08/01", "3,24", "1"],
        ["09/01", "", "2"],
    ]


@pytest.mark.parametrize("end", ["", ","])
def test_an_unquoted_decimal_comma_among_rows_with_only_a_first_value_is_refused(tmp_path, end):
    lines = ["a,b,c", "v,,", "w,,", "x,2,5,", "y,,", "z,,"]
    with pytest.raises(PipelineError, match=r"(?s)more fields than the file's other rows.*line 4"):
        load(tmp_path, "".join(f"{line}{end}\n" for line in lines))


@pytest.mark.parametrize("row", ["06/01;", "06/01", "06/01;3;", ";3;", "06/01;;3"])
def test_any_other_short_row_is_refused(tmp_path, row):
    with pytest.raises(PipelineError, match="line 4"):
        load(tmp_path, f"a;b;c;\n04/01;1;2;\n05/01;1;2;\n{row}\n")
