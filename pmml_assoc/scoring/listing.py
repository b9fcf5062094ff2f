"""A model as the table that `show` prints."""

from __future__ import annotations

from typing import Any

import polars as pl

from ..data.loading import Data, as_transactions
from ..data.splits import splits
from ..data.transactions import Transactions
from ..findings import ModelError, Report, require_choice
from ..measures import MEASURES
from ..model import AssociationModel
from .counts import Counts, tally


def listing(
    model: AssociationModel,
    data: Data | None = None,
    *,
    itemsets: bool = False,
    rank_by: str | None = None,
    top: int | None = None,
    **reading: Any,
) -> tuple[pl.DataFrame, Report]:
    """The rules or, on request or for want of rules, the itemsets; and any notes on the data."""
    itemsets = itemsets or bool(model.itemsets and not model.rules)
    if data is None:
        return ranked(model.to_frame(itemsets=itemsets), rank_by, top), Report()
    data = as_transactions(data, model, **reading)
    counts = Counts.of(model, data)
    table = itemset_table(model, data) if itemsets else rule_table(model, counts)
    return ranked(table, rank_by, top), Report([counts.summary, counts.findings])


def itemset_table(model: AssociationModel, data: Transactions) -> pl.DataFrame:
    """The stored supports, or those of the data if none is stored, with counts and leverage."""
    weighed = splits(model.itemsets.sets, lambda sets: tally(model, sets, data).counts, len(data))
    frame = model.to_frame(itemsets=True)
    computed = ["leverage", "leverage_count"] + ([] if frame["support"].count() else ["support"])
    return frame.with_columns(count=weighed.count, **{name: weighed.measure(name) for name in computed})


def rule_table(model: AssociationModel, counts: Counts) -> pl.DataFrame:
    """The stored measures, or those of the data where none is stored, with counts and coverage."""
    frame = model.to_frame()
    computed = [name for name in MEASURES if not frame[name].count()]
    return frame.with_columns(
        *(
            pl.Series(name, counts.measure(name), nan_to_null=True)
            for name in (*computed, "coverage", "leverage_count")
        ),
        count=counts.both,
        antecedent_count=counts.antecedent,
        consequent_count=counts.consequent,
    )


def ranked(frame: pl.DataFrame, rank_by: str | None, top: int | None) -> pl.DataFrame:
    """The first `top` rows, highest first if ranked, and ties in the model's order."""
    if rank_by is not None:
        require_choice("the column to rank by", rank_by, [c.name for c in frame if c.dtype.is_numeric()])
        if frame.height and not frame[rank_by].count():
            raise ModelError(
                f"the model stores no {rank_by} to rank by; give its data, from which it follows"
            )
        frame = frame.sort(rank_by, descending=rank_by != "p_value", nulls_last=True, maintain_order=True)
    return frame if top is None else frame.head(top)
