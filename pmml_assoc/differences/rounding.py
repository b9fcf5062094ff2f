"""Which numbers of two models differ by more than rounding."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..int_sets import Mask
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.printed_numbers import attribute_precision, column_precision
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
        changed &= ~_is_rounding(was, column_precision(old, name), now, column_precision(new, name))
    if name == "support":  # as in verify, 0 says "never", which is no rounding of "seldom"
        changed |= (was == 0) != (now == 0)
    return changed


def changed_attribute(attribute: str, old: AssociationModel, new: AssociationModel) -> bool:
    """Whether the models differ in a fractional attribute that both of them have."""
    was, now = getattr(old, attribute), getattr(new, attribute)
    if identical(was, now):
        return False
    return not _is_rounding(
        was, attribute_precision(old, attribute), now, attribute_precision(new, attribute)
    )


def _is_rounding(
    was: ArrayLike, old_precision: PrintedPrecision, now: ArrayLike, new_precision: PrintedPrecision
) -> Mask:
    """Whether either number is the other one, rounded as its own file rounds."""
    return old_precision.agrees(was, now) | new_precision.agrees(now, was)
