"""How finely a model's numbers are printed."""

import polars as pl

from ..precision import PrintedPrecision
from .association_model import ATTRIBUTES, THRESHOLDS, AssociationModel
from .columns import ItemSetColumns, RuleColumns


def column_precision(rows: RuleColumns | ItemSetColumns, measure: str) -> PrintedPrecision:
    """The precision of one measure, as its file printed it or else as we would."""
    return rows.printed[measure] if measure in rows.printed else PrintedPrecision.of(rows.table[measure])


def attribute_precision(model: AssociationModel, attribute: str) -> PrintedPrecision:
    """The precision of one of the model's own numbers. A threshold counts among what it bounds."""
    value = getattr(model, attribute)
    text = model.origin.attributes.get(ATTRIBUTES[attribute][0], "").strip() if model.origin else ""
    as_printed = pl.Series([text]).cast(pl.Float64, strict=False)[0] == value and value is not None
    own = PrintedPrecision.of(pl.Series([value], dtype=pl.Float64), pl.Series([text]) if as_printed else None)
    bounded = [measure for measure, threshold in THRESHOLDS.items() if threshold == attribute]
    if bounded and (model.rules or bounded == ["support"]):
        return own | column_precision(model.rows, bounded[0])
    return own
