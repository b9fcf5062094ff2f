"""Differences in the models' own attributes, such as their names and thresholds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..finding_codes.differences import ATTRIBUTE_CHANGED
from ..findings import Finding
from ..model import AssociationModel
from ..model.attributes import ATTRIBUTES
from .messages import describe_change
from .places import model_place
from .rounding import changed_attribute


def attribute_differences(old: AssociationModel, new: AssociationModel) -> Iterator[Finding]:
    for attribute, (name, _) in ATTRIBUTES.items():
        was, now = _values(attribute, old, new)
        may_be_rounded = isinstance(was, float) and isinstance(now, float)
        differs = changed_attribute(attribute, old, new) if may_be_rounded else was != now
        if differs:
            message = describe_change(name, was, now)
            yield ATTRIBUTE_CHANGED.finding(message, model_place(new), attribute=name, old=was, new=now)


def _values(attribute: str, old: AssociationModel, new: AssociationModel) -> tuple[Any, Any]:
    was, now = getattr(old, attribute), getattr(new, attribute)
    # Where both models use numberOfItems to count their own items, comparing the items says it all.
    if attribute == "number_of_data_items" and (was or now):
        return old.number_of_items, new.number_of_items
    return was, now
