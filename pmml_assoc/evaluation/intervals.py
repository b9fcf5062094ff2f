"""A mean over trials and its interval. The trials of one basket are alike, so the basket is the unit."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..int_sets import Floats, Ints

LEVEL = 0.95
_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


class Estimate(NamedTuple):
    """A number measured on some data, and its 95% interval.

    Attributes:
        value: The number as measured.
        low: The lower end of the interval.
        high: The upper end.

    >>> from pmml_assoc import evaluate
    >>> value, low, high = evaluate("fixtures/shop.pmml", "fixtures/sales.csv").scores["hit_rate"].model
    >>> low < value < high
    True
    """

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class BasketSums:
    """All that a mean and its interval need to know of some baskets."""

    products: Floats
    """Each basket is the vector (1, its trials, its score). This is the sum of their outer products."""

    @classmethod
    def of(cls, trials: Ints | Floats, scores: Floats) -> BasketSums:
        """From each basket's number of trials and the sum of their scores."""
        vectors = np.array([np.ones(len(trials)), trials, scores])
        return cls(np.einsum("ib,jb->ij", vectors, vectors))

    def __add__(self, other: BasketSums) -> BasketSums:
        return BasketSums(self.products + other.products)

    def estimate(self, least: float = 0.0) -> Estimate:
        """The mean score of a trial, where scores lie between `least` and 1.

        The interval is that of a ratio in a cluster sample. It adds one basket of average size at each
        extreme, or else a few baskets that happen to agree would look like certainty.

        >>> [round(each, 3) for each in BasketSums.of(np.full(100, 4), np.zeros(100)).estimate()]
        [0.0, 0.0, 0.029]
        """
        baskets, trials, score = self.products[0].tolist()
        sizes = np.full(2, trials / baskets)
        padded = self + BasketSums.of(sizes, sizes * [least, 1])
        centre, margin = padded._mean_and_margin()
        return Estimate(score / trials, max(centre - margin, least), min(centre + margin, 1.0))

    def _mean_and_margin(self) -> tuple[float, float]:
        baskets, trials, score = self.products[0].tolist()
        mean = score / trials
        residual = np.array([0, -mean, 1])  # a basket's score, less what its trials would score on average
        squared_residuals = residual @ self.products @ residual
        return mean, _Z * math.sqrt(squared_residuals * baskets / (baskets - 1)) / trials
