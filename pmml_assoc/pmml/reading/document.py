"""One streaming pass over a document, for `read` and `validate` alike."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, BinaryIO

import polars as pl
from lxml import etree

from ...errors import ModelError, UsageError
from ...findings import Finding, Report, RowFindings, Severity
from ...model import AssociationModel, Origin, Verification
from ...model.association_model import ATTRIBUTES
from ...runtime.files import Input, Readable
from ...wording import first_few
from ..fields import read_fields, read_outputs
from ..schema.versions import VERSIONS, namespace, version_of
from .line_numbers import Address, Lines, ModelLines, first_step
from .parser import ModelParser, harvested, parse_numbers
from .references import FATAL, Resolution
from .xml_source import XmlInput, strip_namespace

ModelLike = AssociationModel | Readable
COUNTS = {"numberOfItems": "Item", "numberOfItemsets": "Itemset", "numberOfRules": "AssociationRule"}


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
    def source(self) -> XmlInput:
        return self.lines.source

    @property
    def encoding(self) -> str | None:
        return self.lines.encoding

    @property
    def name(self) -> str | None:
        return self.source.input.name

    def open(self) -> BinaryIO:
        return self.lines.source.open()

    def pick(self, name: str | None = None) -> AssociationModel:
        """The only model of this name, or the only one at all, provided that it has one clear meaning."""
        if self.named(name)[1:]:
            several = "several association models" + (f" named {name!r}" if name else "")
            raise UsageError(f"{self._label} has {several}; pick one with --model (name=): {self._names}")
        return self.first(name)

    @property
    def _label(self) -> str:
        return self.name or "the document"

    @property
    def _names(self) -> str:
        names = [model.name for model in self.models]
        uses = Counter(names)
        handles = [name if name and uses[name] == 1 else f"#{n}" for n, name in enumerate(names, 1)]
        return first_few(handles, repr)

    def named(self, name: str | None) -> list[AssociationModel]:
        """The models of this name, if one is given: at least one. "#2" names the second model."""
        if not self.models:
            raise ModelError(f"cannot read {self._label}", self.findings.only("error"))
        named = [model for n, model in enumerate(self.models, 1) if name in (None, model.name, f"#{n}")]
        if not named:
            raise ModelError(f"{self._label} has no association model named {name!r}; it has {self._names}")
        return named

    def first(self, name: str | None = None) -> AssociationModel:
        model = self.named(name)[0]
        origin = model.origin
        assert origin
        if not origin.findings.only(*FATAL).ok:
            raise ModelError(
                f"the model in {self._label} has no clear meaning", origin.findings.only("error")
            )
        if self.models[1:] or origin.findings.parts:
            return replace(model, origin=replace(origin, models=self.models))
        return model


def read(source: Readable, *, name: str | None = None) -> AssociationModel:
    """The association model in a path, a binary file or bytes, gzipped or not. `name` picks among several."""
    return read_document(source).first(name)


def as_model(model: ModelLike, name: str | None = None) -> AssociationModel:
    return model if isinstance(model, AssociationModel) else read_document(model).pick(name)


def is_scorable(model: etree._Element) -> bool:
    return model.get("isScorable", "true").strip().lower() not in ("false", "0")


def read_document(source: Readable | Input) -> Document:
    """Raises ModelError, with the finding behind it, only for what is not PMML at all."""
    return _Reading(XmlInput.of(Input.of(source))).document()


class _Reading:
    def __init__(self, source: XmlInput) -> None:
        top = etree.QName(start := source.root())
        if top.localname != "PMML":
            source.refuse("not-pmml", f"this is XML but not PMML: its root element is <{top.localname}>")
        self.source, self.uri = source, top.namespace
        self.root, self.harvests = harvested(source, start)
        self.lines = Lines(source, self.root.getroottree().docinfo.encoding)
        self.findings: list[Finding | RowFindings] = []
        self.version = self._version()

    def _at(
        self, address: Address, severity: Severity, code: str, message: str, hint: str | None
    ) -> RowFindings:
        return RowFindings.once(partial(self.lines.at, address), severity, code, message, hint)

    def _version(self) -> str:
        declared, implied = self.root.get("version", "").strip(), version_of(self.uri)
        version = declared if declared in VERSIONS else implied or "4.4"
        if version != declared:
            message = f"version is {declared!r}, which is no PMML version; the file is read as {version}"
            self.findings.append(
                self._at((), "error", "unknown-version", message, "convert writes a true one")
            )
        if self.uri != namespace(version) and not (version.startswith("2.") and self.uri is None):
            has = f"the namespace {self.uri}" if self.uri else "no namespace"
            message = f"the document has {has}, but PMML {version} has {namespace(version)}"
            severity: Severity = "warning" if self.uri == namespace(version).replace(":", "s:") else "error"
            self.findings.append(self._at((), severity, "wrong-namespace", message, "convert corrects it"))
        if self.source.skipped:
            message, file = "there is white space before the XML declaration", self.source.input.name
            self.findings.append(Finding("error", "leading-space", message, file, 1, "convert removes it"))
        return version

    def document(self) -> Document:
        steps = [first_step(harvest.element) for harvest in self.harvests]
        if not self.harvests:
            tags = (str(child.tag).removeprefix(f"{{{self.uri}}}") for child in self.root.iter("*"))
            others = [tag for tag in dict.fromkeys(tags) if tag.endswith("Model")]
            message = "the document holds no PMML AssociationModel"
            if "AssociationModel" in others:
                message += " of its own, and one that lies within another element is not read"
            elif others:
                message += f", only {first_few(others)}"
            self.findings.append(self._at((), "error", "no-association-model", message, None))
        strip_namespace(self.root, self.uri)
        skeleton = etree.tostring(self.root, encoding="utf-8")
        shared = Report(self.findings)
        models = tuple(self._model(index, step, skeleton, shared) for index, step in enumerate(steps))
        return Document(self.lines, self.version, self.uri, self.root, models, Report(self.findings))

    def _model(self, index: int, step: str, skeleton: bytes, shared: Report) -> AssociationModel:
        harvest, place = self.harvests[index], ModelLines(self.lines, step)
        element, found = harvest.element, Resolution(harvest, place)
        attributes = self._attributes(element, step, found)
        self._check_order(harvest, place, found)
        if self.uri != namespace(self.version):
            found.say("note", "namespace-corrected", "put the document in PMML's namespace")
        if text := harvest.stray_text[:40]:
            message = f"left out text among the items, itemsets and rules, such as {text!r}"
            found.say("warning", "text-dropped", message)
        if self.source.skipped:
            found.say("note", "space-removed", "removed the white space before the XML declaration")
        rules = found.rules
        fields, outputs = read_fields(self.root, element, rules.itemsets.items), read_outputs(element)
        checked = element.find("ModelVerification")
        xml = None if checked is None else etree.tostring(checked, encoding="unicode", with_tail=False)
        self.findings += found.findings
        return AssociationModel(
            rules,
            fields=fields,
            outputs=outputs,
            verification=None if xml is None else Verification(xml, (rules, fields, outputs)),
            origin=Origin(
                self.version,
                skeleton,
                index,
                place,
                dict(element.attrib),
                Report([shared, *found.findings]),
                source=self.source.input,
            ),
            changes=found.changes,
            **attributes,
        )

    def _attributes(self, element: etree._Element, step: str, found: Resolution) -> dict[str, Any]:
        def number(name: str, kind: type) -> float | None:
            text = element.get(name)
            value = parse_numbers(pl.Series([text], dtype=pl.String))[0]
            if text is not None and (value is None or (kind is int and not value.is_integer())):
                message = f"{name} is {text!r}, which is not a {'whole' if kind is int else 'finite'} number"
                found.findings.append(
                    self._at((step,), "error", "bad-number", message, "fill computes it from data")
                )
                found.say("warning", "number-dropped", f"left out {name}={text!r}")
                return None
            return value  # type: ignore[no-any-return]

        values: dict[str, Any] = {
            field: element.get(name) if kind is str else number(name, kind)
            for field, (name, kind) in ATTRIBUTES.items()
            if kind is not bool
        }
        values["is_scorable"] = is_scorable(element)
        for name, tag in COUNTS.items():
            declared = values["number_of_data_items"] if tag == "Item" else number(name, int)
            actual = found.counts[tag]
            # numberOfItems may count the data's items, of which the model need not list all.
            if declared is not None and (declared < actual if tag == "Item" else declared != actual):
                message = f"{name} is {declared:.0f}, but the model has {actual:,} {tag} elements"
                found.findings.append(
                    self._at((step,), "error", "wrong-count", message, "convert corrects declared counts")
                )
                found.say("note", "count-corrected", f"corrected {name} from {declared:.0f} to {actual}")
        return values

    def _check_order(self, harvest: ModelParser, place: ModelLines, found: Resolution) -> None:
        if harvest.misplaced:
            found.say("note", "order-corrected", "put Items, Itemsets and rules in that order")
        if self.version.startswith("2."):  # later versions have a schema to say so
            found.findings.append(
                RowFindings(
                    "error",
                    "misplaced-element",
                    list(harvest.misplaced.items()),
                    lambda first: f"{first[0]} is out of place: Items come first, then Itemsets, then rules",
                    lambda first: place(*first),
                    "convert puts them in order",
                )
            )
