"""A model's own OutputFields, evaluated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
import polars as pl

from ..data.basket_matching import Basket
from ..data.loading import Data
from ..data.spark import SparkFrame
from ..errors import ModelError, UsageError
from ..findings import Finding, Report
from ..int_sets import IntSets
from ..measures import MEASURES
from ..model import AssociationModel, OutputField
from ..model.fields import RULE_FEATURES
from ..model.implied_measures import implied_measure
from ..pmml.reading.document import ModelLike
from .batches import Scorer
from .ranking import Ranking

_SYNONYMS = {"entityId": "ruleId", "predictedValue": "consequent", "entityAffinity": "affinity"}


class OutputEvaluator(Scorer):
    """Gives what a PMML consumer gives: a value for each OutputField of the model.

    A side of a rule is a list of items, a multi-valued field is a list, and a rank that no rule
    reaches is None. `notes` names the fields that are left out for not being a feature of a rule.
    """

    def __init__(self, model: ModelLike) -> None:
        super().__init__(model)
        self.outputs = [field for field in self.model.outputs if is_of_a_rule(field)]
        self.notes = Report(
            Finding("warning", "output-skipped", f"left out {field.name!r}: {field.feature} is not of a rule")
            for field in self.model.outputs
            if not is_of_a_rule(field)
        )
        if not self.outputs:
            raise ModelError("the model has no OutputField about its rules; convert adds some", self.notes)
        names = [field.name for field in self.outputs]
        if len(set(names)) < len(names):
            raise ModelError(f"two OutputFields are named {max(names, key=names.count)!r}")
        self._key = "transaction"
        while self._key in names:
            self._key += "_"
        depths = depths_of(self.outputs)
        self._search_of = [list(depths).index(ranking_of(field)) for field in self.outputs]
        self._rows, indexes = zip(*(ranking.rules(self.model) for ranking in depths), strict=True)
        self.searches = list(zip(indexes, depths.values(), strict=True))
        self._features = {
            name: _feature(self.model, name).rechunk() for name in set(map(_feature_name, self.outputs))
        }

    def evaluate(self, basket: Basket) -> dict[str, Any]:
        """The outputs for some items, or for a table's row as a mapping."""
        results = {}
        for field, rules in self._picks(self._one(basket)):
            cells = map(self._features[_feature_name(field)].item, rules.members.tolist())
            values = [cell.to_list() if isinstance(cell, pl.Series) else cell for cell in cells]
            results[field.name] = values if field.is_multi_valued else next(iter(values), None)
        return results

    @overload
    def evaluate_all(self, data: SparkFrame, **reading: Any) -> SparkFrame: ...
    @overload
    def evaluate_all(self, data: Data, **reading: Any) -> pl.DataFrame: ...
    def evaluate_all(self, data: Any, **reading: Any) -> Any:
        """A row for each transaction. `data` and the keywords are as for `read_transactions`."""
        return self._all(data, reading)

    def _table(self, found: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        columns = {self._key: transactions}
        for field, rules in self._picks(found):
            values = self._features[_feature_name(field)].gather(rules.members)
            if field.is_multi_valued:
                columns[field.name] = rules.nest(values)
            else:  # a transaction with no such rule takes the null in front
                padded = pl.concat([values.clear(1), values])
                columns[field.name] = padded.gather(rules.offsets[1:] * rules.sizes)
        return pl.DataFrame(columns)

    def _picks(self, found: Sequence[IntSets]) -> Iterator[tuple[OutputField, IntSets]]:
        """Each field, with the rules that it gives for each basket."""
        fired = list(map(IntSets.recode, found, self._rows))
        places = [np.arange(len(each.members)) - each.offsets[each.owners] for each in fired]
        for field, search in zip(self.outputs, self._search_of, strict=True):
            first = 0 if field.is_multi_valued else field.rank - 1
            wanted = (first <= places[search]) & (places[search] < (field.rank or np.inf))
            offsets = np.searchsorted(np.flatnonzero(wanted), fired[search].offsets)
            yield field, IntSets(offsets, fired[search].members[wanted])


def is_of_a_rule(field: OutputField) -> bool:
    return _feature_name(field) in RULE_FEATURES


def ranking_of(field: OutputField) -> Ranking:
    try:
        if field.rank_order not in ("ascending", "descending"):
            raise UsageError(f"rankOrder must be ascending or descending, not {field.rank_order!r}")
        if field.rank < (0 if field.is_multi_valued else 1):
            raise UsageError(f"there is no rank {field.rank}")
        return Ranking(field.algorithm, field.rank_basis, field.rank_order == "ascending")
    except UsageError as error:
        raise ModelError(f"OutputField {field.name!r} cannot be evaluated: {error.args[0]}") from None


def depths_of(outputs: Sequence[OutputField]) -> dict[Ranking, int | None]:
    """How far down each ranking these outputs look, None being all the way."""
    ranks: dict[Ranking, list[int]] = {}
    for field in outputs:
        ranks.setdefault(ranking_of(field), []).append(field.rank)
    return {ranking: max(each) if all(each) else None for ranking, each in ranks.items()}


def _feature_name(field: OutputField) -> str:
    return _SYNONYMS.get(field.feature, field.feature)


def _feature(model: AssociationModel, name: str) -> pl.Series:
    """The feature of every rule."""
    if name in MEASURES:
        return pl.Series(implied_measure(model, name), nan_to_null=True)
    if name == "ruleId":
        return model.rules.ids
    if name == "rule":
        sides = model.itemsets.names().list.join(",")
        return (
            "{" + sides.gather(model.rules.antecedents) + "}->{" + sides.gather(model.rules.consequents) + "}"
        )
    return model.itemsets.names().gather(model.rules.table[name])
