"""Counts the itemsets that two siblings in the tree give together, from three items up.

As in all counting, an itemset is counted among the baskets of its rarest item, its pivot.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..counting.index import BasketIndex
from ..counting.kernels import Flat, IndexArrays, Words, as_flat, end_of_run, row_of, set_bits
from ..counting.slicing import once_per_pivot, run
from ..int_sets import Ints, IntSets
from ..runtime.jit import kernel, popcount
from .itemset_tree import ROOT, Nodes

MAX_CACHED_WORDS = 1 << 25
"""The most words of bits that are kept from one level to the next: 256 MiB."""


@dataclass(frozen=True)
class PairBits:
    """For each pivot, a row of bits for each item that it is paired with. Longer itemsets need no others."""

    index: BasketIndex
    partners: Flat
    """For each pivot, itself and those items."""
    cached: Flat
    """For each pivot, their rows end to end. Where memory is short it has none, and they are made anew."""

    @classmethod
    def of(cls, index: BasketIndex, pivots: Ints, items: Ints) -> PairBits:
        partners = IntSets.from_pairs(np.tile(pivots, 2), np.concatenate([pivots, items]), len(index.items))
        words = partners.sizes * ((index.frequencies + 63) // 64) * (partners.sizes > 2)
        words *= np.cumsum(words) <= MAX_CACHED_WORDS
        offsets = np.concatenate([[0], np.cumsum(words)])
        bits = cls(index, as_flat(partners), (offsets, np.empty(offsets[-1], np.uint64)))
        reading = index.reading_work * (words > 0)
        arguments = index.arrays, bits.partners, bits.cached
        run("Indexing pairs", _fill_cache, reading, np.zeros_like(reading), *arguments)
        return bits

    def join(self, tree: Nodes, nodes: Ints, pivots: Ints, siblings: Ints, min_count: int) -> Ints:
        """Join each node with so many `siblings` that follow it, and keep what is frequent enough.

        The result has three rows: the node, the sibling's last item, and their count together.
        """
        comparing = (self.index.frequencies // 128 + 4).take(pivots) * (siblings + 2)
        is_uncached = np.diff(self.cached[0]) == 0
        reading = once_per_pivot(self.index.reading_work * is_uncached, pivots)
        arguments = self.index.arrays, self.partners, self.cached, tree, nodes, pivots, siblings, min_count
        return np.hstack(run("Counting itemsets", _join, reading, comparing, *arguments))


@kernel
def _fill_cache(index: IndexArrays, partners: Flat, cached: Flat, start: int, stop: int) -> None:
    scratch = np.empty(len(index.holders[0]) - 1, np.uint64)
    for pivot in range(start, stop):
        words = row_of(cached, pivot)
        if len(words):
            set_bits(
                index.baskets, row_of(index.holders, pivot), pivot, row_of(partners, pivot), scratch, words
            )


@kernel
def _join(
    index: IndexArrays,
    partners: Flat,
    cached: Flat,
    tree: Nodes,
    nodes: Ints,
    pivots: Ints,
    siblings: Ints,
    min_count: int,
    start: int,
    stop: int,
) -> Ints:
    item_count = len(index.holders[0]) - 1
    slots = np.zeros(item_count, np.uint32)  # where each item's row of bits is
    scratch = np.empty(item_count, np.uint64)
    found, used = np.empty((3, siblings[start:stop].sum()), np.int32), 0
    while start < stop:
        pivot, end = pivots[start], end_of_run(pivots, start, stop)
        holders, items, words = row_of(index.holders, pivot), row_of(partners, pivot), row_of(cached, pivot)
        width = (len(holders) + 63) // 64
        if not len(words):
            words = np.empty(len(items) * width, np.uint64)
            set_bits(index.baskets, holders, pivot, items, scratch, words)
        for slot in range(len(items)):
            slots[items[slot]] = slot
        bits = words.reshape(len(items), width)
        used = _join_under_pivot(
            bits, slots, tree, nodes[start:end], siblings[start:end], min_count, found, used
        )
        start = end
    return found[:, :used]


@kernel
def _join_under_pivot(
    bits: Words, slots: Ints, tree: Nodes, nodes: Ints, siblings: Ints, min_count: int, found: Ints, used: int
) -> int:
    """Write the frequent joins to `found` from the column `used` on, and say how many are used then."""
    parents, last_items, _, counts = tree
    width = bits.shape[1]
    shared, has_bits_of = np.empty(width, np.uint64), ROOT
    for row in range(len(nodes)):
        node = nodes[row]
        count, parent_count = counts[node], counts[parents[node]]
        # An item that is in all the parent's baskets is free: it leaves every count as it is.
        is_free = count == parent_count
        for sibling in range(np.uint64(node + 1), np.uint64(node + 1 + siblings[row])):
            if is_free:
                total = counts[sibling]
            elif counts[sibling] == parent_count:
                total = count
            else:
                if has_bits_of != node:
                    shared_bits(bits, slots, tree, node, shared)
                    has_bits_of = node
                slot, total = slots[last_items[sibling]], 0
                for word in range(width):
                    total += popcount(shared[word] & bits[slot, word])
            if total >= min_count:
                found[0, used], found[1, used], found[2, used] = node, last_items[sibling], total
                used += 1
    return used


@kernel
def shared_bits(bits: Words, slots: Ints, tree: Nodes, node: Any, out: Words) -> None:
    """The bits that all the items of a node share. For the root, all bits are set."""
    out[:] = ~np.uint64(0)
    while node != ROOT:
        slot = slots[tree.last_items[node]]
        for word in range(len(out)):
            out[word] &= bits[slot, word]
        node = tree.parents[node]
