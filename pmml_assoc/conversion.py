"""What `convert` does, and how every command writes a model: as PMML of any version, or as a table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, cast

from .auditing.filling import fill, with_output
from .auditing.weak_rules import Weak
from .data.loading import Data
from .data.sources.file_names import is_folder
from .errors import UsageError
from .finding_codes.auditing import OUTPUT_SUPPLIED
from .finding_codes.writing import ROWS_SELECTED
from .findings import Finding
from .model import AssociationModel, Header
from .pmml.reading.document import read_document
from .pmml.writing.document import build_document
from .recommending.sample_records import with_verification
from .recommending.with_outputs import with_outputs
from .reports import Report
from .rule_tables.derived_measures import with_contradictions_noted
from .rule_tables.importing import from_rules
from .rule_tables.table_files import is_pmml
from .rule_tables.writing import TableFormat, table_format, write_rules
from .runtime.files import Input, Readable, refuse_overwrite
from .saving import save
from .validation.model_checks import model_findings
from .wording import option, plural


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


def convert(
    source: Readable,
    data: Data | None,
    destination: Destination,
    *,
    reading: Mapping[str, Any],
    filters: Mapping[str, Any],
    name: str | None = None,
    **options: Any,
) -> Report:
    """Write what `converted` gives, cut down to the rules that pass the `filters` of `select`."""
    if destination.is_table:
        refuse_overwrite(destination.out, "input", source)
    every_model = not (destination.is_table or filters)
    model = converted(source, data, name=name, every_model=every_model, **options, **reading)
    if filters:
        model = _selected(model, filters)
    return destination.write(model, reading, alone=name is not None)


def converted(
    source: Readable,
    data: Data | None = None,
    *,
    name: str | None = None,
    every_model: bool = True,
    weak: Weak = "error",
    importing: dict[str, Any] | None = None,
    name_column: str | None = None,
    weight_column: str | None = None,
    **reading: Any,
) -> AssociationModel:
    """The model to write, from PMML or from a table. `importing` holds the options of `from_rules`.

    With `every_model` and no `name`, the document's other models are mended too. Otherwise one is picked.
    """
    file = source if is_folder(source) else Input.of(source)
    importing = importing or {}
    columns: dict[str, Any] = {"name_column": name_column, "weight_column": weight_column}
    if data is None and any(columns.values()):
        raise UsageError(f"{option('name_column')} and {option('weight_column')} need data")
    if not (isinstance(file, Input) and is_pmml(file)):
        if data is None:  # the other options then describe the sample baskets, if anything
            reading = {keyword: value for keyword, value in reading.items() if keyword == "encoding"}
        return from_rules(file, data, name=name, weak=weak, **importing, **columns, **reading)
    _refuse_table_options(importing, has_data=data is not None)
    document = read_document(file)
    if data is not None:
        return fill(document.pick(name), data, weak=weak, **columns, **reading)
    if name is not None or not every_model:
        return _mended(document.pick(name))
    model = _mended(document.first())
    if model.origin and len(document.models) > 1:
        all_mended = tuple(map(_mended, model.origin.models))
        model = replace(model, origin=replace(model.origin, models=all_mended))
    return model


def _selected(model: AssociationModel, filters: Mapping[str, Any]) -> AssociationModel:
    selected = model.select(**filters)
    before = plural(len(model.rows), "rule" if model.rules else "itemset")
    if not selected.rows:  # an empty model would replace a working one
        raise UsageError(f"the filters keep none of {before}, so nothing was written")
    note = ROWS_SELECTED.finding(f"kept {len(selected.rows):,} of {before}")
    return replace(selected, changes=(*selected.changes, note))


def _refuse_table_options(importing: dict[str, Any], *, has_data: bool) -> None:
    for keyword in importing:
        # With data, the numbers of a PMML file are recomputed anyway.
        if not (keyword == "recompute" and has_data):
            raise UsageError(f"{option(keyword)} is for a table of rules, and this is PMML")


def _mended(model: AssociationModel) -> AssociationModel:
    return with_output(with_contradictions_noted(model))
