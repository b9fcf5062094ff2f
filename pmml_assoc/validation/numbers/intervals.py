"""A printed number stands for an interval of true ones. Arithmetic on intervals keeps the truth inside."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...int_sets import Floats, Ints, Mask
from ...measures import RANGES
from ...model import ItemSetColumns, RuleColumns
from ...model.printed_numbers import column_precision, gap_scale
from ...precision import LARGEST_GAP, NOISE, PrintedPrecision

_NARROW = 0.04
"""A message gives one number for an interval that is no wider than this share of its upper end."""


@dataclass(frozen=True)
class Intervals:
    """A column of closed intervals, NaN where nothing is known. Factors must not be negative.

    >>> coarse = Intervals.around(np.array([0.33, 0.50]), PrintedPrecision(2, 2))
    >>> (coarse / coarse[np.array([1, 1])]).text(0)
    '0.637 to 0.687'
    """

    low: Floats
    high: Floats

    @classmethod
    def around(cls, stored: Floats, precision: PrintedPrecision, scale: Floats | float = 0.0) -> Intervals:
        """All the numbers that would be printed as the stored ones."""
        return cls(*precision.bounds(stored, scale=scale))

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
        """The same intervals, with nothing known of the rows marked."""
        if not unknown.any():
            return self
        return Intervals(np.where(unknown, np.nan, self.low), np.where(unknown, np.nan, self.high))

    def misses(self, other: Intervals) -> Mask:
        """Where the two have no number in common."""
        return (self.low > other.high) | (self.high < other.low)

    def text(self, row: int) -> str:
        """The plainest number in a narrow interval, or the ends of a wide one."""
        low, high = float(self.low[row]), float(self.high[row])
        if high == np.inf:
            return f"at least {low:.6g}"
        if high - low > _NARROW * abs(high) + 1e-9:
            return f"{low:.3g} to {high:.3g}"
        middle = 0.0 if low <= 0 <= high else (low + high) / 2
        roundings = (float(f"{middle:.{digits}g}") for digits in range(1, 16))
        plainest = next((number for number in roundings if low <= number <= high), middle)
        return f"{plainest:.15g}"


def stored_intervals(rows: RuleColumns | ItemSetColumns, measure: str) -> Intervals:
    """What each stored value allows. A value out of range has been reported, and counts as unknown."""
    values = rows.numbers(measure)
    if not rows.table[measure].count():
        return Intervals(values, values)
    least, most = RANGES[measure]
    out_of_range = (values < least - NOISE) | (values > most + NOISE)
    # A support is at most 1, which stands in where a rule's own is unknown.
    largest_supports = np.nan_to_num(rows.numbers("support") / (1 - LARGEST_GAP), nan=1.0)
    scale = gap_scale(measure, largest_supports)
    intervals = Intervals.around(values, column_precision(rows, measure), scale).without(out_of_range)
    return intervals if least < 0 else intervals.not_negative()
