"""How a difference is worded, and where it is said to be."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..findings import Place
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.provenance import place_of
from ..wording import first_few

LINES_UP_TO = 20_000
"""Finding lines takes as long as reading a file, so with more rules and itemsets only the file is named."""


def describe_change(what: str, was: Any, now: Any) -> str:
    """
    >>> describe_change("mapped_value", None, "Tea")
    "mapped value changed from none to 'Tea'"
    >>> describe_change("values", ("milk", "tea"), ("milk", "jam"))
    "values gained 'jam'; lost 'tea'"
    """
    what = what.replace("_", " ")
    if isinstance(was, tuple) and set(was) != set(now):
        moves = {"gained": set(now) - set(was), "lost": set(was) - set(now)}
        phrases = [f"{verb} {first_few(sorted(values), repr)}" for verb, values in moves.items() if values]
        return f"{what} {'; '.join(phrases)}"
    return f"{what} changed from {_shown(was)} to {_shown(now)}"


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else repr(value)


def items_of(rows: RuleColumns | ItemSetColumns, row: int) -> dict[str, list[str]]:
    """The details that say which rule or itemset a finding is about."""
    if isinstance(rows, ItemSetColumns):
        return {"items": _values(rows, row)}
    return {
        "antecedent": _values(rows.itemsets, rows.antecedents[row]),
        "consequent": _values(rows.itemsets, rows.consequents[row]),
    }


def _values(itemsets: ItemSetColumns, row: int) -> list[str]:
    return [itemsets.items[member].value for member in itemsets.members[row].tolist()]


def row_places(model: AssociationModel, rows: RuleColumns | ItemSetColumns) -> Callable[[int], Place]:
    """Gives the place of each of the model's rules, or of each of its itemsets."""
    return rows.place if _gets_lines(model) else lambda row: _file_only(model)


def item_places(model: AssociationModel) -> Callable[[int], Place]:
    return model.itemsets.item_place if _gets_lines(model) else lambda row: _file_only(model)


def model_place(model: AssociationModel) -> Place:
    return place_of(model) if _gets_lines(model) else _file_only(model)


def _file_only(model: AssociationModel) -> Place:
    source = model.origin.source if model.origin else None
    return source.name if source else None, None


def _gets_lines(model: AssociationModel) -> bool:
    return len(model.rules) + len(model.itemsets) <= LINES_UP_TO
