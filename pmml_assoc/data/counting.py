"""How many baskets hold each of many sets: the one counting path, for scoring and mining alike.

A set is counted among the baskets of its rarest item, its pivot. Each item that goes with that pivot gets a
row of bits, one for each of those baskets, and a count is the number of bits that the set's rows share.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from .. import progress
from ..jit import CORES, sized, spread
from ..sets import Ints, Sets
from . import bitsets

Counter = Callable[[Sets], Ints]
"""Whatever counts sets in some data, as `partial(count, baskets)` does."""

BLOCK = 1 << 18
"""`count` indexes this many baskets at a time, which bounds its memory and keeps them in the cache."""
SLICE = 30_000_000
"""About the most steps that a thread takes on at once."""


def count(baskets: Sets, sets: Sets) -> Ints:
    """How many of the normalised `baskets` hold each set. The member -1 is an item that none holds.

    >>> count(Sets.of([[0, 1], [1], []]), Sets.of([[1], [1, 0, 1], [], [1, -1]])).tolist()
    [2, 1, 3, 0]
    """
    counts = np.zeros(len(sets), np.int64)
    asked = np.zeros(max(baskets.members.max(initial=0), sets.members.max(initial=0)) + 2, bool)
    asked[sets.members] = True
    for start in range(0, len(baskets), BLOCK):
        offsets = baskets.offsets[start : start + BLOCK + 1]
        block = Sets(offsets - offsets[0], baskets.members[offsets[0] : offsets[-1]])
        frequencies = np.bincount(block.members, minlength=len(asked))
        index = Index(block, frequencies, np.flatnonzero(asked & (frequencies > 0)))
        counts += index.count(sets.recode(index.ranks))
        if len(baskets) > BLOCK:
            progress.advance("Counting baskets", start + len(block), len(baskets))
    return counts


class Index:
    """Baskets laid out for counting the `kept` items, given how many baskets hold each item.

    It knows an item by its rank: the rarest is 0, and ties keep the order given.
    """

    def __init__(self, baskets: Sets, frequencies: Ints, kept: Ints) -> None:
        self.items = kept[np.argsort(frequencies[kept], kind="stable")]
        self.ranks = np.full(len(frequencies), -1, np.int32)
        self.ranks[self.items] = np.arange(len(kept))
        self.frequencies = frequencies[self.items]
        transposed = sized(bitsets.transposed, steps=len(baskets.members) / 2)
        self._holders = transposed(_arrays(baskets), self.ranks, len(kept))
        self._baskets = transposed(self._holders, np.arange(len(baskets), dtype=np.int32), len(baskets))
        self.n = len(baskets)
        self._scan = self.frequencies * (20 + int(self.frequencies.sum()) // max(self.n, 1))

    @cached_property
    def longest(self) -> int:
        """The most kept items in one basket."""
        return int(np.diff(self._baskets[0]).max(initial=0))

    def count(self, sets: Sets) -> Ints:
        """How many baskets hold each set of ranks."""
        filled = sets.sizes > 0
        pivots = np.full(len(sets), -1, np.int32)
        pivots[filled] = np.minimum.reduceat(sets.members, sets.offsets[:-1][filled])
        rows = np.flatnonzero((pivots >= 0) & (sets.sizes > 1))
        counts = self._count(sets, pivots, Sets(np.arange(len(sets) + 1), pivots), rows)
        singles = (pivots >= 0) & (sets.sizes == 1)
        counts[singles], counts[~filled] = self.frequencies[pivots[singles]], self.n
        return counts

    def count_extended(self, sets: Sets, extras: Sets) -> Ints:
        """The count of each sorted set with each of its extras in turn, which rank after its first item."""
        return self._count(sets, sets.members[sets.offsets[:-1]], extras, np.flatnonzero(extras.sizes))

    def most_pairs(self, floor: int) -> Ints:
        """For each item, a bound on how many later ones share `floor` baskets with it."""
        return np.minimum(np.arange(len(self.items))[::-1], self.frequencies * self.longest // floor)

    def pairs(self, pivots: Ints, floor: int) -> tuple[Ints, Ints, Ints]:
        """The pivot, the later item and the count of every pair that at least `floor` baskets hold."""
        room = self.most_pairs(floor)[pivots]
        partners, counts = (
            Sets.from_sizes(room, np.empty(room.sum(), np.int32)),
            np.zeros(room.sum(), np.int32),
        )
        work = self._scan[pivots] + len(self.items)
        run = sized(bitsets.pairs, steps=200 * len(pivots) + work.sum() / 50)
        job = partial(run, self._holders, self._baskets, pivots, floor, _arrays(partners), counts)
        spread("Counting pairs", job, _bounds(work, run is not bitsets.pairs))
        found = np.flatnonzero(counts > 0)
        rows = np.searchsorted(partners.offsets, found, "right") - 1
        return pivots[rows], partners.members[found], counts[found].astype(np.int64)

    def _count(self, sets: Sets, pivots: Ints, extras: Sets, rows: Ints) -> Ints:
        counts = np.zeros(len(extras.members), np.int64)
        if not len(rows):
            return counts
        keys = np.sort(pivots[rows].astype(np.int64) << 32 | rows)
        rows, pivots = keys & 0xFFFFFFFF, keys >> 32
        work = (self.frequencies[pivots] // 128 + 8) * (sets.sizes + extras.sizes)[rows]
        firsts = np.flatnonzero(np.diff(pivots, prepend=-1))
        work[firsts] += self._scan[pivots[firsts]]
        run = sized(bitsets.count, steps=100 * len(rows) + work.sum() / 50)
        job = partial(run, self._holders, self._baskets, _arrays(sets), _arrays(extras), rows, pivots, counts)
        spread("Counting itemsets", job, _bounds(work, run is not bitsets.count))
        return counts


def _arrays(sets: Sets) -> tuple[Any, Any]:
    """Always the same types of array, since each other type would be compiled for anew."""
    return np.require(sets.offsets, np.int64, ["C", "W"]), np.require(sets.members, np.int32, ["C", "W"])


def _bounds(work: Ints, compiled: bool) -> list[int]:
    """Slices of about equal work. Threads gain nothing on a short job, or in the interpreter."""
    total = int(work.sum())
    slices = max(min(total // 500_000, 4 * CORES), total // SLICE) if compiled else 1
    cuts = np.searchsorted(np.cumsum(work), np.linspace(0, total, slices + 1)[1:-1])
    return [0, *np.unique(cuts[cuts > 0]).tolist(), len(work)]
