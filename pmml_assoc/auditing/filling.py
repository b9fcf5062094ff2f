"""A model with every number recomputed from data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ..counting.model_counts import Counts
from ..data.loading import Data
from ..errors import ModelError, require_choice
from ..findings import Finding, Report, RowFindings
from ..int_sets import Mask
from ..measures import MEASURES
from ..model import AssociationModel, portable_outputs
from ..model.association_model import ATTRIBUTES, THRESHOLDS
from ..model.selection import keep
from ..pmml.reading.document import ModelLike, as_model
from ..precision import identical
from ..wording import first_few, plural
from .thresholds import thresholds

Weak = Literal["error", "drop", "keep"]


def fill(
    model: ModelLike, data: Data, *, weak: Weak = "error", name: str | None = None, **reading: Any
) -> AssociationModel:
    """A new model whose numbers are those of the data. Its `changes` say what was added and changed.

    `weak` says what becomes of rules that the data puts below the model's thresholds: an "error" that
    names them, "drop" them, or "keep" them and lower the thresholds. `name` picks among a file's models, and
    `reading` is as for `read_transactions`.
    """
    require_choice("weak", weak, ("error", "drop", "keep"))
    model = as_model(model, name)
    return filled_from(model, Counts.of(model, data, **reading), weak)


def filled_from(model: AssociationModel, counts: Counts, weak: Weak) -> AssociationModel:
    dropped = _weak_rows(model, counts, weak)
    itemsets = model.itemsets.with_columns(support=counts.itemset_support)
    rules = model.rules.with_columns(**{name: counts.measure(name) for name in MEASURES})
    filled = replace(
        model,
        rules=replace(rules, itemsets=itemsets),
        itemsets=itemsets,
        # What was wrong with the file's numbers no longer is.
        origin=model.origin and replace(model.origin, attributes={}, findings=Report()),
        changes=tuple(change for change in model.changes if change.code != "number-dropped"),
        **counts.attributes,
    )
    kept, filled = _without(model, dropped), _without(filled, dropped)
    notes = [counts.summary, *counts.findings, *_changed_measures(kept, filled)]
    if dropped.any():
        rows = model.rows
        names = first_few(np.flatnonzero(dropped), rows.label)
        what = plural(int(dropped.sum()), "weak rule" if model.rules else "weak itemset")
        notes.append(Finding("warning", "weak-dropped", f"dropped {what}: {names}"))
    filled = replace(filled, **_bounds(filled))
    notes += _changed_attributes(model, filled)
    return with_output(replace(filled, changes=(*filled.changes, *notes)))


def with_output(model: AssociationModel) -> AssociationModel:
    """The model, given the portable Output if it has none: without one, consumers return nothing."""
    if model.outputs:
        return model
    added = Finding("note", "output-supplied", "added an Output with the three best rules by confidence")
    return replace(model, outputs=portable_outputs(), changes=(*model.changes, added))


def _weak_rows(model: AssociationModel, counts: Counts, weak: Weak) -> Mask:
    """The rows to drop. Raises if there are weak ones and they may not be."""
    binding = [threshold for threshold in thresholds(model, counts) if not threshold.never_met]
    # PMML requires a confidence, and there is none where the antecedent never occurs.
    undefined = counts.antecedent == 0 if model.rules else np.zeros(len(model.itemsets), bool)
    rows: Mask = np.any([undefined, *(threshold.below for threshold in binding if weak != "keep")], axis=0)
    if weak == "drop" or not rows.any():
        return rows
    unseen = RowFindings(
        "error",
        "undefined-confidence",
        np.flatnonzero(undefined),
        lambda row: f"{model.rules.label(row)} has no confidence: its antecedent is not in the data",
        model.rules.place,
    )
    below = [threshold.findings("error", "below-threshold", None) for threshold in binding if weak != "keep"]
    what = plural(int(rows.sum()), "rule" if model.rules else "itemset")
    advice = "" if undefined.any() else ", and --weak keep lowers the thresholds"
    raise ModelError(
        f"the data does not bear out {what}; --weak drop (weak='drop') removes them{advice}",
        Report([*below, unseen, counts.findings]),
    )


def _without(model: AssociationModel, dropped: Mask) -> AssociationModel:
    """Itemsets that only the dropped rules needed go with them."""
    if not dropped.any():
        return model
    if not model.rules:
        return keep(model, itemsets=np.flatnonzero(~dropped))
    used = np.concatenate([model.rules.antecedents, model.rules.consequents])
    return keep(model, np.flatnonzero(~dropped), np.setdiff1d(np.arange(len(model.itemsets)), used))


def _bounds(model: AssociationModel) -> dict[str, Any]:
    """Thresholds and a length limit that the model's rows meet."""
    bounds: dict[str, Any] = {}
    rows = model.rows
    for measure, attribute in THRESHOLDS.items():
        value, least = getattr(model, attribute), model.observed_minimum(measure)
        if not 0 <= value <= 1 or (rows and measure in rows.table.columns and least < value):
            bounds[attribute] = least
    if model.length_limit is not None:
        bounds["length_limit"] = max(model.length_limit, int(model.rows.sets.sizes.max(initial=0)))
    return bounds


def _changed_measures(old: AssociationModel, new: AssociationModel) -> Iterator[Finding]:
    pairs: list[tuple[str, str, Any, Any]] = [(name, "rule", old.rules, new.rules) for name in MEASURES]
    for name, noun, before, after in [*pairs, ("support", "itemset", old.itemsets, new.itemsets)]:
        was, now = before.numbers(name), after.numbers(name)
        had, has = ~np.isnan(was), ~np.isnan(now)
        for code, verb, rows in (
            ("measure-added", "added {} to {}", has & ~had),
            ("measure-changed", "changed {} on {}", had & has & ~identical(was, now)),
            ("measure-undefined", "left out {} on {}, where the data leaves it undefined", ~has),
        ):
            if count := int(rows.sum()):
                yield Finding(
                    "note",
                    code,
                    verb.format(name, plural(count, noun)),
                    details={"measure": name, "count": count},
                )


def _changed_attributes(old: AssociationModel, new: AssociationModel) -> Iterator[Finding]:
    for attribute, (name, _) in ATTRIBUTES.items():
        attribute = "number_of_items" if name == "numberOfItems" else attribute
        was, now = getattr(old, attribute), getattr(new, attribute)
        if was is None and now is not None:
            yield Finding("note", "attribute-added", f"set {name} to {now:.15g}")
        elif was == now or identical(was, now):
            continue
        elif attribute in THRESHOLDS.values() and now < was:
            yield Finding("warning", "threshold-lowered", f"lowered {name} from {was:.15g} to {now:.15g}")
        else:
            yield Finding("note", "attribute-updated", f"changed {name} from {was:.15g} to {now:.15g}")
