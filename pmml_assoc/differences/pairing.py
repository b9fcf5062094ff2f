"""Which items, itemsets and rules of two models are the same ones, whatever their ids and order."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..int_sets import Ints, IntSets, Mask
from ..measures import MEASURES
from ..model import AssociationModel
from ..model.elements import ItemKey
from ..model.fields import field_and_category


@dataclass(frozen=True)
class Pairs:
    """Row `old[i]` of the old model is row `new[i]` of the new one. The other rows have no partner."""

    old: Ints
    new: Ints
    removed: Ints
    added: Ints

    def only(self, wanted: Mask) -> Pairs:
        """With just the pairs that `wanted` marks."""
        return replace(self, old=self.old[wanted], new=self.new[wanted])


def pair(old: AssociationModel, new: AssociationModel) -> tuple[Pairs, Pairs, Pairs]:
    """The pairs of items, of itemsets and of rules.

    Each row gets a number as its `key`, which is the same in both models for the same thing.
    """
    old_items, new_items = _item_keys(old, new)
    members = IntSets.stack([old.itemsets.members.recode(old_items), new.itemsets.members.recode(new_items)])
    old_itemsets, new_itemsets = np.split(members.normalised().labels(), [len(old.itemsets)])
    return (
        _pair_rows(pl.DataFrame({"key": old_items}), pl.DataFrame({"key": new_items})),
        _pair_rows(_keyed_itemsets(old, old_itemsets), _keyed_itemsets(new, new_itemsets)),
        _pair_rows(_keyed_rules(old, old_itemsets), _keyed_rules(new, new_itemsets)),
    )


def _keyed_itemsets(model: AssociationModel, itemset_keys: Ints) -> pl.DataFrame:
    return model.itemsets.table.select("support").with_columns(key=pl.Series(itemset_keys))


def _keyed_rules(model: AssociationModel, itemset_keys: Ints) -> pl.DataFrame:
    rules = model.rules
    both_sides = itemset_keys[rules.antecedents] << 32 | itemset_keys[rules.consequents]
    return rules.table.select(MEASURES).with_columns(key=pl.Series(both_sides))


def _item_keys(old: AssociationModel, new: AssociationModel) -> tuple[Ints, Ints]:
    old_spellings = _old_spellings(old, new)
    numbers: dict[ItemKey, int] = {}

    def numbered(model: AssociationModel) -> Ints:
        keys = (old_spellings.get(item.key, item.key) for item in model.items)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)

    return numbered(old), numbered(new)


def _old_spellings(old: AssociationModel, new: AssociationModel) -> dict[ItemKey, ItemKey]:
    """The old model's key for each item that the new model spells differently.

    Before PMML 4.3, an item of a table had to give its field and category within its value.
    """
    spelt_alike = {item.key for item in old.items} & {item.key for item in new.items}
    old_items, new_items = _table_items(old, spelt_alike), _table_items(new, spelt_alike)
    return {key: old_items[meaning] for meaning, key in new_items.items() if meaning in old_items}


def _table_items(
    model: AssociationModel, left_out: Collection[ItemKey]
) -> dict[tuple[str, str | None], ItemKey]:
    """The keys of a table model's items, by the field and category that each stands for."""
    if model.group_field:
        return {}
    fields = {field.name for field in model.fields}
    meanings = (
        (field_and_category(item, fields), item.key) for item in model.items if item.key not in left_out
    )
    return {meaning: key for meaning, key in meanings if meaning}


def _pair_rows(old: pl.DataFrame, new: pl.DataFrame) -> Pairs:
    """Pair the rows that have equal keys. Each frame has a `key` column and the rows' numbers."""
    keys_repeat = old["key"].n_unique() < len(old) or new["key"].n_unique() < len(new)
    old, new = old.with_row_index("row"), new.with_row_index("row")
    matches = _match_repeated_keys(old, new) if keys_repeat else _match(old, new, on=["key"])

    partner = np.full(len(old), -1)
    partner[matches["old"].to_numpy()] = matches["new"].to_numpy()
    is_added = np.ones(len(new), bool)
    is_added[matches["new"].to_numpy()] = False
    paired = np.flatnonzero(partner >= 0)
    return Pairs(paired, partner[paired], removed=np.flatnonzero(partner < 0), added=np.flatnonzero(is_added))


def _match(old: pl.DataFrame, new: pl.DataFrame, on: list[str]) -> pl.DataFrame:
    """The row numbers, `old` and `new`, of the rows that are equal in these columns."""
    return old.join(new, on=on, nulls_equal=True).select(old="row", new="row_right")


def _match_repeated_keys(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Rows whose numbers are equal too are matched first, and then the rest by their keys alone."""
    key_and_numbers = old.drop("row").columns

    def match_in_turn(old: pl.DataFrame, new: pl.DataFrame, on: list[str]) -> pl.DataFrame:
        """Among rows that are equal in these columns, the first goes with the first, and so on."""
        turn = pl.int_range(pl.len()).over(on).alias("turn")
        old, new = (side.sort(*key_and_numbers, "row").with_columns(turn) for side in (old, new))
        return _match(old, new, on=[*on, "turn"])

    unchanged = match_in_turn(old, new, key_and_numbers)
    old_rest = old.join(unchanged, left_on="row", right_on="old", how="anti")
    new_rest = new.join(unchanged, left_on="row", right_on="new", how="anti")
    return pl.concat([unchanged, match_in_turn(old_rest, new_rest, ["key"])])
