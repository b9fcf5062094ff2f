"""From the XML of an expression or an Interval to its dataclass."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from lxml import etree

from ..errors import ModelError
from ..model.expressions import (
    Apply,
    Bin,
    Constant,
    Discretize,
    Expression,
    FieldRef,
    Interval,
    MapValues,
    NormContinuous,
    NormDiscrete,
)
from .xml_tree import Element, child_elements, tag_of

DEEPEST_APPLY = 100
"""How many Apply elements may lie within one another."""
_NOT_EXPRESSIONS = ("Extension", "Value", "Interval", "Decisions")


class Unsupported(Exception):
    """A part of a field's definition that no dataclass can hold. The message names it."""


def expressions_in(element: Element) -> list[Element]:
    return [child for child in child_elements(element) if child.tag not in _NOT_EXPRESSIONS]


def read_definition(derived_field: Element) -> Expression:
    expressions = expressions_in(derived_field)
    if len(expressions) != 1:
        raise Unsupported(f"a DerivedField with {len(expressions)} expressions")
    return _read_expression(expressions[0])


def read_number(element: Element, attribute: str, no_limit: float | None = None) -> float | None:
    """None if the attribute is absent, or is the infinity given as `no_limit`."""
    text = element.get(attribute)
    if text is None:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if number == no_limit:
        return None
    if not math.isfinite(number):
        raise Unsupported(f"{tag_of(element)} with {attribute}={text!r}")
    return number


def read_choice(element: Element, attribute: str, default: str | None = None) -> Any:
    """One of PMML's words, or whatever else the file has there, which is kept for validation to report."""
    return element.get(attribute, default)


def read_interval(element: Element) -> Interval:
    left, right = read_number(element, "leftMargin", -math.inf), read_number(element, "rightMargin", math.inf)
    closure: Any = _required(element, "closure")
    try:
        return Interval(left, right, closure)
    except ModelError:
        raise Unsupported(f"Interval with closure={closure!r}") from None


def _read_expression(element: Element) -> Expression:
    if element.tag not in _READERS:
        raise Unsupported(etree.QName(element).localname)
    return _READERS[tag_of(element)](element)


def _required(element: Element, attribute: str) -> str:
    if (text := element.get(attribute)) is None:
        raise Unsupported(f"{tag_of(element)} with no {attribute}")
    return text


def _text_of(element: Element) -> str:
    """The element's own text, which a comment may split."""
    return (element.text or "") + "".join(child.tail or "" for child in element)


def _discretize(element: Element) -> Discretize:
    return Discretize(
        _required(element, "field"),
        list(map(_bin, element.iterfind("DiscretizeBin"))),
        default_value=element.get("defaultValue"),
        map_missing_to=element.get("mapMissingTo"),
        data_type=read_choice(element, "dataType"),
    )


def _bin(element: Element) -> Bin:
    intervals = element.findall("Interval")
    if len(intervals) != 1:
        raise Unsupported(f"a DiscretizeBin with {len(intervals)} Intervals")
    return Bin(_required(element, "binValue"), read_interval(intervals[0]))


def _map_values(element: Element) -> MapValues:
    if element.find("TableLocator") is not None:
        raise Unsupported("MapValues with a TableLocator")
    pairs = element.findall("FieldColumnPair")
    columns = [*(_required(pair, "column") for pair in pairs), _required(element, "outputColumn")]
    return MapValues(
        [_required(pair, "field") for pair in pairs],
        [_cells(row, columns) for row in element.iterfind("InlineTable/row")],
        default_value=element.get("defaultValue"),
        map_missing_to=element.get("mapMissingTo"),
        data_type=read_choice(element, "dataType"),
    )


def _cells(row: Element, columns: list[str]) -> list[str]:
    cells = {etree.QName(cell).localname: _text_of(cell) for cell in child_elements(row)}
    # A column may be named with the namespace prefix that its cells have.
    names = [column.rpartition(":")[2] for column in columns]
    for name in names:
        if name not in cells:
            raise Unsupported(f"MapValues with a row that has no {name!r}")
    return [cells[name] for name in names]


def _field_ref(element: Element) -> FieldRef:
    return FieldRef(_required(element, "field"), map_missing_to=element.get("mapMissingTo"))


def _constant(element: Element) -> Constant:
    is_missing = element.get("missing") in ("true", "1")
    return Constant(None if is_missing else _text_of(element), read_choice(element, "dataType"))


def _norm_discrete(element: Element) -> NormDiscrete:
    if (method := element.get("method", "indicator")) != "indicator":
        raise Unsupported(f"NormDiscrete with method={method!r}")
    return NormDiscrete(
        _required(element, "field"),
        _required(element, "value"),
        map_missing_to=read_number(element, "mapMissingTo"),
    )


def _norm_continuous(element: Element) -> NormContinuous:
    return NormContinuous(
        _required(element, "field"),
        list(map(_point, element.iterfind("LinearNorm"))),
        outliers=read_choice(element, "outliers", "asIs"),
        map_missing_to=read_number(element, "mapMissingTo"),
    )


def _point(element: Element) -> tuple[float, float]:
    original, result = read_number(element, "orig"), read_number(element, "norm")
    if original is None or result is None:
        raise Unsupported("LinearNorm with no orig or norm")
    return original, result


def _apply(element: Element) -> Apply:
    if len(list(element.iterancestors("Apply"))) >= DEEPEST_APPLY:
        raise Unsupported(f"Apply nested more than {DEEPEST_APPLY} deep")
    return Apply(
        _required(element, "function"),
        list(map(_read_expression, expressions_in(element))),
        map_missing_to=element.get("mapMissingTo"),
        default_value=element.get("defaultValue"),
        invalid_value_treatment=read_choice(element, "invalidValueTreatment", "returnInvalid"),
    )


_READERS: dict[str, Callable[[Element], Expression]] = {
    "Discretize": _discretize,
    "MapValues": _map_values,
    "FieldRef": _field_ref,
    "Constant": _constant,
    "NormDiscrete": _norm_discrete,
    "NormContinuous": _norm_continuous,
    "Apply": _apply,
}
