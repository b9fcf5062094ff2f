"""What symptoms need to know of the rows, which the baskets no longer show. It takes bounded memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from ...int_sets import IntSets
from ...model.item_names import UNKNOWN, keys, text
from .layouts import quantities
from .reading import column_of, id_keys, run_starts

_HASH = "\0hash"
_IDS_KEPT = 200_000
"""So many rows of ids are compared. Those with the lowest hashes are kept, whatever order they come in."""
_TIME_OF_DAY = r"[ T]\d{1,2}:\d\d.*$|^\d{9,}$"
_PADDING = [*(UNKNOWN - {""}), "-", "\\n", "0", "-1"]
"""What programs fill short rows with."""


class IdSample:
    """The hashes of some rows' ids, with those of their occasions: their dates and stores."""

    def __init__(self) -> None:
        self._parts: list[pl.DataFrame] = []

    def add(self, hashes: pl.DataFrame) -> None:
        """`hashes` are from `id_hashes` or `occasion_hashes`."""
        self._parts.append(hashes)
        if sum(map(len, self._parts)) > 2 * _IDS_KEPT:
            rows = pl.concat(self._parts)
            lowest = np.argpartition(rows[_HASH].to_numpy(), _IDS_KEPT)[:_IDS_KEPT]
            self._parts = [rows[lowest]]

    def has_repeats(self) -> bool:
        return bool(self._parts) and len(_repeated(pl.concat(self._parts)[_HASH])) > 0

    def varying_occasions(self) -> list[str]:
        """The columns in which one id has several values."""
        if not self._parts or self._parts[0].width == 1:
            return []
        rows = pl.concat(self._parts)
        rows = rows.filter(rows[_HASH].is_in(_repeated(rows[_HASH]).implode()))
        pairs = {name: pl.DataFrame([rows[_HASH], rows[name]]).drop_nulls() for name in rows.columns[1:]}
        return [name for name, pair in pairs.items() if pair.n_unique() > pair[_HASH].n_unique()]


def _repeated(hashes: pl.Series) -> pl.Series:
    ordered = np.sort(hashes.to_numpy())
    return pl.Series(ordered[1:][ordered[1:] == ordered[:-1]])


def id_hashes(ids: pl.Series) -> pl.DataFrame:
    return ids.filter(ids != "").hash().to_frame(_HASH)


def occasion_hashes(frame: pl.DataFrame, ids: Sequence[str], occasions: Sequence[str]) -> pl.DataFrame:
    """A row for each run of rows that share their id and their occasions."""
    starts = run_starts(frame, [*ids, *occasions])
    parts = {str(place): id_keys(column_of(frame, name)[starts]) for place, name in enumerate(ids)}
    days = {name: _day_hashes(column_of(frame, name)[starts]) for name in occasions}
    return pl.DataFrame({_HASH: pl.DataFrame(parts).hash_rows(), **days})


def _day_hashes(cells: pl.Series) -> pl.Series:
    """The time of day may differ within a transaction. An empty cell gives null."""
    runs = cells.rle_id()
    days = id_keys(cells.filter(runs.is_first_distinct())).str.replace(_TIME_OF_DAY, "")
    return days.hash().set(days == "", None).gather(runs)


def lowest_quantity(cells: pl.Series) -> float:
    """The lowest that is 0 or less, or else 1. An empty cell says nothing against a purchase."""
    suspects = cells.filter(quantities(cells) <= 0)
    if not len(suspects):
        return 1
    values = suspects.unique().drop_nulls()
    stated = values.filter(~keys(text(values)).str.to_lowercase().is_in(list(UNKNOWN)))
    return float(quantities(stated).to_numpy().min(initial=1))


class Padding:
    """Watches rows of equal length for words that only fill them up."""

    def __init__(self) -> None:
        self._row_lengths: set[int] = set()
        self._seen: set[str] = set()
        self._before_an_item: set[str] = set()

    @property
    def words(self) -> set[str]:
        return self._seen - self._before_an_item if len(self._row_lengths) == 1 else set()

    def add(self, rows: IntSets, texts: pl.Series) -> None:
        """`rows` hold positions in `texts`."""
        if not len(rows):
            return
        self._row_lengths |= {int(rows.sizes.min()), int(rows.sizes.max())}
        if len(self._row_lengths) > 1:
            return
        words = keys(texts).fill_null("")
        may_pad = words.str.to_lowercase().is_in(_PADDING).to_numpy()
        if not may_pad.any():
            return
        cells = rows.members.reshape(len(rows), -1)
        # Padding never comes first, and is followed only by more of the same.
        is_inner = np.zeros(cells.shape, bool)
        is_inner[:, :-1] = cells[:, :-1] != cells[:, 1:]
        is_inner[:, :1] = True
        self._seen |= set(words.gather(np.unique(cells[may_pad[cells]])))
        self._before_an_item |= set(words.gather(np.unique(cells[may_pad[cells] & is_inner])))
