"""How a model's elements are spelt: what XML gives no meaning to, and some consumers do."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from lxml import etree

from .reading.attribute_columns import BULK
from .reading.document import Document
from .reading.xml_source import SAFE


@dataclass
class Spelling:
    """Of the document's first association model. Elements are numbered from 0 among their kind."""

    attributes: dict[str, dict[tuple[str, ...], int]] = field(default_factory=lambda: defaultdict(dict))
    """For each tag, every sequence of attribute names, with the first element that has it."""
    cluttered: dict[int, None] = field(default_factory=dict)
    """The Itemsets that hold anything but ItemRefs."""


def spelling_of(document: Document) -> Spelling:
    target = _Target()
    parser = etree.XMLParser(target=target, **SAFE)  # type: ignore[call-overload]
    for chunk in document.lines.source.chunks():
        parser.feed(chunk)
    return target.close()


class _Target:
    def __init__(self) -> None:
        self.found, self.path, self.seen = Spelling(), list[str](), Counter[str]()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        if tag != "ItemRef":
            self.comment(tag)
        if len(self.path) == 1:
            self.seen[tag] += 1
        elif tag in BULK and self._within():
            self.found.attributes[tag].setdefault(tuple(attributes), self.seen[tag])
            self.seen[tag] += 1
        self.path.append(tag)

    def comment(self, text: str) -> None:
        if self._within("Itemset"):
            self.found.cluttered[self.seen["Itemset"] - 1] = None

    def _within(self, *tags: str) -> bool:
        return self.path[1:] == ["AssociationModel", *tags] and self.seen["AssociationModel"] == 1

    def end(self, tag: str) -> None:
        self.path.pop()

    def close(self) -> Spelling:
        return self.found
