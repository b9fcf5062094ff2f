"""What a document's dictionaries, MiningSchemas and outputs declare, beyond what a schema can check."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from lxml import etree

from ..findings import Report, RowFindings
from ..model import AssociationModel
from ..wording import plural
from .reading.document import Document

Element = etree._Element
# Beneath a model, these attributes name a field, whatever their element.
_REFERENCES = etree.XPath(
    "(LocalTransformations | Output | ModelStats | ModelVerification/VerificationFields)"
    "//*[@field or @targetField][not(ancestor-or-self::Extension or ancestor::InlineTable)]"
)
_BAD_RANKS = etree.XPath(
    "Output/OutputField[@rank < 0 or @rank = 0 and not(@isMultiValued = 1 or @isMultiValued = 'true')]"
)
_OTHER_FUNCTIONS = ("sequences", "classification", "regression", "clustering", "timeSeries", "mixed")


def declaration_findings(document: Document, models: Iterable[AssociationModel]) -> Report:
    """What the XML defines twice, or names without defining it."""

    def report(
        code: str,
        elements: list[Element],
        say: Callable[[Element], str],
        hint: str,
    ) -> None:
        found.append(RowFindings("error", code, elements, say, document.lines.of, hint))

    def define(elements: list[Element], earlier: Iterable[str | None] = ()) -> set[str | None]:
        names, repeats = set(earlier), []
        for element in elements:
            if (name := element.get("name")) in names and name is not None:
                repeats.append(element)
            names.add(name)
        report(
            "duplicate-field",
            repeats,
            lambda element: f"{element.tag!s} {element.get('name')!r} has the name of an earlier field",
            "give each field a name of its own",
        )
        return names

    def refer(elements: list[Element], names: set[str | None], *attributes: str) -> None:
        def name(element: Element) -> str | None:
            return next(filter(None, map(element.get, attributes)), None)

        report(
            "unknown-field",
            [element for element in elements if name(element) and name(element) not in names],
            lambda element: f"{element.tag!s} names an undefined field, {name(element)!r}",
            "add the field, or correct its name",
        )

    found: list[RowFindings] = []
    root, dictionary = document.root, document.root.find("DataDictionary")
    data_fields = root.findall("DataDictionary/DataField")
    shared = define([*data_fields, *root.iterfind("TransformationDictionary/DerivedField")])
    declared = "" if dictionary is None else dictionary.get("numberOfFields", "").strip()
    if (
        dictionary is not None
        and declared.isdecimal()
        and declared.lstrip("0") != str(len(data_fields) or "")
    ):
        message = (
            f"numberOfFields is {declared}, but the dictionary has {plural(len(data_fields), 'DataField')}"
        )
        report("wrong-count", [dictionary], lambda _: message, "convert corrects declared counts")
    elements = root.findall("AssociationModel")
    for element in (elements[model.origin.index] for model in models if model.origin):
        used = element.findall("MiningSchema/MiningField")
        own = [
            *element.iterfind("LocalTransformations/DerivedField"),
            *element.iterfind("Output/OutputField"),
        ]
        define(used)
        names = define(own, shared)
        if dictionary is not None:  # without one every field is unknown, which the schema says in one line
            refer(used, names, "name")
            refer(_REFERENCES(element), names, "field", "targetField")
        report(
            "wrong-function",
            [element] if element.get("functionName") in _OTHER_FUNCTIONS else [],
            lambda model: f"functionName is {model.get('functionName')!r} in an AssociationModel",
            'write functionName="associationRules"',
        )
        report(
            "out-of-range",
            _BAD_RANKS(element),
            lambda field: (
                f"OutputField {field.get('name')!r} has rank {field.get('rank')}, but ranks start at 1"
            ),
            'rank 0 means all rules, and only with isMultiValued="1"',
        )
    return Report(found)
