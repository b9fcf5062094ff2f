"""Deciding whether one column holds a whole basket in each cell, and how."""

from __future__ import annotations

import re

import polars as pl

from ...errors import DataError
from ...model.item_names import key, loose
from ...wording import option
from .column_names import AMOUNT_NAME, ITEM_NAME, shape
from .columns import Profile, names_of
from .list_cells import are_braced, are_literals, from_braces
from .reading import Reading
from .roles import Roles
from .tables import fields_found

_MARKS = ",;|"
_MARK = re.compile(f"[{_MARKS}]")


def packed_reading(roles: Roles) -> Reading | None:
    """The reading of data that has a whole basket in each cell of one column."""
    wanted = [roles.item] if roles.item else [column for column in roles.free if column not in roles.places]
    found: dict[Profile, str | None] = dict.fromkeys(column for column in wanted if column.is_list)
    found = found or {column: packing for column in wanted if (packing := _packing(column, roles))}
    if not found:
        return None
    column, others = roles.item_among(list(found)), [other for other in roles.free if other not in found]
    if not (roles.item or roles.options.layout or column.hits):  # a list may be just one more attribute
        if any(other.hits for other in others) or fields_found(others, roles.targets):
            return None
        if not column.is_called(ITEM_NAME) and any(other.is_called(ITEM_NAME) for other in others):
            return None
    ids = roles.ids or roles.row_ids(others) or _telling_apart(others)
    return Reading("baskets", names_of(ids), (column.name,), packing=found[column])


def _telling_apart(columns: list[Profile]) -> list[Profile]:
    """The one column, if any, that could be the id although its name does not say so."""
    unique = [column for column in columns if column.is_unique]
    if len(columns) > 1:
        shapes = {column: set(map(shape, column.values)) for column in unique}
        unique = [c for c in unique if not c.is_called(AMOUNT_NAME) and "#.#" not in shapes[c]]
        unique = [column for column in unique if column.has_digits or not column.is_numbered]
        unique = [column for column in unique if loose(column.name).endswith("id")] or unique
    return unique if len(unique) == 1 else []


def _packing(column: Profile, roles: Roles) -> str | None:
    known, others = roles.options.known, [other for other in roles.all if other is not column]
    if column.column.dtype != pl.String or (others and not roles.source.is_named) or not column.values:
        return None
    ends = {value[0] + value[-1] for value in column.values}
    is_quoted = any("'" in value for value in column.values)  # unlike (0, 40], an interval
    if not column.hits and (ends == {"[]"} or (is_quoted and are_literals(pl.Series(list(column.values))))):
        return "list"
    if not column.hits and ends == {"{}"} and are_braced(cells := pl.Series(list(column.values))):
        is_likely = column is roles.item or column.is_called(ITEM_NAME) or len(others) <= 1
        lists = from_braces(cells)  # a GUID has braces too, but no comma
        if Profile(lists, known).hits or (is_likely and (lists.list.len() > 1).any()):
            return "braces"
    asked = roles.options.layout == "baskets" and (
        column is roles.item or len(roles.content or roles.free) == 1
    )
    # Where no transaction has a second row, the other columns say nothing against it.
    is_keyed = roles.has_row_per_id and (column.hits or column.is_called(ITEM_NAME))
    is_doubtful = not (asked or is_keyed) and (len(others) > 1 or any(other.repeats for other in others))
    if is_doubtful and not _joins_known_items(column):
        return None
    for mark in _MARKS:
        parts = {key(part) for value in column.values if mark in value for part in value.split(mark)}
        if not parts or any(mark in value for value in column.values & known):
            continue
        if asked or parts & known:
            return mark
        if not roles.targets and not roles.item:
            raise DataError(
                f"column {column.name!r} may hold a basket in each cell, with {mark!r} between the items: "
                f"give {option('layout', 'baskets')} if so, and otherwise {option('item_column')}"
            )
    return None


def _joins_known_items(column: Profile) -> bool:
    """Whether over a fifth of its values are several of the model's items, joined by marks."""
    marked = filter(_MARK.search, column.values - column.known if column.known else ())
    joined = sum({*map(key, _MARK.split(value))} <= column.known for value in marked)
    return 5 * joined > len(column.values)
