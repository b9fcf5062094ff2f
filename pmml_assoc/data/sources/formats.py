"""Every format as frames with named columns, a bounded part at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import polars as pl

from ...errors import DataError
from ...model.item_names import SPACE
from ...runtime.files import Input, file_errors
from ...wording import first_few
from ..layout.reading import ROW, Reading
from ..options import ReadOptions
from .delimited import Text
from .grid import Grid, Source
from .objects import column_names

_CELLS_AT_ONCE = 1 << 22
_SAMPLE = 20_000


@contextmanager
def naming(name: str | None) -> Iterator[None]:
    """Whatever goes wrong is an error of ours that says in which file."""
    name = "<stdin>" if name == "-" else name
    try:
        with file_errors("read", name or "the data"):
            yield
    except (DataError, pl.exceptions.PolarsError) as error:
        if error.__cause__ is not None and isinstance(error, DataError):  # it has been through here
            raise
        message = str(error.args[0]).partition("\n")[0]
        raise DataError(f"{name}: {message}" if name else message) from error


class Frame(Source):
    """A frame in memory, or one that polars scans."""

    def __init__(self, frame: pl.DataFrame | pl.LazyFrame, name: str | None = None) -> None:
        labels = frame.collect_schema().names()
        self.frame = frame.rename(dict(zip(labels, column_names(labels), strict=True)))
        head = self.frame.head(_SAMPLE)
        super().__init__(name, head.collect() if isinstance(head, pl.LazyFrame) else head)

    def frames(self, reading: Reading) -> Iterator[pl.DataFrame]:
        start, rows = 1, max(_CELLS_AT_ONCE // max(len(reading.columns), 32), 1000)
        if isinstance(self.frame, pl.DataFrame):
            parts: Iterator[pl.DataFrame] = self.frame[reading.columns].iter_slices(rows)
        else:
            parts = self.frame.select(pl.selectors.by_name(reading.columns)).collect_batches(chunk_size=rows)
        for part in parts:
            yield part.with_row_index(ROW, start)
            start += len(part)


class JsonLines(Source):
    """Each line is a basket, as an array, or a row, as an object."""

    def __init__(self, text: Text) -> None:
        self.text, self.has_arrays = text, text.head.lstrip().startswith("[")
        parts = islice(self._parts(), 1 if self.has_arrays else None)  # any line may bring a new key
        sample = pl.concat(
            [part.head(10 if n else _SAMPLE) for n, part in enumerate(parts)], how="diagonal_relaxed"
        )
        super().__init__(text.source.name, sample, text.notes)

    def _parts(self) -> Iterator[pl.DataFrame]:
        for block, _ in self.text.blocks():
            lines = pl.read_lines(block.encode()).to_series().str.strip_chars(SPACE)
            if len(lines := lines.filter(lines != "")):
                lines = '{"items":' + lines + "}" if self.has_arrays else lines
                try:
                    part = pl.read_ndjson(lines.str.join("\n").item().encode(), infer_schema_length=None)
                except pl.exceptions.PolarsError as error:
                    raise DataError(
                        f"not JSON Lines, with an array or an object on each line: {error}"
                    ) from None
                yield part.rename(dict(zip(part.columns, column_names(part.columns), strict=True)))

    def frames(self, reading: Reading) -> Iterator[pl.DataFrame]:
        start = 1
        for part in self._parts():
            part = part.with_columns(pl.lit(None).alias(name) for name in reading.columns if name not in part)
            yield part[reading.columns].with_row_index(ROW, start)
            start += len(part)


def _magic(file: Input) -> bytes:
    with file.open() as stream:
        return stream.read(4)


def _whole(file: Input) -> Path | bytes:
    if not file.is_gzip:
        return file.content
    with file.open() as stream:
        return stream.read()


def open_file(source: Any, options: ReadOptions, like: Source | None = None) -> Source:
    file = Input.of(source)
    magic, suffix = _magic(file), PurePath((file.name or "").lower().removesuffix(".gz")).suffix
    if magic == b"PAR1":
        return Frame(pl.scan_parquet(_whole(file), glob=False, hive_partitioning=False), file.name)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return open_sheet(file, options, None, like)
    text = Text(file, options.encoding)
    start = text.head.lstrip()
    if start.startswith(("<?xml", "<PMML", "<!DOCTYPE", "<html")):
        raise DataError("this is XML or HTML, not transactions: give the model first, then the data")
    if re.match(r"\[\s*[\[{]", start) and (suffix == ".json" or _is_json(start)):
        raise DataError(
            "this is one JSON document: save it as JSON Lines, with a basket or a row on each line"
        )
    if start and (suffix in (".jsonl", ".ndjson", ".json") or _is_json(start.partition("\n")[0])):
        return JsonLines(text)
    separator = text.separator(options.separator, suffix)
    return Grid(file.name, lambda: text.rows(separator), options, like, separator, text.notes)


def _is_json(line: str) -> bool:
    try:
        return isinstance(json.loads(line), list | dict)
    except (ValueError, RecursionError):
        return False


def open_sheet(file: Input, options: ReadOptions, name: str | None, like: Source | None = None) -> Grid:
    import fastexcel

    try:
        with file.open() as stream:
            book = fastexcel.read_excel(stream.read())
        names = book.sheet_names if name is None else [name]
        sheets = [book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string") for each in names]
        sheets = [sheet for sheet in sheets if sheet.height and (name or sheet.visible == "visible")]
        if len(sheets) != 1:
            found = first_few([repr(sheet.name) for sheet in sheets])
            raise DataError(
                f"several sheets hold data ({found}): name one, as in book.xlsx#{sheets[0].name}"
                if sheets
                else "no sheet holds any data"
            )
        cells = pl.concat_list(pl.all().fill_null(""))
        rows = (
            sheets[0].to_polars().select(cells=cells, blank=cells.list.join("").str.strip_chars(SPACE) == "")
        )
    except fastexcel.FastExcelError as error:
        raise DataError(f"not a spreadsheet that can be read: {str(error).splitlines()[0]}") from None
    return Grid(file.name, lambda: iter([rows.with_row_index(ROW, 1)]), options, like)
