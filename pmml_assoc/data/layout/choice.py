"""Deciding how data is laid out: from what the caller says, then the model, then the data itself."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import polars as pl

from ...errors import DataError
from ...finding_codes.data import COLUMNS_IGNORED
from ...model.item_names import key, loose
from ...wording import option
from ..cells import Cells
from ..options import ReadOptions
from ..sources.grid import Grid, Source
from .column_names import AMOUNT_NAME, ITEM_NAME, shape
from .columns import Profile, listed, names_of
from .headers import is_numbered
from .packing import packed_reading
from .reading import Reading
from .roles import Roles
from .tables import fields_found, table_reading


def decide(source: Source, options: ReadOptions) -> Reading:
    roles = Roles(source, options)
    reading = (options.layout in (None, "baskets") and packed_reading(roles)) or _by_layout(roles)
    layout, ids = reading.layout, [column for column in roles.all if column.name in reading.ids]
    is_settled = options.layout or (options.targets and options.targets.is_table)
    if layout != "long" and not is_settled and len(ids) == 1 and ids[0].name and ids[0].repeats:
        raise DataError(
            f"several rows have the same {ids[0].name!r}: give {option('layout', layout)} if each row is a "
            f"transaction, or {option('item_column')} if each is one item"
        )
    return replace(reading, numbered=len(ids) == 1 and ids[0].is_numbered, ids_given=bool(roles.ids))


def _by_layout(roles: Roles) -> Reading:
    guess = _named if roles.source.is_named else _unnamed
    layout = roles.options.layout or ("long" if roles.item and len(roles.all) > 1 else guess(roles))
    if layout == "table":
        return table_reading(roles.source, roles.free, names_of(roles.ids), roles.targets)
    if layout == "baskets":
        return _spread(roles)
    item = roles.item or roles.item_among(roles.content or roles.free)
    ids = roles.ids or roles.ids_among([column for column in roles.free if column is not item])
    return Reading("long", names_of(ids), (item.name,))


def _named(roles: Roles) -> str:
    """The layout of columns that have names."""
    content, targets = roles.content, roles.targets
    most = max((column.hits for column in content), default=0)
    items = [column for column in content if column.is_called(ITEM_NAME) and not column.is_flag]
    if fields_found(roles.free, targets) >= max(most, 1):
        return "table"
    if len(roles.all) == 1 and not roles.all[0].is_flag:
        return "baskets"
    if any(column.values for column in roles.spare) and _is_padded([*content, *roles.spare]):
        return "baskets"
    if content and not most and all(column.is_flag or not column.values for column in content):
        return "long" if len(content) == 1 and content[0].is_called(ITEM_NAME) else "table"
    if is_numbered(names_of(content)):
        is_plain = most or len(content) < len(roles.all) or ITEM_NAME.match(loose(content[0].name))
        return "baskets" if is_plain or _is_padded(content) else _unnamed(roles)
    if roles.places:
        if any(column.hits for column in roles.places) or _is_padded(roles.places):
            return "baskets"
        raise _ambiguous(roles)
    if most or (targets and items and not targets.is_table):
        if items or roles.item_fields or not _is_padded(content):
            return "long"
        if isinstance(roles.source, Grid) and len(content) == len(roles.all):
            raise DataError(
                "the first row may be a header or a basket: "
                f"remove a header, or give {option('layout', 'baskets')}"
            )
        return "baskets"
    if targets and targets.is_table:
        return "table"
    # Filtering or sorting a pandas frame gives it an index, which must not change how it is read.
    free = [c for c in roles.free if c.name or not c.is_unique or len(content) < 2]
    ids = roles.ids or [column for column in free if column not in content and column.has_digits]
    rest = [column for column in content if column not in items and not column.is_called(AMOUNT_NAME)]
    if any(column.repeats for column in ids) or (
        items and len(rest) + bool(roles.ids or len(content) < len(free)) == 1
    ):
        return "long"
    first = free[0]
    if first.is_unique and not items and len(free) > 2 and all(column.is_flag for column in free[1:]):
        return "table"
    may_be_id = not ids and first.has_digits and first.repeats and not first.is_flag
    if may_be_id and len(content) == 2 and not content[1].has_digits and not content[1].is_flag:
        pairs = pl.DataFrame([column.column for column in content])
        if len(pairs) < 3 * pairs.n_unique():  # two attributes, such as class and sex, repeat far more
            return "long"
    is_wide = len(content) > (1 if ids else 2) or any(column.is_flag for column in content)
    if is_wide and not (items or may_be_id or _is_padded(content) or all(c.has_digits for c in content)):
        return "table"
    raise _ambiguous(roles)


def _is_padded(columns: Sequence[Profile]) -> bool:
    """Whether the cells are pushed to the left, and the same names turn up in several columns."""
    columns = [column for column in columns if column.values and not column.is_flag]
    if len(columns) < 2 or any((b.is_filled & ~a.is_filled).any() for a, b in pairwise(columns)):
        return False
    if all(column.hits and not column.has_digits for column in columns):
        return True
    return not columns[-1].is_filled.all() and bool(columns[0].values & columns[1].values)


def _unnamed(roles: Roles) -> str:
    """The layout of columns with no names: baskets, unless the rows look like something else."""
    first, *rest = roles.content or roles.all
    separator, rows = roles.source.separator, len(first.column)
    if roles.ids:
        return "long" if not rest and any(column.repeats for column in roles.ids) else "baskets"
    if not rest and separator == "," and roles.options.separator is None:
        words = {word for value in first.values - first.known if " " in value for word in value.split()}
        if words & (first.known or words):
            raise DataError(
                f"no line has a separator: give {option('separator', ' ')} if spaces separate the items, "
                f"or {option('separator', ',')} if each line is one item"
            )
    is_pairs = len(rest) == 1 and rest[0].is_filled.all()
    if not rest or (separator == " " and first.has_digits == rest[0].has_digits and not is_pairs):
        return "baskets"
    for ids, others in ((first, rest), (rest[-1], [first, *rest[:-1]])):
        if ids.repeats and ids.is_filled.all() and _is_id(ids, others):
            is_plain = len(others) == 1 and (is_pairs or len(ids.values) > 1)
            if is_plain or sum(bool(other.hits) for other in others) == 1:
                return "long"
            raise _ambiguous(roles)
    if rows > 2 and all(column.is_filled.all() for column in (first, *rest)):
        if all(column.is_flag for column in rest):
            raise DataError(
                f"this looks like a true/false table with no header: add one, or give {option('layout')}"
            )
        cells = pl.select(pl.concat_list(c.column.cast(pl.String) for c in (first, *rest))).to_series().list
        is_table = 2 * (cells.n_unique() < cells.len()).sum() > rows  # a basket seldom repeats an item
        is_apart = rows > 9 and not first.values & rest[0].values and not (first.hits and rest[0].hits)
        if is_table or (len(rest) < 3 and first.repeats and (first.has_digits or is_apart)):
            raise _ambiguous(roles)
    return "baskets"


def _is_id(column: Profile, others: Sequence[Profile]) -> bool:
    """Whether a column with no name holds codes that are unlike the items beside them."""
    shapes = set(map(shape, column.values))
    words = [other for other in others if other.values and not other.has_digits]
    if len(shapes) == 1 and len(column.column) > 2:
        words += [other for other in others if other.values and shapes.isdisjoint(map(shape, other.values))]
    if not column.has_digits or len(column.column) < 2:
        return False
    if words:
        return not column.hits and not any(column.values & other.values for other in words)
    is_new = not column.hits and not any(column.values & other.values for other in others)
    return is_new and (any(other.hits for other in others) or (len(column.column) >= 20 and column.is_unique))


def _spread(roles: Roles) -> Reading:
    """Baskets whose items lie side by side."""
    if roles.source.is_named:
        ids = roles.ids or (roles.row_ids(roles.free) if len(roles.all) > 1 else [])
        named = {*(roles.places or roles.content or roles.free), *roles.spare}
        items = [column for column in roles.free if column in named]
        _refuse_wrong_header(roles, [column for column in items if column not in ids])
    else:
        first, *rest = items = roles.all
        is_free = not (roles.options.layout or roles.ids) and bool(rest) and first.is_unique
        has_ids = is_free and (first.counts_up or _is_id(first, rest))
        if has_ids and first.is_numbered and all(c.is_numbered or c.has_digits for c in rest if c.values):
            is_plain = first.counts_up and roles.source.separator != " "
            if not is_plain and (
                first.hits or not any(column.hits for column in rest) or len(first.column) < 20
            ):
                raise DataError(
                    "the first cells may be ids or items: "
                    f"give {option('id_column', '1')} or {option('layout', 'baskets')}"
                )
        ids = roles.ids or [first] * has_ids
    items = [roles.item] if roles.item else [column for column in items if column not in ids]
    if not items:
        raise DataError("there is no column of items")
    left = [column for column in roles.content if roles.places and column not in (*ids, *items)]
    notes = (COLUMNS_IGNORED.finding(f"took no items from {listed(left)}"),) if left else ()
    return Reading("baskets", names_of(ids), names_of(items), spread=not roles.item, notes=notes)


def _refuse_wrong_header(roles: Roles, columns: Sequence[Profile]) -> None:
    """Unless told otherwise, pandas and polars take a file's first line for its header."""
    values = roles.options.known.union(*(column.values for column in columns))
    top = [str(column.column[0]) for column in roles.all if roles.spare and column.has_values]
    if any(is_numbered(top[start:]) for start in (0, 1, 2)):
        raise DataError("the first row is the real header, below a title: pass the original file")
    named = [column for column in columns if column not in roles.spare]
    worded = [column for column in named if not column.name.isdecimal() and column.values - {column.name}]
    eaten = [column for column in worded if key(column.name) in values]
    if 2 * len(eaten) > len(named) > 1:
        raise DataError(
            f"the columns' names ({listed(eaten)}) are items, so a basket was taken for a header: "
            "pass the original file, or read it with header=None"
        )


def refuse_long_rows(options: ReadOptions, cells: Cells) -> None:
    """The `values` or `itertuples()` of a long frame would pass for baskets of an id and an item."""
    sizes = cells.rows.sizes
    if len(sizes) < 4 or sizes[0] < 2 or (sizes != sizes[0]).any():
        return
    rows = cells.rows.members.reshape(len(sizes), -1)[:1000, :8]
    columns = [Profile(cells.names["name"].gather(codes), options.known) for codes in rows.T]
    words = [column for column in columns if column.values and not column.has_digits]
    for ids in columns if words else ():
        is_many = len(ids.values) > max(2, len(rows) // 50)  # unlike the values of an attribute
        is_code = all(re.fullmatch(r"[^=]*\d", value) for value in ids.values)
        if is_many and is_code and ids.repeats and _is_id(ids, words):
            raise DataError(
                f"these look like rows of an id ({ids.column[0]!r}) and an item: pass the frame itself, "
                "or give layout='baskets' if each one is a basket"
            )


def _ambiguous(roles: Roles) -> DataError:
    columns = f"columns {listed(roles.all)}" if roles.source.is_named else "rows with no header"
    return DataError(
        f"cannot tell how the data is laid out, from {columns}: "
        f"give {option('id_column')} and {option('item_column')} if "
        f"each row is one item of a transaction, {option('layout', 'table')} if each column is an attribute, "
        f"or {option('layout', 'baskets')} if each row lists a basket"
    )
