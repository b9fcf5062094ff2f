"""Whether a stored support or confidence differs from the one in new data by more than chance."""

from __future__ import annotations

import numpy as np
import polars as pl

from ..counting.model_counts import Counts
from ..int_sets import Floats, Ints
from ..model import AssociationModel
from ..model.implied_measures import implied_measure, implied_supports
from ..model.printed_numbers import column_precision
from ..significance.fisher import log_p
from .holdout import holm


def changed_columns(
    model: AssociationModel, counts: Counts, alpha: float, *, of_itemsets: bool
) -> list[pl.Series]:
    """`support_changed` and, for rules, `confidence_changed`. Null where there is nothing to compare."""
    rows = model.itemsets if of_itemsets else model.rules
    old_n = np.full(len(rows), model.number_of_transactions or np.nan, float)
    new_n = np.full(len(rows), counts.n)

    def changed(measure: str, stored: Floats, old_size: Floats, new_count: Ints, new_size: Ints) -> pl.Series:
        # Rounding is no change, so take the number nearest to the new one that the stored one may stand for.
        least, most = column_precision(rows, measure).bounds(stored)
        with np.errstate(invalid="ignore"):
            old_share = np.clip(new_count / new_size, least, most)
        verdicts = _differ(np.rint(old_share * old_size), old_size, new_count, new_size, alpha)
        return verdicts.alias(f"{measure}_changed")

    if of_itemsets:
        return [changed("support", model.itemsets.numbers("support"), old_n, counts.itemsets, new_n)]
    support, coverage, _ = implied_supports(model)
    confidence = implied_measure(model, "confidence")
    return [
        changed("support", support, old_n, counts.both, new_n),
        changed("confidence", confidence, np.rint(coverage * old_n), counts.both, counts.antecedent),
    ]


def _differ(old: Floats, old_size: Floats, new: Ints, new_size: Ints, alpha: float) -> pl.Series:
    """Whether `old` of `old_size` and `new` of `new_size` are different shares, by Fisher's test."""
    known = np.flatnonzero((old >= 0) & (old <= old_size) & (old_size > 0) & (new_size > 0))
    old_counts, old_sizes = old[known].astype(np.int64), old_size[known].astype(np.int64)
    new, new_size = new[known], new_size[known]
    has_fallen = old_counts / old_sizes > new / new_size
    one_sided = log_p(
        both=np.where(has_fallen, old_counts, new),
        left=np.where(has_fallen, old_sizes, new_size),
        right=old_counts + new,
        n=old_sizes + new_size,
    )
    two_sided = one_sided + np.log(2)
    unknown = pl.Series([], dtype=pl.Boolean).clear(len(old))
    return unknown.scatter(known, pl.Series(holm(two_sided, alpha)))
