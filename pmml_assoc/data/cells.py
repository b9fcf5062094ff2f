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
_SLICE = 1 << 18


@dataclass(frozen=True, eq=False)
class Cells:
    rows: IntSets
    """Rows of `names`, in any order and with repeats."""
    names: pl.DataFrame
    """String columns `field`, null outside a table, and `name`, null or blank for an empty cell."""
    ids: pl.Series | None = None

    @classmethod
    def of(cls, rows: IntSets, names: pl.Series, ids: pl.Series | None = None) -> Cells:
        return cls(rows, pl.DataFrame({"field": names.clear(len(names)), "name": names}), ids)

    @property
    def used(self) -> Mask:
        """Which of the names some row holds."""
        used = np.zeros(len(self.names), bool)
        used[self.rows.members] = True
        return used

    def baskets(self, codes: Ints) -> IntSets:
        """The rows as normalised sets of `codes`, less the negative ones. Slices keep the sorting small."""
        offsets, sizes = self.rows.offsets, self.rows.sizes

        def normalised(span: tuple[int, int]) -> IntSets:
            start, end = span
            members = codes.take(self.rows.members[offsets[start] : offsets[end]])
            owners = np.repeat(np.arange(end - start, dtype=np.int32), sizes[start:end])
            if members.min(initial=0) < 0:
                owners, members = owners[members >= 0], members[members >= 0]
            return IntSets.from_pairs(owners, members, end - start)

        cuts = np.searchsorted(offsets, np.arange(_SLICE, offsets[-1], _SLICE)).tolist()
        return IntSets.stack(list(in_parallel(normalised, pairwise([0, *cuts, len(self.rows)]))))


def distinct_rows(frame: pl.DataFrame) -> tuple[Ints, Ints]:
    """Where each distinct row first appears, and which of these every row equals."""
    firsts = (
        frame.with_row_index("\0").select(pl.col("\0").first().over(frame.columns)).to_series().to_numpy()
    )
    is_first = firsts == np.arange(len(firsts))
    return np.flatnonzero(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[firsts]
