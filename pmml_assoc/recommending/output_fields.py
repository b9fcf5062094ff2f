"""A model's own OutputFields, evaluated."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Unpack, overload

import numpy as np
import polars as pl

from ..data.basket_matching import Basket
from ..data.loading import Data
from ..data.options import ReadingOptions
from ..data.spark import SparkFrame
from ..errors import ModelError, UsageError
from ..finding_codes.recommending import OUTPUT_SKIPPED
from ..findings import Finding
from ..int_sets import Ints, IntSets
from ..measures import MEASURES
from ..model import AssociationRule, OutputField
from ..model.outputs import RULE_FEATURES
from ..pmml.reading.document import ModelLike
from ..reports import Report
from .ranking import Ranking
from .rule_store import RuleStore
from .scorer import Scorer, Tell, scorable_model

_SIDES = ("antecedent", "consequent")
_SYNONYMS = {"entityId": "ruleId", "predictedValue": "consequent", "entityAffinity": "affinity"}


class OutputEvaluator(Scorer):
    """Gives what a PMML consumer gives: a value for each OutputField of the model.

    A side of a rule is a list of items, a multi-valued field is a list, and a rank that no rule
    reaches is None. `notes` names the fields that are left out for not being a feature of a rule.

    Args:
        model: A model, or its file.
        name: Which model, of a file that has several.

    >>> OutputEvaluator("fixtures/shop.pmml").evaluate(["butter"])["consequent_1"]
    ['bread']
    """

    def __init__(self, model: ModelLike, *, name: str | None = None) -> None:
        model = scorable_model(model, name)
        self.outputs = [field for field in model.outputs if is_of_a_rule(field)]
        self.notes = Report(_skipped(field) for field in model.outputs if not is_of_a_rule(field))
        if not self.outputs:
            raise ModelError("the model has no OutputField about its rules; convert adds some", self.notes)
        _require_distinct_names(self.outputs)
        # Fields that rank alike share one search.
        groups = by_ranking(self.outputs)
        searches = [ranking.rule_search(model, deepest_rank(fields)) for ranking, fields in groups.items()]
        self._search_of_output = [list(groups).index(_ranking_of(field)) for field in self.outputs]
        measures = set(map(_feature_name, self.outputs)).intersection(MEASURES)
        super().__init__(model, RuleStore.of(model, measures), searches)

    def evaluate(self, basket: Basket) -> dict[str, Any]:
        """The outputs for `basket`: some items, or a table's row as a mapping.

        >>> OutputEvaluator("fixtures/shop.pmml").evaluate(["butter"])["rule_id_1"]
        '1'
        """
        coded = self._matcher.coded(basket)
        results = {}
        for field, rules in self._rules_by_field([search.ranks(coded) for search in self._searches]):
            feature = _feature_name(field)
            values = [_feature_of_rule(self._rules.rule(row), feature) for row in rules.members.tolist()]
            results[field.name] = values if field.is_multi_valued else next(iter(values), None)
        return results

    @overload
    def evaluate_all(self, data: SparkFrame, **reading: Unpack[ReadingOptions]) -> SparkFrame: ...
    @overload
    def evaluate_all(
        self, data: Data, *, tell: Tell | None = None, **reading: Unpack[ReadingOptions]
    ) -> pl.DataFrame: ...
    def evaluate_all(self, data: Any, *, tell: Tell | None = None, **reading: Unpack[ReadingOptions]) -> Any:
        """A table with a row for each transaction, and a column for each output.

        Args:
            data: The baskets, as for `read_transactions`. A Spark DataFrame gives a Spark DataFrame.
            tell: Called with the notes on the data, such as how many baskets got nothing.
            reading: How to read the data, as for `read_transactions`.

        >>> OutputEvaluator("fixtures/shop.pmml").evaluate_all([["butter"], ["soap"]])["rule_id_1"].to_list()
        ['1', None]
        """
        return self._whole_table(data, tell, reading)

    def _table(self, ranks: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        id_column = "transaction"
        while any(field.name == id_column for field in self.outputs):
            id_column += "_"
        columns = {id_column: transactions}
        for field, rules in self._rules_by_field(ranks):
            values = _feature_column(self._rules.table, _feature_name(field), rules.members)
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


def _feature_of_rule(rule: AssociationRule, name: str) -> Any:
    if name == "rule":
        antecedent, consequent = (",".join(_feature_of_rule(rule, side)) for side in _SIDES)
        return "{" + antecedent + "}->{" + consequent + "}"
    if name in _SIDES:
        return [item.value for item in getattr(rule, name)]
    return rule.id if name == "ruleId" else getattr(rule, name)


def _feature_column(rules: pl.DataFrame, name: str, rows: Ints) -> pl.Series:
    """`_feature_of_rule` for these rows of a table of rules."""
    if name == "rule":
        antecedents, consequents = (rules[side].gather(rows).list.join(",") for side in _SIDES)
        return "{" + antecedents + "}->{" + consequents + "}"
    return rules["rule_id" if name == "ruleId" else name].gather(rows)
