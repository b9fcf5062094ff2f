"""Reports, tables and progress, on the right stream and in the format asked for."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn

import click

from ..errors import PmmlAssocError
from ..findings import Finding, Report
from ..runtime import progress
from ..runtime.files import file_errors
from ..wording import printable

if TYPE_CHECKING:
    import polars as pl

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_LABEL = re.compile(r"\b(error|warning|note)\[[a-z0-9-]+\]")


def chosen_format() -> str:
    return str(click.get_current_context().meta.get("format", "text"))


def _echo(text: str, *, err: bool) -> None:
    _bars.close()
    encoding = (sys.stderr if err else sys.stdout).encoding
    with file_errors("write", "<stdout>"):
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)


def abandon_stdout() -> None:
    """After a failed write, keep the interpreter from trying again, and complaining, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _coloured(line: str) -> str:
    return _LABEL.sub(lambda label: click.style(label[0], fg=_COLOURS[label[1]], bold=True), line, count=1)


def _verdict(report: Report) -> str:
    return click.style(report.verdict, fg="green" if report.ok else "red", bold=True)


def conclude(*reports: Report) -> NoReturn:
    """Print a report, or one for each file, as the command's result, and exit with the verdict."""
    report = Report(reports, strict=any(part.strict for part in reports)) if reports[1:] else reports[0]
    if chosen_format() == "json":
        lines = [json.dumps(report.to_dict())]
    else:
        lines = [*(_coloured(line) for part in reports for line in part.lines()), _verdict(report)]
    try:
        _echo("\n".join(lines), err=False)
    except BrokenPipeError:  # the reader has seen enough, and the verdict stands
        abandon_stdout()
    sys.exit(2 if "unusable-input" in report.codes else 0 if report.ok else 1)


def tell(report: Report) -> None:
    """Print notes beside the result."""
    for line in report.lines():
        _echo(_coloured(line), err=True)


def tell_written(report: Report, out: str) -> None:
    """Say what went into a file. As JSON that is the command's result, unless the file is."""
    done = Finding("note", "written", f"wrote {'standard output' if out == '-' else out}")
    if chosen_format() == "json":
        _echo(json.dumps(Report([report, done]).to_dict()), err=out == "-")
    else:
        tell(Report([report, done]))


def conclude_written(report: Report, out: str) -> NoReturn:
    """Say what went into a file, and exit with the verdict."""
    tell_written(report, out)
    if chosen_format() != "json":
        _echo(_verdict(report), err=True)
    sys.exit(0 if report.ok else 1)


def fail(error: PmmlAssocError) -> NoReturn:
    message = error.args[0]
    try:
        if chosen_format() == "json":
            report = Report([Finding("error", "unusable-input", message), error.report])
            _echo(json.dumps(report.to_dict()), err=False)
        sys.stdout.flush()
    except OSError:
        abandon_stdout()
    _echo(f"{click.style('error', fg='red', bold=True)}: {printable(message)}", err=True)
    tell(error.report)
    sys.exit(2)


def print_table(frame: pl.DataFrame) -> None:
    """Print a table as the command's result."""
    from ..rule_tables.writing import write_table

    _bars.close()
    if chosen_format() != "text":
        write_table([frame], "-", chosen_format())
        return

    from rich.cells import cell_len

    from ..model.frames import cell_text

    columns = []
    for column in (column for column in frame if column.count() or frame.is_empty()):
        cells = [column.name, *(printable(cell_text(cell)) for cell in column.to_list())]
        sizes = list(map(cell_len, cells))
        width = min(max(sizes), 60)  # one long itemset should not push every other row apart
        gaps = [" " * (width - size) for size in sizes]
        pairs = zip(gaps, cells, strict=True) if column.dtype.is_numeric() else zip(cells, gaps, strict=True)
        columns.append(map("".join, pairs))
    header, *rows = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    _echo("\n".join([click.style(header, bold=True), *rows]), err=False)


_bars = ExitStack()


@contextmanager
def showing_progress() -> Iterator[None]:
    """Draw what long jobs report, if a terminal is there to see it."""

    @cache
    def display() -> Any:
        from rich.console import Console
        from rich.progress import Progress

        return _bars.enter_context(
            Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        )

    @cache
    def bar(task: str) -> Any:
        return display().add_task(task)

    def draw(task: str, done: int, total: int | None) -> None:
        display().update(bar(task), completed=done, total=total)

    progress.listener.set(draw if sys.stderr.isatty() else None)
    with _bars:
        yield
