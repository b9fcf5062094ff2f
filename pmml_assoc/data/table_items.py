"""A table's cells, turned column by column into the names of the items that they give."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..errors import DataError
from ..findings import Finding
from ..int_sets import Ints, IntSets
from ..model import Field
from ..model.item_names import key
from .cells import NAMES, Cells
from .coded_transactions import CodedTransactions
from .derived_columns import distinct_texts, one_each
from .fields.field_items import FieldItems
from .fields.values import FieldValues
from .treatment_notes import GivenValues


class TableItems:
    """Only the columns that are added give items."""

    def __init__(self, data: CodedTransactions) -> None:
        self._data = data
        self._cells = data.cells()
        self._raw = pl.DataFrame() if data.raw is None else data.raw
        self._typed: list[str | None] = []
        self._positions: dict[str, list[int]] = {column: [] for column in data.columns}
        for position, (column, name) in enumerate(self._cells.names.iter_rows()):
            self._typed.append("true" if data.columns.get(column) and name and key(name) else name)
            self._positions.setdefault(column, []).append(position)

        self._fields: list[str] = self._cells.names["field"].to_list()
        self._names: list[str | None] = [None] * len(self._fields)
        self._new_cells: list[Ints] = []
        """For each column that the data's cells do not hold, each row's position in `_names`."""
        self.kinds: dict[str, bool] = {}
        """Whether each column that gives items is a true/false one."""
        self.notes: list[Finding] = []

    @property
    def headers(self) -> list[str]:
        return [*self._data.columns, *self._raw.columns]

    def column(self, column: str, field: Field) -> pl.Series:
        """A value for each row, to compute with."""
        if self._data.columns.get(column) and field.data_type == "string":
            raise DataError(
                f"{column!r} was loaded as true/false, but the model computes with its text: "
                "load the data with the model"
            )
        return self._by_row(column)

    def _by_row(self, column: str) -> pl.Series:
        if column in self._raw:
            return self._raw[column]
        rows, positions = self._cells.rows, self._positions[column]
        own_position = np.full(len(self._typed), -1)
        own_position[positions] = np.arange(len(positions))
        members = own_position[rows.members]
        in_row = np.full(len(rows), len(positions))
        in_row[rows.owners[members >= 0]] = members[members >= 0]
        # False cells are not stored: they are the rows that have no cell of the column.
        texts = [
            *(self._typed[position] for position in positions),
            "false" if self._data.columns[column] else None,
        ]
        return pl.Series(texts, dtype=pl.String).gather(in_row)

    def add_column(self, column: str, items: FieldItems, *, keeps_kind: bool) -> None:
        """`keeps_kind` is for a column of which the model does not say whether it is true/false."""
        was_flag = self._data.columns.get(column, False)
        self.kinds[column] = was_flag if keeps_kind else items.is_flag
        if column in self._raw or (was_flag and not self.kinds[column]):
            typed, positions = distinct_texts(self._by_row(column))
            names, treated = items.names(typed.to_list())
            self._add_cells(column, names, positions)
            if treated:
                self.notes += GivenValues(self._data, items.field, typed, one_each(positions)).notes(treated)
            return
        own = self._positions[column]
        texts = [self._typed[position] for position in own]
        names, treated = items.names(texts)
        for position, name in zip(own, names, strict=True):
            self._names[position] = name
        if treated and treated.is_notable(items.field):
            given = GivenValues(
                self._data, items.field, pl.Series(texts, dtype=pl.String), self._cells_among(own)
            )
            self.notes += given.notes(treated)

    def _cells_among(self, positions: Sequence[int]) -> IntSets:
        """For each row, which of these of the data's names it has."""
        codes = np.full(len(self._typed), -1, np.int32)
        codes[positions] = np.arange(len(positions))
        return self._cells.baskets(codes)

    def add_computed(self, column: str, items: FieldItems, values: FieldValues) -> None:
        texts, positions = values.distinct()
        is_used = np.bincount(positions, minlength=len(texts)) > 0
        self.kinds[column] = items.is_flag
        names, _ = items.names([text if used else None for text, used in zip(texts, is_used, strict=True)])
        self._add_cells(column, names, positions)

    def _add_cells(self, column: str, names: Sequence[str | None], positions: Ints) -> None:
        self._new_cells.append(positions + len(self._names))
        self._fields += [column] * len(names)
        self._names += names

    @property
    def differs(self) -> bool:
        """Whether the items are any other than those that the data has already."""
        if self._new_cells or self._data.raw is not None or self.kinds != self._data.columns:
            return True
        pairs = zip(self._typed, self._names, strict=True)
        return any(old != new and key(old or "") != key(new or "") for old, new in pairs)

    def cells(self) -> Cells:
        rows = self._cells.rows
        if self._new_cells:
            rows = _side_by_side(rows, self._new_cells)
        return Cells(rows, pl.DataFrame({"field": self._fields, "name": self._names}, NAMES), self._cells.ids)


def _side_by_side(rows: IntSets, columns: Sequence[Ints]) -> IntSets:
    """Each row with its member of each column added at its end."""
    offsets = rows.offsets + len(columns) * np.arange(len(rows) + 1)
    members = np.empty(offsets[-1], np.int32)
    is_old = np.ones(len(members), bool)
    for distance, column in enumerate(columns, 1):
        places = offsets[1:] - distance
        members[places], is_old[places] = column, False
    members[is_old] = rows.members
    return IntSets(offsets, members)
