"""A model's fields and items, ready for any data. It keeps nothing else of the model."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from ...errors import DataError
from ...model import Field
from ...model.fields import SIDE_USAGES, field_and_category
from ...model.item_bindings import ItemBindings
from ...model.item_names import Spellings
from .derivation import Derivation, derivation
from .expressions import Calculator
from .field_items import FieldItems
from .treatments import Treatment


class Matcher:
    """`matching` puts whole columns to it, and `basket_matching` one basket."""

    def __init__(self, bindings: ItemBindings) -> None:
        self.items = bindings.items
        self.fields = bindings.fields
        self.is_table = bindings.is_table
        self.inputs = bindings.inputs
        self.item_fields = bindings.item_fields
        self.names = bindings.names
        self.sources = bindings.sources
        self.derived_results = bindings.derived_results
        self.needed_derived = bindings.derived_in_itemsets
        self.own_item_fields = bindings.named_item_fields if len(bindings.named_item_fields) > 1 else []
        """The item fields of a basket model that has several, each with items of its own."""
        self.calculator = Calculator()
        self._baskets: dict[str | None, FieldItems] = {}
        self._columns: dict[str, FieldItems] = {}
        self._treatments: dict[str, Treatment] = {}
        self._main_item_field = _main_item_field(bindings)

    # Baskets of names

    def in_basket(self, field_name: str | None = None) -> FieldItems:
        """All the items by their names in a basket, with the treatments of the field that holds the names."""
        if field_name not in self._baskets:
            field = self.fields.get(field_name or self._main_item_field or "", Field("item"))
            self._baskets[field_name] = FieldItems(
                _as_input(field), dict(enumerate(self.names)), is_column=False
            )
        return self._baskets[field_name]

    def usual_name(self, name: str, field_name: str | None) -> str:
        """What the model calls the item of this name, if it has one. `field_name` is where it was found."""
        if self.in_basket(field_name).rows_named(name):
            return name
        return (
            self._other_name(f"{field_name}={name}" if field_name in self.own_item_fields else name) or name
        )

    def _other_name(self, name: str) -> str | None:
        """For a name that no item has in a basket: the name of the item that it stands for all the same.

        It may be an item's own value, or a column and a value that has yet to be treated.
        """
        if len(rows := self._values.get(name)) == 1:
            return self.names[rows[0]]
        column, equals, text = name.partition("=")
        if equals and (self.is_table or column in self.own_item_fields) and column in self.fields:
            if column in self.sources and not self.fields[column].derived:
                raise DataError(
                    f"the model derives its items from {column!r}, "
                    f"so {name!r} must come in a row of a table, not as an item"
                )
            if not self.in_column(column).is_flag and (given := self.in_column(column).rows_given_by(text)):
                return self.names[given[0]]
        return None

    @cached_property
    def _values(self) -> Spellings:
        values = [item.value for item in self.items]
        return Spellings(() if values == self.names else values)

    @cached_property
    def has_other_names(self) -> bool:
        return self.is_table or any(item.field is not None for item in self.items)

    # Rows of a table

    @cached_property
    def categories(self) -> dict[str, dict[int, str | None]]:
        """For each column that may hold items, their categories by their rows. None is for true."""
        categories: dict[str, dict[int, str | None]] = {}
        for row in range(len(self.items)):
            for column, category in self._places(row):
                categories.setdefault(column, {})[row] = category
        return categories

    def _places(self, row: int) -> Sequence[tuple[str, str | None]]:
        item, name = self.items[row], self.names[row]
        binding = field_and_category(item, self.fields)
        if self.is_table or (binding and binding[0] in self.derived_results):
            return [binding or (item.value, None)]
        # R names a table's items `field=category`, under a transactional schema.
        column, equals, category = name.partition("=")
        return [(name, None), (column, category)] if equals else [(name, None)]

    def gives_items(self, name: str) -> bool:
        field = self.fields.get(name)
        return not (self.is_table and field and field.usage in SIDE_USAGES)

    def in_column(self, name: str) -> FieldItems:
        if name not in self._columns:
            # In a basket model, a product's column has nothing to do with a field of the same name.
            is_field = self.is_table or name in self.own_item_fields or name in self.derived_results
            field = self.fields.get(name, Field(name)) if is_field else Field(name)
            self._columns[name] = FieldItems(_as_input(field), self.categories.get(name, {}), is_column=True)
        return self._columns[name]

    def treatment(self, name: str) -> Treatment:
        """For a field that others are derived from."""
        if name not in self._treatments:
            self._treatments[name] = Treatment(self.fields[name])
        return self._treatments[name]

    def derivation(self, columns: Collection[str], *, in_one_row: bool = False) -> Derivation:
        """How to get the derived fields. Its obstacles are only those that keep a rule from its items."""
        if not self.is_table:
            reason = "it is computed only for a model with no group field"
            return Derivation([], {name: reason for name in self.needed_derived if name not in columns})
        plan = derivation(self.fields, self.derived_results, columns, in_one_row=in_one_row)
        return replace(
            plan, obstacles={n: plan.obstacles[n] for n in self.needed_derived if n in plan.obstacles}
        )


def _main_item_field(bindings: ItemBindings) -> str | None:
    """The field whose treatments apply to a plain list of names, where that leaves no doubt."""
    candidates = bindings.named_item_fields or bindings.item_fields
    return candidates[0] if len(candidates) == 1 else None


def _as_input(field: Field) -> Field:
    """The Values of a DerivedField only put its results in order. They make none of them invalid."""
    return Field(field.name, data_type=field.data_type) if field.derived and field.usage is None else field
