"""Items that no input can give, and a MiningSchema that leaves the input unclear."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..finding_codes.validation import UNCLEAR_INPUT, UNMATCHABLE_ITEM
from ..findings import RowFindings
from ..model import AssociationModel
from ..model.fields import field_and_category
from ..model.provenance import about_model
from ..wording import first_few
from .placeholders import defined_items

_NOT_INPUTS = (None, "group", "order", "supplementary", "frequencyWeight", "analysisWeight")


def item_fields(model: AssociationModel) -> Iterator[RowFindings]:
    """An item whose field is not defined at all is left to `invariants.broken_references`."""
    if model.group_field:
        yield from _of_transactions(model)
    else:
        yield from _of_table(model)


def _of_transactions(model: AssociationModel) -> Iterator[RowFindings]:
    groups = [field.name for field in model.fields if field.usage == "group"]
    inputs = _input_names(model)
    unclear = UNCLEAR_INPUT.with_hint("transactions need one group field and one active field")
    if not inputs:
        yield about_model(model, unclear, "the MiningSchema has a group field, but no field for the item")
    elif len(groups) > 1:
        yield about_model(model, unclear, f"the MiningSchema has the group fields {first_few(groups)}")
    else:
        yield _unmatchable(model, _unlisted_products(model, inputs), hint="add the Value")


def _unlisted_products(model: AssociationModel, inputs: list[str]) -> dict[int, str]:
    listed = _listed_values(model)
    if not all(name in listed for name in inputs):
        return {}  # a field without Values takes any product
    products = set().union(*(listed[name] for name in inputs))
    reason, items = f"is not among the Values of {first_few(inputs)}", model.items
    return {
        row: reason
        for row in defined_items(model)
        if items[row].value not in products and items[row].category not in products
    }


def _of_table(model: AssociationModel) -> Iterator[RowFindings]:
    names = {field.name for field in model.fields}
    bindings = {row: field_and_category(model.items[row], names) for row in defined_items(model)}
    if bindings and not any(bindings.values()):
        message = "the MiningSchema has no group field, and no item names a field of a table"
        yield about_model(model, UNCLEAR_INPUT, message)
        return
    not_inputs, listed = names.difference(_input_names(model)), _listed_values(model)
    no_field, no_input, no_value = {}, {}, {}
    for row, binding in bindings.items():
        if binding is None:
            no_field[row] = "names no field"
            continue
        name, category = binding
        if name in not_inputs:
            no_input[row] = f"needs the field {name!r}, which is no input of the model"
        if category and name in listed and category not in listed[name]:
            no_value[row] = f"needs {category!r}, which is not among the Values of {name!r}"
    yield _unmatchable(model, no_field, hint=UNMATCHABLE_ITEM.advice)
    yield _unmatchable(model, no_input, hint="make it an active MiningField")
    yield _unmatchable(model, no_value, hint="add the Value")


def _input_names(model: AssociationModel) -> list[str]:
    names = (field.name for field in model.fields if field.usage not in _NOT_INPUTS or field.derived)
    return list(dict.fromkeys(names))  # a broken file may declare a field twice


def _listed_values(model: AssociationModel) -> dict[str, set[str]]:
    """The Values of each text field that lists any."""
    return {
        field.name: set(field.values)
        for field in model.fields
        if field.values and field.data_type == "string"
    }


def _unmatchable(model: AssociationModel, reasons: Mapping[int, str], hint: str | None) -> RowFindings:
    """A finding on each item that has a reason."""
    return UNMATCHABLE_ITEM.with_hint(hint).each(
        reasons, lambda row: f"item {model.items[row].value!r} {reasons[row]}", model.itemsets.item_place
    )
