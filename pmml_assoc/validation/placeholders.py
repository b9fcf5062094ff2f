"""The items that the reader made up, to stand for what a broken file does not define."""

from __future__ import annotations

import numpy as np

from ..int_sets import Mask
from ..model import AssociationModel
from ..pmml.reading.references import PLACEHOLDERS, UNCLEAR_MEANING


def placeholder_items(model: AssociationModel) -> Mask:
    """The reader has reported each of these, so the checks pass over them."""
    if model.origin is None or model.origin.findings.only(*UNCLEAR_MEANING).ok:
        return np.zeros(len(model.items), bool)
    return np.array([item.value.startswith(PLACEHOLDERS) for item in model.items], bool)


def defined_items(model: AssociationModel) -> list[int]:
    """The positions of all the other items."""
    rows: list[int] = np.flatnonzero(~placeholder_items(model)).tolist()
    return rows
