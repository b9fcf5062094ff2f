"""The pytest plugin: a failed assertion says how two models differ, or what a report found.

pytest loads it in every run, so it stands outside the package and imports none of it. Our objects can only
be in an assertion once the test has imported their modules.
"""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator
from itertools import islice
from traceback import walk_tb

import pytest

_LINES_SHOWN = 20


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op != "==" or not any(map(_is_ours, (left, right))):
        return None
    from pmml_assoc.testing import why_unequal

    lines = _first(why_unequal(left, right))
    return [f"{left!r} == {right!r}", *lines] if lines else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    try:
        return (yield)
    except AssertionError as error:
        for findings in _failed_reports(error):
            error.add_note(findings)
        raise


def _is_ours(value: object) -> bool:
    """A list counts as its first member does."""
    if isinstance(value, list | tuple) and value:
        value = value[0]
    return any(kind.__module__.startswith("pmml_assoc.") for kind in type(value).__mro__)


def _failed_reports(error: AssertionError) -> Iterator[str]:
    """The first findings of each failed report that the assertion shows.

    pytest cuts a repr short and has no hook for an assertion without a comparison.
    But it leaves each value in the test's frame.
    """
    reports = sys.modules.get("pmml_assoc.reports")
    if reports is None:
        return
    *_, (frame, _) = walk_tb(error.__traceback__)
    found = {id(value): value for value in frame.f_locals.values() if isinstance(value, reports.Report)}
    for report in found.values():
        if not report.ok and f"<Report {report.verdict}" in str(error):
            # What failed it comes first, and the notes on what was checked last.
            by_severity = reports.Report(map(report.only, ("error", "warning", "note")))
            yield "\n".join(_first(by_severity.lines()))


def _first(lines: Iterator[str]) -> list[str]:
    first = list(islice(lines, _LINES_SHOWN))
    return first if next(lines, None) is None else [*first, "... and more"]
