"""A document's Header, from its skeleton and back into it. Writing touches only what differs."""

from collections.abc import Sequence

from lxml import etree

from ..model.header import Application, Header
from .xml_tree import Element, remove_children

_ATTRIBUTES = {"copyright": "copyright", "description": "description", "model_version": "modelVersion"}
_CHILDREN = ("Extension", "Application", "Annotation", "Timestamp")


def read_header(root: Element) -> Header:
    element = root.find("Header")
    if element is None:
        return Header(application=None)
    application = None
    if (producer := element.find("Application")) is not None:
        application = Application(producer.get("name", ""), producer.get("version"))
    return Header(
        **{field: element.get(attribute) for field, attribute in _ATTRIBUTES.items()},
        application=application,
        annotations=map(_text_of, element.iterfind("Annotation")),
        timestamp=next(map(_text_of, element.iterfind("Timestamp")), None),
    )


def _text_of(remark: Element) -> str:
    """The element's own text, without that of its Extensions."""
    return "".join([remark.text or "", *(child.tail or "" for child in remark)])


def write_header(root: Element, header: Header) -> None:
    stated = read_header(root)
    if header == stated:
        return
    element = root.find("Header")
    if element is None:
        element = etree.Element("Header")
        root.insert(0, element)
    for field, attribute in _ATTRIBUTES.items():
        _set(element, attribute, getattr(header, field))
    if header.application != stated.application:
        _write_application(element, header.application)
    _write_remarks(element, "Annotation", header.annotations)
    if header.timestamp != stated.timestamp:
        _write_remarks(element, "Timestamp", [] if header.timestamp is None else [header.timestamp])


def _set(element: Element, attribute: str, value: str | None) -> None:
    if value is None:
        element.attrib.pop(attribute, None)
    else:
        element.set(attribute, value)


def _write_application(header: Element, application: Application | None) -> None:
    remove_children(header, "Application")
    if application is not None:
        element = etree.Element("Application", name=application.name)
        _set(element, "version", application.version)
        _insert(header, element)


def _write_remarks(header: Element, tag: str, texts: Sequence[str]) -> None:
    """A remark that stays keeps its element, with any Extensions in it."""
    stated = header.findall(tag)
    if list(texts) == list(map(_text_of, stated)):
        return
    remove_children(header, tag)
    by_text: dict[str, list[Element]] = {}
    for element in stated:
        by_text.setdefault(_text_of(element), []).append(element)
    for text in texts:
        if by_text.get(text):
            element = by_text[text].pop(0)
        else:
            element = etree.Element(tag)
            element.text = text or None  # written as it would be after reading
        _insert(header, element)


def _insert(header: Element, child: Element) -> None:
    """Put a child before the first one that must follow it, or else at the end."""
    later_tags = _CHILDREN[_CHILDREN.index(str(child.tag)) + 1 :]
    following = next((other for other in header if other.tag in later_tags), None)
    if following is None:
        header.append(child)
    else:
        following.addprevious(child)
