"""Finds the best few of many ranked conditions that a basket meets, without looking at most of them.

A condition `needs` all of some items and may want the basket to `lack` one of some others. Conditions are
the leaves of a trie on four tests: the rarest item needed, the item to lack, and the next two rarest.
Siblings lie side by side in order of their best rank, so once the top is full, the first that cannot
improve on it rules out the rest.
"""

from __future__ import annotations

from dataclasses import dataclass
from heapq import heapify, heappop, heappush, heapreplace
from typing import Any

import numpy as np

from ..int_sets import Ints, IntSets, Mask, first_equal
from ..runtime.jit import kernel, sized

_BEST, _TEST, _CHILD = range(3)  # a node's best rank, its item and its first child
_LACK, _LEAF = 1, 4  # depths
_TESTED = 3  # how many of the items needed the trie has tested


@dataclass(frozen=True, eq=False)
class RuleTrie:
    nodes: Ints
    """Level by level, so that a node's children end where the next node's begin."""
    roots: Ints
    """Each item's node, or -1. The last entry is for conditions that need nothing."""
    needs: IntSets
    lacks: IntSets
    distinct: bool
    """Whether each condition lacks one item, and only the best counts among those that lack the same."""
    below: Ints
    """How many conditions are below each root."""

    @classmethod
    def of(cls, needs: IntSets, lacks: IntSets | None, items: int, *, distinct: bool = False) -> RuleTrie:
        """Row `i` of both is the condition of rank `i`. An empty row of `lacks` asks nothing."""
        count = len(needs)
        lacks = lacks or IntSets.from_sizes(np.zeros(count, np.int64), [])
        # An item that few rules need is rare in baskets too.
        by_rarity = np.argsort(np.bincount(needs.members, minlength=items), kind="stable")
        needs = needs.recode(np.argsort(by_rarity)).normalised().recode(by_rarity)

        def nth(sets: IntSets, position: int, wanted: Mask, otherwise: int) -> Ints:
            column = np.full(count, otherwise)
            column[wanted] = sets.members[sets.offsets[:-1][wanted] + position]
            return column

        # Every basket holds the pseudo-item `items`, and none holds `items + 1`.
        tests = [nth(needs, n, needs.sizes > n, items) for n in range(_TESTED)] + [np.full(count, items)]
        tests.insert(_LACK, nth(lacks, 0, lacks.sizes == 1, items + 1))
        best = [first_equal(tests[0])]
        for test in tests[1:_LEAF]:
            best.append(first_equal(best[-1] << 32 | test))
        leaves = np.lexsort(best[::-1])
        # For each level, the first leaf below each of its nodes. That is also the node's best.
        firsts = [*(np.flatnonzero(level[leaves] == leaves) for level in best), np.arange(count)]
        levels, total = [], 0
        for test, own, next_level in zip(tests, firsts, [*firsts[1:], leaves[:0]], strict=True):
            total += len(own)
            levels.append([leaves[own], test[leaves[own]], total + np.searchsorted(next_level, own)])
        nodes = np.ascontiguousarray(np.hstack(levels).T, np.int32)
        roots = np.full(items + 1, -1, np.int32)
        roots[nodes[: len(firsts[0]), _TEST]] = np.arange(len(firsts[0]))
        return cls(nodes, roots, needs, lacks, distinct, np.bincount(tests[0], minlength=items + 1))

    def __len__(self) -> int:
        return len(self.needs)

    def reach(self, baskets: IntSets) -> Ints:
        """For each basket, how many conditions it could meet at the very most."""
        totals = np.concatenate([[0], np.cumsum(self.below[baskets.members])])
        reach: Ints = np.diff(totals[baskets.offsets]) + self.below[-1]
        return reach

    def prepare(self, conditions: int) -> None:
        """Say that this many conditions are about to be tried: that may be worth compiling the search."""
        if sized(_search, 0) is not sized(_search, conditions * _LEAF):
            self.search(IntSets.of([]), 1)  # here, where the wait for the compiler can be interrupted

    def search(self, baskets: IntSets, top: int | None) -> IntSets:
        """For each basket, the ranks of the best conditions that it meets, best first."""
        needs, lacks = self.needs, self.lacks
        found = sized(_search, 0)(
            baskets.offsets, baskets.members, needs.offsets, needs.members, lacks.offsets, lacks.members,
            self.nodes, self.roots, min(top or len(self), len(self)), self.distinct,
        )  # fmt: skip
        return IntSets(*found)


@kernel
def _search(
    offsets: Ints, members: Ints, need_offsets: Ints, needs: Ints, lack_offsets: Ints, lacks: Ints,
    nodes: Ints, roots: Ints, top: int, distinct: bool,
) -> tuple[Ints, Ints]:  # fmt: skip
    ends, ranks = np.zeros(len(offsets), np.int64), np.empty(0, np.int32)
    always, none = len(roots) - 1, len(need_offsets)
    held = np.zeros(always + 2, np.bool_)
    held[always] = True
    resume, stops = np.zeros(_LEAF + 1, np.int64), np.zeros(_LEAF + 1, np.int64)  # for each depth
    chosen = np.full(always if distinct else 0, none)  # the best rank so far for each lacking item
    heap: list[Any] = [0]  # negated ranks, so that the worst is first
    heap.pop()
    for basket in range(len(offsets) - 1):
        first, last = offsets[basket], offsets[basket + 1]
        for member in range(first, last):
            held[members[member]] = True
        worst = none
        for member in range(first, last + 1):
            root = roots[members[member] if member < last else always]
            depth, resume[0], stops[0] = -1 if root < 0 else 0, root, root + 1
            while depth >= 0:
                node, stop, fails = resume[depth], stops[depth], depth == _LACK
                while node < stop and nodes[node, _BEST] < worst and held[nodes[node, _TEST]] == fails:
                    node += 1
                if node == stop or nodes[node, _BEST] >= worst:
                    depth -= 1
                    continue
                resume[depth] = node + 1
                if depth < _LEAF:
                    depth += 1
                    resume[depth], stops[depth] = nodes[node, _CHILD], nodes[node + 1, _CHILD]
                    continue
                rank = np.int64(nodes[node, _BEST])
                if not _all_held(held, needs, need_offsets[rank] + _TESTED, need_offsets[rank + 1]):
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
                if len(heap) < top:
                    heappush(heap, -rank)
                else:
                    dropped = -heapreplace(heap, -rank)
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
