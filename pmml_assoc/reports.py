"""A report: findings and their verdict."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from .errors import PmmlAssocError
from .findings import Finding, RowFindings, Severity
from .wording import EXAMPLES, plural, printable


@dataclass(frozen=True)
class Group:
    """All the findings of one severity and code: how many, and the first few."""

    severity: Severity
    code: str
    count: int
    examples: tuple[Finding, ...]


class Report:
    """Findings and a verdict. True when it holds no error and, if `strict`, no warning.

    Its findings keep their lines, whatever becomes of the file afterwards.
    """

    def __init__(self, parts: Iterable[Finding | RowFindings | Report] = (), *, strict: bool = False) -> None:
        self.strict = strict
        self.parts: list[Finding | RowFindings] = []
        for part in parts:
            if isinstance(part, Report):
                self.parts += part.parts
            elif isinstance(part, Finding):
                self.parts.append(part)
            elif len(part):
                part.settle_lines()
                self.parts.append(part)

    @property
    def ok(self) -> bool:
        return not (self.count("error") or (self.strict and self.count("warning")))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(self)

    @property
    def codes(self) -> set[str]:
        return {part.code for part in self.parts}

    def count(self, severity: Severity) -> int:
        return sum(_size(part) for part in self.parts if part.severity == severity)

    def only(self, *kinds: str) -> Report:
        """The findings that have one of these severities or codes."""
        return Report(part for part in self.parts if part.severity in kinds or part.code in kinds)

    def groups(self, examples: int = EXAMPLES) -> list[Group]:
        """The findings by severity and code, each group with this many examples at most."""
        alike: dict[tuple[Severity, str], list[Finding | RowFindings]] = {}
        for part in self.parts:
            alike.setdefault((part.severity, part.code), []).append(part)
        return [
            Group(*kind, sum(map(_size, parts)), tuple(islice(Report(parts), examples)))
            for kind, parts in alike.items()
        ]

    def lines(self) -> Iterator[str]:
        """The findings as text, with repeats summed up."""
        for group in self.groups(EXAMPLES + 1):
            hint = None
            # Summing up a single finding would save no line.
            shown = group.examples if group.count == len(group.examples) else group.examples[:EXAMPLES]
            for finding in shown:
                yield str(finding)
                if finding.hint not in (None, hint):
                    hint = finding.hint
                    yield printable(f"  hint: {hint}")
            if rest := group.count - len(shown):
                yield f"  ... and {rest:,} more {group.code} ({group.count:,} in all)"

    @property
    def verdict(self) -> str:
        errors, warnings = plural(self.count("error"), "error"), plural(self.count("warning"), "warning")
        return f"{'passed' if self.ok else 'failed'}: {errors}, {warnings}"

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "findings": [finding.to_dict() for finding in self]}

    def __iter__(self) -> Iterator[Finding]:
        for part in self.parts:
            if isinstance(part, Finding):
                yield part
            else:
                yield from part

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*self.lines(), self.verdict])

    def __repr__(self) -> str:
        return f"<Report {self.verdict}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self.findings,), {"strict": self.strict}


def _size(part: Finding | RowFindings) -> int:
    return 1 if isinstance(part, Finding) else len(part)


def report_of(error: PmmlAssocError) -> Report:
    """The findings behind an error, which may be none."""
    return Report() if error.report is None else error.report
