"""The findings on an evaluation: the gates that it fails, and what its reader should beware of."""

from __future__ import annotations

from collections.abc import Iterator

from ..counting.model_counts import Counts
from ..counting.recounted_measures import recount_measures
from ..finding_codes.evaluation import (
    BELOW_BASELINE,
    HIT_RATE_TOO_LOW,
    NOT_NEW_DATA,
    THRESHOLD_NOT_APPLIED,
    TOO_FEW_HOLD,
)
from ..findings import Finding
from ..model import AssociationModel
from ..model.attributes import ATTRIBUTES
from ..wording import plural
from .result import Evaluation
from .rule_results import lowered_thresholds


def failed_gates(
    result: Evaluation, min_holding: float | None, min_hit_rate: float | None
) -> Iterator[Finding]:
    """A gate that has nothing to measure fails."""
    share = result.holding / max(len(result.rules), 1)
    if min_holding is not None and share < min_holding:
        found = f"{result.holding:,} of {plural(len(result.rules), result.noun)} hold ({_percent(share)})"
        message = f"{found}, and at least {_percent(min_holding)} must"
        yield TOO_FEW_HOLD.finding(message, share=share, minimum=min_holding)
    if min_hit_rate is not None and (result.hit_rate or 0) < min_hit_rate:
        found = "unknown" if result.hit_rate is None else _percent(result.hit_rate)
        message = f"the hit rate is {found}, and must be at least {_percent(min_hit_rate)}"
        yield HIT_RATE_TOO_LOW.finding(message, share=result.hit_rate, minimum=min_hit_rate)


def cautions(result: Evaluation, model: AssociationModel, counts: Counts) -> Iterator[Finding]:
    if _is_training_data(model, counts):
        yield NOT_NEW_DATA.finding(
            "this looks like the data that the model was mined from, so the results are too good"
        )
    for attribute, least in lowered_thresholds(model, counts).items():
        declared = f"{ATTRIBUTES[attribute][0]} {getattr(model, attribute):.6g}"
        instead = f"the least of them, {least:.6g}, decides what holds"
        yield THRESHOLD_NOT_APPLIED.finding(f"the model's own numbers break its {declared}, so {instead}")
    if result.scores and result.scores["hit_rate"].gain.high < 0:
        yield BELOW_BASELINE.finding("listing the best sellers finds more hidden items than the rules do")


def _is_training_data(model: AssociationModel, counts: Counts) -> bool:
    """Whether the data has the size that the model states, and gives every number that it stores."""
    if model.number_of_transactions != counts.n:
        return False
    stored = [measure for measure in recount_measures(model, counts, None) if measure.stored_count]
    return bool(stored) and not any(measure.wrong.any() for measure in stored)


def _percent(share: float) -> str:
    return f"{share * 100:.4g}%"
