"""The baseline: offer the data's most frequent items, but for those that the basket shows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..data.matching import Match
from ..int_sets import Ints, IntSets
from ..model.item_names import keys

_IDENTITY = ["field", "key", "model_row"]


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
        """The most frequent items. Ties go by name."""
        ordered = self.items.sort(-pl.col("count"), *_IDENTITY)
        return BestSellers(ordered.head(how_many).select(_IDENTITY).with_row_index("place"))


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


def baseline_ranks(baskets: IntSets, places: Ints) -> Ints:
    """The rank that each item of each basket has among the best sellers, were it hidden. The best is 1.

    The ranks of a basket come in their own order, not in that of its items.

    >>> baseline_ranks(IntSets.of([[0, 1, 2], [1]]), np.array([0, 4, 1])).tolist()
    [1, 1, 3, 5]
    """
    ordered = baskets.recode(places).normalised()
    shown_above = np.arange(len(ordered.members)) - ordered.offsets[ordered.owners]
    ranks: Ints = ordered.members - shown_above + 1
    return ranks


def _identities(matched: Match) -> pl.DataFrame:
    """An item is known in every batch by its name however spelt, unless the model tells two apart."""
    items = matched.data.items
    model_rows = np.full(len(items), -1)
    found = np.flatnonzero(matched.codes >= 0)
    np.maximum.at(model_rows, matched.codes[found], found)
    names = items["category" if matched.data.columns else "value"]
    return items.select("field", key=keys(names), model_row=pl.Series(model_rows))
