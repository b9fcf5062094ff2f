"""The readings of a table: which columns give items, and which of those are true/false."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from ...finding_codes.data import COLUMN_RENAMED
from ...model.item_names import UNKNOWN, key, loose, truth
from .column_names import ID_NAME, INDEX_NAME
from .columns import Profile, Sample, names_of
from .layouts import QuantityTable, TableRows
from .reading import Reading

WORDS_OR_FLAGS = {"t", "f", "y", "n", "Y", "N", "yes", "no", "Yes", "No", "YES", "NO"}
"""Beside categorical columns, these are categories too."""
_FEW_FLAGS = 8
"""With no more true/false columns than this, storing each empty cell costs little."""


def _model_columns(sample: Sample) -> tuple[dict[str, str], dict[str, set[str]]]:
    """The column of each field that the table has, and the categories of each field that has items."""
    names = names_of(sample.free) if sample.is_named or sample.options.layout else ()
    wanted, found = sample.targets.in_table(names) if sample.targets else ([], {})
    categories: dict[str, set[str]] = defaultdict(set)
    for name, category in wanted:
        categories[name].update(() if category is None else [key(category)])
    return found, dict(categories)


def fields_found(sample: Sample) -> int:
    """How many of the model's items and raw fields the columns account for, taken as a table."""
    found, categories = _model_columns(sample)
    used = [name for name in found if name in categories]
    items = sum(len(categories[name]) or _may_be_flag(sample.all[found[name]]) for name in used)
    return items + len(_raw_columns(sample))


def _may_be_flag(column: Profile) -> bool:
    return column.is_quantity or any(truth(value) is not None for value in column.values)


def _raw_columns(sample: Sample) -> dict[str, str]:
    """The columns that are carried as they are, to be binned or mapped later, and the name for each."""
    fields = sample.targets.raw_fields if sample.targets and sample.is_named else []
    raw = {column.name: name for name in fields for column in sample.called([name])}
    return raw | {column.name: column.name for column in map(sample.given, sample.options.raw_columns)}


def tables(sample: Sample) -> Iterator[Reading]:
    """As a table of attributes, and as one of quantities if its last columns are numbers."""
    targets, raw = sample.targets, _raw_columns(sample)
    found, categories = _model_columns(sample)
    renamed = _renamed(sample, found, categories) if targets and targets.is_table else {}
    fields = {column: name for name, column in (found | renamed).items()}
    indexes = [c for c in sample.free if c.name not in (*fields, *raw) and _is_index(c, sample)]
    indexes.sort(key=lambda c: (not c.is_called(ID_NAME), not c.name, not c.is_called(INDEX_NAME)))
    ids = sample.ids or indexes[:1]
    columns = sample.items or [c for c in sample.free if c not in indexes and c.name not in raw]
    if targets and targets.is_table and fields:
        columns = [column for column in columns if column.name in fields]
    said = {column: not categories[name] for column, name in fields.items() if name in categories}
    is_basket_model = bool(targets and not targets.is_table and said)
    flags = _flags(columns, said, is_basket_model)
    if is_basket_model and all(said.values()):
        columns = [column for column in columns if column in flags]
    model_fields = targets.fields.values() if targets else ()
    renaming = (
        f"took column {column!r} for the model's field {name!r}, by its values"
        for name, column in renamed.items()
    )
    notes = tuple(map(COLUMN_RENAMED.finding, renaming))
    shared: dict[str, Any] = {
        "fields": fields | raw,
        "unknown": UNKNOWN | {key(value).lower() for field in model_fields for value in field.missing_values},
        "blank_is_false": len(flags) > _FEW_FLAGS
        and not any(truth(value) is False for column in flags for value in column.values)
        and not any(field.missing_value_replacement for field in model_fields),
    }
    if (columns or raw) and len(sample.items) != 1 and not any(column.is_list for column in columns):
        yield TableRows(
            names_of(ids),
            names_of(columns),
            tuple(raw),
            flags=frozenset(names_of(flags)),
            notes=notes + sample.ignoring([*columns, *sample.of(raw)], ids),
            **shared,
        )
    counts = list(takewhile(lambda column: column.is_quantity, reversed(columns)))[::-1]
    if counts and not raw and (sample.options.layout or _look_like_counts(counts, said)):
        names = names_of(counts)
        yield QuantityTable(
            names_of(ids), names, flags=frozenset(names), notes=sample.ignoring(counts, ids), **shared
        )


def _look_like_counts(columns: Sequence[Profile], said: dict[str, bool]) -> bool:
    """Several columns of numbers, not all 0 and 1, most of which leave something unbought."""
    with_gaps = [column for column in columns if "0" in column.values or not column.is_full]
    is_count = any(column.others and said.get(column.name, True) for column in columns)
    return is_count and (len(with_gaps) > 1 or any(said.values()))


def _renamed(sample: Sample, found: dict[str, str], categories: dict[str, set[str]]) -> dict[str, str]:
    """For fields with no column of their name, the one spare column that holds their categories."""
    spare = [c for c in sample.free if c.name not in found.values() and not (c.is_flag or c.has_digits)]
    derived = sample.targets.derived if sample.targets else ()
    fits = {
        name: [column.name for column in spare if wanted <= column.values]
        for name, wanted in categories.items()
        if wanted and name not in found and name not in derived
    }
    claims = [column for names in fits.values() for column in names]
    return {name: names[0] for name, names in fits.items() if len(names) == 1 == claims.count(names[0])}


def _is_index(column: Profile, sample: Sample) -> bool:
    """A column called like an id, or a first one that tells the rows apart."""
    if column.is_flag and not (column.is_unique and column not in sample.content):
        return False
    if column not in sample.content:
        return column.has_digits or not column.repeats
    if sample.ids or not column.is_unique or len(sample.free) < 2:
        return False
    is_code = column.has_digits and not any("." in value for value in column.values)
    is_label = (
        is_code
        or len(sample.free) > 2
        and all(other.is_quantity for other in sample.free[1:] if other is not column)
    )
    return loose(column.name).endswith("id") or (column is sample.free[0] and is_label)


def _flags(columns: Sequence[Profile], said: dict[str, bool], is_basket_model: bool) -> list[Profile]:
    """The true/false columns. `said` has the model's word on those that it has items for."""
    flags = [column for column in columns if said.get(column.name, column.is_flag or not column.values)]
    has_categories = not all(said.values()) or (len(flags) < len(columns) and not is_basket_model)
    return [c for c in flags if c.name in said or not (has_categories and c.values & WORDS_OR_FLAGS)]
