"""Extensions as names and values.

An Extension can hold any XML, so a model and its parts keep theirs as XML text. This is the one place in the
model that looks into that text.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING

from lxml import etree

from ..errors import ModelError
from .arguments import as_text

if TYPE_CHECKING:
    from .association_model import AssociationModel
    from .elements import AssociationRule, Item, ItemSet

Extensions = str | Mapping[str, str | float]
"""The XML of Extension elements, or a value for each name."""
_NAMESPACE = re.compile(r"^\{http://www\.dmg\.org/PMML-\d_\d\}")


def as_extensions(extensions: Extensions | None) -> str | None:
    """XML as it is, and names and values as XML.

    >>> as_extensions({"owner": "R&D"})
    '<Extension name="owner" value="R&amp;D"/>'
    """
    if extensions is None or isinstance(extensions, str):
        return extensions or None
    if not isinstance(extensions, Mapping):
        raise ModelError(f"extensions must be a dict of names and values, or XML text, not {extensions!r}")
    return "".join(_as_xml(name, value) for name, value in extensions.items()) or None


def extension_values(owner: AssociationModel | AssociationRule | ItemSet | Item) -> dict[str, str]:
    """The name and value of each Extension that has both. Of several with one name, the last counts.

    Args:
        owner: A model, a rule, an itemset or an item.

    >>> from pmml_assoc import Item
    >>> extension_values(Item("tea", extensions={"aisle": 7}))
    {'aisle': '7'}
    """
    return {
        element.attrib["name"]: element.attrib["value"]
        for element in extension_elements(owner.extensions)
        if "name" in element.attrib and "value" in element.attrib
    }


def extension_value(model: AssociationModel, name: str) -> str | None:
    """The value of the model's Extension of this name, if it has one."""
    return extension_values(model).get(name)


def with_extension(model: AssociationModel, name: str, value: str | None) -> AssociationModel:
    """The model with this value in its one Extension of this name or, for None, with no such Extension."""
    others = [element for element in extension_elements(model.extensions) if element.get("name") != name]
    added = "" if value is None else _as_xml(name, value)
    return replace(model, extensions="".join(map(xml_of, others)) + added)


def extension_elements(xml: str | None) -> list[etree._Element]:
    """The Extension elements in this text. Anything else in it is refused, as it could change the model."""
    if not xml:
        return []
    parser: etree.XMLParser = etree.XMLParser(resolve_entities=False)
    try:
        holder = etree.fromstring(f"<extensions>{xml}</extensions>", parser)
    except (etree.XMLSyntaxError, UnicodeError) as error:
        raise ModelError(f"the extensions are not well-formed XML: {error}") from None
    elements = list(holder.iterchildren("*"))
    for element in elements:
        if _NAMESPACE.sub("", str(element.tag)) != "Extension":
            raise ModelError(f"extensions can only be Extension elements, not {element.tag!s}")
    if text := "".join([holder.text or "", *(node.tail or "" for node in holder)]).strip():
        raise ModelError(f"extensions must be Extension elements or a dict, not the text {text!r}")
    return elements


def xml_of(element: etree._Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)


def _as_xml(name: object, value: object) -> str:
    name = as_text("an extension's name", name)
    if isinstance(value, bool):
        text = "true" if value else "false"
    else:
        text = str(value) if isinstance(value, Real) else as_text(f"the extension {name!r}", value)
    try:
        return xml_of(etree.Element("Extension", name=name, value=text))
    except ValueError:
        raise ModelError(f"the extension {name!r} holds a character that XML cannot hold") from None
