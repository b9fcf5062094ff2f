"""Does a document pass its schema? A quick verdict and, only if that is no, every reason for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import BinaryIO

import polars as pl
from lxml import etree

from ...findings import Finding, Report, RowFindings, Severity
from ...runtime.files import Input, PathLike, Readable
from ..reading.document import Document, read_document
from ..reading.parser import parse_numbers
from ..reading.xml_source import SAFE, XmlInput
from .find_violations import Fault, inspect
from .own_xsd import compiled
from .user_xsd import UserSchema
from .versions import WITH_SCHEMA, elements, other_models
from .violations import Violation

# lxml gives up the GIL for each chunk; large ones make the waits to get it back rare.
_CHUNK = 2 << 20

# The reader has its own words for the lack of these, and for what is no number or no count in these elements.
_READER_REQUIRES = {
    "PMML": ("version",),
    "Item": ("value",),
    "ItemRef": ("itemRef",),
    "AssociationRule": ("antecedent", "consequent"),
}
_READER_PARSES = ("AssociationModel", "Item", "Itemset", "AssociationRule")


def is_valid(open_document: Callable[[], BinaryIO], version: str, namespace: str | None = None) -> bool:
    """Streams in bounded memory, and can run in a thread beside other work.

    The elements must be in the version's own namespace, unless another, or "" for none, is given.
    """
    return first_error(open_document, compiled(version, namespace)) is None


def read_checked(source: Readable | Input) -> tuple[Document, bool]:
    """A document, and whether it is known to pass its schema. libxml2 checks that on another core."""
    xml = XmlInput.of(Input.of(source))
    root = xml.root()
    version = root.get("version", "")
    if version not in WITH_SCHEMA:
        return read_document(xml.input), False
    # The schema is compiled in this thread. A thread that builds XML before it parses any shares lxml's table
    # of names with the main thread, and the reader is adding to that table.
    schema = compiled(version, root.nsmap.get(root.prefix) or "")
    # The stream is closed before the pool is waited for, which stops the check if the reader refuses the file.
    with ThreadPoolExecutor(1) as pool, xml.open() as stream:
        error = pool.submit(first_error, lambda: stream, schema)
        return read_document(xml.input), error.result() is None


class _Discard:
    """A parser target with no callbacks, so that libxml2 builds no tree and never calls into Python."""

    def close(self) -> None:
        pass


def first_error(open_document: Callable[[], BinaryIO], schema: etree.XMLSchema) -> str | None:
    with open_document() as stream:
        return first_error_in(iter(lambda: stream.read(_CHUNK), b""), schema)


def first_error_in(chunks: Iterable[bytes], schema: etree.XMLSchema) -> str | None:
    parser = etree.XMLParser(schema=schema, target=_Discard(), **SAFE)  # type: ignore[call-overload]
    pieces = (chunk[start : start + _CHUNK] for chunk in chunks for start in range(0, len(chunk), _CHUNK))
    try:
        # With a target, a breach of the schema raises nothing: it only reaches the log.
        while not parser.feed_error_log.filter_from_errors() and (piece := next(pieces, None)):
            parser.feed(piece)
        if not parser.feed_error_log.filter_from_errors():
            parser.close()
    except etree.XMLSyntaxError as error:
        return error.msg
    return next((entry.message for entry in parser.feed_error_log.filter_from_errors()), None)


def schema_findings(document: Document, xsd: PathLike | None = None) -> Report:
    """Checks against our schema of the document's version, or against `xsd` instead.

    What the reader has reported already, such as a wrong namespace or an unreadable number, is left out.
    """
    source, version = document.lines.source, document.version
    if xsd is not None:
        own = UserSchema(xsd)
        return Report(_grouped(document, _explained(document, own.quick, lambda: own.inspect(source))))
    if version not in WITH_SCHEMA:
        message = f"there is no schema for PMML {version}, so only the model itself is checked"
        note = Finding("note", "no-schema", message, document.name, hint="convert upgrades it")
        return Report([*_essentials(document), note])
    schema = compiled(version, document.namespace or "")
    found = _explained(document, schema, lambda: inspect(source, version, document.namespace))
    return Report([*_grouped(document, _new_to_the_reader(found, version)), _unchecked_models(document)])


def _essentials(document: Document) -> Iterator[RowFindings]:
    """What a document and its models lack, of the parts that every version requires."""
    for element in (document.root, *document.root.iterfind("AssociationModel")):
        tag, place = str(element.tag), partial(document.lines.of, element)
        declared = elements(document.version)[tag]
        for child in ("Header", "DataDictionary", "MiningSchema"):
            if child in declared.children and element.find(child) is None:
                yield RowFindings.once(
                    place, "error", "missing-element", f"{tag} has no {child}", "convert adds it"
                )
        for key, attribute in declared.attributes.items():
            # The reader and the checks of numbers have their own words for these two.
            if attribute.required and key not in (*element.attrib, "version", "numberOfTransactions"):
                message = f"{tag} lacks the attribute {key}, which PMML {document.version} requires"
                yield RowFindings.once(place, "error", "missing-attribute", message, "convert adds it")


def _explained(
    document: Document, schema: etree.XMLSchema | None, explain: Callable[[], list[Fault]]
) -> list[Fault]:
    if schema is None:
        return explain()
    error = first_error(document.open, schema)
    if error is None:
        return []
    words = error.replace(f"{{{document.namespace}}}", "")
    return explain() or [(Violation("schema-violation", "", words, None), ((), 0))]


def _new_to_the_reader(found: list[Fault], version: str) -> Iterator[Fault]:
    values = pl.Series(list({breach.value for breach, _ in found}), dtype=pl.String)
    numbers = dict(zip(values, parse_numbers(values), strict=True))
    for breach, (address, number) in found:
        name = address[-1].partition("[")[0] if address else "PMML"
        if breach.code == "missing-attribute" and breach.subject in _READER_REQUIRES.get(name, ()):
            continue
        if breach.code == "invalid-value" and name in _READER_PARSES:
            kind, value = elements(version)[name].attributes[breach.subject].type, numbers[breach.value]
            if kind not in ("string", "boolean") and (
                value is None or ("nteger" in kind and (value % 1 or value < 0))
            ):
                continue
        yield breach, (address, number)


def _grouped(document: Document, found: Iterable[Fault]) -> list[RowFindings]:
    by_code = defaultdict(list)
    for breach, spot in found:
        by_code[breach.code, breach.hint].append((breach.message, spot))
    lines = document.lines
    return [
        RowFindings(_severity(code), code, rows, lambda row: row[0], lambda row: lines.at(*row[1]), hint)
        for (code, hint), rows in by_code.items()
    ]


def _severity(code: str) -> Severity:
    return "warning" if code == "x-attribute" else "error"


def _unchecked_models(document: Document) -> RowFindings:
    def message(model: etree._Element) -> str:
        name = f" {model.get('modelName')!r}" if "modelName" in model.attrib else ""
        return f"the {model.tag!s}{name} is no association model, so it is kept but not checked"

    models = list(document.root.iterchildren(*other_models(document.version)))
    return RowFindings("note", "unchecked-model", models, message, document.lines.of, "--schema can check it")
