"""From the dataclass of an expression or an Interval to its XML."""

from __future__ import annotations

from collections.abc import Iterable

from lxml import etree

from ..errors import ModelError
from ..model.expressions import (
    Apply,
    Constant,
    Discretize,
    Expression,
    FieldRef,
    Interval,
    MapValues,
    NormContinuous,
    NormDiscrete,
)
from .xml_tree import Element


def number_text(number: float | None) -> str | None:
    """The shortest text that gives exactly this number back."""
    return None if number is None else repr(number).removesuffix(".0")


def interval_element(interval: Interval) -> Element:
    left, right = number_text(interval.left), number_text(interval.right)
    return _element("Interval", closure=interval.closure, leftMargin=left, rightMargin=right)


def expression_element(expression: Expression) -> Element:
    match expression:
        case Discretize():
            return _discretize(expression)
        case MapValues():
            return _map_values(expression)
        case FieldRef():
            return _element("FieldRef", field=expression.field, mapMissingTo=expression.map_missing_to)
        case Constant():
            missing = "true" if expression.value is None else None
            return _element("Constant", text=expression.value, dataType=expression.data_type, missing=missing)
        case NormDiscrete():
            missing = number_text(expression.map_missing_to)
            return _element(
                "NormDiscrete", field=expression.field, value=expression.value, mapMissingTo=missing
            )
        case NormContinuous():
            return _norm_continuous(expression)
        case Apply():
            return _apply(expression)


def _element(
    tag: str, children: Iterable[Element] = (), /, text: str | None = None, **attributes: str | None
) -> Element:
    """An element with those of the attributes that are not None."""
    try:
        element = etree.Element(tag, {name: value for name, value in attributes.items() if value is not None})
        element.text = text
    except ValueError:
        texts = [value for value in (text, *attributes.values()) if value and not value.isprintable()]
        raise ModelError(f"an expression has {texts[0]!r}, with a character that XML cannot hold") from None
    element.extend(children)
    return element


def _discretize(expression: Discretize) -> Element:
    bins = (
        _element("DiscretizeBin", [interval_element(b.interval)], binValue=b.value) for b in expression.bins
    )
    return _element(
        "Discretize",
        bins,
        field=expression.field,
        dataType=expression.data_type,
        defaultValue=expression.default_value,
        mapMissingTo=expression.map_missing_to,
    )


def _map_values(expression: MapValues) -> Element:
    keys = [f"key{number}" for number in range(1, len(expression.fields) + 1)]
    pairs = [
        _element("FieldColumnPair", field=field, column=key)
        for field, key in zip(expression.fields, keys, strict=True)
    ]
    rows = (
        _element("row", (_element(tag, text=cell) for tag, cell in zip([*keys, "result"], row, strict=True)))
        for row in expression.rows
    )
    return _element(
        "MapValues",
        [*pairs, _element("InlineTable", rows)],
        outputColumn="result",
        dataType=expression.data_type,
        defaultValue=expression.default_value,
        mapMissingTo=expression.map_missing_to,
    )


def _norm_continuous(expression: NormContinuous) -> Element:
    return _element(
        "NormContinuous",
        (_element("LinearNorm", orig=number_text(x), norm=number_text(y)) for x, y in expression.points),
        field=expression.field,
        outliers=None if expression.outliers == "asIs" else expression.outliers,
        mapMissingTo=number_text(expression.map_missing_to),
    )


def _apply(expression: Apply) -> Element:
    treatment = expression.invalid_value_treatment
    return _element(
        "Apply",
        map(expression_element, expression.arguments),
        function=expression.function,
        mapMissingTo=expression.map_missing_to,
        defaultValue=expression.default_value,
        invalidValueTreatment=None if treatment == "returnInvalid" else treatment,
    )
