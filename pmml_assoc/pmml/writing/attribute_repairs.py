"""Attribute values that have one right answer: another spelling, or what the rest of the element implies."""

import re
from decimal import Decimal

from lxml import etree

from ...measures import MEASURES
from ..schema.versions import allows, elements

# What a version that lacks the first word says instead.
NEAREST_OLDER = {
    ("usageType", "target"): "predicted",
    ("usageType", "frequencyWeight"): "supplementary",
    ("usageType", "analysisWeight"): "supplementary",
    ("dataType", "boolean"): "string",
}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_NUMERIC_FEATURES = (*MEASURES, "probability")


def respelt(element: etree._Element, key: str, version: str) -> dict[str, str]:
    """The attributes with which a version says what this one means, if it can."""
    tag, value = str(element.tag), element.attrib[key].strip()
    declared = elements(version)[tag].attributes[key]
    if key == "feature" and allows(version, tag, "ruleFeature", value) and not declared.takes(value):
        return {"feature": "ruleValue", "ruleFeature": value}
    spellings = [choice for choice in declared.choices if choice.lower() == value.lower()]
    spellings += [value.lower(), NEAREST_OLDER.get((key, value), value)]
    if _NUMBER.fullmatch(value):
        in_full = f"{Decimal(value):f}"
        spellings += [in_full, re.sub(r"\.0*$", "", in_full)]
    return next(({key: spelling} for spelling in spellings if declared.takes(spelling)), {})


def implied(element: etree._Element, key: str) -> str | None:
    """The value of a required attribute, where leaving it out was not ambiguous."""
    match element.tag, key:
        case "Header", "copyright":
            return ""
        case "AssociationModel", "functionName":
            return "associationRules"
        case "Array", "type":
            words = (element.text or "").split()
            if all(map(_NUMBER.fullmatch, words)):
                return "int" if all(word.lstrip("+-").isdigit() for word in words) else "real"
            return "string"
        case "DataField" | "DerivedField" | "OutputField" | "DefineFunction", "optype" | "dataType":
            return _types(element).get(key)
    return None


def _types(field: etree._Element) -> dict[str, str]:
    numeric = {"optype": "continuous", "dataType": "double"}
    text = {"optype": "categorical", "dataType": "string"}
    if (source := field.find("FieldRef")) is not None:
        for named in field.xpath("/*/DataDictionary/DataField[@name=$name]", name=source.get("field", "")):
            return {key: named.get(key, value) for key, value in _types(named).items()}
    is_numeric = field.get("optype") == "continuous" or field.xpath(
        "NormContinuous | NormDiscrete | TextIndex | Interval | Aggregate[@function != 'multiset']"
    )
    feature = field.get("ruleFeature") if field.get("feature") == "ruleValue" else field.get("feature")
    if is_numeric or feature in _NUMERIC_FEATURES:
        return numeric
    if (stated := field.xpath("string((Constant | Discretize | MapValues)/@dataType)")) != "":
        return {**text, "dataType": stated}
    if field.xpath("Apply | Lag | FieldRef") and "optype" not in field.attrib:
        return {}  # a function may return anything
    return text
