"""Attribute values that have one right answer: another spelling, or what the rest of the element shows."""

import re
from decimal import Decimal

from ...measures import MEASURES
from ..schema.content_model import allows, elements
from ..xml_tree import Element, tag_of

NEAREST_OLDER = {
    ("usageType", "target"): "predicted",
    ("usageType", "frequencyWeight"): "supplementary",
    ("usageType", "analysisWeight"): "supplementary",
    ("dataType", "boolean"): "string",
}
"""For an attribute and a value that older versions lack, the nearest value that they have."""
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_NUMERIC_FEATURES = (*MEASURES, "probability")
_NUMERIC_CONTENT = "NormContinuous | NormDiscrete | TextIndex | Interval | Aggregate[@function != 'multiset']"
_NUMBER_TYPES = {"optype": "continuous", "dataType": "double"}
_TEXT_TYPES = {"optype": "categorical", "dataType": "string"}


def valid_equivalent(element: Element, attribute: str, version: str) -> dict[str, str]:
    """The attributes that say in this version what an invalid attribute means. Empty if there are none."""
    tag = tag_of(element)
    value = element.attrib[attribute].strip()
    declared = elements(version)[tag].attributes[attribute]
    if attribute == "feature" and allows(version, tag, "ruleFeature", value) and not declared.takes(value):
        return {"feature": "ruleValue", "ruleFeature": value}
    candidates = [choice for choice in declared.choices if choice.lower() == value.lower()]
    candidates += [value.lower(), NEAREST_OLDER.get((attribute, value), value)]
    if _NUMBER.fullmatch(value):
        without_exponent = f"{Decimal(value):f}"
        candidates += [without_exponent, re.sub(r"\.0*$", "", without_exponent)]
    return next(({attribute: candidate} for candidate in candidates if declared.takes(candidate)), {})


def evident_value(element: Element, attribute: str) -> str | None:
    """The value for a required attribute, if the rest of the element leaves no doubt about it."""
    match element.tag, attribute:
        case "Header", "copyright":
            return ""
        case "AssociationModel", "functionName":
            return "associationRules"
        case "Array", "type":
            return _array_type((element.text or "").split())
        case "DataField" | "DerivedField" | "OutputField" | "DefineFunction", "optype" | "dataType":
            return _field_types(element).get(attribute)
    return None


def _array_type(entries: list[str]) -> str:
    if not all(map(_NUMBER.fullmatch, entries)):
        return "string"
    return "int" if all(entry.lstrip("+-").isdigit() for entry in entries) else "real"


def _field_types(field: Element) -> dict[str, str]:
    """The `optype` and `dataType` that a field's content shows. Empty if it could be of any type."""
    source = _data_field_copied_by(field)
    if source is not None:
        return {name: source.get(name, value) for name, value in _field_types(source).items()}
    if _is_numeric(field):
        return _NUMBER_TYPES
    if data_type := field.xpath("string((Constant | Discretize | MapValues)/@dataType)"):
        return {**_TEXT_TYPES, "dataType": data_type}
    if field.xpath("Apply | Lag | FieldRef") and "optype" not in field.attrib:
        return {}  # a function may return anything
    return _TEXT_TYPES


def _data_field_copied_by(field: Element) -> Element | None:
    reference = field.find("FieldRef")
    if reference is None:
        return None
    named: list[Element] = field.xpath(
        "/*/DataDictionary/DataField[@name=$name]", name=reference.get("field", "")
    )
    return named[0] if named else None


def _is_numeric(field: Element) -> bool:
    feature = field.get("ruleFeature") if field.get("feature") == "ruleValue" else field.get("feature")
    if field.get("optype") == "continuous" or feature in _NUMERIC_FEATURES:
        return True
    return bool(field.xpath(_NUMERIC_CONTENT))
