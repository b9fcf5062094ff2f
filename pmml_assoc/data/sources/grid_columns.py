"""Which cell of a grid's rows belongs to which column."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ...errors import DataError
from ...model.item_names import SPACE, clean
from ...wording import option
from ..layout.headers import TOP, has_row_names
from ..layout.reading import ROW
from .objects import column_names

_RAGGED_COLUMNS = 32
"""How many columns of ragged rows the sample has. Baskets are read whole all the same."""


@dataclass(frozen=True)
class GridColumns:
    places: dict[str, int]
    """Each column's name and position. Without names of their own, they are called 1, 2, 3 and so on."""
    expected: frozenset[int]
    """The positions at which a row may have something, unless it lists a basket."""
    is_named: bool
    heading: str | None = None
    """The one name above baskets of any length."""

    @classmethod
    def of(cls, header: Sequence[str], rows: pl.Series) -> GridColumns:
        """From the header, which is empty if there is none, and the first rows below it."""
        named, width = _names_by_place(header, rows), _width(rows)
        if not named:
            return cls._numbered(width)
        unnamed = [place for place in range(width) if place not in named and _is_filled(rows, place)]
        if len(named) == 1 and unnamed:
            return cls._numbered(width, heading=named[0])
        every = dict(sorted((named | {place: f"Unnamed: {place}" for place in unnamed}).items()))
        places = dict(zip(column_names(every.values()), every, strict=True))
        return cls(places, frozenset(named), is_named=True)

    @classmethod
    def _numbered(cls, width: int, heading: str | None = None) -> GridColumns:
        places = {str(place + 1): place for place in range(width)}
        return cls(places, frozenset(range(width)), is_named=False, heading=heading)

    def take(self, rows: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
        """The rows' numbers and these columns. A short row has nulls."""
        places = [self.places[name] for name in names]
        width = max(places, default=0) + 1
        cells = rows["cells"].list
        if 2 * len(places) > width:  # one call for all is several times as fast as one for each
            every = cells.to_struct(fields=list(map(str, range(width)))).struct.unnest().get_columns()
            columns = [every[place] for place in places]
        else:
            columns = [cells.get(place, null_on_oob=True) for place in places]
        return pl.DataFrame({ROW: rows[ROW], **dict(zip(names, columns, strict=True))})

    def refuse_short(self, rows: pl.DataFrame) -> None:
        short = rows.filter(rows["cells"].list.len() <= max(self.expected))
        if len(short) and len(odd := short.filter(pl.col("cells").list.join("") != "")):
            raise DataError(f"row {odd[ROW][0]:,} has fewer cells than the header: complete or remove it")

    def refuse_unexpected(self, rows: pl.DataFrame) -> None:
        width, cells = max(self.expected) + 1, pl.col("cells").list
        gaps = sorted(set(range(width)) - self.expected)
        suspects = rows if gaps else rows.filter(rows["cells"].list.len() > width)
        if not len(suspects):
            return
        in_gaps = (cells.get(gap, null_on_oob=True) for gap in gaps)
        unexpected = pl.concat_str(cells.slice(width).list.join(""), *in_gaps, ignore_nulls=True)
        if len(odd := suspects.filter(unexpected.str.strip_chars(SPACE) != "")):
            raise DataError(
                f"row {odd[ROW][0]:,} has more cells than the header has names: "
                "name every column, and put quotes around text that holds the separator; "
                f"or give {option('layout', 'baskets')} if each row lists a basket"
            )


def _names_by_place(header: Sequence[str], rows: pl.Series) -> dict[int, str]:
    """Only the first column, which may be an index, counts as named if its name is empty."""
    names = list(map(clean, header))
    if names and has_row_names(names, rows.head(TOP).to_list()):
        names = ["", *names]
    return {place: name for place, name in enumerate(names) if name or place == 0}


def _width(rows: pl.Series) -> int:
    lengths = rows.list.len().to_numpy()
    longest = int(lengths.max(initial=1))
    is_ragged = lengths.min(initial=longest) < longest
    return min(longest, _RAGGED_COLUMNS) if is_ragged else longest


def _is_filled(rows: pl.Series, place: int) -> bool:
    return rows.list.get(place, null_on_oob=True).str.contains(r"\S").any()
