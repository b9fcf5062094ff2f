"""Sets XML attributes to values that a caller gave, and refuses a value that PMML does not have.

Left to the repairs, a caller's typing error would be moved to an Extension, and another model be written.
"""

from lxml import etree

from ..errors import ModelError
from .schema.content_model import elements
from .schema.versions import VERSIONS
from .xml_tree import Element, tag_of


def new_element(tag: str, **attributes: str | None) -> Element:
    element = etree.Element(tag)
    for name, value in attributes.items():
        set_attribute(element, name, value)
    return element


def set_attribute(element: Element, name: str, value: str | None, default: str | None = None) -> None:
    """None removes the attribute. An absent attribute stays absent if `value` is its `default`."""
    if value is None:
        element.attrib.pop(name, None)
    elif element.get(name, default) != value:
        declared = elements(VERSIONS[-1])[tag_of(element)].attributes[name]
        if not (isinstance(value, str) and declared.takes(value)):
            owner = f"{tag_of(element)} {element.get('name')!r}"
            raise ModelError(f"{owner} cannot have {name}={value!r}: it must be {declared.expected}")
        element.set(name, value)
