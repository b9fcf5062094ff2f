"""Data in several files: which files a folder or a glob means, and reading them as one."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from ...errors import DataError, FileError
from ...finding_codes.data import FILES_READ
from ...model.item_names import loose, pair_up
from ...runtime.files import Input, PathLike, file_errors
from ...wording import first_few, plural
from ..layout.column_names import ID_NAME, ITEM_NAME
from ..layout.headers import is_numbered
from ..layout.reading import Reading
from ..options import ReadOptions
from .formats import naming, open_file, open_sheet
from .grid import EmptyFile, Grid, Source

_NULL_KEY = "__HIVE_DEFAULT_PARTITION__"


def open_source(source: Any, options: ReadOptions) -> Source:
    """A file, a glob, a folder, or `book.xlsx#sheet`."""
    if not isinstance(source, str | os.PathLike) or (name := os.fspath(source)) == "-":
        return open_file(source, options)
    if sheet := _workbook_and_sheet(name):
        return open_sheet(Input.of(sheet[0]), options, sheet[1])
    members = _members_of(name)
    return open_file(name, options) if members is None else Files(name, members, options)


def files_behind(source: PathLike) -> list[str] | None:
    """The files that a folder, a glob or `book.xlsx#sheet` stands for, none of them opened.

    None for any other path, which stands for itself.
    """
    name = os.fspath(source)
    if name == "-":
        return None
    if sheet := _workbook_and_sheet(name):
        return [sheet[0]]
    with file_errors("read", name):
        members = _members_of(name)
    return None if members is None else [member.path for member in members if not member.is_hidden]


def _workbook_and_sheet(name: str) -> tuple[str, str] | None:
    book, _, sheet = name.rpartition("#")
    is_workbook = book.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods"))
    return (book, sheet) if is_workbook and not os.path.exists(name) else None  # noqa: PTH110


def _members_of(name: str) -> list[Member] | None:
    """The files in a folder or a glob. None if the name is neither."""
    parts = Path(name).parts
    if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return _members([name], parts, ())
    if os.path.exists(name) or glob.escape(name) == name:  # noqa: PTH110
        return None
    found = glob.glob(name, recursive=True)  # noqa: PTH207
    fixed = list(takewhile(lambda part: glob.escape(part) == part, parts))
    return _members(found, fixed, [part for part in parts if part[0] in "._"])


@dataclass(frozen=True)
class Member:
    path: str
    size: int
    parts: tuple[str, ...]
    """Those of its path that the user did not spell out."""

    @property
    def is_hidden(self) -> bool:
        """Spark leaves _SUCCESS and _temporary beside the data."""
        return any(part.startswith("_") and "=" not in part for part in self.parts)

    @property
    def keys(self) -> dict[str, str | None]:
        """The columns that its `key=value` folders stand for, as text."""
        folders = list(takewhile(lambda part: "=" in part, reversed(Path(self.path).parent.parts)))
        pairs = (unquote(part).split("=", 1) for part in reversed(folders))
        return {key: None if value == _NULL_KEY else value for key, value in pairs}


def _members(found: Sequence[str], fixed: Sequence[str], wanted: Sequence[str]) -> list[Member]:
    """The files with content among these and within them, each once however many links lead to it.

    Their paths start with the `fixed` parts. No name that fits a `wanted` pattern counts as hidden.
    """
    members, seen, rest = [], set(), sorted(map(Path, found), reverse=True)
    while rest:
        path = rest.pop()
        parts = tuple(p for p in path.parts[len(fixed) :] if not any(fnmatch(p, each) for each in wanted))
        if any(part.startswith(".") for part in parts):
            continue
        with file_errors("read", path):
            member = Member(str(path), path.stat().st_size, parts)
        if (real := path.resolve()) in seen:
            continue
        seen |= set() if member.is_hidden else {real}
        if path.is_dir() and not member.is_hidden:
            rest += sorted(path.iterdir(), reverse=True)
        elif member.size:
            members.append(member)
    return members


class Files(Source):
    """Several files of one kind. The first that has its fair share of rows settles how all are read."""

    def __init__(self, name: str, members: Sequence[Member], options: ReadOptions) -> None:
        self.members = [member for member in members if not member.is_hidden]
        largest = max((member.size for member in self.members), default=0)
        for member in sorted(self.members, key=lambda member: 2 * member.size < largest):
            if (first := _opened(member, options)) and len(first.sample):
                break
        else:
            raise FileError(f"cannot read {name}: it has no files with data")
        if not first.is_named and (lead := _opened(self.members[0], options)) and lead.is_named:
            member, first = self.members[0], lead  # a file that was cut into parts has one header
        skipped = ["/".join(member.parts) for member in members if member.is_hidden]
        message = f"read {plural(len(self.members), 'file')}" + f", but not {first_few(skipped)}" * bool(
            skipped
        )
        keys = _keys(member, first)
        if isinstance(first, Grid) or is_numbered(first.sample.columns):  # a key could upset the guesses
            keys = {key: value for key, value in keys.items() if _is_asked_for(key, options)}
        sample = first.sample.with_columns(_columns(keys))
        super().__init__(first.name, sample, [FILES_READ.finding(message, (name, None)), *first.notes])
        self.first, self.is_named = first, first.is_named
        self.options = replace(options, separator=first.separator) if isinstance(first, Grid) else options

    def frames(self, reading: Reading) -> Iterator[pl.DataFrame]:
        self.blank_rows = 0
        for member in self.members:
            self.name = member.path
            if part := _opened(member, self.options, self.first):
                with naming(member.path):
                    is_named = part.is_named or self.is_named
                    yield from self._aligned(member, part, reading) if is_named else part.frames(reading)
                self.blank_rows += part.blank_rows
        self.name = None

    def _aligned(self, member: Member, part: Source, reading: Reading) -> Iterator[pl.DataFrame]:
        """The frames of a file whose columns may be in another order or letter case."""
        needed = reading.ids if reading.spread else reading.columns
        keys = {name: value for name, value in _keys(member, part).items() if name in needed}
        own = part.sample.columns
        columns = pair_up(self.sample.columns, own) | ({"": ""} if "" in own else {})
        if lacking := [repr(name) for name in needed if name not in columns and name not in keys]:
            raise DataError(f"no column {first_few(lacking)}, which {self.first.name} has")
        if reading.layout == "table" and len(own) > self.first.sample.width:
            raise DataError(f"more columns than {self.first.name} has")
        ids, items = (
            tuple(columns[name] for name in names if name in columns)
            for names in (reading.ids, reading.items)
        )
        if reading.spread:  # each file is padded to its own largest basket
            items += tuple(name for name in own if name not in columns.values())
        filler = () if ids or items else tuple(own[:1])  # a frame with no columns has no rows
        for frame in part.frames(replace(reading, ids=ids + filler, items=items)):
            renamed = frame.drop(filler).rename({its: name for name, its in columns.items()}, strict=False)
            yield renamed.with_columns(_columns(keys))


def _opened(member: Member, options: ReadOptions, like: Source | None = None) -> Source | None:
    with naming(member.path):
        try:
            return open_file(member.path, options, like)
        except EmptyFile:
            return None


def _keys(member: Member, source: Source) -> dict[str, str | None]:
    """The keys that the file has no column for. Rows with no header take none."""
    return {key: value for key, value in member.keys.items() if source.is_named and key not in source.sample}


def _is_asked_for(key: str, options: ReadOptions) -> bool:
    names = (*options.named, *(options.targets.fields if options.targets else ()))
    return loose(key) in map(loose, names) or any(p.fullmatch(loose(key)) for p in (ID_NAME, ITEM_NAME))


def _columns(keys: dict[str, str | None]) -> list[pl.Expr]:
    return [pl.lit(value, pl.String).alias(key) for key, value in keys.items()]
