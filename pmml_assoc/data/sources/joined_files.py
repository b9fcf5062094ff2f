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
from .file_names import Member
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

    def locate(self, message: str) -> tuple[str, str]:
        """The file with the row that a message names, and the message with its number in that file."""
        named = re.search(r"\brow ([\d,]*\d)", message)
        if named is None:
            return self, message
        row = int(named[1].replace(",", ""))
        file = bisect_right(self.rows_before, row - 1) - 1
        return self.paths[file], message.replace(named[0], f"row {row - self.rows_before[file]:,}", 1)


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
        is_text = lead.separator is not None or not isinstance(lead, Grid)
        content = _start_of_text(member, options) if is_text else None
        first_line = (content or "").partition("\n")[0]
        if not isinstance(lead, Grid):
            return cls(options, first_line[0] if is_json(first_line) else None)
        if lead.start == 0 and is_text:
            return cls(options, "", None if options.separator else lead.separator)
        has_only_a_header = lead.start == 1 and bool(lead.header) and content is not None
        return cls(options, first_line + "\n" if has_only_a_header else None)

    def runs(self, members: Sequence[Member]) -> Iterator[tuple[Member, str | Text]]:
        """The first member of each run of files, with their text, or with its path if it is alone."""
        run: dict[Member, str] = {}
        size = 0
        for member in members:
            content = self._joinable(member)
            if run and (content is None or size > BLOCK or member.keys != next(iter(run)).keys):
                yield next(iter(run)), _joined(run)
                run, size = {}, 0
            if content is None:
                yield member, member.path
            else:
                run[member] = content
                size += len(content)
        if run:
            yield next(iter(run)), _joined(run)

    def _joinable(self, member: Member) -> str | None:
        if self.start is None or member.size > HEAD:
            return None
        content = _start_of_text(member, self.options)
        if content is None or len(content) >= HEAD or not content.startswith(self.start):
            return None
        if self.separator and (
            content.startswith("sep=")
            or commonest_mark(content, self.separator) not in (None, self.separator)
        ):
            return None
        # An open quote must not reach into the next file.
        has_open_quote = '"' in content and any(line.count('"') % 2 for line in content.split("\n"))
        return None if has_open_quote else content.rstrip("\n") + "\n"


def _start_of_text(member: Member, options: ReadOptions) -> str | None:
    """The start of a text file. None for any other, and for a broken one, which opening it will explain."""
    try:
        file = (
            Input(member.path, Path(member.path).read_bytes())
            if member.size <= HEAD
            else Input.of(member.path)
        )
        if is_parquet(file) or is_workbook(file):
            return None
        return Text.of(file, options.encoding).start
    except (PmmlAssocError, OSError, EOFError, zlib.error):
        return None


def _joined(contents: dict[Member, str]) -> Text:
    name = _name_of({member.path: content.count("\n") for member, content in contents.items()})
    return Text(Input(name, "".join(contents.values()).encode()), "utf-8")


def parquet_runs(members: Sequence[Member]) -> Iterator[tuple[Member, str | Source]]:
    """Like `Joiner.runs`. Small files are joined if they have the same columns and types."""
    for (is_small, _), alike in groupby(members, lambda member: (member.size <= HEAD, member.keys)):
        while run := list(islice(alike, _PARQUET_FILES_AT_ONCE)):
            frame = _joined_parquet([member.path for member in run]) if is_small and len(run) > 1 else None
            yield from [(run[0], frame)] if frame else ((member, member.path) for member in run)


def _joined_parquet(paths: list[str]) -> Frame | None:
    try:
        rows = pl.scan_parquet(paths, glob=False, hive_partitioning=False, include_file_paths=_PATH).collect()
    except (pl.exceptions.PolarsError, OSError, UnicodeError):
        return None
    heights = dict(rows.group_by(_PATH, maintain_order=True).len().iter_rows())
    return Frame(rows.drop(_PATH), _name_of(heights)) if heights else None


def _name_of(rows_by_path: dict[str, int]) -> JoinedName:
    paths = list(rows_by_path)
    name = JoinedName(paths[0] if len(paths) == 1 else f"{paths[0]} to {paths[-1]}")
    name.paths = paths
    name.rows_before = [0, *accumulate(rows_by_path.values())][:-1]
    return name
