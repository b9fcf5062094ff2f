"""Moves what has no place in a PMML version into an Extension, so that nothing is lost."""

from dataclasses import dataclass, field

from lxml import etree

from ...finding_codes.reading import MOVED_TO_EXTENSION
from ...finding_codes.writing import NOT_IN_VERSION
from ...findings import Finding
from ..schema.content_model import allows, elements
from ..schema.versions import WITH_SCHEMA
from ..xml_tree import Element, label_of, tag_of


@dataclass
class ExtensionKeeper:
    """Each `keep_` method changes the tree and returns the finding that reports it."""

    version: str
    last_added: dict[Element, Element] = field(default_factory=dict)
    """For each element, the Extension that it got last. The next goes behind it, to keep their order."""

    def keep_text(self, element: Element, text: str, reason: str) -> Finding:
        """The caller has taken `text` out of the element."""
        self._add_extension(element, "text()").text = text
        return MOVED_TO_EXTENSION.finding(f"{reason}; kept it in an Extension")

    def keep_attribute(self, element: Element, attribute: str) -> Finding:
        value = element.attrib.pop(attribute)
        self._add_extension(element, attribute).set("value", value)
        reason = f'{label_of(element)} cannot have {attribute}="{value}" in PMML {self.version}'
        return _finding(f"{reason}; kept it in an Extension", tag_of(element), attribute)

    def keep_child(self, parent: Element, child: Element, reason: str) -> Finding:
        extension = self._add_extension(parent, tag_of(child))
        if elements(self.version)[tag_of(parent)].has_text:
            _leave_tail_behind(parent, child)
        child.tail = None
        extension.append(child)
        return _finding(f"{reason}; kept the {label_of(child)} in an Extension", tag_of(child))

    def _add_extension(self, element: Element, name: str) -> Element:
        """A new Extension in the nearest element that can have one, named for the path from there."""
        holder = element
        while "Extension" not in elements(self.version)[tag_of(holder)].children:
            name = f"{label_of(holder)}/{name}"
            holder = next(holder.iterancestors())
        extension = etree.Element("Extension", extender="pmml-assoc", name=name)
        self._insert(holder, extension)
        return extension

    def _insert(self, holder: Element, extension: Element) -> None:
        declared = elements(self.version)[tag_of(holder)]
        others = (child for child in holder.iterchildren("*") if child.tag != "Extension")
        if holder in self.last_added:
            self.last_added[holder].addnext(extension)
        elif declared.children[0] == "Extension" and (first_other := next(others, None)) is not None:
            first_other.addprevious(extension)
        else:
            holder.append(extension)
        self.last_added[holder] = extension
        if not declared.has_text and not (holder.text or "").strip():
            extension.tail = holder.text  # the indentation


def _finding(message: str, tag: str, attribute: str | None = None) -> Finding:
    """Consumers skip Extensions, so moving something that has a meaning in some version earns a warning."""
    has_meaning = any(allows(version, tag, attribute) for version in reversed(WITH_SCHEMA))
    return (NOT_IN_VERSION if has_meaning else MOVED_TO_EXTENSION).finding(message)


def _leave_tail_behind(parent: Element, child: Element) -> None:
    """lxml moves the text after an element along with it, but that text is the parent's."""
    if not child.tail:
        return
    previous = child.getprevious()
    if previous is None:
        parent.text = (parent.text or "") + child.tail
    else:
        previous.tail = (previous.tail or "") + child.tail
