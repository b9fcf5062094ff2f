"""What the library has to say: findings, and reports of them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal, Protocol

from .wording import EXAMPLES, plural, printable

Severity = Literal["error", "warning", "note"]
Place = tuple[str | None, int | None]
"""A file and a line, as far as they are known."""
Locate = Callable[[str | None, int | None], Place]
"""Given a tag and a number, the place of a model's n-th child of that tag.

(None, 0) gives the model's own place. (None, None) gives only its file, without a pass to find lines.
"""


def nowhere(*_: object) -> Place:
    """The place of whatever came from no file."""
    return None, None


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing found. `code` is stable, `hint` says how to fix it, `details` holds its numbers."""

    severity: Severity
    code: str
    message: str
    file: str | None = None
    line: int | None = None
    hint: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        names = ("severity", "code", "message", "file", "line", "hint")
        return {**{name: getattr(self, name) for name in names}, **self.details}

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        text = f"{self.severity}[{self.code}]: {self.message}"
        return printable(f"{place}: {text}" if place else text)


@dataclass(frozen=True)
class RowFindings:
    """The same finding on many rows. Each is worded only when someone looks at it."""

    severity: Severity
    code: str
    rows: Collection[Any]
    message: Callable[[Any], str]
    place: Callable[[Any], Place] = lambda row: (None, None)
    hint: str | None = None
    details: Callable[[Any], Mapping[str, Any]] = lambda row: {}

    @classmethod
    def once(
        cls,
        place: Callable[[], Place],
        severity: Severity,
        code: str,
        message: str,
        hint: str | None,
        **details: object,
    ) -> RowFindings:
        """A single finding, since even one line number costs a pass over the file."""
        return cls(severity, code, [0], lambda _: message, lambda _: place(), hint, lambda _: details)

    def settle_lines(self) -> None:
        """Read the lines while the file is still as it was. One look-up finds and keeps all of a file's."""
        self.place(next(iter(self.rows)))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Finding]:
        for row in self.rows:
            yield Finding(
                self.severity, self.code, self.message(row), *self.place(row), self.hint, self.details(row)
            )


class Rows(Protocol):
    """A model's rules or itemsets, as far as a finding needs them."""

    def label(self, row: int) -> str: ...

    def place(self, row: int) -> Place: ...


@dataclass(frozen=True)
class Code:
    """One kind of finding. Each is declared once, in `finding_codes/`, and makes its own findings."""

    name: str
    severity: Severity
    example: str
    """A message of this kind, for the manual."""
    hint: str | Callable[[], str] | None = None
    """How to fix it. A hint that names an option is a function, since callers spell options differently."""

    @property
    def advice(self) -> str | None:
        return self.hint() if callable(self.hint) else self.hint

    def with_hint(self, hint: str | None) -> Code:
        """This code, for a case that needs advice of its own."""
        return replace(self, hint=hint)

    def with_severity(self, severity: Severity) -> Code:
        return replace(self, severity=severity)

    def finding(self, message: str, place: Place = (None, None), /, **details: object) -> Finding:
        return Finding(self.severity, self.name, message, *place, self.advice, details)

    def once(self, place: Callable[[], Place], message: str, /, **details: object) -> RowFindings:
        """A single finding whose place is costly to look up."""
        return self.each([0], lambda _: message, lambda _: place(), lambda _: details)

    def each(
        self,
        subjects: Collection[Any],
        message: Callable[[Any], str],
        place: Callable[[Any], Place] = nowhere,
        details: Callable[[Any], Mapping[str, Any]] = lambda subject: {},
    ) -> RowFindings:
        """A finding for each of the subjects."""
        return RowFindings(self.severity, self.name, subjects, message, place, self.advice, details)

    def on(self, rows: Rows, *, where: Any, says: str | Callable[[int], str]) -> RowFindings:
        """A finding on each rule or itemset that the NumPy mask `where` marks: its label, then `says`."""

        def message(row: int) -> str:
            return f"{rows.label(row)} {says(row) if callable(says) else says}"

        return self.each(where.nonzero()[0], message, rows.place)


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
