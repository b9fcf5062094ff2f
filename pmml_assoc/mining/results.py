"""Makes rules or itemsets of what the search reaches, and keeps those that meet the settings."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..int_sets import Ints, Mask
from ..measures import measure
from ..significance.fisher import log_p
from ..significance.flaws import Flaws, Significance
from ..significance.subsets import splits
from .level import Level, as_sets, choices, complements
from .ranking import RankedResults, Table, stack, take
from .search import MISSING, Search
from .settings import MiningSettings


@dataclass(frozen=True)
class Results:
    """Judges what the search reaches, and hands what passes to the ranking."""

    settings: MiningSettings
    search: Search
    ranking: RankedResults
    allowed_left: Mask
    """Which items, by rank, may be on the left side of a rule."""
    allowed_right: Mask
    significance: Significance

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

    def offer(self, itemsets: Level) -> None:
        """Keep the results that these itemsets give."""
        if itemsets.length < self.settings.min_length:
            return
        if not self.settings.itemsets:
            self._offer_rules(itemsets)
        elif itemsets.length > 1 or not self.settings.top:
            self._offer_itemsets(itemsets)

    def _offer_rules(self, itemsets: Level) -> None:
        least_left = 0 if self.settings.empty_antecedent else 1
        right_sizes = range(1, min(self.max_consequent, itemsets.length - least_left) + 1)
        if not right_sizes:
            return
        for chunk in itemsets.chunks(sum(math.comb(itemsets.length, size) for size in right_sizes)):
            rules = stack([self._rules(chunk, size) for size in right_sizes])
            rows = rules.pop("row")
            if len(right_sizes) > 1:
                rules = take(rules, np.argsort(rows, kind="stable"))
            self.ranking.add(rules, chunk)

    def _rules(self, itemsets: Level, right_size: int) -> Table:
        """The rules that pass with so many of an itemset's items on the right, and that itemset's `row`."""
        length = itemsets.length
        on_left, on_right = complements(length, right_size), choices(length, right_size)
        # These have a row for each itemset, and a column for each way to split it.
        left, left_count = self.search.subsets(itemsets, on_left)
        right, right_count = self.search.subsets(itemsets, on_right)
        both = np.broadcast_to(itemsets.counts[:, None], left.shape)
        good = self._passes_on_counts(both, left_count, right_count, length)
        if self.sides_are_restricted:
            good &= self.allowed_left[itemsets.items][:, on_left].all(axis=2)
            good &= self.allowed_right[itemsets.items][:, on_right].all(axis=2)
        if self.settings.drop - {"insignificant"}:  # which `_passes_on_counts` has tested
            sides = [itemsets.picked(positions, good) for positions in (on_left, on_right)]
            flaws = Flaws.of_rules(sides[0], sides[1], self.search.index.count, self.n, self.significance)
            good[good] = flaws.free_of(self.settings.drop)
        for nodes, positions in ((left, on_left), (right, on_right)):
            if (is_missing := good & (nodes == MISSING)).any():
                nodes[is_missing] = self.search.tree.add_sets(itemsets.picked(positions, is_missing))

        cells = np.flatnonzero(good)
        rows = cells // len(on_left)
        left_count, right_count = left_count.take(cells), right_count.take(cells)
        columns = {"left": left.take(cells), "left_count": left_count.astype(np.int32), "row": rows}
        columns |= {"right": right.take(cells), "right_count": right_count.astype(np.int32)}
        return self._table(columns, itemsets.counts.take(rows), left_count, right_count, length)

    def _offer_itemsets(self, itemsets: Level) -> None:
        settings = self.settings
        needs_splits = settings.drop or settings.min_lift or settings.rank_by != "support"
        for chunk in itemsets.chunks(itemsets.length) if needs_splits else [itemsets]:
            left = right = chunk.counts
            if needs_splits:
                chunk, left, right = self._passing_itemsets(chunk)
            table = self._table({"node": chunk.add_to_tree()}, chunk.counts, left, right, chunk.length)
            self.ranking.add(table, chunk)

    def _passing_itemsets(self, itemsets: Level) -> tuple[Level, Ints, Ints]:
        """The itemsets that pass however they are split, and the counts of their weakest split's parts."""
        index, length = self.search.index, itemsets.length
        # The splits that take one item off are cheap, so they rule out what they can first.
        _, rest_counts = self.search.subsets(itemsets, complements(length, 1))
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
            good &= self.ranking.cutoff.admits(measure(settings.rank_by, both, left, right, self.n), length)
        if "insignificant" in settings.drop:
            log_level = self.significance.log_levels(np.array([length]))
            good[good] = log_p(both[good], left[good], right[good], self.n) <= log_level
        return good

    def _table(self, columns: Table, both: Ints, left: Ints, right: Ints, length: int) -> Table:
        """These columns, and those by which the results are ranked."""
        rank_by = self.settings.rank_by
        value = {} if rank_by == "support" else {"value": measure(rank_by, both, left, right, self.n)}
        lengths = np.full(len(both), length, np.int32)
        return {**columns, **value, "count": both.astype(np.int32), "length": lengths}
