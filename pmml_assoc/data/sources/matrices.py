"""Data with a row per transaction and a column per item: NumPy and SciPy matrices, and sparse frames."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from ...errors import DataError, UsageError
from ...int_sets import Ints, IntSets
from ..cells import Cells
from ..coded_transactions import CodedTransactions, merge_spellings
from .frames import is_pandas
from .objects import column_names, item_names


def is_matrix(data: Any) -> bool:
    return hasattr(data, "tocsr") or (isinstance(data, np.ndarray) and data.dtype.kind in "biuf")


def from_matrix(matrix: Any, items: Iterable[Any] | None = None) -> CodedTransactions:
    """A positive entry puts the column's item in the row's basket."""
    if not is_matrix(matrix) or matrix.ndim != 2:
        raise UsageError("expected a NumPy or SciPy matrix of numbers, with a row per transaction")
    height, width = matrix.shape
    names = item_names(range(width) if items is None else items)
    if len(names) != width:
        raise UsageError(f"the matrix has {width:,} columns, but {len(names):,} items are named")
    rows, columns, values = _entries(matrix)
    # A plain array of larger numbers could as well be baskets of numbered items.
    if isinstance(matrix, np.ndarray) and items is None and (values > 1).any():
        raise DataError("the array holds more than 0 and 1: use from_baskets, or from_sparse with its items")
    if (values < 0).any():
        raise DataError("the matrix has negative entries, where true/false values or quantities are expected")
    present = values > 0
    baskets = IntSets.from_pairs(rows[present], columns[present], height)
    return merge_spellings(Cells.of(baskets, names), "a matrix")


def _entries(matrix: Any) -> tuple[Ints, Ints, Any]:
    """The row, the column and the value of each stored entry."""
    if isinstance(matrix, np.ndarray):
        rows, columns = np.nonzero(matrix)
        return rows, columns, np.asarray(matrix)[rows, columns]
    entries = matrix.tocoo()
    return entries.row, entries.col, entries.data


def is_sparse_frame(data: Any) -> bool:
    return is_pandas(data) and data.ndim == 2 and any(hasattr(dtype, "fill_value") for dtype in data.dtypes)


def from_sparse_frame(frame: Any) -> CodedTransactions:
    """A pandas frame of sparse true/false columns, as mlxtend makes them."""
    names = column_names(frame.columns)
    true_rows = [_true_rows(name, column) for name, (_, column) in zip(names, frame.items(), strict=True)]
    columns = np.repeat(np.arange(len(names)), list(map(len, true_rows)))
    baskets = IntSets.from_pairs(np.concatenate(true_rows), columns, len(frame))
    has_ids = type(frame.index).__name__ != "RangeIndex"
    ids = pl.Series(list(map(str, frame.index)), dtype=pl.String) if has_ids else None
    cells = Cells(baskets, pl.DataFrame({"field": names, "name": "true"}), ids)
    description = f"table of {len(names):,} sparse true/false columns"
    return merge_spellings(cells, description, dict.fromkeys(names, True))


def _true_rows(name: str, column: Any) -> Any:
    array = column.array
    omits_only_false = hasattr(array, "sp_index") and not array.fill_value > 0
    values = array.sp_values if omits_only_false else column.to_numpy()
    if values.dtype.kind not in "biuf" or not np.isin(values[~np.isnan(values)], (0, 1)).all():
        raise DataError(f"column {name!r} of a sparse frame is not true/false: move an id to the index")
    return array.sp_index.indices[values > 0] if omits_only_false else np.flatnonzero(values > 0)
