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
    if named and (having := [n for n, row in enumerate(rows[:TOP]) if named <= set(map(loose, row))]):
        return [having[0]]
    top = [TopRow(cells, rows[n + 1 :], options) for n, cells in enumerate(rows[:TOP])]
    return _by_strong_signs(top) or _by_weak_signs(list(takewhile(TopRow.stands_out, top)))


def _by_strong_signs(top: list[TopRow]) -> list[int | None]:
    """Below a row that may be data, only names count, and even they leave a doubt."""
    is_before_data = True
    for number, row in enumerate(top):
        has_names = row.has_known_names() or row.has_places()
        if has_names and (number == 0 or (is_before_data and row.below) or row.spans):
            return [number] if is_before_data else [number, None]
        if is_before_data and (row.heads_flags() or row.heads_numbers()):
            return [number]
        is_before_data = is_before_data and row.stands_out()
    return []


def _by_weak_signs(strangers: list[TopRow]) -> list[int | None]:
    """`strangers` are the rows at the top that are unlike those below them."""
    if not strangers:
        return [None]
    if len(heading := [number for number, row in enumerate(strangers) if row.heads_columns()]) == 1:
        return [heading[0]]
    if comments := sum(row.cells[0].startswith("# ") for row in strangers):
        return [comments - 1, None]
    return [0] if strangers[0].is_heading() else [None, *sorted({0, *heading[:2], len(strangers) - 1})]


class TopRow:
    """One row, and those below it but its copies, since files that were joined repeat their header."""

    def __init__(self, cells: list[str], below: Sequence[list[str]], options: ReadOptions) -> None:
        self.cells, self.filled, self.options = cells, list(filter(None, cells)), options
        self.has_copies = cells in below
        self.below = [row for row in below if row != cells] if self.has_copies else below

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        """The cells under each of its own. R gives the row names no header, so those are left out."""
        start = int(has_row_names(self.cells, self.below))
        return list(zip_longest(*(row[start:] for row in self.below), fillvalue=""))

    @cached_property
    def seen(self) -> set[str]:
        return _names_in(set(chain(*self.below)))

    @cached_property
    def spans(self) -> bool:
        """Whether it has a name for every column that holds anything. An index needs none."""
        pairs = list(zip_longest(self.cells, self.columns))[1:]
        return bool(self.below) and all(name or not any(column or ()) for name, column in pairs)

    @cached_property
    def starts_like_next(self) -> bool:
        """Whether it starts with a number or a code, such as T1, like a row below."""
        first = shape(self.cells[0])
        return first != self.cells[0] and any(shape(row[0]) == first for row in self.below)

    def is_like_data(self) -> bool:
        recurs = self.has_copies or not _names_in(self.filled).isdisjoint(self.seen | self.options.known)
        return recurs or self.starts_like_next or not self.filled

    def stands_out(self) -> bool:
        return bool(self.below) and (self.repeats_as_cells() or not self.is_like_data())

    def is_heading(self) -> bool:
        """Whether it is one word, such as `items`, above baskets."""
        return len(self.filled) == 1 and _has_role(self.filled[0])

    def repeats_as_cells(self) -> bool:
        """Whether each column holds only its own name, or it is pandas' 0, 1, 2, above rows with gaps."""
        pairs = list(zip(self.cells, self.columns, strict=False))[1:]
        has_gaps = any(not all(row) and len(row) == len(self.cells) for row in self.below)
        is_own = len(pairs) > 0 and all(set(column) <= {name, ""} for name, column in pairs)
        return self.spans and has_gaps and (is_own or (self.cells[0] == "0" and is_numbered(self.cells)))

    def has_known_names(self) -> bool:
        """Whether it has a name such as `order_id`, or the model's fields, and no word of it recurs."""
        fields = set(map(loose, self.options.targets.fields)) if self.options.targets else set()
        words = [cell for cell in self.filled if not cell.isdecimal()]
        has_roles = any(_has_role(cell) and cell not in self.options.known for cell in words)
        has_fields = any(loose(cell) in fields for cell in words) and self.spans
        if not (has_roles or has_fields) or len(self.filled) < 2:
            return False
        return self._are_new(words) and not self.starts_like_next

    def _are_new(self, words: list[str]) -> bool:
        """Beside an id's name that does not recur, `item` may be a product too."""
        recurring = self.seen.intersection(words)
        has_id = any(ID_NAME.fullmatch(loose(word)) for word in set(words) - recurring)
        return not recurring or (has_id and self.spans and all(map(_has_role, recurring)))

    def has_places(self) -> bool:
        """Whether it has names such as `Item 1` and `Item 2`, or pandas' `Unnamed: 2`."""
        places = [cell for cell in self.filled if shape(cell) != cell]
        if not (self.below and is_numbered(places)):
            return any(SPARE_NAME.fullmatch(loose(cell)) for cell in places)
        return not self.cells[0] or shape(places[0]) not in map(shape, self.seen)

    def heads_flags(self) -> bool:
        values = {
            cell.lower() for column in self.columns[len(self.cells) > 1 :] for cell in set(column)
        } - UNKNOWN
        is_flags = bool(values) and all(truth(value) is not None for value in values)
        is_names = any(
            truth(cell) is None and cell.lower() not in UNKNOWN for cell in self.cells[1:] or self.cells
        )
        return is_flags and is_names and self.spans and len(self.columns) >= len(self.filled)

    def heads_numbers(self) -> bool:
        """Whether a word stands above numbers, codes or flags, and no name recurs in its column."""
        pairs = list(zip(self.cells, self.columns, strict=False))
        is_typed = any(name and not _is_value(name) and _are_values(column) for name, column in pairs)
        recurs = any(
            name in column or (_is_value(name) and name in self.seen) for name, column in pairs if name
        )
        return is_typed and len(self.filled) > 1 and self.spans and not recurs

    def heads_columns(self) -> bool:
        """Whether it stands above even rows whose columns share no values, unlike those of baskets."""
        if not self.spans or self.starts_like_next:
            return False
        if any(len(row) < len(self.filled) for row in self.below):
            return False
        values = [set(column) - {""} for column in self.columns]
        repeats = any(
            len(own) < sum(map(bool, column)) for own, column in zip(values, self.columns, strict=True)
        )
        is_apart = sum(map(len, values)) == len(set().union(*values))
        return repeats and is_apart and len(values) > 1 and all(values[: len(self.filled)])


def has_row_names(header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """R starts each row with its name, and gives those no header."""
    return len(header) > 1 and bool(below) and all(len(row) == len(header) + 1 and row[-1] for row in below)


def _names_in(cells: Iterable[str]) -> set[str]:
    """The cells, and the parts of any that may hold several items."""
    parts = (part.strip("'\" ") for cell in cells for part in (cell, *re.split(r"[,;|\[\]{}]", cell)))
    return set(map(key, set(parts))) - {""}


def _has_role(name: str) -> bool:
    return bool(loose(name)) and any(role.fullmatch(loose(name)) for role in (ID_NAME, ITEM_NAME, INDEX_NAME))


def _are_values(column: Sequence[str]) -> bool:
    """Whether it is full of numbers or codes, or has only true and false besides gaps."""
    cells = set(column)
    return all(map(_is_value, cells)) or {truth(cell) for cell in cells - {""}} == {True, False}


def _is_value(cell: str) -> bool:
    return shape(cell) != cell or truth(cell) is not None
