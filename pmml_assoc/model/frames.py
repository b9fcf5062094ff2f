"""A model as a polars frame."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..errors import UsageError, require_flag
from ..int_sets import Ints
from ..measures import MEASURES, FurtherMeasure, as_measure_names
from ..runtime.forks import require_polars
from .elements import set_text
from .fields import field_and_category
from .implied_measures import worked_out

if TYPE_CHECKING:
    import pandas  # type: ignore[import-untyped]

    from .association_model import AssociationModel

DETAILS = {"field": pl.String, "category": pl.String, "mapped_value": pl.String, "weight": pl.Float64}
"""What an item can have besides its name, with the type of its column."""


def to_frame(
    model: AssociationModel,
    *,
    itemsets: bool = False,
    details: bool = True,
    measures: Iterable[FurtherMeasure] = (),
) -> pl.DataFrame:
    """The rules, or the itemsets, as a polars frame.

    Args:
        itemsets: List the itemsets rather than the rules.
        details: Where items have more than a name, add lists such as `antecedent_field` beside the names.
        measures: Further measures to add, such as "conviction". They are worked out from the stored numbers,
            and are null for a rule whose numbers do not fix them.

    >>> import pmml_assoc
    >>> pmml_assoc.read("fixtures/shop.pmml").to_frame(measures=["kulczynski"]).columns[-2:]
    ['affinity', 'kulczynski']
    """
    require_polars()
    require_flag("itemsets", itemsets)
    further = further_measures(measures, itemsets=itemsets)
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
    if further:
        frame = frame.hstack(pl.DataFrame(worked_out(model, further), nan_to_null=True))
    return _with_details(frame, model, sides) if details else frame


def to_pandas(
    model: AssociationModel,
    *,
    itemsets: bool = False,
    details: bool = True,
    measures: Iterable[FurtherMeasure] = (),
) -> pandas.DataFrame:
    """`to_frame`, with the same arguments, as a pandas frame. It needs pandas, but not pyarrow.

    >>> import pmml_assoc
    >>> pmml_assoc.read("fixtures/shop.pmml").to_pandas().loc[0, "consequent"]
    ['bread']
    """
    try:
        import pandas
    except ImportError as error:
        raise UsageError("a pandas frame needs pandas: run pip install pandas") from error
    frame = to_frame(model, itemsets=itemsets, details=details, measures=measures)
    columns = {
        column.name: column.to_numpy() if column.dtype.is_numeric() else column.to_list() for column in frame
    }
    return pandas.DataFrame(columns)


def further_measures(names: Iterable[str], *, itemsets: bool) -> list[str]:
    """The measures that a `measures` argument adds to a table, which has PMML's five anyway."""
    further = [name for name in as_measure_names(names) if name not in MEASURES]
    if further and itemsets:
        raise UsageError(f"{further[0]} is a measure of rules, so itemsets do not have it")
    return further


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
