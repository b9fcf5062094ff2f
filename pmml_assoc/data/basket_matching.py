"""One basket, as people write it, in terms of a model's items."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ..errors import DataError, UsageError
from ..finding_codes.recommending import UNKNOWN_ITEM
from ..int_sets import IntSets
from ..model import AssociationModel, Field, Item
from ..model.fields import field_and_category
from ..model.item_names import UNKNOWN, key, loose, truth
from ..reports import Report
from ..wording import first_few
from .missing_items import near_misses

Basket = Iterable[Item | str | int] | Mapping[str, Any]
"""Items, or a table's row by field name."""


class BasketMatcher:
    """Looks names up in microseconds, where `match` takes milliseconds to line up whole columns."""

    def __init__(self, model: AssociationModel) -> None:
        self._items = model.items
        self._targets = targets = model.bindings
        self._names = _Spellings(targets.names)
        self._values = _Spellings([item.value for item in model.items])
        self._keys = {item.key: [row] for row, item in enumerate(model.items)}
        self._defaults = {
            name: text for name in targets.inputs if (text := targets.fields[name].missing_value_replacement)
        }
        used = (model.items[row] for row in np.flatnonzero(targets.used) if targets.derived)
        self._derived = {cell[0] for item in used if (cell := field_and_category(item, targets.derived))}
        self._derived &= targets.derived

    def coded(self, basket: Basket) -> IntSets:
        """The rows of the items that it holds, as one set. Unknown items are ignored."""
        if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
            raise UsageError(f"a basket is a collection of items: write [{basket!r}], not {basket!r}")
        row = self._as_row(basket)
        rows = set[int]().union(*(map(self.named, basket) if row is None else self._in_row(row)))
        return IntSets(np.array([0, len(rows)], np.int64), np.fromiter(rows, np.int32, len(rows)))

    def unknown(self, basket: Iterable[str]) -> Report:
        names = pl.Series([name for name in basket if not self.named(name)], dtype=pl.String)
        near = near_misses(names, pl.Series([item.value for item in self._items], dtype=pl.String))
        return Report(
            UNKNOWN_ITEM.finding(f"the model has no item {name!r}" + (f", only {other!r}" if other else ""))
            for name, other in zip(names, near, strict=True)
        )

    def named(self, name: object) -> Iterable[int]:
        if isinstance(name, str):
            return self._names.get(name) or (own if len(own := self._values.get(name)) == 1 else ())
        if isinstance(name, Item):
            whole = name.value if name.category is None else f"{name.field}={name.category}"
            return self._keys.get(name.key) or self.named(whole)
        if isinstance(name, Iterable):
            raise UsageError(f"an item is text, not {type(name).__name__}; recommend_all takes many baskets")
        return self.named(text) if (text := _text(name)) else ()

    def _as_row(self, basket: Any) -> Mapping[Any, Any] | None:
        if hasattr(basket, "_asdict") or hasattr(basket, "asDict"):  # a named tuple, or Spark's Row
            return dict(zip(getattr(basket, "_fields", None) or basket.__fields__, basket, strict=True))
        if not hasattr(basket, "keys"):
            return None
        # A pandas Series is a frame's row, or else a column of items.
        if getattr(basket, "ndim", None) == 1 and basket.dtype != bool:
            labels = (name for name in basket.index if isinstance(name, str))
            return dict(basket) if any(self._field(name, ()) for name in labels) else None
        return dict(basket)

    @cached_property
    def _columns(self) -> dict[str, _Column]:
        """The items that each column of a row may hold."""
        targets = self._targets
        cells: dict[str, dict[int, str | None]] = {}
        for row, (item, name) in enumerate(zip(targets.items, targets.names, strict=True)):
            field, equals, category = name.partition("=")
            if targets.is_table:
                places = [field_and_category(item, targets.fields) or (item.value, None)]
            else:  # R names a table's items in this way, under a transactional schema
                places = [(name, None), *([(field, category)] if equals else [])]
            for column, cell in places:
                cells.setdefault(column, {})[row] = cell
        return {name: _Column(targets.fields.get(name) or Field(name), own) for name, own in cells.items()}

    @cached_property
    def _alike(self) -> dict[str, list[str]]:
        alike: dict[str, list[str]] = {}
        for name in self._columns | self._targets.fields:
            alike.setdefault(loose(name), []).append(name)
        return alike

    def _field(self, column: str, others: Iterable[object]) -> str | None:
        """As in a file's header, a name may be spelt loosely where that leaves no doubt."""
        if column in self._columns or column in self._targets.fields:
            return column
        names = [name for name in self._alike.get(loose(column), ()) if name not in others]
        return names[0] if len(names) == 1 and loose(column) else None

    def _in_row(self, row: Mapping[Any, Any]) -> Iterator[Iterable[int]]:
        targets = self._targets
        known = {name: value for column, value in row.items() if (name := self._field(str(column), row))}
        if lacking := sorted(self._derived - known.keys()):
            raise DataError(f"the row has no {first_few(lacking, repr)}: a DerivedField is not computed here")
        if row and not known and (targets.is_table or any(map(_is_many, row.values()))):
            wanted = first_few(targets.inputs or targets.item_fields, repr)
            raise DataError(
                f"the row has {first_few(list(row), repr)}, and none of the model's fields: {wanted}"
            )
        for name, value in (self._defaults | known).items():
            if not targets.is_table and (name in targets.item_fields or name in targets.derived):
                yield from map(self.named, value if _is_many(value) else [value])
            elif name in self._columns:
                yield self._columns[name].items(value)


class _Spellings:
    """Positions by name. White space and the like count only where they tell two names apart."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        for position, name in enumerate(names):
            self._exact.setdefault(name, []).append(position)
        self._loose: dict[str, list[int]] = {}
        for name, positions in self._exact.items():
            self._loose[key(name)] = [] if key(name) in self._loose else positions

    def get(self, name: str) -> list[int]:
        return self._exact.get(name) or self._loose.get(key(name), [])


class _Column:
    """One field's items, by their rows. No category means that the field is true."""

    def __init__(self, field: Field, categories: Mapping[int, str | None]) -> None:
        self._field, self._rows = field, list(categories)
        self._is_flag = set(categories.values()) == {None}
        self._names = ["true" if name is None else name for name in categories.values()]
        self._spellings = _Spellings(self._names)
        self._missing = {"", *map(key, field.missing_values)}
        truths = {truth(name): name for name in self._names}
        self._truths = {} if None in truths or len(truths) < len(set(self._names)) else truths

    def items(self, value: object) -> Iterable[int]:
        name = self._field.name
        if _is_many(value):
            raise DataError(f"a row has one value of {name!r}, not several; recommend_all takes a table")
        text = _text(value)
        if key(text) in self._missing or (self._is_flag and key(text).lower() in UNKNOWN):
            text = self._field.missing_value_replacement or ""
        if text and self._is_flag and truth(text) is None:
            raise DataError(f"the model takes {name!r} for true or false, but the row has {value!r} there")
        ours = self._truths.get(truth(text), text)
        # As categories, y and n are too often codes for other things to be taken for t and f.
        is_code = not self._is_flag and isinstance(value, str) and {ours.lower(), text.lower()} & {"y", "n"}
        return [self._rows[n] for n in self._spellings.get(text if is_code else ours)] if text else ()


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _text(value: object) -> str:
    """A value as a frame's column would spell it, with nothing for a null."""
    if isinstance(value, str):
        return value
    text = str(value)
    if isinstance(value, bool | np.bool_):
        return text.lower()
    return "" if text in ("None", "nan", "<NA>", "NaT") else text


def basket_of(record: Mapping[str, list[str]], model: AssociationModel) -> Basket:
    """The inputs among a ModelVerification's cells."""
    inputs = [f.name for f in model.fields if f.usage not in (None, "group") and f.name in record]
    return {name: record[name] if model.group_field else record[name][0] for name in inputs}
