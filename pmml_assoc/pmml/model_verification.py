"""A ModelVerification as records: sample inputs with the outputs that they must give."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from lxml import etree

from .reading.xml_source import parse_own
from .writing.rule_elements import require_xml_text

Record = dict[str, list[str]]
"""Each field's cells. A transaction spans as many rows as its longest list needs."""


@dataclass(frozen=True)
class FieldTolerance:
    precision: float = 1e-6
    zero_threshold: float = 1e-16

    def accepts(self, expected: float, actual: float) -> bool:
        if max(abs(expected), abs(actual)) <= self.zero_threshold:
            return True
        return abs(actual - expected) <= self.precision * abs(expected)


def read_records(xml: str, group: str | None) -> tuple[dict[str, FieldTolerance], dict[int, Record]]:
    """The fields, and the records by their first row. Rows that agree in the `group` field are one record."""
    root = parse_own(xml)
    fields = root.findall("VerificationFields/VerificationField")
    # A column may be named with the prefix that its cells have.
    columns = {f.get("field", ""): f.get("column", f.get("field", "")).rpartition(":")[2] for f in fields}
    records: dict[int, Record] = {}
    first_rows: dict[str, int] = {}
    for number, row in enumerate(root.iterfind("InlineTable/row")):
        texts = {etree.QName(cell).localname: cell.text for cell in row.iterchildren("*")}
        cells = {name: text for name, column in columns.items() if (text := texts.get(column))}
        record = records.setdefault(
            first_rows.setdefault(cells[group], number) if group in cells else number, {}
        )
        for name, text in cells.items():
            record.setdefault(name, []).append(text)
    return {field.get("field", ""): _tolerance(field) for field in fields}, records


def _tolerance(field: etree._Element) -> FieldTolerance:
    given = {}
    for name, attribute in (("precision", "precision"), ("zero_threshold", "zeroThreshold")):
        with suppress(ValueError):  # absent, or for the schema check to report
            given[name] = float(field.get(attribute, ""))
    return FieldTolerance(**given)


def write_records(records: Sequence[Mapping[str, Sequence[str]]], group: str | None) -> str:
    """The XML for these records, numbered from 1 in the `group` field."""
    names = dict.fromkeys([*([group] if group else []), *(name for record in records for name in record)])
    # A cell's tag must be an XML name, and must not pass for one of PMML's own elements.
    columns = {
        name: name if re.fullmatch("(?!row$|xml)[a-z][A-Za-z0-9_]*", name) else f"Column{number}"
        for number, name in enumerate(names, 1)
    }
    require_xml_text("field", names)
    root = etree.Element("ModelVerification")
    fields, table = etree.SubElement(root, "VerificationFields"), etree.SubElement(root, "InlineTable")
    for name, column in columns.items():
        etree.SubElement(fields, "VerificationField", field=name, column=column)
    for number, record in enumerate(records, 1):
        for texts in zip_longest(*record.values()):
            require_xml_text("item", texts)
            row = etree.SubElement(table, "row")
            for name, text in [*([(group, str(number))] if group else []), *zip(record, texts, strict=True)]:
                if text is not None:
                    etree.SubElement(row, columns[name]).text = text
            table.text = row.tail = "\n        "
    table[-1].tail = "\n      "
    return etree.tostring(root, encoding="unicode")


Tolerance = FieldTolerance
