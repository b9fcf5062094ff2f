"""The one search: itemsets grow an item at a time, for as long as a larger one could give a result.

Items are ranks, the rarest first, and each itemset is a sorted row of a matrix. Two itemsets that differ
only in their last item join into one that is an item longer, so each is reached once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, count
from typing import Protocol

import numpy as np

from ..counting.index import BasketIndex
from ..int_sets import Ints, IntSets, Mask
from ..runtime import progress

BATCH = 1 << 20
"""About the most candidates that are counted at once."""
CHUNK = 1 << 20
"""About the most rules or subsets that are looked at at once."""


@dataclass(frozen=True)
class Level:
    """Itemsets of one length."""

    items: Ints
    """A row for each itemset."""
    counts: Ints
    keys: Ints
    """In the high 32 bits, the row of the itemset's parent in the level before. In the low, its last item."""

    @classmethod
    def stack(cls, parts: list[Level]) -> Level:
        return cls(
            np.concatenate([part.items for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.keys for part in parts]),
        )

    @property
    def length(self) -> int:
        return int(self.items.shape[1])

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: Ints | Mask | slice) -> Level:
        return Level(self.items[rows], self.counts[rows], self.keys[rows])

    def chunks(self, subsets_each: int) -> Iterator[Level]:
        """These itemsets in parts that are small enough to look at so many subsets of each."""
        step = max(1, CHUNK // subsets_each)
        return (self[start : start + step] for start in range(0, len(self), step))


class GrowthLimits(Protocol):
    """What a search needs to know about which itemsets are still worth growing. See `SearchBounds`."""

    @property
    def min_count(self) -> int: ...
    @property
    def frequent_first(self) -> bool: ...
    def promising(self, itemsets: Level) -> Mask: ...
    def worth_growing(self, itemsets: Level) -> Level: ...


class Search:
    """Grows itemsets a level at a time, and keeps the levels so that it can look up counts."""

    def __init__(self, index: BasketIndex) -> None:
        self.index = index
        ranks = np.arange(len(index.items))
        self.levels = [Level(ranks.astype(np.int32)[:, None], index.frequencies, ranks)]

    def run(self, offer: Callable[[Level], None], bounds: GrowthLimits) -> None:
        """Call `offer` with each batch of itemsets that the bounds let the search reach."""
        offer(self.levels[0])
        for length in count(2):
            level, grown = self.levels[-1], []
            # An itemset joins the later ones with the same parent. Single items join all the later ones.
            parents = level.keys >> 32
            partners = np.searchsorted(parents, parents, "right") - np.arange(len(level)) - 1
            candidates = self.index.most_pairs(bounds.min_count) if length == 2 else partners
            for rows in _batches(f"Itemsets of {length} items", candidates, bounds.frequent_first):
                rows = rows[bounds.promising(level[rows])]
                if len(rows) and len(longer := self._grow(rows, partners[rows], bounds.min_count)):
                    offer(longer)
                    grown.append(bounds.worth_growing(longer))
            if not sum(map(len, grown)):
                return
            self.levels.append(Level.stack(grown[::-1] if bounds.frequent_first else grown))
            if length == 2:  # all that grows from here is made of these pairs
                self.index.cache_pairs(self.levels[-1].items)

    def _grow(self, rows: Ints, partners: Ints, min_count: int) -> Level:
        """Join these rows of the last level to so many `partners` each, and keep what is frequent enough."""
        level = self.levels[-1]
        if level.length == 1:
            parents, last_items, counts = self.index.frequent_pairs(rows, min_count)
        else:
            ends = np.cumsum(partners)
            partner_rows = np.arange(ends[-1]) + np.repeat(rows + 1 + partners - ends, partners)
            extras = IntSets.from_sizes(partners, level.items[:, -1][partner_rows])
            counts = self.index.count_extended(as_sets(level.items[rows]), extras)
            kept = np.flatnonzero(counts >= min_count)
            parents, last_items, counts = np.repeat(rows, partners)[kept], extras.members[kept], counts[kept]
        items = np.column_stack([level.items[parents], last_items.astype(np.int32)])
        return Level(items, counts, parents << 32 | last_items)

    def counts(self, items: Ints) -> Ints:
        """The counts of itemsets that are shorter than those being grown. Their items are the last axis.

        Most are looked up in the levels. Those that the search did not keep are counted again.
        """
        *shape, length = items.shape
        if not length:
            return np.full(shape, self.index.n)
        items = items.reshape(-1, length)
        rows, known = items[:, 0].astype(np.int64), np.ones(len(items), bool)
        for position, level in enumerate(self.levels[1:length], 1):
            keys = rows << 32 | items[:, position]
            rows = np.searchsorted(level.keys[:-1], keys)
            known &= level.keys[rows] == keys
        counts: Ints = self.levels[length - 1].counts[rows]
        if not known.all():
            counts[~known] = self.index.count(as_sets(items[~known]))
        return counts.reshape(shape)


def as_sets(items: Ints) -> IntSets:
    """The rows of a matrix as sets."""
    return IntSets(np.arange(len(items) + 1) * items.shape[1], items.ravel())


def choices(length: int, size: int) -> Ints:
    """Every way to choose `size` of `length` positions, a row for each."""
    return np.array(list(combinations(range(length), size)), np.intp)


def complements(length: int, size: int) -> Ints:
    """For each row of `choices(length, size)`, the positions that it leaves out."""
    return choices(length, length - size)[::-1]


def _batches(task: str, candidates: Ints, backwards: bool) -> Iterator[Ints]:
    """The rows that have candidates, in batches. The first are small, so that a good bound comes early."""
    rows = np.flatnonzero(candidates)[:: -1 if backwards else 1]
    ends = np.cumsum(candidates[rows])
    start, size = 0, BATCH // 64
    while start < len(rows):
        stop = int(np.searchsorted(ends, ends[start] + size, "right"))
        yield np.sort(rows[start:stop])
        progress.advance(task, int(ends[stop - 1]), int(ends[-1]))
        start, size = stop, min(4 * size + 1, BATCH)
