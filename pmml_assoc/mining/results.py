"""Makes rules or itemsets of what the search reaches, and keeps those that meet the settings."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from ..int_sets import Floats, Ints, IntSets, Mask
from ..measures import measure
from ..significance.fisher import log_p
from ..significance.flaws import Flaws, Significance
from ..significance.subsets import splits
from .advice import SearchTooLargeError
from .search import Level, Search, as_sets, choices, complements
from .settings import MiningSettings


@dataclass(frozen=True)
class MinedRows:
    """Rules, or itemsets with their items on the left and nothing on the right."""

    left: IntSets
    right: IntSets
    table: pl.DataFrame
    """The counts `both`, `left` and `right`, the `value` of the ranking measure, and the `length`.

    `key` identifies the itemset among those of its length, and `split` the rule among those of its itemset.
    """

    @classmethod
    def best(cls, parts: list[MinedRows], top: int | None) -> MinedRows:
        """The best first. Of equals, the shorter comes first, and then the more frequent."""
        table = pl.concat(part.table for part in parts)
        sort_keys = table.select("split", "key", -pl.col("both"), "length", -pl.col("value"))  # last is first
        rows = np.lexsort([column.to_numpy() for column in sort_keys])[:top]
        left = IntSets.stack([part.left for part in parts])
        right = IntSets.stack([part.right for part in parts])
        return cls(left, right, table).take(rows)

    def __len__(self) -> int:
        return self.table.height

    def take(self, rows: Ints) -> MinedRows:
        return MinedRows(self.left.take(rows), self.right.take(rows), self.table[rows])


class Cutoff(NamedTuple):
    """The value and the length of the last of the top results, which a new result has to beat."""

    value: float
    length: int

    def admits(self, values: Floats, length: int) -> Mask:
        """Which results of this length could be among the top. A tie goes to the shorter."""
        return values >= self.value if length <= self.length else values > self.value


NO_CUTOFF = Cutoff(-math.inf, 0)


@dataclass
class Results:
    """The results of a search so far."""

    settings: MiningSettings
    search: Search
    allowed_left: Mask
    """Which items, by rank, may be on the left side of a rule."""
    allowed_right: Mask
    significance: Significance
    cutoff: Cutoff = NO_CUTOFF
    """Set once there are `top` results."""
    _parts: list[MinedRows] = field(default_factory=list)

    @property
    def n(self) -> int:
        return self.search.index.n

    @cached_property
    def max_length(self) -> int:
        """The most items that a result can have, given the settings and the largest basket."""
        longest = self.search.index.longest
        return min(self.settings.max_length or longest, longest)

    @cached_property
    def max_consequent(self) -> int:
        return self.settings.max_consequent or self.max_length

    @cached_property
    def sides_are_restricted(self) -> bool:
        return not (self.allowed_left.all() and self.allowed_right.all())

    def best(self) -> MinedRows:
        """The results in their final order, and only the top ones if the settings say so."""
        return MinedRows.best(self._parts or [self._no_rows()], self.settings.top)

    def offer(self, itemsets: Level) -> None:
        """Keep the results that these itemsets give."""
        settings = self.settings
        if itemsets.length < settings.min_length:
            return
        for mined in self._itemsets(itemsets) if settings.itemsets else self._rules(itemsets):
            self._parts.append(mined)
            if settings.top and len(mined):
                self._keep_only_the_top()
            if sum(map(len, self._parts)) > settings.limit:
                raise SearchTooLargeError(
                    f"give more than {settings.limit:,} {settings.noun}s", itemsets.length
                )

    def _keep_only_the_top(self) -> None:
        best = self.best()
        self._parts = [best]
        if len(best) == self.settings.top:
            self.cutoff = Cutoff(*best.table.select("value", "length").row(-1))

    def _rules(self, level: Level) -> Iterator[MinedRows]:
        least_left = 0 if self.settings.empty_antecedent else 1
        for right_size in range(1, min(self.max_consequent, level.length - least_left) + 1):
            for chunk in level.chunks(math.comb(level.length, right_size)):
                yield self._without_flawed_rules(self._split_into_rules(chunk, right_size))

    def _split_into_rules(self, itemsets: Level, right_size: int) -> MinedRows:
        """The rules with so many of an itemset's items on the right that pass on their own counts."""
        length = itemsets.length
        # The axes are the itemset, the way to split it, and the items of that side.
        left = itemsets.items[:, complements(length, right_size)]
        right = itemsets.items[:, choices(length, right_size)]
        both = np.broadcast_to(itemsets.counts[:, None], left.shape[:2])
        left_count = self.search.counts(left)
        right_count = both if right_size == length else self.search.counts(right)
        good = self._passes_on_counts(both, left_count, right_count, length)
        if self.sides_are_restricted:
            good &= self.allowed_left[left].all(axis=2) & self.allowed_right[right].all(axis=2)
        rows, ways = np.nonzero(good)
        split = ways + (right_size << 32)
        table = self._table(
            both[good], left_count[good], right_count[good], length, itemsets.keys[rows], split
        )
        return MinedRows(as_sets(left[good]), as_sets(right[good]), table)

    def _without_flawed_rules(self, rules: MinedRows) -> MinedRows:
        drop = self.settings.drop
        if drop <= {"insignificant"}:  # which `_passes_on_counts` has tested
            return rules
        flaws = Flaws.of_rules(rules.left, rules.right, self.search.index.count, self.n, self.significance)
        return rules.take(np.flatnonzero(flaws.free_of(drop)))

    def _itemsets(self, level: Level) -> Iterator[MinedRows]:
        settings = self.settings
        if settings.top and level.length == 1:
            return
        needs_splits = settings.drop or settings.min_lift or settings.rank_by != "support"
        for chunk in level.chunks(level.length):
            left = right = chunk.counts
            if needs_splits:
                chunk, left, right = self._passing_itemsets(chunk)
            no_split = np.zeros(len(chunk), np.int64)
            table = self._table(chunk.counts, left, right, level.length, chunk.keys, no_split)
            yield MinedRows(as_sets(chunk.items), as_sets(chunk.items[:, :0]), table)

    def _passing_itemsets(self, itemsets: Level) -> tuple[Level, Ints, Ints]:
        """The itemsets that pass however they are split, and the counts of their weakest split's parts."""
        index, length = self.search.index, itemsets.length
        # The splits that take one item off are cheap, so they rule out what they can first.
        rest_counts = self.search.counts(itemsets.items[:, complements(length, 1)])
        both = np.broadcast_to(itemsets.counts[:, None], rest_counts.shape)
        passes = self._passes_on_counts(both, rest_counts, index.frequencies[itemsets.items], length)
        itemsets = itemsets[np.flatnonzero(passes.all(axis=1))]

        sets = as_sets(itemsets.items)
        weakest = splits(sets, index.count, self.n)
        good = Flaws.of_itemsets(sets, weakest, self.significance).free_of(self.settings.drop)
        good &= self._passes_on_counts(itemsets.counts, weakest.left, weakest.right, length)
        return itemsets[good], weakest.left[good], weakest.right[good]

    def _passes_on_counts(self, both: Ints, left: Ints, right: Ints, length: int) -> Mask:
        """Which rules pass every test that needs only their own counts."""
        settings = self.settings
        good = np.ones(both.shape, bool)
        for name, least in (("confidence", settings.min_confidence), ("lift", settings.min_lift)):
            if least:
                good &= measure(name, both, left, right, self.n) >= float(least)
        if settings.top:
            good &= self.cutoff.admits(measure(settings.rank_by, both, left, right, self.n), length)
        if "insignificant" in settings.drop:
            log_level = self.significance.log_levels(np.array([length]))
            good[good] = log_p(both[good], left[good], right[good], self.n) <= log_level
        return good

    def _table(
        self, both: Ints, left: Ints, right: Ints, length: int, key: Ints, split: Ints
    ) -> pl.DataFrame:
        value = measure(self.settings.rank_by, both, left, right, self.n)
        columns = {"both": both, "left": left, "right": right, "value": value, "key": key, "split": split}
        return pl.DataFrame({**columns, "length": np.full(len(both), length)})

    def _no_rows(self) -> MinedRows:
        no_sets, no_numbers = IntSets.of([]), np.empty(0, np.int64)
        table = self._table(no_numbers, no_numbers, no_numbers, 0, no_numbers, no_numbers)
        return MinedRows(no_sets, no_sets, table)
