"""Items, itemsets and rules, as users see and build them."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable, Iterator, Set
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any

from ..errors import ModelError
from ..measures import MEASURES
from .arguments import as_number, as_text
from .extensions import Extensions, as_extensions

ItemKey = tuple[str, str | None, str | None]
"""An item's value, field and category."""


def _not_compared() -> Any:
    """A field that is kept for writing and takes no part in equality."""
    return dataclasses.field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Item:
    """A product or, with a `field`, a true value or a `category` in that column of a table.

    `mapped_value` is a display name, and `extensions` is the XML of any Extension elements.
    """

    value: str
    _: KW_ONLY
    field: str | None = None
    category: str | None = None
    mapped_value: str | None = None
    weight: float | None = None
    id: str | None = _not_compared()
    extensions: str | None = _not_compared()

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", as_text("an item", self.value))
        for name in ("field", "category", "mapped_value", "id"):
            if (text := getattr(self, name)) is not None:
                object.__setattr__(self, name, as_text(f"an item's {name}", text))
        if self.weight is not None:
            object.__setattr__(self, "weight", as_number("weight", self.weight))
        if self.extensions is not None:
            object.__setattr__(self, "extensions", as_extensions(self.extensions))

    @property
    def key(self) -> ItemKey:
        """What makes it this item and no other. A value that names a true/false field needs no `field`."""
        implicit = self.field == self.value and self.category is None
        return self.value, None if implicit else self.field, self.category

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Item):
            return NotImplemented
        return (self.key, self.mapped_value, self.weight) == (other.key, other.mapped_value, other.weight)

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        given = _keywords(self, ("field", "category", "mapped_value", "weight"))
        return f"Item({', '.join([repr(self.value), *given])})"


_plain_item = lru_cache(maxsize=1 << 16, typed=True)(Item)
"""The same few names come up in rule after rule, so each is checked and made once."""


def as_item(item: Item | str) -> Item:
    if isinstance(item, Item):
        return item
    return _plain_item(item) if type(item) is str else Item(item)


def as_items(items: Iterable[Item | str]) -> tuple[Item, ...]:
    """Distinct Items in the order given, or sorted if they came in a set."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ModelError(f"expected a collection of items: write [{items!r}], not {items!r}")
    distinct = {item.key: item for item in map(as_item, items)}.values()
    if isinstance(items, Set):
        return tuple(sorted(distinct, key=lambda item: [part or "" for part in item.key]))
    return tuple(distinct)


@dataclass(frozen=True, slots=True, init=False, eq=False)
class ItemSet:
    """A set of items. It compares by its members alone.

    >>> print(ItemSet({"milk", "bread"}))
    {bread, milk}
    """

    items: tuple[Item, ...]
    support: float | None
    id: str | None
    extensions: str | None
    member_extensions: tuple[tuple[ItemKey, str], ...] | None

    def __init__(
        self,
        items: Iterable[Item | str] = (),
        support: float | None = None,
        *,
        id: str | None = None,
        extensions: Extensions | None = None,
        member_extensions: tuple[tuple[ItemKey, str], ...] | None = None,
    ) -> None:
        object.__setattr__(self, "items", as_items(items))
        object.__setattr__(self, "support", as_number("support", support))
        object.__setattr__(self, "id", None if id is None else as_text("an itemset's id", id))
        object.__setattr__(self, "extensions", as_extensions(extensions))
        object.__setattr__(self, "member_extensions", member_extensions)

    @property
    def key(self) -> frozenset[ItemKey]:
        return frozenset(item.key for item in self.items)

    @property
    def number_of_items(self) -> int:
        return len(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __contains__(self, item: object) -> bool:
        if isinstance(item, Item):
            return item.key in self.key
        return any(item == own.value for own in self)

    def __eq__(self, other: object) -> bool:
        return self.key == other.key if isinstance(other, ItemSet) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        return set_text(item.value for item in self.items)

    def __repr__(self) -> str:
        items = [item.value if item == Item(item.value) else item for item in self.items]
        return f"ItemSet({', '.join([repr(items), *_keywords(self, ['support'])])})"


@dataclass(frozen=True, slots=True)
class AssociationRule:
    """Transactions that hold the antecedent tend to hold the consequent.

    A rule without an `id` is known by its 1-based position in its model.

    >>> print(AssociationRule(ItemSet(["milk", "eggs"]), ItemSet(["bread"]), support=0.5, confidence=1))
    {milk, eggs} -> {bread} (support 0.5, confidence 1)
    """

    antecedent: ItemSet
    consequent: ItemSet
    support: float | None = None
    confidence: float | None = None
    lift: float | None = None
    leverage: float | None = None
    affinity: float | None = None
    _: KW_ONLY
    id: str | None = None
    extensions: str | None = _not_compared()

    def __post_init__(self) -> None:
        for name in ("antecedent", "consequent"):
            if not isinstance(side := getattr(self, name), ItemSet):
                object.__setattr__(self, name, ItemSet(side))
        for name in MEASURES:
            value = getattr(self, name)
            if value is not None and not (type(value) is float and math.isfinite(value)):
                object.__setattr__(self, name, as_number(name, value))
        if self.id is not None:
            object.__setattr__(self, "id", as_text("a rule's id", self.id))
        if self.extensions is not None:
            object.__setattr__(self, "extensions", as_extensions(self.extensions))

    def __str__(self) -> str:
        known = [f"{name} {value:.4g}" for name in MEASURES if (value := getattr(self, name)) is not None]
        return f"{self.antecedent} -> {self.consequent}" + (f" ({', '.join(known)})" if known else "")

    def __repr__(self) -> str:
        parts = [repr(self.antecedent), repr(self.consequent), *_keywords(self, (*MEASURES, "id"))]
        return f"AssociationRule({', '.join(parts)})"


def set_text(names: Iterable[str]) -> str:
    """Names in braces. One that is empty, or could pass for two, is quoted.

    >>> print(set_text(["tea", "jam, plum"]))
    {tea, 'jam, plum'}
    """
    return "{" + ", ".join(repr(name) if ", " in name or not name else name for name in names) + "}"


def _keywords(element: object, names: Iterable[str]) -> list[str]:
    """`name=value` for each of these attributes that is set, as a repr shows it."""
    return [f"{name}={value!r}" for name in names if (value := getattr(element, name)) is not None]
