"""How finely a model's numbers are printed."""

import polars as pl

from ..precision import PrintedPrecision
from .association_model import AssociationModel
from .attributes import ATTRIBUTES, THRESHOLDS
from .columns import ItemSetColumns, RuleColumns


def column_precision(rows: RuleColumns | ItemSetColumns, measure: str) -> PrintedPrecision:
    """The precision of one measure, as its file printed it or else as we would."""
    return rows.printed[measure] if measure in rows.printed else PrintedPrecision.of(rows.table[measure])


def attribute_precision(model: AssociationModel, attribute: str) -> PrintedPrecision:
    """The precision of one of the model's own numbers.

    A threshold such as 0.1 shows few digits, so the values that it bounds count too.
    """
    value = pl.Series([getattr(model, attribute)], dtype=pl.Float64)
    precision = PrintedPrecision.of(value, _as_printed(model, attribute))
    for measure, threshold in THRESHOLDS.items():
        if threshold == attribute and measure in model.rows.table.columns:
            precision |= column_precision(model.rows, measure)
    return precision


def _as_printed(model: AssociationModel, attribute: str) -> pl.Series | None:
    """The attribute's text in the model's file, unless its value has changed since."""
    value = getattr(model, attribute)
    if model.origin is None or value is None:
        return None
    pmml_name, _ = ATTRIBUTES[attribute]
    text = pl.Series([model.origin.attributes.get(pmml_name, "").strip()])
    return text if text.cast(pl.Float64, strict=False)[0] == value else None
