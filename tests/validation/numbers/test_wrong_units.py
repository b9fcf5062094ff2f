import pytest

from pmml_assoc import validate
from tests.validation.printing import MEASURES, printed, problems, true_numbers


def scaled(factor, measures, style="double", baskets=None, thresholds=True):
    attributes, supports, rules = true_numbers(*[baskets] if baskets else [])
    for measure in measures:
        for rule in rules.values():
            rule[measure] *= factor
        if thresholds and measure in MEASURES[:2]:
            attributes[f"minimum{measure.title()}"] *= factor
    if "support" in measures:
        supports = {itemset: support * factor for itemset, support in supports.items()}
    return printed(attributes, supports, rules, style)


@pytest.mark.parametrize("style", ["double", "2 decimals", "4 digits"])
@pytest.mark.parametrize(
    ("code", "factor", "measures"),
    [
        ("percentage-for-proportion", 100, ["confidence"]),
        ("percentage-for-proportion", 100, ["support"]),
        ("percentage-for-proportion", 100, ["support", "confidence", "affinity"]),
        ("percentage-for-proportion", 100, ["support", "confidence", "leverage"]),
        ("count-for-proportion", 21, ["support"]),
        ("count-for-proportion", 21, ["leverage"]),
    ],
)
@pytest.mark.parametrize("thresholds", [True, False])
def test_a_wrong_unit_is_named_without_its_consequences(code, factor, measures, style, thresholds):
    report = validate(scaled(factor, measures, style, thresholds=thresholds))
    assert problems(report) == {code}, report
    assert report.count("error") == len(measures) + ("support" in measures)


def test_percentages_are_recognised_when_most_are_below_one():
    rare = ["abc", "ab", "bc", *["a"] * 30, *[""] * 400]
    assert problems(validate(scaled(100, ["support"], baskets=rare))) == {"percentage-for-proportion"}


def test_a_wrong_unit_does_not_hide_another_fault():
    document = scaled(100, ["confidence"]).replace(b'affinity="0.5625"', b'affinity="0.5"')
    assert problems(validate(document)) == {"percentage-for-proportion", "inconsistent-affinity"}


def test_leverage_as_a_count_is_traced_to_magnum_opus():
    assert "Magnum Opus" in str(validate(scaled(21, ["leverage"])))
