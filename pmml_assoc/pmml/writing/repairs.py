"""Make a document fit the schema of a version. What has no place there is kept in an Extension."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from ...findings import Finding, Severity
from ..schema import violations
from ..schema.check import is_valid
from ..schema.versions import ANY, WITH_SCHEMA, allows, elements, other_models
from .attribute_repairs import NEAREST_OLDER, implied, respelt

Element = etree._Element

# Without these there is no model left to write, so their faults are for the final validation to refuse.
_ESSENTIAL = ("PMML", "AssociationModel", "DataDictionary", "MiningSchema")


def mend(root: Element, version: str) -> list[Finding]:
    """Mends, in place, a tree with no PMML namespace on its tags. There is a finding for each change."""
    mender = _Mender(version)
    if root.find("Header") is None:
        root.insert(0, header := etree.Element("Header"))
        header.tail = root.text if not (root.text or "").strip() else None
        mender.say("note", "element-added", "added an empty Header")
    if not is_valid(lambda: io.BytesIO(etree.tostring(root)), version, namespace=""):
        mender.mend(root)
    for dictionary in root.iterfind("DataDictionary"):
        mender.mend_field_count(dictionary)
    for model in root.iterchildren(*other_models(version)):
        mender.say("note", "unchecked-model", f"kept the {_label(model)} as it was, without checking it")
    return mender.findings


@dataclass
class _Mender:
    version: str
    findings: list[Finding] = field(default_factory=list)
    latest_extension: dict[Element, Element] = field(default_factory=dict)

    def say(self, severity: Severity, code: str, message: str) -> None:
        self.findings.append(Finding(severity, code, message))

    def mend(self, element: Element) -> str | None:
        """Returns why the element cannot be mended, if it cannot."""
        if elements(self.version)[_tag(element)].unchecked:
            return None
        fault = self.mend_attributes(element) or self.mend_children(element)
        return None if element.tag in _ESSENTIAL else fault

    def mend_attributes(self, element: Element) -> str | None:
        tag, label = _tag(element), _label(element)
        for breach in violations.of_attributes(tag, dict(element.attrib), self.version):
            key = breach.subject
            if breach.code in ("unknown-attribute", "x-attribute"):
                self.set_attribute_aside(element, key)
            elif key not in element.attrib:
                continue
            elif spelling := respelt(element, key, self.version):
                new = " ".join(f'{name}="{value}"' for name, value in spelling.items())
                message = f'{label}: wrote {key}="{element.get(key)}" as {new}'
                if (key, element.get(key)) in NEAREST_OLDER:
                    self.say("warning", "not-in-version", f"{message}, the nearest in PMML {self.version}")
                else:
                    self.say("note", "value-respelt", message)
                element.attrib.update(spelling)
            elif tag == "OutputField" and key not in ("dataType", "optype"):
                return breach.message  # left to its default, the field would return something else
            elif implied(element, key) is not None or not self.requires(tag, key):
                self.set_attribute_aside(element, key)
        for breach in violations.of_attributes(tag, dict(element.attrib), self.version):
            if breach.code == "missing-attribute" and (value := implied(element, breach.subject)) is not None:
                element.set(breach.subject, value)
                self.say("note", "attribute-added", f'{label}: added {breach.subject}="{value}"')
        left = violations.of_attributes(tag, dict(element.attrib), self.version)
        return None if tag in _ESSENTIAL else next((breach.message for breach in left), None)

    def requires(self, tag: str, key: str) -> bool:
        return elements(self.version)[tag].attributes[key].required

    def mend_children(self, element: Element) -> str | None:
        tag, declared = _tag(element), elements(self.version)[_tag(element)]
        if tag == "Constant" and [child.tag for child in element] == ["Value"]:
            element.text = element[0].get("value")
            element.remove(element[0])
            self.say("note", "value-respelt", f'Constant: wrote its Value "{element.text}" as text')
        self.mend_text(element)
        if ANY not in declared.children:
            for child in _children(element):
                if child.tag in declared.children and (fault := self.mend(child)):
                    self.set_aside(child, fault)
        for breach, faulty in list(self.child_breaches(element)):
            if breach.code in ("unknown-element", "surplus-element"):
                for child in faulty:
                    self.set_aside(child, breach.message)
        fault = None
        for breach, _ in list(self.child_breaches(element)):
            if breach.code == "element-order":
                self.say("note", "order-corrected", f"{_label(element)}: moved {breach.subject} to its place")
                self.sort(element)
            else:
                fault = breach.message
        return fault

    def child_breaches(self, element: Element) -> Iterator[tuple[violations.Violation, list[Element]]]:
        children = _children(element)
        for breach, positions in violations.of_children(
            _tag(element), list(map(_tag, children)), self.version
        ):
            yield breach, [children[position] for position in positions]

    def sort(self, element: Element) -> None:
        children = _children(element)
        places, _ = violations.arrange(elements(self.version)[_tag(element)].slots, list(map(_tag, children)))
        slot_of = dict(zip(children, places, strict=True))
        indents, place = [node.tail for node in element], len(elements(self.version)[_tag(element)].slots)
        order = {}
        for node in reversed(element):  # a comment goes with the element below it
            order[node] = place = slot_of.get(node, place) or 0
        element[:] = sorted(element, key=order.__getitem__)
        for node, indent in zip(element, indents, strict=True):
            node.tail = indent

    def mend_text(self, element: Element) -> None:
        text = "".join([element.text or "", *(node.tail or "" for node in element)])
        for breach in violations.of_text(_tag(element), text, self.version):
            element.text = None
            for node in element:
                node.tail = None
            if text := text.strip(violations.XML_SPACE):
                self.extend(element, "text()").text = text
                self.say_kept(breach.message, "it")

    def mend_field_count(self, dictionary: Element) -> None:
        declared, count = dictionary.get("numberOfFields"), len(dictionary.findall("DataField"))
        if declared is not None and float(declared) != count:
            dictionary.set("numberOfFields", str(count))
            self.say(
                "note",
                "count-corrected",
                f"DataDictionary: changed numberOfFields from {declared} to {count}",
            )

    def say_kept(self, reason: str, what: str, *name: str) -> None:
        """Consumers skip Extensions, so it is a warning if some version gives the name a meaning."""
        message = f"{reason}; kept {what} in an Extension"
        if name and any(allows(version, *name) for version in reversed(WITH_SCHEMA)):
            self.say("warning", "not-in-version", message)
        else:
            self.say("note", "moved-to-extension", message)

    def set_attribute_aside(self, element: Element, key: str) -> None:
        value = element.attrib.pop(key)
        self.extend(element, key).set("value", value)
        reason = f'{_label(element)} cannot have {key}="{value}" in PMML {self.version}'
        self.say_kept(reason, "it", _tag(element), key)

    def set_aside(self, child: Element, reason: str) -> None:
        parent = child.getparent()
        assert parent is not None
        extension = self.extend(parent, _tag(child))
        if elements(self.version)[_tag(parent)].has_text and child.tail:  # that text is the parent's
            if (previous := child.getprevious()) is None:
                parent.text = (parent.text or "") + child.tail
            else:
                previous.tail = (previous.tail or "") + child.tail
        child.tail = None
        extension.append(child)
        self.say_kept(reason, f"the {_label(child)}", _tag(child))

    def extend(self, element: Element, name: str) -> Element:
        """A new Extension in the nearest element that can have one, named for the path from there."""
        holder = element
        while "Extension" not in (declared := elements(self.version)[_tag(holder)]).children:
            parent = holder.getparent()
            assert parent is not None
            holder, name = parent, f"{_label(holder)}/{name}"
        extension = etree.Element("Extension", extender="pmml-assoc", name=name)
        others = (node for node in holder.iterchildren("*") if node.tag != "Extension")
        if holder in self.latest_extension:
            self.latest_extension[holder].addnext(extension)
        elif declared.children[0] == "Extension" and (first := next(others, None)) is not None:
            first.addprevious(extension)
        else:
            holder.append(extension)
        self.latest_extension[holder] = extension
        if not declared.has_text and not (holder.text or "").strip():
            extension.tail = holder.text
        return extension


def _children(element: Element) -> list[Element]:
    return list(element.iterchildren("*"))


def _tag(element: Element) -> str:
    return str(element.tag)


def _label(element: Element) -> str:
    name = element.get("name", element.get("modelName"))
    return f"{_tag(element)} {name!r}" if name else _tag(element)
