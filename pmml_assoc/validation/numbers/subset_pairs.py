"""Which of a model's sets of items are subsets of which."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from ...int_sets import Ints, IntSets, Mask
from .distinct_itemsets import DistinctItemsets

Pairs = tuple[Ints, Ints]
"""The numbers of some supersets, and beside each the number of a subset."""

MAX_PAIRS = 1_000_000
"""Every set is compared with every other while no more pairs than this share an item."""


def inclusions(distinct: DistinctItemsets, wanted: Callable[[Ints, Ints], Mask]) -> Iterator[Pairs]:
    """The pairs of superset and subset that `wanted` marks.

    A small model is searched in full. In a large one, so that time stays linear, a set is paired only with
    its single items, with itself less one item, and with the sides of its rules.
    """
    for supersets, subsets in _candidates(distinct):
        chosen = wanted(supersets, subsets)
        if chosen.any():
            yield _confirmed(distinct.sets, supersets[chosen], subsets[chosen])


def _candidates(distinct: DistinctItemsets) -> Iterator[Pairs]:
    """Pairs that are quick to find, though some may be no inclusion."""
    sets, item_count = distinct.sets, len(distinct.model.items)
    pairs_that_share_an_item = (np.bincount(sets.members) ** 2).sum()
    if pairs_that_share_an_item <= MAX_PAIRS:
        yield _sharing_rarest_item(sets, item_count)
        return
    yield distinct.of_rule, distinct.of_antecedent
    yield distinct.of_rule, distinct.of_consequent
    yield _one_item_apart(sets, item_count)
    yield _with_single_items(sets, item_count)


def _sharing_rarest_item(sets: IntSets, item_count: int) -> Pairs:
    """Only the sets that hold a set's rarest item can hold all of it."""
    holders = IntSets.from_pairs(sets.members, sets.owners, item_count)
    rarest_first = sets.members[np.lexsort([holders.sizes[sets.members], sets.owners])]
    subsets = np.flatnonzero(sets.sizes)
    supersets = holders.take(rarest_first[sets.offsets[subsets]])
    return supersets.members, subsets[supersets.owners]


def item_hashes(item_count: int) -> Ints:
    return np.random.default_rng(0).integers(-(2**63), 2**63, item_count)


def _one_item_apart(sets: IntSets, item_count: int) -> Pairs:
    """A set's hash is the sum of its items' hashes, so taking an item out is one subtraction."""
    member_hashes = item_hashes(item_count)[sets.members]
    running_total = np.concatenate([[0], np.cumsum(member_hashes)])
    set_hashes = np.diff(running_total[sets.offsets])
    owners = sets.owners
    shortened = pl.DataFrame({"superset": owners, "hash": set_hashes[owners] - member_hashes})
    whole = pl.DataFrame({"hash": set_hashes}).with_row_index("subset")
    pairs = shortened.join(whole, on="hash", maintain_order="left")
    return pairs["superset"].to_numpy(), pairs["subset"].to_numpy()


def _with_single_items(sets: IntSets, item_count: int) -> Pairs:
    singles = np.flatnonzero(sets.sizes == 1)
    set_of_item = np.full(item_count, -1)
    set_of_item[sets.members[sets.offsets[singles]]] = singles
    subsets = set_of_item[sets.members]
    exists = subsets >= 0
    return sets.owners[exists], subsets[exists]


def _confirmed(sets: IntSets, supersets: Ints, subsets: Ints) -> Pairs:
    """The pairs in which the superset really holds every item of the subset."""
    needed = sets.take(subsets)
    asked = _memberships(supersets[needed.owners], needed.members)
    held = _memberships(sets.owners, sets.members)  # sorted, since each set is
    is_held = held.take(np.searchsorted(held, asked), mode="clip") == asked
    lacking = np.bincount(needed.owners[~is_held], minlength=len(subsets))
    return supersets[lacking == 0], subsets[lacking == 0]


def _memberships(set_numbers: Ints, items: Ints) -> Ints:
    """Each pair of a set and an item as one integer."""
    return set_numbers.astype(np.int64) << 32 | items
