"""A ModelVerification as records: sample inputs with the outputs that they must give."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from lxml import etree

from .reading.xml_source import parse_fragment
from .writing.xml_text import require_xml_text
from .xml_tree import Element, child_elements

Record = dict[str, list[str]]
"""Each field's cells. A transaction spans as many rows as its longest list needs."""


@dataclass(frozen=True)
class FieldTolerance:
    """How far a result may lie from the one that a VerificationField expects."""

    precision: float = 1e-6
    zero_threshold: float = 1e-16

    def accepts(self, expected: float, actual: float) -> bool:
        if max(abs(expected), abs(actual)) <= self.zero_threshold:
            return True
        return abs(actual - expected) <= self.precision * abs(expected)


def read_records(xml: str, group: str | None) -> tuple[dict[str, FieldTolerance], dict[int, Record]]:
    """Each field's tolerance, and the records by the number of their first row.

    Rows with the same value in the `group` field are one record. Any other row is a record of its own.
    """
    root = parse_fragment(xml)
    fields = {each.get("field", ""): each for each in root.iterfind("VerificationFields/VerificationField")}
    # A column may be named with the namespace prefix that its cells have.
    columns = {name: field.get("column", name).rpartition(":")[2] for name, field in fields.items()}
    records: dict[int, Record] = {}
    first_row_of_group: dict[str, int] = {}
    for number, row in enumerate(root.iterfind("InlineTable/row")):
        cells = _filled_cells(row, columns)
        first_row = first_row_of_group.setdefault(cells[group], number) if group in cells else number
        record = records.setdefault(first_row, {})
        for name, text in cells.items():
            record.setdefault(name, []).append(text)
    return {name: _tolerance(field) for name, field in fields.items()}, records


def _filled_cells(row: Element, columns: Mapping[str, str]) -> dict[str, str]:
    texts = {etree.QName(cell).localname: cell.text for cell in child_elements(row)}
    return {name: text for name, column in columns.items() if (text := texts.get(column))}


def _tolerance(field: Element) -> FieldTolerance:
    stated = {}
    for name, attribute in (("precision", "precision"), ("zero_threshold", "zeroThreshold")):
        with suppress(ValueError):  # absent, or for the schema check to report
            stated[name] = float(field.get(attribute, ""))
    return FieldTolerance(**stated)


def write_records(records: Sequence[Mapping[str, Sequence[str]]], group: str | None) -> str:
    """The XML for these records, numbered from 1 in the `group` field."""
    names = [name for record in records for name in record]
    columns = _column_tags([group, *names] if group else names)
    require_xml_text("field", columns)
    root = etree.Element("ModelVerification")
    fields = etree.SubElement(root, "VerificationFields")
    for name, column in columns.items():
        etree.SubElement(fields, "VerificationField", field=name, column=column)
    table = etree.SubElement(root, "InlineTable")
    for cells in _rows(records, group):
        row = etree.SubElement(table, "row")
        for name, text in cells:
            etree.SubElement(row, columns[name]).text = text
        table.text = row.tail = "\n        "  # the writer does not indent within an InlineTable
    table[-1].tail = "\n      "
    return etree.tostring(root, encoding="unicode")


def _column_tags(names: Sequence[str]) -> dict[str, str]:
    """A cell's tag must be an XML name, and must not pass for one of PMML's own elements."""
    return {
        name: name if re.fullmatch("(?!row$|xml)[a-z][A-Za-z0-9_]*", name) else f"Column{number}"
        for number, name in enumerate(dict.fromkeys(names), 1)
    }


def _rows(
    records: Sequence[Mapping[str, Sequence[str]]], group: str | None
) -> Iterator[list[tuple[str, str]]]:
    """The filled cells of each row, as pairs of a field's name and a text."""
    for number, record in enumerate(records, 1):
        for texts in zip_longest(*record.values()):
            require_xml_text("item", texts)
            cells = [(name, text) for name, text in zip(record, texts, strict=True) if text is not None]
            yield [(group, str(number)), *cells] if group else cells
