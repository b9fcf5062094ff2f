"""Which items, itemsets and rules of two models are the same ones, whatever their ids and order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..int_sets import Ints, IntSets
from ..measures import MEASURES
from ..model import AssociationModel
from ..model.elements import ItemKey
from ..model.fields import resolve


@dataclass(frozen=True)
class Pairs:
    """Row `old[i]` of the old model is row `new[i]` of the new one. The other rows have no partner."""

    old: Ints
    new: Ints
    removed: Ints
    added: Ints


def pair(old: AssociationModel, new: AssociationModel) -> tuple[Pairs, Pairs, Pairs]:
    """The pairs of items, of itemsets and of rules."""
    models = old, new
    codes = _item_codes(old, new)
    members = [model.itemsets.members.recode(own) for model, own in zip(models, codes, strict=True)]
    labels = np.split(IntSets.stack(members).normalised().labels(), [len(old.itemsets)])
    items, itemsets, rules = [], [], []
    for model, code, label in zip(models, codes, labels, strict=True):
        sides = label[model.rules.antecedents] << 32 | label[model.rules.consequents]
        items.append(pl.DataFrame({"key": code}))
        itemsets.append(model.itemsets.table.select("support").with_columns(key=pl.Series(label)))
        rules.append(model.rules.table.select(MEASURES).with_columns(key=pl.Series(sides)))
    return _pairs(*items), _pairs(*itemsets), _pairs(*rules)


def _item_codes(old: AssociationModel, new: AssociationModel) -> list[Ints]:
    """A number for each item. Before PMML 4.3 a table's item has its field and category in its value."""
    old_keys, new_keys = ([item.key for item in model.items] for model in (old, new))
    shared = set(old_keys) & set(new_keys)

    def cells(model: AssociationModel) -> dict[tuple[str, str | None] | None, ItemKey]:
        names = {field.name for field in model.fields}
        table_items = () if model.group_field else model.items
        return {resolve(item, names): item.key for item in table_items if item.key not in shared}

    was = cells(old)
    respelt = {key: was[cell] for cell, key in cells(new).items() if cell and cell in was}
    codes: dict[ItemKey, int] = {}
    return [
        np.array([codes.setdefault(respelt.get(key, key), len(codes)) for key in keys], np.int32)
        for keys in (old_keys, new_keys)
    ]


def _pairs(old: pl.DataFrame, new: pl.DataFrame) -> Pairs:
    """Rows with equal keys. Where a key repeats, rows whose numbers are equal too pair off first."""
    repeats = any(side["key"].n_unique() < len(side) for side in (old, new))
    passes: Sequence[Sequence[str]] = [old.columns, ["key"]] if repeats else [["key"]]
    sides = [old.with_row_index("row"), new.with_row_index("row")]
    partner = np.full(len(old), -1)
    taken = np.zeros(len(new), bool)
    for same in passes:
        left, right = sides[0].filter(partner < 0), sides[1].filter(~taken)
        if repeats:
            turn = pl.int_range(pl.len()).over(same).alias("turn")
            left, right = (side.sort(*old.columns, "row").with_columns(turn) for side in (left, right))
        found = left.join(right, on=[*same, "turn"] if repeats else same, nulls_equal=True)
        partner[found["row"].to_numpy()] = partners = found["row_right"].to_numpy()
        taken[partners] = True
    kept = np.flatnonzero(partner >= 0)
    return Pairs(kept, partner[kept], np.flatnonzero(partner < 0), np.flatnonzero(~taken))
