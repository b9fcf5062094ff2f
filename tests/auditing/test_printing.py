"""True files pass however they were printed, false ones do not, and no rewrite changes which is which."""

import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import floor, trunc
from random import Random

import numpy as np
import pytest

from pmml_assoc import diff, read, to_bytes, validate, verify
from tests.validation.printing import MEASURES, STYLES, printed, true_numbers


def single(number):
    return float(np.float32(float(number)))


def cut(number, decimals):
    return f"{Decimal(trunc(number * 10**decimals)).scaleb(-decimals):f}"


WAYS = {
    **STYLES,
    "trimmed": lambda number: repr(round(float(number), 4)),
    "all 17 digits": lambda number: f"{float(number):.17g}",
    "exponent": lambda number: f"{float(number):.4E}",
    "single, %f": lambda number: f"{single(number):f}",
    "single as double": lambda number: repr(single(number)),
    "percentage": lambda number: repr(round(float(number) * 100, 2) / 100),
    "cut off": lambda number: cut(number, 4),
    "cut off in floats": lambda number: repr(trunc(float(number) * 10**5) / 10**5),
    "single, cut off": lambda number: cut(Fraction(single(number)), 6),
}


def some_baskets(seed):
    """Every set of items is frequent, so that even two decimals come within 5% of each support."""
    random = Random(seed)
    n = random.choice([97, 200, 997, 1000])
    return ["".join(item for item in "abc" if random.random() < 0.7) for _ in range(n)]


def document(attributes, supports, rules, way):
    def spelt(numbers):
        return {name: way(value) if isinstance(value, Fraction) else value for name, value in numbers.items()}

    return printed(spelt(attributes), spelt(supports), {sides: spelt(rule) for sides, rule in rules.items()})


def as_data(baskets):
    return [list(basket) for basket in baskets]


@pytest.mark.parametrize("way", WAYS)
def test_a_true_model_passes(way):
    for seed in range(4):
        baskets = some_baskets(seed)
        file = document(*true_numbers(baskets), WAYS[way])
        assert verify(file, as_data(baskets))
        assert validate(file, strict=True)
    assert diff(document(*true_numbers(baskets), STYLES["double"]), file).only("lift-changed").codes == set()


@pytest.mark.parametrize("way", WAYS)
def test_a_move_of_one_basket_is_caught_wherever_the_digits_show_it(way):
    for seed in range(2):
        baskets = some_baskets(seed)
        attributes, supports, rules = true_numbers(baskets)
        true_file = document(attributes, supports, rules, WAYS[way])
        random = Random(seed)
        for sides, step in zip(random.sample(sorted(rules), 2), (1, -1), strict=True):
            rule, both = rules[sides], rules[sides]["support"] * len(baskets)
            moved = {name: rule[name] * (both + step) / both for name in ("support", "confidence", "lift")}
            file = document(attributes, supports, rules | {sides: rule | moved}, WAYS[way])
            shown = {f"wrong-{name}" for name in moved if WAYS[way](moved[name]) != WAYS[way](rule[name])}
            assert verify(file, as_data(baskets)).only("error").codes == shown
            assert bool(shown) == (file != true_file)


@pytest.mark.parametrize(
    ("way", "found"),
    [
        ("double", "exact"),
        ("4 decimals", "rounded to 4 decimals"),
        ("percentage", "rounded to 4 decimals"),
        ("cut off", "cut off at 4 decimals"),
        ("single as double", "in single precision"),
    ],
)
def test_the_verdict_names_the_printing(way, found):
    baskets = some_baskets(0)[:97]
    (proof,) = verify(document(*true_numbers(baskets), WAYS[way]), as_data(baskets)).only("checked")
    assert proof.details["printing"]["confidence"] == found
    assert found in proof.message


def one_support(text, count, n):
    return printed({"numberOfTransactions": n}, {"a": text}, {}), [["a"]] * count + [[]] * (n - count)


def test_more_than_five_per_cent_off_fails_however_it_was_rounded():
    coarse, data = one_support("0.01", 29, 2000)
    assert verify(coarse, data).only("error").codes == {"wrong-itemset-support"}
    assert "itemset-support-changed" in diff(one_support("0.0145", 29, 2000)[0], coarse).codes


def test_coarse_digits_give_the_largest_gap_in_baskets():
    (warning,) = verify(*one_support("0.46", 924, 2000)).only("coarse-digits")
    assert warning.message.endswith("the largest gap is worth 4 baskets")


def test_a_value_cut_off_among_rounded_ones_is_blamed():
    baskets = some_baskets(0)[:97]
    attributes, supports, rules = true_numbers(baskets)
    odd = next(key for key, value in supports.items() if value * 1000 - floor(value * 1000) > 0.5)
    file = document(attributes, supports | {odd: cut(supports[odd], 3)}, rules, WAYS["3 decimals"])
    (finding,) = verify(file, as_data(baskets)).only("error")
    assert finding.message.startswith(f"itemset _{odd} ")
    assert finding.message.endswith("the other values are rounded to 3 decimals")


def wrong_numbers(model, data):
    """Each number that no way of printing gives, by its measure and the items of its rule or itemset."""
    findings = verify(model, data).only("wrong-itemset-support", *(f"wrong-{name}" for name in MEASURES))
    return {
        (finding.code, re.search(r"{.*}", finding.message)[0])
        for finding in findings
        if "the other values are" not in finding.message
    }


def falsified(rules, random):
    """Half the numbers are rounded to fewer digits than their column has, or moved by a little."""
    changes = [lambda x: x, lambda x: x, lambda x: round(x, 1), lambda x: x * Fraction(1003, 1000)]
    return {
        sides: {
            name: min(random.choice(changes)(value), max(1, value)) + Fraction()
            for name, value in rule.items()
        }
        for sides, rule in rules.items()
    }


@pytest.mark.parametrize("way", WAYS)
def test_no_rewrite_changes_the_verdict_on_a_number(way, tmp_path, run):
    random = Random(way)
    baskets = some_baskets(way)
    attributes, supports, rules = true_numbers(baskets)
    data, file = as_data(baskets), document(attributes, supports, falsified(rules, random), WAYS[way])
    model, wrong = read(file), wrong_numbers(file, data)
    errors = [finding.message for finding in verify(file, data).only("error")]
    assert wrong

    for version in ("4.4", "4.1"):
        (tmp_path / "given.pmml").write_bytes(file)
        run("convert", tmp_path / "given.pmml", "-o", tmp_path / "copy.pmml", "--pmml-version", version)
        assert [finding.message for finding in verify(tmp_path / "copy.pmml", data).only("error")] == errors
    for row in random.sample(range(len(model.rules)), 4):
        part = model.take_rows(np.array([row]))
        (rule,) = part.rules
        kept = {f"{rule.antecedent} -> {rule.consequent}", *map(str, part.itemsets)}
        expected = {(code, label) for code, label in wrong if label in kept}
        assert wrong_numbers(part, data) == wrong_numbers(to_bytes(part), data) == expected


@pytest.mark.parametrize("way", WAYS)
def test_numbers_are_written_with_the_digits_that_they_were_read_with(way):
    file = document(*true_numbers(some_baskets(0)), WAYS[way])

    def texts(xml):
        return sorted(re.findall(rf' ({"|".join(MEASURES)}|minimum\w+|avg\w+)="([^"]+)"', xml.decode()))

    model = read(file)
    assert texts(to_bytes(model)) == texts(to_bytes(replace(model, rules=list(model.rules)))) == texts(file)


def test_a_selection_from_a_model_made_in_python_keeps_its_digits_too():
    data = [["a"]] * 104 + [["b"]] * 123 + [[]] * 773
    itemsets = read(printed({"numberOfTransactions": 1000}, {"a": "0.1", "b": "0.123"}, {})).itemsets
    model = replace(read(one_support("0.1", 1, 1000)[0]), itemsets=list(itemsets), origin=None)
    part = model.select(containing="a")
    assert "wrong-itemset-support" in verify(part, data).codes & verify(to_bytes(part), data).codes
