"""The line on which an element starts.

libxml2 keeps lines in 16 bits and guesses past 65,535, so expat finds them in a pass of its own. That pass
runs only when a finding is looked at, and a sound file never pays for it.
"""

from __future__ import annotations

import io
from array import array
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from xml.parsers import expat

from lxml import etree

from ...findings import Place
from .xml_source import CHUNK, XmlInput

Address = tuple[str, ...]
"""The local names from below the root down to an element. Children of the root carry their
0-based number among namesakes: ("AssociationModel[0]", "Itemset", "ItemRef")."""


class Lines:
    def __init__(self, source: XmlInput, encoding: str | None) -> None:
        self.source, self.encoding = source, encoding
        self._stamp = self._modified()
        self._numbers: dict[etree._Element, int] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_numbers": {}}  # elements cannot be pickled

    def _modified(self) -> int | None:
        content = self.source.input.content
        return content.stat().st_mtime_ns if isinstance(content, Path) and content.exists() else None

    @cached_property
    def _by_address(self) -> dict[Address, array[int]]:
        found: dict[Address, array[int]] = defaultdict(lambda: array("q"))
        seen: dict[str, int] = defaultdict(int)
        path: list[Address] = []
        skipped = self.source.skipped.count(b"\n")

        def start(name: str, attributes: object) -> None:
            name = name.rpartition(":")[2]
            if len(path) == 1:
                seen[name] += 1
                name = f"{name}[{seen[name] - 1}]"
            path.append((*path[-1], name) if path else ())
            found[path[-1]].append(parser.CurrentLineNumber + skipped)

        parser = expat.ParserCreate()
        parser.ordered_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = start, lambda name: path.pop()
        if self._modified() == self._stamp:  # lines of a file that has since changed would mislead
            with suppress(OSError, LookupError, UnicodeError, expat.ExpatError), self.source.open() as stream:
                text = io.TextIOWrapper(stream, self.encoding or "utf-8", errors="replace")
                while chunk := text.read(CHUNK):
                    parser.Parse(chunk)
                parser.Parse("", True)
        return dict(found)

    def at(self, address: Address, number: int | None = 0) -> Place:
        """The place of the n-th element, from 0, that has this address."""
        lines = self._by_address.get(address, ()) if number is not None else ()
        return self.source.input.name, lines[number] if number is not None and number < len(lines) else None

    def of(self, element: etree._Element) -> Place:
        """The place of an element of the document's skeleton."""
        chain = [element, *element.iterancestors()][-2::-1]
        if not chain:
            return self.at(())
        names = [etree.QName(step).localname for step in chain[1:]]
        if element not in self._numbers:
            namesakes = chain[0].iterfind("/".join(["."] + ["{*}" + name for name in names]))
            self._numbers.update((namesake, number) for number, namesake in enumerate(namesakes))
        return self.at((first_step(chain[0]), *names), self._numbers[element])


def first_step(child_of_root: etree._Element) -> str:
    name = etree.QName(child_of_root).localname
    return f"{name}[{sum(1 for _ in child_of_root.itersiblings('{*}' + name, preceding=True))}]"


@dataclass(frozen=True)
class ModelLines:
    """Places within one association model."""

    lines: Lines
    step: str

    def __call__(self, tag: str | None, number: int | None) -> Place:
        return self.lines.at((self.step, *(tag.split("/") if tag else ())), number)
