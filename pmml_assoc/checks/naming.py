"""The fields that items, outputs and the MiningSchema name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from lxml import etree

from ..findings import Repeated, Report, Severity, plural, some
from ..measures import MEASURES
from ..model import AssociationModel
from ..model.fields import resolve
from ..model.invariants import about
from ..pmml.reader import Document
from .family import placeholders

Element = etree._Element
_NOT_INPUTS = (None, "group", "order", "supplementary", "frequencyWeight", "analysisWeight")
# Beneath a model, these attributes name a field, whatever their element.
_REFERENCES = etree.XPath(
    "(LocalTransformations | Output | ModelStats | ModelVerification/VerificationFields)"
    "//*[@field or @targetField][not(ancestor-or-self::Extension or ancestor::InlineTable)]"
)
_BAD_RANKS = etree.XPath(
    "Output/OutputField[@rank < 0 or @rank = 0 and not(@isMultiValued = 1 or @isMultiValued = 'true')]"
)
_OTHER_FUNCTIONS = ("sequences", "classification", "regression", "clustering", "timeSeries", "mixed")


def item_fields(model: AssociationModel) -> Iterator[Repeated]:
    """Items that no input can ever give. A field that is not defined at all is a broken invariant."""
    fields, items = {field.name: field for field in model.fields}, model.items
    values = {name: set(field.values) for name, field in fields.items() if field.values}
    inputs = [name for name, field in fields.items() if field.usage not in _NOT_INPUTS or field.derived]
    rows, groups = (
        np.flatnonzero(~placeholders(model)).tolist(),
        [f.name for f in model.fields if f.usage == "group"],
    )

    def unmatched(rows: list[int], why: Callable[[int], str], hint: str) -> Repeated:
        return Repeated(
            "warning",
            "unmatchable-item",
            rows,
            lambda row: f"item {items[row].value!r} {why(row)}",
            model.item_place,
            hint,
        )

    if groups:
        if groups[1:] or not inputs:
            has = f"the group fields {some(groups)}" if inputs else "a group field, but no field for the item"
            hint = "transactions need one group field and one active field"
            yield about(model, "warning", "unclear-input", f"the MiningSchema has {has}", hint)
        elif all(name in values for name in inputs):
            listed = set().union(*(values[name] for name in inputs))
            strays = [row for row in rows if listed.isdisjoint([items[row].value, items[row].category])]
            yield unmatched(strays, lambda _: f"is not among the Values of {some(inputs)}", "add the Value")
        return
    named = {row: pair for row in rows if (pair := resolve(items[row], fields))}
    if rows and not named:
        message = "the MiningSchema has no group field, and no item names a field of a table"
        hint = 'for transactions, give the transaction\'s field usageType="group"'
        yield about(model, "warning", "unclear-input", message, hint)
        return
    usable = set(inputs)
    yield unmatched(
        [row for row in rows if row not in named],
        lambda _: "names no field",
        "add the field, or correct the item",
    )
    yield unmatched(
        [row for row, (name, _) in named.items() if name in fields and name not in usable],
        lambda row: f"needs the field {named[row][0]!r}, which is no input of the model",
        "make it an active MiningField",
    )
    yield unmatched(
        [
            row
            for row, (name, category) in named.items()
            if category and category not in values.get(name, [category])
        ],
        lambda row: f"needs {named[row][1]!r}, which is not among the Values of {named[row][0]!r}",
        "add the Value",
    )


def output_measures(model: AssociationModel) -> Iterator[Repeated]:
    """Outputs that rank by, or return, a measure that rules may leave out and these do."""
    for measure in MEASURES[2:]:
        users = [field.name for field in model.outputs if measure in (field.rank_basis, field.feature)]
        if users and (lacking := model.rules.table[measure].null_count()):
            message = (
                f"the output {some(users)} needs {measure}, which is absent from {plural(lacking, 'rule')}"
            )
            yield about(model, "warning", "output-lacks-measure", message, "fill computes it from the data")


def declarations(document: Document, models: Iterable[AssociationModel]) -> Report:
    """What the XML defines twice, or names without defining it."""

    def report(
        code: str,
        elements: list[Element],
        say: Callable[[Element], str],
        hint: str,
        severity: Severity = "error",
    ) -> None:
        found.append(Repeated(severity, code, elements, say, document.lines.of, hint))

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

    found: list[Repeated] = []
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
