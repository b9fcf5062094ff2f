"""Each measure of a rule A -> C, once, from exact counts.

The arguments are how many transactions hold `both` sides, the `antecedent` and the `consequent`, out
of `n`. Each formula divides once, so for Python integers its result is correctly rounded, unless it takes a
root. For arrays call `measure`, which keeps that true however large the counts are.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np

from .errors import require_choice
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


def conviction(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    """Infinite for a rule that is never wrong."""
    return antecedent * (n - consequent) / (n * (antecedent - both))


def certainty(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return (both * n - antecedent * consequent) / (antecedent * (n - consequent))


def zhang(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    largest = np.maximum(both * (n - antecedent), antecedent * (consequent - both))
    return (both * n - antecedent * consequent) / largest


def kulczynski(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    """The mean of the rule's confidence and that of its reverse."""
    return both * (antecedent + consequent) / (2 * antecedent * consequent)


def imbalance(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return abs(antecedent - consequent) / (antecedent + consequent - both)


def cosine(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    return both / (antecedent * consequent) ** 0.5


def added_value(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    """The confidence, less the support of the consequent."""
    return (both * n - antecedent * consequent) / (antecedent * n)


def odds_ratio(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    neither = n - antecedent - consequent + both
    return both * neither / ((antecedent - both) * (consequent - both))


def phi(both: Any, antecedent: Any, consequent: Any, n: Any) -> Any:
    """The correlation of the two sides. It takes two roots, since a product of four counts could overflow."""
    spread = (antecedent * (n - antecedent)) ** 0.5 * (consequent * (n - consequent)) ** 0.5
    return (both * n - antecedent * consequent) / spread


_STORED = (support, confidence, lift, leverage, affinity)
_FURTHER = (conviction, certainty, zhang, kulczynski, imbalance, cosine, added_value, odds_ratio, phi)

FORMULAS: dict[str, Callable[[Any, Any, Any, Any], Any]] = {
    formula.__name__: formula for formula in (*_STORED, coverage, leverage_count, *_FURTHER)
}
MEASURES = tuple(formula.__name__ for formula in _STORED)
"""The five that PMML stores."""
Measure = Literal["support", "confidence", "lift", "leverage", "affinity"]
FURTHER_MEASURES = tuple(formula.__name__ for formula in _FURTHER)
"""Those that a table of rules has only when they are asked for."""
FurtherMeasure = Literal[
    "conviction",
    "certainty",
    "zhang",
    "kulczynski",
    "imbalance",
    "cosine",
    "added_value",
    "odds_ratio",
    "phi",
]

RANGES = {
    "support": (0.0, 1.0),
    "confidence": (0.0, 1.0),
    "lift": (0.0, np.inf),
    "leverage": (-1.0, 1.0),
    "affinity": (0.0, 1.0),
}
"""The least and the greatest value that each of the five can have."""


def as_measure_names(names: str | Iterable[str]) -> list[str]:
    """The distinct measures that a `measures` argument names."""
    distinct = list(dict.fromkeys([names] if isinstance(names, str) else names))
    for name in distinct:
        require_choice("measures", name, (*MEASURES, *FURTHER_MEASURES))
    return distinct


_EXACT_UP_TO = 2**53
"""A float holds every whole number up to here."""


def measure(name: str, both: Ints, antecedent: Ints, consequent: Ints, n: int) -> Floats:
    """One measure of many rules, correctly rounded. It is NaN where the counts leave it undefined."""
    formula = FORMULAS[name]
    counts = (both, antecedent, consequent)
    with np.errstate(invalid="ignore", divide="ignore"):
        if 2 * int(n) ** 2 > _EXACT_UP_TO:  # no formula has a larger numerator or denominator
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
