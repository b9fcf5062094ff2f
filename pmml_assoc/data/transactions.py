"""The public ways to load data: `read_transactions`, and the constructors of `Transactions`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Unpack, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..errors import UsageError
from ..model import AssociationModel, Item
from ..pmml.reading.document import ModelLike, as_model
from ..runtime.forks import require_polars
from .coded_transactions import CodedTransactions, merge_spellings
from .loading import Data, as_transactions
from .options import ReadingOptions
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
        """From any iterable of baskets, which is read once.

        >>> list(Transactions.from_baskets([{"tea", "jam"}, [17]]))
        [['jam', 'tea'], ['17']]
        """
        require_polars()
        if is_frame(baskets) and getattr(baskets, "ndim", 2) == 2 and not isinstance(baskets, pl.Series):
            raise UsageError("this is a frame: use Transactions.from_frame")
        return _public(merge_spellings(basket_cells(baskets)))

    @staticmethod
    def from_frame(
        frame: Any, *, model: AssociationModel | None = None, **reading: Unpack[ReadingOptions]
    ) -> Transactions:
        """From a pandas, polars or Arrow frame. `model` and the options are those of `read_transactions`.

        >>> list(Transactions.from_frame(pl.DataFrame({"order": [1, 1, 2], "item": ["tea", "jam", "tea"]})))
        [['jam', 'tea'], ['tea']]
        """
        return _public(as_transactions(frame, model, **reading))

    @staticmethod
    def from_sparse(matrix: Any, items: Iterable[Item | str | int] | None = None) -> Transactions:
        """From a table of ones and zeros.

        Args:
            matrix: A SciPy or NumPy matrix, with a row for each transaction.
            items: The item of each column. The default is "0", "1" and so on.

        >>> import numpy as np
        >>> list(Transactions.from_sparse(np.array([[1, 1], [0, 1]]), ["jam", "tea"]))
        [['jam', 'tea'], ['tea']]
        """
        require_polars()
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
        require_polars()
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
        require_polars()
        counts = np.bincount(self.baskets.members, minlength=len(self.items))
        frame = pl.DataFrame({"item": self.items["value"], "count": counts, "support": counts / len(self)})
        return frame.sort("count", descending=True, maintain_order=True)


def read_transactions(
    source: Data,
    *,
    model: ModelLike | None = None,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> Transactions:
    """Transactions from a file, a glob, a folder or a frame.

    What the options leave open follows from the model, or else from the data. Where that leaves a doubt,
    a DataError offers the plausible `readings`.

    Args:
        source: The data. Any file may be gzipped.
        model: The model that the data is for, or its file. Its items and fields help to find the columns.
        name: Which association model of that file.
        **reading: Any of these options. Columns are given by name, or by position from 1.

            - `layout`: "long", "baskets", "table" or "quantities".
            - `header`: The row of the header or title, counted from 1, or "none".
            - `id_column`: The transaction's column, or a list of several.
            - `item_column`: The items' column, or a list of those that hold a basket.
            - `quantity_column`: In long data, a row counts only if this is above 0, or true.
            - `separator`: What separates the cells: one character, "tab" or "space".
            - `item_separator`: What separates the items within one cell.
            - `missing_values`: Words that mean an empty cell, such as "NA".
            - `count_blank_rows`: Count each blank row as an empty basket, as arules does.
            - `encoding`: Any name that Python knows, such as "cp1251".

    >>> read_transactions(b"order,item,qty\\n1,tea,2\\n1,jam,0\\n2,jam,1\\n", quantity_column="qty")[0]
    ['tea']
    """
    return _public(as_transactions(source, None if model is None else as_model(model, name), **reading))


def _public(data: CodedTransactions) -> Transactions:
    return data if isinstance(data, Transactions) else Transactions(**vars(data))
