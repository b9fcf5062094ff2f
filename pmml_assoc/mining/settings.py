"""What a search is asked for, checked and with the defaults filled in."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Integral, Real

from ..errors import UsageError, require_choice
from ..measures import MEASURES

LIMIT = 2_000_000
TOP_MEASURES = ("leverage", "lift")


@dataclass(frozen=True)
class Goal:
    """The arguments of `mine`, which explains them."""

    min_support: float | None
    min_confidence: float | None
    min_lift: float | None
    max_length: int | None
    max_consequent: int | None
    empty_antecedent: bool
    itemsets: bool
    top: int | None
    rank_by: str
    drop: frozenset[str]
    limit: int

    def __post_init__(self) -> None:
        for name in ("max_length", "max_consequent", "top", "limit"):
            self._require(name, Integral, 1, math.inf, "a whole number from 1 up")
        self._require("min_confidence", Real, 0, 1, "from 0 to 1")
        self._require("min_lift", Real, 0, math.inf, "0 or more")
        support = "a share from 0 to 1, or a whole number of transactions"
        self._require("min_support", Real, 0, math.inf, support)
        if self.min_support and self.min_support > 1 and self.min_support % 1:
            raise UsageError(f"min_support must be {support}, not {self.min_support!r}")
        measures = ("support", *TOP_MEASURES) if self.itemsets else MEASURES
        require_choice("rank_by", self.rank_by, TOP_MEASURES if self.top else measures)
        if self.itemsets and (
            self.min_confidence is not None or self.max_consequent != 1 or self.empty_antecedent
        ):
            raise UsageError("an itemset has no sides, so confidence, consequent and antecedent do not apply")
        if not self.itemsets and self.max_length == 1 and not self.empty_antecedent:
            raise UsageError("max_length counts both sides of a rule, so it must be at least 2")
        if self.top and self.top > self.limit:
            raise UsageError(f"top is {self.top:,}, above the limit of {self.limit:,}; raise limit too")

    def _require(self, name: str, kind: type, low: float, high: float, wanted: str) -> None:
        value = getattr(self, name)
        fits = isinstance(value, kind) and not isinstance(value, bool)
        if value is not None and not (fits and low <= value <= high and value != math.inf):
            raise UsageError(f"{name} must be {wanted}, not {value!r}")

    def share(self, n: int) -> float | None:
        """The minimum support as a share of `n` transactions."""
        if self.min_support is None:
            return None
        if isinstance(self.min_support, Integral) or self.min_support > 1:
            if self.min_support > n:
                raise UsageError(f"min_support is {self.min_support:,} transactions, but the data has {n:,}")
            return int(self.min_support) / n
        return float(self.min_support)

    def floor(self, n: int) -> int:
        """The least count that meets the minimum support.

        A quotient is correctly rounded, as is a typed number, so 7 / 25 is 0.28 exactly. 0.28 * 25 is not 7.
        """
        share = self.share(n) or 0.0
        nearest = round(share * n)
        return max(1, nearest if nearest / n >= share else nearest + 1)
