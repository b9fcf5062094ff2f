"""Faults in a document's dictionaries, MiningSchemas and outputs that no schema can see."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from ..finding_codes.model import OUT_OF_RANGE, UNKNOWN_FIELD
from ..finding_codes.reading import WRONG_COUNT
from ..finding_codes.writing import DUPLICATE_FIELD, WRONG_FUNCTION
from ..findings import Code, Place, nowhere
from ..model import AssociationModel
from ..reports import Report
from ..wording import plural
from .reading.document import Document
from .xml_tree import Element, tag_of

# Beneath a model, these attributes name a field, whatever their element.
_FIELD_REFERENCES = etree.XPath(
    "(LocalTransformations | Output | ModelStats | ModelVerification/VerificationFields)"
    "//*[@field or @targetField][not(ancestor-or-self::Extension or ancestor::InlineTable)]"
)
_OUTPUTS_WITH_BAD_RANK = etree.XPath(
    "Output/OutputField[@rank < 0 or @rank = 0 and not(@isMultiValued = 1 or @isMultiValued = 'true')]"
)
_OTHER_FUNCTIONS = ("sequences", "classification", "regression", "clustering", "timeSeries", "mixed")


class _FaultyElements(NamedTuple):
    """What one check found, which may be no element at all."""

    code: Code
    elements: Sequence[Element]
    message: Callable[[Element], str]


def declaration_findings(document: Document, models: Iterable[AssociationModel]) -> Report:
    """What the XML defines twice, names without defining, or declares wrongly."""
    indexes = [model.origin.index for model in models if model.origin]
    return declaration_findings_in(document.root, indexes, document.lines.of)


def declaration_findings_in(
    root: Element, model_indexes: Iterable[int], place: Callable[[Element], Place] = nowhere
) -> Report:
    """The same for a skeleton, and for the association models that have these positions in it."""
    shared = [
        *root.iterfind("DataDictionary/DataField"),
        *root.iterfind("TransformationDictionary/DerivedField"),
    ]
    faults = [_duplicate_fields(shared), *_wrong_field_count(root)]
    model_elements = root.findall("AssociationModel")
    for index in model_indexes:
        faults += _model_faults(root, model_elements[index], _names(shared))
    return Report(code.each(elements, message, place) for code, elements, message in faults)


def _model_faults(root: Element, model: Element, shared_names: set[str]) -> Iterator[_FaultyElements]:
    mining_fields = model.findall("MiningSchema/MiningField")
    own_fields = [*model.iterfind("LocalTransformations/DerivedField"), *model.iterfind("Output/OutputField")]
    yield _duplicate_fields(mining_fields)
    yield _duplicate_fields(own_fields, taken=shared_names)
    # Without a DataDictionary every field is unknown, which the schema check says in one line.
    if root.find("DataDictionary") is not None:
        defined = shared_names | _names(own_fields)
        yield _unknown_fields(mining_fields, defined, attributes=("name",))
        yield _unknown_fields(_FIELD_REFERENCES(model), defined, attributes=("field", "targetField"))
    if (function := model.get("functionName")) in _OTHER_FUNCTIONS:
        message = f"functionName is {function!r} in an AssociationModel"
        yield _FaultyElements(WRONG_FUNCTION, [model], lambda _: message)
    yield _bad_ranks(model)


def _names(fields: Iterable[Element]) -> set[str]:
    return {field.attrib["name"] for field in fields if "name" in field.attrib}


def _duplicate_fields(fields: Iterable[Element], taken: Collection[str] = ()) -> _FaultyElements:
    def message(field: Element) -> str:
        return f"{tag_of(field)} {field.get('name')!r} has the name of an earlier field"

    seen = set(taken)
    duplicates = []
    for field in fields:
        name = field.get("name")
        if name in seen:
            duplicates.append(field)
        elif name is not None:
            seen.add(name)
    return _FaultyElements(DUPLICATE_FIELD, duplicates, message)


def _unknown_fields(
    references: Iterable[Element], defined: Collection[str], attributes: Sequence[str]
) -> _FaultyElements:
    """Each reference names a field in the first of `attributes` that it has."""

    def field_name(reference: Element) -> str | None:
        return next(filter(None, map(reference.get, attributes)), None)

    def message(reference: Element) -> str:
        return f"{tag_of(reference)} names an undefined field, {field_name(reference)!r}"

    unknown = [each for each in references if (name := field_name(each)) and name not in defined]
    return _FaultyElements(UNKNOWN_FIELD.with_hint("add the field, or correct its name"), unknown, message)


def _wrong_field_count(root: Element) -> Iterator[_FaultyElements]:
    dictionary = root.find("DataDictionary")
    if dictionary is None:
        return
    declared = dictionary.get("numberOfFields", "").strip()
    count = len(root.findall("DataDictionary/DataField"))
    # Compared as text, since int() refuses a number with thousands of digits.
    if declared.isdecimal() and declared.lstrip("0") != str(count).lstrip("0"):
        message = f"numberOfFields is {declared}, but the dictionary has {plural(count, 'DataField')}"
        code = WRONG_COUNT.with_hint("convert corrects declared counts")
        yield _FaultyElements(code, [dictionary], lambda _: message)


def _bad_ranks(model: Element) -> _FaultyElements:
    def message(output: Element) -> str:
        return f"OutputField {output.get('name')!r} has rank {output.get('rank')}, but ranks start at 1"

    code = OUT_OF_RANGE.with_hint('rank 0 means all rules, and only with isMultiValued="1"')
    return _FaultyElements(code, _OUTPUTS_WITH_BAD_RANK(model), message)
