"""The Items, Itemsets and rules among one element's children, as columns of text.

A *kind* is the path to such an element from the model: "Item", or "Itemset/ItemRef".
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import polars as pl
from lxml import etree

from ...measures import MEASURES
from .namespaces import move
from .xml_source import MARK

KNOWN_ATTRIBUTES = {
    "Item": ("id", "value", "field", "category", "mappedValue", "weight"),
    "Itemset": ("id", "numberOfItems", "support"),
    "Itemset/ItemRef": ("itemRef",),
    "AssociationRule": ("id", "antecedent", "consequent", *MEASURES),
}
BULK = ("Item", "Itemset", "AssociationRule")
"""The children of a model that can number millions, in the order that PMML gives them."""
EXTENDER = "pmml-assoc"
_EXTENSION_ATTRIBUTES = {"extender", "name", "value"}


@dataclass(frozen=True)
class TextColumns:
    """What some Items, Itemsets and rules say. It holds no reference to their tree."""

    tables: dict[str, pl.DataFrame]
    """For each kind that occurs, a column for each attribute, and perhaps one of `extensions`."""
    itemset_sizes: list[int]
    other_children: int
    """How many of the parent's child elements are something else."""
    misplaced: dict[str, int]
    """The row of the first Item after an Itemset or a rule, and of the first Itemset after a rule."""
    stray_text: str
    """The first text in or between the elements, where PMML has none."""
    unknown: Counter[tuple[str, str]]
    """By kind and name, the attributes and the <children> that PMML does not have there."""
    model_extensions: list[dict[str, str]]
    """The attributes of Extensions that are to be added to the model."""

    @property
    def has_unknown_elements(self) -> bool:
        return any(name.startswith("<") for _, name in self.unknown)


def extract_columns(parent: etree._Element, uri: str | None) -> TextColumns:
    """`uri` is the document's namespace. The elements lose their Extensions, which go into the columns."""
    children, extensions = _Children(parent, uri), _ExtensionCollector(uri)
    counts = {kind: children.count(f"p:{kind}") for kind in BULK}
    other_children = children.count("*") - sum(counts.values())
    misplaced, stray_text = _misplaced(children, counts), _stray_text(children)
    counts["Itemset/ItemRef"] = children.count("p:Itemset/p:ItemRef") if counts["Itemset"] else 0
    sizes = _itemset_sizes(children, counts["Itemset/ItemRef"]) if counts["Itemset"] else []
    kinds = [kind for kind in KNOWN_ATTRIBUTES if counts[kind]]
    tables = {kind: _table(children, kind, counts, extensions) for kind in kinds}
    return TextColumns(
        tables, sizes, other_children, misplaced, stray_text, extensions.unknown, extensions.for_model
    )


class _Children:
    """XPath below one element. The prefix p: stands for the document's namespace, if it has one."""

    def __init__(self, parent: etree._Element, uri: str | None) -> None:
        self.parent, self.uri = parent, uri
        prefixes = {"p": uri} if uri else None
        self._xpath = etree.XPathElementEvaluator(
            parent, namespaces=prefixes, smart_strings=False, regexp=False
        )

    def select(self, expression: str) -> Any:
        return self._xpath(expression if self.uri else expression.replace("p:", ""))

    def count(self, path: str) -> int:
        return int(self.select(f"count({path})"))

    def tag(self, name: str) -> str:
        return etree.QName(self.uri, name).text

    def first(self, kind: str) -> etree._Element:
        return next(self.parent.iterfind("/".join(map(self.tag, kind.split("/")))))


def _path(kind: str) -> str:
    return "p:" + kind.replace("/", "/p:")


def _misplaced(children: _Children, counts: dict[str, int]) -> dict[str, int]:
    present = [kind for kind in BULK if counts[kind]]
    first_rows = {}
    for position, kind in enumerate(present):
        later_kinds = present[position + 1 :]
        too_late = [children.count(f"p:{later}[1]/following-sibling::p:{kind}") for later in later_kinds]
        if any(too_late):
            first_rows[kind] = counts[kind] - max(too_late)
    return first_rows


def _stray_text(children: _Children) -> str:
    if not children.select("string()").strip():
        return ""
    paths = (".", *map(_path, KNOWN_ATTRIBUTES))
    return "".join(children.select(f"normalize-space({path}/text()[normalize-space()])") for path in paths)


def _itemset_sizes(children: _Children, item_refs: int) -> list[int]:
    itemset, item_ref = children.tag("Itemset"), children.tag("ItemRef")
    sizes = list(map(len, children.parent.iterchildren(itemset)))
    if sum(sizes) == item_refs:  # so the Itemsets hold nothing else
        return sizes
    return [len(element.findall(item_ref)) for element in children.parent.iterchildren(itemset)]


def _table(
    children: _Children, kind: str, counts: dict[str, int], extensions: _ExtensionCollector
) -> pl.DataFrame:
    expected_children = counts["Itemset/ItemRef"] if kind == "Itemset" else 0
    has_other_children = children.count(f"{_path(kind)}/*") > expected_children
    columns = _uniform_attributes(children, kind, counts[kind])
    if columns is None or has_other_children:
        elements = children.select(_path(kind))
        if columns is None:
            columns = {name: [element.get(name) for element in elements] for name in KNOWN_ATTRIBUTES[kind]}
            extensions.keep_unknown_attributes(kind, elements)
        columns["extensions"] = extensions.take(kind, elements)
    return pl.DataFrame([pl.Series(name, texts, pl.String) for name, texts in columns.items()])


def _uniform_attributes(children: _Children, kind: str, count: int) -> dict[str, list[str | None]] | None:
    """The columns, if all the elements have the same attributes and PMML knows each of them.

    That takes one XPath for each attribute, which is far quicker than visiting each element.
    """
    path, first = _path(kind), children.first(kind)
    names = [name for name in KNOWN_ATTRIBUTES[kind] if name in first.attrib]
    columns = {name: children.select(f"{path}/@{name}") for name in names}
    if not columns or any(len(texts) != count for texts in columns.values()):
        return None
    return columns if children.count(f"{path}/@*") == count * len(columns) else None


class _ExtensionCollector:
    """Takes elements' Extensions as XML text. What PMML does not have there is kept in an Extension too."""

    def __init__(self, uri: str | None) -> None:
        self.uri = uri
        self.unknown: Counter[tuple[str, str]] = Counter()
        self.for_model: list[dict[str, str]] = []
        self._extension = etree.QName(uri, "Extension").text

    def keep_unknown_attributes(self, kind: str, elements: list[etree._Element]) -> None:
        for element in elements:
            for name, value in element.items():
                if name in KNOWN_ATTRIBUTES[kind]:
                    continue
                self.unknown[kind, name] += 1
                attributes = {"extender": EXTENDER, "name": name, "value": value}
                if kind == "Itemset":  # arules cannot read an Itemset that holds anything but ItemRefs
                    self.for_model.append(attributes | {"name": f"Itemset {element.get('id')} {name}"})
                else:
                    etree.SubElement(element, self._extension, attributes)

    def take(self, kind: str, elements: list[etree._Element]) -> list[str | None]:
        """For each element, the XML of its Extensions. All are serialised at once, and then cut apart."""
        # PMML's namespace is the holder's default, so what it holds is serialised fit for any version.
        holder = etree.Element(etree.QName(self.uri, "holder"), nsmap={None: self.uri} if self.uri else None)
        item_ref = etree.QName(self.uri, "ItemRef").text if kind == "Itemset" else None
        rows = []
        for row, element in enumerate(elements):
            for child in element[:]:
                if isinstance(tag := child.tag, str) and tag != item_ref:  # comments have no name
                    self._move_as_extension(kind, child, holder).tail = MARK
                    rows.append(row)
        content = etree.tostring(holder, encoding="unicode").partition(">")[2]
        texts: list[str | None] = [None] * len(elements)
        for row, xml in zip(rows, content.split(MARK), strict=False):
            texts[row] = (texts[row] or "") + xml
        return texts

    def _move_as_extension(self, kind: str, child: etree._Element, holder: etree._Element) -> etree._Element:
        if child.tag == self._extension and _EXTENSION_ATTRIBUTES.issuperset(child.keys()):
            return move(child, holder)
        self.unknown[kind, f"<{etree.QName(child).localname}>"] += 1
        wrapper = etree.SubElement(holder, self._extension, extender=EXTENDER)
        move(child, wrapper).tail = None
        return wrapper
