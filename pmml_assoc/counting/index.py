"""How many baskets hold each of many sets: the one counting path, for auditing and mining alike.

A set is counted among the baskets of its rarest item, its pivot. Each item that goes with that pivot gets a
row of bits, one for each of those baskets, and a count is the number of bits that the set's rows share.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..int_sets import Ints, IntSets
from ..runtime import progress
from ..runtime.jit import sized
from ..runtime.threads import spread
from . import kernels
from .kernels import Flat, IndexArrays, as_flat
from .slicing import once_per_pivot, run

CountSets = Callable[[IntSets], Ints]
"""A function that counts sets in some data, as `partial(count, baskets)` does."""

BLOCK = 1 << 18
"""`count` indexes this many baskets at a time, which bounds its memory."""
BASKETS_IN_CPU_CACHE = 1 << 15
"""About how many baskets fit the processor's nearer caches."""


def count(baskets: IntSets, sets: IntSets) -> Ints:
    """How many of the normalised `baskets` hold each set. The member -1 is an item that none holds.

    >>> count(IntSets.of([[0, 1], [1], []]), IntSets.of([[1], [1, 0, 1], [], [1, -1]])).tolist()
    [2, 1, 3, 0]
    """
    counts = np.zeros(len(sets), np.int64)
    last_item = max(baskets.members.max(initial=0), sets.members.max(initial=0))
    is_asked = np.zeros(last_item + 2, bool)  # the spare place at the end is that of -1
    is_asked[sets.members] = True
    for start in range(0, len(baskets), BLOCK):
        block = _slice(baskets, start, start + BLOCK)
        frequencies = np.bincount(block.members, minlength=len(is_asked))
        index = BasketIndex.build(block, frequencies, np.flatnonzero(is_asked & (frequencies > 0)))
        counts += index.count(sets.recode(index.ranks))
        if len(baskets) > BLOCK:
            progress.advance("Counting baskets", start + len(block), len(baskets))
    return counts


@dataclass(eq=False)
class BasketIndex:
    """Baskets laid out for counting. Its methods know an item by its rank, where the rarest is 0."""

    n: int
    """The number of baskets."""
    items: Ints
    """The item that has each rank."""
    ranks: Ints
    """The rank of each item, or -1 for one that is not indexed."""
    frequencies: Ints
    """How many baskets hold the item of each rank."""
    arrays: IndexArrays

    @classmethod
    def build(cls, baskets: IntSets, frequencies: Ints, items: Ints) -> BasketIndex:
        """Index only these `items`, given how many baskets hold each. Ties in rank keep the order given."""
        items = items[np.argsort(frequencies[items], kind="stable")]
        ranks = np.full(len(frequencies), -1, np.int32)
        ranks[items] = np.arange(len(items))
        arrays = _index_arrays(baskets, ranks, len(items))
        return cls(len(baskets), items, ranks, frequencies[items], arrays)

    @cached_property
    def longest(self) -> int:
        """The most indexed items in one basket."""
        return int(np.diff(self.arrays.baskets[0]).max(initial=0))

    def count(self, sets: IntSets) -> Ints:
        """How many baskets hold each set of ranks."""
        is_empty = sets.sizes == 0
        pivots = np.full(len(sets), -1, np.int32)
        pivots[~is_empty] = np.minimum.reduceat(sets.members, sets.offsets[:-1][~is_empty])
        is_indexed = pivots >= 0
        counts = self._count(sets, pivots, np.flatnonzero(is_indexed & (sets.sizes > 1)))
        is_single = is_indexed & (sets.sizes == 1)
        counts[is_single] = self.frequencies[pivots[is_single]]
        counts[is_empty] = self.n
        return counts

    def most_pairs(self, min_count: int) -> Ints:
        """For each item, a bound on how many later ones share `min_count` baskets with it."""
        later_items = np.arange(len(self.items))[::-1]
        return np.minimum(later_items, self.frequencies * self.longest // min_count)

    def frequent_pairs(self, pivots: Ints, min_count: int) -> Ints:
        """Three rows: the pivot, the later item and the count of every pair that `min_count` baskets hold."""
        later_items = len(self.items) - 1 - pivots
        reading = self.reading_work[pivots] + later_items // 4
        arguments = self.arrays, np.ascontiguousarray(pivots), self.most_pairs(min_count)[pivots], min_count
        return np.hstack(
            run("Counting pairs", kernels.count_pairs, reading, np.zeros_like(reading), *arguments)
        )

    @cached_property
    def reading_work(self) -> Ints:
        """About the work of reading each item's baskets. Finding a basket costs as much as 20 items."""
        average_size = len(self.arrays.baskets[1]) // max(self.n, 1)
        return self.frequencies * (20 + average_size)

    def _count(self, sets: IntSets, pivots: Ints, rows: Ints) -> Ints:
        """The count of each set in `rows`, and 0 for the other sets."""
        counts = np.zeros(len(sets), np.int64)
        if not len(rows):
            return counts
        by_pivot = np.sort(pivots[rows].astype(np.int64) << 32 | rows)
        rows, pivots = by_pivot & 0xFFFFFFFF, by_pivot >> 32
        comparing = (self.frequencies[pivots] // 128 + 8) * (sets.sizes[rows] + 1)
        reading = once_per_pivot(self.reading_work, pivots)
        arguments = self.arrays, as_flat(sets), rows, pivots, counts
        run("Counting itemsets", kernels.count_sets, reading, comparing, *arguments, loops_in_numpy=True)
        return counts


def _index_arrays(baskets: IntSets, ranks: Ints, item_count: int) -> IndexArrays:
    """Transposing baskets gives each item's holders, and transposing those gives the baskets sorted."""
    transpose = sized(kernels.transpose, steps=len(baskets.members) / 2)

    def holders_and_sorted_baskets(start: int, stop: int) -> tuple[Flat, IntSets]:
        holders = transpose(as_flat(_slice(baskets, start, stop)), ranks, item_count)
        return holders, IntSets(*transpose(holders, np.arange(stop - start, dtype=np.int32), stop - start))

    is_compiled = transpose is not kernels.transpose
    step = max(BASKETS_IN_CPU_CACHE if is_compiled else len(baskets), item_count, 1)
    bounds = [0, *range(step, len(baskets), step), len(baskets)]
    parts = spread("Indexing baskets", holders_and_sorted_baskets, bounds)
    sorted_baskets = as_flat(IntSets.stack([part for _, part in parts]))
    if len(parts) == 1:
        holders = parts[0][0]
    else:
        parts.clear()  # frees their memory
        holders = transpose(sorted_baskets, np.arange(item_count, dtype=np.int32), item_count)
    return IndexArrays(sorted_baskets, holders)


def _slice(sets: IntSets, start: int, stop: int) -> IntSets:
    offsets = sets.offsets[start : stop + 1]
    return IntSets(offsets - offsets[0], sets.members[offsets[0] : offsets[-1]])
