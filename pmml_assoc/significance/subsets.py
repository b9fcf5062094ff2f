"""What follows from the counts of all of an itemset's subsets: its leverage and its p-value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..counting.index import CountSets
from ..errors import UsageError
from ..int_sets import Floats, Ints, IntSets, Mask
from ..measures import measure
from ..runtime import progress
from .fisher import log_p

MAX_ITEMS = 20
"""The most items in an itemset whose subsets are counted. Each item doubles them."""
MAX_SUBSETS = 100_000_000
"""The most subsets of all the itemsets together."""
BATCH = 1 << 20
"""About the most subsets that are counted at once."""


@dataclass(frozen=True)
class Splits:
    """Each itemset's count, beside the counts of the two parts that best explain it by chance.

    An itemset that cannot be split is compared with the empty set, which gives leverage 0, lift 1 and p 1.
    """

    n: int
    count: Ints
    left: Ints
    right: Ints
    log_p: Floats
    """The log of the largest p-value of any split."""
    redundant: Mask
    """Whether, within some proper subset, one item is implied by the others."""

    def measure(self, name: str) -> Floats:
        """`leverage`, `leverage_count`, `lift` or `support`."""
        return measure(name, self.count, self.left, self.right, self.n)


def splits(sets: IntSets, count: CountSets, n: int) -> Splits:
    """Compare each normalised set with all the ways to split it in two."""
    whole, left, right = np.zeros((3, len(sets)), np.int64)
    largest_log_p, redundant = np.zeros(len(sets)), np.zeros(len(sets), bool)
    for rows, table in subset_counts(sets, count):
        parts, complements = _split_counts(table)
        expects_most = np.argmax(multipliable(parts, n) * complements, axis=1)
        each = np.arange(len(rows))
        whole[rows] = table[:, -1]
        left[rows] = parts[each, expects_most]
        right[rows] = complements[each, expects_most]
        largest_log_p[rows] = weakest_log_p(table, n)
        redundant[rows] = _has_implied_item(table)
    return Splits(n, whole, left, right, largest_log_p, redundant)


def weakest_log_p(table: Ints, n: int) -> Floats:
    """For each row of a table of subset counts, the log of the largest p-value of any split."""
    parts, complements = _split_counts(table)
    both = np.broadcast_to(table[:, -1:], parts.shape)
    largest: Floats = log_p(both, parts, complements, n).max(axis=1)
    return largest


def _split_counts(table: Ints) -> tuple[Ints, Ints]:
    """The counts of the two parts of every split."""
    # The complement of a column is as far from the end as the column is from the start.
    half = table.shape[1] // 2
    columns = np.arange(1, half) if half > 1 else np.array([0])
    return table[:, columns], table[:, ::-1][:, columns]


def subset_counts(sets: IntSets, count: CountSets) -> Iterator[tuple[Ints, Ints]]:
    """Groups of rows of one size, each with a table that has a row per set and a column per subset.

    Bit `i` of a column's number stands for a set's `i`-th item, so the last column is the set itself.
    """
    require_few_subsets(sets.sizes)
    by_size = np.argsort(sets.sizes, kind="stable")
    ends = np.cumsum(1 << sets.sizes[by_size])
    done = 0
    for batch in _split_by(by_size, (ends - 1) // BATCH):
        groups = _split_by(batch, sets.sizes[batch])
        subsets = [_all_subsets(sets.take(rows)) for rows in groups]
        counts = _count_each_once(IntSets.stack(subsets), count)
        tables = np.split(counts, np.cumsum([len(part) for part in subsets])[:-1])
        for rows, table in zip(groups, tables, strict=True):
            yield rows, table.reshape(len(rows), -1)
        done += len(counts)
        if ends[-1] > BATCH:
            progress.advance("Counting subsets", done, int(ends[-1]))


def require_few_subsets(sizes: Ints) -> None:
    """Refuse sets of these sizes if counting all their subsets would take too long."""
    if (longest := sizes.max(initial=0)) > MAX_ITEMS:
        raise UsageError(
            f"every subset of {longest} items would have to be counted, and the limit is {MAX_ITEMS} items"
        )
    if (total := (1 << sizes).sum()) > MAX_SUBSETS:
        raise UsageError(
            f"{total:,} subsets would have to be counted, and the limit is {MAX_SUBSETS:,};"
            " select fewer or shorter rules first"
        )


def multipliable(counts: Ints, n: int) -> Ints:
    """Counts out of `n`, as Python's unbounded integers if a product of two could overflow 64 bits."""
    return counts if n * n <= np.iinfo(np.int64).max else counts.astype(object)


def _has_implied_item(table: Ints) -> Mask:
    """Whether some subset that lacks one item keeps its count when a second item is left out."""
    whole = table.shape[1] - 1
    bits = 1 << np.arange(whole.bit_length())
    has_one = np.zeros(len(table), bool)
    for bit in bits:
        subset = whole - bit
        smaller_subsets = subset - bits[bits != bit]
        has_one |= (table[:, [subset]] == table[:, smaller_subsets]).any(axis=1)
    return has_one


def _count_each_once(sets: IntSets, count: CountSets) -> Ints:
    distinct, positions = np.unique(sets.labels(), return_inverse=True)
    return count(sets.take(distinct))[positions]


def _split_by(values: Ints, keys: Ints) -> list[Ints]:
    """The values, cut wherever the key changes."""
    return np.split(values, np.flatnonzero(np.diff(keys)) + 1) if len(values) else []


def _all_subsets(sets: IntSets) -> IntSets:
    """All the subsets of sets of one size, in the order of the columns of `subset_counts`."""
    size = int(sets.sizes[0])
    columns = np.arange(1 << size, dtype=np.int32)
    has_item = (columns[:, None] & (1 << np.arange(size, dtype=np.int32))) > 0
    members = sets.members.reshape(len(sets), size)[:, np.nonzero(has_item)[1]]
    return IntSets.from_sizes(np.tile(np.bitwise_count(columns), len(sets)), members.ravel())
