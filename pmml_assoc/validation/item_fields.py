"""Items that no input can give, and outputs that no rule can fill."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ..findings import RowFindings
from ..measures import MEASURES
from ..model import AssociationModel
from ..model.fields import resolve
from ..model.invariants import about
from ..wording import first_few, plural
from .numbers.distinct_itemsets import placeholders

_NOT_INPUTS = (None, "group", "order", "supplementary", "frequencyWeight", "analysisWeight")


def item_fields(model: AssociationModel) -> Iterator[RowFindings]:
    """Items that no input can ever give. A field that is not defined at all is a broken invariant."""
    fields, items = {field.name: field for field in model.fields}, model.items
    values = {
        name: set(field.values)
        for name, field in fields.items()
        if field.values and field.data_type == "string"
    }
    inputs = [name for name, field in fields.items() if field.usage not in _NOT_INPUTS or field.derived]
    rows, groups = (
        np.flatnonzero(~placeholders(model)).tolist(),
        [f.name for f in model.fields if f.usage == "group"],
    )

    def unmatched(rows: list[int], why: Callable[[int], str], hint: str) -> RowFindings:
        return RowFindings(
            "warning",
            "unmatchable-item",
            rows,
            lambda row: f"item {items[row].value!r} {why(row)}",
            model.itemsets.item_place,
            hint,
        )

    if groups:
        if groups[1:] or not inputs:
            has = (
                f"the group fields {first_few(groups)}"
                if inputs
                else "a group field, but no field for the item"
            )
            hint = "transactions need one group field and one active field"
            yield about(model, "warning", "unclear-input", f"the MiningSchema has {has}", hint)
        elif all(name in values for name in inputs):
            listed = set().union(*(values[name] for name in inputs))
            strays = [row for row in rows if listed.isdisjoint([items[row].value, items[row].category])]
            yield unmatched(
                strays, lambda _: f"is not among the Values of {first_few(inputs)}", "add the Value"
            )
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


def output_measures(model: AssociationModel) -> Iterator[RowFindings]:
    """Outputs that rank by, or return, a measure that rules may leave out and these do."""
    for measure in MEASURES[2:]:
        users = [field.name for field in model.outputs if measure in (field.rank_basis, field.feature)]
        if users and (lacking := model.rules.table[measure].null_count()):
            message = f"the output {first_few(users)} needs {measure}, which is absent from {plural(lacking, 'rule')}"
            yield about(model, "warning", "output-lacks-measure", message, "fill computes it from the data")
