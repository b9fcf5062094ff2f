"""The baseline: offer the data's most frequent items, but for those that the basket shows.

A table's row has one value in each column, so showing that value rules out the column's others too.
Rules know this much about a row, and would beat a baseline that did not, even in random data.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..data.matching import Match
from ..int_sets import Ints, IntSets
from ..model.item_names import keys

_IDENTITY = ["field", "key", "model_row", "is_category"]


@dataclass(frozen=True)
class Sales:
    """How many baskets hold each item, in one batch or in several together."""

    items: pl.DataFrame

    @classmethod
    def of(cls, matched: Match) -> Sales:
        data = matched.data
        counts = np.bincount(data.baskets.members, minlength=len(data.items))
        return cls(_identities(matched).with_columns(count=pl.Series(counts, dtype=pl.Int64)))

    def __add__(self, other: Sales) -> Sales:
        return Sales(pl.concat([self.items, other.items]).group_by(_IDENTITY).sum())

    def best(self, how_many: int) -> BestSellers:
        """The most frequent items. All categories stay, since a row may rule out many. Ties go by name."""
        ordered = self.items.sort(-pl.col("count"), *_IDENTITY)
        is_category = pl.col("is_category")
        best = ordered.filter(is_category | ((~is_category).cum_sum() <= how_many))
        return BestSellers(best.select(_IDENTITY).with_row_index("place"))


@dataclass(frozen=True)
class BestSellers:
    items: pl.DataFrame

    def places(self, matched: Match) -> Ints:
        """The place of each item of a batch, from 0. Those that are no best sellers come after them all."""
        found = _identities(matched).join(
            self.items, _IDENTITY, "left", nulls_equal=True, maintain_order="left"
        )
        after_all = len(self.items) + pl.int_range(pl.len())
        return found.select(pl.col("place").cast(pl.Int64).fill_null(after_all)).to_series().to_numpy()

    def ranks(self, baskets: IntSets, places: Ints) -> Ints:
        """The rank that each item of each basket has among the best sellers, were it hidden. The best is 1.

        The ranks of a basket come in their own order, not in that of its items.
        """
        ordered = baskets.recode(places).normalised()
        shown_above = np.arange(len(ordered.members)) - ordered.offsets[ordered.owners]
        ranks: Ints = ordered.members - shown_above + 1
        return ranks - self._ruled_out_above(ordered) if self.items["is_category"].any() else ranks

    def _ruled_out_above(self, rows: IntSets) -> Ints:
        """For each place in each row, how many better ones are other values of a column that is shown."""
        ruled_out = np.zeros(len(rows.members), np.int64)
        owners = rows.owners
        for column in self.items.filter("is_category").partition_by("field"):
            places = column["place"].to_numpy()
            in_column = np.isin(rows.members, places)
            shown_place = np.full(len(rows), -1)
            shown_place[owners[in_column]] = rows.members[in_column]
            shown = shown_place[owners]
            others_above = np.searchsorted(places, rows.members) - (shown < rows.members)
            ruled_out += np.where((shown >= 0) & ~in_column, others_above, 0)
        return ruled_out


def _identities(matched: Match) -> pl.DataFrame:
    """An item is known in every batch by its name however spelt, unless the model tells two apart."""
    items = matched.data.items
    model_rows = np.full(len(items), -1)
    found = np.flatnonzero(matched.codes >= 0)
    np.maximum.at(model_rows, matched.codes[found], found)
    names = items["category" if matched.data.columns else "value"]
    is_category = items["category"].is_not_null() & bool(matched.data.columns)
    return items.select("field", key=keys(names), model_row=pl.Series(model_rows), is_category=is_category)
