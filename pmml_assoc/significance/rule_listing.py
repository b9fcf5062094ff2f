"""A model as the table that `show` prints."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import polars as pl

from ..counting.model_counts import Counts
from ..data.loading import Data, as_transactions
from ..errors import ModelError, UsageError, require_choice
from ..findings import Finding, Report
from ..measures import MEASURES
from ..model import AssociationModel
from ..wording import plural
from .assessment import Assessor, sound
from .flaws import ALPHA, as_flaws
from .subsets import MAX_ITEMS


def listing(
    model: AssociationModel,
    data: Data | None = None,
    *,
    itemsets: bool = False,
    rank_by: str | None = None,
    top: int | None = None,
    drop: Collection[str] = (),
    alpha: float = ALPHA,
    **reading: Any,
) -> tuple[pl.DataFrame, Report]:
    """The rules or, on request or for want of rules, the itemsets; and any notes on the data."""
    itemsets = itemsets or bool(model.itemsets and not model.rules)
    if data is None:
        if as_flaws(drop):
            raise UsageError("what to drop follows from the data, so give that too")
        return ranked(model.to_frame(itemsets=itemsets), rank_by, top), Report()
    data = as_transactions(data, model, **reading)
    counts = Counts.of(model, data)
    frame = (itemset_table if itemsets else rule_table)(model, counts).with_row_index()
    if not as_flaws(drop) and rank_by in (None, *frame.columns):  # then only the rows shown need assessing
        frame = ranked(frame, rank_by, top)
    rows, notes = frame["index"].to_numpy(), []
    sizes = (model.itemsets.sets if itemsets else model.rules.sets).sizes[rows]
    if not as_flaws(drop) and (long := int((sizes > MAX_ITEMS).sum())):
        rows = rows[sizes <= MAX_ITEMS]
        message = f"did not test {plural(long, 'itemset' if itemsets else 'rule')} of over {MAX_ITEMS} items"
        notes.append(Finding("note", "too-long-to-test", message))
    assessed = Assessor(model, data, alpha).columns(rows, itemsets=itemsets).with_columns(index=rows)
    frame = frame.join(assessed, "index", "left", maintain_order="left").drop("index")
    return ranked(frame.filter(sound(drop)), rank_by, top), Report([counts.summary, counts.findings, *notes])


def itemset_table(model: AssociationModel, counts: Counts) -> pl.DataFrame:
    """The stored supports, or those of the data if none is stored, with counts."""
    frame = model.to_frame(itemsets=True, details=False)
    computed = {} if frame["support"].count() else {"support": counts.itemset_support}
    return frame.with_columns(count=counts.itemsets, **computed)


def rule_table(model: AssociationModel, counts: Counts) -> pl.DataFrame:
    """The stored measures, or those of the data where none is stored, with counts and coverage."""
    frame = model.to_frame(details=False)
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
