"""Text files as rows of cells, a block at a time."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, repeat
from typing import TextIO

import polars as pl

from ...errors import DataError, UsageError
from ...finding_codes.data import ENCODING_GUESSED
from ...findings import Finding
from ...int_sets import IntSets
from ...model.item_names import SPACE
from ...runtime.files import Input
from ...wording import option
from ..layout.reading import ROW

BLOCK = 1 << 21
"""How many characters are parsed at once."""
_HEAD = 1 << 16
# One code page only: a few names are too little text to tell it from the others.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SEPARATORS = ",;\t|"
_SPELT_OUT = {"\\t": "\t", "tab": "\t", "space": " "}


class Text:
    def __init__(self, source: Input, encoding: str | None) -> None:
        self.source, self.notes = source, list[Finding]()
        self.encoding = encoding or self._detect()
        try:
            "".encode(self.encoding)
        except LookupError:
            raise UsageError(f"unknown encoding {self.encoding!r}") from None
        with self.open() as file:
            self.head = (file.read(_HEAD) + file.readline()).lstrip("\ufeff")

    def _detect(self) -> str:
        with self.source.open() as file:
            blocks = iter(lambda: file.read(_HEAD) + file.readline(_HEAD), b"")
            telling = next((block for block in blocks if not block.isascii() or b"\0" in block), None)
        if telling is None:
            return "ascii"
        import chardet

        found = chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]
        if found and found.lower().startswith("utf"):
            return found
        words = re.findall(r"\w*[^\0-\x7f]+\w*", telling.decode("cp1252", "replace"))
        if not found or not words or any(re.search(r"[^\0-\x7f]{4}|\ufffd", word) for word in words):
            raise DataError(
                f"neither Unicode nor western Windows text: if it is text at all, give {option('encoding')}"
            )
        message = f"the file is not Unicode, and was read as Windows-1252, which gives {words[0]!r}"
        self.notes.append(ENCODING_GUESSED.finding(message, (self.source.name, None)))
        return "cp1252"

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with io.TextIOWrapper(self.source.open(), self.encoding) as file:
                yield file
        except UnicodeError as error:
            raise DataError(
                f"not {self.encoding} text throughout ({error}): give {option('encoding')}"
            ) from None

    def blocks(self) -> Iterator[tuple[str, TextIO]]:
        """Whole lines, each time with the rest of the file."""
        with self.open() as file:
            for size in chain([BLOCK // 8], repeat(BLOCK)):  # the first is parsed twice, once as a sample
                if not (block := file.read(size) + file.readline()):
                    return
                yield block.removeprefix("\ufeff"), file

    def separator(self, given: str | None, suffix: str) -> str:
        if given is not None:
            given = _SPELT_OUT.get(given, given)
            if len(given) != 1 or given in '"\r\n':
                raise UsageError(f"the separator must be one character, not {given!r}")
            return given
        if declared := re.match(r'"?sep=(.)', self.head):
            return declared[1]
        unquoted = re.sub(r'"[^"\n]*"', "q", self.head)
        lines = [line for line in unquoted.split("\n", 500)[:500] if line.strip()]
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
            raise DataError(
                f"cannot tell whether {choices} separates the cells: give {option('separator')}"
            ) from None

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
    spaced = f'{separator} "' in block
    lines = io.StringIO(re.sub(r"(?m)^ +$", "", block) if spaced else block).readlines()
    reader = csv.reader(chain(lines, rest), delimiter=separator, skipinitialspace=spaced, strict=True)
    cells: list[str] = []
    sizes = []
    try:
        for row in islice(reader, len(lines)):
            cells += row
            sizes.append(len(row))
    except csv.Error as error:
        raise DataError(
            f"row {start + len(sizes):,} has a misplaced or unclosed quote ({error}): "
            f"mend it, or give {option('separator')} if {separator!r} is not what separates the cells"
        ) from None
    lists = IntSets.from_sizes(sizes, ()).nest(pl.Series(cells, dtype=pl.String))
    joined = lists.list.join("")
    is_empty_basket = (joined == "") & (lists.list.len() == 1)  # a lone "", as CSV writers mark an empty row
    return pl.DataFrame({"cells": lists, "blank": (joined.str.strip_chars(SPACE) == "") & ~is_empty_basket})
