"""What must hold before a model is written: numbers in range, ids unique, fields known."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..finding_codes.model import DUPLICATE_RULE_ID, MISSING_NUMBER, OUT_OF_RANGE, UNKNOWN_FIELD
from ..findings import RowFindings
from ..measures import MEASURES, RANGES
from ..precision import NOISE
from ..reports import Report
from .association_model import AssociationModel
from .attributes import ATTRIBUTES, THRESHOLDS
from .columns import ItemSetColumns, RuleColumns
from .provenance import about_model


def broken_invariants(model: AssociationModel) -> Report:
    return Report([*out_of_range(model), *broken_references(model)])


def missing_numbers(model: AssociationModel) -> Report:
    """The numbers that PMML requires and the model lacks."""
    findings = []
    for attribute in ("number_of_transactions", *THRESHOLDS.values()):
        if getattr(model, attribute) is None:
            pmml_name, _ = ATTRIBUTES[attribute]
            findings.append(about_model(model, MISSING_NUMBER, f"the model has no {pmml_name}"))
    for measure in THRESHOLDS:
        is_missing = np.isnan(model.rules.numbers(measure))
        findings.append(MISSING_NUMBER.on(model.rules, where=is_missing, says=f"has no {measure}"))
    return Report(findings)


def out_of_range(model: AssociationModel) -> Iterator[RowFindings]:
    """The numbers that no data could give, such as a support above 1."""
    for attribute, (pmml_name, kind) in ATTRIBUTES.items():
        value = getattr(model, attribute)
        if kind not in (int, float) or value is None:
            continue
        high = 1.0 if attribute in THRESHOLDS.values() else np.inf
        if not -NOISE <= value <= high + NOISE:
            yield about_model(model, OUT_OF_RANGE, f"the model {_must_be_within(pmml_name, value, 0, high)}")
    yield _measure_out_of_range(model.itemsets, "support")
    for measure in MEASURES:
        yield _measure_out_of_range(model.rules, measure)


def _measure_out_of_range(rows: RuleColumns | ItemSetColumns, measure: str) -> RowFindings:
    values = rows.numbers(measure)
    low, high = RANGES[measure]
    return OUT_OF_RANGE.on(
        rows,
        where=(values < low - NOISE) | (values > high + NOISE),
        says=lambda row: _must_be_within(measure, values[row], low, high),
    )


def _must_be_within(name: str, value: float, low: float, high: float) -> str:
    allowed = f"at least {low:g}" if high == np.inf else f"between {low:g} and {high:g}"
    return f"has {name} {value:.15g}, which must be {allowed}"


def broken_references(model: AssociationModel) -> Iterator[RowFindings]:
    """Rule ids that name several rules, and items that name a field which the model lacks."""
    rules, items = model.rules, model.items
    if rules.table["id"].count() and rules.ids.n_unique() < len(rules):
        is_repeat = ~rules.ids.is_first_distinct().to_numpy()
        yield DUPLICATE_RULE_ID.on(rules, where=is_repeat, says="has the id of an earlier rule")
    field_names = {field.name for field in model.fields}
    yield UNKNOWN_FIELD.each(
        [row for row, item in enumerate(items) if item.field is not None and item.field not in field_names],
        lambda row: f"item {items[row].value!r} names an undefined field, {items[row].field!r}",
        model.itemsets.item_place,
    )
