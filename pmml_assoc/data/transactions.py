"""The public ways to load data: `read_transactions`, and the constructors of `Transactions`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from ..errors import UsageError
from ..model import AssociationModel, Item
from ..pmml.reading.document import ModelLike, as_model
from .coded_transactions import CodedTransactions, merge_spellings
from .loading import Data, as_transactions
from .sources.frames import is_frame
from .sources.matrices import from_matrix
from .sources.objects import basket_cells


class Transactions(CodedTransactions):
    """Baskets of items. Iterating gives each basket's item names, sorted.

    >>> data = Transactions.from_baskets([["milk", "bread"], ["milk"], []])
    >>> data, list(data)
    (<Transactions: 3 transactions, 2 items; baskets>, [['bread', 'milk'], ['milk'], []])
    """

    @staticmethod
    def from_baskets(baskets: Iterable[Iterable[Item | str | int | None]]) -> Transactions:
        """From any iterable of baskets, which is read once."""
        if is_frame(baskets) and getattr(baskets, "ndim", 2) == 2 and not isinstance(baskets, pl.Series):
            raise UsageError("this is a frame: use Transactions.from_frame")
        return _public(merge_spellings(basket_cells(baskets)))

    @staticmethod
    def from_frame(
        frame: Any,
        *,
        model: AssociationModel | None = None,
        layout: str | None = None,
        id_column: str | Sequence[str] | None = None,
        item_column: str | None = None,
    ) -> Transactions:
        """From a pandas, polars or Arrow frame. The options are those of `read_transactions`."""
        data = as_transactions(frame, model, layout=layout, id_column=id_column, item_column=item_column)
        return _public(data)

    @staticmethod
    def from_sparse(matrix: Any, items: Iterable[Item | str | int] | None = None) -> Transactions:
        """From a SciPy or NumPy matrix with a row per transaction. Unnamed columns are "0", "1", ..."""
        return _public(from_matrix(matrix, items))


def read_transactions(
    source: Data,
    *,
    model: ModelLike | None = None,
    layout: str | None = None,
    id_column: str | Sequence[str] | None = None,
    item_column: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Transactions:
    """Transactions from CSV, TSV, FIMI, Parquet, JSON Lines or xlsx: a file, a glob or a folder.

    The layout ("long", "baskets" or "table") and the columns follow from the model, or else from the data.
    Where they do not, a DataError names the option that settles them.
    """
    data = as_transactions(
        source,
        None if model is None else as_model(model),
        layout=layout,
        id_column=id_column,
        item_column=item_column,
        separator=separator,
        encoding=encoding,
    )
    return _public(data)


def _public(data: CodedTransactions) -> Transactions:
    return data if isinstance(data, Transactions) else Transactions(**vars(data))
