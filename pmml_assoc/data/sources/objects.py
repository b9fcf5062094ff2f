"""Data that is already in Python: baskets, matrices and other libraries' frames."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import chain, count, islice
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from ...errors import DataError, UsageError
from ...int_sets import IntSets
from ...model import Item
from ...model.item_names import clean
from ...wording import first_few
from ..cells import Cells
from ..transactions import Transactions, tidy

_BASKETS_AT_ONCE = 20_000


def name_of(value: Any) -> str | None:
    """An item's text, or None for a missing value."""
    if isinstance(value, str | Item | date):
        return str(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, bool | np.bool_) or not isinstance(value, Real | Decimal):
        raise DataError(f"an item must be text or a number, not {value!r:.60}")
    return None if value != value else str(value).removesuffix(".0")


def item_names(values: Iterable[Any]) -> pl.Series:
    try:
        return pl.Series(list(map(name_of, values)), dtype=pl.String)
    except UnicodeError as error:
        raise DataError(f"an item is not valid text: {error}") from None


def basket_cells(baskets: Iterable[Any]) -> Cells:
    if isinstance(baskets, str | bytes | Mapping) or not isinstance(baskets, Iterable):
        hint = "; pass its .values(), or make a frame of it" if isinstance(baskets, Mapping) else ""
        raise UsageError(f"expected a path, a frame, a matrix or baskets, not {type(baskets).__name__}{hint}")
    codes: dict[Any, int] = defaultdict(count().__next__)
    parts, rest = [IntSets.of([])], iter(baskets)
    if not isinstance(baskets, Sized):  # a generator may hand out one list again and again
        rest = (list(basket) if isinstance(basket, list | set | Iterator) else basket for basket in rest)
    while chunk := list(islice(rest, _BASKETS_AT_ONCE)):
        for kind in set(map(type, chunk)) - {list, tuple, set, frozenset}:
            if issubclass(kind, str | bytes | Mapping) or not issubclass(kind, Iterable):
                odd = next(basket for basket in chunk if type(basket) is kind)
                hint = "make a frame of such rows" if isinstance(odd, Mapping) else f"write [{odd!r:.60}]"
                raise DataError(f"a basket must be a collection of items, not {odd!r:.60}: {hint}")
            if not issubclass(kind, Sized):
                chunk = [list(basket) if type(basket) is kind else basket for basket in chunk]
        sizes = np.fromiter(map(len, chunk), np.int64, len(chunk))
        try:
            members = np.fromiter(map(codes.__getitem__, chain.from_iterable(chunk)), np.int32, sizes.sum())
        except TypeError as error:
            raise DataError(f"an item must be text or a number ({error})") from None
        parts.append(IntSets.from_sizes(sizes, members))
    return Cells.of(IntSets.stack(parts), item_names(codes))


def is_matrix(data: Any) -> bool:
    return hasattr(data, "tocsr") or (isinstance(data, np.ndarray) and data.dtype.kind in "biuf")


def from_matrix(matrix: Any, items: Iterable[Any] | None = None) -> Transactions:
    """A positive entry puts the column's item in the row's basket."""
    if not is_matrix(matrix) or matrix.ndim != 2:
        raise UsageError("expected a NumPy or SciPy matrix of numbers, with a row per transaction")
    height, width = matrix.shape
    names = item_names(range(width) if items is None else items)
    if len(names) != width:
        raise UsageError(f"the matrix has {width:,} columns, but {len(names):,} items are named")
    if isinstance(matrix, np.ndarray):
        rows, columns = np.nonzero(matrix)
        values = np.asarray(matrix)[rows, columns]
        if items is None and (values > 1).any():
            raise DataError(
                "the array holds more than 0 and 1: use from_baskets, or from_sparse with its items"
            )
    else:
        entries = matrix.tocoo()
        rows, columns, values = entries.row, entries.col, entries.data
    if (values < 0).any():
        raise DataError("the matrix has negative entries, where true/false values or quantities are expected")
    present = values > 0
    return tidy(Cells.of(IntSets.from_pairs(rows[present], columns[present], height), names), "a matrix")


def is_sparse_frame(data: Any) -> bool:
    return (
        hasattr(type(data), "iloc") and data.ndim == 2 and any(hasattr(t, "fill_value") for t in data.dtypes)
    )


def from_sparse_frame(frame: Any) -> Transactions:
    """A pandas frame of sparse true/false columns, as mlxtend makes them."""
    names, rows = column_names(frame.columns), []
    for name, (_, column) in zip(names, frame.items(), strict=True):
        array = column.array
        is_sparse = hasattr(array, "sp_index") and not array.fill_value > 0
        values = array.sp_values if is_sparse else column.to_numpy()
        if values.dtype.kind not in "biuf" or not np.isin(values[values == values], (0, 1)).all():
            raise DataError(f"column {name!r} of a sparse frame is not true/false: move an id to the index")
        rows.append(array.sp_index.indices[values > 0] if is_sparse else np.flatnonzero(values > 0))
    members = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    cells = Cells(
        IntSets.from_pairs(np.concatenate(rows), members, len(frame)),
        pl.DataFrame({"field": names, "name": "true"}),
    )
    if type(frame.index).__name__ != "RangeIndex":
        cells = replace(cells, ids=pl.Series(list(map(str, frame.index)), dtype=pl.String))
    return tidy(cells, f"table of {len(names):,} sparse true/false columns", dict.fromkeys(names, True))


def label_text(value: Any) -> str:
    """Whatever a pandas frame has for a cell or a column's name, intervals and periods included."""
    return str(value).removesuffix(".0") if isinstance(value, Real | Decimal) else str(value)


def column_names(labels: Iterable[Any]) -> list[str]:
    names = [clean(label_text(label)) for label in labels]
    if twice := [repr(name) for name, times in Counter(names).items() if times > 1]:
        raise DataError(f"several columns are called {first_few(twice)}")
    return names
