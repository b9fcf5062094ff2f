"""What the user says of a new model: its kind, its names, and its items' display names and weights."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from ..data.item_details import with_detail, with_items
from ..errors import UsageError, require_choice
from ..model import AssociationModel, Field, Item
from ..model.fields import field_and_category, fields_for


@dataclass(frozen=True)
class ModelSettings:
    """The arguments of `from_rules` that describe the model, and not its rules."""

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
        group_field, item_field = self._fields
        if group_field.name == item_field.name:
            raise UsageError("the group field and the item field need different names")

    @property
    def _names_fields(self) -> bool:
        return bool(self.group_field or self.item_field)

    @property
    def _fields(self) -> tuple[Field, Field]:
        return Field(self.group_field or "transaction", usage="group"), Field(self.item_field or "item")

    def before_counting(self, model: AssociationModel) -> AssociationModel:
        """The model with its kind and names. Its fields' names help to find the data's columns."""
        items, fields = model.items, model.fields
        if self.kind == "transactional" or self._names_fields:
            items, fields = tuple(map(_without_field, items)), self._fields
        return with_items(model, items, fields=fields, name=self.name)

    def with_given_details(self, model: AssociationModel) -> AssociationModel:
        items = model.items
        if self.display_names is not None:
            items = with_detail(items, "mapped_value", self.display_names)
        if self.weights is not None:
            items = with_detail(items, "weight", self.weights)
        return with_items(model, items)

    def after_counting(self, model: AssociationModel, found: pl.DataFrame | None = None) -> AssociationModel:
        """A table model, if one is asked for or the items `found` in the data have categories."""
        columns = _columns_of(found)
        if model.group_field is None or not self._wants_table(columns):
            return model
        items = in_table(model.items, {column.name for column in columns})
        item_fields = fields_for(items) if items else ()
        # Columns without a rule stay, or the model would describe smaller baskets than were counted.
        by_name = {field.name: field for field in (*item_fields, *columns)}
        fields = [by_name[name] for name in sorted(by_name)]
        return with_items(model, items, fields=tuple(fields or model.fields))

    def _wants_table(self, columns: Sequence[Field]) -> bool:
        if self.kind is not None:
            return self.kind == "table"
        has_categories = any(column.data_type == "string" for column in columns)
        return has_categories and not self._names_fields


def _columns_of(found: pl.DataFrame | None) -> Sequence[Field]:
    """The columns of the table that the data's items came from, if they came from one."""
    rows = [] if found is None else found.drop_nulls("field").to_dicts()
    return fields_for(Item(**row) for row in rows) if rows else ()


def in_table(items: Sequence[Item], columns: Collection[str] = ()) -> list[Item]:
    """The items with their fields and categories. Without the table's columns, an `=` marks a category."""
    columns = columns or {item.value.partition("=")[0] for item in items}
    placed = []
    for item in items:
        field, category = field_and_category(item, columns) or (item.value, None)
        placed.append(replace(item, field=field, category=category))
    return placed


def _without_field(item: Item) -> Item:
    if item.field is None:
        return item
    value = item.field if item.category is None else f"{item.field}={item.category}"
    return replace(item, value=value, field=None, category=None)
