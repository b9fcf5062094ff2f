"""The attributes of the AssociationModel element itself."""

from __future__ import annotations

from typing import Any

import polars as pl
from lxml import etree

from ...finding_codes import reading as codes
from ...model.attributes import ATTRIBUTES
from .model_log import ModelLog
from .number_columns import parse_numbers
from .parser import ModelParser


def read_attributes(parsed: ModelParser, log: ModelLog) -> dict[str, Any]:
    """Keywords for AssociationModel. The counts that the element declares are checked on the way."""
    element = parsed.element
    values: dict[str, Any] = {"is_scorable": is_scorable(element)}
    for keyword, (name, value_type) in ATTRIBUTES.items():
        if value_type is str:
            values[keyword] = element.get(name)
        elif value_type is not bool:
            values[keyword] = _number(element, name, log, whole=value_type is int)

    # numberOfItems may count the data's items, of which the model need not list all.
    declared, actual = values["number_of_data_items"], parsed.tables["Item"].rows
    if declared is not None and declared < actual:
        _report_count("numberOfItems", declared, "Item", actual, log)
    for name, tag in (("numberOfItemsets", "Itemset"), ("numberOfRules", "AssociationRule")):
        declared, actual = _number(element, name, log, whole=True), parsed.tables[tag].rows
        if declared is not None and declared != actual:
            _report_count(name, declared, tag, actual, log)
    return values


def is_scorable(model: etree._Element) -> bool:
    return model.get("isScorable", "true").strip().lower() not in ("false", "0")


def _number(element: etree._Element, name: str, log: ModelLog, *, whole: bool) -> float | None:
    text = element.get(name)
    if text is None:
        return None
    value: float | None = parse_numbers(pl.Series([text]))[0]
    if value is None or (whole and not value.is_integer()):
        message = f"{name} is {text!r}, which is not a {'whole' if whole else 'finite'} number"
        log.fault_in_model(codes.BAD_NUMBER.with_hint("fill computes it from data"), message)
        log.change(codes.NUMBER_DROPPED, f"left out {name}={text!r}")
        return None
    return value


def _report_count(name: str, declared: float, tag: str, actual: int, log: ModelLog) -> None:
    message = f"{name} is {declared:.0f}, but the model has {actual:,} {tag} elements"
    log.fault_in_model(codes.WRONG_COUNT, message)
    log.change(codes.COUNT_CORRECTED, f"corrected {name} from {declared:.0f} to {actual}")
