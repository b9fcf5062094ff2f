"""Each measure of a rule A -> C, once, from exact counts.

The arguments are how many transactions hold `both` sides, the `antecedent` and the `consequent`, out
of `n`. They may be integers or arrays. Each formula divides once, so its result is correctly rounded.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .int_sets import Floats, Ints


def support(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return both / n


def confidence(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return both / antecedent


def lift(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return both * n / (antecedent * consequent)


def leverage(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    """
    >>> leverage(50, 200, 100, 1000), leverage_count(50, 200, 100, 1000)
    (0.03, 30.0)
    """
    return (both * n - antecedent * consequent) / (n * n)


def leverage_count(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return (both * n - antecedent * consequent) / n


def affinity(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return both / (antecedent + consequent - both)


def coverage(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return antecedent / n


FORMULAS: dict[str, Callable[[Any, Any, Any, Any], Any]] = {
    formula.__name__: formula
    for formula in (support, confidence, lift, leverage, affinity, coverage, leverage_count)
}
MEASURES = ("support", "confidence", "lift", "leverage", "affinity")
"""The five that PMML stores."""

RANGES = {
    "support": (0.0, 1.0),
    "confidence": (0.0, 1.0),
    "lift": (0.0, np.inf),
    "leverage": (-1.0, 1.0),
    "affinity": (0.0, 1.0),
}


def measure(name: str, both: Ints, antecedent: Ints, consequent: Ints, n: int) -> Floats:
    """One measure of many rules, NaN where the counts leave it undefined."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(FORMULAS[name](both, antecedent, consequent, n), np.float64)
