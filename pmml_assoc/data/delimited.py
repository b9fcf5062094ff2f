"""Text files as rows of cells, a block at a time."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TextIO

import polars as pl

from ..files import Input
from ..findings import DataError, Finding, UsageError
from ..sets import Sets
from .names import SPACE
from .reading import ROW

BLOCK = 1 << 21
"""How many characters are parsed at once."""
_HEAD = 1 << 16
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The other Latin code pages are left out: a few accents cannot tell them from Windows' western one.
_CODE_PAGES = ("cp1252", "cp1251", "cp932", "cp949", "gb18030")
_SEPARATORS = ",;\t|"
_SPELT_OUT = {"\\t": "\t", "tab": "\t", "space": " "}


class Text:
    def __init__(self, source: Input, encoding: str | None) -> None:
        self.source, self.notes = source, list[Finding]()
        self.encoding = encoding or self._detect()
        try:
            is_unicode = codecs.lookup(self.encoding).name.startswith(("utf", "ascii"))
            "".encode(self.encoding)
        except LookupError:
            raise UsageError(f"unknown encoding {self.encoding!r}") from None
        if not (encoding or is_unicode):
            message = f"the file is not Unicode, and was read as {self.encoding}"
            hint = "if names come out wrong, give --encoding"
            self.notes.append(Finding("note", "encoding-guessed", message, source.name, hint=hint))
        with self.open() as file:
            self.head = (file.read(_HEAD) + file.readline()).lstrip("\ufeff")

    def _detect(self) -> str:
        with self.source.open() as file:
            blocks = iter(lambda: file.read(_HEAD) + file.readline(_HEAD), b"")
            telling = next((block for block in blocks if not block.isascii() or b"\0" in block), None)
        if telling is None:
            return "ascii"
        import chardet

        if found := chardet.detect(telling, include_encodings=_UNICODE + _CODE_PAGES)["encoding"]:
            return found
        raise DataError(
            "not text, Parquet or a spreadsheet: it has control bytes; if it is text, give --encoding"
        )

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with io.TextIOWrapper(self.source.open(), self.encoding) as file:
                yield file
        except UnicodeError as error:
            raise DataError(f"not {self.encoding} text throughout ({error}): give --encoding") from None

    def blocks(self) -> Iterator[tuple[str, TextIO]]:
        """Whole lines, each time with the rest of the file."""
        with self.open() as file:
            while block := file.read(BLOCK) + file.readline():
                yield block.removeprefix("\ufeff"), file

    def separator(self, given: str | None, suffix: str) -> str:
        if given is not None:
            given = _SPELT_OUT.get(given, given)
            if len(given) != 1 or given in '"\r\n':
                raise UsageError(f"the separator must be one character, not {given!r}")
            return given
        if declared := re.match(r'"?sep=(.)', self.head):
            return declared[1]
        lines = [line for line in self.head.split("\n", 500)[:500] if line.strip()]
        spread = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
        marks = "".join(mark for mark, count in spread.items() if 4 * count > max(spread.values()))
        if suffix == ".tsv" and (spread["\t"] or not marks):
            return "\t"
        if not marks:
            return " " if suffix == ".dat" or re.fullmatch(r"[\d\s]*\d +\d[\d\s]*", self.head[:2000]) else ","
        try:
            return (
                marks
                if len(marks) == 1
                else csv.Sniffer().sniff("\n".join(lines[:50])[:8000], marks).delimiter
            )
        except csv.Error:
            choices = " or ".join(map(repr, marks))
            raise DataError(f"cannot tell whether {choices} separates the cells: give --separator") from None

    def rows(self, separator: str) -> Iterator[pl.DataFrame]:
        """Frames of each row's number, its `cells`, and whether it is `blank`."""
        start = 1
        for block, rest in self.blocks():
            if '"' in block:
                frame = _parse(block, rest, separator, start)
            else:  # with no quotes in it, a line is nothing but cells and separators
                line = pl.first()
                frame = pl.read_lines(block.encode()).select(
                    cells=line.str.split(separator), blank=line.str.strip_chars_start(SPACE + separator) == ""
                )
            yield frame.with_row_index(ROW, start)
            start += len(frame)


def _parse(block: str, rest: TextIO, separator: str, start: int) -> pl.DataFrame:
    """As many rows as the block has lines. Line breaks in quotes make that reach into the rest."""
    lines = io.StringIO(block).readlines()
    spaced = f'{separator} "' in block
    reader = csv.reader(chain(lines, rest), delimiter=separator, skipinitialspace=spaced, strict=True)
    cells: list[str] = []
    sizes = []
    try:
        for row in islice(reader, len(lines)):
            cells += row
            sizes.append(len(row))
    except csv.Error as error:
        raise DataError(f"row {start + len(sizes):,} has a misplaced or unclosed quote ({error})") from None
    lists = Sets.from_sizes(sizes, ()).nest(pl.Series(cells, dtype=pl.String))
    joined = lists.list.join("")
    is_empty_basket = (joined == "") & (lists.list.len() == 1)  # a lone "", as CSV writers mark an empty row
    return pl.DataFrame({"cells": lists, "blank": (joined.str.strip_chars(SPACE) == "") & ~is_empty_basket})
