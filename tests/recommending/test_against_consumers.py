"""Our results beside those of the real scorers."""

from dataclasses import replace

import polars as pl
import pytest

from pmml_assoc import OutputEvaluator, OutputField, Recommender, Transactions, read, to_bytes
from tests.samples import (
    CELLS,
    FLAGS,
    MEASURES,
    SETTINGS,
    ids,
    per_transaction,
    some_baskets,
    some_rows,
    tied_model,
)


def output(name, algorithm, rank_by, ascending, **more):
    order = "ascending" if ascending else "descending"
    return OutputField(name, algorithm=algorithm, rank_basis=rank_by, rank_order=order, **more)


@pytest.mark.parametrize("table", [False, True])
def test_the_same_rules_in_the_same_order_as_jpmml(jpmml, table):
    """Each case compares 30 settings on 200 baskets, as a whole list and as a top 3."""
    every = [
        output(str(n), **s, feature="ruleId", rank=0, is_multi_valued=True) for n, s in enumerate(SETTINGS)
    ]
    model = replace(tied_model(11, CELLS + FLAGS, longest=2) if table else tied_model(11), outputs=every)
    baskets = some_rows(12, 200, CELLS + FLAGS) if table else some_baskets(12, 200)
    data = pl.DataFrame(baskets) if table else Transactions.from_baskets(baskets)
    evaluator = jpmml.load(to_bytes(model))
    theirs = [jpmml.evaluate(evaluator, basket if table else {"item": basket}) for basket in baskets]
    for number, setting in enumerate(SETTINGS):
        expected, top = [results[str(number)] for results in theirs], Recommender(model, 3, **setting)
        assert sum(len(fired) > 3 for fired in expected) > 50
        assert per_transaction(Recommender(model, **setting).recommend_all(data), 200) == expected
        assert [ids(top.recommend(basket)) for basket in baskets] == [fired[:3] for fired in expected]


def test_every_output_feature_is_what_jpmml_gives(jpmml):
    outputs = [
        output(
            f"{feature} {rank} {many}",
            **SETTINGS[7 * rank + 1],
            feature=feature,
            rank=rank,
            is_multi_valued=many,
        )
        for feature in ("antecedent", "consequent", "rule", "ruleId", "entityId", *MEASURES)
        for rank, many in ((1, False), (4, False), (2, True), (0, True))
    ]
    model = replace(tied_model(13, rules=40), outputs=outputs)
    ours, theirs = OutputEvaluator(model), jpmml.load(to_bytes(model))
    for basket in some_baskets(14, 30):
        assert ours.evaluate(basket) == jpmml.evaluate(theirs, {"item": basket})


@pytest.mark.parametrize("name", ["jpmml-output", "jpmml-transactional-schema", "rattle-1.3-shopping"])
def test_other_producers_outputs_are_what_jpmml_gives(jpmml, corpus, name):
    path = corpus / "models" / f"{name}.pmml"
    model, ours, theirs = read(path), OutputEvaluator(path), jpmml.load(path)
    for basket in some_baskets(15, 30, [item.value for item in model.items]):
        record = {field.name: basket for field in model.fields if field.usage == "active"}
        assert ours.evaluate(basket) == ours.evaluate(record) == jpmml.evaluate(theirs, record)


def test_another_producers_table_model(jpmml, corpus):
    path = corpus / "models" / "jpmml-categorical-schema.pmml"
    ours, theirs, names = OutputEvaluator(path), jpmml.load(path), [field.name for field in read(path).fields]
    rows = [
        {name: "T" if name in basket else "F" for name in names} for basket in some_baskets(16, 30, names)
    ]
    expected = [jpmml.evaluate(theirs, row) for row in rows]
    assert list(map(ours.evaluate, rows)) == expected
    assert ours.evaluate_all(pl.DataFrame(rows)).drop("transaction").to_dicts() == expected
