"""The readings of a table: which columns give items, and which of those are true/false."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...finding_codes.data import COLUMN_RENAMED
from ...findings import Finding
from ...model.item_names import key, loose, truth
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
    model, raw = _ModelColumns(sample), _raw_columns(sample)
    indexes = [c for c in sample.free if c.name not in model.fields | raw and _is_index(c, sample)]
    ids = sample.ids or sorted(indexes, key=_rank_as_id)[:1]
    columns = model.read(sample.items or [c for c in sample.free if c not in indexes and c.name not in raw])
    if len(sample.items) == 1 or any(column.is_list for column in columns) or not (columns or raw):
        return
    flags = model.flags(columns)
    table = TableRows(
        names_of(ids),
        names_of(columns),
        tuple(raw),
        notes=model.notes + sample.ignoring([*columns, *sample.of(raw)], ids),
        flags=frozenset(names_of(flags)),
        fields=model.fields | raw,
        blank_is_false=model.blank_is_false(flags),
    )
    yield table
    if not raw:
        yield from _quantities(table, sample, model.is_flag)


def _quantities(table: TableRows, sample: Sample, is_flag: dict[str, bool]) -> Iterator[Reading]:
    counts = list(takewhile(lambda column: column.is_quantity, reversed(sample.of(table.items))))[::-1]
    if counts and (sample.options.layout or _look_like_counts(counts, is_flag)):
        names, notes = names_of(counts), sample.ignoring(counts, sample.of(table.ids))
        yield QuantityTable(**vars(table) | {"items": names, "flags": frozenset(names), "notes": notes})


class _ModelColumns:
    """What the model, if there is one, says about a table's columns."""

    def __init__(self, sample: Sample) -> None:
        found, categories = _model_columns(sample)
        self.is_table = sample.targets is not None and sample.targets.is_table
        self.declared = list(sample.targets.fields.values()) if sample.targets else []
        self.renamed = _renamed(sample, found, categories) if self.is_table else {}
        self.fields = {column: name for name, column in (found | self.renamed).items()}
        self.is_flag = {
            column: not categories[name] for column, name in self.fields.items() if name in categories
        }
        """For each column that the model has items for, whether it is true/false."""

    @property
    def notes(self) -> tuple[Finding, ...]:
        return tuple(
            COLUMN_RENAMED.finding(f"took column {column!r} for the model's field {name!r}, by its values")
            for name, column in self.renamed.items()
        )

    def read(self, columns: list[Profile]) -> list[Profile]:
        """A table model reads its fields. A basket model of true/false items reads all such columns."""
        if self.is_table and self.fields:
            return [column for column in columns if column.name in self.fields]
        return self.flags(columns) if self.is_flag and all(self.is_flag.values()) else columns

    def flags(self, columns: list[Profile]) -> list[Profile]:
        flags = [c for c in columns if self.is_flag.get(c.name, c.is_flag or not c.values)]
        is_basket_model = self.is_flag and not self.is_table
        if all(self.is_flag.values()) and (is_basket_model or len(flags) == len(columns)):
            return flags
        return [
            column for column in flags if column.name in self.is_flag or not column.values & WORDS_OR_FLAGS
        ]

    def blank_is_false(self, flags: list[Profile]) -> bool:
        has_false = any(truth(value) is False for column in flags for value in column.values)
        has_replacement = any(field.missing_value_replacement for field in self.declared)
        return len(flags) > _FEW_FLAGS and not (has_false or has_replacement)


def _rank_as_id(column: Profile) -> tuple[bool, ...]:
    return not column.is_called(ID_NAME), not column.name, not column.is_called(INDEX_NAME)


def _look_like_counts(columns: Sequence[Profile], said: dict[str, bool]) -> bool:
    """Several columns of numbers, not all 0 and 1, that leave something unbought."""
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
    if column not in sample.content:
        return column.is_unique if column.is_flag else column.has_digits or not column.repeats
    if sample.ids or column.is_flag or not column.is_unique or len(sample.free) < 2:
        return False
    return loose(column.name).endswith("id") or (
        column is sample.free[0] and _is_label(column, sample.free[1:])
    )


def _is_label(column: Profile, rest: list[Profile]) -> bool:
    """Codes but no decimals, or anything beside several columns of flags or quantities."""
    is_code = column.has_digits and not any("." in value for value in column.values)
    return is_code or (len(rest) > 1 and all(other.is_quantity for other in rest))
