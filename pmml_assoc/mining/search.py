"""The one search: itemsets grow an item at a time, for as long as a larger one could give a result.

Items are ranks, the rarest first. Two itemsets that differ only in their last item are siblings in the tree,
and they join into one that is an item longer, so each is reached once. A `Goal` decides what to make of them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

import numpy as np

from ..counting.index import BasketIndex
from ..int_sets import Ints, Mask
from ..runtime import progress
from .advice import SearchTooLargeError
from .itemset_tree import ROOT, ItemsetTree
from .joins import PairBits
from .level import Level, key_of
from .settings import MiningSettings

BATCH = 1 << 22
"""About the most candidates that are counted at once."""
HELD_PER_RESULT = 5
"""The search may hold this many itemsets for each result that its limit allows."""
MISSING = -1
"""Stands for the node of an itemset that the search did not keep."""


class Goal(Protocol):
    """What a search is for. See `BoundedGoal` and `ClosedGoal`."""

    @property
    def min_count(self) -> int:
        """No itemset with a lower count can give a result. It may rise as better results come in."""

    def visit(self, itemsets: Level) -> Level:
        """Take the results that new itemsets give, and return those to keep. Single items are all kept."""

    def promising(self, itemsets: Level) -> Mask:
        """Which kept itemsets are still worth growing, now that it is their turn."""


class Search:
    """Grows itemsets a level at a time, and keeps the levels so that it can look up subsets."""

    def __init__(self, index: BasketIndex, settings: MiningSettings) -> None:
        self.index = index
        self.settings = settings
        self.tree = ItemsetTree(index.n)
        self._levels: dict[int, Level] = {}
        """The itemsets that were kept, by their length."""
        self._first_nodes: dict[int, int] = {}
        """The node of each level's first itemset. The others follow it."""
        self._shorter_by_one: dict[int, Ints] = {}

    def run(self, goal: Goal) -> None:
        """Have the goal visit every itemset that it lets the search reach."""
        ranks = np.arange(len(self.index.items), dtype=np.int32)
        singles = self._new_level(1, np.full_like(ranks, ROOT), ranks, ranks, self.index.frequencies)
        kept, held, most = [goal.visit(singles)], 0, HELD_PER_RESULT * self.settings.limit
        while any(map(len, kept)):
            level, kept = Level.stack(sorted(filter(len, kept), key=Level.first_key)), []
            for longer in self._grow(level, goal):
                kept.append(goal.visit(longer))
                held += len(kept[-1])
                if held > most:
                    raise SearchTooLargeError(f"need more than {most:,} itemsets", longer.length)

    def _grow(self, level: Level, goal: Goal) -> Iterator[Level]:
        """Keep this level, and give the frequent itemsets that are one item longer, in batches."""
        self._levels[level.length], self._first_nodes[level.length] = level, self.tree.size
        nodes = level.add_to_tree()
        siblings = _later_siblings(level.parents)
        candidates = self.index.most_pairs(goal.min_count) if level.length == 1 else siblings
        task = f"Itemsets of {level.length + 1} items"
        for rows in self._batches(task, candidates * level.may_grow):
            rows = rows[goal.promising(level[rows])]
            if not len(rows):
                continue
            if level.length == 1:
                pivots, last_items, counts = self.index.frequent_pairs(rows, goal.min_count)
                parents = nodes[pivots]
            else:
                parents, last_items, counts = self._pair_bits.join(
                    self.tree.nodes, nodes[rows], level.pivots[rows], siblings[rows], goal.min_count
                )
                pivots = level.pivots.take(parents - nodes[0])
            if len(counts):
                yield self._new_level(level.length + 1, parents, last_items, pivots, counts)

    def _batches(self, task: str, candidates: Ints) -> Iterator[Ints]:
        """The rows that have candidates, in batches.

        A search for the top results needs a good bound early. So its first batches are small and, since
        leverage never exceeds support, it starts with the frequent items if that is its measure.
        """
        top = self.settings.top
        direction = -1 if top and self.settings.rank_by == "leverage" else 1
        rows = np.flatnonzero(candidates > 0)[::direction]
        ends = np.cumsum(candidates[rows])
        start, size = 0, BATCH // 256 if top else BATCH
        while start < len(rows):
            stop = int(np.searchsorted(ends, ends[start] + size, "right"))
            yield rows[start:stop][::direction]
            progress.advance(task, int(ends[stop - 1]), int(ends[-1]))
            start, size = stop, min(4 * size + 1, BATCH)

    def _new_level(self, length: int, parents: Ints, last_items: Ints, pivots: Ints, counts: Ints) -> Level:
        pivots, counts = pivots.astype(np.int32, copy=False), counts.astype(np.int64, copy=False)
        return Level(self.tree, length, parents, last_items, pivots, counts, np.ones(len(counts), bool))

    @cached_property
    def _pair_bits(self) -> PairBits:
        pairs = self._levels[2]
        return PairBits.of(self.index, pairs.pivots, pairs.last_items)

    def subsets(self, itemsets: Level, positions: Ints) -> tuple[Ints, Ints]:
        """The nodes and the counts of subsets: a row for each itemset, a column for each row of `positions`.

        A subset that the search did not keep has the node `MISSING`, and is counted again.
        """
        shape, size = (len(itemsets), len(positions)), positions.shape[1]
        if size == itemsets.length:
            return np.full(shape, MISSING, np.int32), np.broadcast_to(itemsets.counts[:, None], shape)
        nodes: Ints
        if size == 0:
            nodes = np.full(shape, ROOT, np.int32)
        elif size == 1:
            nodes = itemsets.items.take(positions[:, 0], axis=1) + self._first_nodes[1]
        else:
            nodes = self._look_up(itemsets, positions)
        counts = self.tree.nodes.counts.take(nodes).astype(np.int64)
        if (is_missing := nodes == MISSING).any():
            counts[is_missing] = self.index.count(itemsets.picked(positions, is_missing))
        return nodes, counts

    def _look_up(self, itemsets: Level, positions: Ints) -> Ints:
        """Reach each subset by leaving out one item after another, the last first."""
        is_left_out = np.ones((len(positions), itemsets.length), bool)
        np.put_along_axis(is_left_out, positions, False, axis=1)
        first, *others = np.nonzero(is_left_out)[1].reshape(len(positions), -1).T[::-1]
        nodes: Ints = self._without_each_item(itemsets).take(first, axis=1)
        for steps, left_out in enumerate(others, 1):
            length = itemsets.length - steps
            rows = np.maximum(nodes - self._first_nodes[length], 0)
            nodes = np.where(nodes == MISSING, MISSING, self._kept_without_each_item(length)[rows, left_out])
        return nodes

    def _without_each_item(self, itemsets: Level) -> Ints:
        """For each itemset and each position, the node that is left without the item there."""
        length, first_node = itemsets.length - 1, self._first_nodes[itemsets.length - 1]
        if length == 1:
            return np.column_stack([itemsets.last_items + first_node, itemsets.parents])
        # Leave the item out of the parent, and add the last item. By column, the keys are nearly sorted.
        shorter = self._kept_without_each_item(length).take(itemsets.parents - first_node, axis=0)
        keys, known = key_of(shorter.T.copy(), itemsets.last_items), self._levels[length].keys
        rows = np.searchsorted(known[:-1], keys)
        nodes = np.where(known.take(rows) == keys, rows + first_node, MISSING).astype(np.int32)
        return np.column_stack([nodes.T, itemsets.parents])

    def _kept_without_each_item(self, length: int) -> Ints:
        if length not in self._shorter_by_one:
            self._shorter_by_one[length] = self._without_each_item(self._levels[length])
        return self._shorter_by_one[length]


def _later_siblings(parents: Ints) -> Ints:
    """For each itemset, how many of the later ones have the same parent."""
    family_ends = np.append(np.flatnonzero(parents[1:] != parents[:-1]), len(parents) - 1)
    last_siblings: Ints = np.repeat(family_ends, np.diff(family_ends, prepend=-1))
    return last_siblings - np.arange(len(parents))
