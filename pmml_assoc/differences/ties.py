"""Differences in the order of rules that tie, which consumers recommend in the order of the file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..finding_codes.differences import TIE_ORDER_CHANGED
from ..findings import RowFindings
from ..int_sets import Floats, Mask
from ..measures import MEASURES
from ..model import AssociationModel, OutputField
from ..model.implied_measures import implied_measure
from .messages import items_of
from .pairing import Pairs
from .places import row_places


def tie_differences(
    old: AssociationModel, new: AssociationModel, pairs: Pairs, changed: Mapping[str, Mask]
) -> Iterator[RowFindings]:
    """`changed` says, for each measure, which of the pairs of rules differ in it."""
    ranked_by = _rank_bases(old) | _rank_bases(new)
    for measure in MEASURES:
        if measure in ranked_by:
            unchanged = pairs.only(~changed[measure])
            if (np.diff(unchanged.new) < 0).any():  # otherwise no rule has moved past another
                yield _reordered_ties(measure, old, new, unchanged)


def _rank_bases(model: AssociationModel) -> set[str]:
    """The measures that the outputs rank by. Without an Output, that is PMML's default."""
    return {output.rank_basis for output in model.outputs or [OutputField("")]}


def _reordered_ties(measure: str, old: AssociationModel, new: AssociationModel, pairs: Pairs) -> RowFindings:
    """One finding for each tie whose rules come in another order, the highest value first."""
    # Sorted like this, the rules of a tie stand together, in their old order.
    values = _ranking_values(measure, old, new, pairs)
    order = np.argsort(values, kind="stable")
    new_rows, values = pairs.new[order], values[order]

    ties_with_next = np.diff(values) == 0
    now_follows_next = np.diff(new_rows) < 0
    swaps = np.flatnonzero(ties_with_next & now_follows_next)
    _, first_of_each_tie = np.unique(values[swaps], return_index=True)

    def message(swap: int) -> str:
        first, second = new.rules.label(new_rows[swap + 1]), new.rules.label(new_rows[swap])
        return f"{first} now comes before {second}, with which it ties at {measure} {values[swap]:.15g}"

    def details(swap: int) -> dict[str, Any]:
        return {**items_of(new.rules, new_rows[swap + 1]), "measure": measure, "value": float(values[swap])}

    place = row_places(new, new.rules)
    highest_first = swaps[first_of_each_tie][::-1]
    return TIE_ORDER_CHANGED.each(highest_first, message, lambda swap: place(new_rows[swap + 1]), details)


def _ranking_values(measure: str, old: AssociationModel, new: AssociationModel, pairs: Pairs) -> Floats:
    """Each pair's value, from whichever model has more ties: rounding makes ties of its own."""
    was, now = implied_measure(old, measure)[pairs.old], implied_measure(new, measure)[pairs.new]
    return was if len(np.unique(was)) <= len(np.unique(now)) else now
