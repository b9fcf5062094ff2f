"""What several columns show together: padding, shared values, and ids that are unlike the items."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from ...model.item_names import UNKNOWN, key
from .column_names import shape
from .columns import Profile, Sample

_RUN = 8
"""This many numbers in a row, each one more than the last, are no accident."""
_CATEGORIES = 12
"""A column with no more words than this is an attribute, not the names of customers."""
_NEARLY_ALWAYS = 0.9
_LONG_WIDTH = 5
"""Rows of up to this many numbers may be long data: an id, an item, a quantity, a time and so on."""


def is_rectangle(sample: Sample) -> bool:
    """The rows all have the same cells, as those of long data and of tables do."""
    if sample.is_named or all(column.is_full for column in sample.free):
        return True
    # In long data, an id with an empty item is an empty basket.
    return len(sample.free) == 2 and not sample.free[1].column.has_nulls()


def is_padded(columns: Sequence[Profile]) -> bool:
    """The rows differ in length, with their cells pushed to the left."""
    filled = [column.cells.is_not_null().to_numpy() for column in columns if column.values]
    if len(filled) < 2 or filled[-1].all():
        return False
    return not any((right & ~left).any() for left, right in pairwise(filled))


def share_values(columns: Sequence[Profile]) -> bool:
    """Something in the first column turns up in another too."""
    return any(not columns[0].values.isdisjoint(other.values) for other in columns[1:])


def rows_with_repeats(columns: Sequence[Profile]) -> pl.Series:
    """Whether each row has some value twice, which is usual in a table and rare in a basket."""
    cells = [column.cells.alias(str(place)) for place, column in enumerate(columns)]
    rows = pl.select(pl.concat_list(cells)).to_series()
    rows = rows.list.filter(~pl.element().str.to_lowercase().is_in(list(UNKNOWN)))
    return rows.list.n_unique() < rows.list.len()


def is_code_for(ids: Profile, items: Sequence[Profile]) -> bool:
    """A column holds numbers or codes that are unlike these items."""
    if not ids.has_digits or ids.hits or share_values([ids, *items]):
        return False
    if any(column.hits or (column.values and not column.has_digits) for column in items):
        return True
    return set(map(shape, ids.values)).isdisjoint(map(shape, _values_of(items)))


def groups_items(ids: Profile, item: Profile) -> bool:
    """One column holds codes that repeat. If every code has an item twice, both are attributes."""
    if not (ids.repeats and is_code_for(ids, [item])):
        return False
    if item.is_unique and item.has_digits:
        return False
    rows = pl.DataFrame({"id": ids.cells, "item": item.cells})
    return not rows.group_by("id").agg(twice=pl.col("item").is_duplicated().any())["twice"].all()


def share_of_new_items(ids: Profile, item: Profile) -> float:
    """When an id comes again, how often it is with another item. In long data, nearly always."""
    rows = pl.DataFrame({"id": ids.cells, "item": item.cells}).drop_nulls()
    first_rows = rows["id"].n_unique()
    return (rows.n_unique() - first_rows) / max(len(rows) - first_rows, 1)


def may_be_long_rows(ids: Profile, item: Profile) -> bool:
    """Two columns that look like attributes may be ids and their items."""
    if ids is item or item.has_digits:
        return False
    is_code = ids.has_digits and not ids.has_decimals
    if is_code and _comes_in_runs(ids):
        return groups_items(ids, item)
    if not is_code and len(ids.values) <= max(len(item.values), _CATEGORIES):
        return False
    return share_of_new_items(ids, item) > _NEARLY_ALWAYS


def _comes_in_runs(column: Profile) -> bool:
    return column.cells.rle_id().n_unique() == len(column.values) > 1


def items_change_places(column: Profile, mark: str) -> bool:
    """Split at this mark, something comes first in one cell and later in another."""
    cells = [list(map(key, value.split(mark))) for value in column.values]
    first = {parts[0] for parts in cells} - {""}
    return any(not first.isdisjoint(parts[1:]) for parts in cells)


def has_clear_id(sample: Sample, ids: Sequence[Profile], items: Sequence[Profile]) -> bool:
    """The first cell of a row is plainly its id if it is taken for one, and plainly no id if not."""
    if not ids:
        return not _may_start_with_id(sample, items)
    first = ids[0]
    if first not in sample.content:  # its name or the caller says so
        return True
    if not first.is_unique or len(first.values) < 2:
        return False
    is_fimi = sample.source.separator == " "
    return is_code_for(first, items) or (_counts_up(first) and not is_fimi)


def _may_start_with_id(sample: Sample, items: Sequence[Profile]) -> bool:
    first, *rest = items
    if sample.is_named or sample.options.layout or not rest or not first.is_unique:
        return False
    if not first.has_digits:
        return _stands_alone(first, rest) and not first.hits and not share_values(items)
    if len(first.values) < 2:
        return False
    return _counts_up(first) or _stands_alone(first, rest) or is_code_for(first, rest)


def _stands_alone(first: Profile, rest: Sequence[Profile]) -> bool:
    """The other columns' values recur, while the first has several, and some of its own."""
    values = _values_of(rest)
    if len(values) == sum(column.cells.count() for column in rest):
        return False
    return len(first.values) > max(first.hits, 2) and not first.values <= values


def look_like_baskets(sample: Sample, columns: Sequence[Profile], *, has_id: bool) -> bool:
    """Each row lists items across these columns, of which there are several."""
    titled = [column for column in columns if sample.is_titled(column) and column not in sample.places]
    if len(titled) > 1:
        return _are_places(titled)
    is_even = all(column.is_full for column in reversed(columns))
    if not (_are_sets(columns) if is_even else _are_ragged(sample, columns)):
        return False
    return has_id or sample.is_named or _start_with_items(sample, columns, is_even=is_even)


def _start_with_items(sample: Sample, columns: Sequence[Profile], *, is_even: bool) -> bool:
    """Rows with no header could also start with a customer, a date or the id of long data."""
    if is_even and columns[0].has_digits:
        return _are_even_fimi_rows(sample, columns)
    return not _first_is_apart(columns) or _ascend(columns)


def _are_places(columns: Sequence[Profile]) -> bool:
    """Only padding, or cells that repeat the column's name, tell columns with names from attributes."""
    if all(column.holds_own_name for column in columns):
        return True
    return is_padded(columns) and share_values(columns) and not any(map(_has_true_and_false, columns))


def _are_ragged(sample: Sample, columns: Sequence[Profile]) -> bool:
    if _has_true_and_false(columns[1]):
        return False
    if is_padded(columns):
        return True
    return sample.has_short_rows and share_values(columns)


def _are_sets(columns: Sequence[Profile]) -> bool:
    """Rows of one length may be baskets all the same if none repeats an item."""
    if rows_with_repeats(columns).any():
        return False
    return not any(map(_has_true_and_false, columns)) or _ascend(columns)


def _are_even_fimi_rows(sample: Sample, columns: Sequence[Profile]) -> bool:
    """Rows of numbers that are too wide, orderly or mixed to be an id, an item and their details."""
    if sample.source.separator == " " and len(columns) > _LONG_WIDTH:
        return True
    if len(columns) == 2:
        return False
    return _ascend(columns) or all(_are_mostly_alike(*pair) for pair in pairwise(columns))


def _are_mostly_alike(left: Profile, right: Profile) -> bool:
    return len(left.values & right.values) > len(left.values ^ right.values)


def _first_is_apart(columns: Sequence[Profile]) -> bool:
    """The first column has its values to itself, as a column of customers or dates would."""
    first, second, *_ = columns
    if first.hits or share_values(columns):
        return False
    # A word that is sometimes alone in its row is an item.
    return first.has_digits or not second.column.has_nulls()


def _ascend(columns: Sequence[Profile]) -> bool:
    """Each row is whole numbers in rising order, as in a FIMI file."""
    numbers = [column.cells.str.to_integer(strict=False) for column in columns]
    if sum(column.count() for column in numbers) < sum(column.cells.count() for column in columns):
        return False
    return all((left < right).all() for left, right in pairwise(numbers))


def _counts_up(column: Profile) -> bool:
    """The numbers leave no gap, in whatever order they come."""
    steps = column.cells.str.to_integer(strict=False).sort().diff()[1:]
    return len(column.cells) >= _RUN and bool((steps == 1).fill_null(False).all())


def _has_true_and_false(column: Profile) -> bool:
    return column.is_flag and len(column.values) > 1


def _values_of(columns: Sequence[Profile]) -> set[str]:
    return set().union(*(column.values for column in columns))
