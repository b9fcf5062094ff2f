"""The one rule for when a printed number agrees with an exact one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from .sets import Floats, Mask

NOISE = 1e-12
"""Allows for a producer's own floating-point arithmetic."""
COARSEST = 0.01
"""No unit is larger than this share of a value (or of 1), so that 0.5 cannot pass for 0.46."""
SINGLE_PRECISION_DIGITS = 9


@dataclass(frozen=True, slots=True)
class Digits:
    """How finely one attribute is printed: the most decimals and significant digits among its values.

    >>> Digits.of(pl.Series(["0.250", "1.5e-3"]))
    Digits(decimals=4, significant=3, whole=False)
    """

    decimals: int = 0
    significant: int = 0
    whole: bool = True

    @classmethod
    def of(cls, values: pl.Series) -> Digits:
        """From numbers as printed or, given floats, from their shortest spellings."""
        text = values.drop_nulls().cast(pl.String)
        if text.is_empty():
            return cls()
        mantissa, exponent = pl.col("text"), pl.lit(0)
        if text.str.contains("[eE]").any():
            parts = mantissa.str.replace("E", "e", literal=True).str.split_exact("e", 1).struct
            mantissa, exponent = parts[0], parts[1].cast(pl.Int64, strict=False).fill_null(0)
        point = mantissa.str.find(".", literal=True)
        figures = mantissa.str.strip_chars_start("+-0.")
        number = pl.col("text").cast(pl.Float64)
        summary = (
            text.to_frame("text")
            .lazy()
            .select(
                decimals=(
                    (mantissa.str.len_bytes() - point - 1).fill_null(0).cast(pl.Int64) - exponent
                ).max(),
                significant=(figures.str.len_bytes() - figures.str.contains(".", literal=True)).max(),
                whole=(number == number.floor()).all(),
            )
        )
        decimals, significant, whole = summary.collect().row(0)
        return cls(min(max(decimals, 0), 400), significant, whole)

    def __or__(self, other: Digits) -> Digits:
        """The digits of two groups of values taken together."""
        decimals, significant = max(self.decimals, other.decimals), max(self.significant, other.significant)
        return Digits(decimals, significant, self.whole and other.whole)

    def unit(self, stored: ArrayLike) -> Floats:
        """The place of each value's last printed digit."""
        size = np.abs(np.asarray(stored, np.float64))
        if self.whole:
            return np.zeros_like(size)
        with np.errstate(divide="ignore"):
            last_significant = 10.0 ** (np.floor(np.log10(size)) + 1 - self.significant)
        return np.minimum(np.maximum(10.0**-self.decimals, last_significant), COARSEST * np.maximum(1, size))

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
            with np.errstate(over="ignore"):
                close = close | (stored.astype(np.float32) == exact.astype(np.float32))
        return close


def identical(stored: ArrayLike, exact: ArrayLike) -> Mask:
    """Whether values agree without any allowance for printing."""
    return Digits(significant=17).agrees(stored, exact)
