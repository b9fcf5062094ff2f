"""Items, itemsets and rules, as users see and build them."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import KW_ONLY
from functools import lru_cache, total_ordering
from typing import Any, TypeVar

from ..errors import ModelError
from ..measures import MEASURES
from .arguments import as_number, as_text
from .converted import Converted, frozen_dataclass
from .extensions import Extensions, as_extensions

ItemKey = tuple[str, str | None, str | None]
"""An item's value, field and category."""


Part = TypeVar("Part")
_NONE: Any = None
"""The default of a Converted field, for which type checkers would not take a plain None."""


@total_ordering
@frozen_dataclass(slots=True)
class Item:
    """A product or, with a `field`, a true value or a `category` in that column of a table.

    Items sort by value, field and category.

    Args:
        value: Its name, as the data spells it.
        field: The column of a table that it belongs to.
        category: The value in that column. Without one, the column is true/false.
        mapped_value: A display name.
        weight: A price, or any other weight.
        id: Its id in a file. A model makes one up where it is missing.
        extensions: A dict of names and values, or the XML of Extension elements. It is kept as XML.

    >>> sorted([Item("tea", mapped_value="Green tea"), Item("milk")])
    [Item('milk'), Item('tea', mapped_value='Green tea')]
    """

    value: str
    _: KW_ONLY
    field: str | None = None
    category: str | None = None
    mapped_value: str | None = None
    weight: float | None = None
    id: str | None = None
    extensions: Converted[str | None, Extensions | None] = _NONE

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

    def __lt__(self, other: Item) -> bool:
        if not isinstance(other, Item):
            return NotImplemented
        return [part or "" for part in self.key] < [part or "" for part in other.key]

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
    if type(item) is str:
        return _plain_item(item)
    return from_fields(Item, item) if isinstance(item, Mapping) else Item(item)


def as_itemset(itemset: ItemSet | Iterable[Item | str]) -> ItemSet:
    if isinstance(itemset, ItemSet):
        return itemset
    return from_fields(ItemSet, itemset) if isinstance(itemset, dict) else ItemSet(itemset)


def from_fields(kind: type[Part], values: Mapping[str, Any]) -> Part:
    """A dataclass from a dict of its fields, such as `dataclasses.asdict` gives."""
    try:
        return kind(**values)
    except TypeError as error:
        raise ModelError(f"this dict does not hold {kind.__name__}'s fields: {error}") from None


def as_items(items: Iterable[Item | str]) -> tuple[Item, ...]:
    """Distinct Items in the order given, or sorted if they came in a set."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ModelError(f"expected a collection of items: write [{items!r}], not {items!r}")
    if isinstance(items, dict):
        raise ModelError("expected a collection of items, not a dict: give list(...) of it for its keys")
    distinct = {item.key: item for item in map(as_item, items)}.values()
    return tuple(sorted(distinct) if isinstance(items, Set) else distinct)


@frozen_dataclass(slots=True, init=False, eq=False)
class ItemSet:
    """A set of items. It compares by its members alone.

    `|`, `&`, `-`, `^`, `<=` and the like work as for sets, with another ItemSet or a set of items or names.
    A new set has no support or id.

    Args:
        items: Items or their names. A list keeps its order, and a set is sorted.
        support: The share of transactions that hold them all.
        id: Its id in a file. A model makes one up where it is missing.
        extensions: A dict of names and values, or the XML of Extension elements. It is kept as XML.
        member_extensions: The XML of the Extensions on its ItemRefs, each with the `key` of its item.

    >>> print(ItemSet({"milk", "bread"}) | {"tea"})
    {bread, milk, tea}
    """

    items: Converted[tuple[Item, ...], Iterable[Item | str]]
    support: float | None
    id: str | None
    extensions: Converted[str | None, Extensions | None]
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
        if member_extensions is not None:  # JSON turns its tuples into lists
            member_extensions = tuple(((key[0], key[1], key[2]), xml) for key, xml in member_extensions)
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

    def _beside(self, other: Members) -> ItemSet:
        """The other operand as an ItemSet. As with `in`, a name stands for our items of that value."""
        if isinstance(other, ItemSet):
            return other
        if not isinstance(other, Set):
            raise TypeError(f"expected an ItemSet or a set, not {type(other).__name__}")
        named = {own for own in self if own.value in other}
        return ItemSet(named | (set(other) - {own.value for own in named}))

    def __or__(self, other: Members) -> ItemSet:
        return ItemSet([*self, *(self._beside(other) - self)])

    def __and__(self, other: Members) -> ItemSet:
        return self - (self - other)

    def __sub__(self, other: Members) -> ItemSet:
        unwanted = self._beside(other).key
        return ItemSet(item for item in self if item.key not in unwanted)

    def __rsub__(self, other: Members) -> ItemSet:
        return self._beside(other) - self

    def __xor__(self, other: Members) -> ItemSet:
        return (self | other) - (self & other)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __le__(self, other: Members) -> bool:
        return self.key <= self._beside(other).key

    def __lt__(self, other: Members) -> bool:
        return self.key < self._beside(other).key

    def __ge__(self, other: Members) -> bool:
        return self.key >= self._beside(other).key

    def __gt__(self, other: Members) -> bool:
        return self.key > self._beside(other).key

    def isdisjoint(self, other: ItemSet | Set[Item | str]) -> bool:
        """Whether it has no item in common with `other`."""
        return not self & other

    def __str__(self) -> str:
        return set_text(item.value for item in self.items)

    def __repr__(self) -> str:
        items = [item.value if item == Item(item.value) else item for item in self.items]
        return f"ItemSet({', '.join([repr(items), *_keywords(self, ['support'])])})"


Members = ItemSet | Set[Item | str]
"""What the operators of an ItemSet take."""


@frozen_dataclass(slots=True)
class AssociationRule:
    """Transactions that hold the antecedent tend to hold the consequent.

    Rules compare by their sides and measures.

    Args:
        antecedent: The left side: an ItemSet, or its items or their names.
        consequent: The right side.
        support: The share of transactions that hold both sides.
        confidence: Of those that hold the antecedent, the share that hold the consequent.
        lift: The confidence divided by the consequent's support.
        leverage: The support, less what it would be if the sides were independent.
        affinity: Of those that hold either side, the share that hold both.
        id: What consumers call it. In a model, a rule that was given none has its 1-based position.
        extensions: A dict of names and values, or the XML of Extension elements. It is kept as XML.

    >>> print(AssociationRule(ItemSet(["milk", "eggs"]), ItemSet(["bread"]), support=0.5, confidence=1))
    {milk, eggs} -> {bread} (support 0.5, confidence 1)
    """

    antecedent: Converted[ItemSet, Iterable[Item | str]]
    consequent: Converted[ItemSet, Iterable[Item | str]]
    support: float | None = None
    confidence: float | None = None
    lift: float | None = None
    leverage: float | None = None
    affinity: float | None = None
    _: KW_ONLY
    id: str | None = dataclasses.field(default=None, compare=False)
    extensions: Converted[str | None, Extensions | None] = dataclasses.field(default=_NONE, compare=False)

    def __post_init__(self) -> None:
        for name in ("antecedent", "consequent"):
            if not isinstance(side := getattr(self, name), ItemSet):
                object.__setattr__(self, name, as_itemset(side))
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
