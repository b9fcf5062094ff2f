"""Reports and verdicts, as text or as JSON."""

import json
import re
import sys
from typing import NoReturn

import click

from ..finding_codes.rule_tables import UNUSABLE_INPUT, WRITTEN
from ..reports import Report
from .streams import abandon_stdout, chosen_format, echo

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_LABEL = re.compile(r"\b(error|warning|note)\[[a-z0-9-]+\]")


def exit_with_verdict(*reports: Report) -> NoReturn:
    """Print a report, or one for each file, as the command's result, and exit with the verdict."""
    overall = reports[0] if len(reports) == 1 else Report(reports, strict=any(r.strict for r in reports))
    if chosen_format() == "json":
        text = as_json(overall)
    else:
        findings = [_coloured(line) for report in reports for line in report.lines()]
        text = "\n".join([*findings, _verdict(overall)])
    try:
        echo(text, err=False)
    except BrokenPipeError:  # the reader has seen enough, and the verdict stands
        abandon_stdout()
    sys.exit(_exit_status(overall))


def print_notes(report: Report) -> None:
    """Print findings on standard error, apart from the command's result."""
    for line in report.lines():
        echo(_coloured(line), err=True)


def print_written(report: Report, out: str) -> None:
    """Say what went into a file. As JSON, that goes to standard output unless the file itself does."""
    name = "standard output" if out == "-" else out
    report = Report([report, WRITTEN.finding(f"wrote {name}")])
    if chosen_format() == "json":
        echo(as_json(report), err=out == "-")
    else:
        print_notes(report)


def exit_with_written(report: Report, out: str) -> NoReturn:
    """Say what went into a file, and exit with the verdict."""
    print_written(report, out)
    if chosen_format() != "json":
        echo(_verdict(report), err=True)
    sys.exit(_exit_status(report))


def as_json(report: Report) -> str:
    return json.dumps(report.to_dict())


def _exit_status(report: Report) -> int:
    if UNUSABLE_INPUT.name in report.codes:
        return 2
    return 0 if report.ok else 1


def _coloured(line: str) -> str:
    return _LABEL.sub(lambda label: click.style(label[0], fg=_COLOURS[label[1]], bold=True), line, count=1)


def _verdict(report: Report) -> str:
    return click.style(report.verdict, fg="green" if report.ok else "red", bold=True)
