"""The table with a row per rule: its stored and new measures, and the verdicts on it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..auditing.thresholds import thresholds
from ..counting.model_counts import Counts
from ..int_sets import Floats, Mask
from ..model import AssociationModel
from ..model.attributes import THRESHOLDS
from .drift import changed_columns
from .holdout import holm


def is_of_itemsets(model: AssociationModel) -> bool:
    """Whether the model's itemsets are evaluated, for want of rules."""
    return bool(model.itemsets) and not model.rules


def rule_results(model: AssociationModel, counts: Counts, log_ps: Floats, alpha: float) -> pl.DataFrame:
    """`log_ps` are those of the holdout test."""
    stored = model.to_frame(itemsets=is_of_itemsets(model), details=False)
    if is_of_itemsets(model):
        names, occurrences = stored.select("id", "items"), counts.itemsets
        new = {"support": counts.itemset_support}
    else:
        names, occurrences = stored.select("rule_id", "antecedent", "consequent"), counts.both
        new = {measure: counts.measure(measure) for measure in ("support", "confidence", "lift")}
    columns = []
    for measure, values in new.items():
        columns.append(stored[measure].alias(f"stored_{measure}"))
        columns.append(pl.Series(f"new_{measure}", values, nan_to_null=True))
    return names.with_columns(
        *columns,
        pl.Series("new_count", occurrences),
        pl.Series("holds", (occurrences > 0) & _meets_thresholds(model, counts)),
        pl.Series("p_value", np.exp(log_ps)),
        pl.Series("confirmed", holm(log_ps, alpha)),
        *changed_columns(model, counts, alpha, of_itemsets=is_of_itemsets(model)),
    )


def lowered_thresholds(model: AssociationModel, counts: Counts) -> dict[str, Any]:
    """For each threshold that the model's own numbers break, as SPSS's do, the least of those numbers.

    Otherwise rules would fail to hold in the very data that they were mined from.
    """
    broken = [threshold.measure for threshold in thresholds(model, counts) if threshold.never_met]
    return {THRESHOLDS[measure]: model.observed_minimum(measure) for measure in broken}


def _meets_thresholds(model: AssociationModel, counts: Counts) -> Mask:
    if lowered := lowered_thresholds(model, counts):
        model = replace(model, **lowered)
    meets = np.ones(len(model.rows), bool)
    for threshold in thresholds(model, counts):
        meets &= ~threshold.below
    return meets
