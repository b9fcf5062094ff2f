"""The expressions of fields and outputs as lines of text, for `diff` to compare."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from ..model import AssociationModel
from .field_reading import expressions_in
from .field_writing import expression_element
from .reading.xml_source import parse_fragment
from .schema.content_model import elements
from .schema.versions import VERSIONS
from .xml_tree import Element, child_elements, tag_of


def definitions(model: AssociationModel) -> Mapping[tuple[str, str], tuple[str, ...]]:
    """The lines of the expression for any key `("field", name)` or `("output", name)`."""
    expressions: dict[tuple[str, str], list[Element]] = {}
    functions: dict[str | None, Element] = {}
    if model.origin is not None:
        root = parse_fragment(model.origin.skeleton)
        model_element = root.findall("AssociationModel")[model.origin.index]
        functions = {each.get("name"): each for each in root.iterfind("*/DefineFunction")}
        shared = root.iterfind("TransformationDictionary/DerivedField")
        for element in (*shared, *model_element.iterfind("*/DerivedField")):
            expressions["field", element.get("name", "")] = expressions_in(element)
        for element in model_element.iterfind("Output/OutputField"):
            expressions["output", element.get("name", "")] = expressions_in(element)
    for field in model.fields:
        if field.expression is not None:
            expressions["field", field.name] = [expression_element(field.expression)]
    lines = {
        key: tuple(_canonical_lines(_with_functions(parts, functions))) for key, parts in expressions.items()
    }
    return defaultdict(tuple, lines)


def _with_functions(expressions: list[Element], functions: Mapping[str | None, Element]) -> list[Element]:
    """The expressions, then each DefineFunction that they call, directly or not."""
    parts = list(expressions)
    for part in parts:  # the list grows as calls are met
        for call in part.iter("Apply"):
            function = functions.get(call.get("function"))
            if function is not None and function not in parts:
                parts.append(function)
    return parts


def _canonical_lines(parts: Iterable[Element], parent_path: str = "") -> Iterator[str]:
    """A line for each element, the same whatever the indentation and the order of attributes."""
    for part in parts:
        if part.tag == "Extension":
            continue
        path = parent_path + tag_of(part).rpartition("}")[2]
        words = [path, *(f"{name}={_canonical_value(part, name)}" for name in sorted(part.keys()))]
        text = "".join(part.xpath("text()"))
        if text.strip():
            words.append(text)
        yield " ".join(words)
        yield from _canonical_lines(child_elements(part), f"{path}/")


def _canonical_value(element: Element, attribute: str) -> str:
    """An attribute's text. Where the schema wants a number, `1`, `1.0` and `1e0` all give `1`."""
    text = element.get(attribute, "")
    declared = elements(VERSIONS[-1]).get(tag_of(element))
    if declared and attribute in declared.attributes and declared.attributes[attribute].is_typed:
        with suppress(ValueError):
            return repr(float(text)).removesuffix(".0")
    return text
