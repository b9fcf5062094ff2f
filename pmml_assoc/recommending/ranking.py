"""Which rules fire for a basket, and in what order: PMML's three algorithms."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from ..errors import ModelError, UsageError, require_choice, require_flag
from ..int_sets import Ints, IntSets
from ..measures import MEASURES
from ..model import AssociationModel
from ..model.implied_measures import implied_measure
from ..model.outputs import ALGORITHMS
from ..wording import plural
from .rule_trie import RuleTrie


@dataclass(frozen=True, eq=False)
class RankedSearch:
    """A model's rules in one order, ready to be searched. Rank 0 is the best."""

    trie: RuleTrie
    top: int | None
    """How many results each basket gets at most. None means all."""
    rule_rows: Ints
    """For each rank, its row of the model's rules."""

    def ranks(self, baskets: IntSets) -> IntSets:
        """For each basket, the ranks that it gets, best first."""
        return self.trie.search(baskets, self.top)


@dataclass(frozen=True)
class Ranking:
    """When a rule fires, and which measure orders those that do."""

    algorithm: str = "exclusiveRecommendation"
    rank_by: str = "confidence"
    ascending: bool = False

    def __post_init__(self) -> None:
        require_choice("algorithm", self.algorithm, ALGORITHMS)
        require_choice("rank_by", self.rank_by, MEASURES)
        require_flag("ascending", self.ascending)

    def order(self, model: AssociationModel) -> Ints:
        """The rows of all the rules, best first. Ties keep document order in both directions."""
        values = implied_measure(model, self.rank_by)
        if missing := np.isnan(values).sum():
            raise ModelError(
                f"cannot rank by {self.rank_by}: it is missing on {plural(missing, 'rule')}, and the model's "
                "other numbers do not determine it; fill computes it from data"
            )
        return np.argsort(values if self.ascending else -values, kind="stable")

    def require_stored(self, model: AssociationModel) -> None:
        """Other consumers work nothing out, so for them every rule must state the measure."""
        if missing := model.rules.table[self.rank_by].null_count():
            raise ModelError(
                f"consumers cannot rank by {self.rank_by}, which is missing on {plural(missing, 'rule')}; "
                "fill computes it from data"
            )

    def rule_search(self, model: AssociationModel, top: int | None) -> RankedSearch:
        """A search for the best rules that fire."""
        rows, rules, itemsets = self.order(model), model.rules, model.itemsets.sets
        exclusive = self.algorithm == "exclusiveRecommendation"
        if exclusive:
            rows = rows[itemsets.sizes[rules.consequents[rows]] > 0]  # no basket lacks an empty consequent
        if self.algorithm == "ruleAssociation":
            needs = rules.sets.take(rows)
        else:
            needs = itemsets.take(rules.antecedents[rows])
        offers = itemsets.take(rules.consequents[rows])
        return RankedSearch(RuleTrie.of(needs, offers, len(model.items), exclusive=exclusive), top, rows)

    def item_search(self, model: AssociationModel, top: int | None, then: Ints | None = None) -> RankedSearch:
        """A search for the best distinct items that a basket lacks. Each item of a consequent has a rank.

        The items in `then` are offered last, to every basket, by rows that follow those of the rules.
        """
        order, rules, itemsets = self.order(model), model.rules, model.itemsets.sets
        offered = itemsets.take(rules.consequents[order])
        rows, items = order[offered.owners], offered.members
        needs = itemsets.take(rules.antecedents[rows])
        if then is not None:
            rows, items = np.append(rows, np.arange(len(then)) + len(rules)), np.append(items, then)
            needs = IntSets.stack([needs, IntSets.of([()] * len(then))])
        offers = IntSets.from_sizes(np.ones(len(items), np.int64), items)
        trie = RuleTrie.of(needs, offers, len(model.items), exclusive=True, distinct=True)
        return RankedSearch(trie, top, rows)


def as_top(top: object) -> int | None:
    """How many results are wanted, or None for all. As in PMML, 0 means all too."""
    if top is None:
        return None
    if isinstance(top, bool) or not isinstance(top, Integral) or int(top) < 0:
        raise UsageError(f"top must be a whole number, or None for all, not {top!r}")
    return int(top) or None
