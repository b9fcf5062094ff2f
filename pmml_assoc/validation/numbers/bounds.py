"""All that can be said about a model's numbers without its data."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...findings import Report, RowFindings
from ...model import AssociationModel
from ...model.association_model import ATTRIBUTES, THRESHOLDS
from ...model.invariants import RECOMPUTE, about, antecedent_support, out_of_range
from ...model.printed_numbers import attribute_precision
from ...wording import plural
from .consistency import Supports, stored
from .distinct_itemsets import Family
from .vendor_quirks import recognise


def number_findings(model: AssociationModel, family: Family | None = None) -> Report:
    """Numbers that are out of range, or that cannot all be true within the digits printed."""
    known_faults, mended = recognise(model)
    supports = Supports(family if family is not None and mended is model else Family(mended))
    return Report(
        [
            known_faults,
            *out_of_range(mended),
            supports.findings,
            *_thresholds(supports),
            *_basket_sizes(supports),
        ]
    )


def _thresholds(supports: Supports) -> Iterator[RowFindings]:
    model = supports.model
    rows = model.rows

    def check(measure: str, attribute: str) -> Iterator[RowFindings]:
        value, values, name = getattr(model, attribute), rows.numbers(measure), ATTRIBUTES[attribute][0]
        if value is None or value > 1 or not (values < value).any():
            return
        least = value - float(attribute_precision(model, attribute).slack(value))
        weak = np.flatnonzero(stored(rows, measure).high < least)
        coverage = supports.known[supports.family.antecedent]
        # An antecedent whose claims clash has no span, and has been reported.
        is_met = (coverage.high >= least).any() and not (coverage.high < least).any()
        if len(weak) and model.rules and measure == "support" and is_met:
            yield antecedent_support(model, len(weak))
            return
        yield RowFindings(
            "error",
            "below-threshold",
            weak,
            lambda row: f"{rows.label(row)} has {measure} {values[row]:.15g}, below {name} {value:.15g}",
            model.rows.place,
            f"lower {name}, or remove what falls below it",
        )

    for measure, attribute in THRESHOLDS.items():
        if measure in rows.table.columns:
            yield from check(measure, attribute)


def _basket_sizes(supports: Supports) -> Iterator[RowFindings]:
    model, family = supports.model, supports.family
    largest, mean = model.max_number_of_items_per_transaction, model.avg_number_of_items_per_transaction
    if largest is None or largest < 0:
        return
    if mean is not None and mean > largest:
        message = f"avgNumberOfItemsPerTA is {mean:.15g}, above maxNumberOfItemsPerTA {largest:,}"
        yield about(model, "error", "basket-size", message, RECOMPUTE)
    sizes = np.where(supports.known.low > 0, family.sets.sizes, 0)
    if int(sizes.max(initial=0)) > largest:
        longest = int(sizes.argmax())
        message = (
            f"maxNumberOfItemsPerTA is {largest:,}, "
            f"but some transaction holds {plural(int(sizes[longest]), 'item')}: {family.text(longest)}"
        )
        yield about(model, "error", "basket-size", message, RECOMPUTE)
