"""Folders and globs give the rows of all their files, once each."""

import gzip

import polars as pl
import pytest

from pmml_assoc import DataError, read_transactions
from tests.data.examples import model_of


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        pl.DataFrame(content).write_parquet(path)
    else:
        path.write_bytes(content)


def test_several_files(tmp_path):
    (tmp_path / "1.csv").write_text("order,item\n1,a\n1,c\n2,b\n")
    (tmp_path / "2.csv").write_text("Title\nITEM,Order\nb,1\n")
    (tmp_path / "_SUCCESS").write_text("done")
    for source in (tmp_path, tmp_path / "*.csv"):
        assert list(read_transactions(source)) == [["a", "b", "c"], ["b"]]
    (tmp_path / "3.csv").write_text("order,sku\n1,a\n")
    with pytest.raises(DataError, match=r"^[^:]*3\.csv: no column 'item'"):
        read_transactions(tmp_path)


def test_a_partitioned_folder_gives_its_keys_as_columns(tmp_path):
    frame = pl.DataFrame({"day": [1, 1, 2], "till": [5, 5, 5], "item": ["a", "b", "a"]})
    frame.write_parquet(tmp_path, partition_by="day")
    assert list(read_transactions(tmp_path, id_column=["day", "till"])) == [["a", "b"], ["a"]]


@pytest.mark.parametrize("first", [b"", b"\n", gzip.compress(b"", mtime=0), b"order_id,items\n"])
def test_an_empty_first_part_settles_nothing(tmp_path, first):
    put(tmp_path / "0.csv", first)
    put(tmp_path / "1.csv", b"order_id,items\n1,\"['a', 'b']\"\n2,['a']\n")
    assert list(read_transactions(tmp_path)) == [["a", "b"], ["a"]]


def test_a_tiny_first_part_does_not_settle_the_separator(tmp_path):
    put(tmp_path / "0.csv", b"tea\n")
    put(tmp_path / "1.csv", b"tea;milk\nmilk;jam;tea\n")
    assert list(read_transactions(tmp_path)) == [["tea"], ["milk", "tea"], ["jam", "milk", "tea"]]


@pytest.mark.parametrize("pattern", ["", "*", "**", "**/*.parquet"])
def test_folders_and_links_are_entered_and_leftovers_are_not(tmp_path, pattern):
    folder = tmp_path / "_sales"
    put(folder / "1.parquet", {"items": [["a"]]})
    put(folder / "2.parquet" / "part.parquet", {"items": [["b"]]})
    put(tmp_path / "elsewhere" / "part.parquet", {"items": [["c"]]})
    put(folder / "_temporary" / "part.parquet", {"items": [["x"]]})
    (folder / "3.parquet").symlink_to(tmp_path / "elsewhere")
    (folder / "4.parquet").symlink_to(folder / "1.parquet")
    data = read_transactions(folder / pattern)
    assert list(data) == [["a"], ["b"], ["c"]]
    assert data.notes[0].message.startswith("read 3 files, but not ")


def test_keys_stay_text_and_parts_may_differ_in_what_is_not_read(tmp_path):
    put(tmp_path / "sku=007" / "p.parquet", {"order_id": pl.Series([1, 2], dtype=pl.Int32)})
    put(tmp_path / "sku=a%2Fb" / "p.parquet", {"order_id": [1.0], "remark": ["late"]})
    for source in (tmp_path, tmp_path / "sku=*"):
        assert list(read_transactions(source)) == [["007", "a/b"], ["007"]]


def test_keys_are_columns_of_csv_files_too(tmp_path):
    put(tmp_path / "till=01" / "p.csv", b"order,item\n1,a\n1,b\n")
    put(tmp_path / "till=1" / "p.csv", b"order,item\n1,a\n")
    assert list(read_transactions(tmp_path, id_column=["till", "order"])) == [["a", "b"], ["a"]]


def test_a_file_may_hold_nothing_but_what_is_not_read(tmp_path):
    for order, item in ("1a", "1b", "2a"):
        put(tmp_path / f"order={order}" / f"item={item}" / "p.parquet", {"price": [2.5]})
    assert list(read_transactions(tmp_path, id_column="order", item_column="item")) == [["a", "b"], ["a"]]


def test_a_key_that_nobody_asked_for_leaves_the_layout_alone(tmp_path):
    for day in "ab":
        put(tmp_path / f"day={day}" / "p.csv", b"V1,V2\nmilk,tea\ntea,\n")
    assert list(read_transactions(tmp_path)) == [["milk", "tea"], ["tea"]] * 2


def test_the_one_header_of_a_file_that_was_cut_up_is_no_basket(tmp_path):
    put(tmp_path / "1.csv", b"Item 1,Item 2\ntea,jam\n")
    put(tmp_path / "2.csv", b"tea,jam\n" * 30)
    assert list(read_transactions(tmp_path)) == [["jam", "tea"]] * 31


def test_what_is_spelt_out_is_not_hidden_and_keeps_its_key(tmp_path):
    put(tmp_path / "till=1" / "_p.parquet", {"order": [1, 1], "item": ["a", "b"]})
    assert list(read_transactions(tmp_path / "till=1" / "_*", id_column=["till", "order"])) == [["a", "b"]]


def test_a_key_does_not_hide_baskets_in_parquet(tmp_path):
    for store in "ab":
        put(tmp_path / "joined" / f"store={store}" / "p.parquet", {"items": ["tea|jam", "tea"]})
        put(tmp_path / "padded" / f"store={store}" / "p.parquet", {"0": ["tea", "tea"], "1": ["jam", None]})
    for folder, model in (("joined", model_of("tea", "jam")), ("padded", None)):
        assert list(read_transactions(tmp_path / folder, model=model)) == [["jam", "tea"], ["tea"]] * 2
