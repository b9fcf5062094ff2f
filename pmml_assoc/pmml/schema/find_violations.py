"""Finds every breach of the schema in a document, where libxml2 would stop at a parent's first bad child.

Elements of one address are inspected together and each distinct shape once, a chunk of the file at a time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import Any, TypeVar

from lxml import etree

from ..reading.line_numbers import Address
from ..reading.xml_source import SAFE, XmlInput
from . import violations
from .versions import ANY, elements
from .violations import Violation

Element = etree._Element
Shape = TypeVar("Shape", bound=Hashable)
Spot = tuple[Address, int]
"""An address, and a number among the elements that have it."""
Fault = tuple[Violation, Spot]


def inspect(source: XmlInput, version: str, uri: str | None) -> list[Fault]:
    """The document must be well formed. `uri` is the namespace that its PMML elements are in."""
    inspection = _Inspection(version, uri or "")
    parser = etree.XMLPullParser(
        events=("start",), tag="{*}AssociationModel", remove_comments=True, remove_pis=True, **SAFE
    )
    models: list[Element] = []
    for chunk in source.chunks():
        parser.feed(chunk)
        models += [model for _, model in parser.read_events() if len(list(model.iterancestors())) == 1]
        if models and inspection.name(models[-1].tag) == "AssociationModel":
            inspection.consume(models[-1], spot((), "AssociationModel", len(models) - 1)[0])
    inspection.inspect("PMML", (), [parser.close()], [0])
    return inspection.found


def spot(parent: Address, name: str, number: int) -> Spot:
    local = name.rpartition("}")[2]
    return ((*parent, local), number) if parent else ((f"{local}[{number}]",), 0)


@dataclass
class _Children:
    """What is still needed of some children once they have been inspected."""

    names: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    tails: set[str | None] = field(default_factory=set)


class _Inspection:
    def __init__(self, version: str, uri: str) -> None:
        self.version, self.uri = version, uri
        self.found: list[Fault] = []
        self.counters: defaultdict[Spot, Iterator[int]] = defaultdict(count)
        self.consumed: defaultdict[Address, _Children] = defaultdict(_Children)

    def name(self, tag: object) -> str:
        """An element of another namespace keeps its braces."""
        uri, _, local = str(tag).rpartition("}")
        return local if uri[1:] == self.uri else f"{{{uri[1:]}}}{local}"

    def consume(self, model: Element, address: Address) -> None:
        """Inspect and drop the children that are complete, which is all but the last."""
        self._descend("AssociationModel", address, model[:-1], self.consumed[address])
        del model[:-1]

    def inspect(self, name: str, address: Address, group: list[Element], numbers: Sequence[int]) -> None:
        if not elements(self.version)[name].unchecked:
            for breach, rows in (*self._attributes(name, group), *self._content(name, address, group)):
                self.found += [(breach, (address, numbers[row])) for row in rows]

    def _attributes(self, name: str, group: list[Element]) -> Iterator[tuple[Violation, Iterable[int]]]:
        shapes = _rows_of([tuple(element.keys()) for element in group])
        for keys, rows in shapes.items():
            yield from ((breach, rows) for breach in violations.of_attribute_names(name, keys, self.version))
        for key, declared in elements(self.version)[name].attributes.items():
            if declared.is_typed and any(key in keys for keys in shapes):
                values = [element.get(key) for element in group]
                wrong = {value for value in set(values) if value is not None and not declared.takes(value)}
                for value, rows in _rows_of(values).items() if wrong else ():
                    if value in wrong:
                        yield violations.of_bad_value(name, key, value, self.version), rows

    def _content(
        self, name: str, address: Address, group: list[Element]
    ) -> Iterator[tuple[Violation, Iterable[int]]]:
        children, sizes = self.consumed.pop(address, _Children()), list(map(len, group))
        sizes[0] += len(children.names)
        earlier_text = sorted(filter(None, children.tails))
        inner = [child for element in group for child in element] if any(sizes) else []
        self._descend(name, address, inner, children)

        texts = children.tails | {element.text for element in group}
        if any(any(violations.of_text(name, text, self.version)) for text in texts if text):
            for row, element in enumerate(group):
                text = "".join([*earlier_text, *element.xpath("text()")])
                yield from ((breach, [row]) for breach in violations.of_text(name, text, self.version))

        starts, names = [0, *accumulate(sizes)], tuple(children.names)
        for family, rows in _rows_of([names[start:end] for start, end in pairwise(starts)]).items():
            for breach, positions in violations.of_children(name, family, self.version):
                if not positions:
                    yield breach, rows
                faulty = (starts[row] + position for row in rows for position in positions)
                self.found += [(breach, spot(address, names[n], children.numbers[n])) for n in faulty]

    def _descend(self, parent: str, address: Address, children: list[Element], record: _Children) -> None:
        tags: list[Any] = [child.tag for child in children]
        names = {tag: self.name(tag) for tag in set(tags)}
        counters = {tag: self.counters[spot(address, name, 0)] for tag, name in names.items()}
        numbers = [next(counters[tag]) for tag in tags]
        record.names += map(names.__getitem__, tags)
        record.numbers += numbers
        record.tails.update([child.tail for child in children])
        allowed = set(elements(self.version)[parent].children) - {ANY}
        for tag, rows in _rows_of(tags).items():
            if (name := names[tag]) not in allowed:
                continue
            if address:
                self.inspect(name, (*address, name), [children[n] for n in rows], [numbers[n] for n in rows])
            else:  # each child of the root has an address of its own
                for row in rows:
                    self.inspect(name, spot(address, name, numbers[row])[0], [children[row]], [0])


def _rows_of(shapes: list[Shape]) -> dict[Shape, Sequence[int]]:
    if shapes and shapes.count(shapes[0]) == len(shapes):
        return {shapes[0]: range(len(shapes))}
    rows: defaultdict[Shape, list[int]] = defaultdict(list)
    for row, shape in enumerate(shapes):
        rows[shape].append(row)
    return dict(rows)
