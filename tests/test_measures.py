import math
from fractions import Fraction
from random import Random
from typing import get_args

import numpy as np
import pytest

from pmml_assoc.measures import FORMULAS, FURTHER_MEASURES, FurtherMeasure, measure


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("support", 0.05),
        ("confidence", 0.25),
        ("lift", 2.5),
        ("leverage", 0.03),
        ("leverage_count", 30),
        ("affinity", 0.2),
        ("coverage", 0.2),
        ("conviction", 1.2),
        ("certainty", 1 / 6),
        ("zhang", 0.75),
        ("kulczynski", 0.375),
        ("imbalance", 0.4),
        ("added_value", 0.15),
        ("odds_ratio", 5),
        ("phi", 0.25),
    ],
)
def test_worked_rule(name, expected):
    assert measure(name, np.array([50]), np.array([200]), np.array([100]), 1000).tolist() == [expected]


@pytest.mark.parametrize("n", [10, 10**10])
def test_nothing_is_made_up_for_sides_that_never_occur(n):
    zero = np.array([0])
    assert np.isnan([measure(name, zero, zero, zero, n) for name in ("confidence", "lift", "affinity")]).all()


def by_definition(both, antecedent, consequent, n):
    s, a, c = (Fraction(count, n) for count in (both, antecedent, consequent))
    return {
        "support": s,
        "confidence": s / a,
        "lift": s / a / c,
        "leverage": s - a * c,
        "leverage_count": (s - a * c) * n,
        "affinity": s / (a + c - s),
        "coverage": a,
        "conviction": (1 - c) / (1 - s / a),
        "certainty": (s / a - c) / (1 - c),
        "zhang": (s - a * c) / max(s * (1 - a), a * (c - s)),
        "kulczynski": (s / a + s / c) / 2,
        "imbalance": abs(a - c) / (a + c - s),
        "cosine": s / math.sqrt(a * c),
        "added_value": s / a - c,
        "odds_ratio": s * (1 - a - c + s) / ((a - s) * (c - s)),
        "phi": (s - a * c) / math.sqrt(a * c * (1 - a) * (1 - c)),
    }


@pytest.mark.parametrize(
    ("n", "dtype"),
    [
        (100_000, np.int32),
        (100_000, np.uint32),
        *((n, np.int64) for n in (94_906_265, 94_906_266, 3_100_000_000, 5 * 10**9, 10**13, 2**62 + 1)),
    ],
)
def test_every_measure_is_correctly_rounded_however_many_transactions(n, dtype):
    random, rules = Random(n), []
    for _ in range(200):
        antecedent, consequent = random.randint(1, n), random.randint(1, n)
        any_overlap = random.randint(max(0, antecedent + consequent - n), min(antecedent, consequent))
        independent = antecedent * consequent // n  # where leverage is a small difference of large products
        rules += [(both, antecedent, consequent) for both in (any_overlap, independent)]
    exact = [by_definition(*rule, n) for rule in rules]
    for name in FORMULAS:
        found = measure(name, *np.array(rules, dtype).T, dtype(n))
        expected = [float(measures[name]) for measures in exact]
        takes_a_root = name in ("cosine", "phi")
        assert found.tolist() == (pytest.approx(expected, rel=1e-14, abs=0) if takes_a_root else expected)


def test_the_type_names_every_further_measure():
    assert get_args(FurtherMeasure) == FURTHER_MEASURES


@pytest.mark.parametrize("n", [10, 10**10])
def test_a_rule_that_is_never_wrong_has_infinite_conviction(n):
    assert measure("conviction", np.array([2]), np.array([2]), np.array([3]), n).tolist() == [math.inf]
