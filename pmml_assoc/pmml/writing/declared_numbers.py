"""What the model's own tag declares: its counts, such as numberOfRules, its thresholds and its name."""

from __future__ import annotations

import polars as pl

from ...model import AssociationModel
from ...model.attributes import ATTRIBUTES
from ...model.printed_numbers import attribute_text
from ..reading.model_attributes import is_scorable
from ..xml_tree import Element
from .xml_text import numbers_for_version


def write_attributes(element: Element, model: AssociationModel, version: str) -> None:
    """The counts are always those of the model, so a wrong count in its file is corrected."""
    values = {
        "functionName": "associationRules",
        **{attribute: _as_written(model, field, version) for field, (attribute, _) in ATTRIBUTES.items()},
        "numberOfItems": model.number_of_items,
        "numberOfItemsets": model.number_of_itemsets,
        "numberOfRules": model.number_of_rules,
    }
    # The file's own text stays while it means the same. If it is "False", the repairs correct it and say so.
    if model.is_scorable == is_scorable(element):
        values["isScorable"] = element.get("isScorable")
    else:
        values["isScorable"] = "true" if model.is_scorable else "false"
    for attribute, value in values.items():
        if value is None:
            element.attrib.pop(attribute, None)
        else:
            element.set(attribute, str(value))


def _as_written(model: AssociationModel, field: str, version: str) -> object:
    """An attribute's value. A fraction keeps the digits that it was read with."""
    value = getattr(model, field)
    if not isinstance(value, float):
        return value
    return numbers_for_version(pl.Series([attribute_text(model, field)]), version)[0]
