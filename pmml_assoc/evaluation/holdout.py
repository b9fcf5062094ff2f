"""Magnum Opus's holdout test: which rules new data confirms, with Holm's correction for testing them all."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..counting.model_counts import Counts
from ..int_sets import Floats, Ints, IntSets, Mask
from ..model import AssociationModel
from ..significance.fisher import log_p


@dataclass(frozen=True)
class SimplerRules:
    """For each item on a left side of several, the rule without that item."""

    rules: Ints
    """The row of the rule that each one is made from."""
    sets: IntSets
    """The distinct sets that must be counted. The next two are rows of these."""
    antecedents: Ints
    wholes: Ints

    @classmethod
    def of(cls, model: AssociationModel) -> SimplerRules:
        sides, rules = model.itemsets.sets, model.rules
        rows = np.flatnonzero(sides.sizes[rules.antecedents] > 1)
        left = sides.take(rules.antecedents[rows])
        copies = left.take(left.owners)
        is_kept = copies.members != np.repeat(left.members, copies.sizes)
        antecedents = IntSets.from_sizes(copies.sizes - 1, copies.members[is_kept])
        origins = rows[left.owners]
        every_set = IntSets.stack([antecedents, antecedents.union(sides.take(rules.consequents[origins]))])
        distinct, positions = np.unique(every_set.labels(), return_inverse=True)
        return cls(origins, every_set.take(distinct), *np.split(positions, 2))

    def largest_log_p(self, counts: Counts, set_counts: Ints) -> Floats:
        """The log of each rule's p-value, given how many transactions hold each of `sets`.

        The left side must go with the right, and so must each of its items where the others are present.
        """
        largest = log_p(counts.both, counts.antecedent, counts.consequent, counts.n)
        both, left = counts.both[self.rules], counts.antecedent[self.rules]
        of_items = log_p(both, left, set_counts[self.wholes], set_counts[self.antecedents])
        np.maximum.at(largest, self.rules, of_items)
        return largest


def holm(log_ps: Floats, alpha: float) -> Mask:
    """Which tests are significant, so that the chance of any false one is at most `alpha`.

    >>> holm(np.log([0.04, 0.01, 0.03]), 0.05).tolist()
    [False, True, False]
    """
    order = np.argsort(log_ps)
    tests_left = np.arange(len(order), 0, -1)
    significant = np.zeros(len(order), bool)
    significant[order] = np.logical_and.accumulate(log_ps[order] <= np.log(alpha / tests_left))
    return significant
