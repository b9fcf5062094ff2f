"""The one way from anything that a user passes as data to transactions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import polars as pl

from ..errors import DataError, UsageError
from ..finding_codes.data import BLANK_ROWS
from ..findings import Finding
from ..runtime import progress
from ..runtime.files import Readable, is_file
from ..runtime.threads import in_parallel
from ..wording import option, plural
from .coded_transactions import CodedTransactions, merge_spellings
from .grouping import CodedRows, StringCodes, whole_transactions
from .layout.choice import decide, refuse_long_rows
from .layout.reading import Reading
from .options import ReadOptions
from .sources.folders import open_source
from .sources.formats import Frame, naming
from .sources.frames import is_frame, to_polars
from .sources.grid import Source
from .sources.matrices import from_matrix, from_sparse_frame, is_matrix, is_sparse_frame
from .sources.objects import basket_cells

if TYPE_CHECKING:
    from ..model import AssociationModel


class _Shaped(Protocol):
    """A frame or a matrix of any library."""

    @property
    def shape(self) -> Any: ...


Data: TypeAlias = CodedTransactions | Readable | pl.LazyFrame | _Shaped | Iterable[Iterable[Any]]

BATCH = 16_000_000
"""About how many cells make a batch."""


def as_transactions(data: Data, model: AssociationModel | None = None, **options: Any) -> CodedTransactions:
    """All of the data at once. The options are those of `read_transactions`."""
    (whole,) = _load(data, ReadOptions.of(model, **options), None)
    return whole


def batches(data: Data, model: AssociationModel | None = None, **options: Any) -> Iterator[CodedTransactions]:
    """The data in one or more batches of bounded size. Each note comes with just one of them."""
    return _load(data, ReadOptions.of(model, **options), BATCH)


def _load(data: Any, options: ReadOptions, cell_limit: int | None) -> Iterator[CodedTransactions]:
    if is_file(data):
        with naming(os.fspath(data) if isinstance(data, str | os.PathLike) else None):
            yield from _read(open_source(data, options), options, cell_limit, may_be_empty=False)
    elif is_frame(data) and not is_sparse_frame(data):
        # A frame that is in memory already gains nothing from batches.
        cell_limit = cell_limit if isinstance(data, pl.LazyFrame) else None
        with naming(None):
            yield from _read(Frame(to_polars(data)), options, cell_limit, may_be_empty=True)
    else:
        yield _from_object(data, options)


def _read(
    source: Source, options: ReadOptions, cell_limit: int | None, *, may_be_empty: bool
) -> Iterator[CodedTransactions]:
    """Choose how to read the source, then read it."""
    reading = decide(source, options)
    is_long = reading.layout == "long"
    notes = [*source.notes, *reading.notes]
    codes_told: set[str] = set()
    names = StringCodes()
    parts = _extracted(source, reading, names)
    for rows, is_last in whole_transactions(parts, cell_limit, group_by_id=is_long):
        if not (len(rows.rows) or may_be_empty):
            raise DataError("there are no transactions in it, only a header")
        if is_last and source.blank_rows and not is_long:
            message = f"skipped {plural(source.blank_rows, 'blank row')}, not counted as transactions"
            notes.append(BLANK_ROWS.finding(message, (source.name, None)))
        yield _with_new_notes(reading.finish(rows, names), notes, codes_told)


def _with_new_notes(
    batch: CodedTransactions, notes: list[Finding], codes_told: set[str]
) -> CodedTransactions:
    """The batch with only the kinds of note that no earlier batch had. They are added to `codes_told`."""
    new = tuple(note for note in (*notes, *batch.notes) if note.code not in codes_told)
    codes_told.update(note.code for note in new)
    return replace(batch, notes=new)


def _extracted(source: Source, reading: Reading, names: StringCodes) -> Iterator[CodedRows]:
    """Each frame of the source as codes, worked out on several threads."""

    def extract(job: tuple[str | None, pl.DataFrame]) -> tuple[int, CodedRows]:
        file_name, frame = job
        with naming(file_name):
            return len(frame), reading.extract(frame, names)

    # The name of a source of several files is that of the file being read.
    jobs = ((source.name, frame) for frame in source.frames(reading) if len(frame))
    rows_read = 0
    for row_count, part in in_parallel(extract, jobs):
        yield part
        rows_read += row_count
        progress.advance("Reading rows", rows_read)


def _from_object(data: Any, options: ReadOptions) -> CodedTransactions:
    """Data that can have only one layout: baskets, a matrix or a sparse frame."""
    if isinstance(data, CodedTransactions):
        return data
    layout = "table" if is_matrix(data) or is_sparse_frame(data) else "baskets"
    if options.named or options.layout not in (None, layout):
        raise UsageError(
            f"{option('layout')}, {option('id_column')} and {option('item_column')} "
            "are for files and frames: pass a frame itself"
        )
    if layout == "table":
        return from_matrix(data) if is_matrix(data) else from_sparse_frame(data)
    cells = basket_cells(data)
    if options.layout is None:
        refuse_long_rows(options, cells)
    return merge_spellings(cells)
