"""Itemsets of one length, as the search hands them round."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..int_sets import Ints, IntSets, Mask
from .itemset_tree import ItemsetTree

CHUNK = 1 << 18
"""About the most rules or subsets that are looked at at once."""


@dataclass(frozen=True)
class Level:
    """Each itemset is its parent, a node of the tree, with one later item. They are sorted by `keys`."""

    tree: ItemsetTree
    length: int
    parents: Ints
    last_items: Ints
    pivots: Ints
    """The first item of each, which is its rarest."""
    counts: Ints
    may_grow: Mask
    """False for one that is kept only so that its earlier siblings can join it."""

    @classmethod
    def stack(cls, parts: list[Level]) -> Level:
        if len(parts) == 1:
            return parts[0]
        columns = zip(*(part._columns for part in parts), strict=True)
        return cls(parts[0].tree, parts[0].length, *map(np.concatenate, columns))

    @property
    def _columns(self) -> tuple[NDArray[Any], ...]:
        return self.parents, self.last_items, self.pivots, self.counts, self.may_grow

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: Ints | Mask | slice) -> Level:
        return Level(self.tree, self.length, *(column[rows] for column in self._columns))

    def where(self, wanted: Mask) -> Level:
        return self if wanted.all() else self[np.flatnonzero(wanted)]

    def chunks(self, subsets_each: int) -> Iterator[Level]:
        """These itemsets in parts that are small enough to look at so many subsets of each."""
        step = max(1, CHUNK // subsets_each)
        return (self[start : start + step] for start in range(0, len(self), step))

    @cached_property
    def keys(self) -> Ints:
        return key_of(self.parents, self.last_items)

    def first_key(self) -> int:
        return int(key_of(self.parents[:1], self.last_items[:1])[0])

    @cached_property
    def items(self) -> Ints:
        """A sorted row for each itemset."""
        items = np.empty((len(self), self.length), np.int32)
        items[:, -1], nodes = self.last_items, self.parents
        for position in reversed(range(self.length - 1)):
            items[:, position] = self.tree.nodes.last_items.take(nodes)
            nodes = self.tree.nodes.parents.take(nodes)
        return items

    def picked(self, positions: Ints, wanted: Mask) -> IntSets:
        """Some subsets. `wanted` has a row for each itemset, and a column for each row of `positions`."""
        rows, columns = np.nonzero(wanted)
        return as_sets(self.items[rows[:, None], positions[columns]])

    def add_to_tree(self) -> Ints:
        return self.tree.add(self.parents, self.last_items, self.length, self.counts)


def key_of(parents: Ints, last_items: Ints) -> Ints:
    """One number for an itemset. Among those of one length, the numbers sort as their items do."""
    return parents.astype(np.int64) << 32 | last_items


def as_sets(items: Ints) -> IntSets:
    """The rows of a matrix as sets."""
    return IntSets(np.arange(len(items) + 1) * items.shape[1], items.ravel())


def choices(length: int, size: int) -> Ints:
    """Every way to choose `size` of `length` positions, a row for each."""
    return np.array(list(combinations(range(length), size)), np.intp)


def complements(length: int, size: int) -> Ints:
    """For each row of `choices(length, size)`, the positions that it leaves out."""
    return choices(length, length - size)[::-1]
