"""Finds every violation of the schema in a document, where libxml2 stops at a parent's first bad child.

For speed, the elements at one address are checked as a group, and each distinct combination of attributes or
children is judged once. To bound memory, a model's children are checked and dropped while the file is read.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import Any, NamedTuple, TypeVar

from lxml import etree

from ..reading.line_numbers import Address
from ..reading.xml_source import SAFE, XmlSource
from ..xml_tree import Element
from . import violations
from .content_model import ANY, elements
from .violations import Violation

Key = TypeVar("Key", bound=Hashable)
ElementPosition = tuple[Address, int]
"""An address, and a number among the elements that have it."""
ROOT_POSITION: ElementPosition = ((), 0)
PlacedViolation = tuple[Violation, ElementPosition]


def find_violations(source: XmlSource, version: str, uri: str | None) -> list[PlacedViolation]:
    """The document must be well formed. `uri` is the namespace that its PMML elements are in."""
    finder = _ViolationFinder(version, uri or "")
    parser = etree.XMLPullParser(
        events=("start",), tag="{*}AssociationModel", remove_comments=True, remove_pis=True, **SAFE
    )
    models: list[Element] = []
    for chunk in source.chunks():
        parser.feed(chunk)
        models += [model for _, model in parser.read_events() if len(list(model.iterancestors())) == 1]
        if models and finder.name_of(models[-1].tag) == "AssociationModel":
            address, _ = child_position((), "AssociationModel", len(models) - 1)
            finder.check_and_drop_complete_children(models[-1], address)
    finder.check(_ElementGroup("PMML", (), [parser.close()], [0]))
    return finder.found


def child_position(parent: Address, tag: str, number: int) -> ElementPosition:
    """`number` counts the children with this tag, over all the elements at the parent's address."""
    local_name = tag.rpartition("}")[2]
    if parent:
        return (*parent, local_name), number
    return (f"{local_name}[{number}]",), 0  # each child of the root has an address of its own


class _ElementGroup(NamedTuple):
    """Elements that share a name and an address."""

    name: str
    address: Address
    members: list[Element]
    numbers: Sequence[int]
    """Each member's number among all the elements at that address."""


@dataclass
class _CheckedChildren:
    """What the check of their parents still needs of children that have been checked themselves."""

    names: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    tails: set[str | None] = field(default_factory=set)
    """The distinct texts that follow them."""


@dataclass
class _ViolationFinder:
    version: str
    uri: str
    found: list[PlacedViolation] = field(default_factory=list)
    counters: defaultdict[ElementPosition, Iterator[int]] = field(default_factory=lambda: defaultdict(count))
    dropped: dict[Address, _CheckedChildren] = field(default_factory=dict)

    def name_of(self, tag: object) -> str:
        """The local name of a PMML element. Any other keeps its namespace, in braces."""
        uri, _, local_name = str(tag).rpartition("}")
        uri = uri.removeprefix("{")
        return local_name if uri == self.uri else f"{{{uri}}}{local_name}"

    def check_and_drop_complete_children(self, model: Element, address: Address) -> None:
        """The parser may still be adding to the last child, so that one stays."""
        checked = self.dropped.setdefault(address, _CheckedChildren())
        self._check_children("AssociationModel", address, model[:-1], checked)
        del model[:-1]

    def check(self, group: _ElementGroup) -> None:
        if elements(self.version)[group.name].unchecked:
            return
        checked = self.dropped.pop(group.address, _CheckedChildren())
        child_counts = [len(element) for element in group.members]
        child_counts[0] += len(checked.names)
        dropped_text = "".join(sorted(filter(None, checked.tails)))
        children = [child for element in group.members for child in element] if any(child_counts) else []

        self._check_children(group.name, group.address, children, checked)
        self._check_attributes(group)
        self._check_text(group, checked.tails, dropped_text)
        self._check_child_sequences(group, checked, child_counts)

    def _report(self, violation: Violation, group: _ElementGroup, rows: Iterable[int]) -> None:
        self.found += [(violation, (group.address, group.numbers[row])) for row in rows]

    def _check_attributes(self, group: _ElementGroup) -> None:
        rows_by_names = _rows_by_key([tuple(element.keys()) for element in group.members])
        for names, rows in rows_by_names.items():
            for violation in violations.of_attribute_names(group.name, names, self.version):
                self._report(violation, group, rows)
        in_use = set().union(*rows_by_names)
        for name, declared in elements(self.version)[group.name].attributes.items():
            if declared.is_typed and name in in_use:
                self._check_values(group, name)

    def _check_values(self, group: _ElementGroup, attribute: str) -> None:
        declared = elements(self.version)[group.name].attributes[attribute]
        values = [element.get(attribute) for element in group.members]
        invalid = {value for value in set(values) if value is not None and not declared.takes(value)}
        if not invalid:
            return
        for value, rows in _rows_by_key(values).items():
            if value in invalid:
                self._report(violations.of_bad_value(group.name, attribute, value, self.version), group, rows)

    def _check_text(self, group: _ElementGroup, tails: set[str | None], dropped_text: str) -> None:
        distinct_texts = tails | {element.text for element in group.members}
        if not any(violations.of_text(group.name, text, self.version) for text in distinct_texts if text):
            return
        for row, element in enumerate(group.members):
            text = dropped_text + "".join(element.xpath("text()"))
            if violation := violations.of_text(group.name, text, self.version):
                self._report(violation, group, [row])

    def _check_child_sequences(
        self, group: _ElementGroup, checked: _CheckedChildren, child_counts: list[int]
    ) -> None:
        """Whether each member has the right children, in the right order."""
        starts = [0, *accumulate(child_counts)]
        names = tuple(checked.names)
        sequences = [names[start:end] for start, end in pairwise(starts)]
        for sequence, rows in _rows_by_key(sequences).items():
            for violation, positions in violations.of_children(group.name, sequence, self.version):
                if not positions:  # a child is missing, so the parent is at fault
                    self._report(violation, group, rows)
                for child in (starts[row] + position for row in rows for position in positions):
                    at = child_position(group.address, names[child], checked.numbers[child])
                    self.found.append((violation, at))

    def _check_children(
        self, parent: str, address: Address, children: list[Element], checked: _CheckedChildren
    ) -> None:
        """Check each child that the parent may hold, and add all the children to `checked`."""
        tags: list[Any] = [child.tag for child in children]
        names = {tag: self.name_of(tag) for tag in set(tags)}
        counters = {tag: self.counters[child_position(address, name, 0)] for tag, name in names.items()}
        numbers = [next(counters[tag]) for tag in tags]
        checked.names += map(names.__getitem__, tags)
        checked.numbers += numbers
        checked.tails.update([child.tail for child in children])

        allowed = set(elements(self.version)[parent].children) - {ANY}
        for tag, rows in _rows_by_key(tags).items():
            if names[tag] in allowed:
                members = [children[row] for row in rows]
                for group in _groups(address, names[tag], members, [numbers[row] for row in rows]):
                    self.check(group)


def _groups(parent: Address, name: str, members: list[Element], numbers: list[int]) -> list[_ElementGroup]:
    """Children of one name as one group, except that each child of the root is a group of its own."""
    if parent:
        return [_ElementGroup(name, (*parent, name), members, numbers)]
    addresses = [child_position(parent, name, number)[0] for number in numbers]
    return [
        _ElementGroup(name, address, [member], [0])
        for address, member in zip(addresses, members, strict=True)
    ]


def _rows_by_key(keys: list[Key]) -> dict[Key, Sequence[int]]:
    """For each distinct key, the indexes at which it occurs."""
    if keys and keys.count(keys[0]) == len(keys):  # the usual case, and much quicker
        return {keys[0]: range(len(keys))}
    rows: defaultdict[Key, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    return dict(rows)
