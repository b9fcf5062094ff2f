"""Closed and maximal itemsets, found without going through the frequent ones.

An itemset's closure is all the items that are in every one of its baskets. The search reaches each closure
from just one itemset, by the rule of the LCM algorithm: an itemset's last item must rule out some baskets of
its parent, and must not bring an earlier item into the closure. An itemset that breaks the rule is not grown.

A maximal itemset is a closure that no further item leaves frequent.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..counting.index import BasketIndex
from ..counting.kernels import (
    NO_PIVOT,
    IndexArrays,
    Words,
    end_of_run,
    frequent_later_items,
    row_of,
    set_bits,
)
from ..counting.slicing import once_per_pivot, run
from ..int_sets import Ints, IntSets, Mask
from ..runtime.jit import kernel, popcount
from .itemset_tree import ROOT, Nodes
from .joins import shared_bits
from .level import Level
from .ranking import RankedResults
from .settings import MiningSettings

REPEATED, CLOSED, MAXIMAL = 0, 1, 2
"""What an itemset's closure is: one that another itemset reaches, a new one, or a new and maximal one."""


@dataclass(frozen=True)
class ClosedGoal:
    """The closed itemsets, or only the maximal ones among them."""

    settings: MiningSettings
    index: BasketIndex
    ranking: RankedResults

    @property
    def min_count(self) -> int:
        return self.settings.min_count(self.index.n)

    def promising(self, itemsets: Level) -> Mask:
        return itemsets.may_grow

    def visit(self, itemsets: Level) -> Level:
        if itemsets.length > 1:  # an item that is in all the parent's baskets is in the parent's closure
            itemsets = itemsets.where(itemsets.counts < itemsets.tree.nodes.counts[itemsets.parents])
        if not len(itemsets):
            return itemsets
        return Level.stack([self._offer(chunk) for chunk in itemsets.chunks(1)])

    def _offer(self, itemsets: Level) -> Level:
        """Keep the closures that are wanted, and mark the itemsets that can lead to further ones."""
        settings = self.settings
        wanted = MAXIMAL if settings.itemsets == "maximal" else CLOSED
        kinds, closures = self._closures(itemsets, wanted)
        is_short_enough = closures.sizes <= (settings.max_length or self.index.longest)
        rows = np.flatnonzero((kinds == wanted) & is_short_enough & (closures.sizes >= settings.min_length))
        nodes = itemsets.tree.add_sets(closures.take(rows))
        table = {"node": nodes, "count": itemsets.counts[rows], "length": closures.sizes[rows]}
        self.ranking.add(table, itemsets)
        return replace(itemsets, may_grow=(kinds == CLOSED) & is_short_enough)

    def _closures(self, itemsets: Level, wanted: int) -> tuple[Ints, IntSets]:
        """The kind of each itemset's closure, and its items if it is of the kind wanted."""
        index = self.index
        kinds, sizes = np.zeros((2, len(itemsets)), np.int32)
        comparing = (index.frequencies[itemsets.pivots] // 256 + 2) * index.longest
        reading = once_per_pivot(4 * index.reading_work, itemsets.pivots)  # twice, and whole baskets
        columns = itemsets.parents, itemsets.last_items, itemsets.pivots
        arguments = index.arrays, itemsets.tree.nodes, *columns, self.min_count, wanted, kinds, sizes
        members = run("Closing itemsets", _close, reading, comparing, *arguments)
        return kinds, IntSets.from_sizes(sizes, np.concatenate(members))


@kernel
def _close(
    index: IndexArrays,
    tree: Nodes,
    parents: Ints,
    last_items: Ints,
    pivots: Ints,
    min_count: int,
    wanted: int,
    kinds: Ints,
    sizes: Ints,
    start: int,
    stop: int,
) -> Ints:
    """Fill in `kinds` and `sizes`, and return the items of the wanted closures, end to end."""
    item_count = len(index.holders[0]) - 1
    slots, closure = np.zeros(item_count, np.int32), np.empty(item_count, np.int32)
    members = []
    while start < stop:
        end, holders = end_of_run(pivots, start, stop), row_of(index.holders, pivots[start])
        items, bits = _bits_of_frequent_items(index, holders, min_count, slots)
        of_parent, shared = np.empty(bits.shape[1], np.uint64), np.empty(bits.shape[1], np.uint64)
        for row in range(start, end):
            if row == start or parents[row] != parents[row - 1]:
                shared_bits(bits, slots, tree, parents[row], of_parent)
            np.bitwise_and(of_parent, bits[slots[last_items[row]]], shared)
            # Any one of the itemset's baskets holds the whole closure.
            basket = row_of(index.baskets, holders[_first_bit(shared)])
            size = _closure(bits, slots, basket, shared, of_parent, parents[row], last_items[row], closure)
            if not size:
                continue
            is_maximal = wanted == MAXIMAL and not _can_grow(bits, shared, min_count)
            kinds[row] = MAXIMAL if is_maximal else CLOSED
            if kinds[row] == wanted:
                sizes[row] = size
                for item in closure[:size]:
                    members.append(item)
        slots[items] = 0
        start = end
    return np.array(members, np.int32)


@kernel
def _bits_of_frequent_items(
    index: IndexArrays, holders: Ints, min_count: int, slots: Ints
) -> tuple[Ints, Words]:
    """The items that `min_count` of these baskets hold, and a row of bits for each, the most common first.

    `slots` is all 0 before, and then gives their rows. The row 0 stands for all other items, and is empty.
    """
    found = np.empty((3, len(slots) + 1), np.int32)
    used = frequent_later_items(index.baskets, holders, NO_PIVOT, len(slots), min_count, found, 0)
    items = found[1, :used][::-1].copy()
    slots[items] = np.arange(1, used + 1)
    width = (len(holders) + 63) // 64
    words = np.zeros((used + 1) * width, np.uint64)
    set_bits(index.baskets, holders, NO_PIVOT, items, np.empty(len(slots), np.uint64), words[width:])
    return items, words.reshape(used + 1, width)


@kernel
def _closure(
    bits: Words,
    slots: Ints,
    basket: Ints,
    shared: Words,
    of_parent: Words,
    parent: int,
    last_item: int,
    out: Ints,
) -> int:
    """Write the basket's items that have all the shared bits. Return their number, or 0 for a repeat."""
    size = 0
    for item in basket:
        if _has_all(bits, slots[item], shared):
            if item < last_item and (parent == ROOT or not _has_all(bits, slots[item], of_parent)):
                return 0
            out[size] = item
            size += 1
    return size


@kernel
def _has_all(bits: Words, slot: int, wanted: Words) -> bool:
    word = 0
    while word < len(wanted) and not wanted[word] & ~bits[slot, word]:
        word += 1
    return word == len(wanted)


@kernel
def _can_grow(bits: Words, shared: Words, min_count: int) -> bool:
    """Whether some item has `min_count` of the shared bits, but not all of them."""
    count = 0
    for word in range(len(shared)):
        count += popcount(shared[word])
    if count == min_count:
        return False
    for slot in range(1, len(bits)):
        total = 0
        for word in range(len(shared)):
            total += popcount(shared[word] & bits[slot, word])
        if min_count <= total < count:
            return True
    return False


@kernel
def _first_bit(words: Words) -> int:
    word = 0
    while not words[word]:
        word += 1
    return 64 * word + popcount(~words[word] & (words[word] - np.uint64(1)))
