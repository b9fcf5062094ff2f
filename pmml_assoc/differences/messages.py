"""How a difference is worded."""

from __future__ import annotations

from typing import Any

from ..model import ItemSetColumns, RuleColumns
from ..wording import first_few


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
