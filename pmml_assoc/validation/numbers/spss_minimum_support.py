"""SPSS applies minimumSupport to a rule's antecedent, where PMML applies it to the whole rule."""

from __future__ import annotations

import numpy as np

from ...finding_codes.validation import ANTECEDENT_SUPPORT
from ...findings import RowFindings
from ...int_sets import Floats
from ...model import AssociationModel
from ...model.provenance import about_model
from ...wording import plural


def spss_minimum_support(
    model: AssociationModel, *, weak: int, antecedent_supports: Floats, least: float
) -> RowFindings | None:
    """One warning that explains the `weak` rules below minimumSupport, if every antecedent meets it.

    `antecedent_supports` has the highest support that each rule's antecedent can have, or NaN if that is
    unknown. `least` is the lowest support that meets minimumSupport, allowing for its rounding.
    """
    known = antecedent_supports[~np.isnan(antecedent_supports)]
    if weak == 0 or len(known) == 0 or (known < least).any():
        return None
    message = (
        f"minimumSupport {model.minimum_support:.15g} is met by every antecedent, as SPSS means it, "
        f"but not by {weak:,} of {plural(len(model.rules), 'rule')}, as PMML does"
    )
    return about_model(model, ANTECEDENT_SUPPORT, message)
