"""A model as the table that `show` prints."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import polars as pl

from ..counting.model_counts import Counts
from ..data.loading import Data, as_transactions
from ..errors import ModelError, UsageError, require_choice
from ..finding_codes.mining import TOO_LONG_TO_TEST
from ..findings import Finding
from ..int_sets import Ints
from ..measures import MEASURES
from ..model import AssociationModel
from ..reports import Report
from ..wording import option, plural
from .assessment import Assessor, has_none_of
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
    """The table of rules, and any notes on the data.

    It lists the itemsets instead if asked to, or if the model has no rules. With data, the table also has
    counts and the columns of `assess`.
    """
    itemsets = itemsets or bool(model.itemsets and not model.rules)
    flaws = as_flaws(drop)
    if data is None:
        if flaws:
            raise UsageError(f"{option('drop')} tests the model against its data, so give the data too")
        return _ranked(model.to_frame(itemsets=itemsets), rank_by, top), Report()

    data = as_transactions(data, model, **reading)
    counts = Counts.of(model, data)
    frame = (_itemset_table if itemsets else _rule_table)(model, counts).with_row_index()
    if not flaws and rank_by in (None, *frame.columns):  # then only the rows shown need testing
        frame = _ranked(frame, rank_by, top)
    rows = frame["index"].to_numpy()
    notes: list[Finding] = []
    if not flaws:  # with flaws to drop, a row that is too long to test is an error
        rows, notes = _short_enough_to_test(model, rows, itemsets)
    assessed = Assessor.of(model, data, alpha).columns(rows, itemsets=itemsets).with_columns(index=rows)
    frame = frame.join(assessed, "index", "left", maintain_order="left").drop("index")
    frame = _ranked(frame.filter(has_none_of(flaws)), rank_by, top)
    return frame, Report([counts.summary, counts.findings, *notes])


def _short_enough_to_test(model: AssociationModel, rows: Ints, itemsets: bool) -> tuple[Ints, list[Finding]]:
    """Those of the rows that can be tested, and a note if there are others."""
    sets = model.itemsets.sets if itemsets else model.rules.sets
    short = rows[sets.sizes[rows] <= MAX_ITEMS]
    if len(short) == len(rows):
        return rows, []
    skipped = plural(len(rows) - len(short), "itemset" if itemsets else "rule")
    return short, [TOO_LONG_TO_TEST.finding(f"did not test {skipped} of over {MAX_ITEMS} items")]


def _itemset_table(model: AssociationModel, counts: Counts) -> pl.DataFrame:
    """The stored supports, or those of the data if none is stored, with counts."""
    frame = model.to_frame(itemsets=True, details=False)
    computed = {} if frame["support"].count() else {"support": counts.itemset_support}
    return frame.with_columns(count=counts.itemsets, **computed)


def _rule_table(model: AssociationModel, counts: Counts) -> pl.DataFrame:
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


def _ranked(frame: pl.DataFrame, rank_by: str | None, top: int | None) -> pl.DataFrame:
    """The first `top` rows. With `rank_by`, the best come first, and ties stay in the model's order."""
    if rank_by is not None:
        require_choice("rank_by", rank_by, [column.name for column in frame if column.dtype.is_numeric()])
        if frame.height and not frame[rank_by].count():
            raise ModelError(
                f"the model stores no {rank_by} to rank by; give its data too, so that it can be computed"
            )
        frame = frame.sort(rank_by, descending=rank_by != "p_value", nulls_last=True, maintain_order=True)
    return frame if top is None else frame.head(top)
