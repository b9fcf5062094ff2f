"""What became of each rule: kept, changed, removed or added. In models without rules, of each itemset."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..int_sets import Ints, Mask
from ..model import AssociationModel, ItemSetColumns, RuleColumns
from ..precision import NOISE
from .pairing import Pairs


@dataclass(frozen=True)
class RuleChanges:
    old: AssociationModel
    new: AssociationModel
    pairs: Pairs
    changed: Mapping[str, Mask]
    """For each measure, which of the pairs differ in it."""
    of_itemsets: bool = False

    @property
    def any_changed(self) -> Mask:
        return np.logical_or.reduce(list(self.changed.values()))  # type: ignore[no-any-return]

    def counts(self) -> dict[str, int]:
        """The kept ones include those that changed."""
        return {
            "kept": len(self.pairs.old),
            "changed": int(self.any_changed.sum()),
            "removed": len(self.pairs.removed),
            "added": len(self.pairs.added),
        }

    def summary(self) -> str:
        noun = "itemsets" if self.of_itemsets else "rules"
        counts = "{kept:,} kept ({changed:,} of them changed), {removed:,} removed, {added:,} added"
        return f"{noun}: {counts.format_map(self.counts())}"

    def table(self) -> pl.DataFrame:
        """The old model's rules in its order, and then the added ones."""
        old, new = (
            model.to_frame(itemsets=self.of_itemsets, details=False) for model in (self.old, self.new)
        )
        id_column, *sides = old.drop(self.changed).columns
        pairs = self.pairs
        status = np.full(len(old) + len(pairs.added), "added", object)
        status[pairs.removed] = "removed"
        status[pairs.old] = np.where(self.any_changed, "changed", "unchanged")
        partners = np.full(len(old), -1)
        partners[pairs.old] = pairs.new
        was = _rows_or_nulls(old, np.concatenate([np.arange(len(old)), np.full(len(pairs.added), -1)]))
        now = _rows_or_nulls(new, np.concatenate([partners, pairs.added]))
        return pl.DataFrame(
            [
                pl.Series("status", status.tolist(), pl.String),
                *pl.concat([old.select(sides), new.select(sides)[pairs.added]]),
                *(
                    frame[name].alias(f"{age}_{name}")
                    for name in (id_column, *self.changed)
                    for age, frame in (("old", was), ("new", now))
                ),
            ]
        )


def _rows_or_nulls(frame: pl.DataFrame, rows: Ints) -> pl.DataFrame:
    """Row -1 is a row of nulls."""
    return pl.concat([frame.clear(1), frame])[rows + 1]


def large_changes(
    measure: str,
    old: RuleColumns | ItemSetColumns,
    new: RuleColumns | ItemSetColumns,
    pairs: Pairs,
    min_change: float,
) -> Mask:
    """Which pairs differ by at least this share of the old value. A number that comes or goes always does."""
    was, now = old.numbers(measure)[pairs.old], new.numbers(measure)[pairs.new]
    scale = np.abs(was)
    if measure == "leverage":  # a difference of supports, which is often near 0
        scale = np.fmax(scale, old.numbers("support")[pairs.old])
    is_small: Mask = np.abs(now - was) < min_change * scale - NOISE
    return ~is_small
