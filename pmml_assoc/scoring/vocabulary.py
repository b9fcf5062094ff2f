"""One basket, as people write it, in terms of a model's items."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..data.names import key, truth
from ..data.targets import Targets
from ..findings import Finding, Report, UsageError, some
from ..model import AssociationModel, Field, Item
from ..model.fields import resolve
from ..sets import Sets

Basket = Iterable[Item | str | int] | Mapping[str, Any]
"""Items, or a table's row by field name."""


class Vocabulary:
    """Looks names up in microseconds, where `match` takes milliseconds to line up whole columns."""

    def __init__(self, model: AssociationModel) -> None:
        targets = Targets(model)
        self._fields, self._item_fields = targets.fields, targets.item_fields
        self._defaults = {
            name: text for name in targets.inputs if (text := targets.fields[name].missing_value_replacement)
        }
        self._exact: dict[object, list[int]] = {}
        self._cells: dict[tuple[str, str | None], list[int]] = {}
        spellings: dict[str, set[str]] = {}
        for row, (item, name) in enumerate(zip(model.items, targets.names, strict=True)):
            self._exact.setdefault(name, []).append(row)
            self._exact.setdefault(item.key, []).append(row)
            spellings.setdefault(key(name), set()).add(name)
            if targets.is_table and (cell := resolve(item, targets.fields)):
                field, category = cell
                self._cells.setdefault((field, category and key(category)), []).append(row)
        self._truths = {
            (field, truth(category)): rows
            for (field, category), rows in self._cells.items()
            if category and truth(category) is not None
        }
        own: dict[str, list[int]] = {}
        for row, item in enumerate(model.items):
            own.setdefault(key(item.value), []).append(row)
        # White space and the like count only where they tell two items apart.
        self._loose = {name: rows for name, rows in own.items() if len(rows) == 1} | {
            name: self._exact[min(alike)] if len(alike) == 1 else [] for name, alike in spellings.items()
        }

    def coded(self, basket: Basket) -> Sets:
        """The rows of the items that it holds, as one set. Unknown items are ignored."""
        if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
            raise UsageError(f"a basket is a collection of items: write [{basket!r}], not {basket!r}")
        found = self._in_row(basket) if hasattr(basket, "keys") else map(self._named, basket)
        rows = set[int]().union(*found)
        return Sets(np.array([0, len(rows)], np.int64), np.fromiter(rows, np.int32, len(rows)))

    def unknown(self, basket: Iterable[str]) -> Report:
        names = [repr(name) for name in basket if not self._named(name)]
        return Report(
            [Finding("note", "unknown-item", f"the model has no item {some(names)}")] if names else []
        )

    def _named(self, name: object) -> Iterable[int]:
        if isinstance(name, str):
            return self._exact.get(name) or self._loose.get(key(name), ())
        if isinstance(name, Item):
            whole = name.value if name.category is None else f"{name.field}={name.category}"
            return self._exact.get(name.key) or self._named(whole)
        if isinstance(name, Iterable):
            raise UsageError(f"an item is text, not {name!r}; for many baskets, use recommend_all")
        return () if name is None else self._named(str(name))

    def _in_row(self, row: Any) -> Iterator[Iterable[int]]:
        for name, value in (self._defaults | dict(row)).items():
            if name in self._item_fields:
                is_one = isinstance(value, str) or not isinstance(value, Iterable)
                yield from map(self._named, [value] if is_one else value)
                continue
            field, text = self._fields.get(name) or Field(name), key(str(value))
            is_null = not isinstance(value, str) and text in ("None", "nan", "<NA>")
            if is_null or not text or text in field.missing_values:
                text = self._defaults.get(name, "")
            if not text or field.usage == "group":
                continue
            if self._cells:
                yield self._cells.get((name, text), ())
                yield self._cells.get((name, None), ()) if truth(text) else ()
                if isinstance(value, bool | np.bool_) or field.data_type == "boolean":  # however it is spelt
                    yield self._truths.get((name, truth(text)), ())
            else:  # R names a table's items in this way, under a transactional schema
                yield self._named(f"{name}={text}")
                yield self._named(name) if truth(text) else ()


def basket_of(record: Mapping[str, list[str]], model: AssociationModel) -> Basket:
    """The inputs among a ModelVerification's cells."""
    inputs = [f.name for f in model.fields if f.usage not in (None, "group") and f.name in record]
    return {name: record[name] if model.group_field else record[name][0] for name in inputs}
