from dataclasses import replace

import pytest

from pmml_assoc import (
    DataError,
    ModelError,
    OutputEvaluator,
    Transactions,
    UsageError,
    diff,
    fill,
    read,
    to_bytes,
    validate,
    with_outputs,
    with_verification,
)
from tests.samples import expected_ids, snacks, tied_model
from tests.support import FIXTURES


def test_the_chosen_output_is_what_gets_evaluated():
    setting = {"algorithm": "recommendation", "rank_by": "lift", "ascending": True}
    model = read(to_bytes(with_outputs(tied_model(1), 4, features=["entityId"], **setting)))
    assert (
        list(OutputEvaluator(model).evaluate(["a", "c"]).values())
        == (expected_ids(model.rules, ["a", "c"], **setting)[:4])
    )


def test_an_output_that_consumers_could_not_evaluate_is_refused():
    with pytest.raises(ModelError, match="fill"):
        with_outputs(snacks(), rank_by="lift")
    for wrong in ({"top": 0}, {"features": ["price"]}, {"features": []}):
        with pytest.raises(UsageError):
            with_outputs(snacks(), **wrong)


def test_records_hold_the_models_items_and_nothing_else_of_the_data():
    samples = Transactions.from_baskets([["secret"], ["Cracker", "secret"], ["Coke"], ["Water"], ["Cracker"]])
    model = with_verification(snacks(), samples, records=2)
    written = to_bytes(model)
    assert b"secret" not in written
    assert read(written) == model
    assert [f.message for f in validate(written).only("verification-replayed")] == [
        "replayed 2 records: 2 of 2 outputs agree"
    ]
    assert with_verification(model, samples).outputs == model.outputs


def test_samples_that_prove_nothing_are_refused():
    with pytest.raises(DataError, match="no rule fires"):
        with_verification(snacks(), Transactions.from_baskets([["Coke"]]))


def test_no_operation_leaves_stale_records():
    model = read(to_bytes(with_verification(FIXTURES / "shop.pmml", FIXTURES / "sales.csv")))
    other = Transactions.from_baskets([[item.value for item in model.items], ["bread"], ["milk"]])
    changed = [
        model.select(min_confidence=0.9),
        replace(model, rules=model.rules[::-1]),
        with_outputs(model, rank_by="lift"),
        fill(model, other, weak="keep"),
    ]
    for each in changed:
        assert b"ModelVerification" not in to_bytes(each)
        assert "verification-removed" in [change.code for change in each.changes]
    for each in (replace(model, name="renamed"), fill(model, FIXTURES / "sales.csv")):
        assert "verification-replayed" in validate(to_bytes(each)).codes


def test_the_default_output_at_4_1_is_rule_ids_and_means_the_same():
    again = read(to_bytes(snacks(), version="4.1"))
    assert [field.feature for field in again.outputs] == ["entityId"] * 3
    assert again == snacks()
    assert again != with_outputs(snacks(), 2)
    assert diff(snacks(), again).codes == {"output-removed"}  # consumers do get less from it


def test_rule_ids_alone_equal_the_default_output_in_every_version():
    shorter = with_outputs(snacks(), features=["entityId"])
    assert shorter == snacks() == read(to_bytes(shorter)) == read(to_bytes(shorter, version="4.1"))
    assert read(to_bytes(shorter)).outputs == shorter.outputs != snacks().outputs
    assert diff(snacks(), shorter).codes == {"output-removed"}
    assert with_outputs(snacks(), features=["entityId", "consequent"]) != snacks()


def test_4_1_keeps_the_outputs_that_a_verification_names():
    written = to_bytes(with_verification(snacks(), Transactions.from_baskets([["Water"]])))
    written = written.replace(
        b"</VerificationFields>", b'<VerificationField field="confidence_1"/></VerificationFields>'
    )
    older = to_bytes(read(written), version="4.1")
    assert read(older).outputs == read(written).outputs
    assert "verification-skipped" not in validate(older).codes
