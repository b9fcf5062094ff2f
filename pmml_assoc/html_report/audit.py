"""What an audit page reports on, from one reading of the model and of the data."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Unpack

from ..auditing.completeness import check_completeness
from ..auditing.thresholds import Threshold, thresholds
from ..auditing.verification import verify_counts
from ..counting.model_counts import Counts
from ..counting.recounted_measures import RecountedMeasure, recount_measures
from ..data.loading import Data, as_transactions
from ..data.options import ReadingOptions
from ..errors import PmmlAssocError, UsageError
from ..evaluation.evaluator import evaluate
from ..evaluation.result import Evaluation
from ..finding_codes.reading import BAD_NUMBER, WRONG_COUNT
from ..finding_codes.validation import ANTECEDENT_SUPPORT, CHECKED
from ..model import AssociationModel
from ..pmml.reading.document import Document, ModelLike
from ..pmml.reading.references import UNCLEAR_MEANING
from ..pmml.schema.check import read_checked
from ..reports import Report
from ..runtime.files import Input, Readable
from ..validation.validator import document_findings, validate
from ..wording import option
from .checked_files import CheckedFile, data_and_files

_FOUND_BY_BOTH = {ANTECEDENT_SUPPORT.name, BAD_NUMBER.name, WRONG_COUNT.name}
"""The codes under which validate and verify report the same fault."""

LONGEST_LIST = 10
"""On held-out data, the page gives the hit rate for each length of list up to this one."""


@dataclass(frozen=True)
class Checks:
    """What is asked of the data, in the words of `write_html`."""

    tolerance: float | None
    complete: bool
    held_out: bool

    def require_sense(self, *, has_data: bool) -> None:
        for keyword in ("complete", "held_out"):
            if getattr(self, keyword) and not has_data:
                raise UsageError(f"{option(keyword, True)} needs data")
        if self.held_out and (self.complete or self.tolerance is not None):
            other = option("complete", True) if self.complete else option("tolerance")
            raise UsageError(
                f"{other} is for the data that the model was mined from, "
                f"so it does not go with {option('held_out', True)}"
            )


@dataclass(frozen=True)
class Recount:
    """What the data that a model was mined from says of it."""

    report: Report
    """The findings on the stored numbers."""
    completeness: Report | None
    """None unless it was checked."""
    measures: list[RecountedMeasure]
    tolerance: float | None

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
    counts: Counts | None = None
    """None without data, and for a model so broken that it has no clear meaning."""
    recount: Recount | None = None
    evaluation: Evaluation | None = None
    """Held-out data gives this in place of a recount."""

    @property
    def thresholds(self) -> list[Threshold]:
        return list(thresholds(self.model, self.counts)) if self.counts else []

    @property
    def against_data(self) -> Report:
        """The findings of verify, or for held-out data those of evaluate."""
        if self.evaluation is not None:
            return self.evaluation.report
        if self.recount is None:
            return Report()
        completeness = self.recount.completeness
        return Report([self.recount.report, *([] if completeness is None else [completeness])])

    @property
    def findings(self) -> Report:
        """All the findings. What both validate and verify found is given once."""
        already_given = self.validity.codes & _FOUND_BY_BOTH
        new = [part for part in self.against_data.parts if part.code not in already_given]
        return Report([self.validity, *new])


def run_audit(
    source: ModelLike, data: Data | None, name: str | None, checks: Checks, **reading: Unpack[ReadingOptions]
) -> Audit:
    """Validate the model and, given data, verify or evaluate it."""
    checks.require_sense(has_data=data is not None)
    model, document, validity = _validated(source, name)
    model_file = CheckedFile("model", document.source.input if document else None)
    data, data_files = (None, []) if data is None else data_and_files(data)
    audit = Audit(model, model_file, data_files, _producer(document), validity)
    if data is None or not _has_clear_meaning(model):
        return audit
    if checks.held_out:
        transactions = as_transactions(data, model, **reading)
        evaluation = evaluate(model, transactions, top=LONGEST_LIST)
        return replace(audit, counts=Counts.of(model, transactions), evaluation=evaluation)
    counts, recount = _recount(model, data, checks, **reading)
    return replace(audit, validity=_without_advice_to_verify(validity), counts=counts, recount=recount)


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


def _recount(
    model: AssociationModel, data: Data, checks: Checks, **reading: Unpack[ReadingOptions]
) -> tuple[Counts, Recount]:
    if checks.complete:  # mining needs all the data in memory
        transactions = as_transactions(data, model, **reading)
        counts = Counts.of(model, transactions)
        completeness = check_completeness(model, transactions, counts)
    else:
        counts, completeness = Counts.of(model, data, **reading), None
    report = verify_counts(model, counts, checks.tolerance, complete=checks.complete)
    measures = recount_measures(model, counts, checks.tolerance)
    return counts, Recount(report, completeness, measures, checks.tolerance)


def _without_advice_to_verify(validity: Report) -> Report:
    return Report(replace(part, hint=None) if part.code == CHECKED.name else part for part in validity.parts)


def _producer(document: Document | None) -> str | None:
    """The name and version of the program that wrote the file."""
    application = None if document is None else document.root.find("Header/Application")
    if application is None:
        return None
    return f"{application.get('name', '')} {application.get('version', '')}".strip()
