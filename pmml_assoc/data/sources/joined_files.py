"""Many small files as one, since opening each as a table costs far more than reading it."""

from __future__ import annotations

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, islice
from pathlib import Path

import polars as pl

from ...errors import PmmlAssocError
from ...runtime.files import Input
from ..options import ReadOptions
from .file_selection import Member
from .grid import Grid, Source
from .json_lines import is_json
from .parquet import is_parquet
from .parts import Frame
from .separators import commonest_mark
from .text import BLOCK, HEAD, Text
from .workbooks import is_workbook

_PARQUET_FILES_AT_ONCE = 200
_PATH = "\0path"


class JoinedName(str):
    """The name of some joined files. It knows which of them each row came from."""

    paths: Sequence[str]
    rows_before: Sequence[int]
    header_rows: int
    """How many rows were dropped from the top of each file but the first."""

    def locate(self, message: str) -> tuple[str, str]:
        """The file with the row that a message names, and the message with its number in that file."""
        named = re.search(r"\brow ([\d,]*\d)", message)
        if named is None:
            return self, message
        row = int(named[1].replace(",", ""))
        file = bisect_right(self.rows_before, row - 1) - 1
        own_row = row - self.rows_before[file] + (self.header_rows if file else 0)
        return self.paths[file], message.replace(named[0], f"row {own_row:,}", 1)


@dataclass(frozen=True)
class Joiner:
    """Joins the small files that are plainly laid out as a given one is. Any other is opened on its own."""

    options: ReadOptions
    start: str | None
    """What each of them starts with, such as the header's line. None if no files can be joined."""
    separator: str | None = None
    """The one that they must show, if the header does not."""

    @classmethod
    def like(cls, lead: Source, member: Member, options: ReadOptions) -> Joiner:
        text = _as_text(member, options)
        if text is None:
            return cls(options, None)
        first_line = text.start.partition("\n")[0]
        if not isinstance(lead, Grid):
            return cls(options, first_line[0] if is_json(first_line) else None)
        if lead.start == 0:
            return cls(options, "", None if options.separator else lead.separator)
        has_only_a_header = lead.start == 1 and bool(lead.header)
        return cls(options, first_line + "\n" if has_only_a_header else None)

    def runs(self, members: Sequence[Member]) -> Iterator[tuple[Member, str | Text]]:
        """The first member of each run of files, with their text, or with its path if it is alone."""
        run: dict[Member, Text] = {}
        size = 0
        for member in members:
            text = self._joinable(member)
            if run and (text is None or size > BLOCK or member.keys != next(iter(run)).keys):
                yield next(iter(run)), self._joined(run)
                run, size = {}, 0
            if text is None:
                yield member, member.path
            else:
                run[member] = text
                size += len(text.start)
        if run:
            yield next(iter(run)), self._joined(run)

    def _joined(self, texts: dict[Member, Text]) -> Text:
        header = self.start if self.start and self.start.endswith("\n") else ""
        contents = {member.path: text.start.rstrip("\n") + "\n" for member, text in texts.items()}
        for path in list(contents)[1:]:
            contents[path] = contents[path].removeprefix(header)
        name = _name_of({path: content.count("\n") for path, content in contents.items()}, header.count("\n"))
        notes = next((text.notes for text in texts.values() if text.notes), ())
        return Text(Input(name, "".join(contents.values()).encode()), "utf-8", notes)

    def _joinable(self, member: Member) -> Text | None:
        if self.start is None or member.size > HEAD:
            return None
        text = _as_text(member, self.options)
        if text is None or not text.start.startswith(self.start):
            return None
        return text if self._has_separator(text.start) and _is_self_contained(text.start) else None

    def _has_separator(self, content: str) -> bool:
        if self.separator is None:
            return True
        if content.startswith("sep="):
            return False
        return commonest_mark(content, self.separator) in (None, self.separator)


def _is_self_contained(start: str) -> bool:
    """Whether it is the whole file, and has no open quote that would reach into the next."""
    has_open_quote = '"' in start and any(line.count('"') % 2 for line in start.split("\n"))
    return len(start) < HEAD - 1 and not has_open_quote


def _as_text(member: Member, options: ReadOptions) -> Text | None:
    """None for a file that is not text, and for a broken one, which opening it on its own will explain."""
    try:
        path = Path(member.path)
        file = Input(member.path, path.read_bytes() if member.size <= HEAD else path)
        if is_parquet(file) or is_workbook(file):
            return None
        text = Text.of(file, options.encoding)
        return text if text.start else None
    except (PmmlAssocError, OSError, EOFError, zlib.error):
        return None


def parquet_runs(members: Sequence[Member]) -> Iterator[tuple[Member, str | Source]]:
    """Like `Joiner.runs`. Small files are joined if they have the same columns and types."""
    for (is_small, _), alike in groupby(members, lambda member: (member.size <= HEAD, member.keys)):
        while run := list(islice(alike, _PARQUET_FILES_AT_ONCE)):
            frame = _joined_parquet([member.path for member in run]) if is_small and len(run) > 1 else None
            if frame is None:
                yield from ((member, member.path) for member in run)
            else:
                yield run[0], frame


def _joined_parquet(paths: list[str]) -> Frame | None:
    try:
        rows = pl.scan_parquet(paths, glob=False, hive_partitioning=False, include_file_paths=_PATH).collect()
    except (pl.exceptions.PolarsError, OSError, UnicodeError):
        return None
    heights = dict(rows.group_by(_PATH, maintain_order=True).len().iter_rows())
    return Frame(rows.drop(_PATH), _name_of(heights)) if heights else None


def _name_of(rows_by_path: dict[str, int], header_rows: int = 0) -> JoinedName:
    paths = list(rows_by_path)
    name = JoinedName(paths[0] if len(paths) == 1 else f"{paths[0]} to {paths[-1]}")
    name.paths, name.header_rows = paths, header_rows
    name.rows_before = [0, *accumulate(rows_by_path.values())][:-1]
    return name
