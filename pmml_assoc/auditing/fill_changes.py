"""The notes that say what `fill` added to a model and what it changed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..finding_codes.auditing import MEASURE_ADDED, MEASURE_CHANGED, MEASURE_UNDEFINED, THRESHOLD_LOWERED
from ..finding_codes.writing import ATTRIBUTE_ADDED, ATTRIBUTE_UPDATED
from ..findings import Finding
from ..int_sets import Floats
from ..measures import MEASURES
from ..model import AssociationModel
from ..model.attributes import ATTRIBUTES, THRESHOLDS
from ..precision import identical
from ..wording import plural


def measure_changes(old: AssociationModel, new: AssociationModel) -> Iterator[Finding]:
    """For two models that have the same rules and itemsets, in the same order."""
    for name in MEASURES:
        yield from _changes_of(name, "rule", old.rules.numbers(name), new.rules.numbers(name))
    yield from _changes_of(
        "support", "itemset", old.itemsets.numbers("support"), new.itemsets.numbers("support")
    )


def _changes_of(measure: str, noun: str, was: Floats, now: Floats) -> Iterator[Finding]:
    had_value, has_value = ~np.isnan(was), ~np.isnan(now)
    added = int((has_value & ~had_value).sum())
    changed = int((had_value & has_value & ~identical(was, now)).sum())
    undefined = int((~has_value).sum())
    if added:
        message = f"added {measure} to {plural(added, noun)}"
        yield MEASURE_ADDED.finding(message, measure=measure, count=added)
    if changed:
        message = f"changed {measure} on {plural(changed, noun)}"
        yield MEASURE_CHANGED.finding(message, measure=measure, count=changed)
    if undefined:
        message = f"left out {measure} on {plural(undefined, noun)}, where the data leaves it undefined"
        yield MEASURE_UNDEFINED.finding(message, measure=measure, count=undefined)


def attribute_changes(old: AssociationModel, new: AssociationModel) -> Iterator[Finding]:
    for attribute, (name, _) in ATTRIBUTES.items():
        was, now = _as_written(old, attribute), _as_written(new, attribute)
        if was == now:
            continue
        if was is None:
            yield ATTRIBUTE_ADDED.finding(f"set {name} to {now:.15g}")
        elif identical(was, now):
            continue
        elif attribute in THRESHOLDS.values() and now < was:
            yield THRESHOLD_LOWERED.finding(f"lowered {name} from {was:.15g} to {now:.15g}")
        else:
            yield ATTRIBUTE_UPDATED.finding(f"changed {name} from {was:.15g} to {now:.15g}")


def _as_written(model: AssociationModel, attribute: str) -> Any:
    """numberOfItems is always written. It counts the model's items if the data's are unknown."""
    return model.number_of_items if attribute == "number_of_data_items" else getattr(model, attribute)
