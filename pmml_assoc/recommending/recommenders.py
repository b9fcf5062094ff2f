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
from ..findings import Finding, Report
from ..int_sets import Ints, IntSets
from ..model import AssociationRule, Item
from ..model.implied_measures import implied_measure
from ..pmml.reading.document import ModelLike
from .batches import Scorer
from .ranking import Ranking, as_top
from .rule_trie import RuleTrie

_MOST_OBJECTS = 250_000  # about 100 MB


class _Ranked(Scorer):
    """Gives a row for each transaction and rank."""

    _rows: Ints
    """The rule behind each rank of the index."""

    def __init__(self, model: ModelLike, top: int | None, ranking: Ranking) -> None:
        self.top, self.ranking = as_top(top), ranking
        super().__init__(model)
        measure = {ranking.rank_by: implied_measure(self.model, ranking.rank_by)}
        if len(self.model.rules) > 1 and not measure[ranking.rank_by].any():
            message = f"every rule's {ranking.rank_by} is 0, so they come in the order of the file"
            self.notes = Report(
                [Finding("warning", "nothing-to-rank", message, hint="fill computes it from data")]
            )
        self._rules = self.model.rules.with_columns(id=self.model.rules.ids, **measure)
        self._columns = (
            self.model.to_frame(details=False).with_columns(self._rules.table[ranking.rank_by]).rechunk()
        )

    @overload
    def recommend_all(self, data: SparkFrame, **reading: Any) -> SparkFrame: ...
    @overload
    def recommend_all(self, data: Data, **reading: Any) -> pl.DataFrame: ...
    def recommend_all(self, data: Any, **reading: Any) -> Any:
        """A row for each transaction and rank. `data` and the keywords are as for `read_transactions`."""
        return self._all(data, reading)

    def _table(self, found: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        owners, ranks = found[0].owners, found[0].members
        places = pl.Series("rank", np.arange(1, len(ranks) + 1) - found[0].offsets[owners])
        return pl.DataFrame([transactions.gather(owners), places, *self._cells(ranks)])

    def _cells(self, ranks: Ints) -> list[pl.Series]:
        return self._columns[self._rows[ranks]].get_columns()

    @cached_property
    def _objects(self) -> Sequence[AssociationRule]:
        """Making a rule takes longer than finding it. The first lone basket makes all, if they fit."""
        return list(self._rules) if len(self._rules) <= _MOST_OBJECTS else self._rules

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).copy().items() if name != "_objects"}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: top {self.top}, {self.ranking}>"


class Recommender(_Ranked):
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
        self._rows, index = self.ranking.rules(self.model)
        self.searches = [(index, self.top)]

    def recommend(self, basket: Basket) -> list[AssociationRule]:
        """The ranked rules for some items, or for a table's row as a mapping. Each has its id filled in."""
        return [self._objects[row] for row in self._rows[self._one(basket)[0].members].tolist()]


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A product, and the best rule that recommends it."""

    item: Item
    rule: AssociationRule

    @property
    def name(self) -> str:
        """The item's display name."""
        return self.item.mapped_value or self.item.value


class ItemRecommender(_Ranked):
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
        rules, sets, items = self.model.rules, self.model.itemsets.sets, self.model.items
        order = self.ranking.order(self.model)
        offers = sets.take(rules.consequents[order])
        self._rows, self._items = order[offers.owners], offers.members
        lacks = IntSets(np.arange(len(self._items) + 1), self._items)
        index = RuleTrie.of(sets.take(rules.antecedents[self._rows]), lacks, len(items), distinct=True)
        self.searches = [(index, self.top)]
        names = [(item.value, item.mapped_value or item.value) for item in items]
        self._names = pl.DataFrame(names, {"item": pl.String, "name": pl.String}, orient="row")

    def recommend(self, basket: Basket) -> list[Suggestion]:
        ranks = self._one(basket)[0].members
        pairs = zip(self._items[ranks].tolist(), self._rows[ranks].tolist(), strict=True)
        return [Suggestion(self.model.items[item], self._objects[row]) for item, row in pairs]

    def _cells(self, ranks: Ints) -> list[pl.Series]:
        return [*self._names[self._items[ranks]], *super()._cells(ranks)]
