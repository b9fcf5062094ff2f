"""Every reading that a sample's columns allow. Options only ever narrow them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations

import polars as pl

from ...model.item_names import loose
from .column_names import (
    AMOUNT_NAME,
    INDEX_NAME,
    ITEM_NAME,
    OCCASION_NAME,
    QUANTITY_NAME,
)
from .columns import Profile, Sample, names_of
from .layouts import LIST, LongRows, PackedBaskets, SpreadBaskets
from .list_cells import is_list
from .reading import Reading
from .tables import tables

MARKS = (",", ";", "|", "\t", " ")
"""What may join the items in one cell."""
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
    columns = [c for c in sample.content or sample.free if c.is_called(ITEM_NAME) or not c.is_flag]
    columns = [c for c in columns if not (c.is_called(AMOUNT_NAME) and c.has_digits)] or columns
    likely = [column for column in columns if column.hits or column.is_list or column.is_called(ITEM_NAME)]
    return sample.items or list(dict.fromkeys([*columns[:_ROLE_COLUMNS], *likely[:_ROLE_COLUMNS]]))


def _long(sample: Sample) -> Iterator[Reading]:
    if not (sample.is_named or sample.options.named or len(sample.free) <= _ROLE_COLUMNS):
        return  # long data this wide has a header
    fields = sample.called(sample.targets.named_item_fields) if sample.targets and not sample.items else []
    singles = [[column] for column in _item_columns(sample) if not column.is_list and len(sample.items) < 2]
    quantity = sample.options.quantity and sample.given(sample.options.quantity).name
    singles.sort(key=lambda items: items[0].has_digits and not items[0].is_called(ITEM_NAME))
    for items in [fields] if len(fields) > 1 else singles:
        others = [column for column in sample.free if column not in items and not column.is_list]
        for ids in _id_choices(sample, others):
            watched = [c for c in others if c not in ids and c.is_called(OCCASION_NAME, QUANTITY_NAME)]
            extras = (*names_of(watched), *([quantity] if quantity else []))
            yield LongRows(names_of(ids), names_of(items), extras, quantity=quantity)


def _id_choices(sample: Sample, columns: list[Profile]) -> list[list[Profile]]:
    """One column, or a pair such as a member and a day."""
    if sample.ids or sample.group:
        return [sample.ids or sample.group] if sample.ids or sample.group[0] in columns else []
    likely = [c for c in columns if not c.is_called(AMOUNT_NAME) and (c.values or c in sample.named_ids)]
    likely = [c for c in likely if not (c.is_called(INDEX_NAME) and c.is_unique)] or likely
    likely = ([c for c in likely if c in sample.named_ids] or likely)[:_ROLE_COLUMNS]
    return [[column] for column in likely] + [list(pair) for pair in combinations(likely, 2)]


def _row_ids(sample: Sample) -> list[Profile]:
    """The column, if any, whose name says that it tells rows apart."""
    indexes = [column for column in reversed(sample.free) if column not in sample.content]
    return sample.ids or (sample.named_ids or indexes)[: len(sample.all) > 1]


def _spread(sample: Sample) -> Iterator[Reading]:
    ids = _row_ids(sample)
    items = sample.items or sample.places or [c for c in sample.content or sample.free if c not in ids]
    if items and not any(column.is_list for column in items) and len(sample.items) != 1:
        notes = sample.ignoring(items, ids)
        yield SpreadBaskets(names_of(ids), names_of(items), notes=notes)
        if not (ids or sample.items or sample.options.layout or notes) and len(items) > 1:
            yield SpreadBaskets(names_of(items[:1]), names_of(items[1:]))
    elif len(sample.items) == 1 and not items[0].is_list:
        yield PackedBaskets(names_of(ids), names_of(items))


def _packed(sample: Sample) -> Iterator[Reading]:
    is_one_of_many = not (sample.is_named or sample.items) and len(sample.free) > _ROLE_COLUMNS
    for column in () if is_one_of_many or len(sample.items) > 1 else _item_columns(sample):
        if not sample.is_named and not column.is_full and len(sample.free) > 2:
            continue
        others = [other for other in sample.free if other is not column]
        ids = [other for other in _row_ids(sample) if other is not column] or _telling_apart(others)
        for packing in _packings(column, sample.options.item_separator):
            yield PackedBaskets(names_of(ids), (column.name,), packing=packing)


def _packings(column: Profile, given: str | None) -> list[str | None]:
    if column.is_list or column.column.dtype != pl.String:
        return [None] * column.is_list
    if given is not None:
        return [given]
    if not any(map(_MAY_BE_PACKED.search, column.values)):
        return []
    cells = column.distinct
    lists = is_list(cells)
    if len(cells) and (lists.all() or (lists & cells.str.starts_with("c(")).any()):  # R prints one item bare
        return [LIST]
    marks = [mark for mark in MARKS if cells.str.contains(mark, literal=True).any()]
    return [*(marks[:-1] if len(marks) > 1 and marks[-1] == " " else marks)]


def _telling_apart(columns: list[Profile]) -> list[Profile]:
    """The one column, if any, that could be the id although its name does not say so."""
    unique = [column for column in columns if column.is_unique and not column.is_list]
    if len(columns) > 1:
        unique = [c for c in unique if c.has_digits and not c.is_called(AMOUNT_NAME)]
        unique = [c for c in unique if not any("." in value for value in c.values)]
        unique = [column for column in unique if loose(column.name).endswith("id")] or unique
    return unique if len(unique) == 1 else []
