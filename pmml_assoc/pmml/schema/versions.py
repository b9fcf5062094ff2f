"""Which PMML version has what. The facts are the marks in `schemas/`; this module only applies them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from math import inf
from pathlib import Path

from lxml import etree

VERSIONS = ("2.0", "2.1", "3.0", "3.1", "3.2", "4.0", "4.1", "4.2", "4.2.1", "4.3", "4.4", "4.4.1")
WITH_SCHEMA = VERSIONS[VERSIONS.index("3.0") :]
WRITABLE = VERSIONS[VERSIONS.index("3.2") :]
ANY = "*"  # stands for a child of any name

_XSD = "http://www.w3.org/2001/XMLSchema"
_XS = f"{{{_XSD}}}"
_MARK = "{urn:pmml-assoc:versions}"


def namespace(version: str) -> str:
    """
    >>> namespace("4.4.1")
    'http://www.dmg.org/PMML-4_4'
    """
    return "http://www.dmg.org/PMML-" + "_".join(version.split(".")[:2])


def version_of(uri: str | None) -> str | None:
    """The first version to use a namespace, which may be spelt with `https://`."""
    plain = re.sub("^https:", "http:", uri or "")
    return next((version for version in VERSIONS if namespace(version) == plain), None)


def allows(version: str, element: str, attribute: str | None = None, value: str | None = None) -> bool:
    """Whether a version has this element, this attribute of it, or takes this value there.

    >>> allows("4.2", "Item", "field"), allows("4.3", "Item", "field")
    (False, True)
    """
    declared = elements(version).get(element)
    if declared is None or attribute is None:
        return declared is not None
    return attribute in declared.attributes and (value is None or declared.attributes[attribute].takes(value))


def allows_exponents(version: str) -> bool:
    """Whether a probability may be written as `5e-04`."""
    return allows(version, "AssociationRule", "support", "5e-04")


def other_models(version: str) -> list[str]:
    """The kinds of model that may stand beside association models, and that our schemas do not look into."""
    return [name for name in elements(version)["PMML"].children if elements(version)[name].unchecked]


_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_DOUBLE = rf"{_DECIMAL}(?:[eE][+-]?[0-9]+)?|-?INF|NaN"
_TYPES = {
    name: (words, re.compile(rf"[ \t\r\n]*(?:{pattern})[ \t\r\n]*"))
    for name, words, pattern in [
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
class Attribute:
    type: str  # one of XML Schema's own
    required: bool
    choices: tuple[str, ...]

    def takes(self, value: str) -> bool:
        if self.choices:
            return value in self.choices
        return self.type == "string" or _TYPES[self.type][1].fullmatch(value) is not None

    @property
    def is_typed(self) -> bool:
        return bool(self.choices) or self.type != "string"

    @property
    def expected(self) -> str:
        return "one of " + ", ".join(self.choices) if self.choices else _TYPES[self.type][0]


@dataclass(frozen=True, slots=True)
class Slot:
    """One place in the order of an element's children, which any of `names` may fill."""

    names: tuple[str, ...]
    least: int
    most: float
    exclusive: bool = False  # the names cannot be mixed
    needed_by: tuple[str, ...] = ()  # if given, `least` holds only beside one of these siblings


@dataclass(frozen=True, slots=True)
class Element:
    attributes: Mapping[str, Attribute]
    slots: tuple[Slot, ...]
    has_text: bool
    unchecked: bool  # takes any attribute and any content

    @property
    def children(self) -> list[str]:
        """In order."""
        return [name for slot in self.slots for name in slot.names]


@cache
def elements(version: str) -> Mapping[str, Element]:
    """Every element that a version's documents can hold. Versions with no schema answer as 3.0 does."""
    schema = etree.fromstring(schema_text(version if version in WITH_SCHEMA else WITH_SCHEMA[0], ""))
    named = {definition.get("name", ""): definition for definition in schema}
    found: dict[str, Element] = {}

    def attributes(definition: etree._Element) -> Iterator[tuple[str, Attribute]]:
        for group in definition.iter(_XS + "attributeGroup"):
            if group is not definition:
                yield from attributes(named[group.attrib["ref"]])
        for attribute in definition.iter(_XS + "attribute"):
            base, choices = attribute.attrib["type"], list[str]()
            if base in named:
                restriction = named[base][0]
                base, choices = restriction.attrib["base"], [choice.attrib["value"] for choice in restriction]
            required = attribute.get("use") == "required"
            yield attribute.attrib["name"], Attribute(base.removeprefix("xs:"), required, tuple(choices))

    def slots(particle: etree._Element) -> list[Slot]:
        least, most = int(particle.get("minOccurs", 1)), _most(particle)
        if particle.tag == _XS + "group":
            particle = named[particle.attrib["ref"]][0]
        if particle.tag == _XS + "any":
            return [Slot((ANY,), least, most)]
        if particle.tag == _XS + "sequence":
            inner = [slot for part in particle for slot in slots(part)]
            together = () if least else tuple(name for slot in inner for name in slot.names)
            return [Slot(s.names, s.least, s.most, s.exclusive, s.needed_by or together) for s in inner]
        options = list(particle.iter(_XS + "element"))
        pending.extend(options)
        names = tuple(option.attrib["name"] for option in options)
        least = min(least, *(int(option.get("minOccurs", 1)) for option in options))
        return [Slot(names, least, max(most, *map(_most, options)), exclusive=most == 1)]

    pending = [named["PMML"]]
    for declaration in pending:
        if (name := declaration.attrib["name"]) not in found:
            definition = named[declaration.attrib["type"]]
            content = definition.iterchildren(_XS + "sequence", _XS + "group")
            found[name] = Element(
                dict(attributes(definition)),
                tuple(slot for particle in content for slot in slots(particle)),
                has_text=definition.get("mixed") == "true" or definition[0].tag == _XS + "simpleContent",
                unchecked=definition.get("name") == "Unchecked",
            )
    return found


def _most(particle: etree._Element) -> float:
    limit = particle.get("maxOccurs", "1")
    return inf if limit == "unbounded" else int(limit)


def schema_text(version: str, uri: str | None = None) -> bytes:
    """A stand-alone XSD for one version, in that version's namespace unless another, or "", is given."""
    uri = namespace(version) if uri is None else uri
    prefixes: dict[str | None, str] = {"xs": _XSD, None: uri} if uri else {"xs": _XSD}
    schema = etree.Element(_XS + "schema", nsmap=prefixes, elementFormDefault="qualified")
    if uri:
        schema.set("targetNamespace", uri)
    schema.extend(_definitions("pmml.xsd"))
    for marked in schema.xpath(".//*[@v:*]", namespaces={"v": _MARK.strip("{}")}):
        _specialise(marked, version)
    return etree.tostring(schema)


def schema_folder() -> Path:
    """`schemas/` lies within the package once it is installed, and beside it in a clone."""
    package = Path(__file__).parents[2]
    installed = package / "schemas"
    return installed if installed.is_dir() else package.parent / "schemas"


def _definitions(file: str) -> Iterator[etree._Element]:
    parser = etree.XMLParser(remove_comments=True, remove_blank_text=True)
    for definition in list(etree.fromstring(schema_folder().joinpath(file).read_bytes(), parser)):
        if definition.tag == _XS + "include":
            yield from _definitions(definition.attrib["schemaLocation"])
        else:
            yield definition


def _specialise(marked: etree._Element, version: str) -> None:
    def before(other: str) -> bool:
        return VERSIONS.index(version) < VERSIONS.index(other)

    for step in filter(None, marked.attrib.pop(_MARK + "before", "").split(";")):
        until, *settings = step.split()
        if before(until):
            marked.attrib.update(dict(setting.split("=") for setting in settings))
    if "tag" in marked.attrib:
        marked.tag = _XS + marked.attrib.pop("tag")
    too_early = before(marked.attrib.pop(_MARK + "since", version))
    skipped = version in marked.attrib.pop(_MARK + "except", "").split()
    withdrawn = marked.get("use") == "prohibited" or marked.get("maxOccurs") == "0"
    if (too_early or skipped or withdrawn) and (parent := marked.getparent()) is not None:
        parent.remove(marked)
