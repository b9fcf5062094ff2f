"""Choosing some of a model's rules or itemsets."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ModelError, UsageError
from ..int_sets import Ints, Mask
from ..measures import MEASURES
from ..runtime.forks import require_polars
from ..wording import first_few, option, plural
from .arguments import as_number
from .elements import Item, as_items
from .mining_record import marked_partial

if TYPE_CHECKING:
    from .association_model import AssociationModel

Items = Item | str | Iterable[Item | str]
_SHARES = ("support", "confidence", "affinity")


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
    exclude: Items = (),
) -> AssociationModel:
    """A smaller model: the rules that meet every minimum and hold all the items named, on the side named.

    Rules keep their ids. In a model without rules, it selects among the itemsets. Naming an item that the
    model lacks is an error, since it is usually misspelt.

    Args:
        min_support: A share, or a whole number of transactions: 1 is one transaction and 1.0 is all.
        min_confidence: The least confidence, from 0 to 1.
        min_lift: The least lift.
        min_leverage: The least leverage.
        min_affinity: The least affinity, from 0 to 1.
        max_length: The most items on both sides together.
        containing: An item, or several, that a rule must have on either side.
        antecedent: The same for its left side.
        consequent: The same for its right side.
        exclude: An item, or several, of which a rule must have none.

    >>> from pmml_assoc import read
    >>> [rule.id for rule in read("fixtures/shop.pmml").select(min_lift=3, exclude="jam").rules]
    ['4', '5']
    """
    require_polars()
    minima = (_as_share(model, min_support), min_confidence, min_lift, min_leverage, min_affinity)
    selected = np.ones(len(model.rows), bool)
    if max_length is not None:
        selected &= model.rows.sets.sizes <= _as_length(max_length)
    for measure, minimum in zip(MEASURES, minima, strict=True):
        selected &= _reach(model, measure, _as_minimum(measure, minimum))
    for wanted in _item_masks(model, containing):
        selected &= model.rows.sets.hits(wanted) > 0
    for unwanted in _item_masks(model, exclude):
        selected &= model.rows.sets.hits(unwanted) == 0
    selected &= _hold_on_side(model, model.rules.antecedents, antecedent)
    selected &= _hold_on_side(model, model.rules.consequents, consequent)
    return marked_partial(take_rows(model, np.flatnonzero(selected)), model, "select")


def _as_share(model: AssociationModel, min_support: float | None) -> float | None:
    """The least support that meets the minimum, which may be a number of transactions, as in `mine`."""
    number = as_number(option("min_support"), min_support)
    if not number or not (isinstance(min_support, Integral) or number > 1):
        return min_support
    if number < 0 or not number.is_integer():
        forms = "a share from 0 to 1, or a whole number of transactions"
        raise UsageError(f"{option('min_support')} must be {forms}, not {min_support!r}")
    n = model.number_of_transactions
    if not n or number > n:
        has = f"has {n:,}" if n else "does not say how many it has"
        raise UsageError(
            f"{option('min_support')} is {plural(int(number), 'transaction')}, but the model {has}"
        )
    return (number - 0.5) / n  # a rounded support stands for the nearest count


def _as_minimum(measure: str, minimum: float | None) -> float | None:
    name = option(f"min_{measure}")
    number = as_number(name, minimum)
    if minimum is not None and number is None:
        raise UsageError(f"{name} must be a number, not {minimum!r}")
    if number is not None and measure in _SHARES and not 0 <= number <= 1:
        raise UsageError(f"{name} must be from 0 to 1, not {minimum!r}")
    return number


def _as_length(max_length: int) -> int:
    if not isinstance(max_length, Integral) or max_length < 0:
        raise UsageError(f"{option('max_length')} must be a whole number of items, not {max_length!r}")
    return max_length


def _reach(model: AssociationModel, measure: str, minimum: float | None) -> Mask:
    """Which rows have at least this much of a measure."""
    rows = model.rows
    if minimum is None or not rows:
        return np.ones(len(rows), bool)
    if measure not in rows.table.columns or rows.table[measure].has_nulls():
        raise ModelError(f"cannot select by {measure}, which the model lacks; fill computes it from data")
    return rows.numbers(measure) >= minimum


def _hold_on_side(model: AssociationModel, side: Ints, items: Items) -> Mask:
    """Which rows hold all the items on this side. An itemset has no sides, so it holds none there."""
    holding = np.ones(len(model.rows), bool)
    for wanted in _item_masks(model, items):
        if model.rules:
            holding &= model.itemsets.sets.hits(wanted)[side] > 0
        else:
            holding[:] = False
    return holding


def _item_masks(model: AssociationModel, items: Items) -> list[Mask]:
    """For each item named, which of the model's items it is. A plain name matches in every field."""
    named = as_items([items] if isinstance(items, str | Item) else items)
    masks = [
        np.array([own.value == item.value and item.field in (None, own.field) for own in model.items], bool)
        for item in named
    ]
    if unknown := [repr(item.value) for item, mask in zip(named, masks, strict=True) if not mask.any()]:
        raise UsageError(f"the model has no item {first_few(unknown)}")
    return masks


def take_rows(model: AssociationModel, rows: ArrayLike) -> AssociationModel:
    """A model of only the rules at these positions or, in a model without rules, of only these itemsets."""
    require_polars()
    positions = np.asarray(rows, np.int64)
    if model.rules:
        return keep(model, rules=positions, itemsets=np.empty(0, np.int64))
    return keep(model, itemsets=positions)


def keep(
    model: AssociationModel, rules: Ints | None = None, itemsets: Ints | None = None
) -> AssociationModel:
    """A model of only these rules and these itemsets, where None stands for all of them.

    Rules keep the ids that they had, and the itemsets that they need.
    """
    kept = model.rules
    if rules is not None and not np.array_equal(rules, np.arange(len(kept))):
        kept = kept.with_columns(id=kept.ids).take(rules)
    if itemsets is not None:
        needed = np.unique(np.concatenate([itemsets, kept.antecedents, kept.consequents]))
        antecedents, consequents = np.searchsorted(needed, [kept.antecedents, kept.consequents])
        kept = kept.with_columns(antecedent=antecedents, consequent=consequents)
        kept = replace(kept, itemsets=model.itemsets.take(needed))
    return replace(model, rules=kept, itemsets=kept.itemsets)
