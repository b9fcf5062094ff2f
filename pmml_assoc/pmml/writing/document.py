"""Models to bytes. Nothing is written unless its references, its ranges and its schema are in order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from queue import SimpleQueue
from typing import cast

from ...errors import ModelError, UsageError, require_choice
from ...finding_codes.schema import UNCHECKED_MODEL
from ...finding_codes.writing import INVALID_OUTPUT, VERSION_CHANGED
from ...findings import Finding
from ...model import AssociationModel
from ...model.header import noting
from ...model.invariants import broken_invariants, missing_numbers
from ...reports import Report
from ...wording import option
from ..field_references import declaration_findings_in
from ..header import read_header, write_header
from ..reading.document import ModelLike, as_model
from ..reading.namespaces import strip_namespace
from ..reading.references import UNCLEAR_MEANING
from ..schema.check import first_error_in
from ..schema.own_xsd import compiled
from ..schema.versions import VERSIONS, WRITABLE, Version, namespace
from ..xml_tree import Element
from .combining import combine, keep_only_its_model, left_out_note, shared_header
from .rule_elements import RuleElements
from .schema_repairs import repair
from .skeleton import document_chunks, skeleton_of, update_model_element

Models = ModelLike | Sequence[ModelLike]
"""A model or its file, or a list of them."""
_DEFAULT_VERSION = "4.4"
_WITH_ALL_MEASURES = VERSIONS[VERSIONS.index("4.1") :]
_SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"


@dataclass(frozen=True)
class BuiltDocument:
    """A document that has passed its schema."""

    chunks: list[bytes]
    changes: Report
    findings: Report
    """The errors and warnings about its declarations, and from the `check` of its models."""


def to_bytes(model: Models, *, version: Version | None = None, name: str | None = None) -> bytes:
    """The document that `write` writes.

    Args:
        model: A model or its file, or a list of them.
        version: The PMML version, as for `write`.
        name: Which model to take from a file that has several.

    >>> to_bytes("fixtures/shop.pmml", version="4.3").splitlines()[1]
    b'<PMML xmlns="http://www.dmg.org/PMML-4_3" version="4.3">'
    """
    return b"".join(build_document(model, version, name).chunks)


def build_document(
    given: Models,
    asked_version: str | None,
    name: str | None = None,
    *,
    note_changes: bool = False,
    check: Callable[[AssociationModel], Report] = lambda model: Report(),
) -> BuiltDocument:
    """One model is written within its own document, and a list as a document of just those models.

    With `note_changes`, another program's Header gets an annotation if anything was changed.
    `check` is run on each model while another thread checks the schema, which takes longer.
    """
    models = _as_models(given, name)
    version = _version_to_write(models, asked_version)
    header, changes = shared_header(models)
    if _is_list(given):
        root, updates = _skeleton_for_only(models, version)
    else:
        root, updates = _skeleton_with_siblings(models[0], version)
        models = _with_its_siblings(models[0])
    write_header(root, header)
    changes += updates + repair(root, version)
    rule_elements = [RuleElements.of(each, version) for each in models]
    for each in rule_elements:
        changes += each.changes
    if note_changes and _rewrites_a_file(models, changes):
        write_header(root, noting(read_header(root), f"rewrote this file as PMML {version}"))
    chunks = document_chunks(root, [each.chunks() for each in rule_elements], version)
    with _checking_schema(chunks, version) as made:
        strip_namespace(root, namespace(version))  # XML that a caller gave may be in it
        findings = Report([declaration_findings_in(root, range(len(models))), *map(check, models)])
    return BuiltDocument(made, Report(changes), findings.only("error", "warning"))


def _is_list(given: Models) -> bool:
    return isinstance(given, Sequence) and not isinstance(given, str | bytes | bytearray | memoryview)


def _as_models(given: Models, name: str | None) -> list[AssociationModel]:
    listed = cast("Sequence[ModelLike]", given if _is_list(given) else [given])
    if not listed:
        raise UsageError("there is no model to write")
    return [as_model(each, name) for each in listed]


def _rewrites_a_file(models: Sequence[AssociationModel], changes: Sequence[Finding]) -> bool:
    is_changed = any(change.code != UNCHECKED_MODEL.name for change in changes)
    return is_changed and any(model.origin for model in models)


def _version_to_write(models: Sequence[AssociationModel], asked: str | None) -> str:
    if asked is None:
        own = (each.version if each.version in _WITH_ALL_MEASURES else _DEFAULT_VERSION for each in models)
        return max(own, key=VERSIONS.index)
    if not isinstance(asked, str):
        raise UsageError(f"{option('version')} must be text, such as '4.2', not {asked!r}")
    require_choice("version", asked, WRITABLE)
    return asked


def _skeleton_with_siblings(model: AssociationModel, version: str) -> tuple[Element, list[Finding]]:
    root = skeleton_of(model)
    changes = _set_version(root, model, version)
    pairs = zip(_with_its_siblings(model), root.findall("AssociationModel"), strict=True)
    # The models share a DataDictionary. The one that was asked for goes last, so that its fields win.
    for each, element in sorted(pairs, key=lambda pair: pair[0] is model):
        changes += _put_in(root, element, each, version)
    return root, changes


def _skeleton_for_only(models: Sequence[AssociationModel], version: str) -> tuple[Element, list[Finding]]:
    skeletons, changes = [], []
    for model in models:
        root = skeleton_of(model)
        changes += left_out_note(keep_only_its_model(root, model), models)
        changes += _set_version(root, model, version)
        changes += _put_in(root, root.findall("AssociationModel")[0], model, version)
        skeletons.append(root)
    return combine(skeletons), list(dict.fromkeys(changes))


def _put_in(root: Element, element: Element, model: AssociationModel, version: str) -> list[Finding]:
    _refuse_if_broken(model)
    return [*model.changes, *update_model_element(root, element, model, version)]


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


@contextmanager
def _checking_schema(chunks: Iterator[bytes], version: str) -> Iterator[list[bytes]]:
    """Makes the chunks, which a second thread checks meanwhile. The block ends by raising if they failed."""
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
        yield made
    if error := check.result():
        report = Report([_invalid_output(error, version)])
        raise ModelError(f"the model cannot be written as valid PMML {version}", report)


def _invalid_output(schema_error: str, version: str) -> Finding:
    code = INVALID_OUTPUT
    names_element_without_namespace = re.match(r"Element '\w+'", schema_error)
    if names_element_without_namespace:
        code = code.with_hint("put it in the document's namespace")
    return code.finding(schema_error.replace(f"{{{namespace(version)}}}", ""))
