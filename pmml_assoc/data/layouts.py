"""Deciding how data is laid out: from what the caller says, then the model, then the data itself."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, islice, pairwise

import polars as pl

from ..findings import DataError, some
from .grid import Source
from .headers import is_numbered
from .names import AMOUNT_NAME, ID_NAME, INDEX_NAME, ITEM_NAME, key, keys, pair_up, text
from .options import Options
from .profiles import Profile
from .reading import Reading
from .tables import fields_found, table_reading

_FRAMES_TO_COUNT = 32
"""Data any longer is not searched for the columns that give the model's number of transactions."""


def decide(source: Source, options: Options) -> Reading:
    return _Decision(source, options).reading()


def _names(columns: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def _listed(columns: Iterable[Profile]) -> str:
    return some([repr(column.name) for column in columns])


class _Decision:
    def __init__(self, source: Source, options: Options) -> None:
        self.source, self.options, self.targets = source, options, options.targets
        self.all = [Profile(column) for column in source.sample]
        self.ids = [self._given(name) for name in options.ids]
        self.item = None if options.item is None else self._given(options.item)
        if self.item in self.ids:
            raise DataError(f"column {options.item!r} cannot be both the id and the item")
        self.free = [c for c in self.all if c not in self.ids and (c.values or (source.is_named and c.name))]
        self.content = [c for c in self.free if not (source.is_named and c.is_called_id)]

    def _given(self, name: str) -> Profile:
        columns = {column.name: column for column in self.all}
        if name in columns or (name := pair_up([name], columns).get(name, name)) in columns:
            return columns[name]
        if name.isdecimal() and 0 < int(name) <= len(self.all):
            return self.all[int(name) - 1]
        found = f"the columns are {_listed(self.all)}" if self.source.is_named else "no header was found"
        raise DataError(f"there is no column {name!r}: {found}")

    def reading(self) -> Reading:
        if not self.all or not (self.free or self.item or not self.source.is_named):
            raise DataError("there is no column of items")
        layout = self.options.layout
        if layout in (None, "baskets") and (packed := self._packed()):
            return packed
        layout = layout or ("long" if self.item else self._layout())
        if layout == "table":
            reading = table_reading(self.source, self.free, _names(self.ids), self.targets)
        else:
            reading = self._long() if layout == "long" else self._spread()
        ids = [column for column in self.all if column.name in reading.ids]
        return replace(reading, numbered=not self.ids and len(ids) == 1 and ids[0].is_numbered)

    def _hits(self, column: Profile) -> int:
        return len(column.values & self.options.known)

    def _packed(self) -> Reading | None:
        """The reading of data that has a whole basket in each cell of one column."""
        wanted = [self.item] if self.item else self.free
        found = {column: None for column in wanted if column.is_list} or {
            column: packing for column in wanted if (packing := self._packing(column))
        }
        if not found:
            return None
        column = self._item_among(list(found))
        if (
            not self.item
            and (others := [c for c in self.content if c not in found])
            and not self._hits(column)
        ):
            if any(map(self._hits, others)) or (self.targets and fields_found(others, self.targets)):
                return None
            if not column.is_called(ITEM_NAME) and any(other.is_called(ITEM_NAME) for other in others):
                return None
        others = [other for other in self.free if other not in found]
        ids = self.ids or self._row_ids(others) or [c for c in others if len(others) == 1 and c.is_unique]
        return Reading("baskets", _names(ids), (column.name,), packing=found[column])

    def _packing(self, column: Profile) -> str | None:
        if (
            column.column.dtype != pl.String
            or not column.values
            or (not self.source.is_named and len(self.all) > 1)
        ):
            return None
        if all(value[0] + value[-1] == "[]" for value in column.values) and not self._hits(column):
            return "json"
        asked = self.options.layout == "baskets" and (column is self.item or len(self.content) == 1)
        others = [other for other in self.all if other is not column]
        if not asked and (len(others) > 1 or any(other.repeats for other in others)):
            return None
        for mark in ",;|":
            parts = {key(part) for value in column.values if mark in value for part in value.split(mark)}
            whole = any(mark in value for value in column.values & self.options.known)
            if parts and not whole and (asked or parts & (self.options.known or column.values)):
                return mark
            if parts and not self.targets and not self.item:
                raise DataError(
                    f"column {column.name!r} may hold a basket in each cell, with {mark!r} between the items: "
                    "give --layout baskets if so, and otherwise --item-column"
                )
        return None

    def _row_ids(self, columns: Sequence[Profile]) -> list[Profile]:
        """The column, if any, whose name says that it tells rows apart."""
        group = self.targets and self.targets.model.group_field
        named = self._called([group.name] if group else [], columns)
        named = named or [c for c in columns if c.is_called(ID_NAME)]
        return (named or [c for c in reversed(columns) if c.is_called(INDEX_NAME)])[:1] * self.source.is_named

    def _called(self, names: Iterable[str], columns: Sequence[Profile]) -> list[Profile]:
        found = pair_up(names, _names(columns)).values()
        return [column for column in columns if column.name in found]

    def _layout(self) -> str:
        if not self.source.is_named:
            return self._headless_layout()
        content = self.content
        most = max(map(self._hits, content), default=0)
        if self.targets and (found := fields_found(self.free, self.targets)) and found >= most:
            return "table"
        if content and all(column.is_flag or not column.values for column in content) and not most:
            return "long" if len(content) == 1 and content[0].is_called(ITEM_NAME) else "table"
        if is_numbered(_names(content)) or len(self.all) == 1:
            return "baskets"
        items = [column for column in content if column.is_called(ITEM_NAME)]
        if most or (self.targets and not self.targets.is_table and items):
            return "baskets" if not items and self._is_padded(content) else "long"
        if self.targets and self.targets.is_table:
            return "table"
        ids = self.ids or [column for column in self.free if column not in content]
        attributes = [
            column for column in content if column not in items and not column.is_called(AMOUNT_NAME)
        ]
        first = self.free[0]
        if any(column.repeats for column in ids) or (items and len(attributes) + bool(ids) == 1):
            return "long"
        if len(content) == 2 and not ids and first.has_digits and first.repeats and not first.is_flag:
            if not content[1].has_digits:
                return "long"
        elif (
            not items
            and not self._is_padded(content)
            and (ids or len(content) > 2 or any(c.is_flag for c in content))
        ):
            counts = all(c.has_digits for c in content) or (
                not ids and first.has_digits and first.repeats and not first.is_flag
            )
            if not counts:
                return "table"
        raise self._ambiguous()

    def _is_padded(self, columns: Sequence[Profile]) -> bool:
        """Whether the cells are pushed to the left, and the same names turn up in several columns."""
        columns = [column for column in columns if column.values and not column.is_flag]
        if len(columns) < 2 or any((b.is_filled & ~a.is_filled).any() for a, b in pairwise(columns)):
            return False
        if self.targets and all(map(self._hits, columns)) and not any(c.has_digits for c in columns):
            return True
        return not columns[-1].is_filled.all() and bool(columns[0].values & columns[1].values)

    def _headless_layout(self) -> str:
        first, *rest = self.free or self.all
        if self.ids:
            return "long" if not rest and any(column.repeats for column in self.ids) else "baskets"
        if not rest:
            self._refuse_words(first)
        if not rest or self.source.separator == " ":
            return "baskets"
        is_even = len(first.column) > 2 and all(column.is_filled.all() for column in self.free)
        if len(first.column) > 1 and all(column.is_flag for column in rest) and is_even and not self.targets:
            raise DataError("this looks like a true/false table with no header: add one that names the items")
        for ids, others in ((first, rest), (rest[-1], self.free[:-1])):
            if self._is_id(ids, others) and ids.repeats and ids.is_filled.all():
                if len(others) == 1 or sum(map(bool, map(self._hits, others))) == 1:
                    return "long"
                raise self._ambiguous()
        if (
            is_even
            and self.targets
            and len(rest) == 1
            and bool(self._hits(first)) != bool(self._hits(rest[0]))
        ):
            return "long"
        if is_even and not self._is_id(first, rest):
            cells = self.source.sample.select(pl.concat_list(pl.all())).to_series().list
            repeat_within = 2 * (cells.n_unique() < cells.len()).sum() > len(first.column)
            apart = first.repeats and not any(first.values & column.values for column in rest)
            if (
                repeat_within
                or (len(rest) < 3 and first.repeats and first.has_digits)
                or (len(rest) == 1 and apart and not self.targets and len(first.column) > 9)
            ):
                raise self._ambiguous()
        return "baskets"

    def _refuse_words(self, column: Profile) -> None:
        """A line of several words is one item, unless the words are items themselves."""
        words = {
            word for value in column.values - self.options.known if " " in value for word in value.split()
        }
        if (
            self.source.separator == ","
            and self.options.separator is None
            and words & (self.options.known or words)
        ):
            raise DataError(
                "no line has a separator: give --separator ' ' if spaces separate the items, "
                "or --separator , if each line is one item"
            )

    def _is_id(self, column: Profile, others: Sequence[Profile]) -> bool:
        """Whether a column with no name holds codes that are unlike the items beside them."""
        if not column.has_digits or len(column.column) < 2 or self.source.separator == " ":
            return False
        if not all(other.has_digits for other in others) and not self._hits(column):
            return not any(column.values & other.values for other in others if not other.has_digits)
        return len(column.column) >= 20 and column.is_unique and any(other.repeats for other in others)

    def _ambiguous(self) -> DataError:
        columns = f"columns {_listed(self.all)}" if self.source.is_named else "rows with no header"
        return DataError(
            f"cannot tell how the data is laid out, from {columns}: give --id-column and --item-column if "
            "each row is one item of a transaction, --layout table if each column is an attribute, "
            "or --layout baskets if each row lists a basket"
        )

    def _spread(self) -> Reading:
        if self.source.is_named:
            ids, items = self.ids or self._row_ids(self.free), self.content or self.free
        else:
            first, *rest = self.all
            is_id = not self.options.layout and bool(rest) and first.is_unique and self._is_id(first, rest)
            ids = self.ids or [first] * is_id
            items = self.all
        items = [self.item] if self.item else [column for column in items if column not in ids]
        if not items:
            raise DataError("there is no column of items")
        return Reading("baskets", _names(ids), _names(items), spread=not self.item)

    def _long(self) -> Reading:
        item = self.item or self._item_among(self.content or self.free)
        ids = self.ids or self._ids_among([column for column in self.free if column is not item])
        return Reading("long", _names(ids), (item.name,))

    def _item_among(self, columns: list[Profile]) -> Profile:
        if self.targets:
            derived = self.targets.derived if not self.targets.is_table else ()
            named = self._called(derived, columns) or self._called(self.targets.item_fields, columns)
            holding = [column for column in columns if self._hits(column)]
            # Small numbers in a column of ids or quantities may be item codes by chance, so names come first.
            columns = (
                [column for column in named if column in holding]
                or [column for column in holding if column.is_called(ITEM_NAME) or not column.has_digits]
                or [column for column in holding if not column.is_called(AMOUNT_NAME)]
                or named
                or columns
            )
            most = max(map(self._hits, columns))
            columns = [c for c in columns if 2 * self._hits(c) >= most or c.has_digits]
        columns = [column for column in columns if column.is_called(ITEM_NAME)] or columns
        columns = [column for column in columns if not column.is_called(AMOUNT_NAME)] or columns
        if len(columns) == 2 == len(self.free):
            words = [column for column in columns if not column.has_digits]
            columns = words if len(words) == 1 else columns[1:] if self.options.layout == "long" else columns
        if len(columns) != 1:
            raise DataError(
                f"cannot tell which column holds the items: give --item-column, one of {_listed(columns)}"
            )
        return columns[0]

    def _ids_among(self, columns: list[Profile]) -> list[Profile]:
        group = self.targets and self.targets.model.group_field
        if named := self._called([group.name] if group else [], columns):
            return named
        likely = (
            [c for c in columns if c.values and not c.is_called(AMOUNT_NAME)]
            if len(self.source.sample)
            else columns
        )
        if len(named := [column for column in likely if column.is_called(ID_NAME)]) == 1:
            return named
        likely = named or [c for c in likely if not (c.is_called(INDEX_NAME) and c.is_unique)] or likely
        if len(likely) == 1 or (likely := self._giving_count(likely) or []):
            return likely
        raise DataError(
            "cannot tell which rows make one transaction: "
            + (
                f"give --id-column, once or more, from {_listed(columns)}"
                if columns
                else "there is no id column"
            )
        )

    def _giving_count(self, columns: list[Profile]) -> list[Profile] | None:
        """The only column, or else pair of columns, that gives as many transactions as the model says."""
        count = self.targets and self.targets.model.number_of_transactions
        if not count or not 1 < len(columns) <= 12:
            return None
        parts = list(islice(self.source.frames(Reading("long", (), _names(columns))), _FRAMES_TO_COUNT + 1))
        if not 0 < len(parts) <= _FRAMES_TO_COUNT:
            return None
        frame = pl.DataFrame([keys(pl.concat(text(part[c.name]) for part in parts)) for c in columns])
        for size in (1, 2):
            fitting = [c for c in combinations(columns, size) if frame[list(_names(c))].n_unique() == count]
            if fitting:
                return list(fitting[0]) if len(fitting) == 1 else None
        return None
