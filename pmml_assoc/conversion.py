"""`convert`: a model or a table of rules written again, as PMML of any version or as a table."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .auditing.filling import fill, with_output
from .auditing.weak_rules import Weak
from .data.loading import Data
from .errors import UsageError
from .finding_codes.auditing import OUTPUT_SUPPLIED
from .model import AssociationModel
from .pmml.reading.document import read_document
from .pmml.writing.document import write
from .recommending.sample_records import with_verification
from .recommending.with_outputs import with_outputs
from .reports import Report
from .rule_tables.derived_measures import with_contradictions_noted
from .rule_tables.importing import from_rules
from .rule_tables.table_files import is_pmml
from .rule_tables.writing import table_format, write_rules
from .runtime.files import Input, Readable, refuse_overwrite
from .wording import option


def converted(
    source: Readable,
    data: Data | None = None,
    *,
    name: str | None = None,
    whole: bool = True,
    weak: Weak = "error",
    importing: dict[str, Any] | None = None,
    **reading: Any,
) -> AssociationModel:
    """The model to write, from PMML or from a table. `importing` holds the options of `from_rules`.

    `whole` is for writing PMML, which keeps the document's other models and so must mend them too.
    """
    file = Input.of(source)
    importing = importing or {}
    if not is_pmml(file):
        if data is None:  # the other options then describe the sample baskets, if anything
            reading = {keyword: value for keyword, value in reading.items() if keyword == "encoding"}
        return from_rules(file, data, name=name, weak=weak, **importing, **reading)
    _refuse_table_options(importing, has_data=data is not None)
    document = read_document(file)
    if data is not None:
        return fill(document.pick(name), data, weak=weak, **reading)
    if not whole:
        return document.pick(name)
    model = _mended(document.first(name))
    if name is None and model.origin and len(document.models) > 1:
        all_mended = tuple(map(_mended, model.origin.models))
        model = replace(model, origin=replace(model.origin, models=all_mended))
    return model


def convert(
    source: Readable,
    data: Data | None,
    out: str,
    *,
    reading: dict[str, Any],
    exporting: dict[str, Any],
    to: str | None = None,
    version: str | None = None,
    itemsets: bool = False,
    **options: Any,
) -> Report:
    """Write a table if `to` or the name of `out` says so, and otherwise PMML. Reports what changed."""
    to = to or table_format(out) or "pmml"
    if to == "pmml":
        if itemsets or out.lower().endswith((".tsv", ".xlsx", ".xls")):
            raise UsageError("to write a table, end the name in .csv, .parquet, .json or .jsonl")
        model = converted(source, data, **options, **reading)
        return write(exported(model, exporting, reading), out, version=version)
    refuse_overwrite(out, "input", source)
    if version or exporting:
        raise UsageError("a table has no PMML version, Output or ModelVerification")
    model = converted(source, data, whole=False, **options, **reading)
    write_rules(model, out, itemsets=itemsets, format=to)
    return Report(change for change in model.changes if change.code != OUTPUT_SUPPLIED.name)


def exported(model: AssociationModel, exporting: dict[str, Any], reading: dict[str, Any]) -> AssociationModel:
    """The model with the Output and the sample baskets that a command's export options ask for."""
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


def _refuse_table_options(importing: dict[str, Any], *, has_data: bool) -> None:
    for keyword in importing:
        # With data, the numbers of a PMML file are recomputed anyway.
        if not (keyword == "recompute" and has_data):
            raise UsageError(f"{option(keyword)} is for a table of rules, and this is PMML")


def _mended(model: AssociationModel) -> AssociationModel:
    return with_output(with_contradictions_noted(model))
