"""What the user says of a new model: its kind, its names, and its items' display names and weights."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from ..data.sources.objects import name_of
from ..errors import UsageError, require_choice
from ..model import AssociationModel, Field, Item
from ..model.fields import fields_for, resolve
from ..model.item_names import key
from ..wording import first_few


@dataclass(frozen=True)
class Description:
    kind: str | None
    name: str | None
    group_field: str | None
    item_field: str | None
    display_names: Mapping[Any, str] | None
    weights: Mapping[Any, float] | None

    def __post_init__(self) -> None:
        if self.kind is not None:
            require_choice("kind", self.kind, ("transactional", "table"))
        if self.kind == "table" and self._names_fields:
            raise UsageError("a table model has no group or item field: its fields are the table's columns")
        if self._fields[0].name == self._fields[1].name:
            raise UsageError("the group field and the item field need different names")

    @property
    def _names_fields(self) -> bool:
        return bool(self.group_field or self.item_field)

    @property
    def _fields(self) -> tuple[Field, Field]:
        return Field(self.group_field or "transaction", usage="group"), Field(self.item_field or "item")

    def before_counting(self, model: AssociationModel) -> AssociationModel:
        """The fields go on first, since their names help to find the data's columns."""
        items, fields = model.items, model.fields
        if self.kind == "transactional" or self._names_fields:
            items, fields = tuple(map(_without_field, items)), self._fields
        for detail, values in (("mapped_value", self.display_names), ("weight", self.weights)):
            items = items if values is None else _with_detail(items, detail, values)
        return replace(_with_items(model, items, fields), name=self.name)

    def after_counting(self, model: AssociationModel, found: pl.DataFrame | None = None) -> AssociationModel:
        """A table model, if one is asked for or the items `found` in the data have categories."""
        cells = [] if found is None else found.drop_nulls("field").to_dicts()
        columns = fields_for(Item(**cell) for cell in cells) if cells else ()
        has_categories = any(column.data_type == "string" for column in columns)
        wanted = self.kind == "table" or (self.kind is None and not self._names_fields and has_categories)
        if not wanted or model.group_field is None:
            return model
        items = in_table(model.items, {column.name for column in columns})
        # Columns without a rule stay, or the model would describe smaller baskets than were counted.
        fields = {field.name: field for field in (*(fields_for(items) if items else ()), *columns)}
        return _with_items(model, items, [fields[name] for name in sorted(fields)] or model.fields)


def in_table(items: Sequence[Item], columns: Collection[str] = ()) -> list[Item]:
    """The items with their fields and categories. Without the table's columns, an `=` marks a category."""
    columns = columns or {item.value.partition("=")[0] for item in items}
    places = (resolve(item, columns) or (item.value, None) for item in items)
    return [replace(item, field=f, category=c) for item, (f, c) in zip(items, places, strict=True)]


def _without_field(item: Item) -> Item:
    if item.field is None:
        return item
    value = item.field if item.category is None else f"{item.field}={item.category}"
    return replace(item, value=value, field=None, category=None)


def _with_detail(items: tuple[Item, ...], detail: str, values: Mapping[Any, Any]) -> tuple[Item, ...]:
    """`values` may be a whole catalogue, of which the model has a few items."""
    if not hasattr(values, "items"):
        raise UsageError(f"display names and weights are mappings from items, not {type(values).__name__}")
    given = {key(name_of(item) or ""): value for item, value in values.items() if value == value}
    if items and given and not any(key(item.value) in given for item in items):
        raise UsageError(f"the rules have none of the items that are described: {first_few(given, repr)}")
    return tuple(
        replace(item, **{detail: given[key(item.value)]}) if key(item.value) in given else item
        for item in items
    )


def _with_items(model: AssociationModel, items: Iterable[Item], fields: Iterable[Field]) -> AssociationModel:
    itemsets = replace(model.itemsets, items=tuple(items))
    rules = replace(model.rules, itemsets=itemsets)
    return replace(model, rules=rules, itemsets=itemsets, items=itemsets.items, fields=tuple(fields))
