"""What follows from the counts of all of an itemset's subsets: its leverage and its p-value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..counting.index import Counter
from ..errors import UsageError
from ..int_sets import Floats, Ints, IntSets, Mask
from ..measures import measure
from ..runtime import progress
from .fisher import log_p

MAX_ITEMS = 20
"""Each item doubles the subsets of an itemset."""
MAX_SUBSETS = 100_000_000
"""Of all the itemsets together."""
BATCH = 1 << 20


@dataclass(frozen=True)
class Splits:
    """Each itemset's count, beside the counts of the two parts that best explain it.

    An itemset that cannot be split is set against the empty set, which gives leverage 0, lift 1 and p 1.
    """

    n: int
    count: Ints
    left: Ints
    right: Ints
    log_p: Floats
    """Of the split where the p-value is largest."""
    redundant: Mask
    """Whether, within some proper subset, the other items imply one."""

    def measure(self, name: str) -> Floats:
        """`leverage`, `leverage_count`, `lift` or `support`."""
        return measure(name, self.count, self.left, self.right, self.n)

    @property
    def p_value(self) -> Floats:
        return np.exp(self.log_p)


def splits(sets: IntSets, counter: Counter, n: int) -> Splits:
    """Weigh each normalised set against all the ways to split it in two."""
    count, left, right = np.zeros((3, len(sets)), np.int64)
    worst, redundant = np.zeros(len(sets)), np.zeros(len(sets), bool)
    for rows, table in subset_counts(sets, counter):
        half = table.shape[1] // 2
        parts = np.arange(1, half) if half > 1 else np.array([0])
        ones, others = table[:, parts], table[:, ::-1][:, parts]
        best = np.arange(len(rows)), np.argmax(ones * others, axis=1)
        count[rows], left[rows], right[rows] = table[:, -1], ones[best], others[best]
        worst[rows] = log_p(np.broadcast_to(table[:, -1:], ones.shape), ones, others, n).max(axis=1)
        bits = 1 << np.arange(half.bit_length())
        for bit in bits:
            without = table.shape[1] - 1 - bit
            redundant[rows] |= (table[:, [without]] == table[:, without - bits[bits != bit]]).any(axis=1)
    return Splits(n, count, left, right, worst, redundant)


def subset_counts(sets: IntSets, counter: Counter) -> Iterator[tuple[Ints, Ints]]:
    """Rows of one size, and a table in which bit `i` of a column's number stands for a set's `i`-th item."""
    require_few_subsets(sets.sizes)
    order = np.argsort(sets.sizes, kind="stable")
    ends = np.cumsum(1 << sets.sizes[order])
    for batch in _runs(order, (ends - 1) // BATCH):
        groups = _runs(batch, sets.sizes[batch])
        parts = [_subsets(sets.take(rows)) for rows in groups]
        subsets = IntSets.stack(parts)
        distinct, places = np.unique(subsets.labels(), return_inverse=True)
        counts = counter(subsets.take(distinct))[places]
        for rows, table in zip(groups, np.split(counts, np.cumsum([len(p) for p in parts])), strict=False):
            yield rows, table.reshape(len(rows), -1)
        if ends[-1] > BATCH:
            progress.advance("Counting subsets", int(ends[order == batch[-1]][0]), int(ends[-1]))


def require_few_subsets(sizes: Ints) -> None:
    if (longest := sizes.max(initial=0)) > MAX_ITEMS:
        raise UsageError(
            f"every subset of {longest} items would have to be counted, and the limit is {MAX_ITEMS} items"
        )
    if (total := (1 << sizes).sum()) > MAX_SUBSETS:
        raise UsageError(
            f"{total:,} subsets would have to be counted, and the limit is {MAX_SUBSETS:,};"
            " select fewer or shorter rules first"
        )


def _runs(values: Ints, keys: Ints) -> list[Ints]:
    return np.split(values, np.flatnonzero(np.diff(keys)) + 1) if len(values) else []


def _subsets(sets: IntSets) -> IntSets:
    """All the subsets of sets of one size."""
    size = int(sets.sizes[0])
    numbers = np.arange(1 << size, dtype=np.int32)
    chosen = (numbers[:, None] & (1 << np.arange(size, dtype=np.int32))) > 0
    members = sets.members.reshape(len(sets), size)[:, np.nonzero(chosen)[1]]
    return IntSets.from_sizes(np.tile(np.bitwise_count(numbers), len(sets)), members.ravel())
