"""What a sample shows of each column, and which columns the caller and the model have named."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, pairwise

import polars as pl

from ...errors import DataError
from ...finding_codes.data import COLUMNS_IGNORED
from ...findings import Finding
from ...model.item_names import TRUTH, UNKNOWN, key, keys, loose, pair_up, text
from ...wording import first_few
from ..options import ReadOptions
from ..sources.grid import Source
from .column_names import ID_NAME, INDEX_NAME, ITEM_NAME, PLACE_NAME, SPARE_NAME, is_numbered
from .reading import WORDS, column_of

NUMBER = r"^-?\d+([.,]\d+)?$"
_NUMBER, _DIGIT = re.compile(NUMBER), re.compile(r"\d")
_FLAG_WORDS = {*TRUTH, *UNKNOWN}
_NOT_BOUGHT = {
    spell(word) for word in (*UNKNOWN, *TRUTH) if not TRUTH.get(word) for spell in (str, str.upper, str.title)
}


class Profile:
    def __init__(self, column: pl.Series, options: ReadOptions, later: Iterable[str] = ()) -> None:
        """`later` are values that the column is known to have beyond the sample."""
        self.name, self.options, self.later = column.name, options, set(later)
        self.column = column_of(column.to_frame(), column.name)
        self.is_list = column.dtype in (pl.List, pl.Array)

    @cached_property
    def cells(self) -> pl.Series:
        """The key of each cell, or of each member of a list, and null for an empty one."""
        cells = text(self._plain)
        if self._typed <= self.values:  # most columns need no cleaning
            return cells
        cells = keys(cells)
        return cells.set(cells.is_in(["", *map(key, self.options.missing_values)]), None)

    @cached_property
    def _typed(self) -> set[str]:
        return set(text(self._plain.unique()).drop_nulls().to_list())

    @cached_property
    def _plain(self) -> pl.Series:
        column = self.column.explode(empty_as_null=True) if self.is_list else self.column
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Duration):
            return pl.Series([None] * len(column), dtype=pl.String)
        return column.bin.encode("hex") if column.dtype == pl.Binary else column

    @cached_property
    def distinct(self) -> pl.Series:
        return pl.Series(list(self.values), dtype=pl.String)

    @cached_property
    def values(self) -> set[str]:
        return (set(map(key, self._typed)) | self.later) - {"", *map(key, self.options.missing_values)}

    @cached_property
    def hits(self) -> int:
        """How many of the model's items it holds."""
        return len(self.values & self.options.known)

    @property
    def is_full(self) -> bool:
        return not self.cells.has_nulls()

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.column)

    @property
    def repeats(self) -> bool:
        return len(self.values) < self.cells.count()

    @cached_property
    def others(self) -> set[str]:
        """What it holds besides true, false and marks for no value."""
        return {value for value in self.values if value.lower() not in _FLAG_WORDS}

    @cached_property
    def is_flag(self) -> bool:
        return not (self.is_list or self.others) and any(value.lower() in TRUTH for value in self.values)

    @cached_property
    def is_quantity(self) -> bool:
        return not self.is_list and all(map(_NUMBER.match, self.others))

    @cached_property
    def has_digits(self) -> bool:
        """Whether it holds numbers or codes, such as T17."""
        return bool(self.values) and all(map(_DIGIT.search, self.values))

    @cached_property
    def is_numbered(self) -> bool:
        """Whether it holds whole numbers, but for fewer words, such as those of a footer."""
        cells = self.distinct
        numbers, words = cells.str.contains(r"^\d+$").sum(), cells.str.contains(WORDS).sum()
        return numbers > 1 and numbers >= words and numbers + words == len(cells)

    @cached_property
    def _loose_name(self) -> str | None:
        """None for a name of nothing but punctuation, which is not the same as no name."""
        return loose(self.name) or (None if self.name else "")

    def is_called(self, *patterns: re.Pattern[str]) -> bool:
        name = self._loose_name
        return name is not None and any(pattern.fullmatch(name) for pattern in patterns)


class Sample:
    """The columns of a source: `ids` and `items` as the caller named them, and the `free` rest."""

    def __init__(self, source: Source, options: ReadOptions, later: dict[str, set[str]]) -> None:
        self.source, self.options, self.targets = source, options, options.targets
        self.is_named = source.is_named
        self.all = {c.name: Profile(c, options, later.get(c.name, ())) for c in source.sample}
        self.ids = [self.given(name) for name in options.ids]
        self.items = [
            self.given(name) for name in options.items if loose(name) != loose(source.heading or "\0x")
        ]
        if both := [column.name for column in self.items if column in self.ids]:
            raise DataError(f"column {both[0]!r} cannot be both the id and the item")
        taken = [*self.ids, *([self.given(options.quantity)] if options.quantity else [])]
        self.free = [c for c in self.all.values() if c not in taken and (self.is_titled(c) or c.values)]

    def given(self, name: str) -> Profile:
        if (found := pair_up([name], self.all).get(name, name)) in self.all:
            return self.all[found]
        if name.isdecimal() and 0 < int(name) <= len(self.all):
            return list(self.all.values())[int(name) - 1]
        others = f"the columns are {first_few(self.all, repr)}" if self.is_named else "no header was found"
        raise DataError(f"there is no column {name!r}: {others}")

    def is_titled(self, column: Profile) -> bool:
        return self.is_named and bool(column.name) and not column.is_called(SPARE_NAME)

    def called(self, names: Iterable[str]) -> list[Profile]:
        return [self.all[name] for name in pair_up(names, names_of(self.free)).values()]

    def of(self, names: Iterable[str]) -> list[Profile]:
        return [self.all[name] for name in names]

    def ignoring(self, items: Sequence[Profile], ids: Sequence[Profile]) -> tuple[Finding, ...]:
        """A note on the columns that are neither."""
        used = {*items, *ids}
        left = [
            column.name
            for column in self.free
            if column not in used
            and (column in self.content or (self.is_titled(column) and not column.is_called(INDEX_NAME)))
        ]
        return (COLUMNS_IGNORED.finding(f"took no items from {first_few(left, repr)}"),) if left else ()

    @cached_property
    def group(self) -> list[Profile]:
        """The column of the model's group field."""
        return self.called(
            [self.targets.group_field.name] if self.targets and self.targets.group_field else []
        )

    @cached_property
    def named_ids(self) -> list[Profile]:
        """The columns whose names say that they tell transactions apart."""
        return self.ids or self.group or list(filter(self._is_called_id, self.free))

    @cached_property
    def is_matrix(self) -> bool:
        """Whether all columns but the first hold quantities or flags. Then `ticket` is a product."""
        rest = self.free[1:]
        has_gaps = (not column.is_full or not column.values.isdisjoint(_NOT_BOUGHT) for column in rest)
        return (
            all(column.is_quantity for column in rest) and len(list(islice(filter(None, has_gaps), 2))) == 2
        )

    def _is_called_id(self, column: Profile) -> bool:
        return column.is_called(ID_NAME) and not (
            self.is_matrix and (column.is_flag or column is not self.free[0])
        )

    @cached_property
    def places(self) -> list[Profile]:
        """Columns such as `Item 1` and `Item 2`, and those like them. No other holds items."""
        numbered = [column for column in self.content if self.is_named and column.is_called(PLACE_NAME)]
        if not is_numbered(names_of(numbered)):
            return []
        first = numbered[0]
        return [
            column
            for column in self.content
            if column in numbered
            or column.is_called(SPARE_NAME)
            or (column.is_called(ITEM_NAME) and column.has_digits == first.has_digits)
            or (not column.has_digits and column.values & first.values)
        ]

    @cached_property
    def content(self) -> list[Profile]:
        """The free columns but ids and indexes. A column with no name is an index only at the start."""
        content: list[Profile] = []
        for column in self.free:
            is_index = column.is_called(INDEX_NAME) and not (content and column.is_called(SPARE_NAME))
            is_id = column in self.group or self._is_called_id(column)
            if not (is_index or is_id):
                content.append(column)
        return content


def names_of(columns: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def is_padded(columns: Sequence[Profile]) -> bool:
    """Whether the rows differ in length, with their cells pushed to the left."""
    filled = [column.cells.is_not_null() for column in columns if column.values]
    has_holes = any((right & ~left).any() for left, right in pairwise(filled))
    return len(filled) > 1 and not has_holes and not filled[-1].all()


def share_values(columns: Sequence[Profile]) -> bool:
    """Whether something in the first column turns up in another too."""
    return any(not columns[0].values.isdisjoint(other.values) for other in columns[1:])
