"""Differences in the models' rules and itemsets: those that come or go, and those whose measures change."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..finding_codes import differences as codes
from ..findings import Code, RowFindings
from ..int_sets import Floats, Ints, Mask
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from .messages import describe_measures, items_of
from .pairing import Pairs
from .places import row_places

_MEASURE_CHANGED = {
    "support": codes.SUPPORT_CHANGED,
    "confidence": codes.CONFIDENCE_CHANGED,
    "lift": codes.LIFT_CHANGED,
    "leverage": codes.LEVERAGE_CHANGED,
    "affinity": codes.AFFINITY_CHANGED,
}


def unpaired_rules(old: AssociationModel, new: AssociationModel, pairs: Pairs) -> Iterator[RowFindings]:
    yield _unpaired(codes.RULE_REMOVED, "removed", old, old.rules, pairs.removed)
    yield _unpaired(codes.RULE_ADDED, "added", new, new.rules, pairs.added)


def changed_measures(
    old: AssociationModel, new: AssociationModel, pairs: Pairs, changed: Mapping[str, Mask]
) -> Iterator[RowFindings]:
    """`changed` says, for each measure, which of the pairs differ in it."""
    for measure, code in _MEASURE_CHANGED.items():
        yield _measure_changes(code, measure, old.rules, new.rules, new, pairs.only(changed[measure]))


def changed_rules_once(
    old: AssociationModel, new: AssociationModel, pairs: Pairs, changed: Mapping[str, Mask]
) -> Iterator[RowFindings]:
    """For people: one finding with all the changes of a rule, under the code of the first of them."""
    measures = sorted(changed, key=lambda measure: measure != "confidence")

    def message(pair: int) -> str:
        was, now = old.rules[pairs.old[pair]], new.rules[pairs.new[pair]]
        changes = {name: (getattr(was, name), getattr(now, name)) for name in measures if changed[name][pair]}
        return f"{new.rules.label(pairs.new[pair])}: {describe_measures(changes)}"

    place = row_places(new, new.rules)
    is_told = np.zeros(len(pairs.old), bool)
    for measure in measures:
        rows = np.flatnonzero(changed[measure] & ~is_told)
        is_told[rows] = True
        steps = new.rules.numbers(measure)[pairs.new[rows]] - old.rules.numbers(measure)[pairs.old[rows]]
        yield _MEASURE_CHANGED[measure].each(
            rows[_largest_first(steps)], message, lambda pair: place(pairs.new[pair])
        )


def itemset_differences(
    old: AssociationModel, new: AssociationModel, pairs: Pairs, support_changed: Mask
) -> Iterator[RowFindings]:
    removed = _worth_reporting(old, pairs.removed, paired=pairs.old)
    added = _worth_reporting(new, pairs.added, paired=pairs.new)
    changed = pairs.only(support_changed)
    yield _unpaired(codes.ITEMSET_REMOVED, "removed", old, old.itemsets, removed)
    yield _unpaired(codes.ITEMSET_ADDED, "added", new, new.itemsets, added)
    yield _measure_changes(codes.ITEMSET_SUPPORT_CHANGED, "support", old.itemsets, new.itemsets, new, changed)


def _worth_reporting(model: AssociationModel, unpaired: Ints, paired: Ints) -> Ints:
    """Leaves out a rule's sides, which are reported with the rule, and second copies of a paired itemset."""
    is_side = np.isin(unpaired, [model.rules.antecedents, model.rules.consequents])
    rows: Ints = unpaired[~is_side]
    if not len(rows):
        return rows
    labels = model.itemsets.sets.labels()
    is_copy = np.isin(labels[rows], labels[paired])
    return rows[~is_copy]


def _unpaired(
    code: Code, verb: str, model: AssociationModel, rows: RuleColumns | ItemSetColumns, which: Ints
) -> RowFindings:
    return code.each(
        which,
        lambda row: f"{verb} {rows.label(row)}",
        row_places(model, rows),
        lambda row: items_of(rows, row),
    )


def _measure_changes(
    code: Code,
    measure: str,
    old: RuleColumns | ItemSetColumns,
    new: RuleColumns | ItemSetColumns,
    new_model: AssociationModel,
    changed: Pairs,
) -> RowFindings:
    """A finding for each of the changed pairs, the largest change first."""
    was, now = old.numbers(measure)[changed.old], new.numbers(measure)[changed.new]

    def message(pair: int) -> str:
        change = describe_measures({measure: (_or_none(was[pair]), _or_none(now[pair]))})
        return f"{new.label(changed.new[pair])}: {change}"

    def details(pair: int) -> dict[str, Any]:
        numbers = {"measure": measure, "old": _or_none(was[pair]), "new": _or_none(now[pair])}
        return {**items_of(new, changed.new[pair]), **numbers}

    place = row_places(new_model, new)
    return code.each(_largest_first(now - was), message, lambda pair: place(changed.new[pair]), details)


def _largest_first(steps: Floats) -> Ints:
    return np.argsort(-np.abs(steps), kind="stable")


def _or_none(number: float) -> float | None:
    return None if np.isnan(number) else float(number)
