"""Make a document's skeleton fit the schema of a version. What has no place there is kept in an Extension."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from ...finding_codes import schema as schema_codes
from ...finding_codes.reading import COUNT_CORRECTED, ORDER_CORRECTED
from ...finding_codes.writing import ATTRIBUTE_ADDED, ELEMENT_ADDED, NOT_IN_VERSION, VALUE_RESPELT
from ...findings import Finding
from ..schema import violations
from ..schema.check import is_valid
from ..schema.child_order import arrange
from ..schema.content_model import ANY, ElementDeclaration, elements, other_models
from ..schema.violations import Violation
from ..xml_tree import Element, child_elements, label_of, tag_of
from .attribute_repairs import NEAREST_OLDER, evident_value, valid_equivalent
from .extensions import ExtensionKeeper

# Without these there is no model left to write. They are never moved to an Extension: if they cannot be
# repaired, the final validation refuses the document.
_ESSENTIAL = ("PMML", "AssociationModel", "DataDictionary", "MiningSchema")


def repair(root: Element, version: str) -> list[Finding]:
    """Repairs, in place, a tree with no PMML namespace on its tags. There is a finding for each change."""
    changes = list(_add_header(root))
    if not is_valid(lambda: io.BytesIO(etree.tostring(root)), version, namespace=""):
        repairer = _Repairer(version, ExtensionKeeper(version))
        repairer.repair(root)
        changes += repairer.changes
    changes += _correct_field_counts(root)
    for model in root.iterchildren(*other_models(version)):
        message = f"kept the {label_of(model)} as it was, without checking it"
        changes.append(schema_codes.UNCHECKED_MODEL.with_hint(None).finding(message))
    return changes


def _add_header(root: Element) -> Iterator[Finding]:
    if root.find("Header") is None:
        header = etree.Element("Header")
        root.insert(0, header)
        if not (root.text or "").strip():
            header.tail = root.text  # the indentation
        yield ELEMENT_ADDED.finding("added an empty Header")


def _correct_field_counts(root: Element) -> Iterator[Finding]:
    for dictionary in root.iterfind("DataDictionary"):
        declared = dictionary.get("numberOfFields")
        count = len(dictionary.findall("DataField"))
        if declared is not None and float(declared) != count:
            dictionary.set("numberOfFields", str(count))
            yield COUNT_CORRECTED.finding(
                f"DataDictionary: changed numberOfFields from {declared} to {count}"
            )


@dataclass
class _Repairer:
    """The methods that return a Violation return the one that they could not repair, if there is one."""

    version: str
    keeper: ExtensionKeeper
    changes: list[Finding] = field(default_factory=list)

    def repair(self, element: Element) -> Violation | None:
        if self._declaration(element).unchecked:
            return None
        left = self._repair_attributes(element) or self._repair_content(element)
        return None if element.tag in _ESSENTIAL else left

    def _declaration(self, element: Element) -> ElementDeclaration:
        return elements(self.version)[tag_of(element)]

    def _attribute_violations(self, element: Element) -> Iterator[Violation]:
        return violations.of_attributes(tag_of(element), dict(element.attrib), self.version)

    def _repair_attributes(self, element: Element) -> Violation | None:
        for violation in self._attribute_violations(element):
            if violation.is_a(schema_codes.UNKNOWN_ATTRIBUTE, schema_codes.X_ATTRIBUTE):
                self.changes.append(self.keeper.keep_attribute(element, violation.subject))
            elif violation.subject in element.attrib and (left := self._repair_value(element, violation)):
                return left
        for violation in self._attribute_violations(element):
            if violation.is_a(schema_codes.MISSING_ATTRIBUTE):
                self._add_attribute_if_evident(element, violation.subject)
        if element.tag in _ESSENTIAL:  # its content is repaired whatever is left
            return None
        return next(self._attribute_violations(element), None)

    def _repair_value(self, element: Element, violation: Violation) -> Violation | None:
        """Returns the violation only if it dooms the whole element at once."""
        attribute = violation.subject
        is_required = self._declaration(element).attributes[attribute].required
        if equivalent := valid_equivalent(element, attribute, self.version):
            self._rewrite_attribute(element, attribute, equivalent)
        elif element.tag == "OutputField" and attribute not in ("dataType", "optype"):
            return violation  # with the attribute's default, the field would return something else
        elif not is_required or evident_value(element, attribute) is not None:
            self.changes.append(self.keeper.keep_attribute(element, attribute))
        return None

    def _rewrite_attribute(self, element: Element, attribute: str, equivalent: dict[str, str]) -> None:
        old_value = element.attrib[attribute]
        element.attrib.update(equivalent)
        new = " ".join(f'{name}="{value}"' for name, value in equivalent.items())
        message = f'{label_of(element)}: wrote {attribute}="{old_value}" as {new}'
        if (attribute, old_value) in NEAREST_OLDER:
            self.changes.append(NOT_IN_VERSION.finding(f"{message}, the nearest in PMML {self.version}"))
        else:
            self.changes.append(VALUE_RESPELT.finding(message))

    def _add_attribute_if_evident(self, element: Element, attribute: str) -> None:
        value = evident_value(element, attribute)
        if value is not None:
            self.changes.append(ATTRIBUTE_ADDED.finding(f'{label_of(element)}: added {attribute}="{value}"'))
            element.set(attribute, value)

    def _repair_content(self, element: Element) -> Violation | None:
        self._unwrap_constant_value(element)
        self._remove_stray_text(element)
        self._repair_each_child(element)
        for violation, children in self._child_violations(element):
            if violation.is_a(schema_codes.UNKNOWN_ELEMENT, schema_codes.SURPLUS_ELEMENT):
                for child in children:
                    self.changes.append(self.keeper.keep_child(element, child, violation.message))
        left = None
        for violation, _ in self._child_violations(element):
            if violation.is_a(schema_codes.ELEMENT_ORDER):
                message = f"{label_of(element)}: moved {violation.subject} to its place"
                self.changes.append(ORDER_CORRECTED.finding(message))
                self._sort_children(element)
            else:
                left = violation
        return left

    def _unwrap_constant_value(self, element: Element) -> None:
        """`<Constant><Value value="1"/></Constant>` becomes `<Constant>1</Constant>`."""
        if element.tag == "Constant" and [child.tag for child in element] == ["Value"]:
            element.text = element[0].get("value")
            element.remove(element[0])
            self.changes.append(VALUE_RESPELT.finding(f'Constant: wrote its Value "{element.text}" as text'))

    def _remove_stray_text(self, element: Element) -> None:
        text = "".join([element.text or "", *(node.tail or "" for node in element)])
        violation = violations.of_text(tag_of(element), text, self.version)
        if violation is None:
            return
        element.text = None
        for node in element:
            node.tail = None
        if words := text.strip(violations.XML_SPACE):
            self.changes.append(self.keeper.keep_text(element, words, violation.message))

    def _repair_each_child(self, element: Element) -> None:
        allowed = self._declaration(element).children
        if ANY in allowed:  # the content is free, and none of our business
            return
        for child in child_elements(element):
            if child.tag in allowed and (left := self.repair(child)):
                self.changes.append(self.keeper.keep_child(element, child, left.message))

    def _child_violations(self, element: Element) -> list[tuple[Violation, list[Element]]]:
        children = child_elements(element)
        found = violations.of_children(tag_of(element), list(map(tag_of, children)), self.version)
        return [(violation, [children[position] for position in positions]) for violation, positions in found]

    def _sort_children(self, element: Element) -> None:
        slots = self._declaration(element).slots
        children = child_elements(element)
        slot_numbers = arrange(slots, list(map(tag_of, children))).slot_numbers
        slot_of = {child: number or 0 for child, number in zip(children, slot_numbers, strict=True)}
        slot_below = len(slots)
        for node in reversed(element):  # a comment goes with the element below it
            slot_below = slot_of.setdefault(node, slot_below)
        indents = [node.tail for node in element]
        element[:] = sorted(element, key=slot_of.__getitem__)
        for node, indent in zip(element, indents, strict=True):
            node.tail = indent
