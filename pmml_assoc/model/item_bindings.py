"""What a model's items stand for in data: a name in a basket, or a column and a category."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from ..int_sets import Mask
from .elements import Item
from .expressions import fields_read_by
from .fields import SIDE_USAGES, Field, field_and_category
from .item_names import key, pair_up

if TYPE_CHECKING:
    from .association_model import AssociationModel

Binding = tuple[str, str | None]
"""A column and a category. No category means that the column is true."""


class ItemBindings:
    """`model.bindings` holds a model's own, so each answer is worked out once, when first asked for."""

    def __init__(self, model: AssociationModel) -> None:
        # Holding the model itself would make a cycle, which keeps a large model in memory for longer.
        self.items = model.items
        self.group_field = model.group_field
        self.number_of_transactions = model.number_of_transactions
        self._members = model.itemsets.members.members
        self._fields = model.fields

    @cached_property
    def fields(self) -> dict[str, Field]:
        """The model's fields by name."""
        return {field.name: field for field in self._fields}

    @cached_property
    def is_table(self) -> bool:
        """Whether the model reads a row of a table, rather than a basket of item names."""
        return self.group_field is None and any(field_and_category(item, self.fields) for item in self.items)

    @cached_property
    def inputs(self) -> list[str]:
        """The fields that a table model reads. A basket model has none."""
        return self._fields_read() if self.is_table else []

    @cached_property
    def item_fields(self) -> list[str]:
        """The fields that hold a basket model's item names. A table model has none."""
        return [] if self.is_table else self._fields_read()

    def _fields_read(self) -> list[str]:
        return [
            field.name
            for field in self.fields.values()
            if field.usage not in (None, *SIDE_USAGES) and not field.derived
        ]

    @cached_property
    def named_item_fields(self) -> list[str]:
        """The `item_fields` that some item names as its own. With several, each has its own items."""
        named = {item.field for item in self.items}
        return [name for name in self.item_fields if name in named]

    @cached_property
    def derived_in_itemsets(self) -> list[str]:
        """The derived fields that some itemset cannot be counted without."""
        return self._derived_for(compress(self.items, self.used))

    def _derived_for(self, items: Iterable[Item]) -> list[str]:
        if not self.derived:
            return []
        bindings = filter(None, (field_and_category(item, self.fields) for item in items))
        return list(dict.fromkeys(name for name, _ in bindings if name in self.derived))

    @cached_property
    def derived_results(self) -> list[str]:
        """The derived fields that have items, and those that sort a table's inputs into categories."""
        reads = {field.name: fields_read_by(field.expression) for field in self._fields if field.expression}
        steps = {source for sources in reads.values() for source in sources}
        unused = [
            name
            for name, sources in reads.items()
            if name not in steps and self.fields[name].optype != "continuous" and {*sources} <= {*self.inputs}
        ]
        return list(dict.fromkeys([*self._derived_for(self.items), *(unused if self.is_table else ())]))

    @cached_property
    def sources(self) -> list[str]:
        """The fields that `derived_results` are computed from, directly or not."""
        reached = list(self.derived_results)
        read: dict[str, None] = {}
        for name in reached:  # the list grows as fields are met
            field = self.fields.get(name)
            if field and field.expression:
                new = [source for source in fields_read_by(field.expression) if source not in read]
                read |= dict.fromkeys(new)
                reached += new
        return list(read)

    @cached_property
    def raw_fields(self) -> list[str]:
        """The fields whose columns a table must hand over as they are, rather than as items.

        These are the inputs of derived fields, and the true/false fields that may hold other words too.
        """
        if not self.is_table:
            return []
        with_categories = {name for name, category in self._by_fields if category is not None}
        flags = {name for name, _ in self._by_fields} - with_categories
        treated = [name for name in self.inputs if name in flags and _takes_other_words(self.fields[name])]
        return list(dict.fromkeys([*(name for name in self.sources if name not in self.derived), *treated]))

    @cached_property
    def derived(self) -> set[str]:
        """The fields that the model computes from others."""
        return {field.name for field in self._fields if field.derived}

    @cached_property
    def used(self) -> Mask:
        """Which items are in some itemset."""
        used = np.zeros(len(self.items), bool)
        used[self._members] = True
        return used

    @cached_property
    def names(self) -> list[str]:
        """What each item is called in a basket."""
        return list(map(self._name, self.items))

    def _name(self, item: Item) -> str:
        if item.field is None:
            return item.value
        is_the_item_field = self.named_item_fields == [item.field]
        if not self.is_table and (is_the_item_field or item.field in self.derived):
            return item.value if item.category is None else item.category
        return item.field if item.category is None else f"{item.field}={item.category}"

    @cached_property
    def known(self) -> set[str]:
        """The keys of `names`, which all their spellings share."""
        return set(map(key, self.names))

    def in_table(self, columns: Collection[str]) -> tuple[list[Binding], dict[str, str]]:
        """Each item's field and category in a table, and the column of each field that the table has."""
        bindings = self._by_fields if self.is_table else self._by_header(columns)
        field_names = dict.fromkeys(
            [*(name for name, _ in bindings), *self.inputs, *self.sources, *self.derived_results]
        )
        return list(bindings), pair_up(field_names, columns)

    @cached_property
    def _by_fields(self) -> list[Binding]:
        return [field_and_category(item, self.fields) or (item.value, None) for item in self.items]

    def _by_header(self, columns: Collection[str]) -> list[Binding]:
        """A basket model does not say whether `a=b` is a column or a category of `a`. The header does."""
        column_names = pair_up(self.names, columns)
        bindings = [_split(name, column_names) for name in self.names]
        if self.derived:
            for row, item in enumerate(self.items):
                binding = field_and_category(item, self.derived)
                if binding and binding[0] in self.derived:
                    bindings[row] = binding
        return bindings


def _takes_other_words(field: Field) -> bool:
    return bool(field.missing_values) or field.invalid_value_treatment != "returnInvalid"


def _split(name: str, column_names: Collection[str]) -> Binding:
    column, equals, category = name.partition("=")
    return (column, category) if equals and name not in column_names else (name, None)
