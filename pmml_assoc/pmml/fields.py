"""Fields and outputs, from a document's skeleton and back into it.

Writing touches only what differs from the model, so whatever else these elements hold stays as it was.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lxml import etree

from ..errors import ModelError
from ..findings import Finding
from ..measures import MEASURES
from ..model import Field, Item, OutputField
from ..model.fields import RULE_FEATURES, default_fields, resolve, without_default_details
from ..wording import first_few
from .schema.versions import VERSIONS, allows, elements

Element = etree._Element


def read_fields(root: Element, model: Element, items: Sequence[Item]) -> tuple[Field, ...]:
    fields: dict[str, Field] = {}
    for element in _definitions(root, model):
        fields.setdefault(element.get("name", ""), _definition(element))
    used = model.findall("MiningSchema/MiningField")
    for element in used:
        name = element.get("name", "")
        fields[name] = replace(
            fields.get(name, Field(name)),
            usage=element.get("usageType", "active"),
            missing_value_replacement=element.get("missingValueReplacement"),
        )
    if not used:
        named = [resolve(item, fields) for item in items]
        table = [replace(fields[pair[0]], usage="active") for pair in named if pair and pair[0] in fields]
        for field in table if table and len(table) == len(items) else default_fields(items):
            fields[field.name] = replace(fields.get(field.name, field), usage=field.usage)
    return tuple(fields.values())


def _definitions(root: Element, model: Element) -> Iterator[Element]:
    yield from root.iterfind("DataDictionary/DataField")
    yield from root.iterfind("TransformationDictionary/DerivedField")
    yield from model.iterfind("LocalTransformations/DerivedField")


def _values(element: Element, kind: str) -> list[Element]:
    return [value for value in element.iterfind("Value") if value.get("property", "valid") == kind]


def _definition(element: Element) -> Field:
    optype = element.get("optype", "categorical")
    return Field(
        element.get("name", ""),
        usage=None,
        optype=optype,
        data_type=element.get("dataType", "double" if optype == "continuous" else "string"),
        values=tuple(value.get("value", "") for value in _values(element, "valid")),
        missing_values=tuple(value.get("value", "") for value in _values(element, "missing")),
        derived=element.tag == "DerivedField",
    )


def read_outputs(model: Element) -> tuple[OutputField, ...]:
    return tuple(map(_output, model.iterfind("Output/OutputField")))


def _output(element: Element) -> OutputField:
    feature, rank = element.get("feature", "predictedValue"), element.get("rank", "1").strip()
    return OutputField(
        element.get("name", ""),
        feature=element.get("ruleFeature", "consequent") if feature == "ruleValue" else feature,
        algorithm=element.get("algorithm", "exclusiveRecommendation"),
        rank=int(rank) if re.fullmatch("[+-]?[0-9]{1,18}", rank) else 1,
        rank_basis=element.get("rankBasis", "confidence"),
        rank_order=element.get("rankOrder", "descending"),
        is_multi_valued=element.get("isMultiValued", "0").strip() in ("1", "true"),
    )


def write_fields(root: Element, model: Element, fields: Sequence[Field], *, alone: bool) -> list[Finding]:
    """`alone` says that no other model shares the DataDictionary. Returns what a read document lacked."""
    defined = {element.get("name", ""): element for element in reversed(list(_definitions(root, model)))}
    dictionary, schema = (
        _child(root, "DataDictionary", after=("Header", "MiningBuildTask")),
        _child(model, "MiningSchema"),
    )
    if alone:
        _keep_only(dictionary, "DataField", [field.name for field in fields])
    used = _keep_only(schema, "MiningField", [field.name for field in fields if field.usage])
    added: dict[str, list[str]] = {"DataDictionary": [], "MiningSchema": []}
    for field in fields:
        element = defined.get(field.name)
        if element is None:
            if field.derived:
                raise ModelError(
                    f"field {field.name!r} is derived, but the document has no DerivedField for it"
                )
            element = _append(
                dictionary, "DataField", name=field.name, optype=field.optype, dataType=field.data_type
            )
            added["DataDictionary"].append(field.name)
        _define(element, field)
        if field.usage:
            if field.name not in used:
                used[field.name] = _append(schema, "MiningField", name=field.name, usageType=field.usage)
                added["MiningSchema"].append(field.name)
            _set(used[field.name], "usageType", field.usage, "active")
            _set(used[field.name], "missingValueReplacement", field.missing_value_replacement, None)
    if added["DataDictionary"]:
        dictionary.set("numberOfFields", str(len(dictionary.findall("DataField"))))
    return [
        Finding("note", "fields-added", f"added {first_few(names)} to the {part}")
        for part, names in added.items()
        if names
    ]


def _define(element: Element, field: Field) -> None:
    was = _definition(element)
    _set(element, "optype", field.optype, was.optype)
    _set(element, "dataType", field.data_type, was.data_type)
    for kind, old, new in (
        ("valid", was.values, field.values),
        ("missing", was.missing_values, field.missing_values),
    ):
        if old != new:
            for value in _values(element, kind):
                element.remove(value)
            for text in new:
                etree.SubElement(element, "Value", value=text, property=kind)


def write_outputs(model: Element, outputs: Sequence[OutputField], version: str) -> list[Finding]:
    """Returns what the version made it leave out."""
    changes = []
    if allows(version, "OutputField", "ruleFeature") and not allows(
        version, "OutputField", "feature", "consequent"
    ):
        fewer = without_default_details(tuple(outputs))
        dropped = {field.name for field in outputs if field not in fewer}
        if dropped and dropped.isdisjoint(model.xpath("(Output|ModelVerification)//@field")):
            outputs = fewer
            message = f"the Output gives rule ids alone: in PMML {version}, more would make PMML4S fail"
            changes.append(Finding("note", "output-narrowed", message))
    if read_outputs(model) == tuple(outputs):
        return changes
    output = _child(model, "Output", after=("MiningSchema",))
    unchanged = {_output(element): element for element in output.iterfind("OutputField")}
    _keep_only(output, "OutputField", [])
    for field in outputs:
        output.append(unchanged[field] if field in unchanged else _output_element(field, version))
    if not outputs:
        model.remove(output)
    return changes


def _output_element(field: OutputField, version: str) -> Element:
    number = field.feature in MEASURES
    # As a feature of its own, affinity is the distance to a cluster to JPMML.
    direct = field.feature != "affinity" and allows(version, "OutputField", "feature", field.feature)
    indirect = not direct and field.feature in RULE_FEATURES and field.feature != "entityId"
    feature = (
        {"feature": "ruleValue", "ruleFeature": field.feature} if indirect else {"feature": field.feature}
    )
    return _element(
        "OutputField",
        name=field.name,
        optype="continuous" if number else "categorical",
        dataType="double" if number else "string",
        **feature,
        algorithm=field.algorithm,
        rank=str(field.rank),
        rankBasis=field.rank_basis,
        rankOrder=field.rank_order,
        isMultiValued=str(int(field.is_multi_valued)),
    )


def _element(tag: str, **attributes: str) -> Element:
    element = etree.Element(tag)
    for name, value in attributes.items():
        _set(element, name, value, None)
    return element


def _child(parent: Element, tag: str, after: Iterable[str] = ()) -> Element:
    """The child of this tag, made if need be: behind those of `after`, or else behind leading Extensions."""
    child = parent.find(tag)
    if child is None:
        tags = [str(sibling.tag) for sibling in parent]
        leading = next((n for n, other in enumerate(tags) if other != "Extension"), len(tags))
        child = etree.Element(tag)
        parent.insert(max((n + 1 for n, other in enumerate(tags) if other in after), default=leading), child)
    return child


def _append(parent: Element, tag: str, **attributes: str) -> Element:
    child, last = _element(tag, **attributes), next(parent.iterchildren(tag, reversed=True), None)
    if last is None:
        parent.append(child)
    else:
        last.addnext(child)
    return child


def _keep_only(parent: Element, tag: str, names: Iterable[str]) -> dict[str, Element]:
    wanted = set(names)
    for child in parent.findall(tag):
        if child.get("name", "") not in wanted:
            parent.remove(child)
    return {child.get("name", ""): child for child in parent.iterfind(tag)}


def _set(element: Element, name: str, value: str | None, default: str | None) -> None:
    if value is None:
        element.attrib.pop(name, None)
    elif element.get(name, default) != value:
        # Mending would set a caller's misspelling aside, as it does a file's, and so write another model.
        declared = elements(VERSIONS[-1])[str(element.tag)].attributes[name]
        if not (isinstance(value, str) and declared.takes(value)):
            owner = f"{element.tag!s} {element.get('name')!r}"
            raise ModelError(f"{owner} cannot have {name}={value!r}: it must be {declared.expected}")
        element.set(name, value)
