"""A model seen another way: a selection of it, a table of it."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..findings import ModelError, UsageError, some
from ..measures import MEASURES
from ..sets import Mask
from .elements import Item, as_items

if TYPE_CHECKING:
    from .association import AssociationModel

PREVIEW = 20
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
    sets = rules.unions if rules else itemsets.sets
    keep = np.ones(len(rows), bool) if max_length is None else sets.sizes <= max_length
    minima = (min_support, min_confidence, min_lift, min_leverage, min_affinity)
    for name, minimum in zip(MEASURES, minima, strict=True):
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
    kept, none = np.flatnonzero(keep), np.empty(0, np.int64)
    return model.keep(kept, none) if rules else model.keep(itemsets=kept)


def _masks(model: AssociationModel, items: Items) -> list[Mask]:
    """For each item named, which of the model's items it is."""
    named = as_items([items] if isinstance(items, str | Item) else items)
    masks = [
        np.array([own.value == item.value and item.field in (None, own.field) for own in model.items], bool)
        for item in named
    ]
    if unknown := [repr(item.value) for item, mask in zip(named, masks, strict=True) if not mask.any()]:
        raise UsageError(f"the model has no item {some(unknown)}")
    return masks


def to_frame(model: AssociationModel, *, itemsets: bool = False) -> pl.DataFrame:
    """The rules, or the itemsets, as a polars frame; its `to_pandas` and `to_arrow` give the other kinds."""
    names, rules = model.itemsets.names(), model.rules
    if itemsets:
        return model.itemsets.table.select("id", names.alias("items"), "support")
    return rules.table.select(
        rules.ids.alias("rule_id"),
        names.gather(rules.antecedents).alias("antecedent"),
        names.gather(rules.consequents).alias("consequent"),
        *MEASURES,
    )


def to_html(model: AssociationModel) -> str:
    """The first rows as a table, for notebooks."""
    first = np.arange(min(PREVIEW, len(model.rules or model.itemsets)))
    frame = to_frame(
        model.keep(first, first[:0]) if model.rules else model.keep(itemsets=first), itemsets=not model.rules
    )

    def row(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell_text(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in frame.iter_rows())
    # The classes keep a notebook from reading dollar signs in item names as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(repr(model)[1:-1])}</caption>'
        f"<thead>{row('th', frame.columns)}</thead><tbody>{body}</tbody></table>"
    )


def cell_text(value: object) -> str:
    """A cell of a table of rules, for people to read."""
    if isinstance(value, list):
        return "{" + ", ".join(map(str, value)) + "}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else str(value)
