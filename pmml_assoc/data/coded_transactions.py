"""What all data is loaded as: baskets of item codes, and the names behind the codes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from ..finding_codes.data import NUMBERS_MERGED
from ..findings import Finding
from ..int_sets import IntSets
from ..model import Item
from ..model.item_names import cleaned, keys
from ..runtime.forks import require_polars
from ..wording import first_few, plural
from .cells import ID_JOINT, Cells, distinct_rows

Spellings = pl.DataFrame | None
"""The `earlier` name for each `field` and `key`."""


@dataclass(frozen=True, eq=False, repr=False)
class CodedTransactions:
    """The library's own form of data. The public `Transactions` adds the ways to make one."""

    baskets: IntSets
    """For each transaction, its rows of `items`, sorted and without repeats."""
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
    """For the other layouts, the column that held the items."""
    typed: Cells | None = None
    """The cells as typed. Kept only if `baskets` lost a spelling or an empty cell, which a model may need."""
    raw: pl.DataFrame | None = None
    """A table's columns that give items only once they are binned or mapped, as the source had them."""
    first_row: int | None = 0
    """How many transactions earlier batches held, if that is known."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords of `read_transactions` that spell out how a file or a frame was read."""

    def to_items(self) -> tuple[Item, ...]:
        """The model's Item for each row of `items`."""
        return tuple(
            Item(value, field=field_name, category=category)
            for value, field_name, category in self.items.iter_rows()
        )

    def cells(self) -> Cells:
        """The data as it was typed."""
        require_polars()
        names = self.items.select("field", name=pl.coalesce("category", "value"))
        return self.typed or Cells(self.baskets, names, self.ids)

    def __len__(self) -> int:
        return len(self.baskets)

    def __iter__(self) -> Iterator[list[str]]:
        require_polars()
        names = np.array(self.items["value"].to_list(), object)
        return (names[self.baskets[row]].tolist() for row in range(len(self)))

    def __repr__(self) -> str:
        counts = f"{plural(len(self), 'transaction')}, {plural(len(self.items), 'item')}"
        return f"<{type(self).__name__}: {counts}; {self.description}>"


def merge_spellings(
    cells: Cells,
    description: str = "baskets",
    columns: Mapping[str, bool] | None = None,
    item_column: str | None = None,
    exact: Collection[str] = (),
    earlier: Spellings = None,
) -> CodedTransactions:
    """Transactions in which the spellings of one name are one item. Names in `exact` stay as typed."""
    columns = columns or {}
    used = cells.names.with_row_index("row").filter(pl.Series(cells.used))
    spellings = _nonblank_spellings(used, exact)
    if earlier is not None:
        spellings = spellings.join(earlier, ["field", "key"], "left", nulls_equal=True, maintain_order="left")
        spellings = spellings.with_columns(name=pl.coalesce("earlier", "name"))
    spellings = _with_items(spellings, columns).sort("value", "field")
    firsts, item_of_spelling = distinct_rows(spellings.select("field", "key"))
    codes = np.full(len(cells.names), -1, np.int32)
    codes[spellings["row"].to_numpy()] = item_of_spelling

    names = spellings["name"]
    lost_a_spelling = len(firsts) < len(spellings) or (names != spellings["typed"]).any()
    lost_an_empty_cell = len(spellings) < len(used) and bool(columns or item_column)
    # Names that still differ once cleaned, yet are one item, are numbers such as 7 and 7.0.
    merged_numbers = spellings.filter(names != names.gather(firsts[item_of_spelling]))["value"]
    notes = []
    if len(merged_numbers):
        message = f"counted {first_few(merged_numbers)} with the same whole numbers"
        notes.append(NUMBERS_MERGED.finding(message))
    return CodedTransactions(
        baskets=cells.baskets(codes),
        items=spellings.select("value", "field", "category")[firsts],
        ids=None if cells.ids is None else cells.ids.str.replace_all(ID_JOINT, "|", literal=True).alias("id"),
        description=description,
        notes=tuple(notes),
        columns=columns,
        item_column=item_column,
        typed=cells if lost_a_spelling or lost_an_empty_cell else None,
    )


def spellings_of(items: pl.DataFrame) -> Spellings:
    """How these items are spelt, for a later batch that has 5.0 where they have 5."""
    names = items.select("field", earlier=pl.coalesce("category", "value"))
    return names.with_columns(key=keys(names["earlier"]))


def _nonblank_spellings(names: pl.DataFrame, exact: Collection[str]) -> pl.DataFrame:
    """Each name as `typed`, as cleaned (`name`), and as the `key` that its other spellings share."""
    typed = names["name"]
    name = cleaned(typed)
    if exact:
        name = typed.zip_with(typed.is_in(list(exact)).fill_null(False), name)
    return names.with_columns(name=name, key=keys(typed, exact), typed=typed).filter(pl.col("key") != "")


def _with_items(spellings: pl.DataFrame, columns: Mapping[str, bool]) -> pl.DataFrame:
    """Adds an Item's `category` and `value`.

    The value is the name itself in a basket, `field=category` in a table, and `field` if that is true/false.
    """
    flags = pl.lit([name for name, is_flag in columns.items() if is_flag], pl.List(pl.String))
    category = pl.when(~pl.col("field").is_in(flags)).then("name")
    value_in_table = pl.concat_str("field", "category", separator="=", ignore_nulls=True)
    value = pl.when(pl.col("field").is_null()).then("name").otherwise(value_in_table)
    return spellings.with_columns(category=category).with_columns(value=value)
