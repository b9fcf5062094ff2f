"""Sources of frames, and the one for rows of cells under a header that has yet to be found."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence

import polars as pl

from ...errors import DataError
from ...finding_codes.data import TITLE_SKIPPED
from ...findings import Finding
from ...model.item_names import SPACE, clean, loose
from ...wording import option, plural
from ..layout.headers import TOP, has_row_names, plausible_headers
from ..layout.reading import ROW, Reading
from ..options import Header, Layout, ReadOptions
from .objects import column_names

_CELLS_FOR_HEADER, _ROWS_FOR_SAMPLE = 10_000, 5_000
_RAGGED_COLUMNS = 32
"""How many columns of ragged rows the sample has. Baskets are read whole all the same."""


class EmptyFile(DataError):
    """An error on its own, but not as one part of many."""


class Source(ABC):
    is_named = True
    """Whether the columns have names of their own, rather than 1, 2, 3 and so on."""
    is_whole = True
    """Whether `frames` gives all the data, rather than a sample."""
    layout: Layout | None = None
    """The layout, if the format itself says what it is."""
    headers: Sequence[Header] = ()
    """The rows that may be the header, where one has to be found. The first is the one in use."""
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

    def values(self, reading: Reading) -> Iterator[pl.DataFrame]:
        """Frames in which each value of those columns turns up."""
        return self.frames(reading)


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
        self.rows, self.separator, self.options = rows, separator, options
        self.header: list[str] = []
        self.start = 0
        """The number of the last row before the data."""
        top = _first_rows(rows())
        if top is None:
            raise EmptyFile("the file is empty")
        if top["cells"][0][0].lstrip('"').startswith("sep="):
            self.start, top = top[ROW][0], top[1:]
        self.headers = self._headers(top, like)
        self._take_header(top, self.headers[0])
        self.header_repeats = False
        body = self._body(top.head(_ROWS_FOR_SAMPLE))
        # Where the cells repeat the columns' names, a row like the header is a basket of every item.
        others = body["cells"].filter(body["cells"].list.join("\0") != "\0".join(self.header))
        self.header_repeats = not (
            len(others) and others.explode(empty_as_null=True).is_in([*self.header, ""]).all()
        )
        body = self._body(body)
        self.places = self._places(body["cells"])
        self.sample = self._columns(body, self.places).drop(ROW)

    def _headers(self, top: pl.DataFrame, like: Source | None) -> list[Header]:
        if self.options.header != "auto":
            return [self.options.header]
        enough = max(int((top["cells"].list.len().cum_sum() < _CELLS_FOR_HEADER).sum()), TOP)
        few = top["cells"].head(enough if like is None else TOP)
        cells = [list(map(clean, row)) for row in few.to_list()]
        found = plausible_headers(cells, self.options) if like is None else [_header_like(cells, like)]
        return ["none" if position is None else top[ROW][position] for position in found]

    def _take_header(self, top: pl.DataFrame, row: Header) -> None:
        self.is_named = isinstance(row, int)
        if isinstance(row, int):
            if row > (top[ROW].last() or 0):  # type: ignore[operator]
                raise DataError(f"{option('header', row)} is past the first rows of the file")
            self.start, self.header = (
                row,
                top.filter(pl.col(ROW) == row)["cells"].explode(empty_as_null=True).drop_nulls().to_list(),
            )
            if len(titles := top.filter(pl.col(ROW) < row)) and self.options.header == "auto":
                first = next(filter(None, map(clean, titles["cells"][0])), "")
                message = f"skipped {plural(len(titles), 'row')} above the header: {first!r}"
                self.notes.append(TITLE_SKIPPED.finding(message, (self.name, titles[ROW][0])))

    def _places(self, rows: pl.Series) -> dict[str, int]:
        """Each column's name and position. Without a header, the names are 1, 2, 3 and so on."""
        lengths, header = rows.list.len().to_numpy(), list(map(clean, self.header))
        width = int(lengths.max(initial=1))
        width = width if lengths.min(initial=width) == width else min(width, _RAGGED_COLUMNS)
        if has_row_names(header, rows.head(TOP).to_list()):
            header = ["", *header]
        filled = [place for place in range(width) if place >= len(header) or not header[place]]
        filled = [
            place
            for place in filled
            if place and rows.list.get(place, null_on_oob=True).str.contains(r"\S").any()
        ]
        named = {place: name for place, name in enumerate(header) if name or not place}
        self._named_places = set(named)
        if self.is_named and (len(named) > 1 or (named and not filled)):
            spare = {place: f"Unnamed: {place}" for place in filled}
            named = dict(sorted((named | spare).items()))
            return dict(zip(column_names(named.values()), named, strict=True))
        self.heading, self.is_named = named.get(0), False
        self._named_places = set(range(width))
        return {str(place + 1): place for place in range(width)}

    def _body(self, frame: pl.DataFrame, *, is_spread: bool = False) -> pl.DataFrame:
        """Without titles, blank rows and the header, which files that were joined repeat."""
        if self.separator == " " and not self.header and not is_spread:  # columns may be lined up with spaces
            frame = frame.with_columns(pl.col("cells").list.filter(pl.element() != ""))
        if self.options.count_blank_rows:
            frame = frame.with_columns(blank=False)
        if frame["blank"].any() or (len(frame) and frame[ROW][0] <= self.start):
            frame = frame.filter(pl.col(ROW) > self.start, ~pl.col("blank"))
        if self.header and self.header_repeats and (frame["cells"].list.first() == self.header[0]).any():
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
            frame = self._body(whole, is_spread=is_ragged and not lead)
            is_gap = whole["blank"] & (whole[ROW] > self.start) & (not self.options.count_blank_rows)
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
        width, cells = max(self._named_places) + 1, pl.col("cells").list
        is_short = (cells.len() < width) & (cells.join("") != "")
        is_table = reading.layout in ("table", "quantities")
        if is_table and (frame["cells"].list.len() < width).any() and len(odd := frame.filter(is_short)):
            raise DataError(f"row {odd[ROW][0]:,} has fewer cells than the header: complete or remove it")
        gaps = sorted(set(range(width)) - self._named_places)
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


def _first_rows(frames: Iterator[pl.DataFrame]) -> pl.DataFrame | None:
    """The rows that are not blank, of as few frames as hold a header and some data."""
    parts = []
    for frame in frames:
        parts.append(frame.filter(~pl.col("blank")))
        if sum(map(len, parts)) > 2 * TOP:
            break
    return pl.concat(parts) if any(map(len, parts)) else None


def _header_like(rows: list[list[str]], like: Source) -> int | None:
    """In a later file of several, the row that is most like the first file's header."""
    names = set(map(loose, like.sample.columns if like.is_named else [like.heading or ""])) - {""}
    shared = [len(names.intersection(map(loose, row))) for row in rows]
    return shared.index(max(shared)) if any(shared) else None
