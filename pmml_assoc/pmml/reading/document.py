"""`read`, and the one streaming pass over a document that it shares with `validate`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from lxml import etree

from ...errors import ModelError, UsageError
from ...finding_codes import reading as codes
from ...model import AssociationModel, Field, Item, Origin, Verification
from ...model.fields import field_and_category
from ...reports import Report
from ...runtime.files import Input, Readable, is_file
from ...runtime.forks import require_polars
from ...wording import first_few, option
from ..fields import read_fields
from ..header import read_header
from ..model_extensions import read_extensions
from ..outputs import read_outputs
from ..schema.versions import namespace
from .line_numbers import Lines, ModelLines, first_step, stamp_of
from .model_attributes import read_attributes
from .model_log import ModelLog
from .namespaces import strip_namespace
from .parser import ModelParser, parse_document
from .references import UNCLEAR_MEANING, resolve_rules
from .root_element import read_version, root_findings
from .xml_source import XmlSource

ModelLike = AssociationModel | Readable
_STRAY_TEXT_SHOWN = 40


@dataclass(frozen=True)
class Document:
    """A PMML file as read. Its models may be broken: `findings` says how."""

    lines: Lines
    version: str
    namespace: str | None
    root: etree._Element
    """The skeleton: everything but Items, Itemsets and rules, with PMML's namespace taken off."""
    models: tuple[AssociationModel, ...]
    findings: Report

    @property
    def source(self) -> XmlSource:
        return self.lines.source

    @property
    def encoding(self) -> str | None:
        return self.lines.encoding

    @property
    def name(self) -> str | None:
        return self.source.input.name

    def open(self) -> BinaryIO:
        return self.source.open()

    def named(self, name: str | None) -> list[AssociationModel]:
        """The models of this name, or all of them for None. "#2" is the second. Raises if there is none."""
        if not self.models:
            raise ModelError(f"cannot read {self._label}", self.findings.only("error"))
        named = [model for n, model in enumerate(self.models, 1) if name in (None, model.name, f"#{n}")]
        if not named:
            raise ModelError(f"{self._label} has no association model named {name!r}; it has {self._names}")
        return named

    def first(self, name: str | None = None) -> AssociationModel:
        """The first of the `named` models. Raises if its references leave it without one clear meaning."""
        model = self.named(name)[0]
        origin = model.origin
        assert origin
        if not origin.findings.only(*UNCLEAR_MEANING).ok:
            errors = origin.findings.only("error")
            raise ModelError(f"the model in {self._label} has no clear meaning", errors)
        if len(self.models) > 1 or origin.findings.parts:
            return replace(model, origin=replace(origin, models=self.models))
        return model

    def pick(self, name: str | None = None) -> AssociationModel:
        """Like `first`, but raises if there are several to choose from."""
        if len(self.named(name)) > 1:
            several = "several association models" + (f" named {name!r}" if name else "")
            raise UsageError(f"{self._label} has {several}; pick one with {option('name')}: {self._names}")
        return self.first(name)

    @property
    def _label(self) -> str:
        return self.name or "the document"

    @property
    def _names(self) -> str:
        """How each model can be picked: by its name if that is unique, or else by its number."""
        names = [model.name for model in self.models]
        uses = Counter(names)
        choices = [name if name and uses[name] == 1 else f"#{n}" for n, name in enumerate(names, 1)]
        return first_few(choices, repr)


def read(source: Readable, *, name: str | None = None) -> AssociationModel:
    """The association model in a path, a binary file or bytes, gzipped or not.

    Args:
        source: The file. "-" is standard input.
        name: Which of several models: its modelName, or a number such as "#2". The default is the first.

    >>> read("fixtures/shop.pmml").number_of_rules
    12
    """
    return read_document(source).first(name)


def as_model(model: ModelLike, name: str | None = None) -> AssociationModel:
    """The model itself, or the one in this file."""
    require_polars()
    if isinstance(model, AssociationModel):
        return model
    if not is_file(model) and not isinstance(model, bytearray | memoryview):
        raise UsageError(f"expected a model, a path, bytes or a binary file, not {type(model).__name__}")
    return read_document(model).pick(name)


def read_document(source: Readable | Input) -> Document:
    """Raises ModelError, with the finding behind it, only for what is not PMML at all."""
    require_polars()
    xml = XmlSource.of(Input.of(source))
    stamp, top = stamp_of(xml), xml.root()
    tag = etree.QName(top)
    if tag.localname != "PMML":
        xml.refuse(codes.NOT_PMML, f"this is XML but not PMML: its root element is <{tag.localname}>")

    root, parsed_models = parse_document(xml, top)
    lines = Lines(xml, root.getroottree().docinfo.encoding, stamp)
    version = read_version(root)
    findings = Report(root_findings(root, version, lines, has_models=bool(parsed_models)))
    logs = [ModelLog(ModelLines(lines, first_step(parsed.element))) for parsed in parsed_models]

    strip_namespace(root, tag.namespace)
    document = Document(lines, version, tag.namespace, root, (), findings)
    skeleton = etree.tostring(root, encoding="utf-8")
    models = tuple(
        _build_model(document, skeleton, index, parsed, logs[index])
        for index, parsed in enumerate(parsed_models)
    )
    model_findings = [part for log in logs for part in log.findings]
    return replace(document, models=models, findings=Report([findings, *model_findings]))


def _build_model(
    document: Document, skeleton: bytes, index: int, parsed: ModelParser, log: ModelLog
) -> AssociationModel:
    """`document` has no models yet, and only the findings that are about all of them."""
    element = parsed.element
    rules = resolve_rules(parsed, log)
    attributes = read_attributes(parsed, log)
    _check_order(parsed, document.version, log)
    _log_tidying(document, parsed, log)
    fields = _own_fields(document.root, element, rules.itemsets.items)
    outputs = read_outputs(element)
    verification = None
    if (sample_records := element.find("ModelVerification")) is not None:
        xml = etree.tostring(sample_records, encoding="unicode", with_tail=False)
        verification = Verification(xml, (rules, fields, outputs))
    origin = Origin(
        version=document.version,
        skeleton=skeleton,
        index=index,
        locate=log.locate,
        attributes=dict(element.attrib),
        findings=Report([document.findings, *log.findings]),
        source=document.source.input,
        printed={"rules": rules.printed, "itemsets": rules.itemsets.printed},
    )
    return AssociationModel(
        rules,
        fields=fields,
        outputs=outputs,
        header=read_header(document.root),
        extensions=read_extensions(element),
        verification=verification,
        origin=origin,
        changes=log.changes,
        **attributes,
    )


def _own_fields(root: etree._Element, model: etree._Element, items: Sequence[Item]) -> tuple[Field, ...]:
    """The model's fields, without those that the dictionary holds only for the document's other models."""
    fields = read_fields(root, model, items)
    unused = {field.name for field in fields if field.usage is None and not field.derived}
    foreign = unused.intersection(root.xpath("*/MiningSchema/MiningField/@name"))
    if foreign:
        bindings = (field_and_category(item, foreign) for item in items)
        foreign -= {binding[0] for binding in bindings if binding}
        foreign -= set(model.xpath("(. | ../TransformationDictionary)//@field"))
    return tuple(field for field in fields if field.name not in foreign)


def _check_order(parsed: ModelParser, version: str, log: ModelLog) -> None:
    if parsed.misplaced:
        log.change(codes.ORDER_CORRECTED, "put Items, Itemsets and rules in that order")
    if version.startswith("2."):  # later versions have a schema to say so
        log.findings.append(
            codes.MISPLACED_ELEMENT.each(
                list(parsed.misplaced),
                lambda kind: f"{kind} is out of place: Items come first, then Itemsets, then rules",
                lambda kind: log.locate(kind, parsed.misplaced[kind]),
            )
        )


def _log_tidying(document: Document, parsed: ModelParser, log: ModelLog) -> None:
    """What reading has put right in the XML around the model's content."""
    if document.namespace != namespace(document.version):
        log.change(codes.NAMESPACE_CORRECTED, "put the document in PMML's namespace")
    if text := parsed.stray_text[:_STRAY_TEXT_SHOWN]:
        log.change(codes.TEXT_DROPPED, f"left out text among the items, itemsets and rules, such as {text!r}")
    if document.source.skipped:
        log.change(codes.SPACE_REMOVED, "removed the white space before the XML declaration")
