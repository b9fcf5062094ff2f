"""Deciding which columns of a table give items, and which of those are true/false."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from ...errors import DataError
from ...finding_codes.data import COLUMN_CATEGORICAL, COLUMN_RENAMED, COLUMNS_IGNORED
from ...findings import Finding
from ...model.item_bindings import ItemBindings
from ...model.item_names import UNKNOWN, key, loose, truth
from ...wording import first_few
from ..sources.grid import Source
from .column_names import ID_NAME, INDEX_NAME
from .columns import Profile, names_of
from .reading import Reading, end_to_end

_DOUBTFUL = {"t", "f", "y", "n", "Y", "N", "yes", "no", "Yes", "No", "YES", "NO"}
"""Beside categorical columns, these are categories too."""


def _columns_of(
    columns: Sequence[Profile], targets: ItemBindings | None
) -> tuple[dict[str, str], dict[str, set[str]]]:
    """The column of each field that the table has, and the categories of each field that has items."""
    wanted, found = targets.in_table(names_of(columns)) if targets else ([], {})
    categories: dict[str, set[str]] = defaultdict(set)
    for name, category in wanted:
        categories[name].update(() if category is None else [key(category)])
    return found, dict(categories)


def fields_found(columns: Sequence[Profile], targets: ItemBindings | None) -> int:
    """How many of the model's items the columns account for, taken as a table."""
    found, categories = _columns_of(columns, targets)
    by_name = {column.name: column for column in columns}
    return sum(
        len(categories[name])
        or any(truth(v) is not None for v in by_name[column].values)
        or not by_name[column].values
        for name, column in found.items()
        if name in categories
    )


def table_reading(
    source: Source, columns: Sequence[Profile], ids: tuple[str, ...], targets: ItemBindings | None
) -> Reading:
    found, categories = _columns_of(columns, targets)
    notes: list[Finding] = []
    if targets and targets.is_table:
        for name, column in _renamed(columns, found, categories, targets).items():
            found[name] = column
            message = f"took column {column!r} for the model's field {name!r}, by its values"
            notes.append(COLUMN_RENAMED.finding(message))
    fields = {column: name for name, column in found.items()}
    spare = [column for column in columns if column.name not in fields]
    indexes = [column for column in spare if _is_index(column, columns, bool(ids))]
    indexes.sort(key=lambda column: (not column.is_called(ID_NAME), not column.name, not column.is_called_id))
    ids = ids or tuple(column.name for column in indexes[:1])
    kinds = {column: not categories[name] for column, name in fields.items() if name in categories}
    items = [column for column in columns if column not in indexes]
    if targets and targets.is_table and fields:
        items = [column for column in items if column.name in fields]
    # A table model's field with no item in any rule is read as it was for mining: as if with no model.
    is_basket = bool(targets and not targets.is_table and kinds)
    kinds |= _guess_kinds(source, [c for c in items if c.name not in kinds], kinds, notes, is_basket)
    if targets and not targets.is_table and fields and not any(categories[name] for name in found):
        items = [column for column in items if kinds[column.name]]
    if not items:
        raise DataError("there is no column of items")
    if left := [repr(c.name) for c in columns if c not in items and c.name not in ids and c.name]:
        notes.append(COLUMNS_IGNORED.finding(f"took no items from {first_few(left)}"))
    flags = [column for column in items if kinds[column.name]]
    model_fields = targets.fields.values() if targets else ()
    return Reading(
        "table",
        ids,
        tuple(column.name for column in items),
        flags=frozenset(column.name for column in flags),
        fields={column: name for column, name in fields.items() if column != name},
        unknown=UNKNOWN | {key(value).lower() for field in model_fields for value in field.missing_values},
        blank_is_false=not any(truth(value) is False for column in flags for value in column.values)
        and not any(field.missing_value_replacement for field in model_fields)
        and len(flags) > 8,
        notes=tuple(notes),
    )


def _renamed(
    columns: Sequence[Profile], found: dict[str, str], categories: dict[str, set[str]], targets: ItemBindings
) -> dict[str, str]:
    """For fields with no column of their name, the one spare column that holds their categories."""
    spare = [column for column in columns if column.name not in found.values()]
    spare = [column for column in spare if not (column.is_flag or column.has_digits)]
    fits = {
        name: [column.name for column in spare if wanted <= column.values]
        for name, wanted in categories.items()
        if wanted and name not in found and name not in targets.derived
    }
    claims = [column for names in fits.values() for column in names]
    return {name: names[0] for name, names in fits.items() if len(names) == 1 == claims.count(names[0])}


def _is_index(column: Profile, columns: Sequence[Profile], has_ids: bool) -> bool:
    if column.is_flag:  # a product may be called "basket"
        return column is columns[0] and column.is_called(INDEX_NAME) and column.is_unique
    if column.is_called_id and (column.has_digits or not column.repeats):
        return True
    if has_ids or not column.is_unique:
        return False
    rows = len(column.column)
    is_first_of_flags = (
        column is columns[0] and len(columns) > 1 and all(other.is_flag for other in columns[1:])
    )
    signs = (rows > 2) + column.has_digits + is_first_of_flags + loose(column.name).endswith("id")
    return rows >= 20 or (column is columns[0] and signs >= 2)


def _guess_kinds(
    source: Source, columns: Sequence[Profile], known: dict[str, bool], notes: list[Finding], is_basket: bool
) -> dict[str, bool]:
    """Whether each column is true/false. It takes every row to know that a column holds nothing else."""
    flags = {column.name for column in columns if column.is_flag or not column.values}
    unsure = tuple(c.name for c in columns if c.name in flags and c.column.dtype != pl.Boolean)
    for frame in source.frames(Reading("table", (), unsure)) if unsure else ():
        for names, cells in end_to_end(frame, unsure):
            if Profile(cells).others:
                flags -= {name for name in names if name in flags and Profile(frame[name]).others}
    if not all(known.values()) or (len(flags) < len(columns) and not is_basket):
        flags -= {column.name for column in columns if column.values & _DOUBTFUL}
    spoilt = [
        repr(column.name)
        for column in columns
        if column.name not in flags
        and not column.values & _DOUBTFUL
        and (column.is_flag or {"true", "false"} <= set(map(str.lower, column.values)))
    ]
    if spoilt and (flags or any(known.values())):
        message = f"took {first_few(spoilt)} as categorical: more than true and false is in there"
        notes.append(COLUMN_CATEGORICAL.finding(message))
    return {column.name: column.name in flags for column in columns}
