"""Merges the rules, itemsets and items that a model is given, so that they share one list of each.

`dataclasses.replace` hands over the old model's parts along with the new ones. So where two parts describe
one itemset or item, the part that is new must win.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..errors import ModelError
from ..findings import nowhere
from ..int_sets import Floats, Ints, IntSets
from .columns import ItemSetColumns, RuleColumns
from .elements import AssociationRule, Item, ItemKey, ItemSet, as_items
from .from_objects import as_itemset_columns, as_rule_columns
from .ids import with_unique_ids


@dataclass(frozen=True)
class _MergedPart:
    """Itemsets that went into a merge, and the row that each of them became."""

    itemsets: ItemSetColumns
    rows: Ints


def assemble(
    items: Iterable[Item | str],
    itemsets: Iterable[ItemSet | Iterable[Item | str]] | None,
    rules: Iterable[AssociationRule],
) -> RuleColumns:
    """Rules over all the itemsets and items that are given or needed, each of those with an id."""
    if not isinstance(items, Set | str | bytes) and isinstance(items, Iterable):
        items = tuple(items)
    items_are_new = not _repeats_items_of(items, itemsets, rules)
    itemsets_are_new = isinstance(rules, RuleColumns) and not isinstance(itemsets, ItemSetColumns)
    listed = as_itemset_columns(() if itemsets is None else itemsets)
    rules = _without_replaced_itemsets(rules, itemsets)

    if isinstance(rules, RuleColumns) and _adds_nothing(listed, rules.itemsets):
        if not items or items is rules.itemsets.items:
            return _over(rules, rules.itemsets)
        if items == rules.itemsets.items:  # their ids and Extensions may still differ
            return _over(rules, replace(rules.itemsets, items=items))

    rules = as_rule_columns(rules)
    all_items = _all_items(items, [listed, rules.itemsets], given_win=items_are_new)
    merged, (listed_part, rules_part) = _merge([listed, rules.itemsets], all_items)
    weakest_first = [rules_part, listed_part] if itemsets_are_new else [listed_part, rules_part]
    merged = merged.with_columns(support=_supports(len(merged), weakest_first))
    merged = _with_places(merged, [listed_part, rules_part])
    rows = rules_part.rows
    rules = rules.with_columns(antecedent=rows[rules.antecedents], consequent=rows[rules.consequents])
    return _over(rules, merged)


def _without_replaced_itemsets(rules: Iterable[AssociationRule], given: object) -> Iterable[AssociationRule]:
    """Where no rule needs the old itemsets, those that are given replace them."""
    if not isinstance(rules, RuleColumns) or rules or given is None or given is rules.itemsets:
        return rules
    return replace(rules, itemsets=given if isinstance(given, ItemSetColumns) else rules.itemsets[:0])


def _repeats_items_of(items: object, itemsets: object, rules: object) -> bool:
    """Whether `items` equals the items that these itemsets or rules are stored with."""
    if isinstance(itemsets, ItemSetColumns) and items == itemsets.items:
        return True
    return isinstance(rules, RuleColumns) and items == rules.itemsets.items


def _over(rules: RuleColumns, itemsets: ItemSetColumns) -> RuleColumns:
    """The rules, with their sides looked up in these itemsets."""
    itemsets = with_unique_ids(itemsets)
    return rules if itemsets is rules.itemsets else replace(rules, itemsets=itemsets)


def _adds_nothing(listed: ItemSetColumns, own: ItemSetColumns) -> bool:
    """Whether the listed itemsets are none at all, or repeat the rules' own row by row."""
    if listed is own or not listed:
        return True
    if not listed.table.drop("position").equals(own.table.drop("position")):
        return False
    codes = {item: code for code, item in enumerate(own.items)}
    if not all(item in codes for item in listed.items):
        return False

    def members(itemsets: ItemSetColumns) -> Ints:
        return np.array([codes[item] for item in itemsets.items], np.int32)[itemsets.members.members]

    return (
        np.array_equal(listed.members.offsets, own.members.offsets)
        and np.array_equal(members(listed), members(own))
        and _member_extensions(listed).equals(_member_extensions(own))
    )


def _all_items(
    given: Iterable[Item | str], parts: Sequence[ItemSetColumns], *, given_win: bool
) -> dict[ItemKey, Item]:
    """Each item once, with the display name and weight from the last part that gives it any.

    With `given_win`, the Item objects among `given` stay as they are. A plain name never does.
    """
    known = {item.key: item for item in as_items(given)}
    settled = {item.key for item in given if isinstance(item, Item)} if given_win else set()
    for part in parts:
        described: dict[ItemKey, Item] = {}
        for item in part.items:
            earlier = known.setdefault(item.key, item)
            if item.key in settled or not _is_described(item):
                continue
            other = described.setdefault(item.key, item)
            if other != item and not _may_contradict_itself(part):
                raise ModelError(f"one item is described in two ways: {other!r} and {item!r}")
            known[item.key] = _with_id_of(earlier, item)
    return known


def _is_described(item: Item) -> bool:
    return item.mapped_value is not None or item.weight is not None


def _with_id_of(earlier: Item, item: Item) -> Item:
    """The item, with the id of its earlier mention if it has none of its own."""
    return replace(item, id=earlier.id) if earlier.id and not item.id else item


def _may_contradict_itself(itemsets: ItemSetColumns) -> bool:
    """A file may, so that it loads and validate can say what is wrong. Objects made by hand may not."""
    return bool(itemsets.printed)


def _merge(
    parts: Sequence[ItemSetColumns], items: dict[ItemKey, Item]
) -> tuple[ItemSetColumns, list[_MergedPart]]:
    """One row for each distinct set among the parts, as it is first mentioned, but without a place."""
    codes = {key: code for code, key in enumerate(items)}
    members = IntSets.stack(
        [part.members.recode(np.array([codes[item.key] for item in part.items], np.int32)) for part in parts]
    )
    member_extensions = None
    if any(part.member_extensions is not None for part in parts):
        member_extensions = pl.concat(map(_member_extensions, parts))
    table = pl.concat(part.table for part in parts)
    stacked = ItemSetColumns(tuple(items.values()), members, table, member_extensions, printed={})

    first_mentions, rows = np.unique(members.normalised().labels(), return_inverse=True)
    rows_by_part = np.split(rows, np.cumsum([len(part) for part in parts])[:-1])
    return stacked.take(first_mentions), list(map(_MergedPart, parts, rows_by_part))


def _member_extensions(itemsets: ItemSetColumns) -> pl.Series:
    if itemsets.member_extensions is None:
        return pl.Series(dtype=pl.String).clear(len(itemsets.members.members))
    return itemsets.member_extensions


def _supports(size: int, parts: Sequence[_MergedPart]) -> Floats:
    """The support of each merged row, from the last part that states one."""
    merged = np.full(size, np.nan)
    for part in parts:
        own = part.itemsets.numbers("support")
        stated = np.flatnonzero(~np.isnan(own))
        merged[part.rows[stated]] = own[stated]
        clashes = stated[merged[part.rows[stated]] != own[stated]]
        if len(clashes) and not _may_contradict_itself(part.itemsets):
            row = clashes[0]
            one, other = own[row], merged[part.rows[row]]
            raise ModelError(f"itemset {part.itemsets[row]} is given two supports: {one} and {other}")
    return merged


def _with_places(merged: ItemSetColumns, parts: Sequence[_MergedPart]) -> ItemSetColumns:
    """The merged itemsets and items, pointing into the first file that any part came from.

    Whatever is not in that file, or is no longer as the file has it, gets no place.
    """
    locate = next((part.itemsets.locate for part in parts if part.itemsets.locate is not nowhere), nowhere)
    if locate is nowhere:
        return merged
    support = merged.numbers("support")
    positions = np.full(len(merged), np.nan)
    item_positions: dict[Item, int | None] = {}
    for part in reversed(parts):  # so that the first part has the last word
        itemsets = part.itemsets
        if itemsets.locate is not locate:
            continue
        own, new = itemsets.numbers("support"), support[part.rows]
        unchanged = (own == new) | np.isnan(new)
        positions[part.rows[unchanged]] = itemsets.table["position"].to_numpy()[unchanged]
        own_positions = itemsets.item_positions or range(len(itemsets.items))
        item_positions.update(zip(itemsets.items, own_positions, strict=True))
    return replace(
        merged.with_columns(position=pl.Series(positions, nan_to_null=True).cast(pl.UInt32)),
        locate=locate,
        item_positions=tuple(item_positions.get(item) for item in merged.items),
    )
