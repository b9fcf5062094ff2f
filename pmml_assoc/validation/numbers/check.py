"""Runs every check of a model's numbers that needs no data."""

from __future__ import annotations

from ...model import AssociationModel
from ...model.invariants import out_of_range
from ...reports import Report
from .basket_sizes import basket_size_findings
from .consistency import check_consistency
from .distinct_itemsets import DistinctItemsets
from .placeholder_zeros import without_placeholder_zeros
from .thresholds import threshold_findings
from .wrong_units import in_proportions


def number_findings(model: AssociationModel, distinct: DistinctItemsets | None = None) -> Report:
    """Numbers that are out of range, or that cannot all be true within the digits printed.

    A caller that already has the model's `distinct` itemsets can pass them, to save finding them again.
    """
    # A fault that runs through a whole column is named once and undone, so that other faults still show.
    mended, zeros = without_placeholder_zeros(model)
    mended, units = in_proportions(mended)
    if distinct is None or mended is not model:
        distinct = DistinctItemsets.of(mended)
    consistency = check_consistency(distinct)
    return Report(
        [
            zeros,
            units,
            *out_of_range(mended),
            consistency.contradictions,
            *threshold_findings(distinct, consistency.supports),
            *basket_size_findings(distinct, consistency.supports),
        ]
    )
