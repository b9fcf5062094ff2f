"""One skeleton for models that come from different documents, or from none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from lxml import etree

from ...errors import ModelError
from ...finding_codes.writing import HEADER_LEFT_OUT, MODELS_LEFT_OUT
from ...findings import Finding
from ...model import AssociationModel, Header
from ...wording import first_few
from ..schema.content_model import other_models
from ..schema.versions import VERSIONS
from ..xml_tree import Element, append_to_its_kind, child_elements, find_or_add_child, label_of

_SHARED = ("Header", "MiningBuildTask", "DataDictionary", "TransformationDictionary")
"""What comes before a document's models, in order."""


def keep_only_its_model(root: Element, model: AssociationModel) -> list[Element]:
    """Take every other model, of whatever kind, out of the model's skeleton. Returns those."""
    own = root.findall("AssociationModel")[model.origin.index if model.origin else 0]
    all_models = root.iterchildren("AssociationModel", *other_models(VERSIONS[-1]))
    others = [element for element in all_models if element is not own]
    for element in others:
        root.remove(element)
    return others


def left_out_note(others: Sequence[Element], written: Sequence[AssociationModel]) -> list[Finding]:
    """A note on those of a document's other models that are not written either."""
    names = {model.name for model in written}
    gone = [each for each in others if each.tag != "AssociationModel" or each.get("modelName") not in names]
    return [MODELS_LEFT_OUT.finding(f"left out the file's {first_few(gone, label_of)}")] if gone else []


def shared_header(models: Sequence[AssociationModel]) -> tuple[Header, list[Finding]]:
    """A document has one Header: the first that is not the default. There is a warning for any other."""
    stated = [model for model in models if model.header != Header()]
    header = stated[0].header if stated else Header()
    return header, [
        HEADER_LEFT_OUT.finding(f"left out the Header of model #{number}, since a document has only one")
        for number, model in enumerate(models, 1)
        if model.header not in (header, Header())
    ]


def combine(skeletons: Sequence[Element]) -> Element:
    """The first skeleton, given the models of the others and the definitions that those need."""
    root, *others = skeletons
    for other in others:
        for position, tag in enumerate(_SHARED):
            if tag != "Header" and (part := other.find(tag)) is not None:
                _merge(find_or_add_child(root, tag, after=_SHARED[:position]), child_elements(part))
        for model in other.findall("AssociationModel"):
            append_to_its_kind(root, model)
        _merge(root, other.findall("Extension"))
    for dictionary in root.iterfind("DataDictionary") if others else ():
        dictionary.set("numberOfFields", str(len(dictionary.findall("DataField"))))
    return root


def _merge(parent: Element, children: Sequence[Element]) -> None:
    """Add the children that the parent lacks. Two definitions of one name must agree."""
    known = {_identity(child): child for child in child_elements(parent)}
    for child in children:
        earlier = known.setdefault(_identity(child), child)
        if earlier is child:
            append_to_its_kind(parent, child)
        elif list(_content(earlier)) != list(_content(child)):
            raise ModelError(
                f"the models define {label_of(child)} in different ways, so they cannot share a document"
            )


def _identity(element: Element) -> tuple[object, ...]:
    """Definitions are known by their names. Extensions may share a name, so they go by their content."""
    if element.tag == "Extension":
        return tuple(_content(element))
    return element.tag, element.get("name")


def _content(element: Element) -> Iterator[tuple[object, ...]]:
    """All that an element says, whatever its layout and the order of its attributes."""
    for each in element.iter(etree.Element):
        yield each.tag, tuple(sorted(each.items())), (each.text or "").strip(), len(child_elements(each))
