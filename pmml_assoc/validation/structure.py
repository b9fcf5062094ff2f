"""Items, itemsets and rules that repeat, overlap or run too long."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..finding_codes import validation as codes
from ..findings import RowFindings
from ..int_sets import first_equal
from ..model import AssociationModel
from ..model.elements import ItemKey
from ..model.provenance import about_model
from ..reports import Report
from ..wording import first_few, plural
from .numbers.distinct_itemsets import DistinctItemsets
from .placeholders import defined_items, placeholder_items


def structure_errors(model: AssociationModel) -> Report:
    return Report([_duplicate_items(model), _overlapping_sides(model), *_over_length_limit(model)])


def structure_warnings(distinct: DistinctItemsets) -> Report:
    return Report(
        [
            _duplicate_itemsets(distinct),
            _duplicate_rules(distinct),
            _repeated_items(distinct),
            _empty_consequents(distinct.model),
        ]
    )


def _duplicate_items(model: AssociationModel) -> RowFindings:
    items = model.items
    first_row: dict[ItemKey, int] = {}
    duplicates = []
    for row in defined_items(model):
        if first_row.setdefault(items[row].key, row) != row:
            duplicates.append(row)

    def message(row: int) -> str:
        item = items[row]
        first = items[first_row[item.key]]
        return f"items {first.id} and {item.id} are both {item.value!r}"

    return codes.DUPLICATE_ITEM.each(duplicates, message, model.itemsets.item_place)


def _overlapping_sides(model: AssociationModel) -> RowFindings:
    rules, sets = model.rules, model.itemsets.sets
    overlaps = rules.sets.sizes < sets.sizes[rules.antecedents] + sets.sizes[rules.consequents]
    if overlaps.any():
        overlaps &= rules.sets.hits(placeholder_items(model)) == 0

    def says(row: int) -> str:
        shared = np.intersect1d(sets[rules.antecedents[row]], sets[rules.consequents[row]])
        return f"has {first_few(shared, lambda item: model.items[item].value)} on both sides"

    return codes.OVERLAPPING_SIDES.on(rules, where=overlaps, says=says)


def _over_length_limit(model: AssociationModel) -> Iterator[RowFindings]:
    limit = model.length_limit
    if limit is None or limit < 0:
        return
    sizes = model.rows.sets.sizes
    if limit == 0 and sizes.any():
        code = codes.OVER_LENGTH_LIMIT.with_hint("leave it out if there was no limit")
        yield about_model(model, code, "lengthLimit is 0, which no rule can meet")
        return
    yield codes.OVER_LENGTH_LIMIT.on(
        model.rows,
        where=sizes > limit,
        says=lambda row: f"has {plural(int(sizes[row]), 'item')}, but lengthLimit is {limit}",
    )


def _duplicate_itemsets(distinct: DistinctItemsets) -> RowFindings:
    itemsets = distinct.model.itemsets
    first = distinct.first_mention[distinct.of_itemset]
    return codes.DUPLICATE_ITEMSET.on(
        itemsets,
        where=first != np.arange(len(itemsets)),
        says=lambda row: f"has the same items as itemset {itemsets[first[row]].id}",
    )


def _duplicate_rules(distinct: DistinctItemsets) -> RowFindings:
    rules = distinct.model.rules
    first = first_equal(distinct.of_antecedent * len(distinct) + distinct.of_consequent)
    return codes.DUPLICATE_RULE.on(
        rules,
        where=(first != np.arange(len(rules))) & ~distinct.undefined[distinct.of_rule],
        says=lambda row: f"repeats rule {rules.ids[int(first[row])]}",
    )


def _repeated_items(distinct: DistinctItemsets) -> RowFindings:
    itemsets = distinct.model.itemsets
    has_repeats = itemsets.sets.sizes < itemsets.members.sizes
    return codes.REPEATED_ITEM.on(
        itemsets,
        where=has_repeats & ~distinct.undefined[distinct.of_itemset],
        says="lists an item more than once",
    )


def _empty_consequents(model: AssociationModel) -> RowFindings:
    sizes = model.itemsets.sets.sizes[model.rules.consequents]
    return codes.EMPTY_CONSEQUENT.on(model.rules, where=sizes == 0, says="recommends nothing")
