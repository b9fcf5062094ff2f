"""Deciding which column holds the items, and which ones tell transactions apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, islice

import polars as pl

from ...errors import DataError
from ...model.item_names import keys, loose, pair_up, text
from ...wording import option
from ..options import ReadOptions
from ..sources.grid import Source
from .column_names import AMOUNT_NAME, ID_NAME, INDEX_NAME, ITEM_NAME, PLACE_NAME, SPARE_NAME
from .columns import Profile, listed, names_of
from .reading import Reading

_FRAMES_TO_COUNT = 32
"""Data any longer is not searched for the columns that give the model's number of transactions."""


class Roles:
    """A source's columns: `ids` and `item` as the caller named them, the `free` rest, and its `content`."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source, self.options, self.targets = source, options, options.targets
        self.all = [Profile(column, options.known) for column in source.sample]
        self.ids = [self._given(name) for name in options.ids]
        is_heading = source.heading is not None and loose(options.item or "") == loose(source.heading)
        self.item = None if options.item is None or is_heading else self._given(options.item)
        if self.item in self.ids:
            raise DataError(f"column {options.item!r} cannot be both the id and the item")
        self.free = [
            c for c in self.all if c not in self.ids and ((source.is_named and c.name) or c.has_values)
        ]
        if not self.free and (source.is_named or self.ids):
            raise DataError("there is no column of items")
        group = options.targets and options.targets.group_field
        self.group = _called([group.name] if group else [], self.free)
        self.item_fields = _called(self.targets.item_fields if self.targets else [], self.free)
        self.content = [
            column for column in self.free if not column.is_called_id and column not in self.group
        ]
        after = self.free[self.free.index(self.content[0]) :] if self.content else []
        self.spare = [column for column in after if column.is_called(SPARE_NAME)]
        """Columns that pandas found no name for, and that lie too far right to be its index."""
        self.places = _places(self.content)
        """Columns such as `Item 1` and `Item 2`. Those beside them are about the basket, not in it."""
        ids = self.ids or self.group or [column for column in self.free if column.is_called(ID_NAME)]
        self.has_row_per_id = bool(ids) and all(column.is_unique for column in ids)

    def _given(self, name: str) -> Profile:
        columns = {column.name: column for column in self.all}
        if (found := pair_up([name], columns).get(name, name)) in columns:
            return columns[found]
        if name.isdecimal() and 0 < int(name) <= len(self.all):
            return self.all[int(name) - 1]
        others = f"the columns are {listed(self.all)}" if self.source.is_named else "no header was found"
        raise DataError(f"there is no column {name!r}: {others}")

    def row_ids(self, columns: Sequence[Profile]) -> list[Profile]:
        """The column, if any, whose name says that it tells rows apart."""
        named = [column for column in columns if column in self.group or column.is_called(ID_NAME)]
        indexes = [c for c in reversed(columns) if c.is_called(INDEX_NAME) and c not in self.spare]
        return (named or indexes)[:1]

    def item_among(self, columns: list[Profile]) -> Profile:
        if self.targets:
            holding = [column for column in columns if column.hits]
            named = _called(self.targets.derived, holding) or [c for c in holding if c in self.item_fields]
            # Small numbers in a column of ids or quantities may be item codes by chance, so names come first.
            holding = named or [c for c in holding if c.is_called(ITEM_NAME) or not c.has_digits] or holding
            most = max((column.hits for column in holding), default=0)
            holding = [column for column in holding if 2 * column.hits >= most or column.has_digits]
            columns = holding or [c for c in columns if c in self.item_fields] or columns
        columns = [column for column in columns if column.is_called(ITEM_NAME)] or columns
        columns = [column for column in columns if not column.is_called(AMOUNT_NAME)] or columns
        if len(columns) == 2 == len(self.free):
            words = [column for column in columns if not column.has_digits]
            columns = words if len(words) == 1 else columns[1:] if self.options.layout == "long" else columns
        if len(columns) != 1:
            raise DataError(
                "cannot tell which column holds the items: "
                f"give {option('item_column')}, one of {listed(columns)}"
            )
        return columns[0]

    def ids_among(self, columns: list[Profile]) -> list[Profile]:
        if named := [column for column in columns if column in self.group]:
            return named
        likely = [c for c in columns if not c.is_called(AMOUNT_NAME) and (c.values or c.is_called_id)]
        likely = (
            [column for column in likely if column.is_called(ID_NAME)]
            or [column for column in likely if not (column.is_called(INDEX_NAME) and column.is_unique)]
            or likely
        )
        if found := likely if len(likely) == 1 else self._giving_count(likely):
            return found
        advice = (
            f"give {option('id_column')}, once or more, from {listed(columns)}"
            if columns
            else "there is no id column"
        )
        raise DataError(f"cannot tell which rows make one transaction: {advice}")

    def _giving_count(self, columns: list[Profile]) -> list[Profile]:
        """The only column, or else pair of columns, that gives as many transactions as the model says."""
        count = self.targets and self.targets.number_of_transactions
        if not count or not 1 < len(columns) <= 12:
            return []
        parts = list(islice(self.source.frames(Reading("long", (), names_of(columns))), _FRAMES_TO_COUNT + 1))
        if not 0 < len(parts) <= _FRAMES_TO_COUNT:
            return []
        frame = pl.DataFrame({n: keys(pl.concat(text(part[n]) for part in parts)) for n in names_of(columns)})
        for size in (1, 2):
            if fitting := [
                c for c in combinations(columns, size) if frame[list(names_of(c))].n_unique() == count
            ]:
                return list(fitting[0]) if len(fitting) == 1 else []
        return []


def _places(columns: Sequence[Profile]) -> list[Profile]:
    numbered = [column for column in columns if column.is_called(PLACE_NAME) and not column.is_flag]
    if len(numbered) < 2:
        return []
    first = numbered[0]
    return [
        column
        for column in columns
        if column in numbered
        or (column.is_called(ITEM_NAME) and column.has_digits == first.has_digits)
        or (not column.has_digits and column.values & first.values)
    ]


def _called(names: Iterable[str], columns: Sequence[Profile]) -> list[Profile]:
    found = pair_up(names, names_of(columns)).values()
    return [column for column in columns if column.name in found]
