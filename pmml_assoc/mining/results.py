"""The rules or itemsets that a search has found, and the bounds that they put on the rest of it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from ..errors import UsageError
from ..int_sets import Floats, Ints, IntSets, Mask
from ..measures import measure
from ..significance.fisher import log_choose, log_p
from ..significance.flaws import Flaws, Significance
from ..significance.subsets import splits
from .search import BATCH, Level, Search, as_sets
from .settings import Goal

HELD_PER_RESULT = 5
"""The search may hold this many itemsets for each result that its limit allows."""


@dataclass(frozen=True)
class Found:
    """Rules, or itemsets as left sides, with a table of their counts and of what they are ordered by."""

    left: IntSets
    right: IntSets
    table: pl.DataFrame

    @classmethod
    def best(cls, parts: list[Found], top: int | None) -> Found:
        """The best first. Of equals, the shorter comes first, and then the more frequent."""
        table = pl.concat(part.table for part in parts)
        keys = table.select("split", "key", -pl.col("both"), "length", -pl.col("value"))
        rows = np.lexsort([column.to_numpy() for column in keys])[:top]
        left, right = (
            IntSets.stack([part.left for part in parts]),
            IntSets.stack([part.right for part in parts]),
        )
        return cls(left, right, table).take(rows)

    def take(self, rows: Ints) -> Found:
        return Found(self.left.take(rows), self.right.take(rows), self.table[rows])


class Results:
    """The judge of a search. `sides` says which items may be on the left, and which on the right."""

    def __init__(self, goal: Goal, search: Search, sides: Mask, significance: Significance) -> None:
        self.goal, self.search, self.sides, self.significance = goal, search, sides, significance
        self.n, self.frequencies = search.index.n, search.index.frequencies
        self.longest = min(goal.max_length or search.index.longest, search.index.longest)
        self.widest = goal.max_consequent or self.longest
        self.frequent_first = goal.rank_by == "leverage"
        self.floor = goal.floor(self.n)
        self.cutoff = -math.inf, 0
        """The value and the length of the last of the top results, once there are enough."""
        self.held = 0
        nothing, none = as_sets(np.empty((0, 1), np.int32)), np.empty(0, np.int64)
        self.parts = [Found(nothing, nothing, self._table(none, none, none, 0, none, none))]
        if "insignificant" in goal.drop:
            while self.floor < self.n / 2 and -log_choose(self.n, self.floor) > self._loosest_level(2):
                self.floor += 1

    def offer(self, itemsets: Level) -> None:
        """Keep the results that these itemsets give."""
        for found in self._itemsets(itemsets) if self.goal.itemsets else self._rules(itemsets):
            self.parts.append(found)
            if self.goal.top and found.table.height:
                self.parts = [Found.best(self.parts, self.goal.top)]
                if self.parts[0].table.height == self.goal.top:
                    self.cutoff = self.parts[0].table.select("value", "length").row(-1)
                    if self.goal.rank_by == "leverage":  # which never exceeds the support
                        self.floor = max(self.floor, math.floor(self.cutoff[0] * self.n))
            if sum(part.table.height for part in self.parts) > self.goal.limit:
                noun = "itemsets" if self.goal.itemsets else "rules"
                raise self._too_many(f"give more than {self.goal.limit:,} {noun}", itemsets.length)

    def _rules(self, level: Level) -> Iterator[Found]:
        length = level.length
        for width in range(1, min(self.widest, length - 1 + self.goal.empty_antecedent) + 1):
            rights, lefts = _picks(length, width), _picks(length, length - width)[::-1]
            for part in _chunks(level, len(rights)):
                left, right = part.items[:, lefts], part.items[:, rights]
                both = np.broadcast_to(part.counts[:, None], left.shape[:2])
                a, c = (
                    both if side.shape[2] == length else self.search.counts(side) for side in (left, right)
                )
                good = self._contenders(both, a, c, length)
                if not self.sides.all():
                    good &= self.sides[0][left].all(axis=2) & self.sides[1][right].all(axis=2)
                rows, split = np.nonzero(good)
                table = self._table(
                    both[good], a[good], c[good], length, part.keys[rows], split + (width << 32)
                )
                found = Found(as_sets(left[good]), as_sets(right[good]), table)
                if self.goal.drop - {"insignificant"}:
                    counter = self.search.index.count
                    flaws = Flaws.of_rules(found.left, found.right, counter, self.n, self.significance)
                    found = found.take(np.flatnonzero(flaws.free_of(self.goal.drop)))
                yield found

    def _itemsets(self, level: Level) -> Iterator[Found]:
        goal, length = self.goal, level.length
        if goal.top and length == 1:
            return
        for part in _chunks(level, length):
            left = right = part.counts
            if goal.drop or goal.min_lift or goal.rank_by != "support":
                # An itemset is no better than any of its splits, and those that take one item off are cheap.
                rests = self.search.counts(part.items[:, _picks(length, length - 1)[::-1]])
                both = np.broadcast_to(part.counts[:, None], rests.shape)
                cheap = self._contenders(both, rests, self.frequencies[part.items], length)
                part = part[np.flatnonzero(cheap.all(axis=1))]
                sets = as_sets(part.items)
                weighed = splits(sets, self.search.index.count, self.n)
                good = Flaws.of_itemsets(sets, weighed, self.significance).free_of(goal.drop)
                good &= self._contenders(part.counts, weighed.left, weighed.right, length)
                part, left, right = part[good], weighed.left[good], weighed.right[good]
            table = self._table(part.counts, left, right, length, part.keys, np.zeros(len(part), np.int64))
            yield Found(as_sets(part.items), as_sets(part.items[:, :0]), table)

    def _contenders(self, both: Ints, left: Ints, right: Ints, length: int) -> Mask:
        """Which rules pass every test that needs only their own counts."""
        good = np.ones(both.shape, bool)
        for name, least in (("confidence", self.goal.min_confidence), ("lift", self.goal.min_lift)):
            if least:
                good &= measure(name, both, left, right, self.n) >= float(least)
        if self.goal.top:
            good &= self._could_place(measure(self.goal.rank_by, both, left, right, self.n), length)
        if "insignificant" in self.goal.drop:
            level = self.significance.log_levels(np.array([length]))
            good[good] = log_p(both[good], left[good], right[good], self.n) <= level
        return good

    def _could_place(self, values: Floats, length: int) -> Mask:
        value, last_length = self.cutoff
        return values >= value if length <= last_length else values > value

    def _table(
        self, both: Ints, left: Ints, right: Ints, length: int, key: Ints, split: Ints
    ) -> pl.DataFrame:
        value = measure(self.goal.rank_by, both, left, right, self.n)
        columns = {"both": both, "left": left, "right": right, "value": value, "key": key, "split": split}
        return pl.DataFrame({**columns, "length": np.full(len(both), length)})

    def promising(self, itemsets: Level) -> Mask:
        """Whether an itemset that starts with these items could give a result, were it as good as can be."""
        goal, n, length = self.goal, self.n, itemsets.length + 1
        good = (itemsets.counts >= self.floor) & (length <= self.longest)
        if not self.sides.all():
            good &= (~self.sides[0][itemsets.items]).sum(axis=1) <= self.widest
        if not good.any() or not (goal.top or goal.drop or goal.min_lift):
            return good
        # The least count that the right side can have. At best, the left side never occurs without it.
        right = np.full(len(itemsets), self.floor)
        if goal.itemsets:
            right = self.frequencies[itemsets.items[:, -1]]
        elif self.widest == 1:
            right = np.maximum(
                self.frequencies[itemsets.items[:, 0]], self.frequencies[self.sides[1]].min(initial=n)
            )
        both = np.minimum(itemsets.counts, np.maximum(right, n // 2))
        bounds = {
            "lift": measure("lift", both, both, right, n),
            "leverage": measure("leverage", both, both, np.maximum(both, right), n),
        }
        good &= bounds["lift"] >= float(goal.min_lift or 0)
        if goal.top:
            good &= self._could_place(bounds[goal.rank_by], length)
        if "insignificant" in goal.drop:
            both, right = both[good], np.maximum(both, right)[good]
            good[good] = log_p(both, both, right, n) <= self._loosest_level(length)
        return good

    def _loosest_level(self, length: int) -> float:
        """Of this length and all longer ones, with room for rounding."""
        return (
            float(self.significance.log_levels(np.arange(length, max(length, self.longest) + 1)).max()) + 1e-6
        )

    def worth_growing(self, itemsets: Level) -> Level:
        """The promising itemsets, less those whose supersets can give only redundant results."""
        kept = itemsets[self.promising(itemsets)]
        # A superset's left side holds at least this many of these items, none of which may imply another.
        size = kept.length - (0 if self.goal.itemsets else self.widest)
        dropped = self.goal.drop & ({"redundant"} if self.goal.itemsets else {"redundant", "unproductive"})
        if dropped and size > 1 and len(kept):
            picks = _picks(kept.length, size)
            kept = kept[
                np.concatenate([self._lean(part, picks) for part in _chunks(kept, len(picks) * size)])
            ]
        self.held += len(kept)
        if self.held > HELD_PER_RESULT * self.goal.limit:
            raise self._too_many(
                f"need more than {HELD_PER_RESULT * self.goal.limit:,} itemsets", kept.length
            )
        return kept

    def _lean(self, itemsets: Level, picks: Ints) -> Mask:
        """Whether, for one of the picks, leaving out any item raises the count."""
        items, size = itemsets.items[:, picks], picks.shape[1]
        own = itemsets.counts[:, None] if size == itemsets.length else self.search.counts(items)
        lean: Mask = (self.search.counts(items[:, :, _picks(size, size - 1)]).min(axis=2) > own).any(axis=1)
        return lean

    def _too_many(self, what: str, length: int) -> UsageError:
        advice = ["raise the minimum support"]
        if length > 2:
            advice.append(f"set the maximum length to {length - 1}")
        if not self.goal.top:
            advice.append("ask for only the top results")
        elif not self.goal.drop:
            advice.append("drop redundant results")
        return UsageError(f"these settings {what}; {', '.join(advice)}, or raise the limit if memory allows")


def _picks(length: int, size: int) -> Ints:
    """Every way to pick `size` positions. In reverse order, they complement the picks of the rest."""
    return np.array(list(combinations(range(length), size)), np.intp)


def _chunks(level: Level, ways: int) -> Iterator[Level]:
    step = max(1, BATCH // ways)
    return (level[start : start + step] for start in range(0, len(level), step))
