"""Sources of frames, and the one for rows of cells under a header that has yet to be found."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import polars as pl

from ...errors import DataError
from ...finding_codes.data import TITLE_SKIPPED
from ...findings import Finding
from ...model.item_names import SPACE, clean, loose
from ...wording import option, plural
from ..layout.column_names import SPARE_NAME
from ..layout.headers import Row, check_first_row, find_header
from ..layout.reading import ROW, Reading
from ..options import ReadOptions
from .objects import column_names

_CELLS_FOR_HEADER, _ROWS_FOR_SAMPLE = 10_000, 5_000
_PLACES = 32
"""How many columns of a file without a header are looked at."""


class EmptyFile(DataError):
    """An error on its own, but not as one part of many."""


class Source(ABC):
    is_named = True
    """Whether the columns have names of their own, rather than 1, 2, 3 and so on."""
    separator: str | None = None
    heading: str | None = None
    """The one name above baskets of any length."""
    blank_rows = 0
    """How many `frames` has passed over."""

    def __init__(self, name: str | None, sample: pl.DataFrame, notes: Iterable[Finding] = ()) -> None:
        self.name, self.sample, self.notes = name, sample, list(notes)

    @abstractmethod
    def frames(self, reading: Reading) -> Iterator[pl.DataFrame]:
        """All the data, in the columns that the reading needs."""


class Grid(Source):
    """`rows` gives frames of each row's number, its `cells`, and whether it is `blank`."""

    def __init__(
        self,
        name: str | None,
        rows: Callable[[], Iterator[pl.DataFrame]],
        options: ReadOptions,
        like: Source | None = None,
        separator: str | None = None,
        notes: Iterable[Finding] = (),
    ) -> None:
        super().__init__(name, pl.DataFrame(), notes)
        self.rows, self.separator = rows, separator
        self.header: Row = []
        self.start = 0
        top = next((part for frame in rows() if len(part := frame.filter(~pl.col("blank")))), None)
        if top is None:
            raise EmptyFile("the file is empty")
        if top["cells"][0][0].lstrip('"').startswith("sep="):
            self.start, top = top[ROW][0], top[1:]
        few = top.head(max(int((top["cells"].list.len().cum_sum() < _CELLS_FOR_HEADER).sum()), 12))
        cells, numbers = [list(map(clean, row)) for row in few["cells"].to_list()], few[ROW].to_list()
        if like is not None:
            found = _header_like(cells, like)
        elif separator == " " and options.layout in (None, "baskets") and not options.named:
            found = (
                None
                if all(cell.isdecimal() for cell in chain(*cells[:1]) if cell)
                else find_header(cells, options)
            )
        else:
            found = find_header(cells, options)
        if found is None and cells and any(SPARE_NAME.fullmatch(loose(cell)) for cell in cells[0]):
            found = 0
        self.is_named = found is not None
        if found is None:
            self.notes += check_first_row(cells, numbers, options)
            width = min(int(top["cells"].list.len().max() or 1), _PLACES)  # type: ignore[arg-type]
            self.places = {str(place + 1): place for place in range(width)}
        else:
            self._name_columns(cells[found], cells[found + 1 :])
            self.start, self.header = numbers[found], few["cells"][found].to_list()
            if found:
                message = (
                    f"skipped {plural(found, 'row')} above the header: {next(filter(None, cells[0]), '')!r}"
                )
                self.notes.append(TITLE_SKIPPED.finding(message, (name, numbers[0])))
        self.sample = self._columns(self._body(top.head(_ROWS_FOR_SAMPLE)), self.places).drop(ROW)

    def _name_columns(self, header: Row, below: list[Row]) -> None:
        if len(header) > 1 and below and all(len(row) == len(header) + 1 and row[-1] for row in below):
            header = ["", *header]  # R gives the row names no header
        named = [(name, place) for place, name in enumerate(header) if name or not place]
        self.places = dict(zip(column_names(name for name, _ in named), (p for _, p in named), strict=True))
        if len(self.places) == 1 and any(any(row[1:]) for row in below):  # "items" above baskets
            self.heading, self.is_named = header[0], False
            self.places = {str(place + 1): place for place in range(_PLACES)}

    def _body(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Without titles, blank rows and the header, which files that were joined repeat."""
        if frame["blank"].any() or (len(frame) and frame[ROW][0] <= self.start):
            frame = frame.filter(pl.col(ROW) > self.start, ~pl.col("blank"))
        if self.header and (frame["cells"].list.first() == self.header[0]).any():
            frame = frame.filter(pl.col("cells").list.join("\0") != "\0".join(self.header))
        return frame

    def _columns(self, frame: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
        cells = pl.col("cells").list
        return frame.select(ROW, *(cells.get(self.places[n], null_on_oob=True).alias(n) for n in names))

    def frames(self, reading: Reading) -> Iterator[pl.DataFrame]:
        lead = min(self.places[name] for name in reading.items) if self.is_named else len(reading.ids)
        beside = self.places.keys() - reading.items if self.is_named else reading.ids
        is_ragged = reading.spread and all(self.places[name] < lead for name in beside)
        blanks = self.blank_rows = 0
        for whole in self.rows():
            frame = self._body(whole)
            is_gap = whole["blank"] & (whole[ROW] > self.start)
            if len(frame):  # blank lines at the end are no rows at all
                self.blank_rows = blanks + int((is_gap & (whole[ROW] < frame[ROW][-1])).sum())
            blanks += int(is_gap.sum())
            if is_ragged:
                cells = frame["cells"].list.slice(lead) if lead else frame["cells"]
                yield self._columns(frame, reading.ids).with_columns(cells.alias("\0cells"))
            else:
                self._refuse_uneven(frame, reading)
                yield self._columns(frame, reading.columns)

    def _refuse_uneven(self, frame: pl.DataFrame, reading: Reading) -> None:
        width, cells = max(self.places.values()) + 1, pl.col("cells").list
        if reading.layout == "table" and len(odd := frame.filter(cells.len() < width)):
            raise DataError(f"row {odd[ROW][0]:,} has fewer cells than the header: complete or remove it")
        gaps = sorted(set(range(width)) - set(self.places.values()))
        wide = frame if gaps else frame.filter(cells.len() > width)
        extra = pl.concat_str(
            cells.slice(width).list.join(""),
            *(cells.get(gap, null_on_oob=True) for gap in gaps),
            ignore_nulls=True,
        )
        if len(wide) and len(odd := wide.filter(extra.str.strip_chars(SPACE) != "")):
            raise DataError(
                f"row {odd[ROW][0]:,} has more cells than the header has names: "
                "name every column, and put quotes around text that holds the separator; "
                f"or give {option('layout', 'baskets')} if each row lists a basket"
            )


def _header_like(rows: list[Row], like: Source) -> int | None:
    """In a later file of several, the row that is most like the first file's header."""
    names = set(map(loose, like.sample.columns)) - {""}
    shared = [len(names.intersection(map(loose, row))) for row in rows[:30]] if like.is_named else []
    return shared.index(max(shared)) if any(shared) else None
