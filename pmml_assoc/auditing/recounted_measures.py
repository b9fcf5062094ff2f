"""Each measure that a model stores, beside its recount, and where the two disagree."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..counting.model_counts import Counts
from ..int_sets import Floats, Mask
from ..measures import MEASURES
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.printed_numbers import column_precision
from ..precision import NOISE, identical


@dataclass(frozen=True)
class RecountedMeasure:
    """One measure of all the rules, or the support of all the itemsets."""

    name: str
    rows: RuleColumns | ItemSetColumns
    exact: Floats
    """What the data gives, with NaN where it leaves the measure undefined."""
    wrong: Mask
    """Which rows store a number that disagrees with the exact one."""

    @property
    def of_rules(self) -> bool:
        return isinstance(self.rows, RuleColumns)

    @property
    def title(self) -> str:
        return self.name if self.of_rules else "itemset support"

    @property
    def stored(self) -> Floats:
        return self.rows.numbers(self.name)

    @property
    def stored_count(self) -> int:
        """How many of the rows store this measure."""
        return self.rows.table[self.name].count()


def recount_measures(
    model: AssociationModel, counts: Counts, tolerance: float | None
) -> list[RecountedMeasure]:
    """The five measures of the rules, and then the support of the itemsets."""

    def recounted(name: str, rows: RuleColumns | ItemSetColumns, exact: Floats) -> RecountedMeasure:
        return RecountedMeasure(name, rows, exact, _wrong_rows(name, rows, exact, tolerance))

    of_rules = [recounted(name, model.rules, counts.measure(name)) for name in MEASURES]
    return [*of_rules, recounted("support", model.itemsets, counts.itemset_support)]


def _wrong_rows(
    name: str, rows: RuleColumns | ItemSetColumns, exact: Floats, tolerance: float | None
) -> Mask:
    stored = rows.numbers(name)
    wrong: Mask = ~np.isnan(stored) & ~identical(stored, exact)
    if tolerance is not None:
        wrong &= ~within_tolerance(stored, exact, tolerance)
    elif wrong.any():  # the printed digits are costly to look at, and mostly nothing needs excusing
        wrong &= ~column_precision(rows, name).agrees(stored, exact)
    if name == "support":  # 0 says "never", which is no rounding of "seldom"
        wrong |= (stored == 0) & (exact > 0)
    return wrong


def within_tolerance(stored: Floats | float, exact: Floats | float, tolerance: float) -> Mask:
    return np.less_equal(np.abs(stored - exact), tolerance + NOISE)
