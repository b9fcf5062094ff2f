"""A model's rules or itemsets as a table whose numbers are true of some data."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import polars as pl

from ..counting.model_counts import Counts
from ..int_sets import Floats
from ..measures import MEASURES
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..model.frames import further_measures
from ..model.printed_numbers import column_precision

STORED = "stored_"
"""How the name of a column begins if it holds the model's numbers, and the data gives others."""


def recounted_table(
    model: AssociationModel, counts: Counts, *, itemsets: bool, details: bool, measures: Iterable[str] = ()
) -> pl.DataFrame:
    """`model.to_frame()`, with the data's value wherever the model stores none.

    If any stored number disagrees with the data, every measure is the data's, with the stored one beside it.
    """
    further = further_measures(measures, itemsets=itemsets)
    frame = model.to_frame(itemsets=itemsets, details=details)
    rows = model.itemsets if itemsets else model.rules
    exact = (
        {"support": counts.itemset_support} if itemsets else {name: counts.measure(name) for name in MEASURES}
    )
    all_agree = all(_agrees(rows, name, values) for name, values in exact.items())

    columns = []
    for column in frame:
        if column.name not in exact:
            columns.append(column)
            continue
        recounted = pl.Series(column.name, exact[column.name], nan_to_null=True)
        if all_agree or not column.count():
            columns.append(column.fill_null(recounted))
        else:
            columns += [recounted, column.alias(STORED + column.name)]
    columns += [pl.Series(name, counts.measure(name), nan_to_null=True) for name in further]
    return pl.DataFrame(columns)


def _agrees(rows: RuleColumns | ItemSetColumns, measure: str, exact: Floats) -> bool:
    stored = rows.numbers(measure)
    return bool((np.isnan(stored) | column_precision(rows, measure).agrees(stored, exact)).all())
