"""How many baskets hold each of many sets: the one counting path, for scoring and mining alike.

A set is counted among the baskets of its rarest item, its pivot. Each item that goes with that pivot gets a
row of bits, one for each of those baskets, and a count is the number of bits that the set's rows share.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..int_sets import Ints, IntSets
from ..runtime import progress
from ..runtime.jit import sized
from ..runtime.threads import CORES, spread
from . import kernels

Counter = Callable[[IntSets], Ints]
"""Whatever counts sets in some data, as `partial(count, baskets)` does."""

BLOCK = 1 << 18
"""`count` indexes this many baskets at a time, which bounds its memory."""
CACHED = 1 << 15
"""About how many baskets fit the nearer caches."""
KEPT = 1 << 25
"""The most words that an index keeps between counts: 256 MiB."""
SLICE = 30_000_000
"""About the most steps that a thread takes on at once."""


def count(baskets: IntSets, sets: IntSets) -> Ints:
    """How many of the normalised `baskets` hold each set. The member -1 is an item that none holds.

    >>> count(IntSets.of([[0, 1], [1], []]), IntSets.of([[1], [1, 0, 1], [], [1, -1]])).tolist()
    [2, 1, 3, 0]
    """
    counts = np.zeros(len(sets), np.int64)
    asked = np.zeros(max(baskets.members.max(initial=0), sets.members.max(initial=0)) + 2, bool)
    asked[sets.members] = True
    for start in range(0, len(baskets), BLOCK):
        block = _slice(baskets, start, start + BLOCK)
        frequencies = np.bincount(block.members, minlength=len(asked))
        index = BasketIndex(block, frequencies, np.flatnonzero(asked & (frequencies > 0)))
        counts += index.count(sets.recode(index.ranks))
        if len(baskets) > BLOCK:
            progress.advance("Counting baskets", start + len(block), len(baskets))
    return counts


class BasketIndex:
    """Baskets laid out for counting the `kept` items, given how many baskets hold each item.

    It knows an item by its rank: the rarest is 0, and ties keep the order given.
    """

    def __init__(self, baskets: IntSets, frequencies: Ints, kept: Ints) -> None:
        self.items = kept[np.argsort(frequencies[kept], kind="stable")]
        self.ranks = np.full(len(frequencies), -1, np.int32)
        self.ranks[self.items] = np.arange(len(kept))
        self.frequencies = frequencies[self.items]
        self.n = len(baskets)
        self._layout = self._prepared = _lay_out(baskets, self.ranks, len(kept))
        sizes = np.diff(self._layout.baskets[0])
        self.longest = int(sizes.max(initial=0))
        """The most kept items in one basket."""
        self._scan = self.frequencies * (20 + int(sizes.sum()) // max(self.n, 1))
        """About the steps that it takes to read each item's baskets."""

    def count(self, sets: IntSets) -> Ints:
        """How many baskets hold each set of ranks."""
        filled = sets.sizes > 0
        pivots = np.full(len(sets), -1, np.int32)
        pivots[filled] = np.minimum.reduceat(sets.members, sets.offsets[:-1][filled])
        rows = np.flatnonzero((pivots >= 0) & (sets.sizes > 1))
        counts = self._count(self._layout, sets, pivots, IntSets(np.arange(len(sets) + 1), pivots), rows)
        singles = (pivots >= 0) & (sets.sizes == 1)
        counts[singles], counts[~filled] = self.frequencies[pivots[singles]], self.n
        return counts

    def prepare(self, pairs: Ints) -> None:
        """Keep the bits of these pairs of a pivot and an item, as memory allows.

        From here on, `count_extended` must ask for no other items under those pivots.
        """
        pivots, items = np.tile(pairs[:, 0], 2), pairs.T.ravel()
        partners = IntSets.from_pairs(pivots, items, len(self.items))
        words = partners.sizes * ((self.frequencies + 63) // 64)
        chosen = (partners.sizes > 2) & (np.cumsum(words) <= KEPT)
        partners = IntSets.from_sizes(partners.sizes * chosen, partners.members[chosen[partners.owners]])
        ends = np.concatenate([[0], np.cumsum(words * chosen)])
        self._prepared = self._layout._replace(
            partners=_arrays(partners), words=(ends, np.empty(ends[-1], np.uint64))
        )
        _run("Indexing pairs", kernels.keep, self._scan * chosen, chosen.sum(), self._prepared)

    def count_extended(self, sets: IntSets, extras: IntSets) -> Ints:
        """The count of each sorted set with each of its extras in turn, which rank after its first item."""
        pivots, rows = sets.members[sets.offsets[:-1]], np.flatnonzero(extras.sizes)
        return self._count(self._prepared, sets, pivots, extras, rows)

    def most_pairs(self, floor: int) -> Ints:
        """For each item, a bound on how many later ones share `floor` baskets with it."""
        return np.minimum(np.arange(len(self.items))[::-1], self.frequencies * self.longest // floor)

    def pairs(self, pivots: Ints, floor: int) -> tuple[Ints, Ints, Ints]:
        """The pivot, the later item and the count of every pair that at least `floor` baskets hold."""
        room = self.most_pairs(floor)[pivots]
        partners = IntSets.from_sizes(room, np.empty(room.sum(), np.int32))
        counts = np.zeros(room.sum(), np.int32)
        arguments = self._layout, pivots, floor, _arrays(partners), counts
        _run("Counting pairs", kernels.pairs, self._scan[pivots] + len(self.items), len(pivots), *arguments)
        found = np.flatnonzero(counts > 0)
        rows = np.searchsorted(partners.offsets, found, "right") - 1
        return pivots[rows], partners.members[found], counts[found].astype(np.int64)

    def _count(
        self, layout: kernels.Layout, sets: IntSets, pivots: Ints, extras: IntSets, rows: Ints
    ) -> Ints:
        counts = np.zeros(len(extras.members), np.int64)
        if not len(rows):
            return counts
        keys = np.sort(pivots[rows].astype(np.int64) << 32 | rows)
        rows, pivots = keys & 0xFFFFFFFF, keys >> 32
        work = (self.frequencies[pivots] // 128 + 8) * (sets.sizes + extras.sizes)[rows]
        firsts = np.flatnonzero(np.diff(pivots, prepend=-1))
        work[firsts] += (self._scan * (np.diff(layout.partners[0]) == 0))[pivots[firsts]]
        arrays = _arrays(sets), _arrays(extras), rows, pivots, counts
        _run("Counting itemsets", kernels.count, work, len(rows), layout, *arrays)
        return counts


def _lay_out(baskets: IntSets, ranks: Ints, items: int) -> kernels.Layout:
    """Turning baskets over gives each item's holders, and turning those back gives sorted baskets."""
    transposed = sized(kernels.transposed, steps=len(baskets.members) / 2)

    def there_and_back(start: int, stop: int) -> tuple[kernels.Flat, IntSets]:
        holders = transposed(_arrays(_slice(baskets, start, stop)), ranks, items)
        return holders, IntSets(*transposed(holders, np.arange(stop - start, dtype=np.int32), stop - start))

    step = max(len(baskets) if transposed is kernels.transposed else CACHED, items, 1)
    parts = spread("Indexing baskets", there_and_back, [0, *range(step, len(baskets), step), len(baskets)])
    holders, ordered = parts[0][0], _arrays(IntSets.stack([part for _, part in parts]))
    if len(parts) > 1:
        parts.clear()
        holders = transposed(ordered, np.arange(items, dtype=np.int32), items)
    none = np.zeros(items + 1, np.int64)
    return kernels.Layout(ordered, holders, (none, np.empty(0, np.int32)), (none, np.empty(0, np.uint64)))


def _slice(sets: IntSets, start: int, stop: int) -> IntSets:
    offsets = sets.offsets[start : stop + 1]
    return IntSets(offsets - offsets[0], sets.members[offsets[0] : offsets[-1]])


def _arrays(sets: IntSets) -> tuple[Any, Any]:
    """Always the same types of array, since each other type would be compiled for anew."""
    return np.require(sets.offsets, np.int64, ["C", "W"]), np.require(sets.members, np.int32, ["C", "W"])


def _run(task: str, kernel: Callable[..., None], work: Ints, calls: int, *arguments: Any) -> None:
    """Run a kernel over slices of about equal work. Uncompiled, it would call on NumPy for `calls` rows."""
    total = int(work.sum())
    run = sized(kernel, steps=100 * calls + total / 50)
    # Threads gain nothing on a short job, or in the interpreter.
    slices = 1 if run is kernel else max(min(total // 500_000, 4 * CORES), total // SLICE)
    cuts = np.searchsorted(np.cumsum(work), np.linspace(0, total, slices + 1)[1:-1])
    spread(task, partial(run, *arguments), [0, *np.unique(cuts[cuts > 0]).tolist(), len(work)])
