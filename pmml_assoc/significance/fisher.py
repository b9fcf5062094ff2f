"""Fisher's exact test, one-sided. It works in logarithms, since strong rules have p far below 1e-308."""

import math

import numpy as np

from ..int_sets import Floats, Ints
from ..runtime.jit import kernel, sized

STEPS_PER_TEST = 80
NEGLIGIBLE = 1e-17
"""A term that is this small a share of a sum no longer changes it."""


def log_p(both: Ints, left: Ints, right: Ints, n: int | Ints) -> Floats:
    """The log of the p-value: the chance that two independent sides share `both` or more of `n` baskets.

    `left` and `right` are how many baskets hold each side.

    >>> np.exp(log_p(np.array([2, 1, 0]), np.array([2, 2, 2]), np.array([2, 2, 2]), 4)).round(4).tolist()
    [0.1667, 0.8333, 1.0]
    """
    tables = np.array(np.broadcast_arrays(both, left, right, n), np.float64).reshape(4, -1)
    test = sized(_log_p, steps=STEPS_PER_TEST * tables.shape[1])
    return test(tables).reshape(np.shape(both))


@kernel
def _log_p(tables: Floats) -> Floats:
    result = np.zeros(tables.shape[1])
    for i in range(len(result)):
        both, left, right = float(tables[0, i]), float(tables[1, i]), float(tables[2, i])
        n = float(tables[3, i])
        left, right = min(left, right), max(left, right)  # so that rounding treats the two sides alike
        least_possible = max(0.0, left + right - n)
        if both * n > left * right:  # more than expected
            result[i] = _log_tail(both, left, right, n)
        elif both > least_possible:  # the other tail is the one whose terms shrink, so take 1 minus that
            result[i] = math.log1p(-math.exp(_log_tail(left - both + 1, left, n - right, n)))
    return result


@kernel
def _log_tail(both: float, left: float, right: float, n: float) -> float:
    """The log of the hypergeometric chance of `both` or more. Terms are summed as multiples of the first."""
    log_first = log_choose(right, both) + log_choose(n - right, left - both) - log_choose(n, left)
    term = total = 1.0
    while term > NEGLIGIBLE * total:
        term *= (left - both) * (right - both) / ((both + 1) * (n - left - right + both + 1))
        total += term
        both += 1
    return log_first + math.log(total)


@kernel
def log_choose(n: float, k: float) -> float:
    """The log of the number of ways to choose `k` of `n`."""
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
