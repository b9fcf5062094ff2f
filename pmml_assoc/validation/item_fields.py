"""Items that no input can give, and a MiningSchema that leaves the input unclear."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..data.fields.derivation import in_order
from ..data.fields.values import TYPES, FieldValues, ValueList
from ..finding_codes.validation import UNCLEAR_INPUT, UNMATCHABLE_ITEM
from ..findings import RowFindings
from ..model import AssociationModel, Field
from ..model.expressions import Apply, Constant, Discretize, Expression, FieldRef, MapValues, NormDiscrete
from ..model.fields import SIDE_USAGES, field_and_category
from ..model.item_bindings import Binding
from ..model.provenance import about_model
from ..wording import first_few
from .derived_fields import is_empty
from .placeholders import defined_items

_NOT_INPUTS = (None, *SIDE_USAGES)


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
    yield _unmatchable(
        model, _underivable(model, bindings), hint="correct the item, or the bins or the mapping"
    )


def _underivable(model: AssociationModel, bindings: Mapping[int, Binding | None]) -> dict[int, str]:
    """The items that their derived field can never give."""
    fields = model.bindings.fields
    results: dict[str, set[str] | None] = {}
    for name in in_order(fields, model.bindings.derived)[0]:
        expression = fields[name].expression if name in fields else None
        results[name] = _results(expression, results) if expression else None
    possible = {name: ValueList(sorted(texts)) for name, texts in results.items() if texts is not None}
    reasons = {}
    for row, binding in bindings.items():
        name, category = binding or ("", None)
        category = "true" if category is None else category
        if name in possible and not _is_among(category, possible[name], fields[name]):
            reasons[row] = f"needs {category!r}, which the definition of {name!r} never gives"
    return reasons


def _is_among(category: str, results: ValueList, field: Field) -> bool:
    data_type = field.data_type if field.data_type in TYPES else "string"
    as_typed = FieldValues.of_texts([category]).cast(data_type)
    as_truth = FieldValues.of_texts([category]).cast("boolean")
    return bool(results.holds(as_typed)[0] or results.holds(as_truth)[0])


def _results(expression: Expression, of_field: Mapping[str, set[str] | None]) -> set[str] | None:
    """All that an expression can give, or None if that cannot be listed."""
    own: list[str | None]
    parts: list[set[str] | None] = []
    match expression:
        case Discretize():
            own = [each.value for each in expression.bins if not is_empty(each.interval)]
            own += [expression.default_value, expression.map_missing_to]
        case MapValues():
            own = [*(row[-1] for row in expression.rows), expression.default_value, expression.map_missing_to]
        case Constant():
            own = [expression.value]
        case NormDiscrete():
            own = ["0", "1", None if expression.map_missing_to is None else str(expression.map_missing_to)]
        case FieldRef():
            own, parts = [expression.map_missing_to], [of_field.get(expression.field)]
        case Apply(function="if"):
            own = [expression.default_value, expression.map_missing_to]
            parts = [_results(branch, of_field) for branch in expression.arguments[1:]]
        case _:
            return None
    return None if None in parts else set(filter(None, own)).union(*filter(None, parts))


def _input_names(model: AssociationModel) -> list[str]:
    names = (field.name for field in model.fields if field.usage not in _NOT_INPUTS or field.derived)
    return list(dict.fromkeys(names))  # a broken file may declare a field twice


def _listed_values(model: AssociationModel) -> dict[str, set[str]]:
    """The Values of each text field that lists any."""
    return {
        field.name: set(field.values)
        for field in model.fields
        if field.values and field.data_type == "string" and not field.derived
    }


def _unmatchable(model: AssociationModel, reasons: Mapping[int, str], hint: str | None) -> RowFindings:
    """A finding on each item that has a reason."""
    return UNMATCHABLE_ITEM.with_hint(hint).each(
        reasons, lambda row: f"item {model.items[row].value!r} {reasons[row]}", model.itemsets.item_place
    )
