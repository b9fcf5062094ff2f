"""What PMML4S refuses or gets wrong."""

from __future__ import annotations

import codecs
from collections.abc import Iterator

from ...finding_codes import consumers as codes
from ...findings import Finding, RowFindings
from ...measures import MEASURES
from ...model import AssociationModel, Item
from ...model.fields import field_and_category
from ...pmml.reading.document import Document
from ...pmml.schema.content_model import elements
from .common import ScoringProgram, scoring_findings
from .model_in_file import ModelInFile
from .transformations import pmml4s_findings

_PMML4S = ScoringProgram(
    name="PMML4S",
    document_code=codes.PMML4S_DOCUMENT,
    fields_code=codes.PMML4S_FIELDS,
    no_output_code=codes.PMML4S_NO_OUTPUT,
    missing_measure_code=codes.PMML4S_MISSING_MEASURE,
    new_item_code=codes.PMML4S_NEW_ITEM,
    on_no_output="returns nothing for",
    on_missing_measure="fails, or ranks by confidence instead",
    on_new_item="may return nulls for",
)


def refusals(document: Document) -> Iterator[str]:
    if _has_byte_order_mark(document):
        yield "a byte order mark"
    encoding = document.encoding or "UTF-8"
    if encoding.upper() != "UTF-8" and not _is_plain_ascii(document):
        yield f"text in {encoding}"
    if document.root.find("Header") is None:
        yield "a document with no Header"
    if document.source.input.is_gzip:
        yield "gzip"


def _has_byte_order_mark(document: Document) -> bool:
    with document.source.input.open() as stream:
        return stream.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8


def _is_plain_ascii(document: Document) -> bool:
    """UTF-16 spells ASCII letters with zero bytes between them, which PMML4S cannot read either."""
    return all(chunk.isascii() and b"\0" not in chunk for chunk in document.source.chunks())


def findings(file: ModelInFile) -> Iterator[Finding | RowFindings]:
    attributes = elements(file.document.version)["AssociationModel"].attributes
    required = [name for name, attribute in attributes.items() if attribute.required]
    yield from scoring_findings(file, _PMML4S, required_attributes=required)
    yield from _outputs(file)
    yield from _rankings(file)
    yield from _items(file)
    yield from pmml4s_findings(file)


def _outputs(file: ModelInFile) -> Iterator[Finding]:
    failing_features = _features_with_empty_side(file.model)
    for output, element in file.outputs():
        if element.get("feature") == "ruleValue":
            message = f"PMML4S fails on {output.name!r}: it does not implement the ruleValue feature"
            yield file.finding(codes.PMML4S_FEATURE, message, at=element)
        if output.is_multi_valued:
            message = f"PMML4S gives at most one value for {output.name!r}: it ignores isMultiValued"
            yield file.finding(codes.PMML4S_MULTI_VALUED, message, at=element)
        if output.feature in failing_features:
            message = f"PMML4S fails on {output.name!r} when it picks a rule with an empty side"
            yield file.finding(codes.PMML4S_EMPTY_SIDE, message, at=element)


def _features_with_empty_side(model: AssociationModel) -> list[str]:
    """The output features that would, for some rule, have to spell out an empty itemset."""
    is_empty = model.itemsets.members.sizes == 0
    sides = [side for side in ("antecedent", "consequent") if is_empty[model.rules.table[side]].any()]
    return [*sides, "rule"] if sides else []


def _rankings(file: ModelInFile) -> Iterator[Finding]:
    """One finding for each ranking in use, unless all the rules tie in it."""
    seen = set()
    for output, element in file.outputs():
        measure, order = output.rank_basis, output.rank_order
        if measure not in MEASURES or (measure, order) in seen:
            continue
        seen.add((measure, order))
        if file.model.rules.table[measure].drop_nulls().n_unique() > 1:
            message = f"PMML4S ranks backwards: for {order} {measure} it returns the last rule first"
            yield file.finding(codes.PMML4S_RANKING, message, at=element)


def _items(file: ModelInFile) -> Iterator[RowFindings]:
    model = file.model
    data_types = {field.name: field.data_type for field in model.fields}
    booleans = {name for name, data_type in data_types.items() if data_type == "boolean"}
    # If any item names a field, PMML4S reads only the fields that are so named.
    named_fields = set(map(_named_field, model.items)) - {None}

    def is_refused(item: Item) -> bool:
        if item.field in booleans and item.value.lower() not in ("true", "false"):
            return True
        field = _named_field(item)
        return field is not None and field not in data_types

    def can_match(item: Item) -> bool:
        if model.group_field:
            return item.field is None or "=" in item.value
        field, category = field_and_category(item, data_types) or (None, None)
        if category is not None:
            return field not in booleans
        is_read = not named_fields or field in named_fields
        return field in booleans and item.field is None and is_read

    yield file.item_findings(
        codes.PMML4S_ITEM.with_hint("leave '=' out of products, and field off true/false items"),
        where=is_refused,
        message="PMML4S refuses item {}, whose value it takes for a field's name or content",
    )
    yield file.item_findings(
        codes.PMML4S_ITEM,
        where=lambda item: not can_match(item) and not is_refused(item),
        message="PMML4S never matches item {}",
    )


def _named_field(item: Item) -> str | None:
    """PMML4S takes whatever stands before an `=` for a field's name."""
    name, equals, _ = item.value.partition("=")
    return item.field or (name if equals else None)
