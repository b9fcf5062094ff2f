"""What the user says of a new model: its kind, its names, and its items' display names and weights."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from ..data.sources.objects import name_of
from ..errors import UsageError, require_choice
from ..model import AssociationModel, Field, Item
from ..model.fields import field_and_category, fields_for
from ..model.item_names import key
from ..wording import first_few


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
        """The model with these settings. Its fields' names help to find the data's columns."""
        items, fields = model.items, model.fields
        if self.kind == "transactional" or self._names_fields:
            items, fields = tuple(map(_without_field, items)), self._fields
        if self.display_names is not None:
            items = _with_detail(items, "mapped_value", self.display_names)
        if self.weights is not None:
            items = _with_detail(items, "weight", self.weights)
        return replace(_with_items(model, items, fields), name=self.name)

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
        return _with_items(model, items, fields or model.fields)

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


def _with_detail(items: tuple[Item, ...], detail: str, values: Mapping[Any, Any]) -> tuple[Item, ...]:
    """`values` may be a whole catalogue, of which the model has a few items."""
    if not hasattr(values, "items"):
        raise UsageError(f"display names and weights are mappings from items, not {type(values).__name__}")
    stated = {item: value for item, value in values.items() if value == value}  # pandas' gaps are NaN
    given = {key(name_of(item) or ""): value for item, value in stated.items()}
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
