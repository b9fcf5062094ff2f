"""Details of a model's markup that mean nothing in XML, and that the reader of R's arules depends on."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from lxml import etree

from .reading.attribute_columns import BULK
from .reading.document import Document
from .reading.xml_source import SAFE


@dataclass
class Markup:
    """How the document's first association model is written. Elements are numbered from 0 within a tag."""

    attributes: dict[str, dict[tuple[str, ...], int]] = field(default_factory=lambda: defaultdict(dict))
    """For each tag, every sequence of attribute names, with the first element that has it."""
    cluttered: dict[int, None] = field(default_factory=dict)
    """The Itemsets that hold anything but ItemRefs, in order."""


def markup_of(document: Document) -> Markup:
    recorder = _MarkupRecorder()
    parser = etree.XMLParser(target=recorder, **SAFE)  # type: ignore[call-overload]
    for chunk in document.source.chunks():
        parser.feed(chunk)
    return recorder.markup


@dataclass
class _MarkupRecorder:
    """An lxml parser target: the parser calls `start`, `end`, `comment` and `close`."""

    markup: Markup = field(default_factory=Markup)
    open_tags: list[str] = field(default_factory=list)
    seen: Counter[str] = field(default_factory=Counter)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        if tag != "ItemRef":
            self._note_clutter()
        if len(self.open_tags) == 1:
            self.seen[tag] += 1
        elif tag in BULK and self._is_at("AssociationModel"):
            self.markup.attributes[tag].setdefault(tuple(attributes), self.seen[tag])
            self.seen[tag] += 1
        self.open_tags.append(tag)

    def end(self, tag: str) -> None:
        self.open_tags.pop()

    def comment(self, text: str) -> None:
        self._note_clutter()

    def close(self) -> None:
        pass

    def _note_clutter(self) -> None:
        if self._is_at("AssociationModel", "Itemset"):
            self.markup.cluttered[self.seen["Itemset"] - 1] = None

    def _is_at(self, *path: str) -> bool:
        """Whether the parser stands directly inside this path from the root, in the first model."""
        return tuple(self.open_tags[1:]) == path and self.seen["AssociationModel"] == 1
