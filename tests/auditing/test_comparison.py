import re
from dataclasses import replace

import pytest

from pmml_assoc import AssociationModel, AssociationRule, DataError, ItemSet, read, verify
from tests.support import FIXTURES

SHOP, SALES = FIXTURES / "shop.pmml", FIXTURES / "sales.csv"
TRUE_MODELS = [
    ("spss-clementine10-shopping", "Shopping.csv", 939),
    ("ibm-db2im9-shopping", "Shopping.csv", 939),
    ("rattle-1.3-shopping", "Shopping.csv", 939),
    ("gen-rpmml-2.6.0-groceries-rules", "groceries.csv", 9835),
    ("gen-rpmml-2.6.0-groceries-itemsets", "groceries.csv", 9835),
]


def one_rule(n, minimum_support=0, **measures):
    return AssociationModel(
        [AssociationRule(["a"], ["b"], **measures)], number_of_transactions=n, minimum_support=minimum_support
    )


def data(n, both):
    return [["a", "b"]] * both + [["c"]] * (n - both)


@pytest.mark.parametrize("file", ["sales.csv", "baskets.csv", "table.csv"])
def test_a_pass_says_what_it_proved(file):
    report = verify(SHOP, FIXTURES / file, strict=True)
    assert report.ok
    assert report.only("data-used").findings[0].details["n"] == 20
    proof = report.only("checked").findings[0].details
    assert (proof["checked"]["affinity"], proof["checked"]["itemset support"]) == (12, 12)
    assert proof["absent"]["maxNumberOfItemsPerTA"] == 1


def test_the_summary_says_what_was_checked_on_how_many_rows():
    rules = [AssociationRule(["a"], ["b"], 0.5, 1.0, 2.0), AssociationRule(["b"], ["a"], 0.5, 1.0)]
    model = AssociationModel(rules, number_of_transactions=4)
    (summary,) = verify(model, data(4, 2)).only("checked")
    assert summary.hint is None
    assert summary.message == (
        "checked support and confidence on all 2 rules; lift on 1 of 2 rules; "
        "the model's numberOfTransactions and numberOfItems. The numbers that agree are exact. "
        "The model stores no leverage, affinity, itemset support, "
        "maxNumberOfItemsPerTA or avgNumberOfItemsPerTA. "
        "Completeness was not checked; complete=True does that"
    )
    (summary,) = verify(model, data(4, 2), tolerance=0.01).only("checked")
    assert "A difference of up to 0.01 was allowed" in summary.message


def test_a_disagreement_has_its_place_values_and_counts():
    (finding,) = verify(FIXTURES / "vendor.pmml", SALES).only("error").findings
    assert (finding.code, finding.line) == ("wrong-lift", 29)
    assert finding.details == {
        "measure": "lift",
        "stored": 2.0,
        "recomputed": 16 / 9,
        "count": 4,
        "antecedent_count": 5,
        "consequent_count": 9,
        "n": 20,
    }


def test_a_tolerance_replaces_the_printed_digits():
    assert verify(FIXTURES / "vendor.pmml", SALES, tolerance=0.3)
    assert verify(one_rule(3, support=0.333), data(3, 1))
    assert not verify(one_rule(3, support=0.333), data(3, 1), tolerance=1e-6)


def test_coarse_digits():
    assert "wrong-support" in verify(one_rule(100, support=0.5), data(100, 46)).codes
    rounded = verify(one_rule(1000, support=0.46), data(1000, 461))
    assert rounded.ok
    assert "coarse-digits" in rounded.codes
    assert verify(one_rule(1000, support=0.46), data(1000, 460), strict=True)


def test_zero_never_agrees_with_a_count():
    rules = [AssociationRule(["a"], ["b"], 0.0), AssociationRule([], ["c"], 0.99)]
    assert (
        verify(AssociationModel(rules), data(1000, 1)).only("wrong-support").findings[0].details["stored"]
        == 0
    )


def test_a_number_that_the_data_leaves_undefined_is_wrong():
    report = verify(one_rule(2, support=0, confidence=0.5), [["b"], ["c"]])
    assert report.only("wrong-confidence").findings[0].details["recomputed"] is None


@pytest.mark.parametrize(
    ("attribute", "true", "false"),
    [
        ("number_of_data_items", 8, 9),
        ("max_number_of_items_per_transaction", 4, 5),
        ("avg_number_of_items_per_transaction", 2.55, 2.56),
    ],
)
def test_attributes(attribute, true, false):
    shop = read(SHOP)
    assert verify(replace(shop, **{attribute: true}), SALES)
    assert verify(replace(shop, **{attribute: false}), SALES).only("error").codes == {"wrong-attribute"}


def test_thresholds():
    shop = read(SHOP)
    assert verify(replace(shop, minimum_confidence=0.601), SALES).only("error").codes == {"below-threshold"}
    assert not verify(replace(shop, minimum_support=0.16), SALES)
    spss_like = verify(replace(shop.select(max_length=2), minimum_support=0.2), SALES)
    assert (spss_like.ok, spss_like.only("warning").codes >= {"antecedent-support"}) == (True, True)


def test_rules_that_weaken_on_other_data_are_not_put_down_to_spss():
    report = verify(one_rule(4, support=0.5, minimum_support=0.5), [["a", "b"], ["a"], ["a"], ["b"]])
    assert report.codes & {"below-threshold", "antecedent-support"} == {"below-threshold"}


def test_an_unreadable_number_does_not_pass_as_absent():
    assert not verify(SHOP.read_bytes().replace(b'lift="1.75"', b'lift="NaN"', 1), SALES)


def test_another_data_set_is_said_first():
    assert verify(SHOP, [["bread", "butter"], ["tea"]]).findings[0].code == "different-data"


def test_unrelated_data_is_an_error_about_the_data():
    with pytest.raises(DataError):
        verify(SHOP, [["nuts"], ["bolts"]])


def test_a_model_without_numbers_proves_nothing():
    model = AssociationModel(itemsets=[ItemSet(["a"])])
    assert "nothing-checked" in verify(model, data(2, 1)).codes


@pytest.mark.parametrize(("model", "file", "n"), TRUE_MODELS)
def test_vendors_files_pass_until_one_basket_moves(run, corpus, tmp_path, model, file, n):
    model, file = corpus / "models" / f"{model}.pmml", corpus / "data" / file
    assert run("verify", model, file).exit_code == 0
    text = model.read_text()
    supports = list(re.finditer(r' support="(0\.(\d+))"', text))
    for support, step in ((supports[0], 1), (supports[len(supports) // 2], -1), (supports[-1], 1)):
        moved = f"{float(support[1]) + step / n:.{len(support[2])}f}"
        (tmp_path / "moved.pmml").write_text(text[: support.start(1)] + moved + text[support.end(1) :])
        assert run("verify", tmp_path / "moved.pmml", file).exit_code == 1


def test_sparks_zeros_fail(run, corpus):
    result = run("verify", corpus / "models/gen-sparkml-fpgrowth-shopping.pmml", corpus / "data/Shopping.csv")
    assert result.exit_code == 1
    assert "wrong-support (42 in all)" in result.stdout
    assert "wrong-confidence" not in result.stdout
