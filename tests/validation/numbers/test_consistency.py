from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pmml_assoc import AssociationModel, ItemSet, validate
from pmml_assoc.conversion import converted
from pmml_assoc.validation.numbers import distinct_itemsets
from tests.validation.printing import MEASURES, STYLES, line_of, printed, problems, true_numbers

kinds_of_basket = st.lists(
    st.tuples(st.sets(st.sampled_from("abcd")), st.integers(1, 25)), min_size=1, max_size=7
)
baskets = kinds_of_basket.map(lambda kinds: [basket for basket, times in kinds for _ in range(times)]).filter(
    any
)


def hides_its_rounding(column, style):
    """A column that prints only whole numbers claims to be exact, so rounding into one is not sound."""
    shown = [float(STYLES[style](value)) for value in column]
    return all(number.is_integer() for number in shown) and shown != column


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=15)
@given(baskets, st.sets(st.sampled_from(MEASURES[2:])), st.randoms(use_true_random=True))
def test_a_true_model_raises_no_alarm_however_it_is_printed(style, baskets, left_out, random):
    attributes, supports, rules = true_numbers(baskets)
    rules = dict(random.sample(list(rules.items()), random.randint(1, len(rules))))
    supports = {itemset: random.choice([support, None]) for itemset, support in supports.items()}
    columns = [[rule[name] for rule in rules.values()] for name in MEASURES]
    columns.append([support for support in supports.values() if support])
    assume(not any(hides_its_rounding(column, style) for column in columns))
    rules = {sides: rule | dict.fromkeys(left_out) for sides, rule in rules.items()}
    report = validate(printed(attributes, supports, rules, style), strict=True)
    assert report.ok, report


@pytest.mark.parametrize("style", ["double", "single", "6 digits"])
@settings(max_examples=25)
@given(baskets, st.sampled_from(MEASURES), st.sampled_from([-1, 1]), st.randoms(use_true_random=True))
def test_one_number_moved_a_little_is_found_on_its_line(style, baskets, measure, direction, random):
    # With a prime number of baskets, no column looks as if it were printed to one decimal.
    attributes, supports, rules = true_numbers(baskets + [""] * (179 - len(baskets)))
    left, right = random.choice(list(rules))
    rules[left, right][measure] += Fraction(direction, 500)
    document = printed(attributes, supports, rules, style)
    line = line_of(f'antecedent="_{left}" consequent="_{right}"', document)
    report = validate(document)
    assert any(finding.line == line or f"line {line})" in finding.message for finding in report.only("error"))


@pytest.mark.parametrize("measure", MEASURES[1:])
def test_a_wrong_measure_is_said_once_with_the_value_it_should_have(measure):
    attributes, supports, rules = true_numbers()
    rules["a", "b"][measure] = 0.22
    right = {"confidence": "0.69230769", "lift": "1.2115384", "leverage": "0.07482993", "affinity": "0.5625"}
    (finding,) = validate(printed(attributes, supports, rules)).only("error")
    assert finding.code == f"inconsistent-{measure}"
    assert f"{{a}} -> {{b}} has {measure} 0.22" in finding.message
    assert f"is {right[measure]}" in finding.message


def bare(rules, supports=(), **attributes):
    """Rules as (antecedent, consequent, measures...), over itemsets that mostly have no support."""
    sets = {side: None for rule in rules for side in rule[:2]} | dict(supports)
    measures = {rule[:2]: dict(zip(MEASURES, rule[2:], strict=False)) for rule in rules}
    return printed({"numberOfTransactions": 100} | attributes, sets, measures, "4 decimals")


@pytest.mark.parametrize(
    ("code", "document"),
    [
        ("conflicting-support", bare([("a", "b", 0.2, 0.5), ("b", "a", 0.3, 0.5)])),
        ("conflicting-support", bare([("a", "b", 0.2, 0.5), ("a", "c", 0.2, 0.4)])),
        ("conflicting-support", bare([("a", "c", 0.2, 0.5, 1.0), ("b", "c", 0.2, 0.5, 2.0)])),
        ("conflicting-support", bare([("a", "c", 0.2, 0.5, None, 0.1), ("b", "c", 0.2, 0.5, None, 0.0)])),
        ("conflicting-support", bare([("a", "b", 0.2, 0.5)], {"ab": 0.25})),
        ("conflicting-support", bare([], {"": 0.9, "a": 0.5})),
        ("inconsistent-confidence", bare([("a", "b", 0.5, 0.25)])),
        ("inconsistent-confidence", bare([("", "b", 0.5, 0.75)])),
        ("inconsistent-lift", bare([("a", "b", 0.2, 0.5, 0.25)])),
        ("superset-more-frequent", bare([], {"a": 0.2, "ab": 0.3})),
        ("superset-more-frequent", bare([], {"ab": 0.2, "abcde": 0.3})),
        ("superset-more-frequent", bare([("a", "b", 0.2, 0.5, 5.0)])),
        ("impossible-supports", bare([("a", "b", 0.2, 0.25)], {"b": 0.9})),
        ("fractional-count", bare([], {"a": 0.255})),
        ("fractional-count", bare([("a", "b", 0.2, 0.7)])),
        ("below-threshold", bare([("a", "b", 0.2, 0.5)], minimumConfidence=0.6)),
        ("below-threshold", bare([("a", "b", 0.2, 0.5)], minimumSupport=0.5)),
        ("below-threshold", bare([], {"a": 0.2}, minimumSupport=0.3)),
        ("antecedent-support", bare([("a", "b", 0.2, 0.5)], minimumSupport=0.4)),
        ("basket-size", bare([("a", "b", 0.2, 0.5)], maxNumberOfItemsPerTA=1)),
        ("basket-size", bare([], {"a": 0.5}, maxNumberOfItemsPerTA=2, avgNumberOfItemsPerTA=2.5)),
        ("out-of-range", bare([("a", "b", 0.2, 0.5, -1.0)])),
        ("out-of-range", bare([("a", "b", 0.2, 50.0), ("a", "c", 0.2, 0.5), ("a", "d", 0.2, 0.5)])),
        ("out-of-range", bare([("a", "b", 0.2, 0.5)], minimumConfidence=-1)),
        ("bad-number", bare([("a", "b", 0.2, "NaN")])),
        ("bad-number", bare([("a", "b", 0.2, 0.5, "INF")])),
        ("bad-number", bare([("a", "b", "0,2", 0.5)])),
        ("placeholder-zero", bare([("a", "b", 0, 0.5), ("a", "c", 0.2, 0.5)])),
        ("placeholder-zero", bare([("a", "b", 0, 0.5, 0)], numberOfTransactions=0, minimumSupport=0.1)),
        ("percentage-for-proportion", bare([("a", "b", 0.2, 50)])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_said_once(code, document):
    assert [finding.code for finding in validate(document).only("error", "warning")] == [code]


@pytest.mark.parametrize(
    "supports", [{"b": 0.2, "abc": 0.3}, {"ab": 0.2, "abc": 0.3}, {"bc": 0.2, "abc": 0.3, "a": 0.4}]
)
def test_a_large_model_has_its_sets_compared_with_their_nearest_subsets(supports, monkeypatch):
    monkeypatch.setattr(distinct_itemsets, "MAX_PAIRS", 0)
    assert problems(validate(bare([], supports))) == {"superset-more-frequent"}
    assert validate(printed(*true_numbers()), strict=True).ok


def test_long_itemsets_are_compared_without_listing_their_subsets():
    items = "".join(map(chr, range(0x4E00, 0x4E00 + 2000)))
    assert problems(validate(bare([], {items: 0.3, items[1:]: 0.2}))) == {"superset-more-frequent"}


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


def test_convert_keeps_and_reports_contradictions():
    model = converted(bare([("a", "b", 0.2, 0.5), ("b", "a", 0.3, 0.5)]))
    assert [rule.support for rule in model.rules] == [0.2, 0.3]
    (kept,) = [change for change in model.changes if change.code == "conflicting-support"]
    assert kept.severity == "warning" and "0.3 by rule 2" in kept.message


@given(st.lists(st.frozensets(st.sampled_from("abcdef")), min_size=1, max_size=12))
def test_a_small_model_has_every_set_compared_with_every_subset(sets):
    found = distinct_itemsets.Family(AssociationModel([], itemsets=[ItemSet(items) for items in sets]))
    members = list(map(set, found.sets.tolist()))
    pairs = {
        pair for supersets, subsets in found.inclusions() for pair in zip(supersets, subsets, strict=True)
    }
    assert pairs == {(i, j) for i, a in enumerate(members) for j, b in enumerate(members) if b and b <= a}
