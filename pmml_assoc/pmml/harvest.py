"""Moves a model's Items, Itemsets and rules out of the growing tree and into columns, as they are parsed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import polars as pl
from lxml import etree

from ..measures import MEASURES
from ..precision import Digits
from .stream import MARK, strip_namespace

ATTRIBUTES = {
    "Item": ("id", "value", "field", "category", "mappedValue", "weight"),
    "Itemset": ("id", "numberOfItems", "support"),
    "Itemset/ItemRef": ("itemRef",),
    "AssociationRule": ("id", "antecedent", "consequent", *MEASURES),
}
BULK = ("Item", "Itemset", "AssociationRule")
NUMBERS = {"weight", "numberOfItems", *MEASURES}
EXTENDER = "pmml-assoc"
_EXTENSION_ATTRIBUTES = {"extender", "name", "value"}
_BATCH = 1 << 16


@lru_cache(maxsize=512)
def _xpath(expression: str, uri: str | None) -> etree.XPath:
    """Each step of `expression` is marked p:, which stands for the document's namespace if it has one."""
    path, prefixes = (expression, {"p": uri}) if uri else (expression.replace("p:", ""), None)
    return etree.XPath(path, namespaces=prefixes, smart_strings=False, regexp=False)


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
        self.digits = {name: Digits() for name in names if name in MEASURES}
        self.unreadable: dict[str, pl.DataFrame] = {}
        """For each attribute, the `row` and `text` of values that are no finite number."""
        self.foreign: Counter[str] = Counter()
        """Attributes and children that PMML does not have here."""
        self._schema = {name: pl.Float64 if name in NUMBERS else pl.String for name in (*names, "extensions")}
        self._pending: list[pl.DataFrame] = []
        self._frames: list[pl.DataFrame] = []
        self._flushed = 0

    def add(self, count: int, columns: dict[str, list[Any]]) -> None:
        self.rows += count
        columns = columns or {"extensions": [None] * count}
        self._pending.append(pl.DataFrame([pl.Series(*column, pl.String) for column in columns.items()]))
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
            self.digits[name] |= Digits.of(numbers, texts)
        return numbers

    def finish(self) -> pl.DataFrame:
        self._flush()
        frames, self._frames = self._frames, []
        return pl.concat([pl.DataFrame(schema=self._schema), *frames], how="diagonal")


class Harvest:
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
        self._set_aside: list[etree._Element] = []

    def _tag(self, name: str) -> str:
        return etree.QName(self.uri, name).text

    def _select(self, expression: str) -> Any:
        return _xpath(expression, self.uri)(self.element)

    def gather(self, *, last: bool = False) -> None:
        """Take every finished child. Unless this is the `last` call, the final one may still be growing."""
        growing = None if last else next(self.element.iterchildren(reversed=True), None)
        tag = growing.tag if growing is not None and isinstance(growing.tag, str) else None
        if growing is not None and tag:
            growing.tag = "growing"  # hides it from XPath at no cost per sibling
        counts = {kind: int(self._select(f"count(p:{kind})")) for kind in BULK}
        self._note_order(counts)
        if not self.stray_text and self._select("string()").strip():
            paths = (".", *(f"p:{kind.replace('/', '/p:')}" for kind in ATTRIBUTES))
            self.stray_text = "".join(
                self._select(f"normalize-space({p}/text()[normalize-space()])") for p in paths
            )
        for kind, count in counts.items():
            if count:
                self._take(kind, count)
        if self._select("count(*)") > sum(counts.values()) + bool(tag):
            bulk = set(map(self._tag, BULK))
            self._others.extend(
                [c for c in self.element.iterchildren("*") if c.tag not in bulk and c is not growing]
            )
        del self.element[: None if last else -1]
        if growing is not None and tag:
            growing.tag = tag
        if last:
            self.element.extend([*self._others, *self._set_aside])

    def _note_order(self, counts: dict[str, int]) -> None:
        for kind, later in (("Item", BULK[1:]), ("Itemset", BULK[2:])):
            if not counts[kind] or kind in self.misplaced:
                continue
            if any(self.columns[other].rows for other in later):
                self.misplaced[kind] = self.columns[kind].rows
            elif after := max(
                self._select(f"count(p:{other}[1]/following-sibling::p:{kind})") for other in later
            ):
                self.misplaced[kind] = self.columns[kind].rows + counts[kind] - int(after)

    def _take(self, kind: str, count: int) -> None:
        children = self._select(f"count(p:{kind}/*)")
        if kind == "Itemset":
            sizes = list(map(len, self.element.iterchildren(self._tag(kind))))
            references = int(self._select("count(p:Itemset/p:ItemRef)"))
            if sum(sizes) != references:
                itemsets = self.element.iterchildren(self._tag(kind))
                sizes = [len(itemset.findall(self._tag("ItemRef"))) for itemset in itemsets]
            self.sizes += sizes
            children -= references
            if references:
                self._take_columns("Itemset/ItemRef", references, self._select("count(p:Itemset/*/*)"))
        self._take_columns(kind, count, children)

    def _take_columns(self, kind: str, count: int, children: float) -> None:
        """One XPath per attribute where the elements are alike, which is far quicker than visiting each."""
        path, known = "p:" + kind.replace("/", "/p:"), ATTRIBUTES[kind]
        first = self.element.find("/".join(map(self._tag, kind.split("/"))))
        columns = {name: self._select(f"{path}/@{name}") for name in known if name in first.attrib}  # type: ignore[union-attr]
        alike = all(len(values) == count for values in columns.values())
        alike = alike and self._select(f"count({path}/@*)") == count * len(columns)
        if children or not alike:
            elements = self._select(path)
            if not alike:
                columns = {name: [element.get(name) for element in elements] for name in known}
            columns["extensions"] = self._extensions(kind, elements, alike)
        self.columns[kind].add(count, columns)

    def _extensions(self, kind: str, elements: list[etree._Element], alike: bool) -> list[str | None]:
        """Each element's Extensions as XML. What PMML does not have here is kept in an Extension too."""
        holder = etree.Element(self._tag("holder"), nsmap={None: self.uri} if self.uri else None)
        extension, foreign = self._tag("Extension"), self.columns[kind].foreign
        member = self._tag("ItemRef") if kind == "Itemset" else None
        for element in elements:
            for child in list(element.iterchildren("*")):
                if child.tag == extension and _EXTENSION_ATTRIBUTES.issuperset(child.keys()):
                    holder.append(child)
                elif child.tag != member:
                    foreign[f"<{etree.QName(child).localname}>"] += 1
                    etree.SubElement(holder, extension, extender=EXTENDER).append(child)
                child.tail = None
            for name, value in () if alike else element.items():
                if name not in ATTRIBUTES[kind]:
                    foreign[name] += 1
                    kept = etree.SubElement(holder, extension, extender=EXTENDER, name=name, value=value)
                    if member:  # arules cannot read an Itemset that holds anything but ItemRefs
                        kept.set("name", f"Itemset {element.get('id')} {name}")
                        self._set_aside.append(kept)
                        holder.remove(kept)
            holder.append(etree.PI(MARK, "next"))
        strip_namespace(holder, self.uri)
        xml = etree.tostring(holder, encoding="unicode").removeprefix("<holder>")
        return [piece or None for piece in xml.split(f"<?{MARK} next?>")[: len(elements)]]
