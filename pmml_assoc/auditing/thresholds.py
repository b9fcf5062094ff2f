"""Which rules, or itemsets in a model without rules, the data puts below one of the model's thresholds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..counting.model_counts import Counts
from ..findings import Place, RowFindings, Severity
from ..int_sets import Floats, Mask
from ..model import AssociationModel
from ..model.association_model import ATTRIBUTES, THRESHOLDS
from ..model.printed_numbers import attribute_precision, column_precision
from ..precision import NOISE


@dataclass(frozen=True)
class Threshold:
    measure: str
    value: float
    slack: float
    """How far below `value` a number may lie and still print as it."""
    stored: Floats
    exact: Floats
    unchanged: Mask
    """Where the data bears out the stored number."""
    label: Callable[[int], str]
    place: Callable[[int], Place]

    @property
    def name(self) -> str:
        return ATTRIBUTES[THRESHOLDS[self.measure]][0]

    @property
    def below(self) -> Mask:
        """Rounding excuses a number only on the data that it was printed from."""
        return self.exact < self.value - np.where(self.unchanged, self.slack, NOISE)

    @property
    def never_met(self) -> bool:
        """Whether the model's own numbers break it. A stored 0 is a producer's way of not saying."""
        broken = (self.stored > 0) & (self.stored < self.value - self.slack)
        return bool(broken.any()) or not 0 <= self.value <= 1

    def findings(self, severity: Severity, code: str, hint: str | None) -> RowFindings:
        return RowFindings(
            severity,
            code,
            np.flatnonzero(self.below),
            lambda row: (
                f"{self.label(row)} has {self.measure} {self.exact[row]:.6g} in the data, "
                f"below {self.name} {self.value:.15g}"
            ),
            self.place,
            hint,
            lambda row: {
                "measure": self.measure,
                "threshold": self.value,
                "recomputed": float(self.exact[row]),
            },
        )


def thresholds(model: AssociationModel, counts: Counts) -> Iterator[Threshold]:
    rows = model.rows
    same_size = model.number_of_transactions in (counts.n, 0, None)
    for measure, attribute in THRESHOLDS.items():
        value = getattr(model, attribute)
        if value is None or measure not in rows.table.columns:
            continue
        stored = rows.numbers(measure)
        exact = counts.measure(measure) if model.rules else counts.itemset_support
        # Only numbers under the threshold need their digits looked at, and mostly there are none.
        doubtful = (exact < value).any() or (stored < value).any()
        slack = float(attribute_precision(model, attribute).slack(value)) if doubtful else 0.0
        unchanged = (
            column_precision(rows, measure).agrees(stored, exact) & same_size
            if doubtful
            else np.zeros(len(rows), bool)
        )
        yield Threshold(measure, value, slack, stored, exact, unchanged, rows.label, model.rows.place)
