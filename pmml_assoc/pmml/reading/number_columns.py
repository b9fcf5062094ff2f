"""Columns of text become one table, with numbers where PMML has numbers."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection

import polars as pl

from ...measures import MEASURES
from ...model.printed_column import PrintedColumn

_NUMERIC_ATTRIBUTES = {"weight", "numberOfItems", *MEASURES}
_BATCH = 1 << 15


def parse_numbers(texts: pl.Series) -> pl.Series:
    """Floats, with null for each text that is not a finite number."""
    numbers = texts.cast(pl.Float64, strict=False)
    if numbers.null_count() > texts.null_count():
        numbers = texts.str.strip_chars().cast(pl.Float64, strict=False)
    if math.isfinite(numbers.sum()):  # so each of them is
        return numbers
    return numbers.set(~numbers.is_finite().fill_null(True), None)


class TableBuilder:
    """The attributes of one kind of element. Text is turned into numbers batch by batch, to bound memory."""

    def __init__(self, attributes: Collection[str]) -> None:
        self.rows = 0
        self.unreadable: dict[str, pl.DataFrame] = {}
        """For each attribute, the `row` and `text` of the values that are not finite numbers."""
        self.unknown: Counter[str] = Counter()
        """The attributes and <children> that PMML does not have here."""
        self._names = (*attributes, "extensions")
        self._texts: list[pl.DataFrame] = []
        self._converted: list[pl.DataFrame] = []
        self._converted_rows = 0
        self._printed: dict[str, list[PrintedColumn]] = {name: [] for name in attributes if name in MEASURES}

    @property
    def printed(self) -> dict[str, PrintedColumn]:
        return {name: PrintedColumn.joined(batches) for name, batches in self._printed.items()}

    def add(self, texts: pl.DataFrame) -> None:
        self.rows += len(texts)
        self._texts.append(texts)
        if self.rows - self._converted_rows >= _BATCH:
            self._convert_batch()

    def finish(self) -> pl.DataFrame:
        """The table. `printed` and `unreadable` are complete only after this."""
        self._convert_batch()
        schema = {name: pl.Float64 if name in _NUMERIC_ATTRIBUTES else pl.String for name in self._names}
        batches, self._converted = self._converted, []
        return pl.concat([pl.DataFrame(schema=schema), *batches], how="diagonal")

    def _convert_batch(self) -> None:
        if self._texts:
            batch = pl.concat(self._texts, how="diagonal")
            self._converted.append(pl.DataFrame([self._convert(column) for column in batch]))
        self._texts, self._converted_rows = [], self.rows

    def _convert(self, texts: pl.Series) -> pl.Series:
        name = texts.name
        if name not in _NUMERIC_ATTRIBUTES:
            return texts
        numbers = parse_numbers(texts)
        if numbers.null_count() > texts.null_count():
            rows = (numbers.is_null() & texts.is_not_null()).arg_true()
            found = pl.DataFrame({"row": rows + self._converted_rows, "text": texts.gather(rows)})
            self.unreadable[name] = pl.concat([self.unreadable.get(name, found.clear()), found])
        if name in self._printed:
            batches = self._printed[name]
            batches.append((batches[0] if batches else PrintedColumn()).continued(numbers, texts))
        return numbers
