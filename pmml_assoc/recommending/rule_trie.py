"""Finds the best few of many ranked conditions that a basket meets, without looking at most of them.

A condition `needs` all of some items and may want the basket to `lack` one of some others. Conditions are
the leaves of a trie on four tests: the rarest item needed, the item to lack, and the next two rarest.
Siblings lie side by side in order of their best rank, so once the top is full, the first that cannot
improve on it rules out the rest.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush, heapreplace
from itertools import pairwise
from typing import Any

import numpy as np

from ..int_sets import Ints, IntSets, Mask, first_equal
from ..runtime.jit import kernel, sized

_BEST, _TEST, _CHILD = range(3)  # a node's best rank, its item and its first child
_LACK = 1  # the depth at which a basket must lack a node's item, not hold it
_LEAF = 4  # the depth at which each node is one condition
_TESTED = 3  # how many of the items needed the trie has tested
_FEW = 100  # the interpreter searches this many conditions in a fraction of a millisecond
_NO_ITEMS = np.zeros(0, bool)


@dataclass(frozen=True, eq=False)
class RuleTrie:
    nodes: Ints
    """Level by level, so that a node's children end where the next node's begin."""
    roots: Ints
    """Each item's node, or -1. The last entry is for conditions that need nothing."""
    needs: IntSets
    lacks: IntSets
    offers: IntSets
    """What each condition recommends. A search can bar items from being offered."""
    distinct: bool
    """Whether each condition lacks one item, and only the best counts among those that lack the same."""
    below: Ints
    """How many conditions are below each root."""

    @classmethod
    def of(
        cls, needs: IntSets, offers: IntSets, item_count: int, *, exclusive: bool, distinct: bool = False
    ) -> RuleTrie:
        """Row `i` of both is the condition of rank `i`. If `exclusive`, it lacks what it offers."""
        lacks = offers if exclusive else IntSets.from_sizes(np.zeros(len(needs), np.int64), [])
        needs = _rarest_first(needs, item_count)
        tests = _tests_by_depth(needs, lacks, item_count)
        levels = _levels(tests)
        nodes = np.ascontiguousarray(np.hstack(levels).T, np.int32)
        root_items = levels[0][_TEST]
        roots = np.full(item_count + 1, -1, np.int32)
        roots[root_items] = np.arange(len(root_items))
        below = np.bincount(tests[0], minlength=item_count + 1)
        # Fresh copies share the arrays, but not the sizes that building has cached.
        return cls(nodes, roots, replace(needs), replace(lacks), replace(offers), distinct, below)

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

    def get_ready(self) -> None:
        """Wait for the compiler now, if ever, so that no search for one basket does."""
        if len(self) > _FEW:
            sized(_search, math.inf)
            self.search(IntSets.of([]), 1)

    def search(self, baskets: IntSets, top: int | None, barred: Mask | None = None) -> IntSets:
        """For each basket, the ranks of the best conditions that it meets and that offer no barred item."""
        needs, lacks, offers = self.needs, self.lacks, self.offers
        found = sized(_search, 0)(
            baskets.offsets, baskets.members, needs.offsets, needs.members, lacks.offsets, lacks.members,
            offers.offsets, offers.members, _NO_ITEMS if barred is None else barred,
            self.nodes, self.roots, min(top or len(self), len(self)), self.distinct,
        )  # fmt: skip
        return IntSets(*found)


def _rarest_first(needs: IntSets, item_count: int) -> IntSets:
    """An item that few rules need is rare in baskets too, so testing it first rules out the most."""
    by_rarity = np.argsort(np.bincount(needs.members, minlength=item_count), kind="stable")
    return needs.recode(np.argsort(by_rarity)).normalised().recode(by_rarity)


def _tests_by_depth(needs: IntSets, lacks: IntSets, item_count: int) -> list[Ints]:
    """For each depth, the item that each condition tests there."""
    # A condition with nothing to test takes one of two made-up items, so that the test passes.
    always_held, never_held = item_count, item_count + 1
    tests = [_nth_members(needs, n, needs.sizes > n, always_held) for n in range(_TESTED)]
    tests.insert(_LACK, _nth_members(lacks, 0, lacks.sizes == 1, never_held))
    return [*tests, np.full(len(needs), always_held)]


def _nth_members(sets: IntSets, n: int, where: Mask, otherwise: int) -> Ints:
    members = np.full(len(sets), otherwise)
    members[where] = sets.members[sets.offsets[:-1][where] + n]
    return members


def _levels(tests: list[Ints]) -> list[list[Ints]]:
    """For each depth, its nodes as three columns: best rank, item and first child."""
    # Conditions share a node if they share all the tests so far. The first of them has the best rank.
    best_by_depth = [first_equal(tests[0])]
    for test in tests[1:_LEAF]:
        best_by_depth.append(first_equal(best_by_depth[-1] << 32 | test))
    leaves = np.lexsort(best_by_depth[::-1])
    # In this order, the first leaf below a node is also the node's best.
    first_leaves = [np.flatnonzero(best[leaves] == leaves) for best in best_by_depth]
    first_leaves += [np.arange(len(leaves)), leaves[:0]]  # the leaves themselves, and nothing below them
    levels, node_count = [], 0
    for test, (firsts, firsts_below) in zip(tests, pairwise(first_leaves), strict=True):
        node_count += len(firsts)
        ranks = leaves[firsts]
        levels.append([ranks, test[ranks], node_count + np.searchsorted(firsts_below, firsts)])
    return levels


@kernel
def _search(
    offsets: Ints, members: Ints, need_offsets: Ints, needs: Ints, lack_offsets: Ints, lacks: Ints,
    offer_offsets: Ints, offers: Ints, barred: Mask, nodes: Ints, roots: Ints, top: int, distinct: bool,
) -> tuple[Ints, Ints]:  # fmt: skip
    """Walks the trie for each basket. Gives the offsets and the members of the ranks found.

    This is one function for speed: with a call for each leaf, recommending takes up to twice as long.
    """
    ends, ranks = np.zeros(len(offsets), np.int64), np.empty(0, np.int32)
    always, no_rank = len(roots) - 1, len(need_offsets)
    held = np.zeros(always + 2, np.bool_)
    held[always] = True
    # For each depth of the walk, the next sibling to try and where the siblings end.
    resume, stops = np.zeros(_LEAF + 1, np.int64), np.zeros(_LEAF + 1, np.int64)
    rank_of_item = np.full(always if distinct else 0, no_rank)  # the rank in the heap that offers each item
    heap: list[Any] = [0]  # negated ranks, so that the worst is first; the 0 tells Numba their type
    heap.pop()
    for basket in range(len(offsets) - 1):
        first, last = offsets[basket], offsets[basket + 1]
        for member in range(first, last):
            held[members[member]] = True
        worst = no_rank  # only a better rank than this can still enter the top
        for member in range(first, last + 1):
            root = roots[members[member] if member < last else always]
            depth = -1 if root < 0 else 0
            resume[0], stops[0] = root, root + 1
            while depth >= 0:
                node, stop = resume[depth], stops[depth]
                must_lack = depth == _LACK
                # Skip the siblings whose test the basket fails.
                while node < stop and nodes[node, _BEST] < worst and held[nodes[node, _TEST]] == must_lack:
                    node += 1
                if node == stop or nodes[node, _BEST] >= worst:
                    depth -= 1
                    continue
                resume[depth] = node + 1
                if depth < _LEAF:
                    depth += 1
                    resume[depth], stops[depth] = nodes[node, _CHILD], nodes[node + 1, _CHILD]
                    continue
                # A leaf is one condition. Test those of its items that the trie has not.
                rank = np.int64(nodes[node, _BEST])
                if not _all_held(held, needs, need_offsets[rank] + _TESTED, need_offsets[rank + 1]):
                    continue
                start, end = lack_offsets[rank], lack_offsets[rank + 1]
                if end > start and _all_held(held, lacks, start, end):
                    continue
                if len(barred) and _any_of(barred, offers, offer_offsets[rank], offer_offsets[rank + 1]):
                    continue
                if distinct:  # of two conditions that offer one item, the better stays
                    rival = rank_of_item[lacks[rank]]
                    if rival < rank:
                        continue
                    if rival != no_rank:
                        heap.remove(-rival)
                        heapify(heap)
                    rank_of_item[lacks[rank]] = rank
                if len(heap) < top:
                    heappush(heap, -rank)
                else:
                    dropped = -heapreplace(heap, -rank)
                    if distinct:
                        rank_of_item[lacks[dropped]] = no_rank
                if len(heap) == top:
                    worst = -heap[0]
        # Move the heap to the results, and leave everything clear for the next basket.
        ends[basket + 1] = ends[basket] + len(heap)
        if ends[basket + 1] > len(ranks):
            ranks = np.concatenate((ranks, np.empty(ends[basket + 1], np.int32)))
        while heap:
            found = -heappop(heap)
            ranks[ends[basket] + len(heap)] = found
            if distinct:
                rank_of_item[lacks[found]] = no_rank
        for member in range(first, last):
            held[members[member]] = False
    return ends, ranks[: ends[-1]]


@kernel
def _all_held(held: Mask, items: Ints, start: int, stop: int) -> bool:
    while start < stop and held[items[start]]:
        start += 1
    return start >= stop


@kernel
def _any_of(wanted: Mask, items: Ints, start: int, stop: int) -> bool:
    while start < stop and not wanted[items[start]]:
        start += 1
    return start < stop
