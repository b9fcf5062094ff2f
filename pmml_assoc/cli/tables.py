"""Tables on standard output."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..wording import printable
from .progress_bars import clear_progress
from .streams import chosen_format, echo

if TYPE_CHECKING:
    import polars as pl

_WIDEST = 60
"""No column is padded to more than this, so that one long itemset does not push every other row apart."""


def print_table(frame: pl.DataFrame) -> None:
    """Print a table as the command's result."""
    from ..rule_tables.writing import write_table

    if chosen_format() != "text":
        clear_progress()
        write_table([frame], "-", chosen_format())
        return
    columns_with_values = [column for column in frame if column.count() or frame.is_empty()]
    columns = map(_aligned_cells, columns_with_values)
    header, *rows = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    echo("\n".join([click.style(header, bold=True), *rows]), err=False)


def _aligned_cells(column: pl.Series) -> list[str]:
    """The column's name and cells at one width, with numbers to the right and text to the left."""
    from rich.cells import cell_len

    from ..model.frames import cell_text

    cells = [column.name, *(printable(cell_text(cell)) for cell in column.to_list())]
    sizes = list(map(cell_len, cells))
    width = min(max(sizes), _WIDEST)
    gaps = [" " * (width - size) for size in sizes]
    if column.dtype.is_numeric():
        return [gap + cell for gap, cell in zip(gaps, cells, strict=True)]
    return [cell + gap for gap, cell in zip(gaps, cells, strict=True)]
