"""Where JPMML and PMML4S fail on a DerivedField, or compute it in a way of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from ...data.fields.values import apparent_type
from ...finding_codes import consumers as codes
from ...findings import Code, Finding, RowFindings
from ...model import Field, Item
from ...model.expressions import (
    Apply,
    Constant,
    Discretize,
    Expression,
    FieldRef,
    MapValues,
    NormDiscrete,
    fields_read_by,
    parts_of,
)
from ...model.fields import SIDE_USAGES, field_and_category
from ..derived_fields import fields_behind_items, has_gaps, overlapping_bins, repeated_keys
from .model_in_file import ModelInFile

Fields = Mapping[str, Field]
Quirks = Iterator[tuple[str, str]]
"""What a program does with an expression, worded to follow its name, and how to avoid that."""

_ORDERINGS = ("lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual")
_NEED_ARGUMENTS = (
    *("equal", "notEqual", *_ORDERINGS),
    *("and", "or", "not"),
    *("abs", "floor", "ceil"),
    *("lowercase", "uppercase", "trimBlanks"),
)
_GUARD = "give the Apply a mapMissingTo, or the MiningField a missingValueReplacement"


def jpmml_findings(file: ModelInFile) -> Iterator[Finding]:
    if file.model.group_field:
        code = codes.JPMML_FIELDS.with_hint("map the products before scoring, and make that the item field")
        for name in file.model.bindings.derived_in_itemsets:
            yield file.finding(code, f"JPMML cannot derive {name!r} in a model with a group field")
    yield from _quirks(file, "JPMML", codes.JPMML_VALUE, _of_jpmml)


def pmml4s_findings(file: ModelInFile) -> Iterator[Finding | RowFindings]:
    fields = file.model.bindings.fields

    def is_refused(item: Item) -> bool:
        expression = fields[item.field].expression if item.field in fields else None
        return isinstance(expression, Discretize | NormDiscrete) and item.value != item.category

    def is_misspelt(item: Item) -> bool:
        name, category = field_and_category(item, fields) or ("", None)
        is_indicator = name in fields and isinstance(fields[name].expression, NormDiscrete)
        return is_indicator and category in ("0.0", "1.0")

    yield file.item_findings(
        codes.PMML4S_ITEM.with_hint('write value="field=category", with no field or category attribute'),
        where=is_refused,
        message="PMML4S refuses item {}, whose value is not one that its derived field gives",
    )
    yield file.item_findings(
        codes.PMML4S_ITEM.with_hint("write the results of a NormDiscrete as 1 and 0"),
        where=is_misspelt,
        message="PMML4S never matches item {}",
    )
    for field in fields_behind_items(file.model):
        if field.invalid_value_treatment == "asIs" and field.invalid_value_replacement is not None:
            code = codes.PMML4S_VALUE.with_hint('write invalidValueTreatment="asValue"')
            yield file.finding(code, f"PMML4S ignores the invalidValueReplacement of {field.name!r}")
    yield from _quirks(file, "PMML4S", codes.PMML4S_VALUE, _of_pmml4s)


def _quirks(
    file: ModelInFile, program: str, code: Code, of_part: Callable[[Expression, Fields], Quirks]
) -> Iterator[Finding]:
    fields = file.model.bindings.fields
    elements = {
        element.get("name"): element
        for parent in (file.document.root, file.element)
        for element in parent.iterfind("*/DerivedField")
    }
    for field in fields_behind_items(file.model):
        parts = parts_of(field.expression) if field.expression else ()
        for quirk, hint in dict.fromkeys(quirk for part in parts for quirk in of_part(part, fields)):
            message = f"in {field.name!r}, {program} {quirk}"
            yield file.finding(code.with_hint(hint), message, at=elements.get(field.name))


def _of_jpmml(part: Expression, fields: Fields) -> Quirks:
    if isinstance(part, MapValues) and repeated_keys(part, fields):
        yield "fails on a key that is in several rows", "keep one row for each key"
    for field in _compared(part, fields):
        if field.optype == "categorical":
            yield f"fails, since it cannot put the categorical {field.name!r} in order", "make it continuous"
    for name in _unguarded(part, fields):
        yield f"fails where {name!r} is missing", _GUARD


def _of_pmml4s(part: Expression, fields: Fields) -> Quirks:
    if isinstance(part, Discretize):
        yield from _of_pmml4s_bins(part, fields.get(part.field))
    for field in _compared(part, fields):
        if field.optype == "ordinal" and field.data_type == "string":
            yield f"ignores the order of the Values of {field.name!r}", "use a MapValues"
    for name in _unguarded(part, fields):
        yield f"computes a result although {name!r} is missing", _GUARD
    if _is_untyped_number(part):
        yield "gives a number with no dataType another type than JPMML does", "give each Constant a dataType"
    for name in fields_read_by(part):
        if name in fields and fields[name].usage in SIDE_USAGES:
            yield f"does not read {name!r}, which is no active field", "make it active"


def _is_untyped_number(part: Expression) -> bool:
    return isinstance(part, Constant) and part.data_type is None and apparent_type(part.value) != "string"


def _of_pmml4s_bins(part: Discretize, source: Field | None) -> Quirks:
    if any(overlapping_bins(part)):
        yield "takes the first of overlapping bins, and JPMML the last", "let each number have one bin"
    if part.default_value is not None and has_gaps(part):
        yield "ignores the defaultValue", "add bins, so that they hold every number"
    if part.map_missing_to is not None and part.data_type is None:
        yield "ignores the mapMissingTo", "give the Discretize a dataType"
    cuts = np.array([end for each in part.bins for end in (each.interval.left, each.interval.right) if end])
    with np.errstate(over="ignore"):
        has_inexact_cut = (cuts.astype(np.float32) != cuts).any()
    if source and source.data_type == "float" and has_inexact_cut:
        yield "may put a float that is on a cut in another bin than JPMML does", "make the field a double"


def _direct_arguments(call: Apply, fields: Fields) -> list[tuple[FieldRef, Field]]:
    return [
        (ref, fields[ref.field])
        for ref in call.arguments
        if isinstance(ref, FieldRef) and ref.field in fields
    ]


def _compared(part: Expression, fields: Fields) -> list[Field]:
    """The field that this part puts in order with another value, if any."""
    if not (isinstance(part, Apply) and part.function in _ORDERINGS):
        return []
    return [field for ref, field in _direct_arguments(part, fields) if ref is part.arguments[0]]


def _unguarded(part: Expression, fields: Fields) -> list[str]:
    """The inputs that may be missing where this part needs their value."""
    if not (isinstance(part, Apply) and part.function in _NEED_ARGUMENTS and part.map_missing_to is None):
        return []
    return [
        field.name
        for ref, field in _direct_arguments(part, fields)
        if ref.map_missing_to is None and field.missing_value_replacement is None and not field.derived
    ]
