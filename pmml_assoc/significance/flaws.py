"""Three reasons to leave a rule or an itemset out: it is redundant, unproductive or insignificant."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..counting.index import Counter
from ..errors import UsageError, require_choice
from ..int_sets import Floats, Ints, IntSets, Mask
from .fisher import log_choose, log_p
from .subsets import Splits, subset_counts

FLAWS = ("redundant", "unproductive", "insignificant")
ALPHA = 0.05


def as_flaws(names: str | Collection[str]) -> frozenset[str]:
    """The flaws named, where `all` and `none` are names too."""
    names = [names] if isinstance(names, str) else names
    for name in names:
        require_choice("drop", name, (*FLAWS, "all", "none"))
    return frozenset(FLAWS if "all" in names else set(names) - {"none"})


@dataclass(frozen=True)
class Significance:
    """Bonferroni's correction for everything that a search over `items` items could have found.

    Length k gets the share 1 / 2^(k-1) of `alpha`, spread evenly over all its itemsets or rules.
    """

    alpha: float
    items: int
    itemsets: bool

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1:
            raise UsageError(f"alpha must be between 0 and 1, not {self.alpha!r}")

    def log_levels(self, lengths: Ints) -> Floats:
        """The log of the largest p-value that is significant at each length."""
        return np.array([self._log_level(max(k, 2)) for k in range(lengths.max(initial=0) + 1)])[lengths]

    def _log_level(self, length: int) -> float:
        tests = log_choose(max(self.items, length), length) + (
            0 if self.itemsets else math.log(2**length - 2)
        )
        return math.log(self.alpha) - (length - 1) * math.log(2) - tests


@dataclass(frozen=True)
class Flaws:
    """The flaws of many rules or itemsets."""

    log_p: Floats
    redundant: Mask
    unproductive: Mask
    insignificant: Mask

    @classmethod
    def of_itemsets(cls, sets: IntSets, splits: Splits, significance: Significance) -> Flaws:
        insignificant = splits.log_p > significance.log_levels(sets.sizes)
        return cls(splits.log_p, splits.redundant, splits.measure("leverage") <= 0, insignificant)

    @classmethod
    def of_rules(
        cls, left: IntSets, right: IntSets, counter: Counter, n: int, significance: Significance
    ) -> Flaws:
        """Sets each rule against all those with its right side and part of its left side, or none of it."""
        unions = left.union(right)
        lefts, rights = _bits(left, unions), _bits(right, unions)
        counts, (redundant, unproductive) = (
            np.zeros((3, len(unions)), np.int64),
            np.zeros((2, len(unions)), bool),
        )
        for rows, table in subset_counts(unions, counter):
            a, c, subsets = lefts[rows, None], rights[rows, None], np.arange(table.shape[1])
            both, covered = table[:, -1:], np.take_along_axis(table, a, 1)
            counts[:, rows] = np.hstack([both, covered, np.take_along_axis(table, c, 1)]).T
            simpler = (subsets & ~a == 0) & (subsets != a)
            as_confident = np.take_along_axis(table, subsets | c, 1) * covered >= both * table
            redundant[rows] = (simpler & (table == covered)).any(axis=1)
            unproductive[rows] = (simpler & as_confident).any(axis=1)
        chance = log_p(counts[0], counts[1], counts[2], n)
        return cls(chance, redundant, unproductive, chance > significance.log_levels(unions.sizes))

    def free_of(self, names: Collection[str]) -> Mask:
        free = np.ones(len(self.log_p), bool)
        for name in names:
            free &= ~getattr(self, name)
        return free


def _bits(parts: IntSets, wholes: IntSets) -> Ints:
    """Each part as a number whose bit `i` stands for the `i`-th member of its whole."""
    own, all_keys = (sets.owners.astype(np.int64) << 32 | sets.members for sets in (parts, wholes))
    positions = np.searchsorted(all_keys, own) - wholes.offsets[parts.owners]
    return np.bincount(parts.owners, 1 << positions, len(parts)).astype(np.int64)
