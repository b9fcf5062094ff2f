"""How many baskets hold each of many sets: the one counting path, for auditing and mining alike.

A set is counted among the baskets of its rarest item, its pivot. Each item that goes with that pivot gets a
row of bits, one for each of those baskets, and a count is the number of bits that the set's rows share.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..int_sets import Ints, IntSets
from ..runtime import progress
from ..runtime.jit import sized
from ..runtime.threads import cores, spread
from . import kernels
from .kernels import Flat, IndexArrays

CountSets = Callable[[IntSets], Ints]
"""A function that counts sets in some data, as `partial(count, baskets)` does."""

BLOCK = 1 << 18
"""`count` indexes this many baskets at a time, which bounds its memory."""
BASKETS_IN_CPU_CACHE = 1 << 15
"""About how many baskets fit the processor's nearer caches."""
MAX_CACHED_WORDS = 1 << 25
"""The most words of bits that an index keeps between counts: 256 MiB."""
MIN_SLICE = 500_000
"""The least work that repays a thread."""
MAX_SLICE = 30_000_000
"""About the most work that a thread takes on at once."""
NUMPY_SPEEDUP = 50
"""About how much work NumPy does in one step of the interpreter."""
STEPS_PER_NUMPY_CALL = 100
"""About what it costs the interpreter to hand one pivot's baskets to NumPy."""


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
    _arrays: IndexArrays
    _arrays_with_cache: IndexArrays

    @classmethod
    def build(cls, baskets: IntSets, frequencies: Ints, items: Ints) -> BasketIndex:
        """Index only these `items`, given how many baskets hold each. Ties in rank keep the order given."""
        items = items[np.argsort(frequencies[items], kind="stable")]
        ranks = np.full(len(frequencies), -1, np.int32)
        ranks[items] = np.arange(len(items))
        arrays = _index_arrays(baskets, ranks, len(items))
        return cls(len(baskets), items, ranks, frequencies[items], arrays, arrays)

    @cached_property
    def longest(self) -> int:
        """The most indexed items in one basket."""
        return int(np.diff(self._arrays.baskets[0]).max(initial=0))

    def count(self, sets: IntSets) -> Ints:
        """How many baskets hold each set of ranks."""
        is_empty = sets.sizes == 0
        pivots = np.full(len(sets), -1, np.int32)
        pivots[~is_empty] = np.minimum.reduceat(sets.members, sets.offsets[:-1][~is_empty])
        is_indexed = pivots >= 0
        # The kernel adds an extra item to each set. The set's own pivot leaves it as it is.
        extras = IntSets(np.arange(len(sets) + 1), pivots)
        counts = self._count(
            self._arrays, sets, pivots, extras, np.flatnonzero(is_indexed & (sets.sizes > 1))
        )
        is_single = is_indexed & (sets.sizes == 1)
        counts[is_single] = self.frequencies[pivots[is_single]]
        counts[is_empty] = self.n
        return counts

    def cache_pairs(self, pairs: Ints) -> None:
        """Keep the bits of these pairs of a pivot and an item, as far as memory allows.

        From here on, `count_extended` must ask for no other items under those pivots.
        """
        pivots, items = np.tile(pairs[:, 0], 2), pairs.T.ravel()  # each pivot has a row for itself too
        partners = IntSets.from_pairs(pivots, items, len(self.items))
        words = partners.sizes * ((self.frequencies + 63) // 64)
        is_cached = (partners.sizes > 2) & (np.cumsum(words) <= MAX_CACHED_WORDS)
        cached = IntSets.from_sizes(partners.sizes * is_cached, partners.members[is_cached[partners.owners]])
        offsets = np.concatenate([[0], np.cumsum(words * is_cached)])
        self._arrays_with_cache = self._arrays._replace(
            cached_items=_flat(cached), cached_bits=(offsets, np.empty(offsets[-1], np.uint64))
        )
        reading = self._reading_work * is_cached
        _run("Indexing pairs", kernels.fill_cache, reading, np.zeros_like(reading), self._arrays_with_cache)

    def count_extended(self, sets: IntSets, extras: IntSets) -> Ints:
        """The count of each sorted set with each of its extras in turn, which rank after its first item."""
        pivots = sets.members[sets.offsets[:-1]]
        return self._count(self._arrays_with_cache, sets, pivots, extras, np.flatnonzero(extras.sizes))

    def most_pairs(self, min_count: int) -> Ints:
        """For each item, a bound on how many later ones share `min_count` baskets with it."""
        later_items = np.arange(len(self.items))[::-1]
        return np.minimum(later_items, self.frequencies * self.longest // min_count)

    def frequent_pairs(self, pivots: Ints, min_count: int) -> tuple[Ints, Ints, Ints]:
        """The pivot, the later item and the count of every pair that at least `min_count` baskets hold."""
        room = self.most_pairs(min_count)[pivots]
        partners = IntSets.from_sizes(room, np.empty(room.sum(), np.int32))
        counts = np.zeros(room.sum(), np.int32)
        later_items = len(self.items) - 1 - pivots
        arguments = self._arrays, pivots, min_count, _flat(partners), counts
        _run("Counting pairs", kernels.count_pairs, self._reading_work[pivots], later_items, *arguments)
        filled = np.flatnonzero(counts > 0)
        rows = np.searchsorted(partners.offsets, filled, "right") - 1
        return pivots[rows], partners.members[filled], counts[filled].astype(np.int64)

    @cached_property
    def _reading_work(self) -> Ints:
        """About the work of reading each item's baskets. Finding a basket costs as much as 20 items."""
        average_size = len(self._arrays.baskets[1]) // max(self.n, 1)
        return self.frequencies * (20 + average_size)

    def _count(self, arrays: IndexArrays, sets: IntSets, pivots: Ints, extras: IntSets, rows: Ints) -> Ints:
        """A count for each extra of the sets in `rows`, and 0 for the extras of the other sets."""
        counts = np.zeros(len(extras.members), np.int64)
        if not len(rows):
            return counts
        by_pivot = np.sort(pivots[rows].astype(np.int64) << 32 | rows)
        rows, pivots = by_pivot & 0xFFFFFFFF, by_pivot >> 32
        comparing = (self.frequencies[pivots] // 128 + 8) * (sets.sizes + extras.sizes)[rows]
        # The first set of each pivot also pays for making the bits, unless they are cached.
        firsts = np.flatnonzero(np.diff(pivots, prepend=-1))
        is_uncached = np.diff(arrays.cached_items[0]) == 0
        reading = np.zeros(len(rows), np.int64)
        reading[firsts] = (self._reading_work * is_uncached)[pivots[firsts]]
        arguments = arrays, _flat(sets), _flat(extras), rows, pivots, counts
        _run("Counting itemsets", kernels.count_sets, reading, comparing, *arguments)
        return counts


def _index_arrays(baskets: IntSets, ranks: Ints, item_count: int) -> IndexArrays:
    """Transposing baskets gives each item's holders, and transposing those gives the baskets sorted."""
    transpose = sized(kernels.transpose, steps=len(baskets.members) / 2)

    def holders_and_sorted_baskets(start: int, stop: int) -> tuple[Flat, IntSets]:
        holders = transpose(_flat(_slice(baskets, start, stop)), ranks, item_count)
        return holders, IntSets(*transpose(holders, np.arange(stop - start, dtype=np.int32), stop - start))

    is_compiled = transpose is not kernels.transpose
    step = max(BASKETS_IN_CPU_CACHE if is_compiled else len(baskets), item_count, 1)
    bounds = [0, *range(step, len(baskets), step), len(baskets)]
    parts = spread("Indexing baskets", holders_and_sorted_baskets, bounds)
    sorted_baskets = _flat(IntSets.stack([part for _, part in parts]))
    if len(parts) == 1:
        holders = parts[0][0]
    else:
        parts.clear()  # frees their memory
        holders = transpose(sorted_baskets, np.arange(item_count, dtype=np.int32), item_count)
    empty_rows = np.zeros(item_count + 1, np.int64)
    no_items, no_bits = (empty_rows, np.empty(0, np.int32)), (empty_rows, np.empty(0, np.uint64))
    return IndexArrays(sorted_baskets, holders, no_items, no_bits)


def _slice(sets: IntSets, start: int, stop: int) -> IntSets:
    offsets = sets.offsets[start : stop + 1]
    return IntSets(offsets - offsets[0], sets.members[offsets[0] : offsets[-1]])


def _flat(sets: IntSets) -> Flat:
    """The sets as arrays that are always of one type, since Numba compiles anew for each other type."""
    return np.require(sets.offsets, np.int64, ["C", "W"]), np.require(sets.members, np.int32, ["C", "W"])


def _run(task: str, kernel: Callable[..., None], reading: Ints, looping: Ints, *arguments: Any) -> None:
    """Run a kernel over all its rows, in slices of about equal work.

    The work of each row is estimated in two parts: `reading` baskets, which NumPy does when the kernel is
    interpreted, and the `looping` that remains.
    """
    steps = looping.sum() + reading.sum() / NUMPY_SPEEDUP + STEPS_PER_NUMPY_CALL * np.count_nonzero(reading)
    run = sized(kernel, steps)
    work = reading + looping
    total = int(work.sum())
    slices = 1
    if run is not kernel:  # threads gain nothing in the interpreter
        slices = max(min(total // MIN_SLICE, 4 * cores()), total // MAX_SLICE)
    cuts = np.searchsorted(np.cumsum(work), np.linspace(0, total, slices + 1)[1:-1])
    spread(task, partial(run, *arguments), [0, *np.unique(cuts[cuts > 0]).tolist(), len(work)])
