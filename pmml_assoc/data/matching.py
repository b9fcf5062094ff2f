"""Finding a model's items in whole data. Each distinct value is put to the matcher once."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..errors import DataError
from ..finding_codes.fields import COLUMN_RECOMPUTED, FIELD_NOT_ACTIVE
from ..findings import Finding
from ..int_sets import Ints
from ..model import AssociationModel
from ..model.fields import field_and_category
from ..model.item_bindings import Binding, ItemBindings
from ..model.item_names import keys, pair_up
from ..wording import first_few
from .cells import Cells
from .coded_transactions import CodedTransactions, merge_spellings
from .derived_columns import derived_columns
from .fields.derivation import Derivation
from .fields.matcher import Matcher
from .table_items import TableItems
from .treatment_notes import GivenValues


@dataclass(frozen=True)
class Match:
    data: CodedTransactions
    """The data as the model sees it: after its treatments, and with the items of its derived fields."""
    codes: Ints
    """For each of the model's items its row in `data.items`, or -1 if the data never has it."""


def match(data: CodedTransactions, model: AssociationModel) -> Match:
    """Finds the model's items, whether or not the data was loaded with the model."""
    is_table = bool(data.columns) or data.raw is not None
    return (_match_table if is_table else _match_baskets)(data, model.bindings, Matcher(model.bindings))


def _match_baskets(data: CodedTransactions, targets: ItemBindings, matcher: Matcher) -> Match:
    holders = [] if targets.is_table else [*targets.item_fields, *targets.derived]
    field_name = next(iter(pair_up(holders, [data.item_column] if data.item_column else [])), None)
    if field_name in matcher.own_item_fields:
        lacking = [item.field if item.field != field_name else None for item in targets.items]
        _refuse(targets, lacking, {})
    data = _with_treated_names(data, matcher, field_name)

    items = matcher.in_basket(field_name)
    codes = np.full(len(targets.items), -1, np.int32)
    names = data.items["value"]
    alike = keys(names).is_in(list(targets.known)).arg_true()  # no other name can be an item's
    for code, name in zip(alike, names.gather(alike), strict=True):
        codes[items.rows_named(name)] = code
    if matcher.needed_derived:
        _refuse_absent_derived(data, targets, codes, field_name)
    return Match(data, codes)


def _with_treated_names(
    data: CodedTransactions, matcher: Matcher, field_name: str | None
) -> CodedTransactions:
    items = matcher.in_basket(field_name)
    exact = items.spellings.told_apart
    must_split = bool(exact and data.typed)  # the data has merged spellings that the model may tell apart
    if items.is_plain and not matcher.has_other_names and not must_split:
        return data
    cells = data.cells()
    typed = cells.names["name"]
    typed_keys = keys(typed).fill_null("")
    is_padding = (typed_keys == "").to_numpy() & (data.item_column is None)  # as at the end of a short row
    names, treated = items.names(typed.to_list())
    if matcher.has_other_names:
        names = [name and matcher.usual_name(name, field_name) for name in names]
    new = pl.Series(names, dtype=pl.String).scatter(np.flatnonzero(is_padding), None)
    notes = (
        GivenValues(data, items.field, typed, cells.rows).notes(treated.without(is_padding))
        if treated
        else ()
    )
    if must_split or not keys(new).fill_null("").equals(typed_keys):
        return _remade(data, Cells.of(cells.rows, new, cells.ids), {}, exact, notes)
    return replace(data, notes=(*data.notes, *notes))


def _refuse_absent_derived(
    data: CodedTransactions, targets: ItemBindings, codes: Ints, field_name: str | None
) -> None:
    """Baskets have nothing to compute a field from, so they must hold its items themselves."""
    fields = [(field_and_category(item, targets.derived) or ("",))[0] for item in targets.items]
    present = {name for name, code in zip(fields, codes, strict=True) if code >= 0}
    if data.item_column is not None and not targets.is_table:
        present = {field_name or ""}
    absent = targets.derived - present
    reason = "it is computed only for a model with no group field, from the rows of a table"
    _refuse(targets, [name if name in absent else None for name in fields], dict.fromkeys(absent, reason))


def _match_table(data: CodedTransactions, targets: ItemBindings, matcher: Matcher) -> Match:
    table = TableItems(data)
    wanted, columns = targets.in_table(table.headers)
    plan = matcher.derivation(columns)
    _refuse(targets, _lacking_columns(wanted, columns, plan, matcher), plan.obstacles)

    read = {name: column for name, column in columns.items() if name not in plan.computed}
    for column, name in _item_columns(data, wanted, read, matcher).items():
        table.add_column(column, matcher.in_column(name), keeps_kind=name not in matcher.categories)
    inputs = {name: table.column(columns[name], matcher.fields[name]) for name in plan.inputs}
    derived, notes = derived_columns(data, matcher, plan, inputs)
    for name, values in derived.items():
        table.add_computed(name, matcher.in_column(name), values)
    notes += [*table.notes, *_notes_on_unread(columns, plan, matcher)]

    headers = read | {name: name for name in derived}
    exact = {spelling for name in headers for spelling in matcher.in_column(name).spellings.told_apart}
    if table.differs or (exact and data.typed):
        data = _remade(data, table.cells(), table.kinds, exact, notes)
    else:
        data = replace(data, notes=(*data.notes, *notes))
    return Match(data, _codes_in_table(data, wanted, headers, matcher))


def _lacking_columns(
    wanted: Sequence[Binding], columns: Collection[str], plan: Derivation, matcher: Matcher
) -> list[str | None]:
    """A product that a true/false table has no column for was never bought. Any other lack is a fault."""
    has_categories = any(category is not None and name in columns for name, category in wanted)
    at_hand = {*columns, *plan.computed}

    def is_lacking(name: str, category: str | None) -> bool:
        is_needed = matcher.is_table or name in plan.obstacles or (has_categories and category is not None)
        return is_needed and name not in at_hand and matcher.gives_items(name)

    return [name if is_lacking(name, category) else None for name, category in wanted]


def _item_columns(
    data: CodedTransactions, wanted: Sequence[Binding], read: Mapping[str, str], matcher: Matcher
) -> dict[str, str]:
    """The columns that give items, each with the name that the model has for it."""
    if matcher.is_table:
        only_read = set(matcher.sources) - matcher.categories.keys()
        return {read[name]: name for name in filter(matcher.gives_items, read) if name not in only_read}
    # A basket model reads every column, or only the true/false ones if those are all that it names.
    only_flags = {category for name, category in wanted if name in read} == {None}
    others = {column: column for column, is_flag in data.columns.items() if is_flag or not only_flags}
    return others | {column: name for name, column in read.items()}


def _notes_on_unread(columns: Collection[str], plan: Derivation, matcher: Matcher) -> Iterable[Finding]:
    if recomputed := [name for name in columns if name in plan.computed]:
        names = first_few(recomputed, repr)
        yield COLUMN_RECOMPUTED.finding(
            f"computed {names} as the model defines it, and did not read its column"
        )
    for name, field in matcher.fields.items():
        if not matcher.gives_items(name) and name in matcher.categories:
            yield FIELD_NOT_ACTIVE.finding(f"took no items from {name!r}, whose usageType is {field.usage}")


def _codes_in_table(
    data: CodedTransactions, wanted: Sequence[Binding], headers: Mapping[str, str], matcher: Matcher
) -> Ints:
    names = {column: name for name, column in headers.items() if name in matcher.categories}
    codes = np.full(len(wanted), -1, np.int32)
    for code, (column, category) in enumerate(data.items.select("field", "category").iter_rows()):
        if (name := names.get(column)) is not None:
            rows = matcher.in_column(name).rows_named("true" if category is None else category)
            codes[[row for row in rows if wanted[row][0] == name]] = code
    return codes


def _remade(
    data: CodedTransactions,
    cells: Cells,
    kinds: Mapping[str, bool],
    exact: Collection[str],
    notes: Iterable[Finding],
) -> CodedTransactions:
    """The data with these cells in place of its own. Names in `exact` stay apart from those like them."""
    again = merge_spellings(cells, data.description, kinds, data.item_column, exact)
    return replace(again, notes=(*data.notes, *notes), first_row=data.first_row)


def _refuse(targets: ItemBindings, lacking: Sequence[str | None], reasons: Mapping[str, str]) -> None:
    """`lacking` has, for each item, the column that it needs and the data lacks."""
    rows = {row: name for row, name in enumerate(lacking) if name is not None and targets.used[row]}
    if rows:
        items = first_few([repr(targets.items[row].value) for row in rows])
        names = dict.fromkeys(rows.values())
        columns = first_few(
            [f"{name!r} (a DerivedField)" if name in targets.derived else repr(name) for name in names]
        )
        reason = next((f": {reasons[name]}" for name in names if name in reasons), "")
        raise DataError(f"the data has no column {columns}, which the model needs for {items}{reason}")
