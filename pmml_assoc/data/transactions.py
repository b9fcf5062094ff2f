"""The public ways to load data: `read_transactions`, and the constructors of `Transactions`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..errors import UsageError
from ..model import AssociationModel, Item
from ..pmml.reading.document import ModelLike, as_model
from .coded_transactions import CodedTransactions, merge_spellings
from .loading import Data, as_transactions
from .parts import random_split, take_transactions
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

    @overload
    def __getitem__(self, index: int) -> list[str]: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> Transactions: ...
    def __getitem__(self, index: Any) -> list[str] | Transactions:
        """One basket's item names, or the transactions of a slice, of some positions or of a mask.

        >>> data = Transactions.from_baskets([["milk", "bread"], ["milk"], ["tea"]])
        >>> data[0], list(data[1:])
        (['bread', 'milk'], [['milk'], ['tea']])
        """
        if isinstance(index, Integral):
            return self.items["value"][self.baskets[range(len(self))[int(index)]]].to_list()
        return take_transactions(self, np.arange(len(self))[index])

    def split(self, share: float = 0.8, *, seed: int = 0) -> tuple[Transactions, Transactions]:
        """Two parts drawn at random, such as one to mine and one to evaluate on. Each keeps its order.

        Args:
            share: The share of the transactions that goes to the first part.
            seed: The same seed gives the same parts.

        >>> [len(part) for part in Transactions.from_baskets([["milk"]] * 10).split(0.7, seed=1)]
        [7, 3]
        """
        first, rest = random_split(len(self), share, seed)
        return self[first], self[rest]

    def item_frequencies(self) -> pl.DataFrame:
        """Each `item`, the `count` of transactions that hold it, and its `support`. Most frequent first.

        >>> Transactions.from_baskets([["milk", "bread"], ["milk"]]).item_frequencies().rows()
        [('milk', 2, 1.0), ('bread', 1, 0.5)]
        """
        counts = np.bincount(self.baskets.members, minlength=len(self.items))
        frame = pl.DataFrame({"item": self.items["value"], "count": counts, "support": counts / len(self)})
        return frame.sort("count", descending=True, maintain_order=True)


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
