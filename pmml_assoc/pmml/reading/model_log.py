"""What the reader has to say about one model."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import partial

from ...findings import Code, Finding, Locate, RowFindings


@dataclass(frozen=True)
class ModelLog:
    locate: Locate
    findings: list[RowFindings] = field(default_factory=list)
    """What is wrong with the file."""
    changes: list[Finding] = field(default_factory=list)
    """How the model as read differs from the file."""

    def fault_in_model(self, code: Code, message: str) -> None:
        self.findings.append(code.once(partial(self.locate, None, 0), message))

    def faults_in(
        self,
        kind: str,
        rows: Collection[int],
        code: Code,
        message: Callable[[int], str],
        varies_with: Iterable[Hashable] | None = None,
    ) -> None:
        """A finding on each of these rows of a kind of element, such as "Itemset/ItemRef"."""
        self.findings.append(code.each(rows, message, partial(self.locate, kind), varies_with=varies_with))

    def change(self, code: Code, message: str) -> None:
        self.changes.append(code.finding(message))
