"""Itemsets and rules stored as columns. They are sequences of dataclasses, made when asked for."""

from __future__ import annotations

from abc import abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import repeat
from typing import Any, Self, TypeVar, overload

import numpy as np
import polars as pl

from ..findings import Locate, Place, nowhere
from ..int_sets import Floats, Ints, IntSets
from ..measures import MEASURES
from ..runtime.forks import require_polars
from ..wording import first_few, plural
from .elements import AssociationRule, Item, ItemKey, ItemSet
from .printed_column import PrintedColumn

Row = TypeVar("Row")
_BATCH = 1 << 16
"""How many rows become objects at a time while someone iterates."""

# `position` says which Itemset or AssociationRule of the file a row is, and is null if it is none of them.
_COMMON = {"id": pl.String(), "extensions": pl.String(), "position": pl.UInt32()}
ITEMSET_COLUMNS = {"support": pl.Float64(), **_COMMON}
RULE_COLUMNS = {
    **dict.fromkeys(("antecedent", "consequent"), pl.Int32()),
    **dict.fromkeys(MEASURES, pl.Float64()),
    **_COMMON,
}


def instances(kind: type[Row], count: int, columns: Mapping[str, Iterable[Any]]) -> list[Row]:
    """Dataclass objects from columns of checked values: several times faster than `__init__`."""
    rows = list(map(object.__new__, repeat(kind, count)))
    for field in fields(kind):  # type: ignore[arg-type]
        set_slot = getattr(kind, field.name).__set__
        values = columns.get(field.name, repeat(None))
        deque(map(set_slot, rows, values), maxlen=0)  # runs the loop in C and keeps nothing
    return rows


def _instance(kind: type[Row], *values: Any) -> Row:
    """One such object, from a value for each field in order."""
    row = object.__new__(kind)
    for name, value in zip(kind.__slots__, values, strict=True):  # type: ignore[attr-defined]
        object.__setattr__(row, name, value)
    return row


def _table(schema: Mapping[str, pl.DataType], rows: int, columns: Mapping[str, Any]) -> pl.DataFrame:
    """The columns given, with NaN as null, and nulls for the rest."""
    return pl.DataFrame(
        pl.Series(name, columns[name], kind, nan_to_null=True)
        if name in columns
        else pl.Series(name, [], kind).clear(rows)
        for name, kind in schema.items()
    )


def _place(locate: Locate, tag: str, position: int | None) -> Place:
    return nowhere() if position is None else locate(tag, position)


class _Columns(Sequence[Row]):
    """What rules and itemsets share: a table with a row for each, seen as a sequence of objects."""

    table: pl.DataFrame
    printed: Mapping[str, PrintedColumn]
    """How each measure was printed in the file, or in the larger model, that its numbers are from."""

    @abstractmethod
    def _take(self, rows: Ints) -> Self: ...

    @abstractmethod
    def _rows(self) -> list[Row]:
        """Every row as an object, much faster than `_row` for each."""

    @abstractmethod
    def _row(self, row: int) -> Row: ...

    def take(self, rows: Ints) -> Self:
        """These rows. Their numbers keep the digits that the whole column shows."""
        require_polars()
        return replace(self._take(rows), printed=self._printings)  # type: ignore[type-var]

    def printed_like(self, printed: Mapping[str, PrintedColumn]) -> Self:
        """These rows, rebuilt from objects, with the digits of the file that the objects came from."""
        if self.printed or not printed:
            return self
        both = {name: PrintedColumn.joined([old, self.printing(name)]) for name, old in printed.items()}
        return replace(self, printed=both)  # type: ignore[type-var]

    def printing(self, measure: str) -> PrintedColumn:
        """How a measure was printed or, if it never was, how we would print it."""
        return self.printed[measure] if measure in self.printed else self._printings[measure]

    @cached_property
    def _printings(self) -> Mapping[str, PrintedColumn]:
        unprinted = [name for name in MEASURES if name in self.table.columns and name not in self.printed]
        return {**self.printed, **{name: PrintedColumn.of(self.table[name]) for name in unprinted}}

    def _with_ids(self) -> Self:
        """The rows with the ids that they are known by, which they keep wherever they go."""
        return self

    def numbers(self, name: str) -> Floats:
        """A column of measures, with NaN where there is none."""
        return self.table[name].to_numpy()

    def with_columns(self, **columns: Any) -> Self:
        """A copy with these columns replaced, NaN standing for a missing number."""
        require_polars()
        new = _table({name: self.table.schema[name] for name in columns}, len(self), columns)
        printed = {name: digits for name, digits in self.printed.items() if name not in columns}
        return replace(self, table=self.table.with_columns(new), printed=printed)  # type: ignore[type-var]

    def __len__(self) -> int:
        return self.table.height

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Row | Self:
        if isinstance(index, slice):
            return self._with_ids().take(np.arange(*index.indices(len(self))))
        return self._row(range(len(self))[index])

    def __iter__(self) -> Iterator[Row]:
        require_polars()
        rows = self._with_ids()
        for start in range(0, len(self), _BATCH):
            yield from rows._take(np.arange(start, min(start + _BATCH, len(self))))._rows()

    def __add__(self, other: Iterable[Row]) -> list[Row]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Row]) -> list[Row]:
        return [*other, *self]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return self is other or (len(self) == len(other) and all(map(lambda a, b: a == b, self, other)))

    def __repr__(self) -> str:
        noun = type(self).__name__.lower().removesuffix("columns")
        first = first_few(range(len(self)), lambda row: str(self[row]))
        return f"<{plural(len(self), noun)}{': ' if first else ''}{first}>"


@dataclass(frozen=True, eq=False, repr=False)
class ItemSetColumns(_Columns[ItemSet]):
    """A model's `itemsets`: a sequence of `ItemSet`s, held in columns.

    `members` holds each one's items in the order written, as indices into `items`.

    >>> from pmml_assoc import AssociationModel
    >>> print(*AssociationModel(itemsets=[ItemSet(["tea", "jam"], 0.2)]).itemsets)
    {tea, jam}
    """

    items: tuple[Item, ...]
    members: IntSets
    table: pl.DataFrame
    member_extensions: pl.Series | None
    """The XML of the Extensions of each member, if any member has some."""
    printed: Mapping[str, PrintedColumn]
    locate: Locate = nowhere
    item_positions: tuple[int | None, ...] | None = None
    """Which Item of the file each of `items` is. None means that they are the file's Items, in its order."""

    @classmethod
    def of(cls, items: Iterable[Item], members: IntSets, **columns: Any) -> ItemSetColumns:
        return cls(tuple(items), members, _table(ITEMSET_COLUMNS, len(members), columns), None, {})

    @cached_property
    def sets(self) -> IntSets:
        """`members` sorted and without repeats. An item defined twice counts as its first definition."""
        first_rows: dict[ItemKey, int] = {}
        codes = [first_rows.setdefault(item.key, row) for row, item in enumerate(self.items)]
        return self.members.recode(np.array(codes, np.int32)).normalised()

    def _take(self, rows: Ints) -> ItemSetColumns:
        extensions = self.member_extensions
        if extensions is not None:
            extensions = extensions.gather(self.members.positions(rows))
        return replace(
            self, members=self.members.take(rows), table=self.table[rows], member_extensions=extensions
        )

    def label(self, row: int) -> str:
        """An itemset as messages name it."""
        itemset = self[row]
        return f"itemset {itemset.id} {itemset}"

    def place(self, row: int) -> Place:
        """Where an itemset stands in the file that it came from."""
        return _place(self.locate, "Itemset", self.table["position"][int(row)])

    def item_place(self, row: int) -> Place:
        """Where one of `items` stands in the file that it came from."""
        position = row if self.item_positions is None else self.item_positions[row]
        return _place(self.locate, "Item", position)

    def names(self) -> pl.Series:
        """Each itemset as a list of its items' values."""
        values = pl.Series([item.value for item in self.items], dtype=pl.String)
        return self.members.nest(values.gather(self.members.members))

    def _member_extensions(self, row: int) -> tuple[tuple[ItemKey, str], ...] | None:
        if self.member_extensions is None:
            return None
        texts = self.member_extensions.slice(self.members.offsets[row], self.members.sizes[row])
        pairs = zip(self.members[row], texts, strict=True)
        return tuple((self.items[member].key, text) for member, text in pairs if text) or None

    def _row(self, row: int) -> ItemSet:
        support, id, extensions, _ = self.table.row(row)
        items = tuple(map(self.items.__getitem__, self.members[row].tolist()))
        return _instance(ItemSet, items, support, id, extensions, self._member_extensions(row))

    def _rows(self) -> list[ItemSet]:
        members = tuple(map(self.items.__getitem__, self.members.members.tolist()))
        offsets = self.members.offsets.tolist()
        columns: dict[str, Iterable[Any]] = _value_lists(self.table)
        columns["items"] = map(members.__getitem__, map(slice, offsets, offsets[1:]))
        if self.member_extensions is not None:
            columns["member_extensions"] = map(self._member_extensions, range(len(self)))
        return instances(ItemSet, len(self), columns)


@dataclass(frozen=True, eq=False, repr=False)
class RuleColumns(_Columns[AssociationRule]):
    """A model's `rules`: a sequence of `AssociationRule`s, held in columns.

    The `antecedent` and `consequent` columns of `table` hold indices into `itemsets`.

    >>> from pmml_assoc import read
    >>> rules = read("fixtures/shop.pmml").rules
    >>> len(rules[:3]), rules[0] in rules
    (3, True)
    """

    itemsets: ItemSetColumns
    table: pl.DataFrame
    printed: Mapping[str, PrintedColumn]
    locate: Locate = nowhere

    @classmethod
    def of(cls, itemsets: ItemSetColumns, antecedent: Ints, consequent: Ints, **columns: Any) -> RuleColumns:
        sides = {"antecedent": antecedent, "consequent": consequent}
        return cls(itemsets, _table(RULE_COLUMNS, len(antecedent), sides | columns), {})

    @classmethod
    def between(
        cls, items: Iterable[Item], antecedents: IntSets, consequents: IntSets, **columns: Any
    ) -> RuleColumns:
        """Rules from the items on their two sides, with one itemset for each distinct side."""
        sides = IntSets.stack([antecedents, consequents])
        distinct, rows = np.unique(sides.normalised().labels(), return_inverse=True)
        return cls.of(ItemSetColumns.of(items, sides.take(distinct)), *np.split(rows, 2), **columns)

    @cached_property
    def antecedents(self) -> Ints:
        return self.table["antecedent"].to_numpy()

    @cached_property
    def consequents(self) -> Ints:
        return self.table["consequent"].to_numpy()

    @cached_property
    def sets(self) -> IntSets:
        """All the items of each rule."""
        sets = self.itemsets.sets
        return sets.take(self.antecedents).union(sets.take(self.consequents))

    @cached_property
    def ids(self) -> pl.Series:
        """What consumers call each rule: its id, or else its 1-based position."""
        return self.table.select(pl.col("id").fill_null(pl.int_range(1, pl.len() + 1).cast(pl.String)))["id"]

    def label(self, row: int) -> str:
        """A rule as messages name it."""
        rule = self[row]
        return f"rule {rule.id or row + 1} {rule.antecedent} -> {rule.consequent}"

    def place(self, row: int) -> Place:
        """Where a rule stands in the file that it came from."""
        return _place(self.locate, "AssociationRule", self.table["position"][int(row)])

    def __eq__(self, other: object) -> bool:
        if isinstance(other, RuleColumns) and other is not self:
            require_polars()
            if not self.ids.equals(other.ids):  # as between models, ids count
                return False
        return super().__eq__(other)

    def _with_ids(self) -> RuleColumns:
        require_polars()
        return self.with_columns(id=self.ids) if self.table["id"].has_nulls() else self

    def _take(self, rows: Ints) -> RuleColumns:
        return replace(self, table=self.table[rows])

    def _row(self, row: int) -> AssociationRule:
        antecedent, consequent, *measures, id, extensions, _ = self.table.row(row)
        sides = self.itemsets._row(antecedent), self.itemsets._row(consequent)
        return _instance(AssociationRule, *sides, *measures, str(row + 1) if id is None else id, extensions)

    def _rows(self) -> list[AssociationRule]:
        needed, sides = np.unique([self.antecedents, self.consequents], return_inverse=True)
        itemsets = self.itemsets._take(needed)._rows()
        columns: dict[str, Iterable[Any]] = _value_lists(self.table.drop("antecedent", "consequent"))
        for name, side in zip(("antecedent", "consequent"), sides.reshape(2, -1).tolist(), strict=True):
            columns[name] = map(itemsets.__getitem__, side)
        return instances(AssociationRule, len(self), columns)


def _value_lists(table: pl.DataFrame) -> dict[str, Iterable[Any]]:
    """The columns that objects are made from, as lists. Columns that hold nothing are left out."""
    return {column.name: column.to_list() for column in table.drop("position") if column.count()}
