"""Itemsets as a tree, in which a node is its parent's itemset with one more item.

So an itemset takes a few integers however long it is. Its items are spelt out only if it is a result.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..counting.slicing import run_evenly
from ..int_sets import Ints, IntSets, Mask
from ..runtime.jit import kernel

ROOT = 0
"""The node of the empty set."""


class Nodes(NamedTuple):
    """The tree's columns, which kernels can read. They have spare room at the end."""

    parents: Ints
    last_items: Ints
    lengths: Ints
    counts: Ints


class ItemsetTree:
    """A tree that only ever grows."""

    def __init__(self, n: int) -> None:
        self.nodes = Nodes(*(np.array([value], np.int32) for value in (ROOT, -1, 0, n)))
        self.size = 1
        self.may_repeat = False
        """Whether two nodes can be the same itemset."""

    def add(self, parents: Ints, last_items: Ints, lengths: Ints | int, counts: Ints | int) -> Ints:
        """New nodes, which are numbered consecutively."""
        start, stop = self.size, self.size + len(parents)
        if stop > len(self.nodes.parents):
            old, self.nodes = self.nodes, Nodes(*np.empty((4, 4 * stop), np.int32))
            for column, values in zip(self.nodes, old, strict=True):
                column[:start] = values[:start]
        for column, new_values in zip(self.nodes, (parents, last_items, lengths, counts), strict=True):
            column[start:stop] = new_values
        self.size = stop
        return np.arange(start, stop, dtype=np.int32)

    def add_sets(self, sets: IntSets) -> Ints:
        """A node for each of these sets, none of them empty, on a branch of its own without counts."""
        self.may_repeat |= len(sets) > 0
        positions = np.arange(len(sets.members))
        lengths = positions - np.repeat(sets.offsets[:-1], sets.sizes) + 1
        parents = np.where(lengths == 1, ROOT, self.size + positions - 1)
        return self.add(parents, sets.members, lengths, counts=0)[sets.offsets[1:] - 1]

    def sets(self, nodes: Ints, codes: Ints) -> tuple[IntSets, Mask]:
        """The itemsets of these nodes, recoded and sorted, and which of the codes occur in them."""
        sizes = self.nodes.lengths.take(nodes)
        sets = IntSets.from_sizes(sizes, np.empty(sizes.sum(), np.int32))
        occurs = np.zeros(len(codes), bool)
        arguments = self.nodes, nodes.astype(np.int32), codes.astype(np.int32), sets.offsets, sets.members
        work_each = 1 + (len(sets.members) / max(len(sets), 1)) ** 2
        run_evenly("Listing itemsets", _spell_out, len(nodes), work_each, *arguments, occurs)
        return sets, occurs


@kernel
def _spell_out(
    tree: Nodes, nodes: Ints, codes: Ints, offsets: Ints, members: Ints, occurs: Mask, start: int, stop: int
) -> None:
    """Walk up from each node, and insert each item's code in its place among those before."""
    parents, last_items = tree.parents, tree.last_items
    for row in range(start, stop):
        node, first = nodes[row], np.uint64(offsets[row])
        for end in range(first, np.uint64(offsets[row + 1])):
            code = codes[last_items[node]]
            if not occurs[code]:  # threads would slow each other by writing it every time
                occurs[code] = True
            for position in range(first, end):
                earlier = members[position]  # no early exit: compiled, this loop then has no branch to guess
                members[position], code = (code, earlier) if code < earlier else (earlier, code)
            members[end] = code
            node = parents[node]
