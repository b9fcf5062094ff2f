"""Items, itemsets and rules that repeat, overlap or run too long."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..findings import Report, RowFindings
from ..int_sets import first_equal
from ..model import AssociationModel
from ..model.elements import ItemKey
from ..model.invariants import about
from ..wording import first_few, plural
from .numbers.distinct_itemsets import Family, placeholders


def structure_errors(model: AssociationModel) -> Report:
    return Report([_duplicate_items(model), _overlaps(model), *_lengths(model)])


def _duplicate_items(model: AssociationModel) -> RowFindings:
    items, first = model.items, dict[ItemKey, int]()
    defined = np.flatnonzero(~placeholders(model)).tolist()
    return RowFindings(
        "error",
        "duplicate-item",
        [row for row in defined if first.setdefault(items[row].key, row) != row],
        lambda row: (
            f"items {items[first[items[row].key]].id} and {items[row].id} are both {items[row].value!r}"
        ),
        model.itemsets.item_place,
        "keep one, and point every ItemRef at it",
    )


def _overlaps(model: AssociationModel) -> RowFindings:
    rules, sets = model.rules, model.itemsets.sets
    rows = np.flatnonzero(rules.sets.sizes < sets.sizes[rules.antecedents] + sets.sizes[rules.consequents])

    def message(row: int) -> str:
        shared = np.intersect1d(sets[rules.antecedents[row]], sets[rules.consequents[row]])
        return (
            f"{rules.label(row)} has {first_few(shared, lambda item: model.items[item].value)} on both sides"
        )

    defined = rows[rules.sets.take(rows).hits(placeholders(model)) == 0]
    hint = "take it out of one side, and recompute the rule"
    return RowFindings("error", "overlapping-sides", defined, message, model.rules.place, hint)


def _lengths(model: AssociationModel) -> Iterator[RowFindings]:
    limit, rows = model.length_limit, model.rows
    if limit is None or limit < 0:
        return
    sizes = model.rows.sets.sizes
    if limit == 0 and sizes.any():
        message = "lengthLimit is 0, which no rule can meet"
        yield about(model, "error", "over-length-limit", message, "leave it out if there was no limit")
        return
    yield RowFindings(
        "error",
        "over-length-limit",
        np.flatnonzero(sizes > limit),
        lambda row: f"{rows.label(row)} has {plural(int(sizes[row]), 'item')}, but lengthLimit is {limit}",
        model.rows.place,
        "raise lengthLimit, or remove what is longer",
    )


def structure_warnings(family: Family) -> Iterator[RowFindings]:
    model, rules, itemsets = family.model, family.model.rules, family.model.itemsets
    first_set = family.first_mention[family.of_itemset]
    yield RowFindings(
        "warning",
        "duplicate-itemset",
        np.flatnonzero(first_set != np.arange(len(itemsets))),
        lambda row: f"{itemsets.label(row)} has the same items as itemset {itemsets[first_set[row]].id}",
        model.itemsets.place,
        "keep one, and point every rule at it",
    )
    first_rule = first_equal(family.antecedent * len(family) + family.consequent)
    yield RowFindings(
        "warning",
        "duplicate-rule",
        np.flatnonzero((first_rule != np.arange(len(rules))) & ~family.undefined[family.of_rule]),
        lambda row: f"{rules.label(row)} repeats rule {rules.ids[int(first_rule[row])]}",
        model.rules.place,
        "remove one: each takes up a rank when the model recommends",
    )
    yield RowFindings(
        "warning",
        "repeated-item",
        np.flatnonzero((itemsets.sets.sizes < itemsets.members.sizes) & ~family.undefined[family.of_itemset]),
        lambda row: f"{itemsets.label(row)} lists an item more than once",
        model.itemsets.place,
        "remove the extra ItemRef",
    )
    yield RowFindings(
        "warning",
        "empty-consequent",
        np.flatnonzero(itemsets.sets.sizes[rules.consequents] == 0),
        lambda row: f"{rules.label(row)} recommends nothing",
        model.rules.place,
        "remove the rule, or give its consequent an item",
    )
