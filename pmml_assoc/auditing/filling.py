"""`fill`: a model with every number recomputed from data."""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack, get_args

from ..counting.model_counts import Counts
from ..data.item_details import reading_beside_details, ready_for_details, with_details_from_data
from ..data.loading import Data
from ..data.options import ReadingOptions
from ..errors import require_choice
from ..finding_codes.auditing import OUTPUT_SUPPLIED
from ..finding_codes.reading import NUMBER_DROPPED
from ..measures import MEASURES
from ..model import AssociationModel, portable_outputs
from ..model.header import noting
from ..pmml.reading.document import ModelLike, as_model
from ..reports import Report
from .fill_changes import attribute_changes, measure_changes
from .weak_rules import Weak, dropped_warning, loosened_limits, rows_to_drop, without_rows


def fill(
    model: ModelLike,
    data: Data,
    *,
    weak: Weak = "error",
    name: str | None = None,
    name_column: str | None = None,
    weight_column: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> AssociationModel:
    """A new model whose numbers are those of the data. Its `changes` say what was added and changed.

    Args:
        model: A model, or its file.
        data: The transactions to count.
        weak: What becomes of rules that the data puts below the model's thresholds. "error" raises a
            ModelError that names them, "drop" removes them, and "keep" lowers the thresholds instead.
        name: Picks one of a file's models.
        name_column: A column of long data that holds each item's display name.
        weight_column: A column of long data that holds each item's weight.
        **reading: How to read the data, as in `read_transactions`.

    >>> filled = fill("fixtures/vendor.pmml", "fixtures/sales.csv")
    >>> [change.message for change in filled.changes if change.code == "measure-changed"]
    ['changed lift on 1 rule']
    """
    require_choice("weak", weak, get_args(Weak))
    model = as_model(model, name)
    data = ready_for_details(data, name_column, weight_column)
    reading = reading_beside_details(model, data, name_column, weight_column, **reading)
    model = with_details_from_data(model, data, name_column, weight_column, **reading)
    filled = fill_from_counts(model, Counts.of(model, data, **reading), weak)
    if model.origin is None:
        return filled
    return replace(filled, header=noting(filled.header, "recomputed the numbers from data"))


def fill_from_counts(model: AssociationModel, counts: Counts, weak: Weak) -> AssociationModel:
    """`fill`, for data that has been counted already."""
    dropped = rows_to_drop(model, counts, weak)
    filled = without_rows(_with_exact_numbers(model, counts), dropped)
    filled = replace(filled, **loosened_limits(filled))

    changes = [*filled.changes, counts.summary, *counts.findings]
    changes += measure_changes(without_rows(model, dropped), filled)
    if dropped.any():
        changes.append(dropped_warning(model, dropped))
    changes += attribute_changes(model, filled)
    return with_output(replace(filled, changes=tuple(changes)))


def with_output(model: AssociationModel) -> AssociationModel:
    """The model, given the portable Output if it has none: without one, consumers return nothing."""
    if model.outputs:
        return model
    added = OUTPUT_SUPPLIED.finding("added an Output with the three best rules by confidence")
    return replace(model, outputs=portable_outputs(), changes=(*model.changes, added))


def _with_exact_numbers(model: AssociationModel, counts: Counts) -> AssociationModel:
    itemsets = model.itemsets.with_columns(support=counts.itemset_support)
    rules = model.rules.with_columns(**{name: counts.measure(name) for name in MEASURES})
    # The file's numbers are gone, and with them whatever the reader found wrong with them.
    origin = replace(model.origin, attributes={}, printed={}, findings=Report()) if model.origin else None
    changes = tuple(change for change in model.changes if change.code != NUMBER_DROPPED.name)
    return replace(
        model,
        rules=replace(rules, itemsets=itemsets),
        itemsets=itemsets,
        origin=origin,
        changes=changes,
        **counts.attributes,
    )
