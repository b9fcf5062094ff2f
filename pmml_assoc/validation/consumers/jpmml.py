"""What JPMML refuses or gets wrong."""

from __future__ import annotations

from collections.abc import Iterator

from ...finding_codes import consumers as codes
from ...findings import Finding, RowFindings
from ...model import OutputField
from ...model.fields import field_and_category
from ...pmml.model_verification import read_records
from ...pmml.reading.document import Document
from ...pmml.schema.versions import WITH_SCHEMA, namespace
from .common import ScoringProgram, scoring_findings
from .model_in_file import ModelInFile
from .transformations import jpmml_findings

_JPMML = ScoringProgram(
    name="JPMML",
    document_code=codes.JPMML_DOCUMENT,
    fields_code=codes.JPMML_FIELDS,
    no_output_code=codes.JPMML_NO_OUTPUT,
    missing_measure_code=codes.JPMML_MISSING_MEASURE,
    new_item_code=codes.JPMML_NEW_ITEM,
    on_no_output="refuses",
    on_missing_measure="fails",
    on_new_item="fails on",
)
_FEATURE_SUBSTITUTES = {"affinity": "affinity", "predictedValue": "consequent"}
"""The features that JPMML fails on, each with the ruleFeature that gives the same."""


def refusals(document: Document) -> Iterator[str]:
    if not document.namespace:
        yield "a document with no namespace"
    elif document.namespace not in map(namespace, WITH_SCHEMA):
        yield f"the namespace {document.namespace}"
    if document.root.getroottree().docinfo.doctype:
        yield "a DOCTYPE"
    if document.source.input.is_gzip:
        yield "gzip"


def findings(file: ModelInFile) -> Iterator[Finding | RowFindings]:
    if not file.model.is_scorable:
        yield file.finding(codes.JPMML_NOT_SCORABLE, 'JPMML refuses a model with isScorable="false"')
    yield from scoring_findings(file, _JPMML, required_attributes=["functionName"])
    yield from _active_fields(file)
    yield from _items(file)
    yield from jpmml_findings(file)
    yield from _outputs(file)
    yield from _verification(file)


def _active_fields(file: ModelInFile) -> Iterator[Finding]:
    model, active = file.model, len(file.active_fields)
    if model.group_field and active > 1 and any(item.field is None for item in model.items):
        code = codes.JPMML_FIELDS.with_hint('give the others usageType="supplementary"')
        yield file.finding(code, f"JPMML wants one active field beside the group field, not {active}")


def _items(file: ModelInFile) -> Iterator[RowFindings]:
    yield file.item_findings(
        codes.JPMML_ITEM.with_hint("name a true/false item by its value alone"),
        where=lambda item: item.field is not None and item.category is None,
        message="JPMML fails on item {}, which has a field but no category",
    )
    if not file.model.group_field:
        names = {field.name for field in file.model.fields}
        yield file.item_findings(
            codes.JPMML_ITEM,
            where=lambda item: field_and_category(item, names) is None,
            message="JPMML fails on item {}, which names no field in a model with no group field",
        )


def _outputs(file: ModelInFile) -> Iterator[Finding]:
    for output, element in file.outputs():
        feature = element.get("feature", "predictedValue")
        if feature in _FEATURE_SUBSTITUTES:
            hint = f'write feature="ruleValue" ruleFeature="{_FEATURE_SUBSTITUTES[feature]}"'
            message = f"JPMML fails on the feature {feature} of {output.name!r}"
            yield file.finding(codes.JPMML_FEATURE.with_hint(hint), message, at=element)
        if output.is_multi_valued and element.get("isMultiValued") != "1":
            message = f'JPMML gives one value for {output.name!r}, whose isMultiValued is not spelt "1"'
            yield file.finding(codes.JPMML_MULTI_VALUED, message, at=element)


def _verification(file: ModelInFile) -> Iterator[Finding]:
    model = file.model
    if model.verification is None:
        return
    verified_fields, _ = read_records(model.verification.xml, None)
    for output, element in file.outputs():
        if output.name in verified_fields and not _can_verify(output, grouped=bool(model.group_field)):
            message = f"JPMML's verify() fails on {output.name!r} even where the records are right"
            yield file.finding(codes.JPMML_VERIFICATION, message, at=element)


def _can_verify(output: OutputField, *, grouped: bool) -> bool:
    """JPMML compares a transaction's cells as a list of texts, and a table's cell as one value."""
    if grouped:
        return output.is_multi_valued and output.feature in ("ruleId", "entityId", "rule")
    return not output.is_multi_valued and output.feature not in ("antecedent", "consequent")
