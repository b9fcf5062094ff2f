"""For commands whose result is a report and a table, of which either or both may be wanted."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from ..errors import UsageError
from ..reports import Report
from ..runtime.files import refuse_overwrite
from . import options
from .reports import as_json, exit_with_verdict
from .streams import chosen_format, echo

if TYPE_CHECKING:
    import polars as pl

table_options = options.together(
    options.output_file("Write a row per rule to this CSV, JSON or Parquet file.", required=False),
    options.output_format("csv"),
)


def check_table_file(out: str | None, *models: str) -> None:
    """Refuse a file that cannot take the table, before the work is done."""
    from ..rule_tables.writing import table_format

    for model in models:
        refuse_overwrite(out, "model", model)
    if out not in (None, "-") and not table_format(out) and chosen_format() != "csv":
        raise UsageError(f"cannot tell the format of {out}: end its name in .csv, .json, .jsonl or .parquet")


def exit_with_table(report: Report, table: Callable[[], pl.DataFrame], out: str | None) -> NoReturn:
    """Write the table if it is wanted, print the report, and exit with its verdict.

    When the table takes standard output, the report goes to standard error.
    """
    from ..rule_tables.writing import table_format, write_table

    is_listing = out is None and chosen_format() == "csv"
    if is_listing:
        out = "-"
    if out is not None:
        try:
            write_table([table()], out, table_format(out) or "csv")
        except BrokenPipeError:  # a listing may be cut short, and a failed verdict survives
            if report.ok and not is_listing:
                raise
    if out != "-":
        exit_with_verdict(report)
    echo(as_json(report) if chosen_format() == "json" else str(report), err=True)
    sys.exit(0 if report.ok else 1)
