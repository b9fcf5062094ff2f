"""Which numbers of two models differ by more than rounding."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..int_sets import Mask
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.printed_numbers import attribute_precision, column_precision, gap_scale
from ..precision import PrintedPrecision, identical
from .pairing import Pairs


def changed_measure(
    name: str, old: RuleColumns | ItemSetColumns, new: RuleColumns | ItemSetColumns, pairs: Pairs
) -> Mask:
    """Which of the pairs differ in this measure."""
    was, now = old.numbers(name)[pairs.old], new.numbers(name)[pairs.new]
    absent_from_both = np.isnan(was) & np.isnan(now)
    changed: Mask = ~identical(was, now) & ~absent_from_both
    if changed.any():  # the printed digits are costly to look at, and mostly nothing needs excusing
        scale = gap_scale(name, np.fmax(old.numbers("support")[pairs.old], new.numbers("support")[pairs.new]))
        changed &= ~_is_rounding(was, column_precision(old, name), now, column_precision(new, name), scale)
    return changed


def changed_attribute(attribute: str, old: AssociationModel, new: AssociationModel) -> bool:
    """Whether the models differ in a fractional attribute that both of them have."""
    was, now = getattr(old, attribute), getattr(new, attribute)
    if identical(was, now):
        return False
    return not _is_rounding(
        was, attribute_precision(old, attribute), now, attribute_precision(new, attribute)
    ).all()


def _is_rounding(
    was: ArrayLike,
    old_precision: PrintedPrecision,
    now: ArrayLike,
    new_precision: PrintedPrecision,
    scale: ArrayLike = 0.0,
) -> Mask:
    """Whether either number is the other one, printed as its own file prints."""
    return old_precision.agrees(was, now, scale=scale) | new_precision.agrees(now, was, scale=scale)
