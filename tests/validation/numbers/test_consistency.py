from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pmml_assoc import validate
from pmml_assoc.conversion import converted
from tests.validation.printing import MEASURES, STYLES, bare, line_of, printed, true_numbers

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


def test_convert_keeps_and_reports_contradictions():
    model = converted(bare([("a", "b", 0.2, 0.5), ("b", "a", 0.3, 0.5)]))
    assert [rule.support for rule in model.rules] == [0.2, 0.3]
    (kept,) = [change for change in model.changes if change.code == "conflicting-support"]
    assert kept.severity == "warning" and "0.3 by rule 2" in kept.message
