"""A model's fields, from a document's skeleton and back into it.

A field is defined by a DataField or a DerivedField, and a MiningField says how the model uses it. Writing
touches only what differs from the model, so whatever else these elements hold stays as it was.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lxml import etree

from ..errors import ModelError
from ..finding_codes.writing import FIELDS_ADDED
from ..findings import Finding
from ..model import Field, Item
from ..model.fields import default_fields, field_and_category
from ..wording import first_few
from .checked_attributes import new_element, set_attribute
from .field_reading import (
    Unsupported,
    expressions_in,
    read_choice,
    read_definition,
    read_interval,
    read_number,
)
from .field_writing import expression_element, interval_element, number_text
from .xml_tree import Element, append_to_its_kind, find_or_add_child, remove_children

_TREATMENTS = {
    "usage": ("usageType", "active"),
    "missing_value_replacement": ("missingValueReplacement", None),
    "missing_value_treatment": ("missingValueTreatment", None),
    "invalid_value_treatment": ("invalidValueTreatment", "returnInvalid"),
    "invalid_value_replacement": ("invalidValueReplacement", None),
    "outliers": ("outliers", "asIs"),
}
"""What a Field takes from its MiningField as text: the attribute there, and its default."""
_LIMITS = {"low_value": "lowValue", "high_value": "highValue"}
_VALUE_LISTS = {"values": "valid", "invalid_values": "invalid", "missing_values": "missing"}
_BEFORE_LOCAL_TRANSFORMATIONS = ("MiningSchema", "Output", "ModelStats")


def read_fields(root: Element, model: Element, items: Sequence[Item]) -> tuple[Field, ...]:
    fields = {name: _read_definition(element) for name, element in _definitions(root, model).items()}
    mining_fields = model.findall("MiningSchema/MiningField")
    for element in mining_fields:
        name = element.get("name", "")
        fields[name] = _with_mining_field(fields.get(name, Field(name)), element)
    if not mining_fields:
        for field in _fields_used_by(items, fields):
            fields[field.name] = replace(fields.get(field.name, field), usage=field.usage)
    return tuple(fields.values())


def _with_mining_field(field: Field, element: Element) -> Field:
    stated: dict[str, Any] = {name: element.get(*attribute) for name, attribute in _TREATMENTS.items()}
    try:
        stated |= {name: read_number(element, attribute) for name, attribute in _LIMITS.items()}
    except Unsupported as part:
        stated["unsupported"] = str(part)
    return replace(field, **stated)


def _fields_used_by(items: Sequence[Item], defined: Mapping[str, Field]) -> Sequence[Field]:
    """For a model with no MiningFields: the defined fields if every item names one, or else our defaults."""
    used = []
    for item in items:
        binding = field_and_category(item, defined)
        if binding is None or binding[0] not in defined:
            return default_fields(items)
        used.append(replace(defined[binding[0]], usage="active"))
    return used or default_fields(items)


def _definitions(root: Element, model: Element) -> dict[str, Element]:
    """The DataField or DerivedField of each name. Of several with one name, the first counts."""
    by_name: dict[str, Element] = {}
    for element in (
        *root.iterfind("DataDictionary/DataField"),
        *root.iterfind("TransformationDictionary/DerivedField"),
        *model.iterfind("LocalTransformations/DerivedField"),
    ):
        by_name.setdefault(element.get("name", ""), element)
    return by_name


def _value_elements(definition: Element, value_property: str) -> list[Element]:
    return [each for each in definition.iterfind("Value") if each.get("property", "valid") == value_property]


def _read_definition(element: Element) -> Field:
    optype = read_choice(element, "optype", "categorical")
    stated: dict[str, Any] = {
        name: [value.get("value", "") for value in _value_elements(element, value_property)]
        for name, value_property in _VALUE_LISTS.items()
    }
    is_derived = element.tag == "DerivedField"
    try:
        stated["intervals"] = list(map(read_interval, element.iterfind("Interval")))
        stated["expression"] = read_definition(element) if is_derived else None
    except Unsupported as part:
        stated["unsupported"] = str(part)
    return Field(
        element.get("name", ""),
        usage=None,
        optype=optype,
        data_type=read_choice(element, "dataType", "double" if optype == "continuous" else "string"),
        derived=is_derived,
        **stated,
    )


def write_fields(root: Element, model: Element, fields: Sequence[Field]) -> list[Finding]:
    """Make the document declare these fields for the model. Returns notes on those that it had to add."""
    added = {
        "DataDictionary": _write_definitions(root, model, fields),
        "MiningSchema": _write_mining_schema(model, [field for field in fields if field.usage]),
    }
    _remove_unused_local_fields(model, fields)
    return [
        FIELDS_ADDED.finding(f"added {first_few(names)} to the {tag}")
        for tag, names in added.items()
        if names
    ]


def _write_definitions(root: Element, model: Element, fields: Sequence[Field]) -> list[str]:
    """Returns the names of the DataFields that it added."""
    definitions = _definitions(root, model)
    dictionary = find_or_add_child(root, "DataDictionary", after=("Header", "MiningBuildTask"))
    is_shared = len(root.findall("*/MiningSchema")) > len(model.findall("MiningSchema"))
    if not is_shared:  # another model might use a field that this one does not have
        remove_children(dictionary, "DataField", keep_named={field.name for field in fields})
    added = []
    for field in fields:
        element = definitions.get(field.name)
        if element is not None and field.derived != (element.tag == "DerivedField"):
            next(element.iterancestors()).remove(element)
            element = None
        if element is None and field.derived:
            element = _add_derived_field(model, field)
        elif element is None:
            element = new_element("DataField", name=field.name, optype=field.optype, dataType=field.data_type)
            append_to_its_kind(dictionary, element)
            added.append(field.name)
        _update_definition(element, field)
    if added:
        dictionary.set("numberOfFields", str(len(dictionary.findall("DataField"))))
    return added


def _add_derived_field(model: Element, field: Field) -> Element:
    if field.expression is None:
        raise ModelError(f"field {field.name!r} is derived, but has no expression to write as a DerivedField")
    element = new_element("DerivedField", name=field.name, optype=field.optype, dataType=field.data_type)
    find_or_add_child(model, "MiningSchema")
    find_or_add_child(model, "LocalTransformations", after=_BEFORE_LOCAL_TRANSFORMATIONS).append(element)
    return element


def _remove_unused_local_fields(model: Element, fields: Sequence[Field]) -> None:
    for transformations in model.iterfind("LocalTransformations"):
        remove_children(transformations, "DerivedField", keep_named={field.name for field in fields})


def _update_definition(element: Element, field: Field) -> None:
    stated = _read_definition(element)
    set_attribute(element, "optype", field.optype, default=stated.optype)
    set_attribute(element, "dataType", field.data_type, default=stated.data_type)
    if field.intervals != stated.intervals:
        _replace_children(element, element.findall("Interval"), map(interval_element, field.intervals))
    if field.expression is not None and field.expression != stated.expression:
        _replace_children(element, expressions_in(element), [expression_element(field.expression)])
    for name, value_property in _VALUE_LISTS.items():
        if getattr(field, name) != getattr(stated, name):
            _replace_values(element, value_property, getattr(field, name))


def _replace_children(definition: Element, old: Iterable[Element], new: Iterable[Element]) -> None:
    """The new ones go before the Values, which come last."""
    for element in old:
        definition.remove(element)
    first_value = definition.find("Value")
    for element in new:
        if first_value is None:
            definition.append(element)
        else:
            first_value.addprevious(element)


def _replace_values(definition: Element, value_property: str, values: Sequence[str]) -> None:
    for element in _value_elements(definition, value_property):
        definition.remove(element)
    for value in values:
        etree.SubElement(definition, "Value", value=value, property=value_property)


def _write_mining_schema(model: Element, used: Sequence[Field]) -> list[str]:
    """Returns the names of the MiningFields that it added."""
    schema = find_or_add_child(model, "MiningSchema")
    remove_children(schema, "MiningField", keep_named={field.name for field in used})
    by_name = {element.get("name", ""): element for element in schema.iterfind("MiningField")}
    added = []
    for field in used:
        if field.name not in by_name:
            by_name[field.name] = new_element("MiningField", name=field.name, usageType=field.usage)
            append_to_its_kind(schema, by_name[field.name])
            added.append(field.name)
        _update_mining_field(by_name[field.name], field)
    return added


def _update_mining_field(element: Element, field: Field) -> None:
    stated = _with_mining_field(field, element)
    for name, (attribute, default) in _TREATMENTS.items():
        set_attribute(element, attribute, getattr(field, name), default=default)
    for name, attribute in _LIMITS.items():
        if getattr(field, name) != getattr(stated, name):
            set_attribute(element, attribute, number_text(getattr(field, name)))
