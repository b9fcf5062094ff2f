"""Generated models give the same rules as in JPMML: for one row, in a batch, and on Spark."""

import io
from collections import Counter

import numpy as np
import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import DataError, Recommender, Report
from pmml_assoc.data.loading import as_transactions
from pmml_assoc.data.matching import match
from pmml_assoc.data.parts import take_transactions
from tests.data.fields.generated import ROWS, SEEDS, Generator, ids_by_row, ids_for_one, model_of
from tests.peers import PeerError

WHOLE_AGAINST_FRACTION = "Expected integer value, got"
"""JPMML cannot ask whether a whole number equals a fraction. Here the answer is no."""


def frame_of(rows):
    return pl.DataFrame(rows, dict.fromkeys(rows[0], pl.String))


def objections(data, model):
    """The notes that say that JPMML would reject one of the rows."""
    return list(Report(match(data, model).data.notes).only("row-rejected"))


def in_jpmml(jpmml, evaluator, row):
    """The ids of the rules that fire, or else JPMML's error."""
    try:
        return set(jpmml.evaluate(evaluator, row)["ids"])
    except PeerError as error:
        return str(error)


def check_one_model(jpmml, seed):
    """Returns how many rows had each kind of outcome."""
    case = Generator(seed).case(ROWS)
    pmml_assoc.write(model_of(case.fields, case.items), file := io.BytesIO())
    evaluator, model = jpmml.load(file.getvalue()), pmml_assoc.read(file.getvalue())
    assert set(model.fields) == set(case.fields)
    recommender = Recommender(model, algorithm="recommendation")

    scored = []
    for row in case.rows:
        ours, theirs = ids_for_one(recommender, row), in_jpmml(jpmml, evaluator, row)
        assert ours == theirs or isinstance(theirs, str), (seed, row)
        if ours is not None:
            scored.append((row, ours, theirs))
            continue
        with pytest.raises(DataError):
            match(as_transactions(frame_of([row]), model, layout="table"), model)
    if not scored:
        return Counter()

    rows, alone, in_peer = zip(*scored, strict=True)
    data = as_transactions(frame_of(rows), model, layout="table")
    assert ids_by_row(recommender.recommend_all(data), len(rows)) == list(alone), seed
    is_rejected = np.array([isinstance(theirs, str) for theirs in in_peer])
    a_row_of_each_error = {in_peer[row]: row for row in np.flatnonzero(is_rejected)}
    for row in a_row_of_each_error.values():
        is_told = objections(take_transactions(data, np.array([row])), model)
        assert is_told or WHOLE_AGAINST_FRACTION in in_peer[row], (seed, rows[row], in_peer[row])
    # JPMML never looks at an input that it has no use for, but an input with items has one.
    with_items = {item.value.partition("=")[0] for item in case.items}
    needless = objections(take_transactions(data, np.flatnonzero(~is_rejected)), model)
    assert not [note for note in needless if note.details["field"] in with_items], seed
    derived = sum("d" in name.partition("=")[0] for ids in alone for name in ids)
    return Counter(same=(~is_rejected).sum(), rejected=is_rejected.sum(), derived_items=derived)


def test_generated_models_give_the_same_rules_as_in_jpmml(jpmml):
    seen = sum((check_one_model(jpmml, seed) for seed in SEEDS), Counter())
    assert seen["same"] >= 5000
    assert seen["rejected"] >= 500
    assert seen["derived_items"] >= 2 * seen["same"]
