"""Reports and verdicts, as text, as JSON or as GitHub's annotations."""

import json
import os
import re
import sys
from collections.abc import Iterator
from typing import NoReturn

import click

from ..finding_codes.rule_tables import UNUSABLE_INPUT, WRITTEN
from ..findings import Finding
from ..reports import Report
from . import options
from .annotations import annotations
from .streams import chosen_format, echo

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_LABEL = re.compile(r"\b(error|warning|note)\[[a-z0-9-]+\]")

gate_options = options.together(
    click.option(
        "--ignore",
        metavar="CODE",
        multiple=True,
        help="Leave out findings of this code, but count them. Repeatable.",
    ),
    options.output_format("github"),
)
"""For the commands that serve as a check in someone's CI."""


def exit_with_verdict(*reports: Report) -> NoReturn:
    """Print a report, or one for each file, as the command's result, and exit with the verdict."""
    overall = reports[0] if len(reports) == 1 else Report(reports, strict=any(r.strict for r in reports))
    if chosen_format() == "json":
        text = as_json(overall)
    elif chosen_format() == "github":
        text = "\n".join([*(line for report in reports for line in annotations(report)), overall.verdict])
    else:
        findings = [line for report in reports for line in _text_lines(report, quote=sys.stdout.isatty())]
        text = "\n".join([*findings, _verdict(overall)])
    echo(text, err=False)
    sys.exit(_exit_status(overall))


def print_notes(report: Report) -> None:
    """Print findings on standard error, apart from the command's result."""
    for line in _text_lines(report, quote=False):
        echo(line, err=True)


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


def _text_lines(report: Report, *, quote: bool) -> Iterator[str]:
    """The findings in colour. With `quote`, each is followed by its line of XML."""
    quotations = _quotations(report) if quote else {}
    for line in report.lines():
        yield _LABEL.sub(lambda label: _styled(label[0], _COLOURS[label[1]]), line, count=1)
        if line in quotations:
            yield quotations[line]


def _quotations(report: Report) -> dict[str, str]:
    """For the text of each finding that is shown, its numbered line of XML."""
    from ..pmml.reading.quoted_lines import lines_at

    places = {str(each): (each.file, each.line) for each in report.digest() if isinstance(each, Finding)}
    xml = lines_at(places.values())
    return {
        text: f"{_styled(f'{place[1]:>6} |', 'blue')} {xml[place]}"
        for text, place in places.items()
        if place in xml
    }


def _verdict(report: Report) -> str:
    return _styled(report.verdict, "green" if report.ok else "red")


def _styled(text: str, colour: str) -> str:
    """click takes the colour out again unless it prints to a terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, fg=colour, bold=True)
