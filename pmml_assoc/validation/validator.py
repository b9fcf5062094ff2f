"""`validate`: everything that can be said about a file without its data, from one reading of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from ..errors import ModelError, require_choice
from ..findings import Finding, Report, Severity
from ..model import AssociationModel
from ..model.invariants import broken_references, missing_numbers, out_of_range
from ..pmml.field_references import declaration_findings
from ..pmml.reading.document import Document, read_document
from ..pmml.reading.xml_source import XmlInput
from ..pmml.schema.check import compiled, first_error, schema_findings
from ..pmml.schema.versions import WITH_SCHEMA, elements
from ..runtime.files import Input, PathLike, Readable
from ..wording import first_few, plural
from .consumers.selection import CONSUMERS, consumer_findings
from .item_fields import item_fields, output_measures
from .numbers.bounds import number_findings
from .numbers.distinct_itemsets import Family
from .numbers.vendor_quirks import double_escapes
from .sample_replay import replay_findings
from .structure import structure_errors, structure_warnings


def validate(
    source: AssociationModel | Readable,
    *,
    consumer: str | None = None,
    schema: PathLike | None = None,
    strict: bool = False,
    name: str | None = None,
) -> Report:
    """Every problem in a PMML file or a model. An invalid file does not raise.

    `consumer` adds what that program will refuse or get wrong, `schema` is an XSD to use instead of ours,
    and `name` picks one of the file's association models.
    """
    if consumer is not None:
        require_choice("consumer", consumer, CONSUMERS)
    if isinstance(source, AssociationModel):
        return Report(_of_model(source, consumer, schema), strict=strict)
    try:
        document, passed = read_checked(source) if schema is None else (read_document(source), False)
    except ModelError as error:
        return Report([error.report], strict=strict)
    return Report(document_findings(document, passed, consumer, schema, name), strict=strict)


def read_checked(source: Readable | Input) -> tuple[Document, bool]:
    """A document, and whether it is known to pass its schema. libxml2 checks that on another core."""
    xml = XmlInput.of(Input.of(source))
    top = xml.root()
    version, uri = top.get("version", ""), top.nsmap.get(top.prefix) or ""
    if version not in WITH_SCHEMA:
        return read_document(xml.input), False
    # Compiled here: a thread that builds XML before it parses any shares lxml's table of names with the main
    # thread, which the reader is adding to.
    schema = compiled(version, uri)
    # The stream is closed first, which stops the check at once when the reader refuses the file.
    with ThreadPoolExecutor(1) as pool, xml.open() as stream:
        problem = pool.submit(first_error, lambda: stream, schema)
        return read_document(xml.input), problem.result() is None


def document_findings(
    document: Document, passed: bool, consumer: str | None, schema: PathLike | None, name: str | None
) -> Iterator[Finding | Report]:
    models = document.named(name) if document.models else ()
    if name is None or not models:
        yield document.findings
    else:
        yield from (model.origin.findings for model in models if model.origin)
    if models or schema:
        has_others = passed and any(
            elements(document.version)[str(c.tag)].unchecked for c in document.root.iterchildren("*")
        )
        if has_others or not passed:
            yield schema_findings(document, schema)
    yield declaration_findings(document, models)
    for model in models:
        if document.version not in WITH_SCHEMA:  # a schema says the same in its own words
            yield _absent_numbers(model)
        yield model_findings(model)
    if consumer:
        yield consumer_findings(document, consumer)
    if models:
        yield other_models(len(document.models) - len(models))
        against = f"the schema {schema}" if schema else f"the PMML {document.version} schema"
        yield _checked(
            models, against if schema or document.version in WITH_SCHEMA else None, consumer, document.name
        )


def _of_model(
    model: AssociationModel, consumer: str | None, schema: PathLike | None
) -> Iterator[Finding | Report]:
    from ..pmml.writing.document import to_bytes

    own = Report([model.file_findings, _absent_numbers(model), model_findings(model)])
    yield own
    try:
        written = to_bytes(model)
    except ModelError as error:
        if own.ok:
            yield error.report if not error.report.ok else Finding("error", "unwritable", error.args[0])
        yield _checked([model], None, None, None)
        return
    document = read_document(written)
    yield declaration_findings(
        document, document.named(f"#{model.origin.index + 1}" if model.origin else None)
    )
    if schema or consumer:
        yield schema_findings(document, schema)
        yield consumer_findings(document, consumer) if consumer else Report()
    yield _checked([model], f"the schema {schema}" if schema else "the PMML schema", consumer, None)


def _absent_numbers(model: AssociationModel) -> Report:
    """A number that the reader could not read has been reported, and is not called missing as well."""
    unreadable = {finding.line for finding in model.file_findings.only("bad-number")}
    missing = missing_numbers(model)
    return Report(finding for finding in missing if finding.line not in unreadable) if unreadable else missing


def other_models(count: int) -> Report:
    message = f"did not check the file's {plural(count, 'other association model')}"
    return Report([Finding("note", "other-models", message, hint="--model picks one")] if count > 0 else [])


def doubts(
    model: AssociationModel, *, document: Document | None, passed: bool, numbers: bool, strict: bool
) -> Report:
    """For `verify`: one warning if `validate` would fail, were it just as `strict`.

    Numbers that the data bears out cannot contradict each other, so `numbers` can save looking at them.
    """
    parts = [model.file_findings]
    if document:
        parts += [declaration_findings(document, [model]), Report() if passed else schema_findings(document)]
        parts.append(Report() if document.version in WITH_SCHEMA else _absent_numbers(model))
    if strict:
        parts.append(model_findings(model))
    else:
        parts += [Report(broken_references(model)), structure_errors(model)]
        parts.append(replay_findings(model) if document else Report())
        parts.append(number_findings(model) if numbers else Report(out_of_range(model)))
    found = Report(parts, strict=strict)
    if found.ok:
        return Report()
    worst: Severity = "error" if found.count("error") else "warning"
    codes = list(dict.fromkeys(part.code for part in found.only(worst).parts))
    message = f"validate would fail, with {plural(found.count(worst), worst)}: {first_few(codes)}"
    file = document.name if document else None
    return Report([Finding("warning", "fails-validation", message, file, hint="run validate to see them")])


def model_findings(model: AssociationModel) -> Report:
    family = Family(model)
    return Report(
        [
            *broken_references(model),
            structure_errors(model),
            *structure_warnings(family),
            *item_fields(model),
            *output_measures(model),
            double_escapes(model),
            number_findings(model, family),
            replay_findings(model),
        ]
    )


def _checked(
    models: Sequence[AssociationModel], schema: str | None, consumer: str | None, file: str | None
) -> Finding:
    sizes = {
        f"{noun}s": sum(len(getattr(model, f"{noun}s")) for model in models)
        for noun in ("rule", "itemset", "item")
    }
    contents = ", ".join(plural(size, nouns[:-1]) for nouns, size in sizes.items())
    which = plural(len(models), "association model")
    checks = [schema, "references", "fields", "ranges", "thresholds", consumer and f"what {consumer} needs"]
    message = (
        f"checked {which} ({contents}): {', '.join(filter(None, checks))}, "
        "and whether the numbers agree with each other"
    )
    hint = "only verify, with the data, can show that the numbers are true"
    return Finding("note", "checked", message, file, hint=hint, details={"models": len(models), **sizes})
