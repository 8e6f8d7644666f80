"""The generator and the benchmark."""

import re
import sys

import pytest
from commands import assert_succeeded, run
from expected import OLIST_FILES
from support import ROOT, SAMPLE, names_in, posix_only, query


def generate(folder, *arguments):
    return run(sys.executable, ROOT / "scripts" / "generate_data.py", folder, *arguments)


def test_the_same_seed_gives_the_same_files_and_another_seed_others(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert_succeeded(generate(tmp_path / name, "--scale", 0.003, "--seed", seed))
    a, b, c = ([path.read_bytes() for path in sorted((tmp_path / n).iterdir())] for n in "abc")
    assert a == b != c
    orders = OLIST_FILES["orders"]
    assert (tmp_path / "a" / orders).read_bytes() == (SAMPLE / orders).read_bytes()


def test_the_generator_overwrites_nothing(tmp_path):
    (tmp_path / OLIST_FILES["sellers"]).write_text("mine")
    result = generate(tmp_path, "--scale", 0.003)
    assert result.returncode == 1
    assert "already holds" in result.stderr
    assert names_in(tmp_path) == [OLIST_FILES["sellers"]]
    assert (tmp_path / OLIST_FILES["sellers"]).read_text() == "mine"


@pytest.mark.parametrize(
    "trait",
    [
        *(f"fct_orders where {child}_count {n}" for child in ("item", "payment", "review") for n in ("= 0", "> 1")),
        *(f"fct_orders where delivery_status = '{status}'" for status in ("late", "unknown")),
        "fct_orders where customer_order_number > 1",
        "fct_order_items where is_canceled = 1",
        "dim_products where product_category is null",
        "dim_products where product_category = product_category_name",
        "fct_order_reviews where contains(review_comment_message, chr(10))",
        "stg_geolocation where latitude > 5.5",
        "dim_sellers where seller_latitude is null",
    ],
)  # fmt: skip
def test_the_sample_has_the_awkward_traits_of_the_real_data(sample_warehouse, trait):
    assert query(sample_warehouse, f"from {trait}")


@posix_only
def test_the_benchmark_compares_two_pipelines(tmp_path):
    (tmp_path / "refresh.py").write_text("open('olist.duckdb', 'wb').write(bytes(3_000_000))")
    result = run(
        *(sys.executable, ROOT / "scripts" / "benchmark.py", "--data", SAMPLE),
        *("--against", tmp_path, "--runs", 1, "--refresh-only"),
    )
    assert_succeeded(result)
    assert re.search(r"other .* MB peak, 3 MB file\nours is [\d.]+ times", result.stdout), result
    assert names_in(tmp_path) == ["refresh.py"]
