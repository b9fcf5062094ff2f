"""Data as it was typed, before anything is trimmed or merged: the step between frames and transactions."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from ..int_sets import Ints, IntSets, Mask
from ..runtime.threads import in_parallel

ID_JOINT = "\x1f"
"""Joins the parts of an id of several columns while rows are grouped."""
NAMES = {"field": pl.String, "name": pl.String}
"""The schema of `Cells.names`."""
_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Cells:
    rows: IntSets
    """For each transaction, its rows of `names`, in any order and with repeats."""
    names: pl.DataFrame
    """Two String columns. `field` is null outside a table. `name` is null or blank for an empty cell."""
    ids: pl.Series | None = None

    @classmethod
    def of(cls, rows: IntSets, names: pl.Series, ids: pl.Series | None = None) -> Cells:
        """Cells that belong to no field, as in baskets."""
        return cls(rows, pl.DataFrame({"field": names.clear(len(names)), "name": names}), ids)

    @property
    def used(self) -> Mask:
        """Which of the names some row holds."""
        used = np.zeros(len(self.names), bool)
        used[self.rows.members] = True
        return used

    def baskets(self, codes: Ints) -> IntSets:
        """Each row as a sorted set of item codes. `codes` has one for each name, or -1 to leave it out."""
        offsets, sizes = self.rows.offsets, self.rows.sizes

        def normalised(span: tuple[int, int]) -> IntSets:
            start, end = span
            members = codes.take(self.rows.members[offsets[start] : offsets[end]])
            owners = np.repeat(np.arange(end - start, dtype=np.int32), sizes[start:end])
            if members.min(initial=0) < 0:
                owners, members = owners[members >= 0], members[members >= 0]
            return IntSets.from_pairs(owners, members, end - start)

        # Sorting many small slices takes less time and memory than sorting everything.
        cuts = np.searchsorted(offsets, np.arange(_CELLS_AT_ONCE, offsets[-1], _CELLS_AT_ONCE)).tolist()
        return IntSets.stack(list(in_parallel(normalised, pairwise([0, *cuts, len(self.rows)]))))


def distinct_rows(frame: pl.DataFrame) -> tuple[Ints, Ints]:
    """The position at which each distinct row first appears, and for every row, which of those it equals."""
    position = "\0position"  # no real column has this name
    first_equal = pl.col(position).first().over(frame.columns)
    firsts = frame.with_row_index(position).select(first_equal).to_series().to_numpy()
    is_first = firsts == np.arange(len(firsts))
    number_among_distinct = np.cumsum(is_first, dtype=np.int32) - 1
    return np.flatnonzero(is_first), number_among_distinct[firsts]
