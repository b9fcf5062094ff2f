"""Fisher's exact test, one-sided. It works in logarithms, since strong rules have p far below 1e-308."""

import math

import numpy as np

from ..int_sets import Floats, Ints
from ..runtime.jit import kernel, sized


def log_p(both: Ints, left: Ints, right: Ints, n: int) -> Floats:
    """The log of the chance that independent `left` and `right` of `n` baskets share `both` or more.

    >>> np.exp(log_p(np.array([2, 1, 0]), np.array([2, 2, 2]), np.array([2, 2, 2]), 4)).round(4).tolist()
    [0.1667, 0.8333, 1.0]
    """
    tables = np.array([both, left, right], np.float64).reshape(3, -1)
    return sized(_log_p, steps=80 * tables.shape[1])(tables, float(n)).reshape(np.shape(both))


@kernel
def _log_p(tables: Floats, n: float) -> Floats:
    result = np.zeros(tables.shape[1])
    for i in range(len(result)):
        both, left, right = float(tables[0, i]), float(tables[1, i]), float(tables[2, i])
        left, right = min(left, right), max(left, right)  # so that rounding treats the two sides alike
        if both * n > left * right:
            result[i] = _log_tail(both, left, right, n)
        elif both > max(0.0, left + right - n):  # the other tail is the one whose terms shrink
            result[i] = math.log1p(-math.exp(_log_tail(left - both + 1, left, n - right, n)))
    return result


@kernel
def _log_tail(both: float, left: float, right: float, n: float) -> float:
    first = log_choose(right, both) + log_choose(n - right, left - both) - log_choose(n, left)
    term = total = 1.0
    while term > 1e-17 * total:
        term *= (left - both) * (right - both) / ((both + 1) * (n - left - right + both + 1))
        total += term
        both += 1
    return first + math.log(total)


@kernel
def log_choose(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
