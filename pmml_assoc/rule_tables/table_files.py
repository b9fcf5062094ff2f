"""A saved table of rules as a frame. data/sources decodes it, splits it and finds its header row."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator

import polars as pl

from ..data.layout.reading import ROW
from ..data.options import ReadOptions
from ..data.sources.delimited import Text
from ..data.sources.formats import Frame, open_file
from ..data.sources.grid import Grid
from ..data.sources.objects import column_names
from ..errors import DataError, ModelError
from ..runtime.files import Input, file_errors
from .headings import known_headings, names_rules, role_of
from .writing import unguarded

_TOP = 30
"""How far down the header may be."""
_BINARY_STARTS = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How Parquet, .xlsx and .xls files start."""
_BETWEEN_HEADINGS = {",": ",", ";": ";", "\t": "\t", "|": "|", " ": '" "'}
"""What each separator puts between two headings. A space counts only between quoted ones, as R writes."""
_BEFORE_XML = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
"""The bytes of byte order marks and of white space, in UTF-8 and UTF-16."""


def is_pmml(file: Input) -> bool:
    """Whether the file is meant to be PMML, so that a broken model is not explained as a broken table."""
    has_pmml_name = (file.name or "").lower().removesuffix(".gz").endswith((".pmml", ".xml"))
    return has_pmml_name or _start(file).lstrip(_BEFORE_XML).startswith(b"<")


def read_table(file: Input, encoding: str | None = None) -> pl.DataFrame:
    try:
        with file_errors("read", file.name):
            if _start(file).startswith(_BINARY_STARTS):
                return _from_binary(file)
            return _from_text(Text(file, encoding))
    except (DataError, json.JSONDecodeError, pl.exceptions.PolarsError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"cannot read {file.name or 'the table'} as rules: {reason}") from error


def _start(file: Input) -> bytes:
    with file_errors("read", file.name), file.open() as stream:
        return stream.read(256)


def _from_binary(file: Input) -> pl.DataFrame:
    source = open_file(file, ReadOptions(layout="table"))
    if isinstance(source, Frame):
        return source.frame.lazy().collect()
    assert isinstance(source, Grid)
    top = next(source.rows()).filter(~pl.col("blank"))["cells"].head(_TOP)
    return _known_columns(source.rows, known_headings(top.to_list()))


def _from_text(text: Text) -> pl.DataFrame:
    with text.open() as stream:
        content = stream.read().removeprefix("\ufeff")
    if re.match(r'\s*(\[\s*[{\]]|\{\s*")', content):
        return _from_json(content.strip())
    # Cells are full of commas whatever separates them, so the separator is the one that gives known headings.
    top = content.split("\n", _TOP)[:_TOP]
    headings_by_separator = {
        separator: known_headings(line.split(between) for line in top)
        for separator, between in _BETWEEN_HEADINGS.items()
    }
    separator, headings = max(headings_by_separator.items(), key=lambda pair: len(pair[1]))
    if any(line.startswith(('"rules"', '"items"')) for line in top):  # R escapes a quote where CSV doubles it
        text = Text(Input(text.source.name, content.replace('\\"', '""').encode()), "utf-8")
    return unguarded(_known_columns(lambda: text.rows(separator), headings))


def _from_json(content: str) -> pl.DataFrame:
    """An array of rows, an object for each column as pandas saves it, or a row on each line."""
    if content.startswith("["):
        return pl.read_json(content.encode(), infer_schema_length=None)
    if re.match(r'\{\s*"[^"]*"\s*:\s*\{', content):
        columns = {name: cells for name, cells in json.loads(content).items() if isinstance(cells, dict)}
        rows = zip(*(cells.values() for cells in columns.values()), strict=False)
        return _from_json(json.dumps([dict(zip(columns, row, strict=True)) for row in rows]))
    return pl.read_ndjson(content.encode(), infer_schema_length=None)


def _known_columns(rows: Callable[[], Iterator[pl.DataFrame]], headings: list[str]) -> pl.DataFrame:
    """The cells under each of these headings, as text."""
    grid = Grid(None, rows, ReadOptions.of(id_column=headings)) if headings else None
    if grid is None or not names_rules(grid.header):
        raise DataError(
            "no header names the rules: expected antecedent and consequent, lhs and rhs, rules, or items"
        )
    body = pl.concat(rows()).filter(pl.col(ROW) > grid.start, ~pl.col("blank"))
    header = ["", *grid.header] if _has_row_names(body["cells"], grid.header) else grid.header
    cells = pl.col("cells").list
    too_wide = body.filter(cells.slice(len(header)).list.join("") != "")
    if len(too_wide):
        raise DataError(
            f"row {too_wide[ROW][0]:,} has more cells than the header has names: "
            "put quotes around text that holds the separator (in R, quote = TRUE)"
        )
    places = [place for place, heading in enumerate(header) if role_of(heading)]
    names = column_names(header[place] for place in places)
    return body.select(
        cells.get(place, null_on_oob=True).alias(name) for name, place in zip(names, places, strict=True)
    )


def _has_row_names(rows: pl.Series, header: list[str]) -> bool:
    """R starts each row with its name, and gives those no heading. The last measure may be blank in some."""
    return (rows.list.len() == len(header) + 1).all() and (rows.list.last() != "").any()
