"""Each measure of a rule A -> C, once, from exact counts.

The arguments are how many transactions hold `both` sides, the `antecedent` and the `consequent`, out
of `n`. Each formula divides once, so for Python integers its result is correctly rounded. For arrays call
`measure`, which keeps that true however large the counts are.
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
"""The least and the greatest value that each of the five can have."""


_EXACT_UP_TO = 2**53
"""A float holds every whole number up to here."""


def measure(name: str, both: Ints, antecedent: Ints, consequent: Ints, n: int) -> Floats:
    """One measure of many rules, correctly rounded. It is NaN where the counts leave it undefined."""
    formula = FORMULAS[name]
    counts = (both, antecedent, consequent)
    with np.errstate(invalid="ignore", divide="ignore"):
        if int(n) ** 2 > _EXACT_UP_TO:
            return _of_large_counts(formula, counts, int(n))
        # Even small counts have products that would wrap round in 32 bits.
        wide = [np.asarray(count, np.result_type(count, np.int64)) for count in counts]
        return np.asarray(formula(wide[0], wide[1], wide[2], int(n)), np.float64)


def _of_large_counts(formula: Callable[..., Any], counts: tuple[Ints, Ints, Ints], n: int) -> Floats:
    """Floats show where the measure is defined. There Python's integers, which lose no digit, compute it."""
    columns = np.broadcast_arrays(*counts)
    rounded = [column.astype(np.float64) for column in columns]
    values = np.array(formula(*rounded, float(n)), np.float64)
    defined = np.isfinite(values) & np.isfinite(sum(rounded))
    values[defined] = formula(*(column[defined].astype(np.int64).astype(object) for column in columns), n)
    return values
