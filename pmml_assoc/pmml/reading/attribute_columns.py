"""The Items, Itemsets and rules among one element's children, as columns of text."""

from __future__ import annotations

from collections import Counter
from typing import Any

import polars as pl
from lxml import etree

from ...measures import MEASURES
from .xml_source import MARK

ATTRIBUTES = {
    "Item": ("id", "value", "field", "category", "mappedValue", "weight"),
    "Itemset": ("id", "numberOfItems", "support"),
    "Itemset/ItemRef": ("itemRef",),
    "AssociationRule": ("id", "antecedent", "consequent", *MEASURES),
}
BULK = ("Item", "Itemset", "AssociationRule")
EXTENDER = "pmml-assoc"
_EXTENSION_ATTRIBUTES = {"extender", "name", "value"}


class Crop:
    """It takes their Extensions out of the tree, and keeps no hold on it."""

    def __init__(self, parent: etree._Element, uri: str | None) -> None:
        self._uri = uri
        prefixes = {"p": uri} if uri else None
        self._xpath = etree.XPathElementEvaluator(
            parent, namespaces=prefixes, smart_strings=False, regexp=False
        )
        self.counts = {kind: int(self._select(f"count(p:{kind})")) for kind in BULK}
        self.others = int(self._select("count(*)")) - sum(self.counts.values())
        self.columns: dict[str, pl.DataFrame] = {}
        self.sizes: list[int] = []
        """How many ItemRefs each Itemset has."""
        self.foreign: Counter[tuple[str, str]] = Counter()
        """For each kind, the attributes and children that PMML does not have there."""
        self.set_aside: list[dict[str, str]] = []
        """The attributes of Extensions that belong at the end of the model."""
        self.misplaced = self._misplaced()
        self.stray_text = self._stray_text()
        for kind, count in self.counts.items():
            if count:
                self._take(parent, kind, count)
        del self._xpath

    def _tag(self, name: str) -> str:
        return etree.QName(self._uri, name).text

    def _select(self, expression: str) -> Any:
        """Each step is marked p:, which stands for the document's namespace if it has one."""
        return self._xpath(expression if self._uri else expression.replace("p:", ""))

    def _misplaced(self) -> dict[str, int]:
        """The first Item that follows an Itemset or a rule, and the first Itemset that follows a rule."""
        found = {}
        for number, kind in enumerate(BULK):
            later = [other for other in BULK[number + 1 :] if self.counts[other] and self.counts[kind]]
            behind = [self._select(f"count(p:{other}[1]/following-sibling::p:{kind})") for other in later]
            if any(behind):
                found[kind] = self.counts[kind] - int(max(behind))
        return found

    def _stray_text(self) -> str:
        if not self._select("string()").strip():
            return ""
        paths = (".", *map(_path, ATTRIBUTES))
        return "".join(self._select(f"normalize-space({path}/text()[normalize-space()])") for path in paths)

    def _take(self, parent: etree._Element, kind: str, count: int) -> None:
        children = self._select(f"count(p:{kind}/*)")
        if kind == "Itemset":
            self.sizes = list(map(len, parent.iterchildren(self._tag(kind))))
            references = int(self._select("count(p:Itemset/p:ItemRef)"))
            if sum(self.sizes) != references:
                itemsets = parent.iterchildren(self._tag(kind))
                self.sizes = [len(itemset.findall(self._tag("ItemRef"))) for itemset in itemsets]
            children -= references
            if references:
                self._take_columns(
                    parent, "Itemset/ItemRef", references, self._select("count(p:Itemset/*/*)")
                )
        self._take_columns(parent, kind, count, children)

    def _take_columns(self, parent: etree._Element, kind: str, count: int, children: float) -> None:
        """One XPath per attribute where the elements are alike, which is far quicker than visiting each."""
        path, known = _path(kind), ATTRIBUTES[kind]
        first = next(parent.iterfind("/".join(map(self._tag, kind.split("/")))))
        columns = {name: self._select(f"{path}/@{name}") for name in known if name in first.attrib}
        alike = bool(columns) and all(len(values) == count for values in columns.values())
        alike = alike and self._select(f"count({path}/@*)") == count * len(columns)
        if children or not alike:
            elements = self._select(path)
            if not alike:
                columns = {name: [element.get(name) for element in elements] for name in known}
            columns["extensions"] = self._extensions(kind, elements, alike)
        self.columns[kind] = pl.DataFrame([pl.Series(*column, pl.String) for column in columns.items()])

    def _extensions(self, kind: str, elements: list[etree._Element], alike: bool) -> list[str | None]:
        """Each element's Extensions as XML. What PMML does not have here is kept in an Extension too."""
        # PMML's namespace is the holder's default, so what it holds is serialised fit for any version.
        holder = etree.Element(self._tag("holder"), nsmap={None: self._uri} if self._uri else None)
        extension, member = self._tag("Extension"), self._tag("ItemRef") if kind == "Itemset" else None
        texts: list[str | None] = [None] * len(elements)
        owners = []
        for number, element in enumerate(elements):
            for name, value in () if alike else element.items():
                if name not in ATTRIBUTES[kind]:
                    self.foreign[kind, name] += 1
                    kept = {"extender": EXTENDER, "name": name, "value": value}
                    if member:  # arules cannot read an Itemset that holds anything but ItemRefs
                        self.set_aside.append(kept | {"name": f"Itemset {element.get('id')} {name}"})
                    else:
                        etree.SubElement(element, extension, kept)
            for child in element[:]:
                if (tag := child.tag) == member or not isinstance(tag, str):
                    continue
                if tag != extension or not _EXTENSION_ATTRIBUTES.issuperset(child.keys()):
                    self.foreign[kind, f"<{etree.QName(child).localname}>"] += 1
                    inner, child = child, etree.SubElement(holder, extension, extender=EXTENDER)
                    inner.tail = None
                    child.append(inner)
                child.tail = MARK
                holder.append(child)
                owners.append(number)
        pieces = etree.tostring(holder, encoding="unicode").partition(">")[2].split(MARK)
        for number, piece in zip(owners, pieces, strict=False):
            texts[number] = (texts[number] or "") + piece
        return texts


def _path(kind: str) -> str:
    return "p:" + kind.replace("/", "/p:")
