"""The one rule for when a printed number agrees with an exact one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from .int_sets import Floats, Mask

NOISE = 1e-12
"""Allows for a producer's own floating-point arithmetic."""
COARSEST = 0.01
"""No unit is larger than this share of a value (or of 1), so that 0.5 cannot pass for 0.46."""
SINGLE_PRECISION_DIGITS = 9
_SAMPLE = 500


@dataclass(frozen=True, slots=True)
class PrintedPrecision:
    """How finely one attribute is printed: the most decimals and significant digits among its values.

    >>> PrintedPrecision.of(pl.Series([0.25, 0.0015]), pl.Series(["0.250", "1.5e-3"]))
    PrintedPrecision(decimals=4, significant=3, whole=False)
    """

    decimals: int = 0
    significant: int = 0
    whole: bool = True

    @classmethod
    def of(cls, numbers: pl.Series, printed: pl.Series | None = None) -> PrintedPrecision:
        """From the numbers as `printed`, or else from their shortest spellings."""
        if not numbers.count():
            return cls()
        if len(numbers) > _SAMPLE:
            sample = cls.of(numbers[:_SAMPLE], None if printed is None else printed[:_SAMPLE])
            if sample.full:
                return sample
        texts = numbers.cast(pl.String) if printed is None else printed.filter(numbers.is_not_null())
        mantissas, exponents = texts.drop_nulls().str.strip_chars(), np.zeros(1)
        if len(rows := mantissas.str.contains_any(["e", "E"]).arg_true()):
            parts = mantissas.gather(rows).str.to_lowercase().str.split_exact("e", 1).struct.unnest()
            mantissas, exponents = mantissas.scatter(rows, parts.to_series(0)), np.zeros(len(mantissas))
            exponents[rows] = parts.to_series(1).cast(pl.Float64)
        decimals = (mantissas.str.len_bytes() - mantissas.str.find(".", literal=True) - 1).fill_null(0)
        figures = mantissas.str.strip_chars_start("+-0.")
        return cls(
            int(np.clip((decimals.to_numpy() - exponents).max(), 0, 400)),
            int((figures.str.len_bytes() - figures.str.contains(".", literal=True)).to_numpy().max()),
            (numbers == numbers.floor()).all(),
        )

    @property
    def full(self) -> bool:
        """Whether the unit is far below NOISE already, so that further values cannot change a verdict."""
        return min(self.decimals, self.significant) >= 15 and not self.whole

    def __or__(self, other: PrintedPrecision) -> PrintedPrecision:
        """The digits of two groups of values taken together."""
        decimals, significant = max(self.decimals, other.decimals), max(self.significant, other.significant)
        return PrintedPrecision(decimals, significant, self.whole and other.whole)

    def unit(self, stored: ArrayLike) -> Floats:
        """The place of each value's last printed digit."""
        size = np.abs(np.asarray(stored, np.float64))
        if self.whole:
            return np.zeros_like(size)
        with np.errstate(divide="ignore"):
            last_significant = 10.0 ** (np.floor(np.log10(size)) + 1 - self.significant)
        unit: Floats = np.maximum(10.0**-self.decimals, last_significant)
        return unit.clip(max=COARSEST * np.maximum(1, size))

    def slack(self, stored: ArrayLike) -> Floats:
        """How far the true value may lie from each stored one: for checks that have no data."""
        size = np.abs(np.asarray(stored, np.float64))
        single = size * 2.0**-23 if self.significant <= SINGLE_PRECISION_DIGITS else 0.0
        return np.maximum(self.unit(size) / 2 + NOISE * np.maximum(1, size), single)

    def agrees(self, stored: ArrayLike, exact: ArrayLike) -> Mask:
        """Whether each stored value is the exact one, rounded. NaN agrees with nothing."""
        stored, exact = np.asarray(stored, np.float64), np.asarray(exact, np.float64)
        close: Mask = np.abs(stored - exact) <= self.unit(stored) / 2 + NOISE * np.maximum(1, np.abs(exact))
        if self.significant <= SINGLE_PRECISION_DIGITS:
            close = close | same_in_single_precision(stored, exact)
        return close


def same_in_single_precision(stored: ArrayLike, exact: ArrayLike) -> Mask:
    """Whether values agree once both are rounded to 32-bit floats, in which some producers compute."""
    with np.errstate(over="ignore"):
        same: Mask = np.asarray(stored).astype(np.float32) == np.asarray(exact).astype(np.float32)
    return same


def identical(stored: ArrayLike, exact: ArrayLike) -> Mask:
    """Whether values agree without any allowance for printing."""
    return PrintedPrecision(significant=17).agrees(stored, exact)
