"""Where a difference is said to be: on a line of a file or, for a large model, just in the file."""

from __future__ import annotations

from collections.abc import Callable

from ..findings import Locate, Place, nowhere
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.provenance import place_of

LINES_UP_TO = 20_000
"""Finding lines takes as long as reading a file, so with more rules and itemsets only the file is named."""


def row_places(model: AssociationModel, rows: RuleColumns | ItemSetColumns) -> Callable[[int], Place]:
    """Gives the place of each of the model's rules, or of each of its itemsets."""
    return rows.place if _gets_lines(model) else lambda row: _file_only(rows.locate)


def item_places(model: AssociationModel) -> Callable[[int], Place]:
    itemsets = model.itemsets
    return itemsets.item_place if _gets_lines(model) else lambda row: _file_only(itemsets.locate)


def model_place(model: AssociationModel) -> Place:
    if _gets_lines(model):
        return place_of(model)
    return _file_only(model.origin.locate if model.origin else nowhere)


def _gets_lines(model: AssociationModel) -> bool:
    return len(model.rules) + len(model.itemsets) <= LINES_UP_TO


def _file_only(locate: Locate) -> Place:
    return locate(None, None)
