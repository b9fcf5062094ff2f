"""Findings as the workflow commands that GitHub Actions shows beside a file's lines."""

from collections.abc import Iterator

from ..findings import Finding
from ..reports import Report
from ..wording import printable

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}
_OF_EACH_CODE = 10
"""GitHub shows no more than this many annotations of one severity for a step."""


def annotations(report: Report) -> Iterator[str]:
    for group in report.groups(_OF_EACH_CODE):
        yield from map(_annotation, group.examples)
        if rest := group.count - len(group.examples):
            yield f"... and {rest:,} more {group.code} ({group.count:,} in all)"


def _annotation(finding: Finding) -> str:
    place = {} if finding.file in (None, "<stdin>") else {"file": finding.file, "line": finding.line}
    properties = ",".join(
        f"{name}={_escaped(printable(str(value)), _IN_PROPERTY)}"
        for name, value in {**place, "title": finding.code}.items()
        if value is not None
    )
    message = printable(finding.message)
    if finding.hint:
        message += f"\nhint: {printable(finding.hint)}"
    return f"::{_COMMANDS[finding.severity]} {properties}::{_escaped(message, _IN_MESSAGE)}"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return text.translate(str.maketrans(escapes))
