"""`validate`: everything that can be said about a file without its data, from one reading of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from ..errors import ModelError, require_choice
from ..finding_codes.validation import CHECKED, OTHER_MODELS, UNWRITABLE
from ..findings import Finding
from ..model import AssociationModel
from ..pmml.field_references import declaration_findings
from ..pmml.reading.document import Document, read_document
from ..pmml.reading.xml_source import parse_fragment
from ..pmml.schema.check import read_checked, schema_findings
from ..pmml.schema.content_model import elements
from ..pmml.schema.versions import WITH_SCHEMA
from ..reports import Report, codes_to_ignore, one_or_several, report_of
from ..runtime.files import PathLike, Readable
from ..wording import listed, plural
from .consumers.check import CONSUMERS, consumer_findings
from .model_checks import absent_numbers, model_findings

ConsumerName = Literal["jpmml", "pmml4s", "arules"]


def validate(
    source: AssociationModel | Readable,
    *,
    consumer: ConsumerName | Iterable[ConsumerName] | None = None,
    schema: PathLike | None = None,
    strict: bool = False,
    ignore: str | Iterable[str] = (),
    name: str | None = None,
) -> Report:
    """Every problem in a PMML file or a model. An invalid file does not raise.

    Args:
        source: A model, or a path, bytes or a binary file.
        consumer: One or several of "jpmml", "pmml4s" and "arules". Adds what each will refuse or get wrong.
        schema: An XSD to use instead of ours.
        strict: Fail on warnings too.
        ignore: Finding codes to leave out. The verdict counts them. An unreadable file still fails.
        name: Picks one of the file's association models.

    >>> validate("fixtures/shop.pmml", strict=True)
    <Report passed: 0 errors, 0 warnings>
    """
    consumers, ignore = one_or_several(consumer), codes_to_ignore(ignore)
    for each in consumers:
        require_choice("consumer", each, CONSUMERS)
    if isinstance(source, AssociationModel):
        return Report(_in_memory_findings(source, consumers, schema), strict=strict, ignore=ignore)
    try:
        if schema is None:
            document, passed_schema = read_checked(source)
        else:
            document, passed_schema = read_document(source), False
    except ModelError as error:
        return Report([report_of(error)], strict=strict)
    return Report(
        document_findings(document, passed_schema, consumers, schema, name), strict=strict, ignore=ignore
    )


def document_findings(
    document: Document,
    passed_schema: bool,
    consumers: Sequence[str] | None,
    schema: PathLike | None,
    name: str | None,
) -> Iterator[Finding | Report]:
    """What `validate` says of a document that has been read. `passed_schema` comes from `read_checked`."""
    models = document.named(name) if document.models else []
    yield _reading_findings(document, models, name)
    if (models or schema) and (not passed_schema or _has_other_kinds_of_model(document)):
        yield schema_findings(document, schema)
    yield declaration_findings(document, models)
    if not models:
        return
    for model in models:
        if document.version not in WITH_SCHEMA:
            yield absent_numbers(model)
        yield model_findings(model)
    for consumer in consumers or ():
        yield consumer_findings(document, consumer)
    yield other_models(len(document.models) - len(models))
    yield nested_models(models[0])
    yield _checked_note(models, _schema_name(document, schema), consumers or (), document.name)


def _reading_findings(document: Document, models: Sequence[AssociationModel], name: str | None) -> Report:
    """What the reader found: in the whole document, or only in the models that were picked by name."""
    if name is None or not models:
        return document.findings
    return Report(model.origin.findings for model in models if model.origin)


def _has_other_kinds_of_model(document: Document) -> bool:
    """Our schemas pass over these, and `schema_findings` says so."""
    declared = elements(document.version)
    return any(declared[str(child.tag)].unchecked for child in document.root.iterchildren("*"))


def _schema_name(document: Document, schema: PathLike | None) -> str | None:
    if schema:
        return f"the schema {schema}"
    return f"the PMML {document.version} schema" if document.version in WITH_SCHEMA else None


def _in_memory_findings(
    model: AssociationModel, consumers: Sequence[str], schema: PathLike | None
) -> Iterator[Finding | Report]:
    """The checks that need XML look at the file that `write` would give."""
    from ..pmml.writing.document import to_bytes

    report = Report([model.file_findings, absent_numbers(model), model_findings(model)])
    yield report
    try:
        written = to_bytes(model)
    except ModelError as error:
        if report.ok:  # otherwise the errors above are the reason
            yield UNWRITABLE.finding(error.args[0]) if report_of(error).ok else report_of(error)
        yield _checked_note([model], schema_name=None, consumers=(), file=None)
        return
    document = read_document(written)
    position = f"#{model.origin.index + 1}" if model.origin else None
    yield declaration_findings(document, document.named(position))
    if schema or consumers:
        yield schema_findings(document, schema)
    for consumer in consumers:
        yield consumer_findings(document, consumer)
    yield _checked_note(
        [model], f"the schema {schema}" if schema else "the PMML schema", consumers, file=None
    )


def other_models(count: int) -> Report:
    """A note that so many of the file's association models were passed over, if any were."""
    if count <= 0:
        return Report()
    return Report(
        [OTHER_MODELS.finding(f"did not check the file's {plural(count, 'other association model')}")]
    )


def nested_models(model: AssociationModel) -> Report:
    """A note on the association models that lie within other elements of this model's file, if any do."""
    if model.origin is None:
        return Report()
    nested = parse_fragment(model.origin.skeleton).findall("*//AssociationModel")
    if not nested:
        return Report()
    message = f"did not check {plural(len(nested), 'association model')} nested in another model"
    code = OTHER_MODELS.with_hint("to check a nested model, move it directly under the PMML element")
    return Report([code.finding(message, model.origin.locate(None, None))])


def _checked_note(
    models: Sequence[AssociationModel], schema_name: str | None, consumers: Sequence[str], file: str | None
) -> Finding:
    rules = sum(len(model.rules) for model in models)
    itemsets = sum(len(model.itemsets) for model in models)
    items = sum(len(model.items) for model in models)
    checks = ["references", "fields", "ranges", "thresholds"]
    if schema_name:
        checks.insert(0, schema_name)
    if consumers:
        checks.append(f"what {listed(consumers)} {'needs' if len(consumers) == 1 else 'need'}")
    message = (
        f"checked {plural(len(models), 'association model')} "
        f"({plural(rules, 'rule')}, {plural(itemsets, 'itemset')}, {plural(items, 'item')}): "
        f"{', '.join(checks)}, and whether the numbers agree with each other"
    )
    return CHECKED.finding(
        message, (file, None), models=len(models), rules=rules, itemsets=itemsets, items=items
    )
