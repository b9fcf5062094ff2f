"""How to read some data, once that is decided. Each layout in `layouts` adds its way to extract baskets."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import polars as pl

from ...errors import DataError
from ...finding_codes.data import FOOTER_SKIPPED
from ...findings import Finding
from ...model.item_names import key, keys, text
from ...wording import first_few, option
from ..cells import ID_JOINT, Cells
from ..coded_transactions import CodedTransactions, Spellings, merge_spellings
from ..grouping import CodedRows, StringCodes, new_buffer
from ..options import Layout

ROW = "\0row"
"""The column in which a frame may carry its rows' numbers in the file, for messages."""
_TOTAL = r"(?i)^((grand |sub)?totals?|sum|summe|gesamt(ergebnis)?):?$"
WORDS = r"^[^0-9]+$|^#.*!$|\p{L} | \p{L}"
"""What is no id among numbers: `Total`, `#REF!`, `Page 1 of 2`."""


@dataclass(frozen=True)
class Reading(ABC):
    """The layout and columns of some data. Small and picklable: any part of the data can be read with it."""

    layout: ClassVar[Layout]
    spread: ClassVar[bool] = False
    """A basket's items lie side by side, in any number of columns."""

    ids: tuple[str, ...]
    items: tuple[str, ...]
    """The columns that hold items."""
    extras: tuple[str, ...] = ()
    """Other columns to fetch, such as quantities."""
    missing_values: tuple[str, ...] = ()
    numbered: bool = False
    """The ids are numbers, so a row with a word for an id is no data."""
    ids_given: bool = False
    notes: tuple[Finding, ...] = ()

    @property
    def columns(self) -> list[str]:
        return [*self.ids, *self.items, *self.extras]

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that spell it out."""
        return {"layout": self.layout} | ({"id_column": one_or_list(self.ids)} if self.ids else {})

    @abstractmethod
    def extract(self, frame: pl.DataFrame, strings: StringCodes) -> CodedRows:
        """The cells of a frame that holds `columns`. The rows of a transaction may be anywhere."""

    def apply(self, frame: pl.DataFrame) -> CodedTransactions:
        """The transactions in a frame. A long one must hold all the rows of each."""
        strings, buffer = StringCodes(), new_buffer(group_by_id=self.layout == "long")
        buffer.add(self.extract(pl.DataFrame([frame[name] for name in self.columns]), strings))
        return replace(self.finish(buffer.take(), strings), first_row=None)

    def finish(self, part: CodedRows, strings: StringCodes, earlier: Spellings = None) -> CodedTransactions:
        """The transactions, less totals and footers, which would pass for empty baskets."""
        data = self._transactions(part, strings, earlier)
        if part.ids is None:
            return data
        empty = np.flatnonzero(data.baskets.sizes == 0)
        rows = empty[part.ids[empty].str.contains(WORDS if self.numbered else _TOTAL).to_numpy()]
        if part.raw is not None:
            rows = rows[[not any(row) for row in part.raw[rows].iter_rows()]]
        if not len(rows):
            return data
        note = FOOTER_SKIPPED.finding(f"skipped {first_few(part.ids[rows], repr)}, with no item")
        data = self._transactions(part.take(np.delete(np.arange(len(data)), rows)), strings, earlier)
        return replace(data, notes=(*data.notes, note))

    def _transactions(self, part: CodedRows, strings: StringCodes, earlier: Spellings) -> CodedTransactions:
        texts, columns = strings.texts(), self._fields
        names = Cells.of(part.rows, texts).names
        if columns:
            place, name = texts.str.splitn(" ", 2).struct.unnest()
            names = pl.DataFrame(
                {"field": pl.Series(list(columns)).gather(place.cast(pl.UInt32)), "name": name}
            )
        if self.missing_values:
            is_missing = keys(names["name"]).is_in(list(map(key, self.missing_values)))
            names = names.with_columns(name=names["name"].set(is_missing, None))
        item_column = None if self.spread or columns or not self.items else self.items[0]
        cells = Cells(part.rows, names, part.ids)
        return replace(
            merge_spellings(cells, self.description, columns, item_column, (), earlier), raw=part.raw
        )

    @property
    def _fields(self) -> dict[str, bool]:
        """The fields that cells belong to, and whether each is true/false.

        If there are any, the text behind a code is the field's position, a space and the cell.
        """
        return {}

    @property
    def _about_ids(self) -> str:
        return " and ".join(repr(name) if name else "the index" for name in self.ids)

    def _row_ids(self, frame: pl.DataFrame, items: pl.Series | None = None) -> pl.Series | None:
        """With `items`, a row that has a word for its id but no item is left to `finish`."""
        parts = [id_keys(column_of(frame, name)).alias(str(place)) for place, name in enumerate(self.ids)]
        for name, part in zip(self.ids, parts, strict=True):
            if self.layout == "long" and len(rows := (part == "").arg_true()):
                raise DataError(
                    f"{place_of(frame, rows[0])} has no {name!r}, so its transaction is unknown: "
                    "fill in or remove such rows"
                )
            if self.numbered:
                self._refuse_words(frame, name, part, items)
        return pl.select(pl.concat_str(parts, separator=ID_JOINT).alias("id")).to_series() if parts else None

    def _refuse_words(self, frame: pl.DataFrame, name: str, ids: pl.Series, items: pl.Series | None) -> None:
        rows = ids.str.contains(_TOTAL if self.ids_given else WORDS).arg_true()
        if items is not None:
            rows = rows.filter(keys(text(items[rows])).fill_null("") != "")
        if len(rows):
            is_total = ids[rows[:1]].str.contains(_TOTAL).item()
            confirm = "" if is_total else f", or confirm with {option('id_column', name)}"
            raise DataError(
                f"{place_of(frame, rows[0])} has {ids[rows[0]]!r} for {name!r}, where the others have "
                f"numbers: remove the row if it is no data{confirm}"
            )


def column_of(frame: pl.DataFrame, name: str) -> pl.Series:
    """A column that the data names. Even in a Series, polars takes `*` and `^a$` for patterns."""
    column = frame.get_column(name)
    return column.alias(f" {name}") if name.startswith(("*", "^")) else column


def id_keys(column: pl.Series) -> pl.Series:
    return keys(column.bin.encode("hex") if column.dtype == pl.Binary else text(column)).fill_null("")


def one_or_list(names: tuple[str, ...]) -> str | list[str]:
    return names[0] if len(names) == 1 else list(names)


def place_of(frame: pl.DataFrame, row: int) -> str:
    return f"row {frame[ROW][row] if ROW in frame else row + 1:,}"
