"""A saved table of rules as a frame. The loaders of transactions do the decoding and the splitting."""

from __future__ import annotations

import json
import re

import polars as pl

from ..data.layout.reading import ROW
from ..data.options import Options
from ..data.sources.delimited import Text
from ..data.sources.formats import Frame, open_file
from ..data.sources.grid import Grid
from ..data.sources.objects import column_names
from ..errors import DataError, ModelError
from ..runtime.files import Input, file_errors
from .headings import names_rules, role_of
from .writing import unguarded

_TOP = 30
"""How far down the header may be."""
_NO_HEADER = "no header names the rules: expected antecedent and consequent, lhs and rhs, rules, or items"


def is_pmml(file: Input) -> bool:
    """Whether it is meant to be, so that a broken model is not explained as a broken table."""
    named = (file.name or "").lower().removesuffix(".gz").endswith((".pmml", ".xml"))
    return named or _start(file).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def read_table(file: Input, encoding: str | None = None) -> pl.DataFrame:
    try:
        with file_errors("read", file.name):
            if not _start(file).startswith((b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                return _from_text(Text(file, encoding))
            source = open_file(file, Options(layout="table"))
            if isinstance(source, Grid):
                return _under_header(pl.concat(source.rows()))
            assert isinstance(source, Frame)
            return source.frame.lazy().collect()
    except (DataError, json.JSONDecodeError, pl.exceptions.PolarsError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"cannot read {file.name or 'the table'} as rules: {reason}") from error


def _start(file: Input) -> bytes:
    with file_errors("read", file.name), file.open() as stream:
        return stream.read(256)


def _from_text(text: Text) -> pl.DataFrame:
    with text.open() as stream:
        content = stream.read().removeprefix("\ufeff")
    if re.match(r'\s*(\[\s*[{\]]|\{\s*")', content):
        return _from_json(content.strip())
    lines = content.split("\n", _TOP)[:_TOP]
    headers = [line for line in lines if names_rules(re.split(r'[,;|"\s]', line))]
    if not headers:
        raise DataError(_NO_HEADER)
    if re.search(r'^"(rules|items)"', headers[0]):  # R escapes a quote where CSV doubles it
        text = Text(Input(text.source.name, content.replace('\\"', '""').encode()), "utf-8")
    # Cells are full of commas whatever separates them, so only the header can tell.
    text.head = max(headers, key=lambda line: len(re.findall("[,;|\t]", line)))
    separator = " " if '" "' in text.head else text.separator(None, "")
    return unguarded(_under_header(pl.concat(text.rows(separator))))


def _from_json(content: str) -> pl.DataFrame:
    if content.startswith("["):
        return pl.read_json(content.encode(), infer_schema_length=None)
    if re.match(r'\{\s*"[^"]*"\s*:\s*\{', content):  # as pandas saves it: an object for each column
        columns = json.loads(content)
        rows = zip(
            *(column.values() for column in columns.values() if isinstance(column, dict)), strict=False
        )
        return _from_json(json.dumps([dict(zip(columns, row, strict=False)) for row in rows]))
    return pl.read_ndjson(content.encode(), infer_schema_length=None)


def _under_header(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.filter(~pl.col("blank"))
    top = rows["cells"].head(_TOP).to_list()
    if not (found := [number for number, cells in enumerate(top) if names_rules(cells)]):
        raise DataError(_NO_HEADER)
    start = max(found, key=lambda number: sum(role_of(cell) is not None for cell in top[number]))
    header, body = top[start], rows[start + 1 :]
    sizes = body["cells"].list.len()
    if len(body) and (sizes == len(header) + 1).all() and (body["cells"].list.last() != "").any():
        header = ["", *header]  # R gives the row names no header
    if len(wide := body.filter(pl.col("cells").list.slice(len(header)).list.join("") != "")):
        raise DataError(
            f"row {wide[ROW][0]:,} has more cells than the header has names: "
            "put quotes around text that holds the separator (in R, quote = TRUE)"
        )
    places = [place for place, name in enumerate(header) if role_of(name)]
    names = column_names(header[place] for place in places)
    cells = (body["cells"].list.get(place, null_on_oob=True) for place in places)
    return pl.DataFrame(dict(zip(names, cells, strict=True)))
