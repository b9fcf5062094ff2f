"""A table as an Excel workbook, in which text stays text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter  # type: ignore[import-untyped]

from ..errors import UsageError

MAX_ROWS = 1_048_575
"""What a sheet holds below its headings."""
MAX_TEXT = 32_767
"""The most characters in a cell."""
_CREATED = datetime(1980, 1, 1)
"""In place of the clock time, so that the same table gives the same bytes."""


def write_workbook(frames: Iterable[pl.DataFrame], path: Path) -> None:
    """Write frames of text, numbers and truth values. Scratch files go beside `path`."""
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(path, options) as workbook:
            workbook.set_properties({"created": _CREATED})
            _fill_sheet(workbook.add_worksheet(), frames)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # the OSError behind it


def _fill_sheet(sheet: Any, frames: Iterable[pl.DataFrame]) -> None:
    sheet.freeze_panes(1, 0)
    rows = 0
    for number, frame in enumerate(frames):
        if rows + frame.height > MAX_ROWS:
            raise UsageError(f"a sheet holds at most {MAX_ROWS:,} rows: write .csv or .parquet instead")
        if number == 0:
            _write_row(sheet, 0, frame.columns)
        for row, cells in enumerate(frame.iter_rows(), rows + 1):
            _write_row(sheet, row, cells)
        rows += frame.height


def _write_row(sheet: Any, row: int, cells: Sequence[object]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            _write_text(sheet, row, column, cell)
        elif isinstance(cell, float) and not math.isfinite(cell):  # a sheet has no such numbers
            sheet.write_string(row, column, str(cell))
        elif cell is not None:
            sheet.write(row, column, cell)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > MAX_TEXT:
        raise UsageError(f"a cell holds at most {MAX_TEXT:,} characters: write .csv or .parquet instead")
    if text.startswith("<r>"):  # XlsxWriter would take it for its own markup, unless it comes in pieces
        sheet.write_rich_string(row, column, "<", "r", text[2:])
    else:
        sheet.write_string(row, column, text)
