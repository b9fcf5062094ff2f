"""A model's fields, from a document's skeleton and back into it.

A field is defined by a DataField or a DerivedField, and a MiningField says how the model uses it. Writing
touches only what differs from the model, so whatever else these elements hold stays as it was.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lxml import etree

from ..errors import ModelError
from ..finding_codes.writing import FIELDS_ADDED
from ..findings import Finding
from ..model import Field, Item
from ..model.fields import default_fields, field_and_category
from ..wording import first_few
from .checked_attributes import new_element, set_attribute
from .xml_tree import Element, append_to_its_kind, find_or_add_child, remove_children


def read_fields(root: Element, model: Element, items: Sequence[Item]) -> tuple[Field, ...]:
    fields = {name: _read_definition(element) for name, element in _definitions(root, model).items()}
    mining_fields = model.findall("MiningSchema/MiningField")
    for element in mining_fields:
        name = element.get("name", "")
        fields[name] = replace(
            fields.get(name, Field(name)),
            usage=element.get("usageType", "active"),
            missing_value_replacement=element.get("missingValueReplacement"),
        )
    if not mining_fields:
        for field in _fields_used_by(items, fields):
            fields[field.name] = replace(fields.get(field.name, field), usage=field.usage)
    return tuple(fields.values())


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
    optype = element.get("optype", "categorical")
    return Field(
        element.get("name", ""),
        usage=None,
        optype=optype,
        data_type=element.get("dataType", "double" if optype == "continuous" else "string"),
        values=tuple(value.get("value", "") for value in _value_elements(element, "valid")),
        missing_values=tuple(value.get("value", "") for value in _value_elements(element, "missing")),
        derived=element.tag == "DerivedField",
    )


def write_fields(root: Element, model: Element, fields: Sequence[Field]) -> list[Finding]:
    """Make the document declare these fields for the model. Returns notes on those that it had to add."""
    added = {
        "DataDictionary": _write_definitions(root, model, fields),
        "MiningSchema": _write_mining_schema(model, [field for field in fields if field.usage]),
    }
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
        if element is None:
            element = _new_data_field(field)
            append_to_its_kind(dictionary, element)
            added.append(field.name)
        _update_definition(element, field)
    if added:
        dictionary.set("numberOfFields", str(len(dictionary.findall("DataField"))))
    return added


def _new_data_field(field: Field) -> Element:
    if field.derived:
        raise ModelError(f"field {field.name!r} is derived, but the document has no DerivedField for it")
    return new_element("DataField", name=field.name, optype=field.optype, dataType=field.data_type)


def _update_definition(element: Element, field: Field) -> None:
    stated = _read_definition(element)
    set_attribute(element, "optype", field.optype, default=stated.optype)
    set_attribute(element, "dataType", field.data_type, default=stated.data_type)
    if field.values != stated.values:
        _replace_values(element, "valid", field.values)
    if field.missing_values != stated.missing_values:
        _replace_values(element, "missing", field.missing_values)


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
        set_attribute(by_name[field.name], "usageType", field.usage, default="active")
        set_attribute(by_name[field.name], "missingValueReplacement", field.missing_value_replacement)
    return added
