"""The one search: itemsets grow an item at a time, for as long as a larger one could give a result.

Items are ranks, the rarest first, and each itemset is a sorted row of a matrix. Two itemsets that differ
only in their last item join into one that is an item longer, so each is reached once.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Protocol

import numpy as np

from ..counting.index import BasketIndex
from ..int_sets import Ints, IntSets, Mask
from ..runtime import progress

BATCH = 1 << 20
"""About the most candidates that are counted at once."""


@dataclass(frozen=True)
class Level:
    """Itemsets of one length. A key joins the row of the parent, in the level before, to the last item."""

    items: Ints
    counts: Ints
    keys: Ints

    @property
    def length(self) -> int:
        return int(self.items.shape[1])

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: Ints | Mask | slice) -> Level:
        return Level(self.items[rows], self.counts[rows], self.keys[rows])


class Judge(Protocol):
    """Keeps the results, and so knows which itemsets are still worth growing."""

    floor: int
    """No itemset with a lower count can give a result."""
    frequent_first: bool

    def offer(self, itemsets: Level) -> None: ...
    def promising(self, itemsets: Level) -> Mask: ...
    def worth_growing(self, itemsets: Level) -> Level: ...


class Search:
    def __init__(self, index: BasketIndex) -> None:
        self.index = index
        ranks = np.arange(len(index.items))
        self.levels = [Level(ranks.astype(np.int32)[:, None], index.frequencies, ranks)]

    def run(self, judge: Judge) -> None:
        judge.offer(self.levels[0])
        for length in count(2):
            level, grown = self.levels[-1], []
            # The later itemsets with the same parent. For single items, these are all the later ones.
            parents = level.keys >> 32
            partners = np.searchsorted(parents, parents, "right") - np.arange(len(level)) - 1
            most = self.index.most_pairs(judge.floor) if length == 2 else partners
            for rows in _batches(f"Itemsets of {length} items", most, judge.frequent_first):
                rows = rows[judge.promising(level[rows])]
                if len(rows) and len(longer := self._grow(rows, partners[rows], judge.floor)):
                    judge.offer(longer)
                    grown.append(judge.worth_growing(longer))
            if not sum(map(len, grown)):
                return
            grown = grown[::-1] if judge.frequent_first else grown
            columns = ([getattr(part, name) for part in grown] for name in ("items", "counts", "keys"))
            self.levels.append(Level(*map(np.concatenate, columns)))
            if length == 2:  # all that grows from here is made of these pairs
                self.index.prepare(self.levels[-1].items)

    def _grow(self, rows: Ints, partners: Ints, floor: int) -> Level:
        level = self.levels[-1]
        if level.length == 1:
            parents, lasts, counts = self.index.pairs(rows, floor)
        else:
            ends = np.cumsum(partners)
            others = np.arange(ends[-1]) + np.repeat(rows + 1 + partners - ends, partners)
            extras = IntSets.from_sizes(partners, level.items[:, -1][others])
            counts = self.index.count_extended(as_sets(level.items[rows]), extras)
            kept = np.flatnonzero(counts >= floor)
            parents, lasts, counts = np.repeat(rows, partners)[kept], extras.members[kept], counts[kept]
        items = np.column_stack([level.items[parents], lasts.astype(np.int32)])
        return Level(items, counts, parents << 32 | lasts)

    def counts(self, items: Ints) -> Ints:
        """The counts of itemsets, along the last axis, that are shorter than those being grown."""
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
    return IntSets(np.arange(len(items) + 1) * items.shape[1], items.ravel())


def _batches(task: str, candidates: Ints, backwards: bool) -> Iterator[Ints]:
    """Runs of the rows that have candidates. The first are small, so that a good bound comes early."""
    rows = np.flatnonzero(candidates)[:: -1 if backwards else 1]
    ends = np.cumsum(candidates[rows])
    start, size = 0, BATCH >> 6
    while start < len(rows):
        stop = int(np.searchsorted(ends, ends[start] + size, "right"))
        yield np.sort(rows[start:stop])
        progress.advance(task, int(ends[stop - 1]), int(ends[-1]))
        start, size = stop, min(4 * size + 1, BATCH)
