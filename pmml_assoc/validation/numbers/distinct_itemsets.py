"""The distinct sets of items that a model speaks of, as itemsets or as whole rules, and which holds which."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from ...int_sets import Ints, IntSets, Mask, first_equal
from ...model import AssociationModel
from ...model.elements import set_text
from ...pmml.reading.references import FATAL, PLACEHOLDERS

MAX_PAIRS = 1_000_000
"""Every set is compared with every other while no more pairs than this share an item."""


def placeholders(model: AssociationModel) -> Mask:
    """The items that the reader made up, to stand for what a broken file does not define."""
    if model.origin is None or model.origin.findings.only(*FATAL).ok:
        return np.zeros(len(model.items), bool)
    return np.array([item.value.startswith(PLACEHOLDERS) for item in model.items], bool)


class Family:
    """Sets are numbered in order of first mention. One that holds a placeholder equals no other."""

    def __init__(self, model: AssociationModel) -> None:
        self.model, rules = model, model.rules
        mentions = IntSets.stack([model.itemsets.sets, rules.sets])
        # A set's key is the sum of its items' random keys, so that taking one out is a subtraction.
        self._item_keys = np.random.default_rng(0).integers(-(2**63), 2**63, len(model.items))
        keys = np.diff(np.concatenate([[0], np.cumsum(self._item_keys[mentions.members])])[mentions.offsets])
        own, first = np.arange(len(keys)), first_equal(keys)
        if (made_up := placeholders(model)).any():
            first = np.where(mentions.hits(made_up) > 0, own, first)
        is_first = first == own
        self.first_mention = np.flatnonzero(is_first)
        self.sets, self._keys = mentions.take(self.first_mention), keys[is_first]
        self.of_itemset, self.of_rule = np.split((np.cumsum(is_first) - 1)[first], [len(model.itemsets)])
        self.antecedent, self.consequent = (
            self.of_itemset[rules.antecedents],
            self.of_itemset[rules.consequents],
        )
        self.undefined: Mask = self.sets.hits(made_up) > 0

    def __len__(self) -> int:
        return len(self.sets)

    def text(self, number: int) -> str:
        return set_text(self.model.items[item].value for item in self.sets[number].tolist())

    @cached_property
    def _numbers(self) -> pl.DataFrame:
        return pl.DataFrame({"key": self._keys}).with_row_index("subset").filter(~self.undefined)

    def _look_up(self, keys: Ints) -> Ints:
        """The number of the set that has each key, or -1."""
        found = pl.DataFrame({"key": keys}).join(self._numbers, on="key", how="left", maintain_order="left")
        return found["subset"].cast(pl.Int64).fill_null(-1).to_numpy()

    @cached_property
    def is_exhaustive(self) -> bool:
        return bool((np.bincount(self.sets.members) ** 2).sum() <= MAX_PAIRS)

    def inclusions(self) -> Iterator[tuple[Ints, Ints]]:
        """Pairs of superset and subset: all of them, or in a large model a number linear in its size."""
        owners, members = self.sets.owners, self.sets.members
        if self.is_exhaustive:
            yield self._every_inclusion()
            return
        yield self.of_rule, self.antecedent
        yield self.of_rule, self.consequent
        one_fewer = self._look_up(self._keys[owners] - self._item_keys[members])
        for subsets in (one_fewer, self._look_up(self._item_keys)[members]):
            yield owners[subsets >= 0], subsets[subsets >= 0]

    def _every_inclusion(self) -> tuple[Ints, Ints]:
        """Only the sets that hold a set's rarest item can hold all of it."""
        sets = self.sets
        holders = IntSets.from_pairs(sets.members, sets.owners, len(self.model.items))
        subsets = np.flatnonzero(sets.sizes)
        rarest = sets.members[np.lexsort([holders.sizes[sets.members], sets.owners])[sets.offsets[subsets]]]
        candidates = holders.take(rarest)
        supersets, subsets = candidates.members.astype(np.int64), subsets[candidates.owners]
        wanted, held = sets.take(subsets), sets.owners.astype(np.int64) << 32 | sets.members
        lacking = ~np.isin(supersets[wanted.owners] << 32 | wanted.members, held)
        inside = np.bincount(wanted.owners[lacking], minlength=len(wanted)) == 0
        return supersets[inside], subsets[inside]
