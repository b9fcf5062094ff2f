"""Differences in the models' items."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..finding_codes.differences import ITEM_ADDED, ITEM_CHANGED, ITEM_REMOVED
from ..findings import Code, RowFindings
from ..int_sets import Ints
from ..model import AssociationModel, Item
from .messages import describe_change
from .pairing import Pairs
from .places import item_places


class _ItemChange(NamedTuple):
    row: int
    """The item's position in the new model."""
    attribute: str
    was: Any
    now: Any


def item_differences(old: AssociationModel, new: AssociationModel, pairs: Pairs) -> Iterator[RowFindings]:
    yield _unpaired(ITEM_REMOVED, "removed", old, pairs.removed)
    yield _unpaired(ITEM_ADDED, "added", new, pairs.added)
    yield _changed(old, new, pairs)


def _unpaired(code: Code, verb: str, model: AssociationModel, rows: Ints) -> RowFindings:
    return code.each(
        rows,
        lambda row: f"{verb} {_label(model.items[row])}",
        item_places(model),
        lambda row: {"item": model.items[row].value},
    )


def _changed(old: AssociationModel, new: AssociationModel, pairs: Pairs) -> RowFindings:
    changes = []
    for old_row, new_row in zip(pairs.old.tolist(), pairs.new.tolist(), strict=True):
        for attribute in ("value", "mapped_value", "weight"):
            was, now = getattr(old.items[old_row], attribute), getattr(new.items[new_row], attribute)
            if was != now:
                changes.append(_ItemChange(new_row, attribute, was, now))

    def message(change: _ItemChange) -> str:
        return f"{_label(new.items[change.row])}: {describe_change(change.attribute, change.was, change.now)}"

    def details(change: _ItemChange) -> dict[str, Any]:
        item = new.items[change.row].value
        return {"item": item, "attribute": change.attribute, "old": change.was, "new": change.now}

    place = item_places(new)
    return ITEM_CHANGED.each(changes, message, lambda change: place(change.row), details)


def _label(item: Item) -> str:
    return f"item {item.value!r} of field {item.field!r}" if item.field else f"item {item.value!r}"
