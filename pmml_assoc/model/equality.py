"""When two models are equal.

Every comparison is between values that are worked out from each model alone, which keeps `==` transitive.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..int_sets import Ints, IntSets
from ..measures import MEASURES
from ..runtime.forks import require_polars
from .attributes import ATTRIBUTES
from .columns import ItemSetColumns, RuleColumns
from .elements import ItemKey
from .outputs import default_cut_to_rule_ids

if TYPE_CHECKING:
    from .association_model import AssociationModel


def summary(model: AssociationModel) -> tuple[object, ...]:
    """The part of a model's value that is quick to compare and to hash.

    The default Output counts as its rule ids alone, which is all of it that a PMML 4.1 file holds.
    """
    attributes = tuple(getattr(model, name) for name in ATTRIBUTES)
    outputs = default_cut_to_rule_ids(model.outputs)
    return attributes, frozenset(model.fields), outputs, len(model.itemsets), len(model.rules)


def same_models(one: AssociationModel, other: AssociationModel) -> bool:
    require_polars()
    if summary(one) != summary(other):
        return False
    if one.rules is other.rules:  # which hold the itemsets and items too
        return True
    return (
        Counter(one.items) == Counter(other.items)
        and _same_itemsets(one.itemsets, other.itemsets)
        and same_rules(one.rules, other.rules)
    )


def same_rules(one: RuleColumns, other: RuleColumns) -> bool:
    """Whether the rules have the same sides, measures and ids, in the same order."""
    if one is other:
        return True
    if not one.table.select(MEASURES).equals(other.table.select(MEASURES)) or not one.ids.equals(other.ids):
        return False
    labels, other_labels = _shared_labels(one.itemsets, other.itemsets)
    same_antecedents = np.array_equal(labels[one.antecedents], other_labels[other.antecedents])
    same_consequents = np.array_equal(labels[one.consequents], other_labels[other.consequents])
    return same_antecedents and same_consequents


def _same_itemsets(one: ItemSetColumns, other: ItemSetColumns) -> bool:
    """Whether the itemsets have the same members and supports, in any order."""

    def in_order(itemsets: ItemSetColumns, labels: Ints) -> pl.DataFrame:
        return pl.DataFrame({"label": labels, "support": itemsets.table["support"]}).sort(pl.all())

    labels, other_labels = _shared_labels(one, other)
    return in_order(one, labels).equals(in_order(other, other_labels))


def _shared_labels(one: ItemSetColumns, other: ItemSetColumns) -> tuple[Ints, Ints]:
    """A number for each itemset of two models. Itemsets with the same members get the same number."""
    codes: dict[ItemKey, int] = {}
    members = []
    for itemsets in (one, other):
        item_codes = np.array([codes.setdefault(item.key, len(codes)) for item in itemsets.items], np.int32)
        members.append(itemsets.members.recode(item_codes).normalised())
    labels = IntSets.stack(members).labels()
    return labels[: len(one)], labels[len(one) :]
