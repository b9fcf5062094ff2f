"""Making up the ids that items, itemsets and rules lack."""

from dataclasses import replace
from itertools import count

import polars as pl

from .columns import ItemSetColumns


def without_gaps(ids: pl.Series) -> pl.Series:
    """Each missing id becomes its 1-based position or, where that is taken, an unused integer."""
    if not ids.has_nulls():
        return ids
    positions = pl.int_range(1, len(ids) + 1, eager=True).cast(pl.String)
    if not ids.count():
        return positions
    clashes = (ids.is_null() & positions.is_in(ids.drop_nulls().implode())).arg_true()
    if len(clashes):
        taken = set(ids)
        unused = (text for text in map(str, count(len(ids) + 1)) if text not in taken)
        positions = positions.scatter(clashes, [next(unused) for _ in clashes])
    return ids.fill_null(positions)


def rule_ids(given: pl.Series) -> pl.Series:
    """The ids for rules that are put together. Only the first rule that comes with a number keeps it.

    Every model numbers its rules from 1, so numbers repeat as soon as rules come from two. A repeated name
    is a mistake, and stays for `validate` to report.
    """
    is_taken = ~given.is_first_distinct() & given.str.contains("^[0-9]+$").fill_null(False)
    return without_gaps(given.set(is_taken, None))


def with_unique_ids(itemsets: ItemSetColumns) -> ItemSetColumns:
    """Item and itemset ids mean nothing, so missing and repeated ones are made up."""
    item_ids = [item.id for item in itemsets.items]
    if None in item_ids or len(set(item_ids)) < len(item_ids):
        new_ids = _made_unique(pl.Series(item_ids, dtype=pl.String))
        items = (
            item if item.id == id else replace(item, id=id)
            for item, id in zip(itemsets.items, new_ids, strict=True)
        )
        itemsets = replace(itemsets, items=tuple(items))
    ids = itemsets.table["id"]
    if ids.has_nulls() or ids.n_unique() < len(ids):
        itemsets = itemsets.with_columns(id=_made_unique(ids))
    return itemsets


def _made_unique(ids: pl.Series) -> pl.Series:
    return without_gaps(ids.set(~ids.is_first_distinct(), None) if ids.count() else ids)
