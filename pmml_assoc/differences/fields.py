"""Differences in the models' fields and outputs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..finding_codes import differences as codes
from ..findings import Finding
from ..model import AssociationModel, Field
from ..pmml.field_expressions import definitions
from .messages import describe_change

_REMOVED = {"field": codes.FIELD_REMOVED, "output": codes.OUTPUT_REMOVED}
_ADDED = {"field": codes.FIELD_ADDED, "output": codes.OUTPUT_ADDED}
_CHANGED = {"field": codes.FIELD_CHANGED, "output": codes.OUTPUT_CHANGED}


def field_differences(old: AssociationModel, new: AssociationModel) -> Iterator[Finding]:
    before, after = _properties(old), _properties(new)
    for kind, name in before | after:
        if (kind, name) not in after:
            yield _REMOVED[kind].finding(f"removed {kind} {name!r}", **{kind: name})
        elif (kind, name) not in before:
            yield _ADDED[kind].finding(f"added {kind} {name!r}", **{kind: name})
        else:
            yield from _changes(kind, name, before[kind, name], after[kind, name])


def _properties(model: AssociationModel) -> dict[tuple[str, str], dict[str, Any]]:
    """All that is declared of each field and output, by its kind ("field" or "output") and its name."""
    properties = {("field", field.name): _declared(field) for field in model.fields}
    properties |= {("output", output.name): asdict(output) for output in model.outputs}
    expressions = definitions(model)
    return {key: declared | {"expression": expressions[key]} for key, declared in properties.items()}


def _declared(field: Field) -> dict[str, Any]:
    declared = {name: getattr(field, name) for name in field.__dataclass_fields__}
    return declared | {"intervals": tuple(map(str, field.intervals))}


def _changes(kind: str, name: str, before: dict[str, Any], after: dict[str, Any]) -> Iterator[Finding]:
    for attribute, now in after.items():
        was = before[attribute]
        is_unordered = isinstance(was, tuple) and not _order_matters(attribute, after)
        differs = set(was) != set(now) if is_unordered else was != now
        if differs:
            message = f"{kind} {name!r}: {describe_change(attribute, was, now)}"
            details = {kind: name, "attribute": attribute, "old": was, "new": now}
            yield _CHANGED[kind].finding(message, **details)


def _order_matters(attribute: str, properties: dict[str, Any]) -> bool:
    is_ranking = attribute == "values" and properties.get("optype") == "ordinal"
    return is_ranking or attribute == "expression"
