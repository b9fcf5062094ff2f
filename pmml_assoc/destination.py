"""How every command writes a model: as PMML of any version, or as a table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, cast

from .errors import UsageError
from .finding_codes.auditing import OUTPUT_SUPPLIED
from .findings import Finding
from .model import AssociationModel, Header
from .pmml.writing.document import build_document
from .recommending.sample_records import with_verification
from .recommending.with_outputs import with_outputs
from .reports import Report
from .rule_tables.writing import TableFormat, table_format, write_rules
from .saving import save
from .validation.model_checks import model_findings
from .wording import plural


@dataclass(frozen=True)
class Destination:
    """A command's -o and its writing options. Make it before the work, so that a wrong call fails early."""

    out: str
    version: str | None = None
    exporting: Mapping[str, Any] = field(default_factory=dict)
    """The options for the Header, the Output and the sample baskets."""
    to: str | None = None
    """The format, whatever the file's name."""
    itemsets: bool = False
    """Whether a table lists the itemsets of a model that has rules too."""
    measures: Sequence[Any] = ()
    """Further measures for a table."""

    def __post_init__(self) -> None:
        if self.is_table and (self.version or self.exporting):
            raise UsageError("a table has no PMML version, Header, Output or ModelVerification")
        if (self.itemsets or self.measures) and not self.is_table:
            raise UsageError("to write a table, end the name in .csv, .xlsx, .parquet, .json or .jsonl")

    @property
    def format(self) -> str:
        return self.to or table_format(self.out) or "pmml"

    @property
    def is_table(self) -> bool:
        return self.format != "pmml"

    def write(self, model: AssociationModel, reading: Mapping[str, Any], *, alone: bool = False) -> Report:
        """Write the model, `alone` or with the other models of its document. The report holds no error."""
        _refuse_emptied(model)
        if self.is_table:
            format = cast(TableFormat, self.format)
            write_rules(model, self.out, itemsets=self.itemsets, measures=self.measures, format=format)
            return Report(change for change in model.changes if change.code != OUTPUT_SUPPLIED.name)
        model = exported(model, self.exporting, reading)
        document = build_document(
            [model] if alone else model, self.version, note_changes=True, check=model_findings
        )
        findings = document.findings
        save(document, self.out)
        return Report([document.changes, *_as_warnings(findings, known=document.changes.codes)])


def _refuse_emptied(model: AssociationModel) -> None:
    """It could replace a working model. Each step that leaves rows out says how many it `kept`."""
    if any(change.details.get("kept") == 0 for change in model.changes):
        raise UsageError("the model would be empty, so nothing was written", Report(model.changes))


def _as_warnings(findings: Report, known: set[str]) -> Iterator[Finding | Report]:
    """The file was written as asked, so the command has not failed. Each kind of error is one warning."""
    for group in findings.only("error").groups(examples=1):
        if group.code not in known:
            first = group.examples[0]
            others = f" (and {plural(group.count - 1, 'other')})" if group.count > 1 else ""
            message = f"kept as it is: {first.message}{others}"
            yield replace(first, severity="warning", message=message, hint="validate fails the written file")
    yield Report(part for part in findings.only("warning").parts if part.code not in known)


def exported(
    model: AssociationModel, exporting: Mapping[str, Any], reading: Mapping[str, Any]
) -> AssociationModel:
    """The model with the Header, the Output and the sample baskets that a command's options ask for."""
    header = {each.name: exporting[each.name] for each in fields(Header) if each.name in exporting}
    if header:
        header["annotations"] = (*model.header.annotations, *header.get("annotations", ()))
        model = replace(model, header=replace(model.header, **header))
    output = {
        keyword.removeprefix("output_"): value
        for keyword, value in exporting.items()
        if keyword.startswith("output_")
    }
    if output:
        model = with_outputs(model, **output)
    if "verification" in exporting:
        model = with_verification(model, exporting["verification"], **reading)
    return model
