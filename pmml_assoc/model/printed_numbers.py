"""How finely a model's numbers are printed."""

import polars as pl

from ..int_sets import Floats
from ..precision import PrintedPrecision
from .association_model import AssociationModel
from .attributes import ATTRIBUTES, THRESHOLDS
from .columns import ItemSetColumns, RuleColumns
from .printed_column import PrintedColumn


def column_precision(rows: RuleColumns | ItemSetColumns, measure: str) -> PrintedPrecision:
    """The precision of one measure, as its file printed it or else as we would."""
    return rows.printing(measure).precision


def gap_scale(measure: str, supports: Floats) -> Floats | float:
    """Leverage is a difference and may be near 0, so its gap is measured against the rule's support."""
    return supports if measure == "leverage" else 0.0


def attribute_precision(model: AssociationModel, attribute: str) -> PrintedPrecision:
    """The precision of one of the model's own numbers.

    A threshold such as 0.1 shows few digits, so the values that it bounds count too.
    """
    precision = attribute_printing(model, attribute).precision
    for measure, threshold in THRESHOLDS.items():
        if threshold == attribute and measure in model.rows.table.columns:
            precision |= column_precision(model.rows, measure)
    return precision


def least_meeting(model: AssociationModel, threshold: str) -> float:
    """The least that a threshold, such as "minimum_support", can have been before it was printed."""
    low, _ = attribute_precision(model, threshold).bounds(getattr(model, threshold))
    return float(low)


def attribute_printing(model: AssociationModel, attribute: str) -> PrintedColumn:
    """How the model's file printed one of its own numbers or, if that has changed since, how we would."""
    value = pl.Series([getattr(model, attribute)], dtype=pl.Float64)
    pmml_name, _ = ATTRIBUTES[attribute]
    text = pl.Series([model.origin.attributes.get(pmml_name, "").strip() if model.origin else ""])
    is_unchanged = text.cast(pl.Float64, strict=False)[0] == value[0]
    return PrintedColumn.of(value, text if is_unchanged else None)
