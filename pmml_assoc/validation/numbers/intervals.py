"""A printed number stands for a span of true ones. Arithmetic on spans keeps the truth inside."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...int_sets import Floats, Ints, Mask
from ...precision import PrintedPrecision


@dataclass(frozen=True)
class Intervals:
    """A column of closed intervals, NaN where nothing is known. Factors must not be negative.

    >>> coarse = Intervals.around(np.array([0.33, 0.50]), PrintedPrecision(2, 2, whole=False))
    >>> (coarse / coarse[np.array([1, 1])]).text(0)
    '0.644 to 0.677'
    """

    low: Floats
    high: Floats

    @classmethod
    def around(cls, stored: Floats, digits: PrintedPrecision) -> Intervals:
        slack = digits.slack(stored)
        return cls(stored - slack, stored + slack)

    def __getitem__(self, rows: Ints) -> Intervals:
        return Intervals(self.low[rows], self.high[rows])

    def __add__(self, other: Intervals) -> Intervals:
        return Intervals(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Intervals) -> Intervals:
        return Intervals(self.low - other.high, self.high - other.low)

    def __mul__(self, other: Intervals) -> Intervals:
        return Intervals(self.low * other.low, self.high * other.high)

    def __truediv__(self, other: Intervals) -> Intervals:
        with np.errstate(all="ignore"):
            return Intervals(self.low / other.high, self.high / other.low)

    def __and__(self, other: Intervals) -> Intervals:
        """What both allow."""
        return Intervals(np.fmax(self.low, other.low), np.fmin(self.high, other.high))

    def not_negative(self) -> Intervals:
        return Intervals(np.maximum(self.low, 0.0), np.maximum(self.high, 0.0))

    def without(self, unknown: Mask) -> Intervals:
        if not unknown.any():
            return self
        return Intervals(np.where(unknown, np.nan, self.low), np.where(unknown, np.nan, self.high))

    def misses(self, other: Intervals) -> Mask:
        return (self.low > other.high) | (self.high < other.low)

    def text(self, row: int) -> str:
        """The plainest number in a narrow span, or else its ends."""
        low, high = float(self.low[row]), float(self.high[row])
        if high == np.inf:
            return f"at least {low:.6g}"
        if high - low > 0.04 * abs(high) + 1e-9:
            return f"{low:.3g} to {high:.3g}"
        middle = 0.0 if low <= 0 <= high else (low + high) / 2
        plain = (float(f"{middle:.{digits}g}") for digits in range(1, 16))
        return f"{next((number for number in plain if low <= number <= high), middle):.15g}"
