"""Finds the best few of many ranked conditions that a basket meets, without looking at most of them.

A condition `needs` all of some items and may want the basket to `lack` one of some others. Conditions
form a trie on four tests: the rarest item needed, the item to lack, and the next two rarest. Siblings are in
order of their best rank, so once the top is full, the first that cannot improve on it rules out the rest.
"""

from __future__ import annotations

from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from typing import Any

import numpy as np

from ..jit import kernel, sized
from ..sets import Ints, Mask, Sets, first_equal

# The trie is a table with a row per condition, in depth-first order. These are its columns.
_DEPTH = 4
_RANK = 0
_FORK = 1  # the first level at which the row differs from the one above
_TEST = 2  # per level, the item that is tested
_END = _TEST + _DEPTH  # per level, the first row past those that share the tests so far


@dataclass(frozen=True, eq=False)
class Index:
    trie: Ints
    starts: Ints
    """The first row of each item's branch, or -1. The last entry is for conditions that need nothing."""
    needs: Sets
    lacks: Sets
    distinct: bool
    """Whether each condition lacks one item, and only the best counts among those that lack the same."""

    @classmethod
    def of(cls, needs: Sets, lacks: Sets | None, items: int, *, distinct: bool = False) -> Index:
        """Row `i` of both is the condition of rank `i`. An empty row of `lacks` asks nothing."""
        count = len(needs)
        lacks = lacks or Sets.from_sizes(np.zeros(count, np.int64), [])
        # An item that few rules need is rare in baskets too.
        by_rarity = np.argsort(np.bincount(needs.members, minlength=items), kind="stable")
        needs = needs.recode(np.argsort(by_rarity)).normalised().recode(by_rarity)

        def nth(sets: Sets, position: int, wanted: Any, otherwise: int) -> Ints:
            column = np.full(count, otherwise)
            column[wanted] = sets.members[sets.offsets[:-1][wanted] + position]
            return column

        # Every basket holds the pseudo-item `items`, and none holds `items + 1`.
        first, second, third = (nth(needs, n, needs.sizes > n, items) for n in range(3))
        tests = [first, nth(lacks, 0, lacks.sizes == 1, items + 1), second, third]
        best = [first_equal(first)]
        for test in tests[1:]:
            best.append(first_equal(best[-1] << 32 | test))
        order = np.lexsort(best[::-1])
        trie = np.full((count, _END + _DEPTH), _DEPTH, np.int32)
        trie[:, _RANK] = order
        for level in reversed(range(_DEPTH)):
            forks = np.flatnonzero(best[level][order] == order)
            ends = np.append(forks, count)[1:]
            trie[forks, _FORK] = level
            trie[:, _TEST + level] = tests[level][order]
            trie[:, _END + level] = np.repeat(ends, ends - forks)
        starts = np.full(items + 1, -1, np.int32)
        starts[trie[forks, _TEST]] = forks
        return cls(trie, starts, needs, lacks, distinct)

    def reach(self, baskets: Sets) -> Ints:
        """For each basket, how many conditions it could meet at the very most."""
        starts = self.starts[self.starts >= 0]
        sizes = np.zeros(len(self.starts), np.int64)
        sizes[self.starts >= 0] = self.trie[starts, _END] - starts
        totals = np.concatenate([[0], np.cumsum(sizes[baskets.members])])
        reach: Ints = np.diff(totals[baskets.offsets]) + sizes[-1]
        return reach

    def prepare(self, conditions: int) -> None:
        """Compile the search if this many conditions are about to be tried."""
        if sized(_search, conditions * _DEPTH) is not _search:
            self.search(Sets.of([]), 1)  # here, where the wait for the compiler can be interrupted

    def search(self, baskets: Sets, top: int | None) -> Sets:
        """For each basket, the ranks of the best conditions that it meets, best first."""
        needs, lacks = self.needs, self.lacks
        found = sized(_search, 0)(
            baskets.offsets, baskets.members, needs.offsets, needs.members, lacks.offsets, lacks.members,
            self.trie, self.starts, min(top or len(needs), len(needs)), self.distinct,
        )  # fmt: skip
        return Sets(*found)


@kernel
def _search(
    offsets: Ints, members: Ints, need_offsets: Ints, needs: Ints, lack_offsets: Ints, lacks: Ints,
    trie: Ints, starts: Ints, top: int, distinct: bool,
) -> tuple[Ints, Ints]:  # fmt: skip
    ends, ranks = np.zeros(len(offsets), np.int64), np.empty(0, np.int32)
    always, none = len(starts) - 1, len(trie)
    held = np.zeros(always + 2, np.bool_)
    held[always] = True
    chosen = np.full(always if distinct else 0, none)  # the best rank so far for each lacking item
    heap: list[Any] = [0]  # negated ranks, so that the worst is first
    heap.pop()
    for basket in range(len(offsets) - 1):
        first, last = offsets[basket], offsets[basket + 1]
        for member in range(first, last):
            held[members[member]] = True
        worst = none
        for member in range(first, last + 1):
            row = starts[members[member] if member < last else always]
            if row < 0:
                continue
            stop = trie[row, _END]
            while row < stop:
                rank, level = trie[row, _RANK], trie[row, _FORK]
                if rank >= worst:
                    row = trie[row, _END + max(level - 1, 0)]
                    continue
                while level < _DEPTH and held[trie[row, _TEST + level]] != (level == 1):
                    level += 1
                if level < _DEPTH:
                    row = trie[row, _END + level]
                    continue
                row += 1
                if not _all_held(held, needs, need_offsets[rank] + _DEPTH - 1, need_offsets[rank + 1]):
                    continue
                start, end = lack_offsets[rank], lack_offsets[rank + 1]
                if end > start and _all_held(held, lacks, start, end):
                    continue
                if distinct:
                    rival = chosen[lacks[rank]]
                    if rival < rank:
                        continue
                    if rival != none:
                        heap.remove(-rival)
                        heapify(heap)
                    chosen[lacks[rank]] = rank
                heappush(heap, -np.int64(rank))
                if len(heap) > top:
                    dropped = -heappop(heap)
                    if distinct:
                        chosen[lacks[dropped]] = none
                if len(heap) == top:
                    worst = -heap[0]
        ends[basket + 1] = ends[basket] + len(heap)
        if ends[basket + 1] > len(ranks):
            ranks = np.concatenate((ranks, np.empty(ends[basket + 1], np.int32)))
        while heap:
            found = -heappop(heap)
            ranks[ends[basket] + len(heap)] = found
            if distinct:
                chosen[lacks[found]] = none
        for member in range(first, last):
            held[members[member]] = False
    return ends, ranks[: ends[-1]]


@kernel
def _all_held(held: Mask, items: Ints, start: int, stop: int) -> bool:
    while start < stop and held[items[start]]:
        start += 1
    return start >= stop
