"""Every stored number of a model against its recount."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..counting.model_counts import Counts
from ..findings import Finding, Place, Report, RowFindings
from ..int_sets import Floats, Mask
from ..measures import MEASURES, measure
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.association_model import ATTRIBUTES
from ..model.invariants import about, antecedent_support
from ..model.printed_numbers import attribute_precision, column_precision
from ..precision import NOISE, identical
from ..wording import plural
from .thresholds import thresholds

REFILL = "fill recomputes every number from the data"


@dataclass(frozen=True)
class Column:
    """One measure of all the rules, or the support of all the itemsets."""

    name: str
    rows: RuleColumns | ItemSetColumns
    exact: Floats
    wrong: Mask
    counts: Counts
    place: Callable[[int], Place]

    @property
    def title(self) -> str:
        return self.name if isinstance(self.rows, RuleColumns) else "itemset support"

    @property
    def stored(self) -> Floats:
        return self.rows.numbers(self.name)

    def behind(self, row: int) -> dict[str, int]:
        counts = self.counts
        if isinstance(self.rows, ItemSetColumns):
            return {"count": int(counts.itemsets[row]), "n": counts.n}
        sides = {
            "antecedent_count": int(counts.antecedent[row]),
            "consequent_count": int(counts.consequent[row]),
        }
        return {"count": int(counts.both[row]), **sides, "n": counts.n}


def columns(model: AssociationModel, counts: Counts, tolerance: float | None = None) -> Iterator[Column]:
    def column(
        name: str, rows: RuleColumns | ItemSetColumns, exact: Floats, place: Callable[[int], Place]
    ) -> Column:
        stored = rows.numbers(name)
        wrong = ~np.isnan(stored) & ~identical(stored, exact)
        if wrong.any() and tolerance is None:
            wrong &= ~column_precision(rows, name).agrees(stored, exact)
        elif tolerance is not None:
            wrong &= ~(np.abs(stored - exact) <= tolerance + NOISE)
        if name == "support":
            wrong |= (stored == 0) & (exact > 0)
        return Column(name, rows, exact, wrong, counts, place)

    for name in MEASURES:
        yield column(name, model.rules, counts.measure(name), model.rules.place)
    yield column("support", model.itemsets, counts.itemset_support, model.itemsets.place)


def compare(model: AssociationModel, counts: Counts, tolerance: float | None = None) -> Report:
    measured = list(columns(model, counts, tolerance))
    return Report(
        [
            *_transaction_count(model, counts),
            counts.findings,
            *_attributes(model, counts, tolerance),
            *map(_disagreements, measured),
            *_thresholds(model, counts),
            *(finding for column in measured if tolerance is None for finding in _coarseness(model, column)),
            *_proof(model, counts, measured, tolerance),
        ]
    )


def _transaction_count(model: AssociationModel, counts: Counts) -> Iterator[RowFindings]:
    stored, n = model.number_of_transactions, counts.n
    details = {"attribute": "numberOfTransactions", "stored": stored, "recomputed": n}
    if stored == 0:
        message = f"numberOfTransactions is 0, but the data has {n:,}"
        yield about(model, "error", "wrong-attribute", message, REFILL, **details)
    elif stored not in (None, n):
        message = f"this looks like another data set: the model has {stored:,} transactions, the data {n:,}"
        hint = (
            f"check the file and how it was read ({counts.tally.description}); to refresh the model, use fill"
        )
        yield about(model, "error", "different-data", message, hint, **details)


def _attributes(model: AssociationModel, counts: Counts, tolerance: float | None) -> Iterator[RowFindings]:
    for attribute, exact in counts.attributes.items():
        stored, (name, kind) = getattr(model, attribute), ATTRIBUTES[attribute]
        if stored in (None, exact) or attribute == "number_of_transactions":
            continue
        if kind is float and (
            attribute_precision(model, attribute).agrees(stored, exact)
            if tolerance is None
            else abs(stored - exact) <= tolerance
        ):
            continue
        message = f"{name} is {stored:.15g}, but the data gives {exact:.15g}"
        details = {"attribute": name, "stored": stored, "recomputed": exact}
        yield about(model, "error", "wrong-attribute", message, REFILL, **details)


def _disagreements(column: Column) -> RowFindings:
    stored, exact = column.stored, column.exact

    def message(row: int) -> str:
        behind = column.behind(row)
        basis = f"{behind['count']:,} of {behind['n']:,} transactions"
        if "antecedent_count" in behind:
            basis += f"; antecedent {behind['antecedent_count']:,}, consequent {behind['consequent_count']:,}"
        truth = "leaves it undefined" if np.isnan(exact[row]) else f"gives {exact[row]:.15g}"
        return (
            f"{column.rows.label(row)} has {column.name} {stored[row]:.15g}, but the data {truth} ({basis})"
        )

    def details(row: int) -> dict[str, object]:
        recomputed = None if np.isnan(exact[row]) else float(exact[row])
        return {
            "measure": column.name,
            "stored": float(stored[row]),
            "recomputed": recomputed,
            **column.behind(row),
        }

    code = f"wrong-{column.title.replace(' ', '-')}"
    rows = np.flatnonzero(column.wrong)
    is_slight = np.allclose(stored[rows], exact[rows], rtol=2.0**-22, atol=0)
    hint = f"they agree to single precision, which --tolerance can allow; {REFILL}" if is_slight else REFILL
    return RowFindings("error", code, rows, message, column.place, hint, details)


def _thresholds(model: AssociationModel, counts: Counts) -> Iterator[RowFindings]:
    for threshold in thresholds(model, counts):
        weak = int(threshold.below.sum())
        on_rules = weak and model.rules and threshold.measure == "support" and threshold.never_met
        if on_rules and (counts.measure("coverage") >= threshold.value - threshold.slack).all():
            yield antecedent_support(model, weak)
        else:
            yield threshold.findings("error", "below-threshold", "fill --weak drop or --weak keep settles it")


def _coarseness(model: AssociationModel, column: Column) -> Iterator[RowFindings]:
    """Where rounding was needed to agree, could one basket more or less have hidden in it?"""
    stored, counts = column.stored, column.counts
    rounded = ~np.isnan(stored) & ~column.wrong & ~identical(stored, column.exact)
    if not rounded.any():
        return
    one_basket: Floats | float = 1 / counts.n
    if isinstance(column.rows, RuleColumns):
        one_more = measure(column.name, counts.both + 1, counts.antecedent, counts.consequent, counts.n)
        one_basket = one_more - column.exact
    unit = column_precision(column.rows, column.name).unit(stored)
    if hidden := int((rounded & (unit > one_basket * (1 + 1e-9))).sum()):
        message = f"{column.title} has too few digits to show one basket, in {plural(hidden, 'value')}"
        yield about(
            model, "warning", "coarse-digits", message, "fill writes every digit", measure=column.title
        )


def _proof(
    model: AssociationModel, counts: Counts, measured: list[Column], tolerance: float | None
) -> Iterator[Finding]:
    checked = {column.title: column.rows.table[column.name].count() for column in measured}
    absent = {column.title: column.rows.table[column.name].null_count() for column in measured}
    if not any(checked.values()):
        yield Finding("warning", "nothing-checked", "the model stores no measure to check", hint=REFILL)
    own = {ATTRIBUTES[name][0]: getattr(model, name) is not None for name in counts.attributes}
    printed = model.origin and model.origin.attributes
    own["numberOfItems"] |= not printed or "numberOfItems" in printed  # it may count the Item elements
    for name, stated in own.items():
        (checked if stated else absent)[name] = 1

    def listed(tallies: dict[str, int]) -> str:
        named = (name if name in own else f"{name} ({count:,})" for name, count in tallies.items() if count)
        return ", ".join(named) or "nothing"

    yield counts.summary
    within = "their printed digits" if tolerance is None else f"{tolerance:g}"
    message = f"checked to within {within}: {listed(checked)}; absent: {listed(absent)}"
    yield Finding("note", "checked", message, details={"checked": checked, "absent": absent})
