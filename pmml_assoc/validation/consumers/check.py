"""The consumers that `validate` knows, and the running of one's checks on a document."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ...errors import require_choice
from ...finding_codes import consumers as codes
from ...findings import Code, Finding, RowFindings
from ...pmml.reading.document import Document
from ...reports import Report
from . import arules, jpmml, pmml4s
from .model_in_file import ModelInFile


@dataclass(frozen=True)
class Consumer:
    name: str
    document_code: Code
    findings: Callable[[ModelInFile], Iterable[Finding | RowFindings]]
    """What it makes of one model."""
    refusals: Callable[[Document], Iterable[str]] = lambda document: ()
    """What it refuses in the document as a whole, each worded to follow "refuses"."""


CONSUMERS = {
    "jpmml": Consumer("JPMML", codes.JPMML_DOCUMENT, jpmml.findings, jpmml.refusals),
    "pmml4s": Consumer("PMML4S", codes.PMML4S_DOCUMENT, pmml4s.findings, pmml4s.refusals),
    "arules": Consumer("arules", codes.ARULES_DOCUMENT, arules.findings),
}


def consumer_findings(document: Document, consumer: str) -> Report:
    """An error is sure to happen, and a warning happens on some baskets."""
    require_choice("consumer", consumer, CONSUMERS)
    return Report(_findings(document, CONSUMERS[consumer]) if document.models else [])


def _findings(document: Document, consumer: Consumer) -> Iterator[Finding | RowFindings]:
    refused = list(consumer.refusals(document))
    if document.source.skipped:  # this is not well-formed XML, and only our reader forgives it
        refused.insert(0, "white space before the XML declaration")
    for fault in refused:
        yield consumer.document_code.finding(
            f"{consumer.name} refuses {fault}", document.lines.of(document.root)
        )
    for model, element in zip(document.models, document.root.iterfind("AssociationModel"), strict=False):
        yield from consumer.findings(ModelInFile(document, model, element))
