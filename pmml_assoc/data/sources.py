"""Every format as frames with named columns, a bounded part at a time."""

from __future__ import annotations

import glob
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import polars as pl

from ..files import Input, file_errors
from ..findings import DataError, FileError, some
from .delimited import Text
from .grid import Grid, Source
from .names import SPACE, pair_up
from .objects import column_names
from .options import Options
from .reading import ROW, Reading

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


class Files(Source):
    """Several files of one kind. The first settles how all are read."""

    def __init__(self, paths: Sequence[str], options: Options) -> None:
        with naming(paths[0]):
            first = open_file(paths[0], options)
        super().__init__(first.name, first.sample, first.notes)
        self.paths, self.first, self.is_named = paths, first, first.is_named
        self.options = replace(options, separator=first.separator) if isinstance(first, Grid) else options

    def frames(self, reading: Reading) -> Iterator[pl.DataFrame]:
        self.blank_rows = 0
        for path in self.paths:
            self.name = path
            with naming(path):
                part = open_file(path, self.options, self.first)
                yield from (
                    self._aligned(part, reading) if part.is_named or self.is_named else part.frames(reading)
                )
            self.blank_rows += part.blank_rows
        self.name = None

    def _aligned(self, part: Source, reading: Reading) -> Iterator[pl.DataFrame]:
        """The frames of a file whose columns may be in another order or letter case."""
        columns = pair_up(self.sample.columns, part.sample.columns) | {"": ""}
        if lacking := [
            repr(name)
            for name in (reading.ids if reading.spread else reading.columns)
            if columns.get(name) not in part.sample.columns
        ]:
            raise DataError(f"no column {some(lacking)}, which {self.paths[0]} has")
        if reading.layout != "long" and part.sample.width > self.sample.width and not reading.spread:
            raise DataError(f"more columns than {self.paths[0]} has")
        ids, items = (
            tuple(columns[name] for name in names if name in columns)
            for names in (reading.ids, reading.items)
        )
        if reading.spread:  # each file is padded to its own largest basket
            items += tuple(name for name in part.sample.columns if name not in columns.values())
        for frame in part.frames(replace(reading, ids=ids, items=items)):
            yield frame.rename({own: name for name, own in columns.items()}, strict=False)


def open_source(source: Any, options: Options) -> Source:
    """A file, a glob, a folder, or `book.xlsx#sheet`."""
    if not isinstance(source, str | os.PathLike) or (name := os.fspath(source)) == "-":
        return open_file(source, options)
    if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        inside = (path.relative_to(name) for path in Path(name).rglob("*") if path.is_file())
        paths = [str(name / path) for path in inside if not any(map(_is_hidden, path.parts))]
    elif os.path.exists(name):  # noqa: PTH110
        return open_file(name, options)
    elif (book := name.rpartition("#"))[0].lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
        return _sheet(Input.of(book[0]), options, book[2])
    elif glob.escape(name) != name:
        paths = [path for path in glob.glob(name, recursive=True) if Path(path).is_file()]  # noqa: PTH207
    else:
        return open_file(name, options)
    if not (paths := sorted(path for path in paths if Path(path).stat().st_size)):
        raise FileError(f"cannot read {name}: it has no files with data")
    if any("=" in PurePath(path).parent.name for path in paths) and _magic(Input.of(paths[0])) == b"PAR1":
        return Frame(
            pl.scan_parquet(paths, glob=False, hive_partitioning=True, try_parse_hive_dates=False), name
        )
    return Files(paths, options)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) and "=" not in name  # Spark leaves _SUCCESS and checksums


def _magic(file: Input) -> bytes:
    with file.open() as stream:
        return stream.read(4)


def _whole(file: Input) -> Path | bytes:
    if not file.is_gzip:
        return file.content
    with file.open() as stream:
        return stream.read()


def open_file(source: Any, options: Options, like: Source | None = None) -> Source:
    file = Input.of(source)
    magic, suffix = _magic(file), PurePath((file.name or "").lower().removesuffix(".gz")).suffix
    if magic == b"PAR1":
        return Frame(pl.scan_parquet(_whole(file), glob=False, hive_partitioning=False), file.name)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return _sheet(file, options, None, like)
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


def _sheet(file: Input, options: Options, name: str | None, like: Source | None = None) -> Grid:
    import fastexcel

    try:
        with file.open() as stream:
            book = fastexcel.read_excel(stream.read())
        names = book.sheet_names if name is None else [name]
        sheets = [book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string") for each in names]
        sheets = [sheet for sheet in sheets if sheet.height and (name or sheet.visible == "visible")]
        if len(sheets) != 1:
            found = some([repr(sheet.name) for sheet in sheets])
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
