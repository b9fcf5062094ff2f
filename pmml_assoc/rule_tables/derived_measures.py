"""Without data: a model with every number that its given ones imply."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import ModelError, UsageError
from ..findings import Finding, Report
from ..int_sets import Floats, Mask
from ..measures import MEASURES, measure
from ..model import AssociationModel, RuleColumns
from ..model.association_model import THRESHOLDS
from ..model.implied_measures import implied_measure, implied_supports
from ..model.invariants import broken_invariants, missing_numbers
from ..model.printed_numbers import column_precision
from ..precision import identical
from ..validation.numbers.bounds import number_findings
from ..wording import plural


def derived(model: AssociationModel) -> AssociationModel:
    """Raises if PMML needs a number that neither is given nor follows."""
    rules, n = model.rules, model.number_of_transactions or 0
    lacking = [name for name in MEASURES if rules.table[name].has_nulls()]
    counts: list[Any] = [np.rint(share * n) for share in implied_supports(model)]
    exact = n > 0 and _determined(rules, counts, n)
    found = {name: _measure(name, counts, n) if exact else implied_measure(model, name) for name in lacking}
    found = {
        name: np.where(np.isnan(rules.numbers(name)), values, rules.numbers(name))
        for name, values in found.items()
        if name in MEASURES[:2]
        or not np.isnan(values).any()  # consumers fail on a measure that only some have
    }
    support = model.itemsets.numbers("support").copy()
    for rows, count in zip((rules.antecedents, rules.consequents), counts[1:], strict=True) if exact else ():
        support[rows] = np.where(np.isnan(support[rows]), count / n, support[rows])
    itemsets = model.itemsets.with_columns(support=support)
    notes = []
    if found:
        message = f"derived {', '.join(found)} from the given numbers"
        rough = ", and as roughly as those are rounded", "give the data to have them exact"
        notes.append(
            Finding("note", "measure-derived", message)
            if exact
            else Finding("warning", "measure-estimated", message + rough[0], hint=rough[1])
        )
    rules = replace(rules.with_columns(**found), itemsets=itemsets)
    anew: dict[str, Any] = dict.fromkeys(THRESHOLDS.values())
    model = replace(model, rules=rules, itemsets=itemsets, changes=(*model.changes, *notes), **anew)
    _require_complete(model)
    return with_contradictions_noted(model)


def with_contradictions_noted(model: AssociationModel) -> AssociationModel:
    """Only data can say which of two contradicting numbers is wrong, so both stay, with a warning."""
    kept = []
    for group in number_findings(model).groups(examples=1):
        first, others = group.examples[0], group.count - 1
        message = f"kept as it is: {first.message}" + (f" (and {plural(others, 'other')})" if others else "")
        hint = "validate lists them all, and fill recomputes them from the data"
        kept.append(Finding("warning", group.code, message, first.file, first.line, hint))
    return replace(model, changes=(*model.changes, *kept))


def _measure(name: str, counts: list[Any], n: int) -> Floats:
    return measure(name, counts[0], counts[1], counts[2], n)


def _determined(rules: RuleColumns, counts: list[Floats], n: int) -> bool:
    """Whether these whole counts give the stated numbers exactly, or else no counts near them come close."""
    stated = {name: rules.numbers(name) for name in MEASURES if rules.table[name].count()}

    def fit(counts: list[Floats], exactly: bool = False) -> Mask:
        fits = np.ones(len(rules), bool)
        for name, values in stated.items():
            agrees = identical if exactly else column_precision(rules, name).agrees
            fits &= np.isnan(values) | agrees(values, _measure(name, counts, n))
        return fits

    if fit(counts, exactly=True).all():
        return True
    nearby = (
        [count + step * (place == moved) for place, count in enumerate(counts)]
        for moved in range(3)
        for step in (-1, 1)
        if not np.isnan(counts[moved]).all()
    )
    return bool(fit(counts).all()) and not any(fit(other).any() for other in nearby)


def _require_complete(model: AssociationModel) -> None:
    rows = model.rows
    needed = [name for name in MEASURES[:2] if name in rows.table and rows.table[name].has_nulls()]
    if needed:
        raise ModelError(
            f"PMML needs the {' and '.join(needed)} of every {'rule' if model.rules else 'itemset'}: "
            "give the data, from which they are computed",
            Report() if len(rows) == rows.table[needed[0]].null_count() else missing_numbers(model),
        )
    if not model.number_of_transactions:
        raise UsageError(
            "PMML needs the number of transactions, which the rules do not tell: "
            "give the data, or --transactions (number_of_transactions=)"
        )
    if not (broken := broken_invariants(model)):
        raise ModelError("the given numbers cannot be right; supports are shares, such as 0.05", broken)
