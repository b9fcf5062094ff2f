"""The evidence for a reading: one table of signs, strongest first."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import product

from ...model.item_names import key
from .column_names import AMOUNT_NAME, ATTRIBUTE_NAME, INDEX_NAME, ITEM_NAME, SPARE_NAME
from .columns import Profile, Sample
from .layouts import LIST, LongRows, PackedBaskets, SpreadBaskets, TableRows
from .list_cells import is_literal, parse_lists
from .patterns import (
    groups_items,
    has_clear_id,
    is_rectangle,
    items_change_places,
    look_like_baskets,
    may_be_long_rows,
)
from .reading import Reading
from .tables import fields_found


class Candidate:
    """A reading, with the profiles of its columns."""

    def __init__(self, reading: Reading, sample: Sample) -> None:
        self._reading, self.sample = reading, sample
        self.ids, self.items = sample.of(reading.ids), sample.of(reading.items)
        self.packing = reading.packing if isinstance(reading, PackedBaskets) else None

    @cached_property
    def reading(self) -> Reading:
        """With what the options and the sample say about its cells."""
        return replace(
            self._reading,
            missing_values=self.sample.options.missing_values,
            numbered=len(self.ids) == 1 and self.ids[0].is_numbered,
            ids_given=bool(self.sample.options.ids),
        )

    @cached_property
    def others(self) -> list[Profile]:
        """The columns with content that it leaves out."""
        used = {*self.ids, *self.items}
        return [column for column in self.sample.content if column not in used]

    @cached_property
    def evidence(self) -> list[bool]:
        """Which signs it has. Comparing two such lists ranks the readings."""
        return [self.has(sign) for sign in SIGNS]

    def has(self, sign: Sign) -> bool:
        kinds, test = sign
        return isinstance(self._reading, kinds) and test(self)


def has_model_fields(c: Candidate) -> bool:
    """The columns' names account for as much of the model as the cells of any column do."""
    sample = c.sample
    if c.reading.layout != _table_layout(c):
        return False
    most_in_cells = max((column.hits for column in sample.content if not column.is_quantity), default=0)
    if most_in_cells:
        return fields_found(sample) >= most_in_cells
    is_table_model = sample.targets is not None and sample.targets.is_table
    return fields_found(sample) > 0 or (is_table_model and sample.is_named)


def _table_layout(c: Candidate) -> str:
    """Numbers other than 0 and 1, where true and false are expected, are quantities."""
    flags = c.sample.of(c.reading.flags) if isinstance(c.reading, TableRows) else []
    return "quantities" if any(column.others and column.is_quantity for column in flags) else "table"


def splitting_gives_model_items(c: Candidate) -> bool:
    """The parts of the cells are the model's items, and no joined cell is one as it stands."""
    column, known = c.items[0], c.sample.options.known
    if not known or c.packing is None:
        return column.is_list and column.hits > 0
    if c.packing == LIST:
        members = parse_lists(column.cells).explode(empty_as_null=True).drop_nulls().unique()
        return not known.isdisjoint(map(key, members))
    joined = {value for value in column.values if c.packing in value}
    parts = {key(part) for value in joined for part in value.split(c.packing)}
    return _has_row_per_id(c) and known.isdisjoint(joined) and not known.isdisjoint(parts)


def _has_row_per_id(c: Candidate) -> bool:
    if c.sample.named_ids:
        return all(column.is_unique for column in c.sample.named_ids)
    return not any(column.repeats and column.has_digits for column in c.others)


def cells_are_model_items(c: Candidate) -> bool:
    return _column_holds_model_items(c) if c.reading.layout == "long" else _row_holds_model_items(c)


def _column_holds_model_items(c: Candidate) -> bool:
    if not c.items[0].hits:
        return False
    if not c.sample.is_named and not _is_long_without_header(c):
        return False
    return _has_most_model_items(c.items[0], c.sample) or is_model_item_field(c)


def _is_long_without_header(c: Candidate) -> bool:
    """The rows are even, the ids repeat, and no other column has the model's words."""
    if any(column.hits and not column.has_digits for column in [*c.others, *c.ids]):
        return False
    return is_rectangle(c.sample) and all(column.repeats for column in c.ids)


def _has_most_model_items(column: Profile, sample: Sample) -> bool:
    """Ids and quantities may equal item codes by chance, so words count before numbers."""
    most_words = max((other.hits for other in sample.content if not other.has_digits), default=0)
    if column.has_digits:
        return most_words == 0 or column.is_called(ITEM_NAME)
    return column.hits == most_words


def _row_holds_model_items(c: Candidate) -> bool:
    """Every column has some of the model's items. One is enough if the rows look like baskets."""
    hits = [column.hits for column in c.items if column.values]
    if not any(hits):
        return False
    if all(hits) and (not c.sample.is_named or len(hits) >= len(c.sample.content)):
        return has_clear_id(c.sample, c.ids, c.items)
    return rows_list_items(c)


def is_model_item_field(c: Candidate) -> bool:
    """The item column has the name of the model's item field."""
    return c.items[0] in c.sample.item_fields


def has_named_item(c: Candidate) -> bool:
    """The caller names the item column, or it is called something like `product`."""
    sample, column = c.sample, c.items[0]
    if column not in sample.items and not _is_called_item(column, sample):
        return False
    if c.reading.layout == "baskets":
        return cells_are_packed(c)
    if sample.items or (sample.named_ids and c.ids[0].repeats):
        return True
    # Otherwise it may be the first of several, as in `item,item.1,item.2` or `order,items,,`.
    return not sample.places and all(map(sample.is_titled, sample.content))


def _is_called_item(column: Profile, sample: Sample) -> bool:
    """In a matrix with a row for each id, `item` is just another product."""
    ids_repeat = any(ids.repeats and ids.others for ids in sample.named_ids)
    return column.is_called(ITEM_NAME) and (ids_repeat or not sample.is_matrix)


def cells_are_packed(c: Candidate) -> bool:
    """The cells are lists. Joined text counts too, unless it may be one attribute of several."""
    if _cells_are_lists(c):
        return True
    if c.others and not c.sample.items and not c.items[0].is_called(ITEM_NAME):
        return False
    return _cells_are_joined(c)


def _cells_are_lists(c: Candidate) -> bool:
    """Real or printed lists, but not GUIDs in braces or intervals such as [1,5]."""
    column = c.items[0]
    if c.packing != LIST:
        return column.is_list
    cells = column.cells.drop_nulls()
    sizes = parse_lists(cells).list.len()
    if c.others and column.has_digits and (sizes == 2).all():
        return False
    return bool((sizes > 1).any() or is_literal(cells).all() or cells.str.starts_with("[").all())


def _cells_are_joined(c: Candidate) -> bool:
    """Each row has its own id, and items change places in the cells, unlike the words of a name."""
    if c.packing is None or c.packing in (LIST, " "):
        return False
    if c.sample.options.layout == "baskets" and (c.sample.items or not c.others):
        return True
    if not c.sample.is_named and not (c.ids and has_clear_id(c.sample, c.ids, c.items)):
        return False
    return _has_row_per_id(c) and items_change_places(c.items[0], c.packing)


def has_named_id(c: Candidate) -> bool:
    """The id column is called something like `order_id`, and several rows share an id."""
    return c.ids[0] in c.sample.named_ids and c.ids[0].repeats


def named_id_is_alone(c: Candidate) -> bool:
    return len(c.ids) == 1 and has_named_id(c)


def columns_are_flags(c: Candidate) -> bool:
    """Under a header, all the columns are true/false."""
    if c.reading.layout != "table" or not c.sample.is_named or c.others:
        return False
    return all(column.is_flag for column in c.items if column.values)


def ids_are_unlike_items(c: Candidate) -> bool:
    """There are just two columns, besides amounts, and one groups the other."""
    if len(c.ids) > 1 or not all(column.is_called(AMOUNT_NAME) for column in c.others):
        return False
    if c.ids[0].is_called(ATTRIBUTE_NAME) or any(column not in c.ids for column in c.sample.called(["id"])):
        return False  # it may be a table of two attributes
    return is_rectangle(c.sample) and groups_items(c.ids[0], c.items[0])


def rows_list_items(c: Candidate) -> bool:
    """The rows are ragged or are sets, and their first cell is no id in disguise."""
    sample, columns = c.sample, [column for column in c.items if column.values]
    if _may_be_only_a_header(sample) or not has_clear_id(sample, c.ids, c.items):
        return False
    if len(columns) < 2:
        return not sample.is_named or len(sample.all) == 1
    return look_like_baskets(sample, columns, has_id=bool(c.ids))


def _may_be_only_a_header(sample: Sample) -> bool:
    if sample.is_named or sample.source.heading or len(sample.source.sample) > 1:
        return False
    return not any(column.hits or column.has_digits for column in sample.free)


def columns_are_attributes(c: Candidate) -> bool:
    """Several named columns, some of words, and none that may hold items or their ids."""
    columns = [column for column in c.sample.content if column not in c.ids]
    if not c.sample.is_named or c.sample.places or any(map(_may_hold_items, columns)):
        return False
    if all(column.is_quantity for column in columns):
        return False
    if len(columns) + bool(c.ids) < 3 and not any(column.is_flag for column in columns):
        return False
    return not _may_be_long(c, columns)


def _may_hold_items(column: Profile) -> bool:
    return column.is_called(ITEM_NAME, SPARE_NAME) and bool(column.values) and not column.is_flag


def _may_be_long(c: Candidate, columns: list[Profile]) -> bool:
    """Codes repeat in the first column after any row number, or some two columns may be ids and items."""
    repeating = [column for column in columns if column.repeats and not column.is_flag]
    ids = [column for column in repeating if not column.is_called(ATTRIBUTE_NAME)]
    if columns[0] in ids and columns[0].has_digits and not _has_own_id(c):
        return True
    return any(may_be_long_rows(*pair) for pair in product(ids, repeating))


def _has_own_id(c: Candidate) -> bool:
    return bool(c.sample.ids) or any(not column.is_called(INDEX_NAME) for column in c.ids)


def id_comes_first(c: Candidate) -> bool:
    """The caller says that the rows are long, and they have just two cells."""
    return c.sample.options.layout == "long" and [*c.ids, *c.items] == c.sample.free


Sign = tuple[tuple[type[Reading], ...], Callable[[Candidate], bool]]
"""The kinds of reading that a test is for, and the test."""

SIGNS: tuple[Sign, ...] = (
    ((TableRows,), has_model_fields),
    ((PackedBaskets,), splitting_gives_model_items),
    ((LongRows, SpreadBaskets), cells_are_model_items),
    ((LongRows,), is_model_item_field),
    ((LongRows, PackedBaskets), has_named_item),
    ((PackedBaskets,), cells_are_packed),
    ((LongRows,), has_named_id),
    ((LongRows,), named_id_is_alone),
    ((TableRows,), columns_are_flags),
    ((LongRows,), ids_are_unlike_items),
    ((SpreadBaskets,), rows_list_items),
    ((TableRows,), columns_are_attributes),
    ((LongRows,), id_comes_first),
)
