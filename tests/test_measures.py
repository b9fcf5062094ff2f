from fractions import Fraction
from random import Random

import numpy as np
import pytest

from pmml_assoc.measures import FORMULAS, measure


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
        assert found.tolist() == [float(measures[name]) for measures in exact]
