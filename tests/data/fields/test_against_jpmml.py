"""Generated models give the same rules as in JPMML: for one row, in a batch, and on Spark."""

import io
from collections import Counter

import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import DataError, Recommender, Report
from pmml_assoc.data.loading import as_transactions
from pmml_assoc.data.matching import match
from tests.data.fields.generated import ROWS, SEEDS, Generator, ids_by_row, ids_for_one, model_of
from tests.peers import PeerError

WHOLE_AGAINST_FRACTION = "Expected integer value, got"
"""JPMML cannot ask whether a whole number equals a fraction. Here the answer is no."""


def frame_of(rows):
    return pl.DataFrame(rows, dict.fromkeys(rows[0], pl.String))


def objections(model, rows):
    """The notes that say that JPMML would reject one of the rows."""
    data = as_transactions(frame_of(rows), model, layout="table")
    return list(Report(match(data, model).data.notes).only("row-rejected"))


def in_jpmml(jpmml, evaluator, row):
    try:
        return set(jpmml.evaluate(evaluator, row)["ids"])
    except PeerError as error:
        return error


def check_a_rejected_row(recommender, row, rejection):
    """We say so too, and one row and a batch still agree."""
    alone = ids_for_one(recommender, row)
    if alone is None:
        with pytest.raises(DataError):
            recommender.recommend_all(frame_of([row]), layout="table")
        return
    notes = []
    frames = recommender.frames(frame_of([row]), tell=notes.extend, layout="table")
    assert ids_by_row(pl.concat(frames), 1) == [alone]
    assert any(note.code == "row-rejected" and "row 1" in note.message for note in notes), (row, rejection)


def test_generated_models_give_the_same_rules_as_in_jpmml(jpmml):
    seen = Counter()
    for seed in SEEDS:
        case = Generator(seed).case(ROWS)
        model, file = model_of(case.fields, case.items), io.BytesIO()
        pmml_assoc.write(model, file)
        evaluator, read_back = jpmml.load(file.getvalue()), pmml_assoc.read(file.getvalue())
        assert set(read_back.fields) == set(case.fields)
        recommender = Recommender(read_back, algorithm="recommendation")

        accepted, expected = [], []
        for row in case.rows:
            theirs = in_jpmml(jpmml, evaluator, row)
            if not isinstance(theirs, PeerError):
                assert ids_for_one(recommender, row) == theirs, (seed, row)
                accepted.append(row)
                expected.append(theirs)
            elif WHOLE_AGAINST_FRACTION not in str(theirs):
                check_a_rejected_row(recommender, row, theirs)
                seen["rejected"] += 1
        if accepted:
            table = recommender.recommend_all(frame_of(accepted), layout="table")
            assert ids_by_row(table, len(accepted)) == expected, seed
            # JPMML never looks at an input that it has no use for, but an input with items has one.
            with_items = {item.value.partition("=")[0] for item in case.items}
            assert not [
                note for note in objections(model, accepted) if note.details["field"] in with_items
            ], seed
        seen["same"] += len(accepted)
        seen["derived items"] += sum("d" in name.partition("=")[0] for ids in expected for name in ids)
    assert seen["same"] >= 5000
    assert seen["rejected"] >= 500
    assert seen["derived items"] >= 2 * seen["same"]
