"""Which itemsets the search can stop growing, because no larger itemset could give a result."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ..int_sets import Ints, Mask
from ..measures import measure
from ..significance.fisher import log_choose, log_p
from .level import Level, choices
from .ranking import NO_CUTOFF
from .results import Results

ROUNDING_ROOM = 1e-6
"""Added to the log of a significance level, so that rounding never cuts off a result."""


class BoundedGoal:
    """Rules or itemsets within the bounds that the settings, and the results so far, put on the search."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.settings = results.settings
        self.search = results.search
        self.n = results.n

    @property
    def min_count(self) -> int:
        """No itemset with a lower count can give a result. It may rise as better results come in."""
        cutoff = self.results.ranking.cutoff
        if self.settings.rank_by == "leverage" and cutoff is not NO_CUTOFF:
            # Leverage never exceeds support.
            return max(self._first_min_count, math.floor(cutoff.value * self.n))
        return self._first_min_count

    def promising(self, itemsets: Level) -> Mask:
        """Which itemsets could give a result when more items are added to them, in the best case."""
        results, settings = self.results, self.settings
        good = (itemsets.counts >= self.min_count) & (itemsets.length < results.max_length)
        if results.sides_are_restricted:
            only_right = (~results.allowed_left[itemsets.items]).sum(axis=1)
            good &= only_right <= results.max_consequent
        if good.any() and (settings.top or settings.drop or settings.min_lift):
            return self._best_case_passes(itemsets, good)
        return good

    def visit(self, itemsets: Level) -> Level:
        """Offer the itemsets. Keep the promising ones, unless their supersets give only redundant results."""
        self.results.offer(itemsets)
        if itemsets.length == 1:
            return itemsets
        return self._without_redundant(itemsets.where(self.promising(itemsets)))

    @cached_property
    def _first_min_count(self) -> int:
        """The minimum support as a count, raised until a result with that count could be significant."""
        count = self.settings.min_count(self.n)
        if "insignificant" in self.settings.drop:
            log_level = self._loosest_log_level(2)
            while count < self.n / 2 and -log_choose(self.n, count) > log_level:
                count += 1
        return count

    def _best_case_passes(self, itemsets: Level, among: Mask) -> Mask:
        """The best case is a rule with the rarest possible right side, which its left side always implies."""
        settings, n, length = self.settings, self.n, itemsets.length + 1
        right = self._least_right_count(itemsets)
        both = np.minimum(itemsets.counts, np.maximum(right, n // 2))
        best_lift = measure("lift", both, both, right, n)
        right = np.maximum(both, right)
        good = among & (best_lift >= float(settings.min_lift or 0))
        if settings.top:
            best = best_lift if settings.rank_by == "lift" else measure("leverage", both, both, right, n)
            good &= self.results.ranking.cutoff.admits(best, length)
        if "insignificant" in settings.drop:
            good[good] = log_p(both[good], both[good], right[good], n) <= self._loosest_log_level(length)
        return good

    def _least_right_count(self, itemsets: Level) -> Ints:
        """The least count that the right side can have in a result that grows from each itemset."""
        frequencies = self.search.index.frequencies
        if self.settings.itemsets:
            return frequencies[itemsets.last_items]
        if self.results.max_consequent == 1:
            rarest_allowed = frequencies[self.results.allowed_right].min(initial=self.n)
            least: Ints = np.maximum(frequencies[itemsets.pivots], rarest_allowed)
            return least
        return np.full(len(itemsets), self.min_count)

    def _loosest_log_level(self, length: int) -> float:
        """The log of the largest p-value that is significant at this length or any longer one."""
        lengths = np.arange(length, max(length, self.results.max_length) + 1)
        return float(self.results.significance.log_levels(lengths).max()) + ROUNDING_ROOM

    def _without_redundant(self, itemsets: Level) -> Level:
        # A superset's left side holds at least `size` of these items, none of which may imply another.
        if self.settings.itemsets:
            size, flaws = itemsets.length, {"redundant"}
        else:  # every redundant rule is unproductive too
            size, flaws = itemsets.length - self.results.max_consequent, {"redundant", "unproductive"}
        if not self.settings.drop & flaws or size < 2 or not len(itemsets):
            return itemsets
        subsets = choices(itemsets.length, size)
        chunks = itemsets.chunks(len(subsets) * size)
        return itemsets[np.concatenate([self._has_irredundant_subset(chunk, subsets) for chunk in chunks])]

    def _has_irredundant_subset(self, itemsets: Level, subsets: Ints) -> Mask:
        """Whether, in one of the subsets at these positions, leaving out any item raises the count."""
        size = subsets.shape[1]
        _, counts = self.search.subsets(itemsets, subsets)
        without_one = subsets[:, choices(size, size - 1)].reshape(-1, size - 1)
        counts_without_one = self.search.subsets(itemsets, without_one)[1].reshape(len(itemsets), -1, size)
        irredundant: Mask = (counts_without_one.min(axis=2) > counts).any(axis=1)
        return irredundant
