"""A model as the table that `show` prints."""

from __future__ import annotations

from typing import Any

import polars as pl

from ..data.loading import Data
from ..findings import ModelError, Report, require_choice
from ..measures import MEASURES
from ..model import AssociationModel
from .counts import Counts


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
    table = itemset_table if itemsets or (model.itemsets and not model.rules) else rule_table
    counts = None if data is None else Counts.of(model, data, **reading)
    return ranked(table(model, counts), rank_by, top), Report() if counts is None else counts.findings


def itemset_table(model: AssociationModel, counts: Counts | None = None) -> pl.DataFrame:
    frame = model.to_frame(itemsets=True)
    return frame if counts is None else frame.with_columns(count=counts.itemsets)


def rule_table(model: AssociationModel, counts: Counts | None = None) -> pl.DataFrame:
    """The stored measures. Counts add themselves, coverage, and any measure that no rule stores."""
    frame = model.to_frame()
    if counts is None:
        return frame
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
