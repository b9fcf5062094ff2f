"""The best rules for a basket, or the best products."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Unpack, overload

import numpy as np
import polars as pl

from ..data.basket_matching import Basket
from ..data.loading import Data
from ..data.options import ReadingOptions
from ..data.spark import SparkFrame
from ..errors import UsageError
from ..finding_codes.recommending import NOTHING_TO_RANK
from ..int_sets import Floats, Ints, IntSets, Mask
from ..measures import Measure
from ..model import AssociationModel, AssociationRule, Item
from ..model.outputs import Algorithm
from ..pmml.reading.document import ModelLike
from ..reports import Report
from .popular_items import popular_items
from .ranking import RankedSearch, Ranking, as_top
from .rule_store import RuleStore
from .scorer import Scorer, Tell, scorable_model

Items = Iterable[Item | str | int]


class _BaseRecommender(Scorer):
    """A scorer with one ranking, whose table has a row for each transaction and rank."""

    def __init__(
        self, model: AssociationModel, ranking: Ranking, rules: RuleStore, search: RankedSearch
    ) -> None:
        super().__init__(model, rules, [search])
        self.top = search.top
        self.ranking = ranking
        self.notes = _ranking_notes(ranking.rank_by, rules.measures[ranking.rank_by][: len(model.rules)])

    @overload
    def recommend_all(self, data: SparkFrame, **reading: Unpack[ReadingOptions]) -> SparkFrame: ...
    @overload
    def recommend_all(
        self, data: Data, *, tell: Tell | None = None, **reading: Unpack[ReadingOptions]
    ) -> pl.DataFrame: ...
    def recommend_all(self, data: Any, *, tell: Tell | None = None, **reading: Unpack[ReadingOptions]) -> Any:
        """A table with a row for each transaction and rank.

        Args:
            data: The baskets, as for `read_transactions`. A Spark DataFrame gives a Spark DataFrame.
            tell: Called with the notes on the data, such as how many baskets got nothing.
            reading: How to read the data, as for `read_transactions`.

        >>> Recommender("fixtures/shop.pmml", top=1).recommend_all([["jam"], ["butter"]])["rank"].to_list()
        [1, 1]
        """
        return self._whole_table(data, tell, reading)

    def _ranks(self, basket: Basket, top: int | None, exclude: Items | None, only: Items | None) -> Ints:
        (search,) = self._searches
        top = search.top if top is None else as_top(top)
        barred = None
        if only is not None:
            barred = ~self._among("only", only)
        if exclude is not None:
            excluded = self._among("exclude", exclude)
            barred = excluded if barred is None else barred | excluded
        return search.trie.search(self._matcher.coded(basket), top, barred).members

    def _among(self, argument: str, items: Items) -> Mask:
        """Which of the model's items are among these."""
        if isinstance(items, str | bytes) or not isinstance(items, Iterable):
            raise UsageError(f"{argument} is a collection of items: write [{items!r}], not {items!r}")
        among = np.zeros(len(self._rules.items), bool)
        among[[row for item in items for row in self._matcher.named(item)]] = True
        return among

    def _rules_at(self, ranks: Ints) -> list[AssociationRule]:
        return list(map(self._rules.rule, self._searches[0].rule_rows[ranks].tolist()))

    def _table(self, ranks: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        (found,) = ranks
        owners = found.owners
        rank_in_basket = pl.Series("rank", np.arange(1, len(owners) + 1) - found.offsets[owners])
        return pl.DataFrame([transactions.gather(owners), rank_in_basket, *self._columns(found.members)])

    def _columns(self, ranks: Ints) -> list[pl.Series]:
        return self._rules.table[self._searches[0].rule_rows[ranks]].get_columns()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: top {self.top}, {self.ranking}>"


def _ranking_notes(measure: str, values: Floats) -> Report:
    if len(values) <= 1 or values.any():
        return Report()
    message = f"every rule's {measure} is 0, so they come in the order of the file"
    return Report([NOTHING_TO_RANK.finding(message)])


class Recommender(_BaseRecommender):
    """Ranks the rules that fire for a basket, as PMML defines it. Ties keep the model's order.

    Args:
        model: A model, or its file.
        top: How many rules a basket gets at most. None and 0 mean all.
        algorithm: When a rule fires: `recommendation` if the basket holds its antecedent,
            `exclusiveRecommendation` if it also lacks some of the consequent, and
            `ruleAssociation` if it holds both.
        rank_by: The measure that orders the rules. If the model does not store it, each rule that you
            get carries the derived value, so it matches the model's own by `id` and not by `==`.
        ascending: Put the lowest first.
        name: Which model, of a file that has several.

    >>> model = AssociationModel([AssociationRule(["milk"], ["bread"], 0.5, 1.0)])
    >>> print(*Recommender(model, top=5).recommend(["milk", "soap"]))
    {milk} -> {bread} (support 0.5, confidence 1)
    """

    def __init__(
        self,
        model: ModelLike,
        top: int | None = None,
        *,
        algorithm: Algorithm = "exclusiveRecommendation",
        rank_by: Measure = "confidence",
        ascending: bool = False,
        name: str | None = None,
    ) -> None:
        ranking, top = Ranking(algorithm, rank_by, ascending), as_top(top)
        model = scorable_model(model, name)
        super().__init__(model, ranking, RuleStore.of(model, [rank_by]), ranking.rule_search(model, top))

    def recommend(
        self,
        basket: Basket,
        *,
        top: int | None = None,
        exclude: Items | None = None,
        only: Items | None = None,
    ) -> list[AssociationRule]:
        """The ranked rules for one basket. Each has its id filled in.

        Args:
            basket: Some items, or a table's row as a mapping.
            top: How many, in place of the recommender's own `top`. 0 means all.
            exclude: Pass over the rules whose consequent has any of these items.
            only: Pass over the rules whose consequent has any other item.

        >>> Recommender("fixtures/shop.pmml").recommend(["jam"], top=1, only=["bread"])[0].consequent.items
        (Item('bread'),)
        """
        return self._rules_at(self._ranks(basket, top, exclude, only))


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A product that an `ItemRecommender` offers, and why.

    Attributes:
        item: The product.
        rule: The best rule that recommends it.
        is_fallback: No rule of the model does. The product is just popular, and `rule` is `{} -> {item}`.

    >>> (best,) = ItemRecommender("fixtures/shop.pmml", top=1).recommend(["butter"])
    >>> print(best.name, best.rule.antecedent)
    bread {butter}
    """

    item: Item
    rule: AssociationRule
    is_fallback: bool = False

    @property
    def name(self) -> str:
        """The item's display name."""
        return self.item.mapped_value or self.item.value


class ItemRecommender(_BaseRecommender):
    """Ranks distinct products that a basket lacks, each by the best rule whose antecedent it holds.

    Args:
        model: A model, or its file.
        top: How many products a basket gets at most. None and 0 mean all.
        rank_by: The measure that orders the rules.
        ascending: Put the lowest first.
        fallback: Where the rules offer too few, fill the list with the most popular products.
        name: Which model, of a file that has several.

    >>> (best,) = ItemRecommender("fixtures/shop.pmml", top=1, fallback=True).recommend(["soap"])
    >>> best.name, best.is_fallback
    ('bread', True)
    """

    def __init__(
        self,
        model: ModelLike,
        top: int | None = None,
        *,
        rank_by: Measure = "confidence",
        ascending: bool = False,
        fallback: bool = False,
        name: str | None = None,
    ) -> None:
        ranking, top = Ranking(rank_by=rank_by, ascending=ascending), as_top(top)
        model = scorable_model(model, name)
        rules, popular = RuleStore.of(model, [rank_by]), None
        if fallback:
            popular, supports = popular_items(model)
            rules = rules.with_rules_for(popular, supports)
        super().__init__(model, ranking, rules, ranking.item_search(model, top, then=popular))
        self.fallback = fallback

    def recommend(
        self,
        basket: Basket,
        *,
        top: int | None = None,
        exclude: Items | None = None,
        only: Items | None = None,
    ) -> list[Suggestion]:
        """The ranked products for one basket.

        Args:
            basket: Some items, or a table's row as a mapping.
            top: How many, in place of the recommender's own `top`. 0 means all.
            exclude: Never offer these items. The next best take their places.
            only: Offer no items but these.

        >>> recommender = ItemRecommender("fixtures/shop.pmml")
        >>> [each.name for each in recommender.recommend(["jam"], top=1, exclude=["bread"])]
        ['butter']
        """
        ranks = self._ranks(basket, top, exclude, only)
        return [
            Suggestion(self._rules.items[row], rule, is_fallback=rule.id is None)
            for row, rule in zip(self._item_rows(ranks).tolist(), self._rules_at(ranks), strict=True)
        ]

    def _item_rows(self, ranks: Ints) -> Ints:
        """Each rank offers one item."""
        return self._searches[0].trie.offers.members[ranks]

    def _columns(self, ranks: Ints) -> list[pl.Series]:
        rule_ids, *others = super()._columns(ranks)
        marks = [rule_ids.is_null().alias("is_fallback")] if self.fallback else []
        return [*self._rules.item_table[self._item_rows(ranks)], rule_ids, *others, *marks]
