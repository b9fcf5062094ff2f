"""Turns whatever a model is given into columns that share one list of items and one of itemsets."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import replace
from itertools import chain, count
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
import polars as pl

from ..errors import ModelError
from ..int_sets import Floats, Ints, IntSets, first_equal
from ..measures import MEASURES
from .columns import ItemSetColumns, RuleColumns
from .elements import AssociationRule, Item, ItemKey, ItemSet, all_of, as_items

Element = TypeVar("Element")


def assemble(
    items: Iterable[Item | str],
    itemsets: Iterable[ItemSet | Iterable[Item | str]],
    rules: Iterable[AssociationRule],
) -> RuleColumns:
    """Rules over all the itemsets and items that are given or needed, each with an id.

    `dataclasses.replace` hands over the old model's parts along with the new ones. So where two parts
    describe one itemset or item, the one that someone has just made wins.
    """
    carried = any(
        isinstance(part, ItemSetColumns) and items is part.items
        for part in (itemsets, getattr(rules, "itemsets", None))
    )
    if (
        isinstance(rules, RuleColumns)
        and (itemsets is rules.itemsets or not itemsets)
        and (carried or not items)
    ):
        return _with_ids(rules)
    items = items if isinstance(items, Collection) else list(items)
    named = as_items(items)
    pinned = set() if carried else {item.key for item in items if isinstance(item, Item)}
    itemsets_win = isinstance(rules, RuleColumns) and not isinstance(itemsets, ItemSetColumns)
    if not isinstance(itemsets, ItemSetColumns):
        given = (s if isinstance(s, ItemSet) else ItemSet(s) for s in itemsets)
        itemsets = _itemset_columns(sorted(given, key=str) if isinstance(itemsets, Set) else list(given))[0]
    if not isinstance(rules, RuleColumns):
        listed = all_of(AssociationRule, "rules", rules, "; from_rules takes pairs")
        rules = _rule_columns(sorted(listed, key=repr) if isinstance(rules, Set) else listed)
    parts = [itemsets, rules.itemsets]
    merged, targets = _merged(parts, _all_items(named, pinned, parts))
    ranked = list(zip(parts, targets, strict=True))
    merged = merged.with_columns(support=_supports(len(merged), ranked[::-1] if itemsets_win else ranked))
    rows = targets[1]
    rules = rules.with_columns(antecedent=rows[rules.antecedents], consequent=rows[rules.consequents])
    return _with_ids(replace(rules, itemsets=merged))


def _distinct_objects(objects: Sequence[Element]) -> tuple[list[Element], Ints]:
    """The objects without repeats by identity, and where each one went."""
    first, rows = np.unique(first_equal(np.fromiter(map(id, objects), np.int64)), return_inverse=True)
    return [objects[row] for row in first.tolist()], rows


def _columns_of(objects: Sequence[object], names: Iterable[str]) -> dict[str, Any]:
    columns = {name: list(map(attrgetter(name), objects)) for name in names}
    return {name: column for name, column in columns.items() if column.count(None) < len(column)}


def _itemset_columns(itemsets: Sequence[ItemSet]) -> tuple[ItemSetColumns, Ints]:
    itemsets, rows = _distinct_objects(itemsets)
    contents = list(map(attrgetter("items"), itemsets))
    items, members = _distinct_objects(list(chain.from_iterable(contents)))
    sets = IntSets.from_sizes(np.fromiter(map(len, contents), np.int64), members)
    columns = ItemSetColumns.of(items, sets, **_columns_of(itemsets, ("support", "id", "extensions")))
    if any(map(attrgetter("member_extensions"), itemsets)):
        texts = [dict(s.member_extensions or ()).get(item.key) for s in itemsets for item in s.items]
        columns = replace(columns, member_extensions=pl.Series(texts, dtype=pl.String))
    return columns, rows


def _rule_columns(rules: Sequence[AssociationRule]) -> RuleColumns:
    sides = list(chain.from_iterable(map(attrgetter("antecedent", "consequent"), rules)))
    itemsets, rows = _itemset_columns(sides)
    built = RuleColumns.of(
        itemsets, rows[0::2], rows[1::2], **_columns_of(rules, (*MEASURES, "id", "extensions"))
    )
    if built.table["id"].null_count() < len(built):
        built = built.with_columns(id=_completed(built.table["id"]))
    return built


def _all_items(
    named: Iterable[Item], pinned: Set[ItemKey], parts: list[ItemSetColumns]
) -> dict[ItemKey, Item]:
    """Each item once, with the display name and weight that any mention gives it, unless it is `pinned`."""
    known = {item.key: item for item in named}
    for part in parts:
        described: dict[ItemKey, Item] = {}
        for item in part.items:
            old = known.setdefault(item.key, item)
            if (item.mapped_value, item.weight) == (None, None) or item.key in pinned:
                continue
            if (other := described.setdefault(item.key, item)) != item and not part.printed:
                raise ModelError(f"one item is described in two ways: {other!r} and {item!r}")
            known[item.key] = item if item.id or not old.id else replace(item, id=old.id)
    return known


def _merged(parts: list[ItemSetColumns], items: dict[ItemKey, Item]) -> tuple[ItemSetColumns, list[Ints]]:
    """One row for each distinct set among the parts, and for each part the rows that its own became."""
    codes = {key: code for code, key in enumerate(items)}
    members = IntSets.stack(
        [part.members.recode(np.array([codes[item.key] for item in part.items], np.int32)) for part in parts]
    )
    first, rows = np.unique(members.normalised().labels(), return_inverse=True)
    notes, blank = None, pl.Series(dtype=pl.String)
    if any(part.member_extensions is not None for part in parts):
        notes = pl.concat(
            blank.clear(len(part.members.members))
            if part.member_extensions is None
            else part.member_extensions
            for part in parts
        )
    table = pl.concat(part.table for part in parts)
    merged = ItemSetColumns(tuple(items.values()), members, table, notes, {}, parts[0].locate).take(first)
    return merged, np.split(rows, np.cumsum([len(part) for part in parts])[:-1])


def _supports(size: int, parts: list[tuple[ItemSetColumns, Ints]]) -> Floats:
    """The support of each merged row, from the last part that states one."""
    support = np.full(size, np.nan)
    for part, targets in parts:
        stated = np.flatnonzero(~np.isnan(values := part.numbers("support")))
        support[targets[stated]] = values[stated]
        # A file may contradict itself, and validate says so. Objects made by hand may not.
        clashes = stated[support[targets[stated]] != values[stated]]
        if len(clashes) and not part.printed:
            one, other = values[clashes[0]], support[targets[clashes[0]]]
            raise ModelError(f"itemset {part[clashes[0]]} is given two supports: {one} and {other}")
    return support


def _completed(ids: pl.Series) -> pl.Series:
    """Missing ids filled with the 1-based position or, where that is taken, an unused integer."""
    if not ids.has_nulls():
        return ids
    positions = pl.int_range(1, len(ids) + 1, eager=True).cast(pl.String)
    clashes = (ids.is_null() & positions.is_in(ids.drop_nulls().implode())).arg_true()
    if len(clashes):
        taken = set(ids)
        unused = (text for text in map(str, count(len(ids) + 1)) if text not in taken)
        positions = positions.scatter(clashes, [next(unused) for _ in clashes])
    return ids.fill_null(positions)


def _unique(ids: pl.Series) -> pl.Series:
    return _completed(ids.set(~ids.is_first_distinct(), None))


def _with_ids(rules: RuleColumns) -> RuleColumns:
    """Item and itemset ids mean nothing, so missing and repeated ones are made up."""
    itemsets = rules.itemsets
    item_ids = [item.id for item in itemsets.items]
    if None in item_ids or len(set(item_ids)) < len(item_ids):
        fresh = _unique(pl.Series(item_ids, dtype=pl.String))
        items = (
            item if item.id == id else replace(item, id=id)
            for item, id in zip(itemsets.items, fresh, strict=True)
        )
        itemsets = replace(itemsets, items=tuple(items))
    ids = itemsets.table["id"]
    if ids.has_nulls() or ids.n_unique() < len(ids):
        itemsets = itemsets.with_columns(id=_unique(ids))
    return rules if itemsets is rules.itemsets else replace(rules, itemsets=itemsets)
