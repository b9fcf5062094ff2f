"""Data as it was typed, before anything is trimmed or merged: the step between frames and transactions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from ..sets import Ints, Sets

ID_JOINT = "\x1f"
"""Joins the parts of an id of several columns while rows are grouped."""
_SLICE = 1 << 18


@dataclass(frozen=True, eq=False)
class Cells:
    rows: Sets
    """Rows of `names`, in any order and with repeats."""
    names: pl.DataFrame
    """String columns `field`, null outside a table, and `name`, null or blank for an empty cell."""
    ids: pl.Series | None = None

    @classmethod
    def of(cls, rows: Sets, names: pl.Series, ids: pl.Series | None = None) -> Cells:
        return cls(rows, pl.DataFrame({"field": names.clear(len(names)), "name": names}), ids)

    @classmethod
    def stack(cls, parts: Sequence[Cells]) -> Cells:
        """One part after another, over one list of names."""
        if len(parts) == 1:
            return parts[0]
        names = pl.concat(part.names for part in parts)
        first, codes = distinct_rows(names)
        shares = np.split(codes, np.cumsum([len(part.names) for part in parts]))
        rows = Sets.stack([part.rows.recode(share) for part, share in zip(parts, shares, strict=False)])
        ids = [part.ids for part in parts if part.ids is not None]
        return cls(rows, names[first], pl.concat(ids) if ids else None)

    def grouped(self) -> Cells:
        """One row for each id, in the order in which the ids first appear."""
        assert self.ids is not None
        first, owners = distinct_rows(self.ids.to_frame())
        rows = self.rows
        if len(first) < len(rows):
            sizes = np.bincount(owners, rows.sizes).astype(np.int64)
            rows = Sets.from_sizes(sizes, rows.take(np.argsort(owners, kind="stable")).members)
        return replace(self, rows=rows, ids=self.ids.gather(first))

    def baskets(self, codes: Ints) -> Sets:
        """The rows as normalised sets of `codes`, less the negative ones. Slices keep the sorting small."""
        offsets, parts = self.rows.offsets, []
        cuts = np.searchsorted(offsets, np.arange(_SLICE, offsets[-1], _SLICE)).tolist()
        for start, end in pairwise([0, *cuts, len(self.rows)]):
            members = codes[self.rows.members[offsets[start] : offsets[end]]]
            owners = np.repeat(np.arange(end - start, dtype=np.int32), self.rows.sizes[start:end])
            kept = members >= 0
            parts.append(Sets.from_pairs(owners[kept], members[kept], end - start))
        return Sets.stack(parts)


def distinct_rows(frame: pl.DataFrame) -> tuple[Ints, Ints]:
    """Where each distinct row first appears, and which of these every row equals."""
    firsts = (
        frame.with_row_index("\0").select(pl.col("\0").first().over(frame.columns)).to_series().to_numpy()
    )
    is_first = firsts == np.arange(len(firsts))
    return np.flatnonzero(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[firsts]
