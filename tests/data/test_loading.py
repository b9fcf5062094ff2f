"""Batches hold the same transactions as the whole."""

import pickle
import random
import tempfile

import polars as pl
import pytest

from pmml_assoc.data import grouping, loading
from pmml_assoc.data.layout.choice import decide
from pmml_assoc.data.loading import batches
from pmml_assoc.data.options import ReadOptions
from pmml_assoc.data.sources import parts, text
from pmml_assoc.runtime import progress

RANDOM = random.Random(0)
BASKETS = {str(id): sorted(RANDOM.sample("abcdefg", RANDOM.randrange(1, 5))) for id in range(600)}
ROWS = [(id, item) for id, basket in BASKETS.items() for item in basket]
RANDOM.shuffle(ROWS)
LONG = pl.DataFrame([*ROWS, ("600", None), (" 7.0", BASKETS["7"][0])], ["order", "item"], orient="row")


@pytest.fixture(autouse=True)
def little_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "BATCH", 500)
    monkeypatch.setattr(text, "BLOCK", 1024)
    monkeypatch.setattr(parts, "CELLS_AT_ONCE", 1)
    monkeypatch.setattr(grouping, "PARTITIONS", 16)
    (tmp_path / "_temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "_temp"))


@pytest.mark.parametrize("write", ["write_csv", "write_parquet", "write_ndjson"])
def test_scattered_rows_are_grouped_across_files(write, tmp_path):
    for number, part in enumerate(LONG.iter_slices(700)):
        getattr(part, write)(tmp_path / f"part-{number}")
    parts = list(batches(tmp_path))
    assert len(parts) > 2
    found = [pair for part in parts for pair in zip(part.ids, part, strict=True)]
    assert sorted(found) == sorted({**BASKETS, "600": []}.items())
    assert not list((tmp_path / "_temp").iterdir())


def test_baskets_keep_their_order_and_each_note_comes_once():
    heard = []
    token = progress.listener.set(lambda task, done, total: heard.append(done))
    parts = list(batches("\n\n".join(",".join([*b, "é"]) for b in BASKETS.values()).encode("cp1252")))
    progress.listener.reset(token)
    assert len(parts) > 2
    assert [basket[:-1] for part in parts for basket in part] == list(BASKETS.values())
    notes = [note for part in parts for note in part.notes]
    assert [note.code for note in notes] == ["encoding-guessed", "blank-rows"]
    assert "599" in notes[1].message
    assert heard[-1] == 600


def test_data_in_memory_is_one_batch():
    assert [len(part) for part in batches(LONG)] == [601]


def test_a_reading_is_decided_once_and_applied_anywhere():
    frame = pl.DataFrame({"bruises": ["t", "f", "t"], "odor": ["n", "p", "f"], "cap": ["x", "x", "f"]})
    reading = pickle.loads(pickle.dumps(decide(parts.Frame(frame), ReadOptions())))
    assert list(reading.apply(frame[2:])) == [["bruises=t", "cap=f", "odor=f"]]
    assert len(reading.apply(frame.clear())) == 0


def test_a_number_has_one_spelling_in_all_batches():
    found = list(batches(("5,tea\ntea\n" * 300 + "5.0,tea\ntea\n" * 300).encode()))
    assert len(found) > 2
    assert {item for part in found for item in part.items["value"]} == {"5", "tea"}
