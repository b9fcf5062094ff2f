"""Self-sufficient itemsets, as OPUS Miner defines them: those that their supersets do not explain."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..int_sets import Ints, IntSets, Mask
from .flaws import Significance
from .subsets import weakest_log_p

Members = tuple[int, ...]
Bits = NDArray[np.uint64]
"""A set of transactions, with a bit for each."""

_CACHED_BYTES = 1 << 28


def self_sufficient(candidates: IntSets, baskets: IntSets, significance: Significance) -> Mask:
    """Which candidates stay significant in the transactions that their self-sufficient supersets leave.

    The candidates are the itemsets that are significant and not redundant, as normalised sets.
    """
    itemsets = [tuple(members) for members in candidates.tolist()]
    levels = significance.log_levels(candidates.sizes)
    holding = _holders(baskets)
    everyone = _as_bits(np.arange(len(baskets)), len(baskets))
    verdicts = dict.fromkeys(itemsets, True)
    supersets: defaultdict[Members, list[Members]] = defaultdict(list)
    for row in np.argsort(-candidates.sizes, kind="stable"):
        itemset = itemsets[row]
        if itemset in supersets:
            remaining = everyone.copy()
            for superset in supersets[itemset]:
                extra_items = [holding(item) for item in superset if item not in itemset]
                remaining &= ~np.bitwise_and.reduce(extra_items)
            counts = np.fromiter(_subset_counts(remaining, [holding(item) for item in itemset]), np.int64)
            verdicts[itemset] = weakest_log_p(counts[None, :], int(counts[0]))[0] <= levels[row]
        if verdicts[itemset]:
            for subset in filter(verdicts.__contains__, _proper_subsets(itemset)):
                supersets[subset].append(itemset)
    return np.array([verdicts[itemset] for itemset in itemsets], bool)


def _proper_subsets(itemset: Members) -> Iterator[Members]:
    """Those of two items or more, since a single item is never significant."""
    for size in range(2, len(itemset)):
        yield from combinations(itemset, size)


def _subset_counts(transactions: Bits, items: Sequence[Bits]) -> Iterator[int]:
    """How many of the transactions hold each subset of the items, in the order of `subsets.subset_counts`."""
    if not items:
        yield int(np.bitwise_count(transactions).sum())
        return
    *others, last = items
    yield from _subset_counts(transactions, others)
    yield from _subset_counts(transactions & last, others)


def _holders(baskets: IntSets) -> Callable[[int], Bits]:
    """A function that gives the transactions that hold an item."""
    item_count = int(baskets.members.max(initial=0)) + 1

    @lru_cache(maxsize=1)
    def by_item() -> IntSets:
        return IntSets.from_pairs(baskets.members, baskets.owners, item_count)

    @lru_cache(maxsize=8 * _CACHED_BYTES // len(baskets))
    def holding(item: int) -> Bits:
        return _as_bits(by_item()[item], len(baskets))

    return holding


def _as_bits(transactions: Ints, n: int) -> Bits:
    is_in = np.zeros(-(-n // 64) * 64, bool)
    is_in[transactions] = True
    return np.packbits(is_in).view(np.uint64)
