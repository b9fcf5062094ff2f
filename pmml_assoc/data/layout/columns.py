"""What a sample shows of each column, and which columns the caller and the model have named."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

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
        return cells.set(cells.is_in(list(self._empty_words)), None)

    @cached_property
    def _typed(self) -> set[str]:
        """The distinct cells before cleaning."""
        return set(text(self._plain.unique()).to_list()) - {None}

    @cached_property
    def _empty_words(self) -> set[str]:
        return {"", *map(key, self.options.missing_values)}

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
        # Letters and digits alone are their own key, and cleaning thousands of cells takes time.
        found = {cell if cell.isascii() and cell.isalnum() else key(cell) for cell in self._typed}
        return (found | self.later) - self._empty_words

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
        if self.is_list or not all(value.lower() in _FLAG_WORDS for value in self.values):
            return False
        return any(value.lower() in TRUTH for value in self.values)

    @cached_property
    def is_quantity(self) -> bool:
        if self.is_list:
            return False
        return all(value.lower() in _FLAG_WORDS or _NUMBER.match(value) for value in self.values)

    @cached_property
    def has_digits(self) -> bool:
        """Whether it holds numbers or codes, such as T17."""
        return bool(self.values) and all(map(_DIGIT.search, self.values))

    @property
    def has_decimals(self) -> bool:
        return any("." in value for value in self.values)

    @property
    def has_unbought(self) -> bool:
        """Whether some cell is empty, false or 0."""
        return not self.is_full or not self.values.isdisjoint(_NOT_BOUGHT)

    @cached_property
    def is_numbered(self) -> bool:
        """Whether it holds whole numbers, but for fewer words, such as those of a footer."""
        cells = self.distinct
        numbers = int(cells.str.contains("^[0-9]+$").sum())
        words = int(cells.str.contains(WORDS).sum())
        return numbers > 1 and numbers >= words and numbers + words == len(cells)

    @cached_property
    def _loose_name(self) -> str | None:
        """None if the name says nothing: it is mere punctuation, or is an item that the cells repeat."""
        if self.name and (not loose(self.name) or self.holds_own_name):
            return None
        return loose(self.name)

    @property
    def holds_own_name(self) -> bool:
        return self.values == {key(self.name)}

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
        self.items = [self.given(name) for name in options.items if not self._is_heading(name)]
        if both := [column.name for column in self.items if column in self.ids]:
            raise DataError(f"column {both[0]!r} cannot be both the id and the item")
        self.free = self._free_columns()

    def _free_columns(self) -> list[Profile]:
        quantity = [self.given(self.options.quantity)] if self.options.quantity else []
        columns = [column for column in self.all.values() if self.is_titled(column) or column.values]
        return [column for column in columns if column not in self.ids and column not in quantity]

    def _is_heading(self, name: str) -> bool:
        """The one name above ragged baskets stands for all their columns."""
        return bool(self.source.heading) and loose(name) == loose(self.source.heading or "")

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
        left = [column.name for column in self.free if column not in used and not self._is_index(column)]
        return (COLUMNS_IGNORED.finding(f"took no items from {first_few(left, repr)}"),) if left else ()

    def _is_index(self, column: Profile) -> bool:
        return column.is_called(INDEX_NAME) and column not in self.content

    @property
    def has_short_rows(self) -> bool:
        """Whether rows with no header differ in their number of cells."""
        return not self.is_named and any(column.column.has_nulls() for column in self.free)

    @cached_property
    def group(self) -> list[Profile]:
        """The column of the model's group field."""
        field = self.targets.group_field if self.targets else None
        return self.called([field.name]) if field else []

    @cached_property
    def item_fields(self) -> list[Profile]:
        """The columns of the model's item fields. A derived one comes before its input."""
        if self.targets is None:
            return []
        derived = [column for column in self.called(self.targets.derived) if column.hits]
        return derived or self.called([*self.targets.derived, *self.targets.item_fields])

    @cached_property
    def named_ids(self) -> list[Profile]:
        """The columns whose names say that they tell transactions apart."""
        return self.ids or self.group or list(filter(self._is_called_id, self.free))

    @cached_property
    def is_matrix(self) -> bool:
        """Whether all columns but the first hold quantities or flags. Then `ticket` is a product."""
        rest = self.free[1:]
        if not all(column.is_quantity for column in rest):
            return False
        with_gaps = (column for column in rest if column.has_unbought)
        return len(list(islice(with_gaps, 2))) == 2

    def _is_called_id(self, column: Profile) -> bool:
        if not column.is_called(ID_NAME):
            return False
        return not self.is_matrix or (column is self.free[0] and not column.is_flag)

    @cached_property
    def places(self) -> list[Profile]:
        """Columns such as `Item 1` and `Item 2`, and those like them. No other holds items."""
        numbered = [column for column in self.content if self.is_named and column.is_called(PLACE_NAME)]
        if not is_numbered(names_of(numbered)):
            return []
        return [column for column in self.content if column in numbered or _is_like(column, numbered[0])]

    @cached_property
    def content(self) -> list[Profile]:
        """The free columns but ids and indexes. A column with no name is an index only at the start."""
        content: list[Profile] = []
        for column in self.free:
            if column in self.group or self._is_called_id(column):
                continue
            if not column.is_called(INDEX_NAME) or (content and column.is_called(SPARE_NAME)):
                content.append(column)
        return content


def _is_like(column: Profile, place: Profile) -> bool:
    """Whether a column holds the same kind of thing as one called `Item 1`."""
    if column.is_called(SPARE_NAME):
        return True
    if column.is_called(ITEM_NAME) and column.has_digits == place.has_digits:
        return True
    return not column.has_digits and not column.values.isdisjoint(place.values)


def names_of(columns: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)
