"""Some producers write percentages, or counts of transactions, where PMML wants proportions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log10
from typing import Any

import numpy as np

from ...finding_codes.validation import COUNT_FOR_PROPORTION, PERCENTAGE_FOR_PROPORTION
from ...findings import RowFindings
from ...int_sets import Floats
from ...model import AssociationModel, ItemSetColumns, RuleColumns
from ...model.attributes import THRESHOLDS
from ...model.printed_column import PrintedColumn
from ...model.printed_numbers import column_precision
from ...model.provenance import about_model
from ...precision import PrintedPrecision
from ...reports import Report
from ...wording import plural
from .consistency import check_consistency
from .distinct_itemsets import DistinctItemsets


@dataclass(frozen=True)
class _ProportionColumn:
    """One measure of all the rules, or of all the itemsets."""

    noun: str
    measure: str
    ceiling: float
    """The most that a true value can be, with room for rounding."""

    def rows(self, model: AssociationModel) -> RuleColumns | ItemSetColumns:
        return model.rules if self.noun == "rule" else model.itemsets

    def values(self, model: AssociationModel) -> Floats:
        return self.rows(model).table[self.measure].drop_nulls().to_numpy()


# Confidence comes first. It is never a count, so it shows whether the producer writes percentages.
_COLUMNS = (
    _ProportionColumn("rule", "confidence", ceiling=1.01),
    _ProportionColumn("itemset", "support", ceiling=1.01),
    _ProportionColumn("rule", "support", ceiling=1.01),
    _ProportionColumn("rule", "affinity", ceiling=1.01),
    _ProportionColumn("rule", "leverage", ceiling=0.26),
)


@dataclass(frozen=True)
class _WrongUnit:
    """A column that may hold percentages or counts, and would then need dividing by `divisor`."""

    column: _ProportionColumn
    is_count: bool
    divisor: float
    is_evident: bool
    """Whether most of the column is out of range."""


def in_proportions(model: AssociationModel) -> tuple[AssociationModel, Report]:
    """The model with such columns divided down, and a finding about each of them."""
    units = _likeliest(model, list(_suspects(model)))
    return _divided(model, units), Report(_finding(model, unit) for unit in units)


def _suspects(model: AssociationModel) -> Iterator[_WrongUnit]:
    n = float(model.number_of_transactions or 0)
    seen_percentages = False
    for column in _COLUMNS:
        sizes = np.abs(column.values(model))
        if not len(sizes):
            continue
        too_large = int((sizes > column.ceiling).sum())
        # The supports of rare rules can all be under 1 per cent, and so look like proportions.
        may_be_small_percentages = seen_percentages and column.measure == "support"
        if not too_large and not may_be_small_percentages:
            continue
        is_evident = too_large > len(sizes) / 2 and sizes.max() > 1
        may_be_counts = _may_be_counts(column.measure, sizes, n)
        if sizes.max() <= 100 and (seen_percentages or not may_be_counts):
            seen_percentages = True
            yield _WrongUnit(column, is_count=False, divisor=100, is_evident=is_evident)
        elif may_be_counts:
            yield _WrongUnit(column, is_count=True, divisor=n, is_evident=is_evident)


def _may_be_counts(measure: str, sizes: Floats, n: float) -> bool:
    if n <= 1 or sizes.max() > n:
        return False
    if measure == "support":
        return not (sizes % 1).any()
    return measure == "leverage"  # as a count it is observed less expected, which need not be whole


def _likeliest(model: AssociationModel, suspects: list[_WrongUnit]) -> list[_WrongUnit]:
    """The evident suspects, along with any others that leave the model with fewer contradictions."""
    evident = [unit for unit in suspects if unit.is_evident]
    uncertain = [unit for unit in suspects if not unit.is_evident]
    if not uncertain:
        return evident

    def contradictions(units: list[_WrongUnit]) -> int:
        distinct = DistinctItemsets.of(_divided(model, units))
        return check_consistency(distinct).contradictions.count("error")

    trials = [evident, *([*evident, unit] for unit in uncertain)]
    if len(uncertain) > 1:
        trials.append(suspects)
    return min(trials, key=contradictions)


def _finding(model: AssociationModel, unit: _WrongUnit) -> RowFindings:
    column, values = unit.column, unit.column.values(model)
    if not unit.is_count:
        code, looks_like = PERCENTAGE_FOR_PROPORTION, "a percentage"
    elif column.measure == "leverage":
        code, looks_like = COUNT_FOR_PROPORTION, "a count of transactions, as Magnum Opus reports it"
    else:
        code, looks_like = COUNT_FOR_PROPORTION, "a count of transactions"
    message = (
        f"the {column.measure} of {plural(len(values), column.noun)} looks like {looks_like} "
        f"(up to {values.max():.15g}), but PMML wants a proportion"
    )
    return about_model(model, code.with_hint(f"divide by {unit.divisor:,.0f}"), message)


def _divided(model: AssociationModel, units: list[_WrongUnit]) -> AssociationModel:
    for unit in units:
        rows = _divided_rows(unit.column.rows(model), unit)
        rules = rows if isinstance(rows, RuleColumns) else replace(model.rules, itemsets=rows)
        threshold = _divided_threshold(model, unit)
        model = replace(model, rules=rules, itemsets=rules.itemsets, verification=None, **threshold)
    return model


def _divided_rows(rows: RuleColumns | ItemSetColumns, unit: _WrongUnit) -> RuleColumns | ItemSetColumns:
    measure = unit.column.measure
    divided = rows.with_columns(**{measure: rows.numbers(measure) / unit.divisor})
    precision = _divided_precision(column_precision(rows, measure), unit)
    return replace(divided, printed={**rows.printed, measure: PrintedColumn(precision)})


def _divided_precision(printed: PrintedPrecision, unit: _WrongUnit) -> PrintedPrecision:
    if unit.is_count and unit.column.measure == "support":
        return PrintedPrecision(17, 17)  # a whole count is exact
    decimals = printed.decimals + int(log10(unit.divisor))
    # Dividing by 100 keeps every significant digit. Dividing by a count can cost one.
    significant = printed.significant - 1 if unit.is_count else printed.significant
    return PrintedPrecision(decimals, max(significant, 1))


def _divided_threshold(model: AssociationModel, unit: _WrongUnit) -> dict[str, Any]:
    """The column's threshold as a keyword for `replace`, if it is in the same wrong unit."""
    column = unit.column
    if column.measure not in THRESHOLDS or column.rows(model) is not model.rows:
        return {}
    attribute = THRESHOLDS[column.measure]
    threshold = getattr(model, attribute)
    least_proportion = column.values(model).min() / unit.divisor
    if threshold is None or threshold <= min(1, least_proportion):
        return {}
    return {attribute: threshold / unit.divisor}
