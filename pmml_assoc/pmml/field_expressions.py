"""What only a model's document says of its fields and outputs, in a form that can be compared."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from ..model import AssociationModel
from .fields import Element
from .reading.xml_source import parse_own
from .schema.versions import VERSIONS, elements

Definition = dict[str, str | tuple[str, ...] | None]

DEFAULTS: Definition = {
    "expression": (),
    "intervals": (),
    "invalid_values": (),
    "invalid_value_treatment": "returnInvalid",
    "invalid_value_replacement": None,
    "outliers": "asIs",
    "low_value": None,
    "high_value": None,
}
_TREATMENTS = {
    "invalidValueTreatment": "invalid_value_treatment",
    "invalidValueReplacement": "invalid_value_replacement",
    "outliers": "outliers",
    "lowValue": "low_value",
    "highValue": "high_value",
}
_NOT_EXPRESSIONS = ("Value", "Interval", "Decisions")


def definitions(model: AssociationModel) -> Mapping[tuple[str, str], Definition]:
    """For any `("field", name)` or `("output", name)`, a value for each of `DEFAULTS`."""
    found: defaultdict[tuple[str, str], Definition] = defaultdict(DEFAULTS.copy)
    if model.origin is None:
        return found
    root = parse_own(model.origin.skeleton)
    own = root.findall("AssociationModel")[model.origin.index]
    functions = {each.get("name"): each for each in root.iterfind("TransformationDictionary/DefineFunction")}
    shared = [*root.iterfind("*/DataField"), *root.iterfind("TransformationDictionary/DerivedField")]
    for element in [*shared, *own.iterfind("*/DerivedField"), *own.iterfind("Output/OutputField")]:
        parts = [child for child in element.iterchildren("*") if child.tag not in _NOT_EXPRESSIONS]
        for part in parts:  # which grows by the functions that they call
            called = dict.fromkeys(functions.get(call.get("function")) for call in part.iter("Apply"))
            parts += [function for function in called if function is not None and function not in parts]
        invalid = element.iterfind("Value[@property='invalid']")
        found["output" if element.tag == "OutputField" else "field", element.get("name", "")].update(
            expression=tuple(_spelt(parts)),
            intervals=tuple(sorted(_spelt(element.iterfind("Interval")))),
            invalid_values=tuple(sorted(value.get("value", "") for value in invalid)),
        )
    for element in own.iterfind("MiningSchema/MiningField"):
        given = {name: _value(element, key) for key, name in _TREATMENTS.items() if key in element.attrib}
        found["field", element.get("name", "")].update(given)
    return found


def _spelt(parts: Iterable[Element], path: str = "") -> Iterator[str]:
    """A line for each element, whatever the indentation and the order of attributes."""
    for part in parts:
        if part.tag != "Extension":
            tag = path + str(part.tag).rpartition("}")[2]
            attributes = [f"{key}={_value(part, key)}" for key in sorted(part.keys())]
            text = "".join(part.xpath("text()"))
            yield " ".join([tag, *attributes, *([text] if text.strip() else [])])
            yield from _spelt(part.iterchildren("*"), f"{tag}/")


def _value(element: Element, key: str) -> str:
    text, declared = element.get(key, ""), elements(VERSIONS[-1]).get(str(element.tag))
    if declared and key in declared.attributes and declared.attributes[key].is_typed:
        with suppress(ValueError):
            return repr(float(text)).removesuffix(".0")
    return text
