"""What an audit page reports on, from one reading of the model and one count of the data."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..auditing.thresholds import Threshold, thresholds
from ..auditing.verification import verify_counts
from ..counting.model_counts import Counts
from ..counting.recounted_measures import RecountedMeasure, recount_measures
from ..data.loading import Data
from ..errors import PmmlAssocError
from ..finding_codes.reading import BAD_NUMBER, WRONG_COUNT
from ..finding_codes.validation import ANTECEDENT_SUPPORT, CHECKED
from ..int_sets import Mask
from ..model import AssociationModel
from ..pmml.reading.document import Document, ModelLike
from ..pmml.reading.references import UNCLEAR_MEANING
from ..pmml.schema.check import read_checked
from ..reports import Report
from ..runtime.files import Input, Readable
from ..validation.validator import document_findings, validate
from .checked_files import CheckedFile, data_and_files

_FOUND_BY_BOTH = {ANTECEDENT_SUPPORT.name, BAD_NUMBER.name, WRONG_COUNT.name}
"""The codes under which validate and verify report the same fault."""


@dataclass(frozen=True)
class Recount:
    """What the data says of the model."""

    counts: Counts
    report: Report
    measures: list[RecountedMeasure]
    thresholds: list[Threshold]
    tolerance: float | None
    holds: Mask
    """Which of the model's rows occur in the data and meet the thresholds."""

    @property
    def checked(self) -> int:
        """How many stored numbers were checked."""
        return sum(measure.stored_count for measure in self.measures)

    @property
    def wrong(self) -> int:
        """How many of those disagree with the data."""
        return sum(int(measure.wrong.sum()) for measure in self.measures)


@dataclass(frozen=True)
class Audit:
    """A model, the files behind it, and the verdicts on it."""

    model: AssociationModel
    model_file: CheckedFile
    data_files: list[CheckedFile]
    producer: str | None
    validity: Report
    recount: Recount | None
    """None without data, and for a model so broken that it has no clear meaning."""

    @property
    def findings(self) -> Report:
        """The findings of validate and of verify. What both of them found is given once."""
        already_given = self.validity.codes & _FOUND_BY_BOTH
        against_data = self.recount.report.parts if self.recount else []
        return Report([self.validity, *(part for part in against_data if part.code not in already_given)])


def run_audit(
    source: ModelLike, data: Data | None, name: str | None, tolerance: float | None, **reading: Any
) -> Audit:
    """Validate the model and, given data, verify it."""
    model, document, validity = _validated(source, name)
    model_file = CheckedFile("model", document.source.input if document else None)
    data_files: list[CheckedFile] = []
    recount = None
    if data is not None:
        countable, data_files = data_and_files(data)
        if _has_clear_meaning(model):
            recount = _recount(model, Counts.of(model, countable, **reading), tolerance)
            validity = _without_advice_to_verify(validity)
    return Audit(model, model_file, data_files, _producer(document), validity, recount)


def _validated(source: ModelLike, name: str | None) -> tuple[AssociationModel, Document | None, Report]:
    """The model, the document that it was judged by if there is one, and the findings of validate."""
    if not isinstance(source, AssociationModel):
        return _validated_file(source, name)
    # Validating a model writes it, which mends it. So one that is just as its file has it is judged by that.
    origin = source.origin
    if origin and origin.source:
        with suppress(PmmlAssocError, OSError):  # the file may be gone, or hold something else by now
            model, document, validity = _validated_file(origin.source, f"#{origin.index + 1}")
            if model.changes == source.changes and model == source:
                return model, document, validity
    return source, None, validate(source)


def _validated_file(source: Readable | Input, name: str | None) -> tuple[AssociationModel, Document, Report]:
    document, passed_schema = read_checked(source)
    named = document.named(name)  # unlike pick, this takes a model that is broken
    model = named[0] if len(named) == 1 else document.pick(name)
    return model, document, Report(document_findings(document, passed_schema, None, None, name))


def _has_clear_meaning(model: AssociationModel) -> bool:
    return model.origin is None or model.origin.findings.only(*UNCLEAR_MEANING).ok


def _recount(model: AssociationModel, counts: Counts, tolerance: float | None) -> Recount:
    report = verify_counts(model, counts, tolerance)
    minimums = list(thresholds(model, counts))
    holds = (counts.both if model.rules else counts.itemsets) > 0
    for threshold in minimums:
        if not threshold.never_met:  # as in fill, one that the model's own numbers break fails no rule
            holds &= ~threshold.below
    return Recount(counts, report, recount_measures(model, counts, tolerance), minimums, tolerance, holds)


def _without_advice_to_verify(validity: Report) -> Report:
    return Report(replace(part, hint=None) if part.code == CHECKED.name else part for part in validity.parts)


def _producer(document: Document | None) -> str | None:
    """The name and version of the program that wrote the file."""
    application = None if document is None else document.root.find("Header/Application")
    if application is None:
        return None
    return f"{application.get('name', '')} {application.get('version', '')}".strip()
