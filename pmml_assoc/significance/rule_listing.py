"""A model as the table that `show` prints."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import polars as pl

from ..counting.model_counts import Counts
from ..data.loading import Data, as_transactions
from ..data.options import ReadingOptions
from ..errors import ModelError, UsageError, require_choice
from ..finding_codes.significance import STORED_APART, TOO_LONG_TO_TEST
from ..findings import Finding
from ..int_sets import Ints
from ..measures import FURTHER_MEASURES
from ..model import AssociationModel
from ..model.frames import further_measures
from ..model.implied_measures import worked_out
from ..reports import Report
from ..wording import option, plural
from .assessor import Assessor, worth_keeping
from .flaws import ALPHA, as_flaws
from .recounted_table import STORED, recounted_table
from .subsets import MAX_ITEMS


@dataclass(frozen=True)
class Listing:
    """Which rows and columns to list. The fields are the options of `show`."""

    itemsets: bool = False
    columns: Sequence[str] = ()
    measures: Sequence[str] = ()
    rank_by: str | None = None
    top: int | None = None
    drop: Collection[str] = ()
    self_sufficient: bool = False
    alpha: float = ALPHA

    @property
    def further_measures(self) -> list[str]:
        """Those that are asked for, or that another option names."""
        named = [name for name in (*self.columns, self.rank_by) if name in FURTHER_MEASURES]
        return further_measures([*self.measures, *map(str, named)], itemsets=self.itemsets)

    @property
    def drops_rows(self) -> bool:
        return bool(as_flaws(self.drop)) or self.self_sufficient


def stored_listing(model: AssociationModel, wanted: Listing) -> pl.DataFrame:
    """The table without data: the stored numbers, and the further measures that they fix."""
    if wanted.drops_rows:
        test = option("self_sufficient" if wanted.self_sufficient else "drop")
        raise UsageError(f"{test} tests the model against its data, so give the data too")
    frame = model.to_frame(itemsets=wanted.itemsets)
    if further := wanted.further_measures:
        frame = frame.hstack(pl.DataFrame(worked_out(model, further), nan_to_null=True))
    return _with_chosen_columns(_ranked(frame, wanted), wanted)


def tested_listing(
    model: AssociationModel, data: Data, wanted: Listing, **reading: Unpack[ReadingOptions]
) -> tuple[pl.DataFrame, Report]:
    """The table with counts and the columns of `assess`, and any notes on the data."""
    is_kept = worth_keeping(wanted.drop, self_sufficient=wanted.self_sufficient, itemsets=wanted.itemsets)
    transactions = as_transactions(data, model, **reading)
    counts = Counts.of(model, transactions)
    frame = _counted_table(model, counts, wanted).with_row_index()
    notes = []
    if any(name.startswith(STORED) for name in frame.columns):
        notes.append(STORED_APART.finding(STORED_APART.example))

    if not wanted.drops_rows and wanted.rank_by in (None, *frame.columns):
        frame = _ranked(frame, wanted)  # so that only the rows shown are tested
    rows = frame["index"].to_numpy()
    if not wanted.drops_rows:  # where the tests decide which rows stay, one that is too long is an error
        rows = _short_enough_to_test(model, rows, wanted.itemsets, notes)
    assessor = Assessor.of(model, transactions, wanted.alpha)
    assessed = assessor.of_itemsets(rows) if wanted.itemsets else assessor.of_rules(rows)
    frame = frame.join(assessed.with_columns(index=rows), "index", "left", maintain_order="left")
    frame = _ranked(frame.drop("index").filter(is_kept), wanted)
    return _with_chosen_columns(frame, wanted), Report([counts.summary, counts.findings, *notes])


def _counted_table(model: AssociationModel, counts: Counts, wanted: Listing) -> pl.DataFrame:
    measures = wanted.further_measures
    frame = recounted_table(model, counts, itemsets=wanted.itemsets, details=False, measures=measures)
    if wanted.itemsets:
        return frame.with_columns(count=counts.itemsets)
    return frame.with_columns(
        coverage=counts.measure("coverage"),
        leverage_count=counts.measure("leverage_count"),
        count=counts.both,
        antecedent_count=counts.antecedent,
        consequent_count=counts.consequent,
    )


def _short_enough_to_test(model: AssociationModel, rows: Ints, itemsets: bool, notes: list[Finding]) -> Ints:
    """Those of the rows that can be tested. If there are others, a note is added."""
    sets = model.itemsets.sets if itemsets else model.rules.sets
    is_short = sets.sizes[rows] <= MAX_ITEMS
    if skipped := np.count_nonzero(~is_short):
        subjects = plural(int(skipped), "itemset" if itemsets else "rule")
        notes.append(TOO_LONG_TO_TEST.finding(f"did not test {subjects} of over {MAX_ITEMS} items"))
    return rows[is_short]


def _ranked(frame: pl.DataFrame, wanted: Listing) -> pl.DataFrame:
    """The first `top` rows. With `rank_by`, the best come first, and ties stay in the model's order."""
    rank_by = wanted.rank_by
    if rank_by is not None:
        numeric = [column.name for column in frame if column.dtype.is_numeric()]
        require_choice("rank_by", rank_by, _with_further_measures(numeric, wanted))
        if frame.height and not frame[rank_by].count():
            raise ModelError(
                f"the model stores no {rank_by} to rank by; give its data too, so that it can be computed"
            )
        frame = frame.sort(rank_by, descending=rank_by != "p_value", nulls_last=True, maintain_order=True)
    return frame if wanted.top is None else frame.head(wanted.top)


def _with_chosen_columns(frame: pl.DataFrame, wanted: Listing) -> pl.DataFrame:
    if not wanted.columns:
        return frame
    for name in wanted.columns:
        require_choice("columns", name, _with_further_measures(frame.columns, wanted))
    return frame.select(list(dict.fromkeys([*wanted.columns, *wanted.measures])))


def _with_further_measures(columns: Sequence[str], wanted: Listing) -> list[str]:
    """All the names that could be asked for, for a message to list."""
    return list(dict.fromkeys([*columns, *(() if wanted.itemsets else FURTHER_MEASURES)]))
