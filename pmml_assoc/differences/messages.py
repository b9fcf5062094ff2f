"""How a difference is worded."""

from __future__ import annotations

from collections.abc import Mapping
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


def describe_measures(changes: Mapping[str, tuple[float | None, float | None]]) -> str:
    """
    >>> describe_measures({"confidence": (2 / 3, 0.75), "lift": (1.23456, 1.23461), "affinity": (None, 0.5)})
    'confidence changed from 0.667 to 0.75, lift from 1.23456 to 1.23461, affinity from none to 0.5'
    """
    phrases = ["{} from {} to {}".format(measure, *_rounded(*pair)) for measure, pair in changes.items()]
    return ", ".join(phrases).replace(" from ", " changed from ", 1)


def _rounded(was: float | None, now: float | None) -> tuple[str, str]:
    """With three significant digits, or as many more as tell the two apart."""

    def text(number: float | None, digits: int) -> str:
        return _shown(number if number is None else float(f"{number:.{digits}g}"))

    digits = next((digits for digits in range(3, 15) if text(was, digits) != text(now, digits)), 15)
    return text(was, digits), text(now, digits)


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
