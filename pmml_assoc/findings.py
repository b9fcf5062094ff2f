"""What the library has to say: findings, reports of them, and errors."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Literal

Severity = Literal["error", "warning", "note"]
Place = tuple[str | None, int | None]
"""A file and a line, as far as they are known."""

EXAMPLES = 5
"""How many findings of one code a text report spells out."""


def printable(text: str) -> str:
    r"""Spell out control characters, so that a file's text cannot drive a terminal.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def plural(count: int, noun: str) -> str:
    """
    >>> plural(1, "rule"), plural(1200, "rule")
    ('1 rule', '1,200 rules')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(things: Collection[Any], name: Callable[[Any], str] = str) -> str:
    """
    >>> some(list("abcdefg"))
    'a, b, c, d, e and 2 more'
    """
    rest = len(things) - EXAMPLES
    return ", ".join(map(name, islice(things, EXAMPLES))) + (f" and {rest:,} more" if rest > 0 else "")


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing found. `code` is stable, `hint` says what would mend it, `details` holds its numbers."""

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
        return printable(f"{place}{': ' if place else ''}{self.severity}[{self.code}]: {self.message}")


@dataclass(frozen=True)
class Repeated:
    """The same finding on many rows. Each is worded and located only when someone looks at it."""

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
    ) -> Repeated:
        """A single finding, since even one line number costs a pass over the file."""
        return cls(severity, code, [0], lambda _: message, lambda _: place(), hint, lambda _: details)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Finding]:
        for row in self.rows:
            yield Finding(
                self.severity, self.code, self.message(row), *self.place(row), self.hint, self.details(row)
            )


@dataclass(frozen=True)
class Group:
    """All the findings of one severity and code: how many, and the first few."""

    severity: Severity
    code: str
    count: int
    examples: tuple[Finding, ...]


class Report:
    """Findings and a verdict. True when it holds no error and, if `strict`, no warning."""

    def __init__(self, parts: Iterable[Finding | Repeated | Report] = (), *, strict: bool = False) -> None:
        self.strict = strict
        self.parts: list[Finding | Repeated] = []
        for part in parts:
            if isinstance(part, Report):
                self.parts += part.parts
            elif _size(part):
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
        alike: dict[tuple[Severity, str], list[Finding | Repeated]] = {}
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
            yield from [part] if isinstance(part, Finding) else part

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*self.lines(), self.verdict])

    def __repr__(self) -> str:
        return f"<Report {self.verdict}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self.findings,), {"strict": self.strict}


def _size(part: Finding | Repeated) -> int:
    return 1 if isinstance(part, Finding) else len(part)


class PmmlAssocError(Exception):
    """The base of every error that the library raises. `report` holds any findings behind it."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = Report() if report is None else report

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.report.findings

    def __str__(self) -> str:
        return "\n".join([printable(self.args[0]), *self.report.lines()])


class ModelError(PmmlAssocError, ValueError):
    """A model or a PMML file cannot be used for this."""


class DataError(PmmlAssocError, ValueError):
    """The transactions cannot be read, or do not fit the model."""


class UsageError(PmmlAssocError, ValueError):
    """An argument makes no sense."""


class FileError(PmmlAssocError, OSError):
    """A file cannot be opened, read or written."""


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
