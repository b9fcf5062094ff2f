"""What `fill` does with the rules, or itemsets in a model without rules, that the data does not bear out."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from ..counting.model_counts import Counts
from ..errors import ModelError
from ..finding_codes.auditing import UNDEFINED_CONFIDENCE, WEAK_DROPPED
from ..findings import Finding
from ..int_sets import Mask
from ..model import AssociationModel
from ..model.attributes import THRESHOLDS
from ..model.selection import keep
from ..reports import Report
from ..wording import first_few, option, plural
from .thresholds import Threshold, thresholds

Weak = Literal["error", "drop", "keep"]


def rows_to_drop(model: AssociationModel, counts: Counts, weak: Weak) -> Mask:
    """The weak rows. Raises a ModelError if there are any and `weak` does not allow dropping them."""
    enforced = [] if weak == "keep" else [each for each in thresholds(model, counts) if not each.never_met]
    # PMML requires a confidence, and there is none where the antecedent never occurs.
    no_confidence = counts.antecedent == 0 if model.rules else np.zeros(len(model.itemsets), bool)
    is_weak: Mask = no_confidence.copy()
    for threshold in enforced:
        is_weak |= threshold.below
    if is_weak.any() and weak != "drop":
        raise _refusal(model, counts, is_weak, no_confidence, enforced)
    return is_weak


def _refusal(
    model: AssociationModel, counts: Counts, is_weak: Mask, no_confidence: Mask, enforced: list[Threshold]
) -> ModelError:
    how_many = plural(int(is_weak.sum()), _row_noun(model))
    message = f"the data does not bear out {how_many}; {option('weak', 'drop')} removes them"
    if not no_confidence.any():
        message += f", and {option('weak', 'keep')} lowers the thresholds"
    below = [threshold.findings(hint=None) for threshold in enforced]
    undefined = UNDEFINED_CONFIDENCE.on(
        model.rules, where=no_confidence, says="has no confidence: its antecedent is not in the data"
    )
    return ModelError(message, Report([*below, undefined, counts.findings]))


def without_rows(model: AssociationModel, dropped: Mask) -> AssociationModel:
    """The model without these rows, and without the itemsets that only the dropped rules needed."""
    if not dropped.any():
        return model
    kept = np.flatnonzero(~dropped)
    if not model.rules:
        return keep(model, itemsets=kept)
    sides = np.concatenate([model.rules.antecedents, model.rules.consequents])
    in_no_rule = np.setdiff1d(np.arange(len(model.itemsets)), sides)
    return keep(model, kept, in_no_rule)


def dropped_warning(model: AssociationModel, dropped: Mask) -> Finding:
    how_many = plural(int(dropped.sum()), f"weak {_row_noun(model)}")
    message = f"dropped {how_many}: {first_few(np.flatnonzero(dropped), model.rows.label)}"
    return WEAK_DROPPED.finding(message, kept=int((~dropped).sum()))


def loosened_limits(model: AssociationModel) -> dict[str, Any]:
    """The thresholds and length limit to set so that every row of the model meets them."""
    limits: dict[str, Any] = {}
    rows = model.rows
    for measure, attribute in THRESHOLDS.items():
        threshold, least = getattr(model, attribute), model.observed_minimum(measure)
        applies = len(rows) > 0 and measure in rows.table.columns
        if not 0 <= threshold <= 1 or (applies and least < threshold):
            limits[attribute] = least
    if model.length_limit is not None:
        longest = int(rows.sets.sizes.max(initial=0))
        limits["length_limit"] = max(model.length_limit, longest)
    return limits


def _row_noun(model: AssociationModel) -> str:
    return "rule" if model.rules else "itemset"
