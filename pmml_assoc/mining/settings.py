"""The settings of a search, checked, and the minimum support as a share and as a count."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

from ..errors import UsageError, require_choice
from ..measures import MEASURES
from ..wording import option

Itemsets = bool | Literal["closed", "maximal"]
"""False for rules, True for every frequent itemset, or the kind of itemset to keep."""

LIMIT = 2_000_000
"""The default for the most results that a search may give."""
TOP_MEASURES = ("leverage", "lift")
"""The measures by which the search can find the best results without a threshold."""

_SUPPORT_FORMS = "a share from 0 to 1, or a whole number of transactions"


@dataclass(frozen=True)
class MiningSettings:
    """The arguments of `mine`, which explains them, with the defaults filled in."""

    min_support: float | None
    min_confidence: float | None
    min_lift: float | None
    min_length: int
    max_length: int | None
    max_consequent: int | None
    empty_antecedent: bool
    itemsets: Itemsets
    top: int | None
    rank_by: str
    drop: frozenset[str]
    limit: int

    def __post_init__(self) -> None:
        self._check_each_value()
        self._check_combinations()

    @property
    def noun(self) -> str:
        """What a message calls one result."""
        if self.is_condensed:
            return f"{self.itemsets} itemset"
        return "itemset" if self.itemsets else "rule"

    @property
    def is_condensed(self) -> bool:
        """Whether only the closed or the maximal itemsets are wanted."""
        return isinstance(self.itemsets, str)

    def min_share(self, n: int) -> float | None:
        """The minimum support as a share of `n` transactions."""
        if self.min_support is None:
            return None
        is_count = isinstance(self.min_support, Integral) or self.min_support > 1
        if not is_count:
            return float(self.min_support)
        if self.min_support > n:
            raise UsageError(
                f"{option('min_support')} is {self.min_support:,} transactions, but the data has {n:,}"
            )
        return int(self.min_support) / n

    def min_count(self, n: int) -> int:
        """The fewest of `n` transactions that meet the minimum support, and at least one.

        It compares quotients, since those round as typed numbers do: 7 / 25 is 0.28, but 0.28 * 25 is not 7.
        """
        share = self.min_share(n) or 0.0
        nearest = round(share * n)
        return max(1, nearest if nearest / n >= share else nearest + 1)

    def _check_each_value(self) -> None:
        if not isinstance(self.itemsets, bool) and self.itemsets not in ("closed", "maximal"):
            raise UsageError(f"itemsets must be True, False, 'closed' or 'maximal', not {self.itemsets!r}")
        for name in ("min_length", "max_length", "max_consequent", "top", "limit"):
            _require_number(name, getattr(self, name), Integral, 1, math.inf, "a whole number from 1 up")
        _require_number("min_confidence", self.min_confidence, Real, 0, 1, "from 0 to 1")
        _require_number("min_lift", self.min_lift, Real, 0, math.inf, "0 or more")
        _require_number("min_support", self.min_support, Real, 0, math.inf, _SUPPORT_FORMS)
        if self.min_support and self.min_support > 1 and self.min_support % 1:
            raise UsageError(f"{option('min_support')} must be {_SUPPORT_FORMS}, not {self.min_support!r}")
        measures = ("support", *TOP_MEASURES) if self.itemsets else MEASURES
        require_choice("rank_by", self.rank_by, TOP_MEASURES if self.top else measures)

    def _check_combinations(self) -> None:
        if self.itemsets:
            refuse_for_itemsets(
                min_confidence=self.min_confidence is not None,
                max_consequent=self.max_consequent != 1,
                empty_antecedent=self.empty_antecedent,
            )
        elif self.max_length == 1 and not self.empty_antecedent:
            raise UsageError(f"{option('max_length')} counts both sides of a rule, so it must be at least 2")
        if self.is_condensed:
            self._check_condensed()
        if self.max_length and self.min_length > self.max_length:
            raise UsageError(f"{option('min_length')} must not be above {option('max_length')}")
        if self.top and self.top > self.limit:
            raise UsageError(
                f"{option('top')} is {self.top:,}, above the limit of {self.limit:,} results;"
                f" raise {option('limit')} too"
            )

    def _check_condensed(self) -> None:
        if self.itemsets == "maximal" and self.max_length:
            raise UsageError(
                f"{option('max_length')} does not apply to maximal itemsets: it could mean either to leave"
                " out the longer ones or to cut them short"
            )
        judge_by_subsets = {
            "top": self.top,
            "drop": self.drop,
            "min_lift": self.min_lift,
            "rank_by": self.rank_by != "support",
        }
        for name, is_given in judge_by_subsets.items():
            if is_given:
                raise UsageError(
                    f"{self.noun}s are chosen and ordered by support alone, so {option(name)} does not apply"
                )


def refuse_for_itemsets(**is_given: bool) -> None:
    """Refuse the first of these options that is given, since they apply only to rules."""
    for name, given in is_given.items():
        if given:
            raise UsageError(f"an itemset has no sides, so {option(name)} does not apply")


def _require_number(name: str, value: float | None, kind: type, low: float, high: float, wanted: str) -> None:
    if value is None:
        return
    is_number = isinstance(value, kind) and not isinstance(value, bool)
    if not (is_number and low <= value <= high and value != math.inf):
        raise UsageError(f"{option(name)} must be {wanted}, not {value!r}")
