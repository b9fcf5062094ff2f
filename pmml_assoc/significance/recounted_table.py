"""A model's rules or itemsets as a table whose numbers are true of some data."""

from __future__ import annotations

from collections.abc import Iterable

import polars as pl

from ..counting.model_counts import Counts
from ..counting.recounted_measures import recount_measures
from ..model import AssociationModel
from ..model.frames import further_measures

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
    shown = [each for each in recount_measures(model, counts, None) if each.of_rules != itemsets]
    exact = {each.name: each.exact for each in shown}
    all_agree = not any(each.wrong.any() for each in shown)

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
