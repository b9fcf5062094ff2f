"""The evidence for a reading: one table of signs, strongest first."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import polars as pl

from ...model.item_names import UNKNOWN, key
from .column_names import AMOUNT_NAME, INDEX_NAME, ITEM_NAME, SPARE_NAME, shape
from .columns import Profile, Sample, is_padded, share_values
from .layouts import LIST, LongRows, PackedBaskets, QuantityTable, SpreadBaskets, TableRows
from .list_cells import is_literal, parse_lists
from .reading import Reading
from .tables import fields_found

_RUN = 8
"""This many numbers in a row, each one more than the last, are no accident."""


class Candidate:
    """A reading, with the profiles of its columns."""

    def __init__(self, reading: Reading, sample: Sample) -> None:
        self._reading, self.sample, self.targets = reading, sample, sample.targets
        self.ids, self.items = sample.of(reading.ids), sample.of(reading.items)

    @cached_property
    def reading(self) -> Reading:
        """With what the options and the sample say about its cells."""
        options, is_numbered = self.sample.options, len(self.ids) == 1 and self.ids[0].is_numbered
        return replace(
            self._reading,
            missing_values=options.missing_values,
            numbered=is_numbered,
            ids_given=bool(options.ids),
        )

    @cached_property
    def others(self) -> list[Profile]:
        used = {*self.ids, *self.items}
        return [column for column in self.sample.content if column not in used]

    @cached_property
    def evidence(self) -> list[bool]:
        """Which signs it has. Comparing two such lists ranks the readings."""
        return [isinstance(self.reading, kind) and sign(self) for kind, sign in SIGNS]


def with_strongest_signs(candidates: list[Candidate]) -> list[Candidate]:
    """Each sign in turn narrows them, if any has it. None is left if none has any sign."""
    has_evidence = False
    for kind, sign in SIGNS:
        if has_evidence and len(candidates) == 1:
            break
        if having := [c for c in candidates if isinstance(c.reading, kind) and sign(c)]:
            candidates, has_evidence = having, True
    return candidates if has_evidence else []


def has_model_fields(c: Candidate) -> bool:
    """The columns are the model's fields or items, or the model is a table's and no cell is an item."""
    found = fields_found(c.sample)
    most = max((column.hits for column in c.sample.content if not column.is_quantity), default=0)
    is_only_way = c.targets is not None and c.targets.is_table and c.sample.is_named and not most
    assert isinstance(c.reading, TableRows)
    counts = any(column.others and column.is_quantity for column in c.sample.of(c.reading.flags))
    return (found >= max(most, 1) or is_only_way) and counts == isinstance(c.reading, QuantityTable)


def splitting_gives_model_items(c: Candidate) -> bool:
    assert isinstance(c.reading, PackedBaskets)
    column, packing, known = c.items[0], c.reading.packing, c.sample.options.known
    if not known or packing in (None, LIST):
        return column.hits > 0 if column.is_list else bool(packing and known and known & _members(column))
    joined = {value for value in column.values if packing in value}
    parts = {key(part) for value in joined for part in value.split(packing)}
    return _has_row_per_id(c) and known.isdisjoint(joined) and not known.isdisjoint(parts)


def column_holds_model_items(c: Candidate) -> bool:
    """Small numbers in a column of ids or quantities may be item codes by chance, so words come first."""
    words = max((column.hits for column in c.sample.content if not column.has_digits), default=0)
    column = c.items[0]
    is_best = not words or column.is_called(ITEM_NAME) if column.has_digits else column.hits == words
    is_even = c.sample.is_named or (_is_rectangle(c.sample) and all(part.repeats for part in c.ids))
    is_alone = c.sample.is_named or not any(
        other.hits and not other.has_digits for other in [*c.others, *c.ids]
    )
    return column.hits > 0 and (is_best or is_model_item_field(c)) and is_even and is_alone


def row_holds_model_items(c: Candidate) -> bool:
    hits = [column.hits for column in c.items if column.values]
    is_all = all(hits) and _id_is_clear(c) and not (c.sample.is_named and len(hits) < len(c.sample.content))
    return any(hits) and (rows_list_items(c) or (is_all and not _may_be_id(c)))


def is_model_item_field(c: Candidate) -> bool:
    names = [*c.targets.derived, *c.targets.item_fields] if c.targets else []
    derived = [column for column in c.sample.called(c.targets.derived) if column.hits] if c.targets else []
    return c.items[0] in (derived or c.sample.called(names))


def has_named_item(c: Candidate) -> bool:
    """The item column is called something like `product`, and is not the first of several."""
    is_product = c.sample.is_matrix and not any(
        column.repeats and column.others for column in c.sample.named_ids
    )
    is_named = c.items[0] in c.sample.items or (c.items[0].is_called(ITEM_NAME) and not is_product)
    is_first = bool(c.sample.places) or not all(map(c.sample.is_titled, c.sample.content))
    if isinstance(c.reading, PackedBaskets):
        return is_named and cells_are_lists(c)
    return is_named and (
        bool(c.sample.items) or not is_first or (bool(c.sample.named_ids) and c.ids[0].repeats)
    )


def cells_are_lists(c: Candidate) -> bool:
    """A GUID in braces has no comma, and an interval such as [1,5] always has two numbers."""
    assert isinstance(c.reading, PackedBaskets)
    column = c.items[0]
    if c.reading.packing != LIST:
        return column.is_list
    cells = column.cells.drop_nulls()
    sizes = parse_lists(cells).list.len()
    is_interval = bool(c.others) and column.has_digits and (sizes == 2).all()
    return not is_interval and bool(
        (sizes > 1).any() or is_literal(cells).all() or cells.str.starts_with("[").all()
    )


def has_named_id(c: Candidate) -> bool:
    """The id column is called something like `order_id`, and several rows share an id."""
    return (c.ids == c.sample.ids or c.ids[0] in c.sample.named_ids) and c.ids[0].repeats


def has_one_id(c: Candidate) -> bool:
    return len(c.ids) == 1 and has_named_id(c)


def columns_are_flags(c: Candidate) -> bool:
    assert isinstance(c.reading, TableRows)
    is_flags = all(column.is_flag or not column.values for column in c.items)
    return c.sample.is_named and is_flags and not isinstance(c.reading, QuantityTable) and not c.others


def ids_are_unlike_items(c: Candidate) -> bool:
    """There are just two columns, besides amounts, and one groups the other."""
    if len(c.ids) > 1 or any(not other.is_called(AMOUNT_NAME) for other in c.others):
        return False
    return _is_rectangle(c.sample) and groups_items(c.ids[0], c.items[0])


def groups_items(ids: Profile, item: Profile) -> bool:
    """Whether one column holds codes that repeat. If every code repeats a row, both are attributes."""
    if not (ids.repeats and _is_code(ids, [item])) or (item.is_unique and item.has_digits):
        return False
    rows = pl.DataFrame({"id": ids.cells, "item": item.cells})
    return not rows.group_by("id").agg(twice=pl.col("item").is_duplicated().any())["twice"].all()


def rows_list_items(c: Candidate) -> bool:
    """The rows are ragged or are sets, and their first cell is no id in disguise."""
    columns = [column for column in c.items if column.values]
    if not _id_is_clear(c) or _may_be_id(c):
        return False
    if len(columns) < 2:
        return not c.sample.is_named or len(c.sample.all) == 1
    titled = [column for column in filter(c.sample.is_titled, columns) if column not in c.sample.places]
    if len(titled) > 1:
        return _are_places(titled)
    return _are_sets(c, columns) if all(column.is_full for column in columns) else _are_ragged(c, columns)


def _are_places(columns: list[Profile]) -> bool:
    """Only padding, or cells that repeat the column's name, tell columns with names from attributes."""
    hold_own_names = all(column.values == {key(column.name)} for column in columns)
    has_flags = any(map(_is_true_and_false, columns))
    return hold_own_names or (is_padded(columns) and share_values(columns) and not has_flags)


def _are_ragged(c: Candidate, columns: list[Profile]) -> bool:
    has_short_rows = columns[-1].column.has_nulls() and not c.sample.is_named
    is_ragged = is_padded(columns) or (has_short_rows and share_values(columns))
    is_flags = _is_true_and_false(columns[1])
    return is_ragged and not is_flags and (_ascend(columns) or not _first_is_apart(c, columns))


def _first_is_apart(c: Candidate, columns: list[Profile]) -> bool:
    """Whether the first column has its values to itself, as a column of customers would."""
    first, second, *_ = columns
    if c.ids or c.sample.is_named or first.hits or len(first.column) < 2:
        return False
    return not share_values(columns) and (first.has_digits or not second.column.has_nulls())


def columns_are_attributes(c: Candidate) -> bool:
    """Several named columns, some of words, and none that may be an id."""
    content = [column for column in c.sample.content if column not in c.ids]
    if not c.sample.is_named or c.sample.places or any(map(_is_about_items, content)):
        return False
    is_wide = len(content) > (1 if c.ids else 2) or any(column.is_flag for column in content)
    return is_wide and not all(column.is_quantity for column in content) and not _may_be_long(c, content)


def is_joined_as_asked(c: Candidate) -> bool:
    """The caller says that these are baskets, and the one column of items has a mark in it."""
    assert isinstance(c.reading, PackedBaskets)
    is_only = bool(c.sample.items) or not c.others
    return c.sample.options.layout == "baskets" and is_only and c.reading.packing not in (None, " ")


def id_comes_first(c: Candidate) -> bool:
    """The caller says that the rows are long, and they have just two cells."""
    return c.sample.options.layout == "long" and [*c.ids, *c.items] == c.sample.free


def _either(*signs: tuple[type[Reading], Callable[[Candidate], bool]]) -> Callable[[Candidate], bool]:
    return lambda c: any(isinstance(c.reading, kind) and sign(c) for kind, sign in signs)


SIGNS: tuple[tuple[type[Reading] | tuple[type[Reading], ...], Callable[[Candidate], bool]], ...] = (
    (TableRows, has_model_fields),
    (PackedBaskets, splitting_gives_model_items),
    (Reading, _either((LongRows, column_holds_model_items), (SpreadBaskets, row_holds_model_items))),
    (LongRows, is_model_item_field),
    ((LongRows, PackedBaskets), has_named_item),
    (PackedBaskets, cells_are_lists),
    (PackedBaskets, is_joined_as_asked),
    (LongRows, has_named_id),
    (LongRows, has_one_id),
    (TableRows, columns_are_flags),
    (LongRows, ids_are_unlike_items),
    (SpreadBaskets, rows_list_items),
    (TableRows, columns_are_attributes),
    (LongRows, id_comes_first),
)


def is_plausible(c: Candidate) -> bool:
    """Whether a reading with no evidence is worth offering all the same."""
    if isinstance(c.reading, LongRows):
        return all(column.repeats for column in c.ids) and _ids_are_apart(c) and _is_rectangle(c.sample)
    if isinstance(c.reading, SpreadBaskets):
        return _ids_are_apart(c) and (not c.sample.is_named or share_values(c.items) or is_padded(c.items))
    if isinstance(c.reading, PackedBaskets):
        return _may_hold_baskets(c, c.reading.packing)
    return _is_rectangle(c.sample) or all(column.is_flag for column in c.items[1:])


def _ids_are_apart(c: Candidate) -> bool:
    return all(column.has_digits or not share_values([column, *c.items]) for column in c.ids)


def _may_hold_baskets(c: Candidate, packing: str | None) -> bool:
    """The column is not one of several with items, and if spaces part its cells, some word recurs."""
    words = [word for value in c.items[0].values for word in set(value.split())]
    is_one_of_several = any(share_values([c.items[0], other]) for other in c.others)
    return not is_one_of_several and (packing != " " or len(set(words)) < len(words))


def _members(column: Profile) -> set[str]:
    return set(map(key, parse_lists(column.cells).explode(empty_as_null=True).drop_nulls().unique()))


def _has_row_per_id(c: Candidate) -> bool:
    named = c.sample.named_ids
    return (
        all(column.is_unique for column in named)
        if named
        else not any(other.repeats and other.has_digits for other in c.others)
    )


def _is_rectangle(sample: Sample) -> bool:
    """Whether rows with no header all have the same cells, as a long file's do."""
    return (
        sample.is_named
        or all(column.is_full for column in sample.free)
        or (len(sample.free) == 2 and not sample.free[1].column.has_nulls())
    )


def _may_be_long(c: Candidate, columns: list[Profile]) -> bool:
    """Whether codes repeat in the first column after any index, or come in runs in another."""
    codes = [column for column in columns if _has_repeated_codes(column)]
    if columns[0] in codes and all(each.is_called(INDEX_NAME) and each not in c.sample.ids for each in c.ids):
        return True
    words = [column for column in columns if column.repeats and not (column.is_flag or column.has_digits)]
    return any(groups_items(ids, item) for ids in filter(_comes_in_runs, codes) for item in words)


def _has_repeated_codes(column: Profile) -> bool:
    return column.has_digits and column.repeats and not column.is_flag


def _comes_in_runs(column: Profile) -> bool:
    return column.cells.rle_id().n_unique() == len(column.values) > 1


def _is_about_items(column: Profile) -> bool:
    return column.is_called(ITEM_NAME, SPARE_NAME) and not column.is_flag and bool(column.values)


def _is_true_and_false(column: Profile) -> bool:
    return column.is_flag and len(column.values) > 1


def _is_code(column: Profile, items: list[Profile]) -> bool:
    """Whether a column holds numbers or codes that are unlike these items."""
    values = set().union(*(other.values for other in items))
    is_unlike = not all(other.has_digits for other in items if other.values)
    is_unlike = is_unlike or set(map(shape, column.values)).isdisjoint(map(shape, values))
    is_unlike = is_unlike or (any(other.hits for other in items) and not column.hits)
    return column.has_digits and is_unlike and not column.hits and column.values.isdisjoint(values)


def _counts_up(column: Profile) -> bool:
    steps = column.cells.str.to_integer(strict=False).diff()[1:]
    return len(column.cells) >= _RUN and bool((steps == 1).fill_null(False).all())


def _id_is_clear(c: Candidate) -> bool:
    """Whether the id, if there is one, is named as such or looks like one."""
    if not c.ids or c.ids[0] not in c.sample.content:
        return True
    is_index = _counts_up(c.ids[0]) and c.sample.source.separator != " "
    return c.ids[0].is_unique and len(c.ids[0].values) > 1 and (is_index or _is_code(c.ids[0], c.items))


def _may_be_id(c: Candidate) -> bool:
    """Whether the first item of each row is one that no other row starts with, while the rest recur."""
    first, *rest = c.items
    if c.ids or c.sample.is_named or c.sample.options.layout or not (rest and first.is_unique):
        return False
    if not first.has_digits:
        return _stands_alone(first, rest) and not (first.hits or share_values(c.items))
    return (
        _counts_up(first) or _stands_alone(first, rest) or (len(first.values) > 1 and _is_code(first, rest))
    )


def _stands_alone(first: Profile, rest: list[Profile]) -> bool:
    values = set().union(*(other.values for other in rest))
    recur = len(values) < sum(other.cells.count() for other in rest)
    return recur and len(first.values) > max(first.hits, 2) and not first.values <= values


def _ascend(columns: list[Profile]) -> bool:
    """Whether each row is numbers in rising order, as in a FIMI file."""
    numbers = [column.cells.str.to_integer(strict=False) for column in columns]
    is_whole = all(
        n.null_count() == column.cells.null_count() for n, column in zip(numbers, columns, strict=True)
    )
    return is_whole and all((left < right).all() for left, right in pairwise(numbers))


def _are_sets(c: Candidate, columns: list[Profile]) -> bool:
    """Whether rows of one length are baskets all the same: none repeats an item, and items change places."""
    cells = [column.cells.alias(str(place)) for place, column in enumerate(columns)]
    rows = pl.select(pl.concat_list(cells)).to_series()
    rows = rows.list.filter(~pl.element().str.to_lowercase().is_in(list(UNKNOWN)))
    has_flags = any(map(_is_true_and_false, columns)) and not _ascend(columns)
    if has_flags or (rows.list.n_unique() < rows.list.len()).any():
        return False
    if c.sample.is_named:
        return not c.others or share_values(columns)
    if columns[0].has_digits and not c.ids:
        return len(columns) > 2 and _ascend(columns)
    return not _first_is_apart(c, columns)
