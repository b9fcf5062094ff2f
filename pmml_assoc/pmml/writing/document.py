"""Models to bytes. Nothing leaves unless its references, ranges and schema check out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import polars as pl
from lxml import etree

from ... import __version__
from ...errors import ModelError, require_choice
from ...findings import Finding, Report
from ...model import AssociationModel
from ...model.association_model import ATTRIBUTES
from ...model.invariants import broken_invariants, missing_numbers
from ...runtime.files import Writable, output
from ..fields import write_fields, write_outputs
from ..reading.document import ModelLike, as_model, is_scorable
from ..reading.references import FATAL
from ..reading.xml_source import MARK, parse_own
from ..schema.check import compiled, first_error_in
from ..schema.versions import VERSIONS, WRITABLE, namespace
from .repairs import mend
from .rule_elements import Bulk, require_xml_text, spelt

_HEADER = f'<Header><Application name="pmml-assoc" version="{__version__}"/></Header>'
_NEW = f"<PMML>{_HEADER}<AssociationModel/></PMML>"
_BEFORE_BULK = ("MiningSchema", "Output", "ModelStats", "LocalTransformations")
_HOLDS_TEXT = ("Extension", "Annotation", "Timestamp", "InlineTable", "Array", "Constant")
_SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"


def write(model: ModelLike, target: Writable, *, version: str | None = None) -> Report:
    """Write schema-validated PMML, gzipped for `.gz`, and report what was mended or changed on the way.

    On any failure, a file already at `target` is untouched.
    """
    chunks, changes = _document(as_model(model), version)
    with output(target) as file:
        file.writelines(chunks)
    return changes


def to_bytes(model: ModelLike, *, version: str | None = None) -> bytes:
    """The document that `write` writes."""
    return b"".join(_document(as_model(model), version)[0])


def version_for(model: AssociationModel, version: str | None = None) -> str:
    """The version asked for, or the model's own if that holds all five measures, or 4.4."""
    if version is None:
        return model.version if model.version in VERSIONS[VERSIONS.index("4.1") :] else "4.4"
    require_choice("version", version, WRITABLE)
    return version


def _document(model: AssociationModel, asked: str | None) -> tuple[list[bytes], Report]:
    version, origin = version_for(model, asked), model.origin
    root = parse_own(origin.skeleton if origin else _NEW)
    models = [model]
    if origin and origin.models:
        models = [*origin.models[: origin.index], model, *origin.models[origin.index + 1 :]]
    elements = root.findall("AssociationModel")
    changes: list[Finding] = []
    if origin and origin.version != version:
        changes.append(Finding("note", "version-changed", f"changed PMML {origin.version} to {version}"))
    # The models share a DataDictionary, in which the one at hand has the last word.
    for each, element in sorted(zip(models, elements, strict=True), key=lambda pair: pair[0] is model):
        _refuse_if_broken(each)
        changes += [*each.changes, *_describe(each, root, element, version)]
    root.set("version", version)
    if origin and namespace(origin.version) != namespace(version):
        root.attrib.pop(_SCHEMA_LOCATION, None)
    mended = mend(root, version)
    bulks = [Bulk(each, version) for each in models]
    chunks = _validated(_chunks(root, bulks, version), version)
    return chunks, Report([*changes, *mended, *(change for bulk in bulks for change in bulk.changes)])


def _validated(chunks: Iterator[bytes], version: str) -> list[bytes]:
    """The chunks, checked against the schema in a second thread while they are being made."""
    made: list[bytes] = []
    queue: SimpleQueue[bytes | None] = SimpleQueue()
    with ThreadPoolExecutor(1) as pool:
        verdict = pool.submit(first_error_in, iter(queue.get, None), compiled(version))
        try:
            for chunk in chunks:
                made.append(chunk)
                queue.put(chunk)
        finally:
            queue.put(None)
    if problem := verdict.result():
        message = problem.replace(f"{{{namespace(version)}}}", "")
        hint = "put it in the document's namespace" if re.match(r"Element '\w+'", problem) else None
        finding = Finding("error", "invalid-output", message, hint=hint)
        raise ModelError(f"the model cannot be written as valid PMML {version}", Report([finding]))
    return made


def _refuse_if_broken(model: AssociationModel) -> None:
    unresolved = model.origin.findings.only(*FATAL) if model.origin else Report()
    if not (problems := Report([unresolved, missing_numbers(model), broken_invariants(model)])):
        raise ModelError(
            f"{f'model {model.name!r}' if model.name else 'the model'} cannot be written", problems
        )


def _describe(
    model: AssociationModel, root: etree._Element, element: etree._Element, version: str
) -> list[Finding]:
    """Bring the skeleton into line with the model."""
    values = {
        "functionName": "associationRules",
        **{name: getattr(model, field) for field, (name, _) in ATTRIBUTES.items()},
        "numberOfItems": model.number_of_items,
        "numberOfItemsets": model.number_of_itemsets,
        "numberOfRules": model.number_of_rules,
    }
    # What the file has stays while it says the same, and so is mended in the open if it is misspelt.
    same = model.is_scorable == is_scorable(element)
    values["isScorable"] = element.get("isScorable") if same else str(model.is_scorable).lower()
    alone = len(root.findall("*/MiningSchema")) == len(element.findall("MiningSchema"))
    _refuse_unwritable_text(model)
    stated = element.get("functionName", "associationRules")
    for name, value in values.items():
        if value is None:
            element.attrib.pop(name, None)
        else:
            element.set(
                name, spelt(pl.Series([value]), version)[0] if isinstance(value, float) else str(value)
            )
    added = write_fields(root, element, model.fields, alone=alone)
    if stated != "associationRules":
        message = f"changed functionName from {stated!r} to associationRules"
        added.append(Finding("note", "attribute-updated", message))
    narrowed = write_outputs(element, model.outputs, version)
    for stale in element.findall("ModelVerification"):
        element.remove(stale)
    if model.verification:
        _last_before_bulk(element).addnext(parse_own(model.verification.xml))
    return added + narrowed if model.origin else narrowed


def _refuse_unwritable_text(model: AssociationModel) -> None:
    require_xml_text("model's name", [model.name, model.algorithm_name])
    require_xml_text("output", [output.name for output in model.outputs])
    for field in model.fields:
        require_xml_text(
            "field", [field.name, field.missing_value_replacement, *field.values, *field.missing_values]
        )


def _last_before_bulk(element: etree._Element) -> etree._Element:
    return next(element.iterchildren(*_BEFORE_BULK, reversed=True))


def _chunks(root: etree._Element, bulks: list[Bulk], version: str) -> Iterator[bytes]:
    for element in root.iterfind("AssociationModel"):
        _last_before_bulk(element).addnext(etree.PI(MARK))
    _indent(root, "\n")
    body = etree.tostring(root, encoding="utf-8").removeprefix(b"<PMML")
    head, *rest = re.split(rb"(?:    )?<\?%b ?\?>\n?" % MARK.encode(), body)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<PMML xmlns="{namespace(version)}"'.encode() + head
    for bulk, tail in zip(bulks, rest, strict=True):
        yield from bulk.chunks()
        yield tail
    yield b"\n"


def _indent(element: etree._Element, margin: str) -> None:
    """Like etree.indent, but white space stays as it is wherever it may be content."""
    texts = [element.text, *(child.tail for child in element)]
    if len(element) and element.tag not in _HOLDS_TEXT and not any(text and text.strip() for text in texts):
        element.text = margin + "  "
        for child in element:
            child.tail = margin + "  "
            _indent(child, margin + "  ")
        child.tail = margin
