"""Finding the header among the first rows of a text file or a sheet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, takewhile, zip_longest

from ...model.item_names import UNKNOWN, key, loose, truth
from ..options import ReadOptions
from .column_names import ID_NAME, INDEX_NAME, ITEM_NAME, SPARE_NAME, is_numbered, shape

TOP = 30
"""How far down a header may be."""


def plausible_headers(rows: Sequence[list[str]], options: ReadOptions) -> list[int | None]:
    """The position of each row that may be the last before the data, likeliest first. None is no such row."""
    named = {loose(name) for name in options.named if not name.isdecimal()}
    for number, cells in enumerate(rows[:TOP]):
        if named and named <= set(map(loose, cells)):
            return [number]
    top = [TopRow(cells, rows[n + 1 :], options) for n, cells in enumerate(rows[:TOP])]
    return _by_strong_signs(top) or _by_weak_signs(list(takewhile(TopRow.stands_out, top)))


def _by_strong_signs(top: list[TopRow]) -> list[int | None]:
    """The first row with known names or above values, if only titles come before it."""
    if top and top[0].has_names():
        return [0]
    for number, row in enumerate(top):
        if row.below and (row.has_names() or row.heads_flags() or row.heads_numbers()):
            return [number]
        if not row.stands_out():
            return _below_data(top, number + 1)
    return []


def _below_data(top: list[TopRow], start: int) -> list[int | None]:
    """Below a row that may be data, only names count, and even they leave a doubt."""
    for number, row in enumerate(top[start:], start):
        if row.has_names() and row.spans:
            return [number, None]
    return []


def _by_weak_signs(strangers: list[TopRow]) -> list[int | None]:
    """`strangers` are the rows at the top that are unlike those below them."""
    if not strangers:
        return [None]
    headers = [number for number, row in enumerate(strangers) if row.heads_columns()]
    if len(headers) == 1:
        return [headers[0]]
    if comments := sum(row.cells[0].startswith("# ") for row in strangers):
        return [comments - 1, None]
    if strangers[0].is_heading():
        return [0]
    return [None, *sorted({0, *headers[:2], len(strangers) - 1})]


class TopRow:
    """One row, and those below it but its copies, since files that were joined repeat their header."""

    def __init__(self, cells: list[str], below: Sequence[list[str]], options: ReadOptions) -> None:
        self.cells, self.filled, self.options = cells, list(filter(None, cells)), options
        self.has_copies = cells in below
        self.below = [row for row in below if row != cells] if self.has_copies else below

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        """The cells under each of its own. R gives the row names no header, so those are left out."""
        start = 1 if has_row_names(self.cells, self.below) else 0
        return list(zip_longest(*(row[start:] for row in self.below), fillvalue=""))

    @cached_property
    def seen(self) -> set[str]:
        """The names in the rows below."""
        return _names_in(set(chain(*self.below)))

    @cached_property
    def spans(self) -> bool:
        """Whether it has a name for every column that holds anything. An index needs none."""
        if not self.below:
            return False
        pairs = zip_longest(self.cells[1:], self.columns[1:], fillvalue="")
        return all(name or not any(column) for name, column in pairs)

    @cached_property
    def starts_like_next(self) -> bool:
        """Whether it starts with a number or a code, such as T1, like a row below."""
        first = shape(self.cells[0])
        return first != self.cells[0] and any(shape(row[0]) == first for row in self.below)

    def stands_out(self) -> bool:
        """Whether it is unlike the rows below, as a title or a header would be."""
        if not self.below:
            return False
        if self._heads_own_names() or self._is_numbered_from_0():
            return True
        if self.has_copies or self.starts_like_next or not self.filled:
            return False
        own = _names_in(self.filled)
        return own.isdisjoint(self.options.known) and not self._any_below(own)

    def _any_below(self, names: set[str]) -> bool:
        """Most baskets have an item that recurs just as it is, which is quick to see."""
        return not names.isdisjoint(chain(*self.below)) or not names.isdisjoint(self.seen)

    def _heads_own_names(self) -> bool:
        """Whether each column holds only its own name and gaps."""
        if not self._heads_gaps():
            return False
        pairs = zip(self.cells[1:], self.columns[1:], strict=False)
        return len(self.cells) > 1 and all(set(column) <= {name, ""} for name, column in pairs)

    def _is_numbered_from_0(self) -> bool:
        """Whether it is pandas' 0, 1, 2 above padded rows."""
        return self.cells[0] == "0" and is_numbered(self.cells) and self._heads_gaps()

    def _heads_gaps(self) -> bool:
        return self.spans and any(len(row) == len(self.cells) and not all(row) for row in self.below)

    def is_heading(self) -> bool:
        """Whether it is one word, such as `items`, above baskets."""
        return len(self.filled) == 1 and _has_role(self.filled[0])

    def has_names(self) -> bool:
        return self._has_known_names() or self._has_places()

    def _has_known_names(self) -> bool:
        """Whether it has a name such as `order_id`, or the model's fields, and no word of it recurs."""
        if len(self.filled) < 2:
            return False
        words = [cell for cell in self.filled if not cell.isdecimal()]
        has_role = any(_has_role(word) and word not in self.options.known for word in words)
        if not (has_role or self._has_model_field(words)):
            return False
        return self._are_new(words) and not self.starts_like_next

    def _has_model_field(self, words: list[str]) -> bool:
        if self.options.targets is None:
            return False
        fields = set(map(loose, self.options.targets.fields))
        return not fields.isdisjoint(map(loose, words)) and self.spans

    def _are_new(self, words: list[str]) -> bool:
        """Beside an id's name that does not recur, `item` may be a product too."""
        recurring = self.seen.intersection(words)
        if not recurring:
            return True
        has_id = any(ID_NAME.fullmatch(loose(word)) for word in set(words) - recurring)
        return has_id and self.spans and all(map(_has_role, recurring))

    def _has_places(self) -> bool:
        """Whether it has names such as `Item 1` and `Item 2`, or pandas' `Unnamed: 2`."""
        places = [cell for cell in self.filled if shape(cell) != cell]
        if not (self.below and is_numbered(places)):
            return any(SPARE_NAME.fullmatch(loose(cell)) for cell in places)
        has_index = not self.cells[0]
        return has_index or shape(places[0]) not in map(shape, self.seen)

    def heads_flags(self) -> bool:
        """Whether it has names above true/false columns. The first of several may be an id."""
        start = 1 if len(self.cells) > 1 else 0
        if not self.spans or len(self.columns) < len(self.filled):
            return False
        if all(map(_is_flag_or_gap, self.cells[start:])):
            return False
        cells = set(chain(*self.columns[start:]))
        return all(map(_is_flag_or_gap, cells)) and any(truth(cell) is not None for cell in cells)

    def heads_numbers(self) -> bool:
        """Whether a word stands above numbers, codes or flags, and no name recurs in its column."""
        if len(self.filled) < 2 or not self.spans:
            return False
        named = [(name, column) for name, column in zip(self.cells, self.columns, strict=False) if name]
        if not any(not _is_value(name) and _are_values(column) for name, column in named):
            return False
        return not any(name in (self.seen if _is_value(name) else column) for name, column in named)

    def heads_columns(self) -> bool:
        """Whether it stands above even rows whose columns share no values, unlike those of baskets."""
        if not self.spans or self.starts_like_next or len(self.columns) < 2:
            return False
        if min(map(len, self.below)) < len(self.filled):
            return False
        columns = [list(filter(None, column)) for column in self.columns]
        if not all(columns[: len(self.filled)]):
            return False
        distinct = sum(len(set(column)) for column in columns)
        has_repeats = distinct < sum(map(len, columns))
        return has_repeats and distinct == len(set(chain(*columns)))


def has_row_names(header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """R starts each row with its name, and gives those no header."""
    return len(header) > 1 and bool(below) and all(len(row) == len(header) + 1 and row[-1] for row in below)


def _names_in(cells: Iterable[str]) -> set[str]:
    """The cells, and the parts of any that may hold several items."""
    parts = (part.strip("'\" ") for cell in cells for part in (cell, *re.split(r"[,;|\[\]{}]", cell)))
    return set(map(key, set(parts))) - {""}


def _has_role(name: str) -> bool:
    word = loose(name)
    return bool(word) and any(role.fullmatch(word) for role in (ID_NAME, ITEM_NAME, INDEX_NAME))


def _is_flag_or_gap(cell: str) -> bool:
    return truth(cell) is not None or cell.lower() in UNKNOWN


def _are_values(column: Sequence[str]) -> bool:
    """Whether it is full of numbers or codes, or has only true and false besides gaps."""
    cells = set(column)
    return all(map(_is_value, cells)) or {truth(cell) for cell in cells - {""}} == {True, False}


def _is_value(cell: str) -> bool:
    return shape(cell) != cell or truth(cell) is not None
