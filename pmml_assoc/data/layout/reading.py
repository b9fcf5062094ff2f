"""How to read some data, once that is decided, and applying it to a frame."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import polars as pl

from ...errors import DataError
from ...finding_codes.data import FOOTER_SKIPPED
from ...findings import Finding
from ...int_sets import Ints, IntSets
from ...model.item_names import TRUTH, UNKNOWN, keys, text
from ...wording import first_few, option, plural
from ..cells import ID_JOINT, Cells
from ..coded_transactions import CodedTransactions, merge_spellings
from ..grouping import CodedRows, StringCodes, new_buffer
from .list_cells import from_braces, from_literals

Layout = Literal["long", "baskets", "table"]
LAYOUTS = ("long", "baskets", "table")
ROW = "\0row"
"""The column in which a frame may carry its rows' numbers in the file, for messages."""
_TOTAL = r"(?i)^((grand |sub)?totals?|sum|summe|gesamt(ergebnis)?):?$"
_WORDS = r"^[^0-9]+$|^#.*!$|\p{L} | \p{L}"
"""What is no id among numbers: `Total`, `#REF!`, `Page 1 of 2`."""
_STATES = {**TRUTH, "x": True}
"""`x` counts as true, but only in a column that the model declares as true/false."""


@dataclass(frozen=True)
class Reading:
    """The layout and columns of some data. Small and picklable: any part of the data can be read with it."""

    layout: Layout
    ids: tuple[str, ...]
    items: tuple[str, ...]
    """The columns that hold items."""
    spread: bool = False
    """A basket's items lie side by side, rather than in one cell."""
    packing: str | None = None
    """How one cell holds a basket: as a "list" of JSON or Python, in "braces", or joined by this mark."""
    flags: frozenset[str] = frozenset()
    """A table's true/false columns."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The model's name for a table's column, where it differs."""
    unknown: frozenset[str] = UNKNOWN
    """What stands for no value in a true/false column. Anything else must be true or false."""
    blank_is_false: bool = False
    numbered: bool = False
    """The ids are numbers, so a row with a word for an id is no data."""
    ids_given: bool = False
    notes: tuple[Finding, ...] = ()

    @property
    def columns(self) -> list[str]:
        return [*self.ids, *self.items]

    @property
    def description(self) -> str:
        ids = " and ".join(repr(name) if name else "the index" for name in self.ids)
        if self.layout == "long":
            return f"long, a transaction per {ids}, items in {self.items[0]!r}"
        ids = ids and f", ids in {ids}"
        if self.layout == "baskets":
            return f"baskets, one per row{'' if self.spread else f' in {self.items[0]!r}'}{ids}"
        kinds = {"true/false": self.flags, "categorical": set(self.items) - self.flags}
        parts = (
            f"{plural(len(names), f'{kind} column')} "
            f"({first_few(sorted(self.fields.get(n, n) for n in names))})"
            for kind, names in kinds.items()
            if names
        )
        return f"table of {' and '.join(parts)}{ids}"

    def apply(self, frame: pl.DataFrame) -> CodedTransactions:
        """The transactions in a frame. A long one must hold all the rows of each."""
        strings, buffer = StringCodes(), new_buffer(group_by_id=self.layout == "long")
        buffer.add(self.extract(frame[self.columns], strings))
        return self.finish(buffer.take(), strings)

    def extract(self, frame: pl.DataFrame, strings: StringCodes) -> CodedRows:
        """The cells of a frame that holds just `columns`. The rows of a transaction may be anywhere."""
        if self.layout == "long":
            return self._long(frame, strings)
        rows = self._table if self.layout == "table" else self._baskets
        return CodedRows(rows(frame, strings), self._ids(frame) if self.ids else None)

    def finish(self, part: CodedRows, strings: StringCodes) -> CodedTransactions:
        """The transactions, less totals and footers, which would pass for empty baskets."""
        data = self._transactions(part, strings)
        empty, footer = np.flatnonzero(data.baskets.sizes == 0), _WORDS if self.numbered else _TOTAL
        if part.ids is None or not len(rows := empty[part.ids[empty].str.contains(footer).to_numpy()]):
            return data
        note = FOOTER_SKIPPED.finding(f"skipped {first_few(part.ids[rows], repr)}, with no item")
        kept = np.delete(np.arange(len(data)), rows)
        data = self._transactions(CodedRows(part.rows.take(kept), part.ids[kept]), strings)
        return replace(data, notes=(*data.notes, note))

    def _transactions(self, part: CodedRows, strings: StringCodes) -> CodedTransactions:
        if self.layout != "table":
            cells = Cells.of(part.rows, strings.texts(), part.ids)
            return merge_spellings(
                cells, self.description, item_column=None if self.spread else self.items[0]
            )
        columns = {self.fields.get(name, name): name in self.flags for name in self.items}
        place, name = strings.texts().str.splitn(" ", 2).struct.unnest()
        field = pl.Series(list(columns)).gather(place.cast(pl.UInt32))
        return merge_spellings(
            Cells(part.rows, pl.DataFrame({"field": field, "name": name}), part.ids),
            self.description,
            columns,
        )

    def _ids(self, frame: pl.DataFrame, items: pl.Series | None = None) -> pl.Series:
        parts = [keys(text(frame[name])).fill_null("") for name in self.ids]
        for name, part in zip(self.ids, parts, strict=True):
            if self.layout == "long" and len(rows := (part == "").arg_true()):
                raise DataError(
                    f"{_place(frame, rows[0])} has no {name!r}, so its transaction is unknown: "
                    "fill in or remove such rows"
                )
            if not self.numbered:
                continue
            rows = part.str.contains(_TOTAL if self.ids_given else _WORDS).arg_true()
            if items is not None:  # those with no item are left to `finish`
                rows = rows.filter(keys(text(items[rows])).fill_null("") != "")
            if len(rows):
                confirm = (
                    ""
                    if re.match(_TOTAL, part[rows[0]])
                    else f", or confirm with {option('id_column', name)}"
                )
                raise DataError(
                    f"{_place(frame, rows[0])} has {part[rows[0]]!r} for {name!r}, where the others have "
                    f"numbers: remove the row if it is no data{confirm}"
                )
        return pl.select(pl.concat_str(parts, separator=ID_JOINT).alias("id")).to_series()

    def _long(self, frame: pl.DataFrame, strings: StringCodes) -> CodedRows:
        """A row for each run of equal ids, so that grouped data has few ids to clean and compare."""
        changes = frame.select(pl.any_horizontal(frame[c].ne_missing(frame[c].shift()) for c in self.ids))
        starts = np.flatnonzero(changes.to_series().to_numpy() | (np.arange(len(frame)) == 0))
        runs = frame.drop(self.items) if ROW in frame else frame.drop(self.items).with_row_index(ROW, 1)
        codes = strings.codes(text(frame[self.items[0]]))
        return CodedRows(
            IntSets(np.append(starts, len(frame)), codes),
            self._ids(runs[starts], frame[self.items[0]][starts]),
        )

    def _baskets(self, frame: pl.DataFrame, strings: StringCodes) -> IntSets:
        columns = [column for column in frame if column.name not in (*self.ids, ROW)]
        if columns[0].dtype.is_nested():
            lists = columns[0].arr.to_list() if columns[0].dtype == pl.Array else columns[0]
        elif self.packing:
            lists = unpack(text(columns[0]), self.packing)
        else:
            lists = pl.select(pl.concat_list(map(text, columns))).to_series()
        codes = strings.codes(text(lists.explode(empty_as_null=False, keep_nulls=False)))
        return IntSets.from_sizes(lists.list.len().fill_null(0).to_numpy(), codes)

    def _table(self, frame: pl.DataFrame, strings: StringCodes) -> IntSets:
        """Every cell but the false ones. The strings knows each as its column's place and its text."""
        owners: list[Ints] = []
        members: list[Ints] = []
        places = {name: f"{place} " for place, name in enumerate(self.items)}
        for columns, cells in end_to_end(frame, [name for name in self.items if name in self.flags]):
            states = self._states(frame, columns, cells)
            kept = states.fill_null(not self.blank_is_false).arg_true()
            column, row = np.divmod(kept.to_numpy().astype(np.int64), max(len(frame), 1))
            codes = strings.codes(pl.Series([places[name] + end for name in columns for end in ("true", "")]))
            owners.append(row)
            members.append(codes[2 * column + states.gather(kept).is_null().to_numpy()])
        for name in self.items:
            if name not in self.flags:
                owners.append(np.arange(len(frame)))
                members.append(strings.codes(places[name] + text(frame[name]).fill_null("")))
        return IntSets.from_pairs(np.concatenate(owners), np.concatenate(members), len(frame))

    def _states(self, frame: pl.DataFrame, columns: Sequence[str], cells: pl.Series) -> pl.Series:
        """The cells of true/false columns as booleans."""
        if cells.dtype in (pl.Boolean, pl.Null):
            return cells.cast(pl.Boolean)
        values = cells.unique().drop_nulls()
        spelt = keys(text(values)).str.to_lowercase().fill_null("")

        def holds(spellings: Iterable[str]) -> pl.Series:
            return cells.is_in(values.filter(spelt.is_in(list(spellings))).implode())

        if not spelt.is_in([*_STATES, *self.unknown]).all():
            first = (~holds([*_STATES, *self.unknown])).arg_true()[0]
            column, row = divmod(first, len(frame))
            raise DataError(
                f"{_place(frame, row)} has {cells[first]!r} in the true/false column {columns[column]!r}"
                + (": turn quantities into true and false" if str(cells[first])[0].isdecimal() else "")
            )
        is_true = holds(name for name in _STATES if _STATES[name])
        return (
            pl.select(pl.when(~holds(self.unknown)).then(is_true)).to_series()
            if spelt.is_in(list(self.unknown)).any()
            else is_true
        )


def end_to_end(frame: pl.DataFrame, names: Iterable[str]) -> Iterator[tuple[list[str], pl.Series]]:
    """The columns of each type joined into one, so that a wide table costs no more than a long one."""
    alike: dict[pl.DataType, list[pl.Series]] = {}
    for column in map(frame.get_column, names):
        alike.setdefault(column.dtype, []).append(column)
    for columns in alike.values():
        yield [column.name for column in columns], pl.concat(columns, rechunk=True)


def unpack(cells: pl.Series, packing: str) -> pl.Series:
    """A list column from cells that each hold a whole basket."""
    if packing == "braces":
        return from_braces(cells)
    if packing != "list":
        return cells.str.split(packing)
    if (lists := from_literals(cells.str.strip_chars().replace("", None))) is None:
        raise DataError(f'column {cells.name!r} holds lists that are not JSON, as ["a", "b"] is')
    return lists


def _place(frame: pl.DataFrame, row: int) -> str:
    return f"row {frame[ROW][row] if ROW in frame else row + 1:,}"
