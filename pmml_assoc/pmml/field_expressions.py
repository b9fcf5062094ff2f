"""What a document says of its fields and outputs beyond what the model holds, for `diff` to compare."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from ..model import AssociationModel
from .reading.xml_source import parse_fragment
from .schema.content_model import elements
from .schema.versions import VERSIONS
from .xml_tree import Element, child_elements, tag_of

Definition = dict[str, str | tuple[str, ...] | None]

_DEFAULTS: Definition = {
    "expression": (),
    "intervals": (),
    "invalid_values": (),
    "invalid_value_treatment": "returnInvalid",
    "invalid_value_replacement": None,
    "outliers": "asIs",
    "low_value": None,
    "high_value": None,
}
_MINING_FIELD_ATTRIBUTES = {
    "invalidValueTreatment": "invalid_value_treatment",
    "invalidValueReplacement": "invalid_value_replacement",
    "outliers": "outliers",
    "lowValue": "low_value",
    "highValue": "high_value",
}
_NOT_EXPRESSIONS = ("Value", "Interval", "Decisions")


def definitions(model: AssociationModel) -> Mapping[tuple[str, str], Definition]:
    """The definition for any key `("field", name)` or `("output", name)`, with defaults filled in."""
    found: defaultdict[tuple[str, str], Definition] = defaultdict(_DEFAULTS.copy)
    if model.origin is None:
        return found
    root = parse_fragment(model.origin.skeleton)
    model_element = root.findall("AssociationModel")[model.origin.index]
    functions = {each.get("name"): each for each in root.iterfind("TransformationDictionary/DefineFunction")}
    fields = [
        *root.iterfind("*/DataField"),
        *root.iterfind("TransformationDictionary/DerivedField"),
        *model_element.iterfind("*/DerivedField"),
    ]
    for field in fields:
        found["field", field.get("name", "")].update(_contents(field, functions))
    for output in model_element.iterfind("Output/OutputField"):
        found["output", output.get("name", "")].update(_contents(output, functions))
    for mining_field in model_element.iterfind("MiningSchema/MiningField"):
        found["field", mining_field.get("name", "")].update(_treatments(mining_field))
    return found


def _contents(field: Element, functions: Mapping[str | None, Element]) -> Definition:
    invalid_values = field.iterfind("Value[@property='invalid']")
    return {
        "expression": tuple(_canonical_lines(_expression_and_its_functions(field, functions))),
        "intervals": tuple(sorted(_canonical_lines(field.iterfind("Interval")))),
        "invalid_values": tuple(sorted(value.get("value", "") for value in invalid_values)),
    }


def _expression_and_its_functions(field: Element, functions: Mapping[str | None, Element]) -> list[Element]:
    """A field's expression, then each DefineFunction that it calls, directly or not."""
    parts = [child for child in child_elements(field) if child.tag not in _NOT_EXPRESSIONS]
    for part in parts:  # the list grows as calls are met
        for call in part.iter("Apply"):
            function = functions.get(call.get("function"))
            if function is not None and function not in parts:
                parts.append(function)
    return parts


def _treatments(mining_field: Element) -> Definition:
    return {
        key: _canonical_value(mining_field, attribute)
        for attribute, key in _MINING_FIELD_ATTRIBUTES.items()
        if attribute in mining_field.attrib
    }


def _canonical_lines(parts: Iterable[Element], parent_path: str = "") -> Iterator[str]:
    """A line for each element, the same whatever the indentation and the order of attributes."""
    for part in parts:
        if part.tag == "Extension":
            continue
        path = parent_path + tag_of(part).rpartition("}")[2]
        words = [path, *(f"{name}={_canonical_value(part, name)}" for name in sorted(part.keys()))]
        text = "".join(part.xpath("text()"))
        if text.strip():
            words.append(text)
        yield " ".join(words)
        yield from _canonical_lines(child_elements(part), f"{path}/")


def _canonical_value(element: Element, attribute: str) -> str:
    """An attribute's text. Where the schema wants a number, `1`, `1.0` and `1e0` all give `1`."""
    text = element.get(attribute, "")
    declared = elements(VERSIONS[-1]).get(tag_of(element))
    if declared and attribute in declared.attributes and declared.attributes[attribute].is_typed:
        with suppress(ValueError):
            return repr(float(text)).removesuffix(".0")
    return text
