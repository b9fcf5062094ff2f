"""Models to bytes. Nothing is written unless its references, its ranges and its schema are in order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from ...errors import ModelError, require_choice
from ...finding_codes.writing import INVALID_OUTPUT, VERSION_CHANGED
from ...findings import Finding
from ...model import AssociationModel
from ...model.invariants import broken_invariants, missing_numbers
from ...reports import Report
from ...runtime.files import Writable, output
from ..reading.document import ModelLike, as_model
from ..reading.references import UNCLEAR_MEANING
from ..schema.check import first_error_in
from ..schema.own_xsd import compiled
from ..schema.versions import VERSIONS, WRITABLE, namespace
from ..xml_tree import Element
from .repairs import repair
from .rule_elements import RuleElements
from .skeleton import document_chunks, skeleton_of, update_model_element

_DEFAULT_VERSION = "4.4"
_WITH_ALL_MEASURES = VERSIONS[VERSIONS.index("4.1") :]
_SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"


def write(model: ModelLike, target: Writable, *, version: str | None = None) -> Report:
    """Write schema-validated PMML, gzipped for `.gz`, and report what was repaired or changed on the way.

    `version` is the PMML version to write. By default a model read from 4.1 or later keeps its version,
    and any other is written as 4.4. On any failure, a file already at `target` is untouched.
    """
    chunks, changes = _build_document(as_model(model), version)
    with output(target) as file:
        file.writelines(chunks)
    return changes


def to_bytes(model: ModelLike, *, version: str | None = None) -> bytes:
    """The document that `write` writes."""
    chunks, _ = _build_document(as_model(model), version)
    return b"".join(chunks)


def _version_to_write(model: AssociationModel, asked: str | None) -> str:
    if asked is None:
        return model.version if model.version in _WITH_ALL_MEASURES else _DEFAULT_VERSION
    require_choice("version", asked, WRITABLE)
    return asked


def _build_document(model: AssociationModel, asked_version: str | None) -> tuple[list[bytes], Report]:
    """The document's bytes, in chunks, and the changes made to write it."""
    version = _version_to_write(model, asked_version)
    root = skeleton_of(model)
    models = _with_its_siblings(model)
    changes = _set_version(root, model, version)
    pairs = zip(models, root.findall("AssociationModel"), strict=True)
    # The models share a DataDictionary. The one that was asked for goes last, so that its fields win.
    for each, element in sorted(pairs, key=lambda pair: pair[0] is model):
        _refuse_if_broken(each)
        changes += each.changes
        changes += update_model_element(root, element, each, version)
    changes += repair(root, version)
    rule_elements = [RuleElements.of(each, version) for each in models]
    changes += [change for each in rule_elements for change in each.changes]
    chunks = document_chunks(root, [each.chunks() for each in rule_elements], version)
    return _validated(chunks, version), Report(changes)


def _with_its_siblings(model: AssociationModel) -> list[AssociationModel]:
    """All the association models of the model's document, with this one in the place of the one read."""
    if not (model.origin and model.origin.models):
        return [model]
    models = list(model.origin.models)
    models[model.origin.index] = model
    return models


def _set_version(root: Element, model: AssociationModel, version: str) -> list[Finding]:
    root.set("version", version)
    if model.origin is None or model.origin.version == version:
        return []
    if namespace(model.origin.version) != namespace(version):
        root.attrib.pop(_SCHEMA_LOCATION, None)  # it names the XSD of the old version
    return [VERSION_CHANGED.finding(f"changed PMML {model.origin.version} to {version}")]


def _refuse_if_broken(model: AssociationModel) -> None:
    unresolved = model.origin.findings.only(*UNCLEAR_MEANING) if model.origin else Report()
    problems = Report([unresolved, missing_numbers(model), broken_invariants(model)])
    if not problems.ok:
        name = f"model {model.name!r}" if model.name else "the model"
        raise ModelError(f"{name} cannot be written", problems)


def _validated(chunks: Iterator[bytes], version: str) -> list[bytes]:
    """The chunks, checked against the schema in a second thread while they are being made."""
    made: list[bytes] = []
    queue: SimpleQueue[bytes | None] = SimpleQueue()
    with ThreadPoolExecutor(1) as pool:
        check = pool.submit(first_error_in, iter(queue.get, None), compiled(version))
        try:
            for chunk in chunks:
                made.append(chunk)
                queue.put(chunk)
        finally:
            queue.put(None)
    if error := check.result():
        report = Report([_invalid_output(error, version)])
        raise ModelError(f"the model cannot be written as valid PMML {version}", report)
    return made


def _invalid_output(schema_error: str, version: str) -> Finding:
    code = INVALID_OUTPUT
    names_element_without_namespace = re.match(r"Element '\w+'", schema_error)
    if names_element_without_namespace:
        code = code.with_hint("put it in the document's namespace")
    return code.finding(schema_error.replace(f"{{{namespace(version)}}}", ""))
