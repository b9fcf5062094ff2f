"""What a model's items stand for in data: a name in a basket, or a column and a category."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property

import numpy as np

from ..int_sets import Mask
from . import AssociationModel, Item
from .fields import resolve
from .item_names import key, pair_up

Binding = tuple[str, str | None]
"""A column and a category. No category means that the column is true."""


class ItemBindings:
    def __init__(self, model: AssociationModel) -> None:
        self.model = model
        self.fields = {field.name: field for field in model.fields}
        inputs = [f.name for f in model.fields if f.usage not in (None, "group") and not f.derived]
        self.is_table = model.group_field is None and any(resolve(item, self.fields) for item in model.items)
        self.inputs = inputs if self.is_table else []
        """A table model's fields."""
        self.item_fields = [] if self.is_table else inputs
        self.derived = {field.name for field in model.fields if field.derived}

    @cached_property
    def used(self) -> Mask:
        """Which items are in some itemset."""
        used = np.zeros(len(self.model.items), bool)
        used[self.model.itemsets.members.members] = True
        return used

    @cached_property
    def names(self) -> list[str]:
        """What each item is called in a basket."""
        return [item.value if item.field is None else self._name(item) for item in self.model.items]

    def _name(self, item: Item) -> str:
        if not self.is_table and (item.field in self.item_fields or item.field in self.derived):
            return item.value if item.category is None else item.category
        return f"{item.field}" if item.category is None else f"{item.field}={item.category}"

    @cached_property
    def known(self) -> set[str]:
        """The keys of those names."""
        return set(map(key, self.names))

    def in_table(self, columns: Collection[str]) -> tuple[list[Binding], dict[str, str]]:
        """Each item's field and category in a table, and the column of each field that the table has."""
        if self.is_table:
            targets = [resolve(item, self.fields) or (item.value, None) for item in self.model.items]
        else:  # the schema does not say where an item splits, but the table's header does
            whole = pair_up(self.names, columns)
            targets = [_split(name, whole) for name in self.names]
            for row, item in enumerate(self.model.items) if self.derived else ():
                if (target := resolve(item, self.derived)) and target[0] in self.derived:
                    targets[row] = target
        return targets, pair_up(dict.fromkeys([*(name for name, _ in targets), *self.inputs]), columns)


def _split(name: str, whole: Collection[str]) -> Binding:
    column, equals, category = name.partition("=")
    return (column, category) if equals and name not in whole else (name, None)
