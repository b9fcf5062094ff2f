"""Which elements, attributes and values each PMML version allows, as read from our XSD for it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import NamedTuple

from lxml import etree

from ..xml_tree import Element
from .own_xsd import XS, schema_text
from .versions import WITH_SCHEMA

ANY = "*"
"""Stands for a child of any name."""


class _SimpleType(NamedTuple):
    description: str
    pattern: re.Pattern[str]


_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_DOUBLE = rf"{_DECIMAL}(?:[eE][+-]?[0-9]+)?|-?INF|NaN"
_SIMPLE_TYPES = {
    name: _SimpleType(description, re.compile(rf"[ \t\r\n]*(?:{pattern})[ \t\r\n]*"))
    for name, description, pattern in [
        ("boolean", "true or false", "true|false|1|0"),
        ("decimal", "a decimal number without an exponent", _DECIMAL),
        ("double", "a number", _DOUBLE),
        ("float", "a number", _DOUBLE),
        ("integer", "a whole number", "[+-]?[0-9]+"),
        ("nonNegativeInteger", "a whole number, 0 or more", r"\+?[0-9]+|-0+"),
        ("positiveInteger", "a whole number, 1 or more", r"\+?0*[1-9][0-9]*"),
    ]
}


@dataclass(frozen=True, slots=True)
class AttributeDeclaration:
    """What the schema says of one attribute."""

    type: str
    """One of XML Schema's built-in types, such as `decimal`."""
    required: bool
    choices: tuple[str, ...]

    def takes(self, value: str) -> bool:
        if self.choices:
            return value in self.choices
        return self.type == "string" or _SIMPLE_TYPES[self.type].pattern.fullmatch(value) is not None

    @property
    def is_typed(self) -> bool:
        """Whether there is any text that it does not take."""
        return bool(self.choices) or self.type != "string"

    @property
    def is_number(self) -> bool:
        return self.type not in ("string", "boolean")

    @property
    def is_integer(self) -> bool:
        return self.type.lower().endswith("integer")

    @property
    def expected(self) -> str:
        """What a typed attribute takes, in words for a message."""
        return "one of " + ", ".join(self.choices) if self.choices else _SIMPLE_TYPES[self.type].description


@dataclass(frozen=True, slots=True)
class Slot:
    """One place in the order of an element's children, which any of `names` may fill."""

    names: tuple[str, ...]
    min_occurs: int
    max_occurs: float
    exclusive: bool = False
    """Whether all the children in the slot must have the same name."""
    needed_by: tuple[str, ...] = ()
    """If not empty, `min_occurs` applies only when one of these siblings is present."""


@dataclass(frozen=True, slots=True)
class ElementDeclaration:
    """What the schema says of one element."""

    attributes: Mapping[str, AttributeDeclaration]
    slots: tuple[Slot, ...]
    has_text: bool
    unchecked: bool
    """Whether it takes any attribute and any content."""

    @property
    def children(self) -> list[str]:
        """The names of the children that it may have, in order."""
        return [name for slot in self.slots for name in slot.names]


def allows(version: str, element: str, attribute: str | None = None, value: str | None = None) -> bool:
    """Whether a version has this element, this attribute of it, or takes this value there.

    >>> allows("4.2", "Item", "field"), allows("4.3", "Item", "field")
    (False, True)
    """
    declared = elements(version).get(element)
    if declared is None:
        return False
    if attribute is None:
        return True
    if attribute not in declared.attributes:
        return False
    return value is None or declared.attributes[attribute].takes(value)


def allows_exponents(version: str) -> bool:
    """Whether a probability may be written as `5e-04`."""
    return allows(version, "AssociationRule", "support", "5e-04")


def other_models(version: str) -> list[str]:
    """The kinds of model that may stand beside association models, and that our schemas do not look into."""
    return [name for name in elements(version)["PMML"].children if elements(version)[name].unchecked]


@cache
def elements(version: str) -> Mapping[str, ElementDeclaration]:
    """Every element that a version's documents can hold. Versions with no schema answer as 3.0 does."""
    schema = etree.fromstring(schema_text(version if version in WITH_SCHEMA else WITH_SCHEMA[0], ""))
    definitions = {definition.get("name", ""): definition for definition in schema}
    return _XsdReader(definitions).reachable_from("PMML")


@dataclass
class _XsdReader:
    """Understands as much of XML Schema as our own files use."""

    definitions: Mapping[str, Element]
    """The schema's top-level types, groups and elements, by name."""

    def reachable_from(self, root: str) -> dict[str, ElementDeclaration]:
        found: dict[str, ElementDeclaration] = {}
        pending = [self.definitions[root]]
        for node in pending:  # the list grows as children are met
            if (name := node.attrib["name"]) not in found:
                found[name] = self._element(self.definitions[node.attrib["type"]], pending)
        return found

    def _element(self, complex_type: Element, pending: list[Element]) -> ElementDeclaration:
        particles = complex_type.iterchildren(XS + "sequence", XS + "group")
        return ElementDeclaration(
            dict(self._attributes(complex_type)),
            tuple(slot for particle in particles for slot in self._slots(particle, pending)),
            has_text=complex_type.get("mixed") == "true" or complex_type[0].tag == XS + "simpleContent",
            unchecked=complex_type.get("name") == "Unchecked",
        )

    def _attributes(self, definition: Element) -> Iterator[tuple[str, AttributeDeclaration]]:
        for group in definition.iterdescendants(XS + "attributeGroup"):
            yield from self._attributes(self.definitions[group.attrib["ref"]])
        for attribute in definition.iter(XS + "attribute"):
            type_name = attribute.attrib["type"]
            choices: tuple[str, ...] = ()
            if type_name in self.definitions:
                restriction = self.definitions[type_name][0]
                type_name = restriction.attrib["base"]
                choices = tuple(choice.attrib["value"] for choice in restriction)
            required = attribute.get("use") == "required"
            declaration = AttributeDeclaration(type_name.removeprefix("xs:"), required, choices)
            yield attribute.attrib["name"], declaration

    def _slots(self, particle: Element, pending: list[Element]) -> list[Slot]:
        """The slots of a sequence, choice, group, element or wildcard. Its elements join `pending`."""
        min_occurs, max_occurs = _min_occurs(particle), _max_occurs(particle)
        if particle.tag == XS + "group":
            particle = self.definitions[particle.attrib["ref"]][0]
        if particle.tag == XS + "any":
            return [Slot((ANY,), min_occurs, max_occurs)]
        if particle.tag == XS + "sequence":
            slots = [slot for part in particle for slot in self._slots(part, pending)]
            return slots if min_occurs else _optional_together(slots)
        options = list(particle.iter(XS + "element"))
        pending.extend(options)
        slot = Slot(
            names=tuple(option.attrib["name"] for option in options),
            min_occurs=min(min_occurs, *map(_min_occurs, options)),
            max_occurs=max(max_occurs, *map(_max_occurs, options)),
            exclusive=max_occurs == 1,
        )
        return [slot]


def _optional_together(slots: list[Slot]) -> list[Slot]:
    """The slots of an optional sequence, where each is needed only once any of them is filled."""
    names = tuple(name for slot in slots for name in slot.names)
    return [replace(slot, needed_by=slot.needed_by or names) for slot in slots]


def _min_occurs(particle: Element) -> int:
    return int(particle.get("minOccurs", 1))


def _max_occurs(particle: Element) -> float:
    limit = particle.get("maxOccurs", "1")
    return inf if limit == "unbounded" else int(limit)
