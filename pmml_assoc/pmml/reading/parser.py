"""One pass over a document, in which each model's Items, Itemsets and rules leave the tree for columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import polars as pl
from lxml import etree

from ...measures import MEASURES
from ...precision import PrintedPrecision
from .attribute_columns import ATTRIBUTES, BULK, Crop
from .parallel_chunks import pieces
from .xml_source import SAFE, XmlInput

NUMBERS = {"weight", "numberOfItems", *MEASURES}
_BATCH = 1 << 15


def parse_numbers(texts: pl.Series) -> pl.Series:
    """Floats, with null for what is no finite number."""
    numbers = texts.cast(pl.Float64, strict=False)
    if numbers.null_count() > texts.null_count():
        numbers = texts.str.strip_chars().cast(pl.Float64, strict=False)
    return numbers if numbers.is_finite().all() else numbers.set(~numbers.is_finite().fill_null(True), None)


class Columns:
    """The attributes of one kind of element. Text is turned into numbers batch by batch, to bound memory."""

    def __init__(self, names: Iterable[str]) -> None:
        self.rows = 0
        self.digits = {name: PrintedPrecision() for name in names if name in MEASURES}
        self.unreadable: dict[str, pl.DataFrame] = {}
        """For each attribute, the `row` and `text` of values that are no finite number."""
        self.foreign: Counter[str] = Counter()
        """Attributes and children that PMML does not have here."""
        self._schema = {name: pl.Float64 if name in NUMBERS else pl.String for name in (*names, "extensions")}
        self._pending: list[pl.DataFrame] = []
        self._frames: list[pl.DataFrame] = []
        self._flushed = 0

    def add(self, texts: pl.DataFrame) -> None:
        self.rows += len(texts)
        self._pending.append(texts)
        if self.rows - self._flushed >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        if self._pending:
            texts = pl.concat(self._pending, how="diagonal")
            self._frames.append(pl.DataFrame([self._numbers(c) if c.name in NUMBERS else c for c in texts]))
        self._pending, self._flushed = [], self.rows

    def _numbers(self, texts: pl.Series) -> pl.Series:
        name, numbers = texts.name, parse_numbers(texts)
        if numbers.null_count() > texts.null_count():
            rows = (numbers.is_null() & texts.is_not_null()).arg_true()
            found = pl.DataFrame({"row": rows + self._flushed, "text": texts.gather(rows)})
            self.unreadable[name] = pl.concat([self.unreadable.get(name, found.clear()), found])
        if name in self.digits and not self.digits[name].full:
            self.digits[name] |= PrintedPrecision.of(numbers, texts)
        return numbers

    def finish(self) -> pl.DataFrame:
        self._flush()
        frames, self._frames = self._frames, []
        return pl.concat([pl.DataFrame(schema=self._schema), *frames], how="diagonal")


class ModelParser:
    """What has been taken from one AssociationModel element."""

    def __init__(self, element: etree._Element, uri: str | None) -> None:
        self.element, self.uri = element, uri
        self.columns = {kind: Columns(names) for kind, names in ATTRIBUTES.items()}
        self.sizes: list[int] = []
        """How many ItemRefs each Itemset has."""
        self.misplaced: dict[str, int] = {}
        """The first Item that follows an Itemset or a rule, and the first Itemset that follows a rule."""
        self.stray_text = ""
        """The first text in or between the elements, where PMML has none."""
        self._others = etree.Element("others")
        self._set_aside: list[dict[str, str]] = []

    def add(self, crop: Crop) -> None:
        for number, kind in enumerate(BULK):
            is_late = crop.counts[kind] and any(self.columns[other].rows for other in BULK[number + 1 :])
            if is_late or kind in crop.misplaced:
                first = self.columns[kind].rows + (0 if is_late else crop.misplaced[kind])
                self.misplaced.setdefault(kind, first)
        for kind, texts in crop.columns.items():
            self.columns[kind].add(texts)
        for (kind, name), count in crop.foreign.items():
            self.columns[kind].foreign[name] += count
        self.sizes += crop.sizes
        self._set_aside += crop.set_aside
        self.stray_text = self.stray_text or crop.stray_text

    def take_instead_of_head(self, crop: Crop) -> None:
        """Add a crop whose first element the tree has too, just before its last child."""
        del self.element[-2]
        if self.element.find("*") is not None:
            self.gather()
        del self.element[:-1]
        self.add(crop)

    def gather(self, *, last: bool = False) -> None:
        """Take every finished child. Unless this is the `last` call, the final one may still be growing."""
        growing = None if last else next(self.element.iterchildren(reversed=True), None)
        tag = growing.tag if growing is not None and isinstance(growing.tag, str) else None
        if growing is not None and tag:
            growing.tag = "growing"  # hides it from XPath at no cost per sibling
        self.add(crop := Crop(self.element, self.uri))
        if crop.others > bool(tag):
            bulk = {etree.QName(self.uri, kind).text for kind in BULK}
            children = self.element.iterchildren("*")
            self._others.extend(
                [child for child in children if child.tag not in bulk and child is not growing]
            )
        del self.element[: None if last else -1]
        if growing is not None and tag:
            growing.tag = tag
        if last:
            self.element.extend(list(self._others))
            for attributes in self._set_aside:
                etree.SubElement(self.element, etree.QName(self.uri, "Extension"), attributes)


def harvested(source: XmlInput, top: etree._Element) -> tuple[etree._Element, list[ModelParser]]:
    """What is left of the document whose root starts as `top`, and what was taken from each of its models."""
    uri, harvests, at_end = etree.QName(top).namespace, list[ModelParser](), False
    parser = etree.XMLPullParser(events=("start",), tag=f"{{{uri or ''}}}AssociationModel", **SAFE)

    def feed(xml: bytes) -> None:
        parser.feed(xml)
        if errors := parser.feed_error_log.filter_from_errors():  # such as an undeclared prefix
            raise etree.XMLSyntaxError(errors[0].message, errors[0].type, errors[0].line, 0)

    def gather() -> None:
        for _, element in parser.read_events():
            if len(list(element.iterancestors())) == 1:
                for finished in harvests[-1:]:
                    finished.gather(last=True)
                harvests.append(ModelParser(element, uri))
        for growing in harvests[-1:]:
            growing.gather(last=at_end)

    def children() -> int:
        return len(harvests[-1].element) if harvests and harvests[-1].element.nsmap == top.nsmap else 0

    try:
        for piece in pieces(source.chunks(), top):
            before = children()
            feed(piece.head)
            if piece.crop and children() > before:
                # In the place of the rest go a comment, which ends the head, and line ends, for messages.
                feed(b"<!---->" + b"\n" * piece.rest.count(b"\n"))
                harvests[-1].take_instead_of_head(piece.crop)
            else:
                feed(piece.rest)
                gather()
        at_end = True
        root: etree._Element = parser.close()
    except etree.XMLSyntaxError as error:
        source.explain(error, at_end=at_end)
    gather()
    return root, harvests
