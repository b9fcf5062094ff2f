"""What to change when a search finds nothing, or too much."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import UsageError
from ..int_sets import Ints
from ..wording import listed, option, plural
from .settings import MiningSettings

Change = dict[str, Any]
"""New values for some settings."""
CountResults = Callable[[MiningSettings], int]

LOOSENINGS = (0.5, 0.2, 0.05, 0.01, 0)
"""The shares of its value at which a threshold is tried again."""
TRIAL_LIMIT = 200_000
"""The most results that a trial of other settings may give, which keeps it short."""
HUGE = 5
"""A basket is huge if it holds this many times the items of the median basket."""


def advice_for_nothing(settings: MiningSettings, n: int, count_results: CountResults) -> str:
    """The smallest change of the settings that gives results. Each change is tried, never guessed."""
    loosest = _loosened(settings, n, 0)
    if loosest and _trial(settings, loosest, count_results) != 0:
        for change in _changes(settings, n):
            count = _trial(settings, change, count_results)
            if count is None:
                change |= _shortest(settings)
                count = _trial(settings, change, count_results)
            if count:
                options = listed([option(name, value) for name, value in change.items()])
                return f"set {options}, which gives {plural(count, settings.noun)}"
        return f"lower the thresholds and raise {option('limit')}: each trial gave no results or too many"
    return "no lower threshold gives any: check how the data was read, and which items and lengths you allow"


def _changes(settings: MiningSettings, n: int) -> Iterator[Change]:
    """Ever larger changes of one setting alone, and then of all of them together."""
    together = [_loosened(settings, n, share) for share in LOOSENINGS]
    alone = [(setting,) for change in together for setting in change.items()]
    distinct = dict.fromkeys([*alone, *(tuple(change.items()) for change in together)])
    return map(dict, distinct)


def _loosened(settings: MiningSettings, n: int, share: float) -> Change:
    """Each setting that rules results out, at this share of its strength."""
    change: Change = {}
    if settings.drop:
        change["drop"] = "none"
    if (count := settings.min_count(n)) > 1:
        change["min_support"] = max(1, math.floor(count * share))
    for name in ("min_confidence", "min_lift"):
        if value := getattr(settings, name):
            change[name] = float(f"{value * share:.2g}")
    if settings.min_length > 1:
        change["min_length"] = max(1, math.floor(settings.min_length * share))
    return change


def _shortest(settings: MiningSettings) -> Change:
    """The change that leaves only the shortest results, where the settings allow it."""
    return {} if settings.itemsets == "maximal" else {"max_length": max(2, settings.min_length)}


def _trial(settings: MiningSettings, change: Change, count_results: CountResults) -> int | None:
    """How many results the changed settings give, or None if that takes too large a search."""
    limit = max(min(settings.limit, TRIAL_LIMIT), settings.top or 0)
    drop = frozenset() if "drop" in change else settings.drop
    change = {**change, "drop": drop, "limit": limit}
    try:
        return count_results(replace(settings, **change))
    except UsageError:
        return None


class PastLimitError(UsageError):
    """A search was refused for its size, and not for a fault in its settings."""


class SearchTooLargeError(Exception):
    """A search passed its limit while it looked at itemsets of this length."""

    def __init__(self, problem: str, length: int) -> None:
        super().__init__(problem)
        self.length = length

    def explained(self, settings: MiningSettings, basket_sizes: Ints) -> PastLimitError:
        """The error for the user, with what would shrink the search."""
        advice = [f"raise {option('min_support')}", *self._other_remedies(settings)]
        message = f"these settings {self}; {', '.join(advice)}, or raise {option('limit')} if memory allows"
        huge = _huge_baskets(basket_sizes, self.length)
        if len(huge) >= settings.min_count(len(basket_sizes)) and not settings.is_condensed:
            message += (
                f". Most combinations of items come from {plural(len(huge), 'huge basket')} of up to"
                f" {huge.max():,} items, where the median has {np.median(basket_sizes):g}:"
                f" remove such baskets from the data, or set {option('min_support')} above {len(huge):,}"
            )
        return PastLimitError(message)

    def _other_remedies(self, settings: MiningSettings) -> Iterator[str]:
        if self.length > max(2, settings.min_length) and settings.itemsets != "maximal":
            yield f"set {option('max_length', self.length - 1)}"
        if settings.is_condensed:
            return
        if settings.itemsets and not settings.top:
            yield "ask for only the closed or the maximal itemsets"
        if not settings.top:
            yield f"ask for only the best results with {option('top')}"
        elif not settings.drop:
            yield f"set {option('drop', 'redundant')}"


def _huge_baskets(sizes: Ints, length: int) -> Ints:
    """The sizes of the huge baskets, if they are few but hold most combinations of this many items."""
    is_huge = sizes >= HUGE * max(np.median(sizes), 1)

    def combinations(sizes: Ints) -> int:
        distinct, times = np.unique(sizes, return_counts=True)
        return sum(math.comb(size, length) * int(k) for size, k in zip(distinct, times, strict=True))

    are_few = 10 * is_huge.sum() <= len(sizes)
    hold_most = combinations(sizes[is_huge]) > 9 * combinations(sizes[~is_huge])
    return sizes[is_huge] if are_few and hold_most else sizes[:0]
