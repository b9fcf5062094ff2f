"""Items, Itemsets and rules as lines of XML, made a column at a time."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from ...errors import ModelError
from ...findings import Finding
from ...measures import MEASURES
from ...model import AssociationModel, Item
from ...model.fields import resolve
from ...wording import plural
from ..schema.versions import allows, allows_exponents

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_FORBIDDEN = r"[\x00-\x08\x0B\x0C\x0E-\x1F\uFFFE\uFFFF]"
_SPECIAL = f"{_FORBIDDEN}|[{''.join(_ESCAPES)}]"
_BATCH = 1 << 15


class Bulk:
    """The elements of one model, and what had to change for this version to hold them."""

    def __init__(self, model: AssociationModel, version: str) -> None:
        self.model, self.version = model, version
        self.changes: list[Finding] = []
        self.items = self._items()
        self.measures = [name for name in MEASURES if allows(version, "AssociationRule", name)]
        for name in MEASURES:
            if name not in self.measures and (count := model.rules.table[name].count()):
                message = f"left out {name} on {plural(count, 'rule')}: PMML {version} cannot hold it"
                self.changes.append(Finding("warning", "not-in-version", message))

    def _items(self) -> list[Item]:
        items = list(self.model.items)
        if self.model.origin is None:  # JPMML and PMML4S refuse a field without a category
            items = [replace(item, field=None) if item.field != item.key[1] else item for item in items]
        rows = [row for row, item in enumerate(items) if (item.field, item.category) != (None, None)]
        if rows and not allows(self.version, "Item", "field"):
            names = {field.name for field in self.model.fields}
            for row in rows:
                items[row] = self._named_by_value(items[row], names)
            if len({item.key for item in items}) < len({item.key for item in self.model.items}):
                (value, _), *_ = Counter(item.value for item in items).most_common(1)
                raise ModelError(f"PMML {self.version} would call two items {value!r}; write 4.3 or later")
            message = (
                f"named {plural(len(rows), 'item')} by value alone: PMML {self.version} has no Item field"
            )
            self.changes.append(Finding("warning", "not-in-version", message))
        return items

    def _named_by_value(self, item: Item, fields: set[str]) -> Item:
        if item.field is None or self.model.group_field:
            value = item.value if item.category is None else item.category
        else:
            value = item.field if item.category is None else f"{item.field}={item.category}"
            if resolve(Item(value), fields) != (item.field, item.category):
                raise ModelError(
                    f"PMML {self.version} cannot tell which field item {value!r} has; write 4.3 or later"
                )
        shown = item.value if item.mapped_value is None and value != item.value else item.mapped_value
        return replace(item, value=value, field=None, category=None, mapped_value=shown)

    def chunks(self) -> Iterator[bytes]:
        """Whole elements, a batch at a time: Items, then Itemsets, then rules."""
        itemsets, rules = self.model.itemsets, self.model.rules

        def column(name: str) -> pl.Series:
            return pl.Series(
                name,
                [getattr(item, name) for item in self.items],
                pl.Float64 if name == "weight" else pl.String,
            )

        item_ids, set_ids = _escaped("item", column("id")), _escaped("itemset", itemsets.table["id"])
        texts = [_escaped("item", column(name)) for name in ("value", "field", "category", "mapped_value")]
        texts[-1] = texts[-1].alias("mappedValue")
        yield _encoded(_elements("Item", [item_ids, *texts, column("weight")], column("extensions")))
        for start in range(0, len(itemsets), _BATCH):
            yield self._itemsets(slice(start, start + _BATCH), item_ids, set_ids)
        # Ids go on all the rules or none, since consumers stumble over siblings that differ.
        ids = _escaped("rule", rules.ids if rules.table["id"].count() else rules.table["id"])
        for start in range(0, len(rules), _BATCH):
            table = rules.table.slice(start, _BATCH)
            sides = [set_ids.gather(table[side]).alias(side) for side in ("antecedent", "consequent")]
            numbers = [self._spelt(table[name]) for name in self.measures]
            yield _encoded(
                _elements(
                    "AssociationRule", [ids.slice(start, _BATCH), *sides, *numbers], table["extensions"]
                )
            )

    def _itemsets(self, rows: slice, item_ids: pl.Series, set_ids: pl.Series) -> bytes:
        itemsets = self.model.itemsets[rows]
        members, table = itemsets.members, itemsets.table
        attributes = [set_ids[rows], pl.Series("numberOfItems", members.sizes), self._spelt(table["support"])]
        opening = _elements("Itemset", attributes, table["extensions"], closed=False)
        named = [item_ids.gather(members.members).alias("itemRef")]
        references = _elements("ItemRef", named, itemsets.member_extensions, indent=6)
        # Each itemset takes its members' lines and two more. `order` says which line stands where.
        count, shift = len(members), 2 * np.arange(len(members))
        order = np.zeros(len(references) + 2 * count, np.uint32)
        order[members.offsets[:-1] + shift] = np.arange(count) + 1
        order[np.arange(len(references)) + shift[members.owners] + 1] = np.arange(len(references)) + count + 1
        return _encoded(pl.concat([pl.Series(["    </Itemset>"]), opening, references]).gather(order))

    def _spelt(self, numbers: pl.Series) -> pl.Series:
        return spelt(numbers, self.version)


def spelt(numbers: pl.Series, version: str) -> pl.Series:
    """The shortest text that reads back as the same float, with no exponent where the version has none."""
    texts = numbers.cast(pl.String)
    if not allows_exponents(version) and len(rows := texts.str.contains("e", literal=True).arg_true()):
        texts = texts.scatter(rows, [np.format_float_positional(x, trim="0") for x in numbers.gather(rows)])
    return texts


def require_xml_text(what: str, texts: Iterable[str | None]) -> None:
    for text in texts:
        if text and re.search(_FORBIDDEN, text):
            raise ModelError(f"the {what} {text!r} holds a character that XML cannot hold")


def _escaped(kind: str, texts: pl.Series) -> pl.Series:
    if not texts.count() or not (special := texts.str.contains(_SPECIAL)).any():
        return texts
    require_xml_text(f"{kind} {texts.name}", texts.filter(special))
    return texts.str.replace_many(_ESCAPES)


def _elements(
    tag: str,
    attributes: list[pl.Series],
    extensions: pl.Series | None,
    *,
    closed: bool = True,
    indent: int = 4,
) -> pl.Series:
    parts: list[pl.Expr] = [pl.lit(f"{' ' * indent}<{tag}")]
    for column in attributes:
        pieces = [pl.lit(f' {column.name}="'), pl.col(column.name), pl.lit('"')]
        if column.count():
            parts += [pl.concat_str(pieces).fill_null("")] if column.has_nulls() else pieces
    end = pl.lit("/>" if closed else ">")
    if extensions is not None and extensions.count():
        end = pl.concat_str(pl.lit(">"), pl.lit(extensions), pl.lit(f"</{tag}>" if closed else "")).fill_null(
            end
        )
    return pl.DataFrame(attributes).with_columns(pl.concat_str(*parts, end).alias("line"))["line"]


def _encoded(lines: pl.Series) -> bytes:
    buffer = io.BytesIO()
    lines.to_frame().write_csv(buffer, include_header=False, quote_style="never")
    return buffer.getvalue()
