"""Small operations on an lxml tree whose tags carry no PMML namespace."""

from collections.abc import Collection

from lxml import etree

Element = etree._Element


def tag_of(element: Element) -> str:
    return str(element.tag)


def label_of(element: Element) -> str:
    """The element as a message names it, such as `DataField 'age'`."""
    name = element.get("name", element.get("modelName"))
    return f"{tag_of(element)} {name!r}" if name else tag_of(element)


def child_elements(element: Element) -> list[Element]:
    """The children, without comments and processing instructions."""
    return list(element.iterchildren("*"))


def find_or_add_child(parent: Element, tag: str, after: Collection[str] = ()) -> Element:
    """The child with this tag. A new one goes behind the tags of `after`, or behind leading Extensions."""
    child = parent.find(tag)
    if child is None:
        child = etree.Element(tag)
        parent.insert(_position_behind(parent, after), child)
    return child


def _position_behind(parent: Element, wanted: Collection[str]) -> int:
    tags = [tag_of(child) for child in parent]
    positions = [position for position, tag in enumerate(tags) if tag in wanted]
    if positions:
        return positions[-1] + 1
    return next((position for position, tag in enumerate(tags) if tag != "Extension"), len(tags))


def append_to_its_kind(parent: Element, child: Element) -> None:
    """Add a child behind the last one with the same tag, or else at the end."""
    last = next(parent.iterchildren(tag_of(child), reversed=True), None)
    if last is None:
        parent.append(child)
    else:
        last.addnext(child)


def remove_children(parent: Element, tag: str, keep_named: Collection[str] = ()) -> None:
    """Remove the children with this tag, except those whose `name` attribute is in `keep_named`."""
    for child in parent.findall(tag):
        if child.get("name", "") not in keep_named:
            parent.remove(child)
