"""A model as a table: a polars frame, or HTML for notebooks."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..measures import MEASURES
from .elements import set_text
from .fields import resolve

if TYPE_CHECKING:
    from .association_model import AssociationModel

PREVIEW = 20
DETAILS = {"field": pl.String, "category": pl.String, "mapped_value": pl.String, "weight": pl.Float64}


def to_frame(model: AssociationModel, *, itemsets: bool = False, details: bool = True) -> pl.DataFrame:
    """The rules, or the itemsets, as a polars frame; its `to_pandas` and `to_arrow` give the other kinds.

    Where items have more than a name, `details` adds lists such as `antecedent_field` beside the names.
    """
    sets, rules = model.itemsets, model.rules
    sides = {"antecedent": rules.antecedents, "consequent": rules.consequents}
    sides = {"items": np.arange(len(sets))} if itemsets else sides
    names = sets.names()
    named = [names.gather(rows).alias(side) for side, rows in sides.items()]
    if itemsets:
        frame = sets.table.select("id", *named, "support")
    else:
        frame = rules.table.select(rules.ids.alias("rule_id"), *named, *MEASURES)
    for detail, kind in DETAILS.items() if details else ():
        values = pl.Series([getattr(item, detail) for item in model.items], dtype=kind)
        if values.count():
            lists = sets.members.nest(values.gather(sets.members.members))
            frame = frame.with_columns(lists.gather(rows).alias(f"{s}_{detail}") for s, rows in sides.items())
            if detail == "field" and model.group_field:  # or the fields would pass for a table's
                frame = frame.with_columns(group_field=pl.lit(model.group_field.name))
    unsaid = (item for item in model.items if item.field is None) if details and not model.group_field else ()
    inputs = {field.name for field in model.fields}
    if any(resolve(item, inputs) for item in unsaid):  # a table model's items need not name their fields
        frame = frame.with_columns(model_kind=pl.lit("table"))
    return frame


def to_html(model: AssociationModel) -> str:
    """The first rows as a table, for notebooks."""
    first = np.arange(min(PREVIEW, len(model.rows)))
    shown = model.take_rows(first)
    frame = to_frame(shown, itemsets=not model.rules, details=False)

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
        return set_text(map(str, value))
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else str(value)
