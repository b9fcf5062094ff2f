"""Tables on standard output. As text, they are fitted to the terminal."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from ..finding_codes.significance import COLUMNS_HIDDEN
from ..reports import Report
from ..wording import listed, printable
from .progress_bars import clear_progress
from .reports import print_notes
from .streams import chosen_format, echo

if TYPE_CHECKING:
    import polars as pl

_GAP = "  "
_WIDEST = 60
"""Off a terminal, no column is padded beyond this, or one long cell would push the rest apart."""
_COMFORTABLE = 24
"""Text is wrapped to this width before a column is left out."""


def print_table(frame: pl.DataFrame, optional: Sequence[str] = (), hint: str = "") -> None:
    """Print a table as the command's result.

    A narrow terminal loses the `optional` columns, in their order. The `hint` then says how to see them.
    """
    from ..rule_tables.writing import write_table

    if chosen_format() != "text":
        clear_progress()
        with suppress(BrokenPipeError):  # the reader has seen enough
            write_table([frame], "-", chosen_format())
        return
    columns = [_TextColumn.of(column) for column in frame if column.count() or frame.is_empty()]
    # COLUMNS counts too. A pipe or a file has no width, and gets every column on one line.
    if terminal_width := shutil.get_terminal_size(fallback=(0, 0)).columns:
        columns, hidden = _leave_out(columns, optional, terminal_width)
        if hidden:
            note = COLUMNS_HIDDEN.with_hint(hint)
            print_notes(Report([note.finding(f"the terminal is too narrow for {listed(hidden)}")]))
        columns = _narrowed(columns, terminal_width)
    else:
        columns = [replace(column, width=min(column.width, _WIDEST), wraps=False) for column in columns]
    header, *rows = map(_row_text, zip(*(column.padded_cells() for column in columns), strict=True))
    echo("\n".join([click.style(header, bold=True), *rows]), err=False)


@dataclass(frozen=True)
class _TextColumn:
    cells: list[str]
    """The column's name, and then its values."""
    sizes: list[int]
    """How wide each cell is on a terminal."""
    width: int
    is_numeric: bool
    wraps: bool

    @classmethod
    def of(cls, column: pl.Series) -> _TextColumn:
        from rich.cells import cell_len

        from ..model.frames import cell_text

        cells = [column.name, *(printable(cell_text(cell)) for cell in column.to_list())]
        is_numeric = column.dtype.is_numeric()
        sizes = list(map(cell_len, cells))
        return cls(cells, sizes, max(sizes), is_numeric, wraps=not is_numeric)

    @property
    def name(self) -> str:
        return self.cells[0]

    def at_most(self, width: int) -> _TextColumn:
        """The column wrapped to this width, as far as it can be."""
        return replace(self, width=min(self.width, max(width, len(self.name)))) if self.wraps else self

    def padded_cells(self) -> Iterator[str]:
        """Each cell at the column's width, with numbers to the right. A wrapped cell has several lines."""
        for cell, size in zip(self.cells, self.sizes, strict=True):
            if self.wraps and size > self.width:
                yield _wrapped(cell, self.width)
            elif self.is_numeric:
                yield " " * (self.width - size) + cell
            else:
                yield cell + " " * (self.width - size)


def _wrapped(text: str, width: int) -> str:
    from rich.cells import chop_cells, set_cell_size

    # textwrap breaks between words, but takes a double-width character for a single one.
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    parts = [part for line in lines for part in chop_cells(line, width)] or [""]
    return "\n".join(set_cell_size(part, width) for part in parts)


def _row_text(cells: Sequence[str]) -> str:
    text = _GAP.join(cells)
    if "\n" not in text:
        return text.rstrip()
    from rich.cells import cell_len

    lines_of_cells = [cell.split("\n") for cell in cells]
    blanks = [" " * cell_len(lines[0]) for lines in lines_of_cells]
    return "\n".join(
        _GAP.join(part or blank for part, blank in zip(parts, blanks, strict=True)).rstrip()
        for parts in zip_longest(*lines_of_cells)
    )


def _total_width(columns: Sequence[_TextColumn], text_width: int) -> int:
    return sum(column.at_most(text_width).width for column in columns) + len(_GAP) * (len(columns) - 1)


def _leave_out(
    columns: list[_TextColumn], optional: Sequence[str], terminal_width: int
) -> tuple[list[_TextColumn], list[str]]:
    """The columns that stay, and the names of those that had to go."""
    shown = columns
    for name in optional:
        if _total_width(shown, _COMFORTABLE) <= terminal_width:
            break
        shown = [column for column in shown if column.name != name]
    shown_names = {column.name for column in shown}
    return shown, [column.name for column in columns if column.name not in shown_names]


def _narrowed(columns: list[_TextColumn], terminal_width: int) -> list[_TextColumn]:
    """The columns with their text as wide as fits."""
    text_width = terminal_width
    while text_width and _total_width(columns, text_width) > terminal_width:
        text_width -= 1
    return [column.at_most(text_width) for column in columns]
