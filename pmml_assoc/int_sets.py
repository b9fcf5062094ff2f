"""Many small sets of integers in two flat arrays: the form of both itemsets and baskets."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class IntSets:
    """Row `i` is `members[offsets[i]:offsets[i + 1]]`. Offsets are int64 and members int32.

    >>> IntSets.of([[2, 0], []]).union(IntSets.of([[0, 1], [3]])).tolist()
    [[0, 1, 2], [3]]
    """

    offsets: Ints
    members: Ints

    @classmethod
    def from_sizes(cls, sizes: ArrayLike, members: ArrayLike) -> IntSets:
        offsets = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
        return cls(offsets, np.ascontiguousarray(members, np.int32))

    @classmethod
    def of(cls, rows: Collection[Collection[int]]) -> IntSets:
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls.from_sizes(sizes, np.fromiter(chain.from_iterable(rows), np.int32))

    @classmethod
    def from_pairs(cls, owners: Ints, members: Ints, rows: int) -> IntSets:
        """`rows` sorted sets without repeats, from (row, member) pairs in any order."""
        # Each pair is one integer, with the row in its upper half, so that one sort orders both.
        pairs = owners.astype(np.int64) << 32
        pairs |= members
        # Rows mostly come in a few ordered runs, which the stable sort only has to merge.
        has_few_runs = np.count_nonzero(owners[1:] < owners[:-1]) < 32
        pairs.sort(kind="stable" if has_few_runs else None)
        first = np.ones(len(pairs), bool)
        np.not_equal(pairs[1:], pairs[:-1], out=first[1:])
        pairs = pairs if first.all() else pairs[first]
        return cls(np.searchsorted(pairs, np.arange(rows + 1) << 32), pairs.astype(np.int32))

    @classmethod
    def stack(cls, parts: Sequence[IntSets]) -> IntSets:
        """The rows of all the parts, one part after another."""
        return cls.from_sizes(
            np.concatenate([part.sizes for part in parts]), np.concatenate([part.members for part in parts])
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.members[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The row of each member."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def positions(self, rows: Ints) -> Ints:
        """Where in `members` the members of these rows are."""
        sizes = self.sizes[rows]
        positions: Ints = np.repeat(self.offsets[rows] - (np.cumsum(sizes) - sizes), sizes)
        positions += np.arange(len(positions))
        return positions

    def take(self, rows: Ints) -> IntSets:
        return IntSets.from_sizes(self.sizes[rows], self.members[self.positions(rows)])

    def recode(self, codes: Ints) -> IntSets:
        """The same rows with each member `m` replaced by `codes[m]`."""
        return IntSets(self.offsets, codes.astype(np.int32, copy=False)[self.members])

    def normalised(self) -> IntSets:
        """Each row sorted and without repeats."""
        return IntSets.from_pairs(self.owners, self.members, len(self))

    def union(self, other: IntSets) -> IntSets:
        """The union of each row with the same row of `other`, normalised."""
        owners = np.concatenate([self.owners, other.owners])
        return IntSets.from_pairs(owners, np.concatenate([self.members, other.members]), len(self))

    def hits(self, wanted: Mask) -> Ints:
        """How many members of each row are wanted."""
        return np.diff(np.concatenate([[0], np.cumsum(wanted[self.members])])[self.offsets])

    def labels(self) -> Ints:
        """For each normalised row, the number of the first row that equals it.

        >>> IntSets.of([[1, 2], [], [1], [1, 2], []]).labels().tolist()
        [0, 1, 2, 0, 1]
        """
        labels = np.zeros(len(self), np.int64)
        if not len(self):
            return labels
        bits = max(int(self.members.max(initial=0)).bit_length(), 1)
        by_size = np.argsort(self.sizes, kind="stable")
        size_changes = np.flatnonzero(np.diff(self.sizes[by_size])) + 1
        for rows in np.split(by_size, size_changes):
            labels[rows] = rows if len(rows) == 1 else rows[first_equal(self._keys(rows, bits))]
        return labels

    def _keys(self, rows: Ints, bits: int) -> Ints:
        """For rows of one size, an integer that only equal rows share. Each member takes `bits` of it."""
        starts = self.offsets[rows]
        keys = np.zeros(len(rows), np.int64)
        bits_used = 0
        for position in range(self.sizes[rows[0]]):
            if bits_used + bits > 63:  # the keys are full: renumber the prefixes that they tell apart
                _, keys = np.unique(keys, return_inverse=True)
                bits_used = len(rows).bit_length()
            keys = keys << bits | self.members[starts + position]
            bits_used += bits
        return keys

    def tolist(self) -> list[list[int]]:
        members, offsets = self.members.tolist(), self.offsets.tolist()
        return list(map(members.__getitem__, map(slice, offsets, offsets[1:])))

    def nest(self, values: pl.Series) -> pl.Series:
        """A list column shaped like these rows, from one value per member."""
        owners = pl.Series("row", self.owners).set_sorted()
        lists = (
            pl.DataFrame([owners, values.alias("lists")]).group_by("row", maintain_order=True).all()["lists"]
        )
        filled = self.sizes > 0
        if filled.all():
            return lists
        empty = pl.Series([[]], dtype=lists.dtype)
        # Grouping skipped the empty rows. They all take the empty list, which goes first.
        return pl.concat([empty, lists]).gather(np.where(filled, np.cumsum(filled), 0))


def first_equal(keys: Ints) -> Ints:
    """For each key, the position of the first key that equals it."""
    if not len(keys):
        return keys
    order = np.argsort(keys)
    ordered = keys[order]
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    first = np.empty(len(keys), np.int64)
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys)))
    return first
