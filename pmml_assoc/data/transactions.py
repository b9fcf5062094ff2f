"""Transactions: baskets of item codes, and the names behind the codes."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from ..findings import Finding
from ..sets import Sets


@dataclass(frozen=True, eq=False)
class Transactions:
    baskets: Sets
    """Normalised sets of rows of `items`."""
    items: pl.DataFrame
    """The distinct items: String columns `value`, `field` and `category`, as on an Item."""
    ids: pl.Series | None = None
    """Each transaction's own id as text, if the data has any."""
    description: str = "baskets"
    """The layout and columns that were used, for a report."""
    notes: tuple[Finding, ...] = ()

    def __len__(self) -> int:
        return len(self.baskets)
