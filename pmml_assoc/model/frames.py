"""A model as a polars frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..int_sets import Ints
from ..measures import MEASURES
from .elements import set_text
from .fields import field_and_category

if TYPE_CHECKING:
    from .association_model import AssociationModel

DETAILS = {"field": pl.String, "category": pl.String, "mapped_value": pl.String, "weight": pl.Float64}
"""What an item can have besides its name, with the type of its column."""


def to_frame(model: AssociationModel, *, itemsets: bool = False, details: bool = True) -> pl.DataFrame:
    """The rules, or the itemsets, as a polars frame; its `to_pandas` and `to_arrow` give the other kinds.

    Where items have more than a name, `details` adds lists such as `antecedent_field` beside the names.
    """
    rules = model.rules
    sides: dict[str, Ints]
    if itemsets:
        sides = {"items": np.arange(len(model.itemsets))}
    else:
        sides = {"antecedent": rules.antecedents, "consequent": rules.consequents}
    names = model.itemsets.names()
    name_lists = [names.gather(rows).alias(side) for side, rows in sides.items()]
    if itemsets:
        frame = model.itemsets.table.select("id", *name_lists, "support")
    else:
        frame = rules.table.select(rules.ids.alias("rule_id"), *name_lists, *MEASURES)
    return _with_details(frame, model, sides) if details else frame


def _with_details(frame: pl.DataFrame, model: AssociationModel, sides: dict[str, Ints]) -> pl.DataFrame:
    """`sides` holds, for each column of item names, the itemset in each row."""
    members = model.itemsets.members
    for detail, kind in DETAILS.items():
        values = pl.Series([getattr(item, detail) for item in model.items], dtype=kind)
        if not values.count():
            continue
        lists = members.nest(values.gather(members.members))
        frame = frame.with_columns(
            lists.gather(rows).alias(f"{side}_{detail}") for side, rows in sides.items()
        )
        if detail == "field" and model.group_field:
            # Without this column, items that name fields would be read back as a table model's.
            frame = frame.with_columns(group_field=pl.lit(model.group_field.name))
    if _is_table_with_plain_items(model):
        frame = frame.with_columns(model_kind=pl.lit("table"))
    return frame


def _is_table_with_plain_items(model: AssociationModel) -> bool:
    """Whether some item stands for a table's field without naming it, which no other column would show."""
    if model.group_field:
        return False
    field_names = {field.name for field in model.fields}
    return any(field_and_category(item, field_names) for item in model.items if item.field is None)


def cell_text(value: object) -> str:
    """A cell of a table of rules, for people to read."""
    if isinstance(value, list):
        return set_text(map(str, value))
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else str(value)
