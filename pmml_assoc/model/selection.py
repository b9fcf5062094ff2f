"""Choosing some of a model's rules or itemsets."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..errors import ModelError, UsageError
from ..int_sets import Ints, Mask
from ..measures import MEASURES
from ..wording import first_few
from .elements import Item, as_items, as_number

if TYPE_CHECKING:
    from .association_model import AssociationModel

Items = Item | str | Iterable[Item | str]


def select(
    model: AssociationModel,
    *,
    min_support: float | None = None,
    min_confidence: float | None = None,
    min_lift: float | None = None,
    min_leverage: float | None = None,
    min_affinity: float | None = None,
    max_length: int | None = None,
    containing: Items = (),
    antecedent: Items = (),
    consequent: Items = (),
) -> AssociationModel:
    """A smaller model: the rules that meet every minimum and hold all the items named, on the side named.

    Rules keep their ids. In a model without rules, it selects among the itemsets.
    """
    rules, itemsets = model.rules, model.itemsets
    rows = rules or itemsets
    sets = model.rows.sets
    keep = np.ones(len(rows), bool) if max_length is None else sets.sizes <= max_length
    minima = (min_support, min_confidence, min_lift, min_leverage, min_affinity)
    for name, given in zip(MEASURES, minima, strict=True):
        minimum = as_number(f"min_{name}", given)
        if minimum is None or not rows:
            continue
        if name not in rows.table.columns or rows.table[name].has_nulls():
            raise ModelError(f"cannot select by {name}, which the model lacks; fill computes it from data")
        keep &= rows.numbers(name) >= minimum
    for wanted in _masks(model, containing):
        keep &= sets.hits(wanted) > 0
    for side, items in ((rules.antecedents, antecedent), (rules.consequents, consequent)):
        for wanted in _masks(model, items):
            keep &= itemsets.sets.hits(wanted)[side] > 0 if rules else False
    return take_rows(model, np.flatnonzero(keep))


def _masks(model: AssociationModel, items: Items) -> list[Mask]:
    """For each item named, which of the model's items it is."""
    named = as_items([items] if isinstance(items, str | Item) else items)
    masks = [
        np.array([own.value == item.value and item.field in (None, own.field) for own in model.items], bool)
        for item in named
    ]
    if unknown := [repr(item.value) for item, mask in zip(named, masks, strict=True) if not mask.any()]:
        raise UsageError(f"the model has no item {first_few(unknown)}")
    return masks


def take_rows(model: AssociationModel, rows: Ints) -> AssociationModel:
    """A model of only the rules at these positions or, in a model without rules, of only these itemsets."""
    if model.rules:
        return keep(model, rules=rows, itemsets=np.empty(0, np.int64))
    return keep(model, itemsets=rows)


def keep(
    model: AssociationModel, rules: Ints | None = None, itemsets: Ints | None = None
) -> AssociationModel:
    """A model of only these rows. Rules keep the ids that they had, and the itemsets that they need."""
    kept = model.rules
    if rules is not None and not np.array_equal(rules, np.arange(len(kept))):
        kept = kept.with_columns(id=kept.ids).take(rules)
    if itemsets is not None:
        needed = np.unique(np.concatenate([itemsets, kept.antecedents, kept.consequents]))
        sides = np.searchsorted(needed, [kept.antecedents, kept.consequents])
        kept = kept.with_columns(antecedent=sides[0], consequent=sides[1])
        kept = replace(kept, itemsets=model.itemsets.take(needed))
    return replace(model, rules=kept, itemsets=kept.itemsets)
