"""What must hold before a model is written: numbers in range, ids unique, fields known."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ..findings import Place, Report, RowFindings, Severity
from ..int_sets import Floats
from ..measures import MEASURES, RANGES
from ..precision import NOISE
from ..wording import plural
from .association_model import ATTRIBUTES, THRESHOLDS, AssociationModel
from .provenance import place_of

RECOMPUTE = "fill recomputes it from the data"


def about(
    model: AssociationModel, severity: Severity, code: str, message: str, hint: str | None, **details: object
) -> RowFindings:
    """A finding about the model as a whole."""
    return RowFindings.once(lambda: place_of(model), severity, code, message, hint, **details)


def antecedent_support(model: AssociationModel, weak: int) -> RowFindings:
    message = (
        f"minimumSupport {model.minimum_support:.15g} is met by every antecedent, as SPSS means it, "
        f"but not by {weak:,} of {plural(len(model.rules), 'rule')}, as PMML does"
    )
    return about(model, "warning", "antecedent-support", message, "fill lowers it to the least support")


def broken_invariants(model: AssociationModel) -> Report:
    return Report([*out_of_range(model), *broken_references(model)])


def missing_numbers(model: AssociationModel) -> Report:
    """The numbers that PMML requires and the model lacks."""
    hint = "it cannot be made up: give the data, from which fill computes it"

    def missing(name: str) -> RowFindings:
        rows = model.rules.table[name].is_null().arg_true()
        return RowFindings(
            "error",
            "missing-number",
            rows,
            lambda row: f"{model.rules.label(row)} has no {name}",
            model.rules.place,
            hint,
        )

    required = ("number_of_transactions", *THRESHOLDS.values())
    lacking = [ATTRIBUTES[name][0] for name in required if getattr(model, name) is None]
    own = (about(model, "error", "missing-number", f"the model has no {name}", hint) for name in lacking)
    return Report([*own, *map(missing, THRESHOLDS)])


def out_of_range(model: AssociationModel) -> Iterator[RowFindings]:
    def outside(
        name: str,
        values: Floats,
        bounds: tuple[float, float],
        label: Callable[[int], str],
        place: Callable[[int], Place],
    ) -> RowFindings:
        low, high = bounds
        allowed = f"at least {low:g}" if high == np.inf else f"between {low:g} and {high:g}"
        return RowFindings(
            "error",
            "out-of-range",
            np.flatnonzero((values < low - NOISE) | (values > high + NOISE)),
            lambda row: f"{label(row)} has {name} {values[row]:.15g}, which must be {allowed}",
            place,
            RECOMPUTE,
        )

    for field, (name, kind) in ATTRIBUTES.items():
        if kind in (int, float):
            bounds = (0.0, 1.0 if field in THRESHOLDS.values() else np.inf)
            value = np.array([getattr(model, field)], np.float64)
            yield outside(name, value, bounds, lambda _: "the model", lambda _: place_of(model))
    itemsets, rules = model.itemsets, model.rules
    yield outside(
        "support", itemsets.numbers("support"), RANGES["support"], itemsets.label, model.itemsets.place
    )
    for name in MEASURES:
        yield outside(name, rules.numbers(name), RANGES[name], rules.label, model.rules.place)


def broken_references(model: AssociationModel) -> Iterator[RowFindings]:
    rules = model.rules
    if rules.table["id"].count() and rules.ids.n_unique() < len(rules):
        yield RowFindings(
            "error",
            "duplicate-rule-id",
            (~rules.ids.is_first_distinct()).arg_true(),
            lambda row: f"{rules.label(row)} has the id of an earlier rule",
            model.rules.place,
            "consumers return rules by id, so give each its own",
        )
    names = {field.name for field in model.fields}
    yield RowFindings(
        "error",
        "unknown-field",
        [row for row, item in enumerate(model.items) if item.field is not None and item.field not in names],
        lambda row: f"item {model.items[row].value!r} names an undefined field, {model.items[row].field!r}",
        model.itemsets.item_place,
        "add the field, or correct its name",
    )
