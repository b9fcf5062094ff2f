"""Transactions: baskets of item codes, and the names behind the codes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from ..errors import UsageError
from ..findings import Finding
from ..int_sets import IntSets
from ..model import Item
from ..model.item_names import cleaned, keys
from ..wording import first_few, plural
from .cells import ID_JOINT, Cells, distinct_rows

if TYPE_CHECKING:
    from ..model import AssociationModel


@dataclass(frozen=True, eq=False, repr=False)
class Transactions:
    """Baskets of items. Iterating gives each basket's item names, sorted.

    >>> data = Transactions.from_baskets([["milk", "bread"], ["milk"], []])
    >>> data, list(data)
    (<Transactions: 3 transactions, 2 items; baskets>, [['bread', 'milk'], ['milk'], []])
    """

    baskets: IntSets
    """Normalised sets of rows of `items`."""
    items: pl.DataFrame
    """The distinct items, sorted: String columns `value`, `field` and `category`, as on an Item."""
    ids: pl.Series | None = None
    """Each transaction's own id as text, if the data has any."""
    description: str = "baskets"
    """The layout and columns that were used, for a report."""
    notes: tuple[Finding, ...] = ()
    columns: Mapping[str, bool] = field(default_factory=dict)
    """For a table, the columns that were read, and whether each is a true/false one."""
    item_column: str | None = None
    """Otherwise, the column that held the items."""
    typed: Cells | None = None
    """The cells as typed, if a model could find more in them than `baskets` holds: spellings and gaps."""

    @staticmethod
    def from_baskets(baskets: Iterable[Iterable[Item | str | int | None]]) -> Transactions:
        """From any iterable of baskets, which is read once."""
        from .sources.frames import is_frame
        from .sources.objects import basket_cells

        if is_frame(baskets) and getattr(baskets, "ndim", 2) == 2 and not isinstance(baskets, pl.Series):
            raise UsageError("this is a frame: use Transactions.from_frame")
        return tidy(basket_cells(baskets))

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
        from .loading import as_transactions

        return as_transactions(frame, model, layout=layout, id_column=id_column, item_column=item_column)

    @staticmethod
    def from_sparse(matrix: Any, items: Iterable[Item | str | int] | None = None) -> Transactions:
        """From a SciPy or NumPy matrix with a row per transaction. Unnamed columns are "0", "1", ..."""
        from .sources.objects import from_matrix

        return from_matrix(matrix, items)

    def to_items(self) -> tuple[Item, ...]:
        """The model's Item for each row of `items`."""
        return tuple(Item(value, field=name, category=kind) for value, name, kind in self.items.iter_rows())

    def cells(self) -> Cells:
        names = self.items.select("field", name=pl.coalesce("category", "value"))
        return self.typed or Cells(self.baskets, names, self.ids)

    def __len__(self) -> int:
        return len(self.baskets)

    def __iter__(self) -> Iterator[list[str]]:
        names = np.array(self.items["value"].to_list(), object)
        return (names[self.baskets[row]].tolist() for row in range(len(self)))

    def __repr__(self) -> str:
        counts = f"{plural(len(self), 'transaction')}, {plural(len(self.items), 'item')}"
        return f"<Transactions: {counts}; {self.description}>"


def tidy(
    cells: Cells,
    description: str = "baskets",
    columns: Mapping[str, bool] | None = None,
    item_column: str | None = None,
    exact: Collection[str] = (),
) -> Transactions:
    """Transactions in which the spellings of one name are one item. Names in `exact` stay as typed."""
    names = cells.names.with_row_index("row").filter(pl.Series(cells.used))
    flags, typed = [name for name, is_flag in (columns or {}).items() if is_flag], names["name"]
    name = cleaned(typed)
    name = typed.zip_with(typed.is_in(list(exact)).fill_null(False), name) if exact else name
    names = names.with_columns(name=name, key=keys(typed, exact), typed=typed)
    category = pl.when(~pl.col("field").is_in(pl.lit(flags, pl.List(pl.String)))).then("name")
    value = pl.when(pl.col("field").is_null()).then("name")
    names = (
        names.filter(pl.col("key") != "")
        .with_columns(category=category)
        .with_columns(
            value=value.otherwise(pl.concat_str("field", "category", separator="=", ignore_nulls=True))
        )
        .sort("value", "field")
    )
    first, merged = distinct_rows(names.select("field", "key"))
    codes = np.full(len(cells.names), -1, np.int32)
    codes[names["row"].to_numpy()] = merged
    respelt = len(first) < len(names) or (names["name"] != names["typed"]).any()
    has_gaps = len(names) < len(typed) and bool(columns or item_column)
    renamed = names.filter(names["name"] != names["name"].gather(first[merged]))["value"]
    return Transactions(
        cells.baskets(codes),
        names.select("value", "field", "category")[first],
        None if cells.ids is None else cells.ids.str.replace_all(ID_JOINT, "|", literal=True).alias("id"),
        description,
        (Finding("note", "numbers-merged", f"counted {first_few(renamed)} with the same whole numbers"),)
        if len(renamed)
        else (),
        columns or {},
        item_column,
        cells if respelt or has_gaps else None,
    )
