"""What a sample shows of one column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ...model.item_names import TRUTH, UNKNOWN, key, loose, text
from ...wording import first_few
from .column_names import ID_NAME, INDEX_NAME


@dataclass(eq=False)
class Profile:
    column: pl.Series
    known: Set[str] = frozenset()
    """The keys of the model's items."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_list(self) -> bool:
        return self.column.dtype in (pl.List, pl.Array)

    @cached_property
    def values(self) -> set[str]:
        """The keys of what it holds."""
        column = self.column.explode() if self.is_list else self.column
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
            return set()
        return set(map(key, text(column.unique()).drop_nulls().to_list())) - {""}

    @property
    def has_values(self) -> bool:
        """The first cells mostly settle it."""
        return bool(Profile(self.column.drop_nulls().head(5)).values or self.values)

    @cached_property
    def hits(self) -> int:
        """How many of the model's items it holds."""
        return len(self.values & self.known)

    @cached_property
    def is_filled(self) -> pl.Series:
        return (text(self.column).str.strip_chars() != "").fill_null(False)

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.column)

    @property
    def repeats(self) -> bool:
        return bool(self.values) and len(self.values) < self.is_filled.sum()

    @cached_property
    def others(self) -> set[str]:
        """What it holds besides true, false and marks for no value."""
        return {value.lower() for value in self.values} - UNKNOWN - TRUTH.keys()

    @cached_property
    def is_flag(self) -> bool:
        return not (self.is_list or self.others) and any(value.lower() in TRUTH for value in self.values)

    @cached_property
    def has_digits(self) -> bool:
        """Whether it holds numbers or codes, such as T17."""
        return bool(self.values) and all(re.search(r"\d", value) for value in self.values)

    @property
    def is_numbered(self) -> bool:
        """Whether it holds whole numbers, but for the odd word and the phrases of a footer."""
        numbers = sum(map(str.isdecimal, self.values))
        phrases = min(sum(" " in value for value in self.values), numbers // 2, 3)
        return numbers > 1 and len(self.values) - numbers <= 1 + phrases + numbers // 20

    @property
    def counts_up(self) -> bool:
        """Whether it numbers the rows, and enough of them for that to be no accident."""
        steps = text(self.column).str.strip_chars().str.to_integer(strict=False).diff()[1:]
        return len(steps) >= 7 and bool((steps == 1).fill_null(False).all())

    def is_called(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(loose(self.name))) and bool(loose(self.name) or not self.name)

    @property
    def is_called_id(self) -> bool:
        return self.is_called(ID_NAME) or self.is_called(INDEX_NAME)


def names_of(columns: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def listed(columns: Iterable[Profile]) -> str:
    return first_few([repr(column.name) for column in columns])
