"""Every reading that a sample's columns allow. Options only ever narrow them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import polars as pl

from ...model.item_names import loose
from .column_names import AMOUNT_NAME, INDEX_NAME, ITEM_NAME, OCCASION_NAME, QUANTITY_NAME
from .columns import Profile, Sample, names_of
from .layouts import LIST, LongRows, PackedBaskets, SpreadBaskets
from .list_cells import is_list
from .reading import Reading
from .tables import tables

_MARKS = ",;|\t"
"""What may join the items in one cell. A space is tried only if there is none of these."""
_MAY_BE_PACKED = re.compile(r"[,;|\s\[({]")
_ROLE_COLUMNS = 12
"""How many columns are tried as the id or as the item, when no name singles any out."""


def candidates(sample: Sample) -> list[Reading]:
    options = sample.options
    layout = options.layout or sample.source.layout
    if options.quantity is not None:
        layout = "long"
    if options.item_separator is not None:
        return list(_packed(sample))
    makers = {"long": [_long], "baskets": [_spread, _packed], "table": [tables], "quantities": [tables]}
    wanted = makers[layout] if layout else [_long, _spread, _packed, tables]
    return [each for make in wanted for each in make(sample) if layout in (None, each.layout)]


def _item_columns(sample: Sample) -> list[Profile]:
    """The columns that could be the only one with items."""
    if sample.items:
        return sample.items
    columns = [c for c in sample.content or sample.free if c.is_called(ITEM_NAME) or not c.is_flag]
    columns = _preferring(columns, lambda c: not (c.is_called(AMOUNT_NAME) and c.has_digits))
    likely = [column for column in columns if column.hits or column.is_list or column.is_called(ITEM_NAME)]
    return list(dict.fromkeys([*columns[:_ROLE_COLUMNS], *likely[:_ROLE_COLUMNS]]))


def _preferring(columns: list[Profile], test: Callable[[Profile], bool]) -> list[Profile]:
    """Those that pass the test, or all if none does."""
    return list(filter(test, columns)) or columns


def _is_wide_with_no_header(sample: Sample) -> bool:
    """Such rows are baskets or a table, unless the caller names a column."""
    return not (sample.is_named or sample.options.named) and len(sample.free) > _ROLE_COLUMNS


def _long(sample: Sample) -> Iterator[Reading]:
    if _is_wide_with_no_header(sample):
        return
    quantity = sample.options.quantity and sample.given(sample.options.quantity).name
    for items in _item_choices(sample):
        others = [column for column in sample.free if column not in items and not column.is_list]
        for ids in _id_choices(sample, others):
            watched = [c for c in others if c not in ids and c.is_called(OCCASION_NAME, QUANTITY_NAME)]
            extras = (*names_of(watched), quantity) if quantity else names_of(watched)
            yield LongRows(names_of(ids), names_of(items), extras, quantity=quantity)


def _item_choices(sample: Sample) -> list[list[Profile]]:
    """One column, likeliest first, or all the model's item fields if it has several."""
    if len(sample.items) > 1:
        return []
    if sample.targets and not sample.items:
        fields = sample.called(sample.targets.named_item_fields)
        if len(fields) > 1:
            return [fields]
    columns = [column for column in _item_columns(sample) if not column.is_list]
    return [[column] for column in sorted(columns, key=lambda column: _rank_as_item(column, sample))]


def _rank_as_item(column: Profile, sample: Sample) -> tuple[bool, bool]:
    """Words come before numbers, and the first column is most often the id."""
    if column.is_called(ITEM_NAME):
        return False, False
    return column.has_digits, column is sample.free[0]


def _id_choices(sample: Sample, columns: list[Profile]) -> list[list[Profile]]:
    """One column, or a pair such as a member and a day."""
    if sample.ids:
        return [sample.ids]
    if sample.group:
        return [sample.group] if sample.group[0] in columns else []
    likely = [column for column in columns if column in sample.named_ids] or _unnamed_ids(columns)
    return [list(ids) for size in (1, 2) for ids in combinations(likely[:_ROLE_COLUMNS], size)]


def _unnamed_ids(columns: list[Profile]) -> list[Profile]:
    """Any column but an amount. A row number comes last of all."""
    columns = [column for column in columns if column.values and not column.is_called(AMOUNT_NAME)]
    return _preferring(columns, lambda column: not (column.is_called(INDEX_NAME) and column.is_unique))


def _row_ids(sample: Sample) -> list[Profile]:
    """The column, if any, whose name says that it tells rows apart."""
    if sample.ids or len(sample.all) == 1:
        return sample.ids
    indexes = [column for column in sample.free if column not in sample.content]
    return sample.named_ids[:1] or indexes[-1:]


def _spread(sample: Sample) -> Iterator[Reading]:
    ids = _row_ids(sample)
    items = sample.items or sample.places or [c for c in sample.content or sample.free if c not in ids]
    if not items or any(column.is_list for column in items):
        return
    if len(sample.items) == 1:
        yield PackedBaskets(names_of(ids), names_of(items))
        return
    notes = sample.ignoring(items, ids)
    yield SpreadBaskets(names_of(ids), names_of(items), notes=notes)
    if len(items) > 1 and not any([ids, notes, sample.items, sample.options.layout]):
        yield SpreadBaskets(names_of(items[:1]), names_of(items[1:]))


def _packed(sample: Sample) -> Iterator[Reading]:
    if _is_wide_with_no_header(sample) or len(sample.items) > 1:
        return
    for column in _item_columns(sample):
        if not sample.is_named and not column.is_full and len(sample.free) > 2:
            continue  # the end of ragged rows
        ids = _ids_beside(column, sample)
        for packing in _packings(column, sample.options.item_separator):
            yield PackedBaskets(names_of(ids), (column.name,), packing=packing)


def _ids_beside(items: Profile, sample: Sample) -> list[Profile]:
    named = [column for column in _row_ids(sample) if column is not items]
    return named or _telling_apart([column for column in sample.free if column is not items])


def _packings(column: Profile, given: str | None) -> Sequence[str | None]:
    """The ways in which a column's cells may hold several items."""
    if column.is_list:
        return [None]
    if column.column.dtype != pl.String:
        return []
    if given is not None:
        return [given]
    if not any(map(_MAY_BE_PACKED.search, column.values)):
        return []
    cells = column.distinct
    lists = is_list(cells)
    if lists.all() or (lists & cells.str.starts_with("c(")).any():  # R prints one item bare
        return [LIST]
    marks = [mark for mark in _MARKS if cells.str.contains(mark, literal=True).any()]
    if not marks and cells.str.contains(" ").any():
        return [" "]
    return marks


def _telling_apart(columns: list[Profile]) -> list[Profile]:
    """The one column, if any, that could be the id although its name does not say so."""
    unique = [column for column in columns if column.is_unique and not column.is_list]
    if len(columns) > 1:
        codes = [c for c in unique if c.has_digits and not c.has_decimals and not c.is_called(AMOUNT_NAME)]
        unique = _preferring(codes, lambda column: loose(column.name).endswith("id"))
    return unique if len(unique) == 1 else []
