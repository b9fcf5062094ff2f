"""Three reasons to leave a rule or an itemset out: it is redundant, unproductive or insignificant."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..counting.index import CountSets
from ..errors import UsageError, require_choice
from ..int_sets import Floats, Ints, IntSets, Mask
from ..wording import option
from .fisher import log_choose, log_p
from .subsets import Splits, multipliable, subset_counts

Drop = Literal["redundant", "unproductive", "insignificant", "all", "none"]
FLAWS = ("redundant", "unproductive", "insignificant")
ALPHA = 0.05
"""The default significance level."""


def as_flaws(names: str | Collection[str]) -> frozenset[str]:
    """The flaws that a `drop` argument names. It may also say `all` or `none`."""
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
            raise UsageError(f"{option('alpha')} must be between 0 and 1, not {self.alpha!r}")

    def log_levels(self, lengths: Ints) -> Floats:
        """The log of the largest p-value that is significant at each length."""
        by_length = [self._log_level(max(length, 2)) for length in range(lengths.max(initial=0) + 1)]
        return np.array(by_length)[lengths]

    def _log_level(self, length: int) -> float:
        log_tests = log_choose(max(self.items, length), length)
        if not self.itemsets:
            log_tests += math.log(2**length - 2)  # the rules that one itemset gives
        return math.log(self.alpha) - (length - 1) * math.log(2) - log_tests


@dataclass(frozen=True)
class Flaws:
    """The flaws of many rules or itemsets."""

    log_p: Floats
    redundant: Mask
    unproductive: Mask
    insignificant: Mask

    @classmethod
    def of_itemsets(cls, sets: IntSets, splits: Splits, significance: Significance) -> Flaws:
        return cls(
            splits.log_p,
            redundant=splits.redundant,
            unproductive=splits.measure("leverage") <= 0,
            insignificant=splits.log_p > significance.log_levels(sets.sizes),
        )

    @classmethod
    def of_rules(
        cls, left: IntSets, right: IntSets, count: CountSets, n: int, significance: Significance
    ) -> Flaws:
        """Compares each rule with the simpler ones, which have its right side and less on the left."""
        unions = left.union(right)
        left_columns, right_columns = _subset_columns(left, unions), _subset_columns(right, unions)
        both, left_count, right_count = np.zeros((3, len(unions)), np.int64)
        redundant, unproductive = np.zeros((2, len(unions)), bool)
        for rows, table in subset_counts(unions, count):
            each = np.arange(len(rows))
            both[rows] = table[:, -1]
            left_count[rows] = table[each, left_columns[rows]]
            right_count[rows] = table[each, right_columns[rows]]
            redundant[rows], unproductive[rows] = _compare_with_simpler_rules(
                multipliable(table, n), left_columns[rows, None], right_columns[rows, None]
            )
        log_ps = log_p(both, left_count, right_count, n)
        return cls(log_ps, redundant, unproductive, log_ps > significance.log_levels(unions.sizes))

    def free_of(self, names: Collection[str]) -> Mask:
        """Which rows have none of these flaws."""
        free = np.ones(len(self.log_p), bool)
        for name in names:
            free &= ~getattr(self, name)
        return free


def _compare_with_simpler_rules(table: Ints, left: Ints, right: Ints) -> tuple[Mask, Mask]:
    """Which rules are redundant, and which unproductive. `left` and `right` are their sides' columns.

    Each column of the table of subset counts is tried as the left side of a simpler rule.
    """
    columns = np.arange(table.shape[1])
    is_simpler = (columns & ~left == 0) & (columns != left)
    both, left_count = table[:, -1:], np.take_along_axis(table, left, 1)
    simpler_both = np.take_along_axis(table, columns | right, 1)
    covers_the_same = table == left_count
    is_as_confident = simpler_both * left_count >= both * table  # multiplied out, so that it is exact
    return np.any(is_simpler & covers_the_same, axis=1), np.any(is_simpler & is_as_confident, axis=1)


def _subset_columns(parts: IntSets, wholes: IntSets) -> Ints:
    """Each part's column in its whole's subset counts: bit `i` stands for the whole's `i`-th member."""
    part_keys, whole_keys = (sets.owners.astype(np.int64) << 32 | sets.members for sets in (parts, wholes))
    positions = np.searchsorted(whole_keys, part_keys) - wholes.offsets[parts.owners]
    return np.bincount(parts.owners, 1 << positions, len(parts)).astype(np.int64)
