"""The rules that a scorer gives, held in NumPy alone, since polars cannot work after a fork."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..int_sets import Floats, Ints, IntSets
from ..measures import MEASURES
from ..model import AssociationModel, AssociationRule, Item, ItemSet
from ..model.elements import ItemKey
from ..model.implied_measures import implied_measure

Texts = NDArray[Any]
"""Strings, with None where there is none."""

_MOST_REMEMBERED = 50_000
"""How many rules are kept as objects, in about 25 MB. Making one takes longer than finding it."""


@dataclass(frozen=True, eq=False)
class RuleStore:
    """A model's rules by row, as objects for one basket and as columns for many."""

    items: tuple[Item, ...]
    itemsets: IntSets
    itemset_supports: Floats
    itemset_ids: Texts
    antecedents: Ints
    consequents: Ints
    measures: Mapping[str, Floats]
    ids: Texts
    # Few rows have Extensions, so these are by row.
    rule_extensions: Mapping[int, str]
    itemset_extensions: Mapping[int, str]
    member_extensions: Mapping[int, tuple[tuple[ItemKey, str], ...] | None]
    _remembered: dict[int, AssociationRule] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, model: AssociationModel, needed: Iterable[str]) -> RuleStore:
        """Each rule gets its id and the `needed` measures, even where the file leaves them out."""
        rules, itemsets = model.rules, model.itemsets
        measures = {name: rules.numbers(name) for name in MEASURES}
        measures |= {name: implied_measure(model, name) for name in needed}
        with_member_extensions = () if itemsets.member_extensions is None else itemsets
        return cls(
            items=model.items,
            itemsets=IntSets(itemsets.members.offsets, itemsets.members.members),
            itemset_supports=itemsets.numbers("support"),
            itemset_ids=_texts(itemsets.table["id"].to_list()),
            antecedents=rules.antecedents,
            consequents=rules.consequents,
            measures=measures,
            ids=_texts(rules.ids.to_list()),
            rule_extensions=_by_row(rules.table["extensions"]),
            itemset_extensions=_by_row(itemsets.table["extensions"]),
            member_extensions=dict(enumerate(each.member_extensions for each in with_member_extensions)),
        )

    def with_rules_for(self, items: Ints, supports: Floats) -> RuleStore:
        """The same rules, and after them `{} -> {item}` for each of these items, with no id."""
        count, empty_set = len(items), len(self.itemsets)
        new_sets = IntSets.from_sizes([0, *[1] * count], items)
        new = {"support": supports, "confidence": supports, "lift": 1, "leverage": 0, "affinity": supports}
        return replace(
            self,
            itemsets=IntSets.stack([self.itemsets, new_sets]),
            itemset_supports=np.concatenate([self.itemset_supports, [1], supports]),
            itemset_ids=np.append(self.itemset_ids, _texts([None] * len(new_sets))),
            antecedents=np.append(self.antecedents, np.full(count, empty_set, np.int32)),
            consequents=np.append(self.consequents, np.arange(count, dtype=np.int32) + empty_set + 1),
            measures={name: np.append(self.measures[name], np.full(count, new[name])) for name in MEASURES},
            ids=np.append(self.ids, _texts([None] * count)),
        )

    def rule(self, row: int) -> AssociationRule:
        rule = self._remembered.get(row)
        if rule is None:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            rule = self._remembered[row] = AssociationRule(
                self._itemset(self.antecedents.item(row)),
                self._itemset(self.consequents.item(row)),
                **{name: _number(values.item(row)) for name, values in self.measures.items()},
                id=self.ids[row],
                extensions=self.rule_extensions.get(row),
            )
        return rule

    def _itemset(self, row: int) -> ItemSet:
        return ItemSet(
            [self.items[member] for member in self.itemsets[row].tolist()],
            _number(self.itemset_supports.item(row)),
            id=self.itemset_ids[row],
            extensions=self.itemset_extensions.get(row),
            member_extensions=self.member_extensions.get(row),
        )

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each rule. It is made when many baskets are first scored."""
        names = self.itemsets.nest(self.item_table["item"].gather(self.itemsets.members))
        return pl.DataFrame(
            {
                "rule_id": pl.Series(self.ids.tolist(), dtype=pl.String),
                "antecedent": names.gather(self.antecedents),
                "consequent": names.gather(self.consequents),
                **{name: pl.Series(values, nan_to_null=True) for name, values in self.measures.items()},
            }
        ).rechunk()

    @cached_property
    def item_table(self) -> pl.DataFrame:
        names = [(item.value, item.mapped_value or item.value) for item in self.items]
        return pl.DataFrame(names, {"item": pl.String, "name": pl.String}, orient="row")

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"_remembered": {}}


def _texts(texts: list[str | None]) -> Texts:
    return np.array(texts, np.dtypes.StringDType(na_object=None))


def _by_row(texts: pl.Series) -> dict[int, str]:
    return dict(zip(texts.is_not_null().arg_true(), texts.drop_nulls(), strict=True))


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value
