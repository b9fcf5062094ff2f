"""The errors that the library raises."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from .findings import Finding
from .wording import option, printable

if TYPE_CHECKING:
    from .reports import Report


class PmmlAssocError(Exception):
    """The base of every error that the library raises.

    Args:
        message: What went wrong.
        report: Any findings behind it, which `findings` lists.

    >>> from pmml_assoc import read
    >>> try:
    ...     read("no-such-file.pmml")
    ... except PmmlAssocError as error:
    ...     print(type(error).__name__, error.findings)
    FileError ()
    """

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report

    @property
    def findings(self) -> tuple[Finding, ...]:
        return () if self.report is None else self.report.findings

    def __str__(self) -> str:
        findings = () if self.report is None else self.report.lines()
        return "\n".join([printable(self.args[0]), *findings])


class ModelError(PmmlAssocError, ValueError):
    """A model or a PMML file cannot be used for this."""


class DataError(PmmlAssocError, ValueError):
    """The transactions cannot be read, or do not fit the model.

    Args:
        message: What went wrong.
        report: Any findings behind it.
        readings: If the data can be read in several ways, the keywords of `read_transactions` for each,
            likeliest first.

    >>> from pmml_assoc import read_transactions
    >>> try:
    ...     read_transactions(b"InvoiceNo,StockCode,Description\\n1,17,TEA\\n1,23,JAM\\n2,17,TEA\\n")
    ... except DataError as error:
    ...     print(sorted(reading["item_column"] for reading in error.readings))
    ['Description', 'StockCode']
    """

    def __init__(
        self, message: str, report: Report | None = None, readings: Iterable[dict[str, Any]] = ()
    ) -> None:
        super().__init__(message, report)
        self.readings = list(readings)


class UsageError(PmmlAssocError, ValueError):
    """An argument makes no sense."""


class FileError(PmmlAssocError, OSError):
    """A file cannot be opened, read or written."""


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is none of the choices of the option `name`."""
    if value not in choices:
        raise UsageError(f"{option(name)} must be one of {', '.join(choices)}, not {value!r}")


def require_flag(name: str, value: object) -> None:
    """Refuse a word for the option `name`, which is true or false. Python would take any word for True."""
    if isinstance(value, str):
        raise UsageError(f"{option(name)} must be True or False, not {value!r}")
