"""The best rules for a basket, or the best products."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np
import polars as pl

from ..data.basket_matching import Basket
from ..data.loading import Data
from ..data.spark import SparkFrame
from ..finding_codes.recommending import NOTHING_TO_RANK
from ..int_sets import Ints, IntSets
from ..model import AssociationRule, Item
from ..model.implied_measures import implied_measure
from ..pmml.reading.document import ModelLike
from ..reports import Report
from .ranking import Ranking, as_top
from .scorer import Scorer

_MOST_RULE_OBJECTS = 250_000  # about 100 MB


class _BaseRecommender(Scorer):
    """A scorer with one ranking, whose table has a row for each transaction and rank."""

    def __init__(self, model: ModelLike, top: int | None, ranking: Ranking) -> None:
        self.top = as_top(top)
        self.ranking = ranking
        super().__init__(model)
        measure = implied_measure(self.model, ranking.rank_by)
        self.notes = _ranking_notes(ranking.rank_by, measure)
        # Results show each rule's id and ranking measure, even where the file leaves them out.
        self._rules = self.model.rules.with_columns(id=self.model.rules.ids, **{ranking.rank_by: measure})

    @overload
    def recommend_all(self, data: SparkFrame, **reading: Any) -> SparkFrame: ...
    @overload
    def recommend_all(self, data: Data, **reading: Any) -> pl.DataFrame: ...
    def recommend_all(self, data: Any, **reading: Any) -> Any:
        """A row for each transaction and rank. `data` and the keywords are as for `read_transactions`."""
        return self._whole_table(data, reading)

    def _table(self, ranks: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        (found,) = ranks
        owners = found.owners
        rank_in_basket = pl.Series("rank", np.arange(1, len(owners) + 1) - found.offsets[owners])
        return pl.DataFrame([transactions.gather(owners), rank_in_basket, *self._columns(found.members)])

    def _columns(self, ranks: Ints) -> list[pl.Series]:
        return self._rule_table[self._searches[0].rule_rows[ranks]].get_columns()

    def _rules_at(self, ranks: Ints) -> list[AssociationRule]:
        return [self._rule_objects[row] for row in self._searches[0].rule_rows[ranks].tolist()]

    @cached_property
    def _rule_table(self) -> pl.DataFrame:
        measure = self._rules.table[self.ranking.rank_by]
        return self.model.to_frame(details=False).with_columns(measure).rechunk()

    @cached_property
    def _rule_objects(self) -> Sequence[AssociationRule]:
        """Making a rule's object takes longer than finding the rule, so all are made once, if they fit."""
        return list(self._rules) if len(self._rules) <= _MOST_RULE_OBJECTS else self._rules

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self).copy()
        state.pop("_rule_objects", None)
        return state

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: top {self.top}, {self.ranking}>"


def _ranking_notes(measure: str, values: Any) -> Report:
    if len(values) <= 1 or values.any():
        return Report()
    message = f"every rule's {measure} is 0, so they come in the order of the file"
    return Report([NOTHING_TO_RANK.finding(message)])


class Recommender(_BaseRecommender):
    """Ranks the rules that fire for a basket, as PMML defines it. Ties keep the model's order.

    `algorithm` says when a rule fires: `recommendation` if the basket holds its antecedent,
    `exclusiveRecommendation` if it also lacks some of the consequent, `ruleAssociation` if it holds both.

    >>> from pmml_assoc import AssociationModel
    >>> model = AssociationModel([AssociationRule(["milk"], ["bread"], 0.5, 1.0)])
    >>> print(*Recommender(model, top=5).recommend(["milk", "soap"]))
    {milk} -> {bread} (support 0.5, confidence 1)
    """

    def __init__(
        self,
        model: ModelLike,
        top: int | None = None,
        *,
        algorithm: str = "exclusiveRecommendation",
        rank_by: str = "confidence",
        ascending: bool = False,
    ) -> None:
        super().__init__(model, top, Ranking(algorithm, rank_by, ascending))
        self._searches = [self.ranking.rule_search(self.model, self.top)]

    def recommend(self, basket: Basket) -> list[AssociationRule]:
        """The ranked rules for some items, or for a table's row as a mapping. Each has its id filled in."""
        return self._rules_at(self._ranks_for_one(basket)[0].members)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A product, and the best rule that recommends it."""

    item: Item
    rule: AssociationRule

    @property
    def name(self) -> str:
        """The item's display name."""
        return self.item.mapped_value or self.item.value


class ItemRecommender(_BaseRecommender):
    """Ranks distinct products that a basket lacks, each by the best rule whose antecedent it holds."""

    def __init__(
        self,
        model: ModelLike,
        top: int | None = None,
        *,
        rank_by: str = "confidence",
        ascending: bool = False,
    ) -> None:
        super().__init__(model, top, Ranking(rank_by=rank_by, ascending=ascending))
        self._searches = [self.ranking.item_search(self.model, self.top)]

    def recommend(self, basket: Basket) -> list[Suggestion]:
        """The ranked products for some items, or for a table's row as a mapping."""
        ranks = self._ranks_for_one(basket)[0].members
        items = (self.model.items[row] for row in self._item_rows(ranks).tolist())
        return list(map(Suggestion, items, self._rules_at(ranks)))

    def _item_rows(self, ranks: Ints) -> Ints:
        """Each rank offers one item: the one that a basket must lack to get it."""
        return self._searches[0].trie.lacks.members[ranks]

    def _columns(self, ranks: Ints) -> list[pl.Series]:
        return [*self._item_table[self._item_rows(ranks)], *super()._columns(ranks)]

    @cached_property
    def _item_table(self) -> pl.DataFrame:
        names = [(item.value, item.mapped_value or item.value) for item in self.model.items]
        return pl.DataFrame(names, {"item": pl.String, "name": pl.String}, orient="row")
