"""The one way from anything that a user passes as data to transactions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import polars as pl

from ..errors import DataError, UsageError
from ..findings import Finding
from ..runtime import progress
from ..runtime.files import Readable, is_file
from ..runtime.threads import in_parallel
from ..wording import plural
from .grouping import Part, StringCodes, piled, whole_transactions
from .layout.choice import decide, refuse_long_rows
from .layout.reading import Reading
from .options import Options
from .sources import objects
from .sources.folders import open_source
from .sources.formats import Frame, naming
from .sources.frames import is_frame, to_polars
from .sources.grid import Source
from .transactions import Transactions, tidy

if TYPE_CHECKING:
    from ..model import AssociationModel


class _Shaped(Protocol):
    """A frame or a matrix of any library."""

    @property
    def shape(self) -> Any: ...


Data: TypeAlias = Transactions | Readable | pl.LazyFrame | _Shaped | Iterable[Iterable[Any]]

BATCH = 16_000_000
"""About how many cells make a batch."""


def as_transactions(data: Data, model: AssociationModel | None = None, **options: Any) -> Transactions:
    """All of the data at once. The options are those of `read_transactions`."""
    (whole,) = _load(data, Options.of(model, **options), None)
    return whole


def batches(data: Data, model: AssociationModel | None = None, **options: Any) -> Iterator[Transactions]:
    """The data in one or more parts of bounded size. Each note comes with just one of them."""
    return _load(data, Options.of(model, **options), BATCH)


def decide_reading(sample: Any, model: AssociationModel | None = None, **options: Any) -> Reading:
    """How to read frames like this one. `Reading.apply` then reads each of them, anywhere."""
    return decide(Frame(to_polars(sample)), Options.of(model, **options))


def _load(data: Any, options: Options, limit: int | None) -> Iterator[Transactions]:
    if not is_file(data) and (objects.is_sparse_frame(data) or not is_frame(data)):
        yield _from_object(data, options)
        return
    with naming(os.fspath(data) if isinstance(data, str | os.PathLike) else None):
        source = open_source(data, options) if is_file(data) else Frame(to_polars(data))
        reading = decide(source, options)
        limit = limit if is_file(data) or isinstance(data, pl.LazyFrame) else None
        notes, said, vocabulary = (*source.notes, *reading.notes), set[str](), StringCodes()
        parts, is_long = _extracted(source, reading, vocabulary), reading.layout == "long"
        for part, is_last in whole_transactions(parts, limit) if is_long else piled(parts, False, limit):
            if is_file(data) and not len(part.rows):
                raise DataError("there are no transactions in it, only a header")
            if is_last and source.blank_rows and not is_long:
                message = f"skipped {plural(source.blank_rows, 'blank row')}, not counted as transactions"
                hint = 'write an empty basket as "", or give each row an id'
                notes += (Finding("note", "blank-rows", message, source.name, hint=hint),)
            yield _noted(reading.finish(part, vocabulary), notes, said)


def _noted(batch: Transactions, notes: tuple[Finding, ...], said: set[str]) -> Transactions:
    """The batch with the kinds of note that no batch before it has had."""
    new = tuple(note for note in (*notes, *batch.notes) if note.code not in said)
    said.update(note.code for note in new)
    return replace(batch, notes=new)


def _from_object(data: Any, options: Options) -> Transactions:
    if isinstance(data, Transactions):
        return data
    is_baskets = not (objects.is_matrix(data) or objects.is_sparse_frame(data))
    if options.named or options.layout not in (None, "baskets" if is_baskets else "table"):
        raise UsageError("layout, id_column and item_column are for files and frames: pass a frame itself")
    if is_baskets:
        cells = objects.basket_cells(data)
        if options.layout is None:
            refuse_long_rows(options, cells)
        return tidy(cells)
    return objects.from_matrix(data) if objects.is_matrix(data) else objects.from_sparse_frame(data)


def _extracted(source: Source, reading: Reading, vocabulary: StringCodes) -> Iterator[Part]:
    def extract(job: tuple[str | None, pl.DataFrame]) -> tuple[int, Part]:
        with naming(job[0]):
            return len(job[1]), reading.extract(job[1], vocabulary)

    done = 0
    for rows, part in in_parallel(extract, ((source.name, f) for f in source.frames(reading) if len(f))):
        yield part
        progress.advance("Reading rows", done := done + rows)
