"""Whether a document passes its schema: a quick verdict and, only if it fails, every reason."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import BinaryIO

import polars as pl
from lxml import etree

from ...finding_codes import schema as codes
from ...findings import RowFindings
from ...reports import Report
from ...runtime.files import Input, PathLike, Readable
from ..reading.document import Document, read_document
from ..reading.number_columns import parse_numbers
from ..reading.xml_source import SAFE, XmlSource
from ..xml_tree import Element, tag_of
from .content_model import elements, other_models
from .find_violations import ROOT_POSITION, PlacedViolation, find_violations
from .own_xsd import compiled
from .user_xsd import UserSchema
from .versions import WITH_SCHEMA
from .violations import ADDED_BY_CONVERT, Violation, missing_attribute

# lxml gives up the GIL for each chunk; large ones make the waits to get it back rare.
_CHUNK = 2 << 20

# The reader itself reports the lack of these attributes.
_REQUIRED_BY_READER = {
    "PMML": ("version",),
    "Item": ("value",),
    "ItemRef": ("itemRef",),
    "AssociationRule": ("antecedent", "consequent"),
}
# The reader itself reports a number or a count in these elements that it cannot read.
_PARSED_BY_READER = ("AssociationModel", "Item", "Itemset", "AssociationRule")


def read_checked(source: Readable | Input) -> tuple[Document, bool]:
    """A document, and whether it is known to pass its schema. libxml2 checks that on another core."""
    xml = XmlSource.of(Input.of(source))
    root = xml.root()
    version = root.get("version", "")
    if version not in WITH_SCHEMA:
        return read_document(xml.input), False
    # The schema is compiled in this thread. A thread that builds XML before it parses any shares lxml's table
    # of names with the main thread, and the reader is adding to that table.
    schema = compiled(version, root.nsmap.get(root.prefix) or "")
    # The stream closes before the pool does, which stops the check if the reader refuses the file.
    with ThreadPoolExecutor(1) as pool, xml.open() as stream:
        error = pool.submit(first_error, lambda: stream, schema)
        return read_document(xml.input), error.result() is None


def is_valid(open_document: Callable[[], BinaryIO], version: str, namespace: str | None = None) -> bool:
    """The quick verdict. `namespace` replaces the version's own; "" means none."""
    return first_error(open_document, compiled(version, namespace)) is None


def first_error(open_document: Callable[[], BinaryIO], schema: etree.XMLSchema) -> str | None:
    """libxml2's first complaint. This streams in bounded memory, and can run in its own thread."""
    with open_document() as stream:
        return first_error_in(iter(lambda: stream.read(_CHUNK), b""), schema)


class _Discard:
    """A parser target with no callbacks, so that libxml2 builds no tree and never calls into Python."""

    def close(self) -> None:
        pass


def first_error_in(chunks: Iterable[bytes], schema: etree.XMLSchema) -> str | None:
    parser = etree.XMLParser(schema=schema, target=_Discard(), **SAFE)  # type: ignore[call-overload]

    def first_logged() -> str | None:
        """A parser with a target raises nothing for a violation of the schema. It only logs it."""
        return next((entry.message for entry in parser.feed_error_log.filter_from_errors()), None)

    try:
        for chunk in chunks:
            for start in range(0, len(chunk), _CHUNK):
                parser.feed(chunk[start : start + _CHUNK])
                if error := first_logged():
                    return error
        parser.close()
    except etree.XMLSyntaxError as syntax_error:
        return syntax_error.msg
    return first_logged()


def schema_findings(document: Document, xsd: PathLike | None = None) -> Report:
    """Checks against our schema of the document's version, or against `xsd` instead.

    What the reader has reported already, such as a wrong namespace or an unreadable number, is left out.
    """
    version = document.version
    if xsd is not None:
        user_schema = UserSchema.read(xsd)
        find_all = partial(user_schema.find_violations, document.source)
        return Report(_as_findings(document, _violations(document, user_schema.compiled, find_all)))
    if version not in WITH_SCHEMA:
        message = f"there is no schema for PMML {version}, so only the model itself is checked"
        note = codes.NO_SCHEMA.finding(message, (document.name, None))
        return Report([*_missing_essentials(document), note])
    find_all = partial(find_violations, document.source, version, document.namespace)
    found = _violations(document, compiled(version, document.namespace or ""), find_all)
    return Report([*_as_findings(document, _new_to_the_reader(found, version)), _unchecked_models(document)])


def _violations(
    document: Document, schema: etree.XMLSchema | None, find_all: Callable[[], list[PlacedViolation]]
) -> list[PlacedViolation]:
    """Runs the slow `find_all` unless libxml2 accepts the document."""
    if schema is None:
        return find_all()
    error = first_error(document.open, schema)
    if error is None:
        return []
    message = error.replace(f"{{{document.namespace}}}", "")
    return find_all() or [(Violation(codes.SCHEMA_VIOLATION, "", message), ROOT_POSITION)]


def _missing_essentials(document: Document) -> Iterator[RowFindings]:
    """What a document and its models lack, of the parts that every version requires."""
    reported_elsewhere = ("version", "numberOfTransactions")
    for element in (document.root, *document.root.iterfind("AssociationModel")):
        tag = tag_of(element)
        place = partial(document.lines.of, element)
        declared = elements(document.version)[tag]
        for child in ADDED_BY_CONVERT:
            if child in declared.children and element.find(child) is None:
                yield codes.MISSING_ELEMENT.once(place, f"{tag} has no {child}")
        for name, attribute in declared.attributes.items():
            if attribute.required and name not in element.attrib and name not in reported_elsewhere:
                message = missing_attribute(tag, name, document.version).message
                yield codes.MISSING_ATTRIBUTE.with_hint("convert adds it").once(place, message)


def _new_to_the_reader(found: list[PlacedViolation], version: str) -> Iterator[PlacedViolation]:
    texts = pl.Series(list({violation.value for violation, _ in found}), dtype=pl.String)
    numbers = dict(zip(texts, parse_numbers(texts), strict=True))
    for violation, position in found:
        address, _ = position
        tag = address[-1].partition("[")[0] if address else "PMML"
        if not _reader_reports(violation, tag, numbers[violation.value], version):
            yield violation, position


def _reader_reports(violation: Violation, tag: str, number: float | None, version: str) -> bool:
    """`number` is what the reader makes of the violation's value."""
    if violation.is_a(codes.MISSING_ATTRIBUTE):
        return violation.subject in _REQUIRED_BY_READER.get(tag, ())
    if not (violation.is_a(codes.INVALID_VALUE) and tag in _PARSED_BY_READER):
        return False
    declared = elements(version)[tag].attributes[violation.subject]
    if number is None:
        return declared.is_number
    is_count = number >= 0 and number % 1 == 0
    return declared.is_integer and not is_count


def _as_findings(document: Document, found: Iterable[PlacedViolation]) -> list[RowFindings]:
    by_code = defaultdict(list)
    for violation, position in found:
        by_code[violation.code].append((violation, position))
    lines = document.lines
    return [
        code.each(
            alike,
            message=lambda placed: placed[0].message,
            place=lambda placed: lines.at(*placed[1]),
            varies_with=[violation.message for violation, _ in alike],
        )
        for code, alike in by_code.items()
    ]


def _unchecked_models(document: Document) -> RowFindings:
    def message(model: Element) -> str:
        name = f" {model.get('modelName')!r}" if "modelName" in model.attrib else ""
        return f"the {tag_of(model)}{name} is no association model, so it is kept but not checked"

    models = list(document.root.iterchildren(*other_models(document.version)))
    return codes.UNCHECKED_MODEL.each(models, message, document.lines.of)
