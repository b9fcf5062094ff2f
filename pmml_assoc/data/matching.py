"""Finding a model's items in data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..errors import DataError
from ..finding_codes.data import MISSING_VALUE
from ..int_sets import Ints, IntSets
from ..model import AssociationModel, Field
from ..model.fields import field_and_category
from ..model.item_bindings import Binding, ItemBindings
from ..model.item_names import UNKNOWN, key, keys, pair_up, truth
from ..wording import first_few
from .cells import NAMES, Cells
from .coded_transactions import CodedTransactions, merge_spellings


@dataclass(frozen=True)
class Match:
    data: CodedTransactions
    """The data as the model sees it."""
    codes: Ints
    """For each of the model's items its row in `data.items`, or -1 if the data never has it."""


def match(data: CodedTransactions, model: AssociationModel) -> Match:
    """Finds the model's items, whether or not the data was loaded with the model."""
    targets = model.bindings
    return _match_table(data, targets) if data.columns else _match_baskets(data, targets)


def _match_baskets(data: CodedTransactions, targets: ItemBindings) -> Match:
    names = pl.Series(targets.names, dtype=pl.String)
    wanted = pl.DataFrame({"field": names.clear(len(names)), "name": names})
    cells = None
    field = next((targets.fields[name] for name in targets.item_fields if _mends(targets.fields[name])), None)
    if field is not None:
        cells = data.cells()
        gaps = cells.names["name"].fill_null("")
        missing = keys(gaps).is_in([*map(key, field.missing_values), *([""] if data.item_column else [])])
        data = _noting(data, dict.fromkeys(missing.arg_true(), field))
        mended = gaps.set(missing, field.missing_value_replacement)
        cells = replace(cells, names=cells.names.with_columns(name=mended))
    found = _look_up(data, wanted, cells)
    items = targets.items
    if (values := [item.value for item in items]) != targets.names:  # a basket may use an item's own value
        own = wanted.with_columns(name=pl.Series(values))
        other = _codes(found.data, own, set())
        usable = (found.codes < 0) & own["name"].is_unique().to_numpy() & ~np.isin(other, found.codes)
        found = Match(found.data, np.where(usable, other, found.codes))
    if targets.derived:
        fields = [(field_and_category(item, targets.derived) or ("",))[0] for item in items]
        present = {name for name, code in zip(fields, found.codes, strict=True) if code >= 0}
        if data.item_column is not None and not targets.is_table:
            present = set(pair_up(targets.derived, [data.item_column]))
        _refuse(targets, [name if name in targets.derived - present else None for name in fields])
    return found


def _match_table(data: CodedTransactions, targets: ItemBindings) -> Match:
    wanted, columns = targets.in_table(data.columns)
    # A product that a true/false table has no column for was never bought. Any other lack is a fault.
    splits = any(category is not None and name in columns for name, category in wanted)
    needed = [targets.is_table or n in targets.derived or (splits and c is not None) for n, c in wanted]
    _refuse(
        targets,
        [n if need and n not in columns else None for (n, _), need in zip(wanted, needed, strict=True)],
    )

    categories: dict[str, list[str]] = {name: [] for name, _ in wanted if name in columns}
    for name, category in wanted:
        if category is not None and name in columns:
            categories[name].append(category)
    kinds = {
        column: data.columns[column] for column in (columns.values() if targets.is_table else data.columns)
    }
    kinds |= {columns[name]: not found for name, found in categories.items()}
    if not targets.is_table and not splits and categories:
        kinds = {column: True for column, is_flag in kinds.items() if is_flag}
    for name, category in wanted:  # beside categories of its field, a true/false item is one more
        if category is None and categories.get(name) and not any(map(truth, categories[name])):
            categories[name].append("true")
    spellings = {columns[name]: _by_truth(found) for name, found in categories.items() if found}
    fields = {column: targets.fields[name] for name, column in columns.items() if name in targets.fields}

    def cell(name: str, category: str | None) -> Binding:
        column = columns.get(name, "\0")
        if category is None and not kinds.get(column, True):
            return column, spellings[column].get(True, "true")
        return column, category

    frame = pl.DataFrame([cell(*target) for target in wanted], NAMES, orient="row")
    gaps = _gaps(data, kinds, fields)
    cells = _retyped(data, kinds, spellings, gaps)
    data = _noting(data, gaps)
    return _look_up(replace(data, columns=kinds), frame, cells)


def _by_truth(categories: Sequence[str]) -> dict[bool | None, str]:
    """The model's spelling of true and of false, if that is all that a field's categories are."""
    spellings = {truth(category): category for category in categories}
    return {} if None in spellings or len(spellings) < len(set(categories)) else spellings


def _gaps(
    data: CodedTransactions, kinds: Mapping[str, bool], fields: Mapping[str, Field]
) -> dict[int, Field]:
    """Which of a table's names stand for no value, and in which field."""
    gaps = {}
    for row, (column, name) in enumerate(data.cells().names.rows()):
        if column in kinds and not (data.columns[column] and name):
            field, spelt = fields.get(column) or Field(column), key(name or "")
            if spelt in ("", *map(key, field.missing_values)) or (kinds[column] and spelt.lower() in UNKNOWN):
                gaps[row] = field
    return gaps


def _noting(data: CodedTransactions, gaps: Mapping[int, Field]) -> CodedTransactions:
    """A model that redefines the data can make any numbers true, so say what it did to these names."""
    gaps = {row: field for row, field in gaps.items() if _mends(field)}
    if not gaps:
        return data
    cells, notes = data.cells(), []
    for row in filter(cells.used.__getitem__, gaps):
        name, new = key(cells.names["name"][row] or ""), gaps[row].missing_value_replacement
        if name or new is not None:
            was, now = repr(name) if name else "empty cells", "no item" if new is None else repr(new)
            message = f"counted {was} as {now}, since the model takes that for missing in {gaps[row].name!r}"
            is_rewrite = new is not None and name.lower() not in UNKNOWN
            code = MISSING_VALUE.with_severity("warning") if is_rewrite else MISSING_VALUE
            notes.append(code.finding(message))
    return replace(data, notes=(*data.notes, *dict.fromkeys(notes)))


def _retyped(
    data: CodedTransactions,
    kinds: Mapping[str, bool],
    spellings: Mapping[str, Mapping[bool | None, str]],
    gaps: Mapping[int, Field],
) -> Cells | None:
    """A table's cells with the model's kinds, spellings and missing values, or None if they have them."""

    def respell(column: str, name: str | None, state: bool | None = None) -> str | None:
        """`state` is the truth of a cell in a column that was read as true/false."""
        if column not in kinds or name is None:
            return None
        if kinds[column]:
            if state is None and (state := truth(name)) is None:
                raise DataError(
                    f"the model takes {column!r} for true or false, but the data has {name!r} there"
                )
            return name if state else None
        ours = spellings.get(column, {}).get(truth(name) if state is None else state, name)
        # As categories, y and n are too often codes for other things to be taken for t and f.
        return name if state is None and {ours.lower(), key(name).lower()} & {"y", "n"} else ours

    cells = data.cells()
    rows, old = cells.rows, cells.names.rows()
    new = [
        (column, respell(column, "true", True))
        if data.columns.get(column) and name
        else (column, respell(column, gaps[row].missing_value_replacement if row in gaps else name))
        for row, (column, name) in enumerate(old)
    ]
    opened = [column for column, is_flag in kinds.items() if data.columns[column] and not is_flag]
    for column in opened:  # false cells are not stored: they are the rows that have no cell of the column
        is_false = cells.rows.hits(cells.names["field"].eq_missing(column).to_numpy()) == 0
        rows = rows.union(IntSets.from_sizes(is_false, np.full(is_false.sum(), len(new))))
        new.append((column, respell(column, "false", False)))
    same = kinds == data.columns and all(
        bool(a and a.strip()) == bool(b) if kinds.get(column) else key(a or "") == key(b or "")
        for (column, a), (_, b) in zip(old, new, strict=True)
    )
    names = [(column, "true" if name and kinds[column] else name) for column, name in new]
    return None if same else Cells(rows, pl.DataFrame(names, NAMES, orient="row"), cells.ids)


def _mends(field: Field) -> bool:
    return field.missing_value_replacement is not None or bool(field.missing_values)


def _look_up(data: CodedTransactions, wanted: pl.DataFrame, cells: Cells | None) -> Match:
    """Where the wanted fields and names are, in the data or, if given, in these cells in its place."""
    spelt = wanted.with_columns(key=keys(wanted["name"]))
    exact: set[str] = set()
    if (spelt["key"] != spelt["name"]).any():  # names that the model tells apart stay apart
        exact = set(spelt.filter(pl.col("name").n_unique().over("field", "key") > 1)["name"])
    if cells is not None or (exact and data.typed is not None):
        again = merge_spellings(
            cells or data.cells(), data.description, data.columns, data.item_column, exact
        )
        data = replace(again, notes=data.notes)
    return Match(data, _codes(data, wanted, exact))


def _codes(data: CodedTransactions, wanted: pl.DataFrame, exact: set[str]) -> Ints:
    names = data.items["category" if data.columns else "value"]
    on = ["field", "name"] if data.columns else ["name"]
    have = data.items.select("field", name=keys(names, exact)).with_row_index("row")
    found = wanted.with_columns(name=keys(wanted["name"], exact)).join(
        have, on, "left", nulls_equal=True, maintain_order="left"
    )
    return found["row"].cast(pl.Int32).fill_null(-1).to_numpy()


def _refuse(targets: ItemBindings, lacking: Sequence[str | None]) -> None:
    """`lacking` has, for each item, the column that it needs and the data lacks."""
    rows = [row for row, name in enumerate(lacking) if name is not None and targets.used[row]]
    if rows:
        items = first_few([repr(targets.items[row].value) for row in rows])
        names = dict.fromkeys(lacking[row] for row in rows)
        columns = first_few([f"{name!r}{' (a DerivedField)' * (name in targets.derived)}" for name in names])
        raise DataError(f"the data has no column {columns}, which the model needs for {items}")
