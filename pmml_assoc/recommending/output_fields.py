"""A model's own OutputFields, evaluated."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np
import polars as pl

from ..data.basket_matching import Basket
from ..data.loading import Data
from ..data.spark import SparkFrame
from ..errors import ModelError, UsageError
from ..finding_codes.recommending import OUTPUT_SKIPPED
from ..findings import Finding
from ..int_sets import IntSets
from ..measures import MEASURES
from ..model import AssociationModel, OutputField
from ..model.fields import RULE_FEATURES
from ..model.implied_measures import implied_measure
from ..pmml.reading.document import ModelLike
from ..reports import Report
from .ranking import Ranking
from .scorer import Scorer

_SYNONYMS = {"entityId": "ruleId", "predictedValue": "consequent", "entityAffinity": "affinity"}


class OutputEvaluator(Scorer):
    """Gives what a PMML consumer gives: a value for each OutputField of the model.

    A side of a rule is a list of items, a multi-valued field is a list, and a rank that no rule
    reaches is None. `notes` names the fields that are left out for not being a feature of a rule.
    """

    def __init__(self, model: ModelLike) -> None:
        super().__init__(model)
        self.outputs = [field for field in self.model.outputs if is_of_a_rule(field)]
        self.notes = Report(_skipped(field) for field in self.model.outputs if not is_of_a_rule(field))
        if not self.outputs:
            raise ModelError("the model has no OutputField about its rules; convert adds some", self.notes)
        _require_distinct_names(self.outputs)
        # Fields that rank alike share one search.
        groups = by_ranking(self.outputs)
        self._searches = [
            ranking.rule_search(self.model, deepest_rank(fields)) for ranking, fields in groups.items()
        ]
        self._search_of_output = [list(groups).index(_ranking_of(field)) for field in self.outputs]

    def evaluate(self, basket: Basket) -> dict[str, Any]:
        """The outputs for some items, or for a table's row as a mapping."""
        results = {}
        for field, rules in self._rules_by_field(self._ranks_for_one(basket)):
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
        return self._whole_table(data, reading)

    @cached_property
    def _features(self) -> dict[str, pl.Series]:
        names = set(map(_feature_name, self.outputs))
        return {name: _feature(self.model, name).rechunk() for name in names}

    def _table(self, ranks: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        id_column = "transaction"
        while any(field.name == id_column for field in self.outputs):
            id_column += "_"
        columns = {id_column: transactions}
        for field, rules in self._rules_by_field(ranks):
            values = self._features[_feature_name(field)].gather(rules.members)
            columns[field.name] = rules.nest(values) if field.is_multi_valued else _one_each(rules, values)
        return pl.DataFrame(columns)

    def _rules_by_field(self, ranks: Sequence[IntSets]) -> Iterator[tuple[OutputField, IntSets]]:
        """Each field, with the rows of the rules that it gives for each basket."""
        fired = [found.recode(search.rule_rows) for found, search in zip(ranks, self._searches, strict=True)]
        positions = [np.arange(len(rules.members)) - rules.offsets[rules.owners] for rules in fired]
        for field, search in zip(self.outputs, self._search_of_output, strict=True):
            rules, position = fired[search], positions[search]
            # A multi-valued field gives all the rules down to its rank, and any other just that one.
            first = 0 if field.is_multi_valued else field.rank - 1
            wanted = (first <= position) & (position < (field.rank or np.inf))
            offsets = np.searchsorted(np.flatnonzero(wanted), rules.offsets)
            yield field, IntSets(offsets, rules.members[wanted])


def _one_each(rules: IntSets, values: pl.Series) -> pl.Series:
    """The value of each basket's only rule, or null where it has none."""
    null_then_values = pl.concat([values.clear(1), values])
    return null_then_values.gather(np.where(rules.sizes > 0, rules.offsets[1:], 0))


def is_of_a_rule(field: OutputField) -> bool:
    """Whether the field gives a feature of a rule, such as its id, a side or a measure."""
    return _feature_name(field) in RULE_FEATURES


def _skipped(field: OutputField) -> Finding:
    return OUTPUT_SKIPPED.finding(f"left out {field.name!r}: {field.feature} is not a feature of a rule")


def _require_distinct_names(outputs: Sequence[OutputField]) -> None:
    names = [field.name for field in outputs]
    if len(set(names)) < len(names):
        raise ModelError(f"two OutputFields are named {max(names, key=names.count)!r}")


def _ranking_of(field: OutputField) -> Ranking:
    try:
        if field.rank_order not in ("ascending", "descending"):
            raise UsageError(f"rankOrder must be ascending or descending, not {field.rank_order!r}")
        if field.rank < (0 if field.is_multi_valued else 1):
            raise UsageError(f"there is no rank {field.rank}")
        return Ranking(field.algorithm, field.rank_basis, field.rank_order == "ascending")
    except UsageError as error:
        raise ModelError(f"OutputField {field.name!r} cannot be evaluated: {error.args[0]}") from None


def by_ranking(outputs: Iterable[OutputField]) -> dict[Ranking, list[OutputField]]:
    groups: dict[Ranking, list[OutputField]] = {}
    for field in outputs:
        groups.setdefault(_ranking_of(field), []).append(field)
    return groups


def deepest_rank(outputs: Sequence[OutputField]) -> int | None:
    """How far down their ranking these outputs look. None if one has rank 0, which means all rules."""
    ranks = [field.rank for field in outputs]
    return None if 0 in ranks else max(ranks)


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
        antecedents, consequents = (
            sides.gather(model.rules.antecedents),
            sides.gather(model.rules.consequents),
        )
        return "{" + antecedents + "}->{" + consequents + "}"
    return model.itemsets.names().gather(model.rules.table[name])
