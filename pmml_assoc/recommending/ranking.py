"""Which rules fire for a basket, and in what order: PMML's three algorithms, put to the index."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from ..errors import ModelError, UsageError, require_choice
from ..int_sets import Ints
from ..measures import MEASURES
from ..model import AssociationModel
from ..model.fields import ALGORITHMS
from ..model.implied_measures import implied_measure
from ..wording import plural
from .rule_trie import RuleTrie


@dataclass(frozen=True)
class Ranking:
    algorithm: str = "exclusiveRecommendation"
    rank_by: str = "confidence"
    ascending: bool = False

    def __post_init__(self) -> None:
        require_choice("algorithm", self.algorithm, ALGORITHMS)
        require_choice("rank_by", self.rank_by, MEASURES)

    def order(self, model: AssociationModel) -> Ints:
        """The rows of all the rules, best first. Ties keep document order in both directions."""
        values = implied_measure(model, self.rank_by)
        if missing := np.isnan(values).sum():
            raise ModelError(
                f"cannot rank by {self.rank_by}: it is missing on {plural(missing, 'rule')}, and the model's "
                "other numbers do not determine it; fill computes it from data"
            )
        return np.argsort(values if self.ascending else -values, kind="stable")

    def rules(self, model: AssociationModel) -> tuple[Ints, RuleTrie]:
        """An index of the rules that fire, and the row of each of its ranks."""
        rows, rules, sets = self.order(model), model.rules, model.itemsets.sets
        if self.algorithm == "exclusiveRecommendation":
            rows = rows[sets.sizes[rules.consequents[rows]] > 0]  # every basket holds an empty consequent
            needs, lacks = sets.take(rules.antecedents[rows]), sets.take(rules.consequents[rows])
            return rows, RuleTrie.of(needs, lacks, len(model.items))
        both = self.algorithm == "ruleAssociation"
        needs = rules.sets.take(rows) if both else sets.take(rules.antecedents[rows])
        return rows, RuleTrie.of(needs, None, len(model.items))


def as_top(top: object) -> int | None:
    """How many are wanted. None and, as in PMML, 0 mean all."""
    if top is not None and (isinstance(top, bool) or not isinstance(top, Integral) or int(top) < 0):
        raise UsageError(f"top must be a whole number, or None for all, not {top!r}")
    return None if top is None else int(top) or None
