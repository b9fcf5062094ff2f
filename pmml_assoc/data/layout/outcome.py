"""Reading a source batch by batch, while keeping the few facts about the whole that symptoms need."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from ...int_sets import IntSets
from ...model.item_names import UNKNOWN, keys, text
from ...runtime import progress
from ...runtime.threads import in_parallel
from ..coded_transactions import CodedTransactions, spellings_of
from ..grouping import CodedRows, StringCodes, whole_transactions
from ..sources.formats import naming
from .column_names import OCCASION_NAME
from .layouts import LongRows, quantities
from .reading import column_of, id_keys
from .signs import Candidate

_PADDING = [*(UNKNOWN - {""}), "-", "\\n", "0", "-1"]
"""What programs fill short rows with."""
_IDS_KEPT = 200_000
"""So many rows of ids are compared. Those with the lowest hashes are kept, whatever order they come in."""


class Outcome:
    def __init__(self, candidate: Candidate) -> None:
        self.candidate, self.reading, self.sample = candidate, candidate.reading, candidate.sample
        self.options = self.sample.options
        self.is_complete = False
        """Whether the facts are those of all the data."""
        self.transactions = self.occurrences = self.largest = 0
        self.last: CodedTransactions
        self.items: pl.DataFrame | None = None
        self.lowest: dict[str, float] = {}
        """The lowest number in each column of quantities."""
        self.padding: set[str] = set()
        """The words that might pad rows, and that occur. `inner` has those that come before an item."""
        self.inner: set[str] = set()
        self.row_lengths: set[int] = set()
        self._ids: list[pl.DataFrame] = []
        self._id_rows = 0
        self._is_all = False
        self._strings = StringCodes()

    @classmethod
    def of_trial(cls, candidate: Candidate, frame_limit: int | None) -> Outcome:
        """After reading the first frames as one batch."""
        outcome = cls(candidate)
        list(outcome.batches(None, frame_limit))
        return outcome

    def is_like(self, other: Outcome) -> bool:
        """Whether two trials gave the same baskets."""
        ours, theirs = self.last, other.last
        return (
            ours.items["value"].equals(theirs.items["value"])
            and np.array_equal(ours.baskets.offsets, theirs.baskets.offsets)
            and np.array_equal(ours.baskets.members, theirs.baskets.members)
        )

    def batches(self, cell_limit: int | None, frame_limit: int | None = None) -> Iterator[CodedTransactions]:
        """The transactions. The facts are up to date with each batch."""
        is_long = self.reading.layout == "long"
        source = self.sample.source
        parts = self._parts(source.frames(self.reading), frame_limit)
        for rows, is_last in whole_transactions(parts, cell_limit, group_by_id=is_long):
            earlier = None if self.items is None else spellings_of(self.items)
            batch = replace(self.reading.finish(rows, self._strings, earlier), first_row=self.transactions)
            if self.reading.spread:
                self._add_padding(rows.rows)
            self._add(batch)
            self.is_complete = is_last and self._is_all and source.is_whole
            yield batch

    def _add(self, batch: CodedTransactions) -> None:
        self.last = batch
        self.transactions += len(batch)
        self.occurrences += len(batch.baskets.members)
        self.largest = max(self.largest, int(batch.baskets.sizes.max(initial=0)))
        self.items = batch.items if self.items is None else pl.concat([self.items, batch.items]).unique()

    @property
    def ids(self) -> pl.DataFrame:
        """The `hash` of some ids, with the hashes of their dates and stores under those columns' names."""
        return pl.concat(self._ids) if self._ids else pl.DataFrame(schema={"\0hash": pl.UInt64})

    def _parts(self, frames: Iterable[pl.DataFrame], frame_limit: int | None) -> Iterator[CodedRows]:
        """Each frame of the source as codes, worked out on several threads."""
        source = self.sample.source
        # The name of a source of several files is that of the file being read.
        jobs = ((source.name, frame) for frame in frames if len(frame))
        rows_read = 0
        for row_count, part, ids, lowest in in_parallel(self._extract, islice(jobs, frame_limit)):
            self._add_ids(ids)
            self.lowest = {name: min(low, self.lowest.get(name, low)) for name, low in lowest.items()}
            yield part
            rows_read += row_count
            progress.advance("Reading rows", rows_read)
        self._is_all = next(jobs, None) is None

    def _extract(
        self, job: tuple[str | None, pl.DataFrame]
    ) -> tuple[int, CodedRows, pl.DataFrame | None, dict[str, float]]:
        file_name, frame = job
        with naming(file_name):
            part = self.reading.extract(frame, self._strings)
            if not isinstance(self.reading, LongRows):
                ids = None if part.ids is None else part.ids.filter(part.ids != "").hash().to_frame("\0hash")
                return len(frame), part, ids, {}
            watched = [name for name in self.reading.extras if name != self.reading.quantity]
            occasions = [name for name in watched if self.sample.all[name].is_called(OCCASION_NAME)]
            lowest = {name: _lowest(column_of(frame, name)) for name in watched if name not in occasions}
            return len(frame), part, _occasions(frame, self.reading.ids, occasions), lowest

    def _add_ids(self, ids: pl.DataFrame | None) -> None:
        if ids is not None:
            self._ids.append(ids)
            self._id_rows += len(ids)
        if self._id_rows > 2 * _IDS_KEPT:
            self._ids, self._id_rows = [self.ids.bottom_k(_IDS_KEPT, by="\0hash")], _IDS_KEPT

    def _add_padding(self, rows: IntSets) -> None:
        words = keys(self._strings.texts()).fill_null("")
        is_padding = words.str.to_lowercase().is_in(_PADDING).to_numpy()
        self.row_lengths |= {int(rows.sizes.min()), int(rows.sizes.max())} if len(rows) else set()
        if not is_padding.any() or len(self.row_lengths) > 1:
            return
        cells = rows.members.reshape(len(rows), -1)
        # Padding is followed only by more of the same.
        is_inner = np.zeros(cells.shape, bool)
        is_inner[:, :-1] = cells[:, :-1] != cells[:, 1:]
        is_inner[:, 0] = True
        self.padding |= set(words.gather(np.unique(cells[is_padding[cells]])))
        self.inner |= set(words.gather(np.unique(cells[is_padding[cells] & is_inner])))


def _lowest(cells: pl.Series) -> float:
    """An empty cell says nothing against a purchase."""
    values = cells.unique().drop_nulls()
    stated = values.filter(~keys(text(values)).str.to_lowercase().is_in(list(UNKNOWN)))
    return float(quantities(stated).drop_nulls().to_numpy().min(initial=1))


def _occasions(frame: pl.DataFrame, ids: tuple[str, ...], names: list[str]) -> pl.DataFrame | None:
    """The distinct ids with their dates and stores. The time of day may differ within a transaction."""
    if not names:
        return None
    rows = pl.DataFrame(
        [column_of(frame, name).alias(str(place)) for place, name in enumerate([*ids, *names])]
    )
    is_new = np.arange(len(rows)) == 0
    for column in rows:
        is_new |= column.ne_missing(column.shift()).to_numpy()
    cells = [id_keys(column) for column in rows.filter(is_new)]
    hashes = {"\0hash": pl.DataFrame(cells[: len(ids)]).hash_rows()}
    for name, column in zip(names, cells[len(ids) :], strict=True):
        days = column.str.replace(r"[ T]\d{1,2}:\d\d.*$|^\d{9,}$", "")
        hashes[name] = days.hash().set(days == "", None)
    return pl.DataFrame(hashes)
