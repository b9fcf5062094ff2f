"""The distinct sets of items that a model mentions, as an itemset or as all the items of a rule."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...int_sets import Ints, IntSets, Mask
from ...model import AssociationModel
from ...model.elements import set_text
from ..placeholders import placeholder_items


@dataclass(frozen=True, eq=False)
class DistinctItemsets:
    """The sets are numbered in order of first mention, where the itemsets come before the rules."""

    model: AssociationModel
    sets: IntSets
    first_mention: Ints
    """For each set, the first itemset or rule that has its items."""
    undefined: Mask
    """The sets that hold a placeholder. Their items are unknown, so each equals no other."""
    of_itemset: Ints
    """The number of each itemset's set. The next three give the same for each rule, and for its sides."""
    of_rule: Ints
    of_antecedent: Ints
    of_consequent: Ints

    @classmethod
    def of(cls, model: AssociationModel) -> DistinctItemsets:
        mentions = IntSets.stack([model.itemsets.sets, model.rules.sets])
        positions = np.arange(len(mentions))
        undefined = np.zeros(len(mentions), bool)
        if (placeholders := placeholder_items(model)).any():
            undefined = mentions.hits(placeholders) > 0
        first_alike = np.where(undefined, positions, mentions.labels())
        is_first = first_alike == positions
        first_mention = np.flatnonzero(is_first)
        numbers = (np.cumsum(is_first) - 1)[first_alike]
        of_itemset, of_rule = np.split(numbers, [len(model.itemsets)])
        return cls(
            model=model,
            sets=mentions.take(first_mention),
            first_mention=first_mention,
            undefined=undefined[first_mention],
            of_itemset=of_itemset,
            of_rule=of_rule,
            of_antecedent=of_itemset[model.rules.antecedents],
            of_consequent=of_itemset[model.rules.consequents],
        )

    def __len__(self) -> int:
        return len(self.sets)

    def text(self, number: int) -> str:
        """A set as messages spell it, such as {tea, milk}."""
        return set_text(self.model.items[item].value for item in self.sets[number].tolist())
