"""Faults that producers are known for. Each is named once and undone, so that other faults still show."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log10

import numpy as np

from ...findings import Report, RowFindings
from ...int_sets import Floats
from ...model import AssociationModel, ItemSetColumns, RuleColumns
from ...model.association_model import THRESHOLDS
from ...model.invariants import RECOMPUTE, about
from ...model.printed_numbers import column_precision
from ...precision import PrintedPrecision
from ...wording import plural
from .consistency import Supports
from .distinct_itemsets import Family

_ESCAPE = re.compile("&(?:amp|lt|gt|quot|apos);")
# The most that a true value can be, with room for rounding: leverage never passes a quarter.
_CEILINGS = {"support": 1.01, "confidence": 1.01, "affinity": 1.01, "leverage": 0.26}


def recognise(model: AssociationModel) -> tuple[Report, AssociationModel]:
    """The known faults, and the model as it would be without them."""
    zeros, model = _without_zeros(model)
    scalings = _scalings(model)
    return Report([*zeros, *(s.finding(model) for s in scalings)]), _rescaled(model, scalings)


def double_escapes(model: AssociationModel) -> RowFindings:
    values = [item.value for item in model.items]
    return RowFindings(
        "warning",
        "double-escaped",
        [row for row, value in enumerate(values) if "&" in value and _ESCAPE.search(value)],
        lambda row: f"item {values[row]!r} looks escaped twice, as R's pmml package does it",
        model.itemsets.item_place,
        "it will match no basket that spells it plainly; write &amp; for &, not &amp;amp;",
    )


def _without_zeros(model: AssociationModel) -> tuple[list[RowFindings], AssociationModel]:
    rules = model.rules
    holds = rules.numbers("confidence") > 0
    blank = [name for name in ("support", "lift") if holds.any() and (rules.numbers(name) == 0).all()]
    occurs = holds.any() or (model.itemsets.numbers("support") > 0).any()
    no_count = model.number_of_transactions == 0 and occurs
    found = []
    if zeros := ["numberOfTransactions"] * bool(no_count) + [f"every {name}" for name in blank]:
        message = f"0 is written for {', '.join(zeros)}, which the other numbers rule out"
        message += "; Spark's exporter, JPMML-SparkML, does this" * ("support" in blank)
        found.append(
            about(model, "error", "placeholder-zero", message, "fill computes the real numbers from the data")
        )
    unknown = dict.fromkeys(blank, np.full(len(rules), np.nan))
    if "support" not in blank and (lone := holds & (rules.numbers("support") == 0)).any():
        found.append(
            RowFindings(
                "error",
                "placeholder-zero",
                np.flatnonzero(lone),
                lambda row: f"{rules.label(row)} has support 0, but a confidence above 0",
                model.rules.place,
                RECOMPUTE,
            )
        )
        unknown["support"] = np.where(lone, np.nan, rules.numbers("support"))
    if not unknown:
        return found, model
    mended = replace(rules.with_columns(**unknown), printed=rules.printed)
    return found, replace(model, rules=mended, verification=None)


@dataclass(frozen=True)
class _Scaling:
    """A column that seems to hold percentages, or counts out of `factor` transactions."""

    of_rules: bool
    measure: str
    is_count: bool
    factor: float
    is_evident: bool

    def rows(self, model: AssociationModel) -> RuleColumns | ItemSetColumns:
        return model.rules if self.of_rules else model.itemsets

    def finding(self, model: AssociationModel) -> RowFindings:
        column = self.rows(model).table[self.measure]
        what = f"the {self.measure} of {plural(column.count(), 'rule' if self.of_rules else 'itemset')}"
        form = "a count of transactions" if self.is_count else "a percentage"
        form += ", as Magnum Opus reports it" * (self.is_count and self.measure == "leverage")
        message = f"{what} looks like {form} (up to {column.max():.15g}), but PMML wants a proportion"  # type: ignore[str-bytes-safe]
        code = "count-for-proportion" if self.is_count else "percentage-for-proportion"
        return about(model, "error", code, message, f"divide by {self.factor:,.0f}, or {RECOMPUTE}")

    def digits(self, printed: PrintedPrecision) -> PrintedPrecision:
        if self.is_count and self.measure == "support":
            return PrintedPrecision(17, 17, whole=False)
        significant = max(printed.significant - self.is_count, 1)
        return PrintedPrecision(printed.decimals + int(log10(self.factor)), significant, whole=False)


def _guesses(model: AssociationModel) -> Iterator[_Scaling]:
    n, percentages = float(max(model.number_of_transactions or 0, 0)), False
    columns = [
        (True, "confidence"),
        (False, "support"),
        *((True, m) for m in ("support", "affinity", "leverage")),
    ]
    for of_rules, measure in columns:
        values: Floats = np.abs(
            (model.rules if of_rules else model.itemsets).table[measure].drop_nulls().to_numpy()
        )
        over, largest = (values > _CEILINGS[measure]).sum(), values.max(initial=0)
        # Rare rules stay under 1 per cent where their items do not.
        if not over and not (percentages and measure == "support" and len(values)):
            continue
        countable = measure == "leverage" or (measure == "support" and not (values % 1).any())
        could_count, could_percent = countable and n > 1 and largest <= n, largest <= 100
        is_evident = 2 * over > len(values) and largest > 1
        if could_percent and (percentages or not could_count):
            percentages = True
            yield _Scaling(of_rules, measure, False, 100, is_evident)
        elif could_count:
            yield _Scaling(of_rules, measure, True, n, is_evident)


def _scalings(model: AssociationModel) -> list[_Scaling]:
    """Most of a column out of range is evidence enough. Short of that, the guess must explain the rest."""
    guesses = list(_guesses(model))
    accepted = [guess for guess in guesses if guess.is_evident]
    doubtful = [guess for guess in guesses if not guess.is_evident]

    def contradictions(scalings: list[_Scaling]) -> int:
        return Supports(Family(_rescaled(model, scalings))).findings.count("error")

    if doubtful:
        trials = [accepted, *([*accepted, guess] for guess in doubtful), *[guesses] * (len(doubtful) > 1)]
        return min(trials, key=contradictions)
    return accepted


def _rescaled(model: AssociationModel, scalings: list[_Scaling]) -> AssociationModel:
    for scaling in scalings:
        rows, measure = scaling.rows(model), scaling.measure
        printed = {**rows.printed, measure: scaling.digits(column_precision(rows, measure))}
        rows = replace(
            rows.with_columns(**{measure: rows.numbers(measure) / scaling.factor}), printed=printed
        )
        rules = rows if isinstance(rows, RuleColumns) else replace(model.rules, itemsets=rows)
        bounded = measure in THRESHOLDS and scaling.of_rules == bool(rules)
        threshold = getattr(model, THRESHOLDS[measure]) if bounded else None
        least = rows.table[measure].min()
        # The threshold may or may not be in the same unit.
        rescale = threshold is not None and (threshold > 1 or threshold > least)
        changed = {THRESHOLDS[measure]: threshold / scaling.factor} if threshold and rescale else {}
        model = replace(model, rules=rules, itemsets=rules.itemsets, verification=None, **changed)
    return model
