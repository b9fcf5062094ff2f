import pytest

from pmml_assoc import ModelError, OutputEvaluator, OutputField, Transactions
from tests.samples import snacks


def test_every_feature_single_and_multi_valued():
    features = {
        "antecedent": [["Cracker"], ["Cracker", "Water"], ["Water"]],
        "consequent": [["Coke"], ["Nachos"], ["Pear", "Banana"]],
        "predictedValue": [["Coke"], ["Nachos"], ["Pear", "Banana"]],
        "rule": ["{Cracker}->{Coke}", "{Cracker,Water}->{Nachos}", "{Water}->{Pear,Banana}"],
        "ruleId": ["3", "4", "5"],
        "entityId": ["3", "4", "5"],
        "support": [0.5] * 3,
        "confidence": [1.0] * 3,
        "lift": [None] * 3,
    }
    shapes = {
        "second": (2, False),
        "fourth": (4, False),
        "two": (2, True),
        "all": (0, True),
        "nine": (9, True),
    }
    for feature, fired in features.items():
        outputs = [
            OutputField(name, feature=feature, rank=rank, is_multi_valued=many)
            for name, (rank, many) in shapes.items()
        ]
        evaluator = OutputEvaluator(snacks(outputs=outputs))
        expected = {"second": fired[1], "fourth": None, "two": fired[:2], "all": fired, "nine": fired}
        nothing = {"second": None, "fourth": None, "two": [], "all": [], "nine": []}
        assert [evaluator.evaluate(basket) for basket in (["Cracker", "Water"], [])] == [expected, nothing]
        table = evaluator.evaluate_all(Transactions.from_baskets([[], ["Cracker", "Water"]]))
        assert table.to_dicts() == [{"transaction": 1, **nothing}, {"transaction": 2, **expected}]


def test_any_name_will_do_for_a_field():
    evaluator = OutputEvaluator(
        snacks(outputs=[OutputField("transaction"), OutputField("^.*$"), OutputField("*")])
    )
    table = evaluator.evaluate_all(Transactions.from_baskets([["Cracker"]]))
    assert table.to_dicts() == [
        {"transaction_": 1, "transaction": ["Water"], "^.*$": ["Water"], "*": ["Water"]}
    ]


def test_other_features_are_left_out_and_named():
    evaluator = OutputEvaluator(
        snacks(outputs=[OutputField("a", feature="transformedValue"), OutputField("b")])
    )
    assert evaluator.evaluate(["Cracker"]) == {"b": ["Water"]}
    assert [finding.code for finding in evaluator.notes] == ["output-skipped"]


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([], "no OutputField"),
        ([OutputField("a"), OutputField("a")], "two OutputFields"),
        ([OutputField("a", rank=0)], "no rank 0"),
        ([OutputField("a", rank_order="up")], "rankOrder"),
        ([OutputField("a", algorithm="best")], "algorithm"),
        ([OutputField("a", rank_basis="lift")], "fill"),
    ],
)
def test_outputs_that_mean_nothing_are_refused(outputs, message):
    with pytest.raises(ModelError, match=message):
        OutputEvaluator(snacks(outputs=outputs))
