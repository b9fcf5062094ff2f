"""One basket or row, as people write it, put to the matcher. Finding its items calls no polars."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ..errors import DataError, UsageError
from ..finding_codes.recommending import UNKNOWN_ITEM
from ..int_sets import IntSets
from ..model import AssociationModel, Item
from ..model.item_names import loose
from ..reports import Report
from ..wording import first_few
from .fields.derivation import Derivation
from .fields.matcher import Matcher
from .fields.values import Fault
from .missing_items import near_misses

Basket = Iterable[Item | str | int] | Mapping[str, Any]
"""Items, or a table's row by field name."""

_MOST_DERIVATIONS = 1000


class BasketMatcher:
    """It holds the model's fields and items but not its rules, and can be pickled."""

    def __init__(self, model: AssociationModel) -> None:
        self._matcher = matcher = Matcher(model.bindings)
        self._names = matcher.in_basket()
        self._defaults = {
            name: None for name in matcher.inputs if matcher.in_column(name).field.missing_value_replacement
        }
        self._derivations: dict[frozenset[str], Derivation] = {}

    def coded(self, basket: Basket) -> IntSets:
        """The rows of the items that it holds, as one set. Unknown items are ignored."""
        if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
            raise UsageError(f"a basket is a collection of items: write [{basket!r}], not {basket!r}")
        row = self._as_row(basket)
        rows = set[int]().union(*(map(self._given_by, basket) if row is None else self._in_row(row)))
        return IntSets(np.array([0, len(rows)], np.int64), np.fromiter(rows, np.int32, len(rows)))

    def unknown(self, basket: Iterable[str]) -> Report:
        """A note on each name that gives none of the model's items."""
        names = pl.Series([name for name in basket if not self._given_by(name)], dtype=pl.String)
        near = near_misses(names, pl.Series([item.value for item in self._matcher.items], dtype=pl.String))
        return Report(
            UNKNOWN_ITEM.finding(f"the model has no item {name!r}" + (f", only {other!r}" if other else ""))
            for name, other in zip(names, near, strict=True)
        )

    def named(self, name: object) -> Sequence[int]:
        """The rows of the items that have this name. No treatment puts another item in its place."""
        if isinstance(name, Item):
            return self._by_key.get(name.key) or self.named(_whole_name(name))
        return self._names.rows_named(self._matcher.usual_name(_name(name), None))

    @cached_property
    def _by_key(self) -> dict[object, list[int]]:
        return {item.key: [row] for row, item in enumerate(self._matcher.items)}

    def _given_by(self, name: object) -> Sequence[int]:
        """The items that one entry of a list gives. A blank entry is only padding."""
        if isinstance(name, Item):
            return self._by_key.get(name.key) or self._given_by(_whole_name(name))
        text = name if isinstance(name, str) else _name(name)
        return self._in_field(None, text) if text.strip() else ()

    def _in_field(self, field_name: str | None, text: str) -> Sequence[int]:
        names = self._names if field_name is None else self._matcher.in_basket(field_name)
        rows = names.rows_given_by(text)
        if rows or not self._matcher.has_other_names:
            return rows
        return names.rows_named(self._matcher.usual_name(names.name_of(text) or "", field_name))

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
    def _alike(self) -> dict[str, list[str]]:
        alike: dict[str, list[str]] = {}
        for name in self._matcher.categories | self._matcher.fields:
            alike.setdefault(loose(name), []).append(name)
        return alike

    def _field(self, column: str, others: Iterable[object]) -> str | None:
        """As in a file's header, a name may be spelt loosely where that leaves no doubt."""
        if column in self._matcher.fields or column in self._matcher.categories:
            return column
        names = [name for name in self._alike.get(loose(column), ()) if name not in others]
        return names[0] if len(names) == 1 and loose(column) else None

    def _by_field(self, row: Mapping[Any, Any]) -> dict[str, Any]:
        matcher = self._matcher
        cells = {name: value for column, value in row.items() if (name := self._field(str(column), row))}
        if row and not cells and (matcher.is_table or any(map(_is_many, row.values()))):
            wanted = first_few(matcher.inputs or matcher.item_fields, repr)
            raise DataError(
                f"the row has {first_few(list(row), repr)}, and none of the model's fields: {wanted}"
            )
        return cells

    def _in_row(self, row: Mapping[Any, Any]) -> Iterator[Sequence[int]]:
        matcher, cells = self._matcher, self._by_field(row)
        if matcher.needed_derived:
            cells |= self._derived(cells)
        for name, value in (self._defaults | cells).items():
            if not matcher.is_table and (name in matcher.item_fields or name in matcher.derived_results):
                yield from self._in_item_field(name, value)
            elif name in matcher.categories and matcher.gives_items(name):
                yield matcher.in_column(name).rows_given_by(_cell(name, value))

    def _in_item_field(self, name: str, values: Any) -> Iterator[Sequence[int]]:
        for value in values if _is_many(values) else [values]:
            if isinstance(value, Item):
                yield self.named(value)
            elif name in self._matcher.own_item_fields:
                yield self._matcher.in_column(name).rows_given_by(_name(value))
            else:
                yield self._in_field(name, _name(value))

    def _derived(self, cells: Mapping[str, object]) -> dict[str, str | None]:
        """The values of the derived fields that this row does not give."""
        matcher = self._matcher
        plan = self._derivation(frozenset(cells))
        if plan.obstacles:
            name, reason = next(iter(plan.obstacles.items()))
            raise DataError(f"the row has no {name!r} (a DerivedField): {reason}")
        texts = {name: _cell(name, cells.get(name)) for name in plan.inputs}
        inputs = {name: matcher.treatment(name).of_texts([text]).values for name, text in texts.items()}
        known = plan.compute(inputs, 1, matcher.calculator)
        results = {}
        for name in filter(plan.computed.__contains__, matcher.needed_derived):
            if (fault := known[name].faults[0]) > Fault.MISSING_ARGUMENT:
                raise DataError(f"cannot compute {plan.explain(name, fault, texts)}")
            labels, (position,) = known[name].distinct()
            results[name] = labels[position]
        return results

    def _derivation(self, columns: frozenset[str]) -> Derivation:
        if (plan := self._derivations.get(columns)) is None:
            if len(self._derivations) >= _MOST_DERIVATIONS:
                self._derivations.clear()
            plan = self._derivations[columns] = self._matcher.derivation(columns, in_one_row=True)
        return plan


def _is_many(value: object) -> bool:
    return not isinstance(value, str) and isinstance(value, Iterable)


def _whole_name(item: Item) -> str:
    return item.value if item.category is None else f"{item.field}={item.category}"


def _name(value: object) -> str:
    if _is_many(value):
        raise UsageError(f"an item is text, not {type(value).__name__}; recommend_all takes many baskets")
    return _text(value)


def _cell(field_name: str, value: object) -> str:
    if _is_many(value):
        raise DataError(f"a row has one value of {field_name!r}, not several; recommend_all takes a table")
    return _text(value)


def _text(value: object) -> str:
    """A value as a frame's column would spell it, with nothing for a null."""
    if isinstance(value, str):
        return value
    text = str(value)
    if isinstance(value, bool | np.bool_):
        return text.lower()
    if isinstance(value, float | np.floating):
        text = text.removesuffix(".0")
    return "" if text in ("None", "nan", "<NA>", "NaT") else text


def basket_of(record: Mapping[str, list[str]], model: AssociationModel) -> Basket:
    """The inputs among a ModelVerification's cells."""
    inputs = [f.name for f in model.fields if f.usage not in (None, "group") and f.name in record]
    return {name: record[name] if model.group_field else record[name][0] for name in inputs}
