"""`diff`: how two models differ in meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ..findings import Finding, Place, Report, RowFindings
from ..int_sets import Floats, Ints, Mask
from ..measures import MEASURES
from ..model import AssociationModel, ItemSetColumns, OutputField, RuleColumns
from ..model.association_model import ATTRIBUTES
from ..model.implied_measures import implied_measure
from ..model.printed_numbers import attribute_precision, column_precision
from ..model.provenance import place_of
from ..pmml.field_expressions import definitions
from ..pmml.reading.document import ModelLike, as_model
from ..precision import PrintedPrecision, identical
from ..wording import first_few, plural
from .pairing import Pairs, pair

LINES_UP_TO = 20_000
"""Finding lines takes as long as reading a file, so with more rules and itemsets only the file is named."""
_RANKED_VALUES = ("values", "ordinal")


class Differences(Report):
    """A report whose errors are differences."""

    @property
    def verdict(self) -> str:
        return "no differences" if self.ok else plural(self.count("error"), "difference")


def diff(old: ModelLike, new: ModelLike, *, name: str | None = None) -> Report:
    """What changed from one model to the other. The report is true if nothing did.

    Ids do not count, nor rounding, nor order unless it decides a tie. `name` picks among each file's models.
    """
    old, new = _read(old, name), _read(new, name)
    items, itemsets, rules = pair(old, new)
    changed = {name: _changed_rows(name, old.rules, new.rules, rules) for name in MEASURES}
    return Differences(
        [
            *_unreadable(old),
            *_unreadable(new),
            *_attributes(old, new),
            *_declarations(old, new),
            *_items(old, new, items),
            *_itemsets(old, new, itemsets),
            _presence("rule-removed", old, old.rules, rules.removed),
            _presence("rule-added", new, new.rules, rules.added),
            *(_numbers(name, old.rules, new, rules, changed[name]) for name in MEASURES),
            *(_ties(name, old, new, rules, ~changed[name]) for name in _rank_bases(old, new)),
        ]
    )


def _read(source: ModelLike, name: str | None) -> AssociationModel:
    model = as_model(source, name)
    origin = model.origin
    if origin is None or len(model.rules) + len(model.itemsets) <= LINES_UP_TO:
        return model

    def file_only(tag: str | None, number: int | None) -> Place:
        return origin.place(tag, None)

    itemsets = replace(model.itemsets, locate=file_only)
    rules = replace(model.rules, itemsets=itemsets, locate=file_only)
    return replace(model, rules=rules, itemsets=itemsets, origin=replace(origin, place=file_only))


def _unreadable(model: AssociationModel) -> Iterator[Finding | RowFindings]:
    for part in model.file_findings.only("bad-number").parts:
        yield replace(part, severity="warning", hint="it is compared as if it were absent")


def _changed(
    old: Floats, new: Floats, digits: Callable[[], tuple[PrintedPrecision, PrintedPrecision]]
) -> Mask:
    """Where neither number is the other one rounded. Mostly they are equal, and need no `digits`."""
    changed: Mask = ~identical(old, new) & ~(np.isnan(old) & np.isnan(new))
    if changed.any():
        old_digits, new_digits = digits()
        changed &= ~old_digits.agrees(old, new) & ~new_digits.agrees(new, old)
    return changed


def _changed_rows(
    name: str, old: RuleColumns | ItemSetColumns, new: RuleColumns | ItemSetColumns, pairs: Pairs
) -> Mask:
    was, now = old.numbers(name)[pairs.old], new.numbers(name)[pairs.new]
    changed = _changed(was, now, lambda: (column_precision(old, name), column_precision(new, name)))
    # As in verify, no rounding turns "never" into "seldom".
    return changed | ((was == 0) != (now == 0)) if name == "support" else changed


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "none" if value is None else f"{value:.15g}" if isinstance(value, float) else repr(value)


def _change(what: str, was: Any, now: Any) -> str:
    if isinstance(was, tuple) and set(was) != set(now):
        moves = {"gained": sorted(set(now) - set(was)), "lost": sorted(set(was) - set(now))}
        return f"{what} " + "; ".join(
            f"{verb} {first_few(values, repr)}" for verb, values in moves.items() if values
        )
    return f"{what} changed from {_spelt(was)} to {_spelt(now)}"


def _attributes(old: AssociationModel, new: AssociationModel) -> Iterator[RowFindings]:
    def differs(attribute: str, was: Any, now: Any) -> bool:
        if ATTRIBUTES[attribute][1] is not float or None in (was, now):
            return bool(was != now)
        numbers = np.array([was]), np.array([now])
        return bool(
            _changed(
                *numbers, lambda: (attribute_precision(old, attribute), attribute_precision(new, attribute))
            ).any()
        )

    values = {attribute: (getattr(old, attribute), getattr(new, attribute)) for attribute in ATTRIBUTES}
    if any(values["number_of_data_items"]):  # otherwise it only counts the items, which are compared anyway
        values["number_of_data_items"] = old.number_of_items, new.number_of_items
    yield RowFindings(
        "error",
        "attribute-changed",
        [
            (ATTRIBUTES[attribute][0], *both)
            for attribute, both in values.items()
            if differs(attribute, *both)
        ],
        lambda change: _change(*change),
        lambda _: place_of(new),
        details=lambda change: dict(zip(("attribute", "old", "new"), change, strict=True)),
    )


def _declarations(old: AssociationModel, new: AssociationModel) -> Iterator[Finding]:
    before, after = _declared(old), _declared(new)
    for part in before | after:
        kind, name = part
        if part not in before or part not in after:
            verb = "removed" if part in before else "added"
            yield Finding("error", f"{kind}-{verb}", f"{verb} {kind} {name!r}", details={kind: name})
            continue
        for attribute, now in after[part].items():
            was = before[part][attribute]
            in_order = attribute == "expression" or (attribute, after[part].get("optype")) == _RANKED_VALUES
            if was != now if in_order or not isinstance(was, tuple) else set(was) != set(now):
                message = f"{kind} {name!r}: {_change(attribute.replace('_', ' '), was, now)}"
                details = {kind: name, "attribute": attribute, "old": was, "new": now}
                yield Finding("error", f"{kind}-changed", message, details=details)


def _declared(model: AssociationModel) -> dict[tuple[str, str], dict[str, Any]]:
    more = definitions(model)
    return {
        (kind, part.name): asdict(part) | more[kind, part.name]
        for kind, parts in (("field", model.fields), ("output", model.outputs))
        for part in parts
    }


def _items(old: AssociationModel, new: AssociationModel, pairs: Pairs) -> Iterator[RowFindings]:
    def named(model: AssociationModel, row: int) -> str:
        item = model.items[row]
        return f"item {item.value!r}" + (f" of field {item.field!r}" if item.field else "")

    def presence(verb: str, model: AssociationModel, rows: Ints) -> RowFindings:
        return RowFindings(
            "error",
            f"item-{verb}",
            rows,
            lambda row: f"{verb} {named(model, row)}",
            model.itemsets.item_place,
            details=lambda row: {"item": model.items[row].value},
        )

    changes: list[dict[str, Any]] = [
        {"row": row, "item": new.items[row].value, "attribute": attribute, "old": was, "new": now}
        for partner, row in zip(pairs.old.tolist(), pairs.new.tolist(), strict=True)
        for attribute in ("value", "mapped_value", "weight")
        if (was := getattr(old.items[partner], attribute)) != (now := getattr(new.items[row], attribute))
    ]
    yield presence("removed", old, pairs.removed)
    yield presence("added", new, pairs.added)
    yield RowFindings(
        "error",
        "item-changed",
        changes,
        lambda c: f"{named(new, c['row'])}: {_change(c['attribute'].replace('_', ' '), c['old'], c['new'])}",
        lambda change: new.itemsets.item_place(change["row"]),
        details=lambda change: {key: value for key, value in change.items() if key != "row"},
    )


def _itemsets(old: AssociationModel, new: AssociationModel, pairs: Pairs) -> Iterator[RowFindings]:
    for code, model, rows, paired in (
        ("itemset-removed", old, pairs.removed, pairs.old),
        ("itemset-added", new, pairs.added, pairs.new),
    ):
        # A side comes and goes with its rule, and a second copy of an itemset says nothing new.
        rows = rows[~np.isin(rows, [model.rules.antecedents, model.rules.consequents])]
        if len(rows):
            labels = model.itemsets.sets.labels()
            rows = rows[~np.isin(labels[rows], labels[paired])]
        yield _presence(code, model, model.itemsets, rows)
    changed = _changed_rows("support", old.itemsets, new.itemsets, pairs)
    yield _numbers("support", old.itemsets, new, pairs, changed)


def _identity(rows: RuleColumns | ItemSetColumns, row: int) -> dict[str, list[str]]:
    if isinstance(rows, ItemSetColumns):
        return {"items": [rows.items[member].value for member in rows.members[row].tolist()]}
    sides = {"antecedent": rows.antecedents[row], "consequent": rows.consequents[row]}
    return {side: _identity(rows.itemsets, itemset)["items"] for side, itemset in sides.items()}


def _presence(
    code: str, model: AssociationModel, rows: RuleColumns | ItemSetColumns, which: Ints
) -> RowFindings:
    return RowFindings(
        "error",
        code,
        which,
        lambda row: f"{code.partition('-')[2]} {rows.label(row)}",
        model.rules.place if isinstance(rows, RuleColumns) else model.itemsets.place,
        details=lambda row: _identity(rows, row),
    )


def _numbers(
    name: str, old: RuleColumns | ItemSetColumns, model: AssociationModel, pairs: Pairs, changed: Mask
) -> RowFindings:
    """The changes of one measure, largest first."""
    of_rules = isinstance(old, RuleColumns)
    new, place = (model.rules, model.rules.place) if of_rules else (model.itemsets, model.itemsets.place)
    rows = pairs.new[changed]
    was, now = old.numbers(name)[pairs.old[changed]], new.numbers(name)[rows]

    def values(n: int) -> list[float | None]:
        return [None if np.isnan(side[n]) else float(side[n]) for side in (was, now)]

    return RowFindings(
        "error",
        f"{name}-changed" if of_rules else "itemset-support-changed",
        np.argsort(-np.abs(now - was), kind="stable"),
        lambda n: f"{new.label(rows[n])}: {_change(name, *values(n))}",
        lambda n: place(rows[n]),
        details=lambda n: (
            _identity(new, rows[n]) | dict(zip(("measure", "old", "new"), (name, *values(n)), strict=True))
        ),
    )


def _rank_bases(old: AssociationModel, new: AssociationModel) -> list[str]:
    """What the outputs rank by. Without an Output, that is PMML's default."""
    used = {output.rank_basis for model in (old, new) for output in model.outputs or [OutputField("")]}
    return [name for name in MEASURES if name in used]


def _ties(
    name: str, old: AssociationModel, new: AssociationModel, pairs: Pairs, unchanged: Mask
) -> RowFindings:
    """Ties rank in document order. One finding for each tie whose rules come in another order."""
    rows, values = pairs.new[unchanged], np.empty(0)
    if (np.diff(rows) < 0).any():
        both = implied_measure(old, name)[pairs.old[unchanged]], implied_measure(new, name)[rows]
        values = min(both, key=lambda side: len(np.unique(side)))  # rounding makes ties of its own
    order = np.argsort(values, kind="stable")
    rows, values = rows[order], values[order]
    swaps = np.flatnonzero((np.diff(values) == 0) & (np.diff(rows) < 0))
    return RowFindings(
        "error",
        "tie-order-changed",
        swaps[np.unique(values[swaps], return_index=True)[1]][::-1],
        lambda n: (
            f"{new.rules.label(rows[n + 1])} now comes before {new.rules.label(rows[n])}, "
            f"with which it ties at {name} {values[n]:.15g}"
        ),
        lambda n: new.rules.place(rows[n + 1]),
        "rules that tie are recommended in the order of the file",
        lambda n: {**_identity(new.rules, rows[n + 1]), "measure": name, "value": float(values[n])},
    )
