"""Columns from the ItemSet and AssociationRule objects that users build."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
import polars as pl

from ..errors import ModelError
from ..int_sets import Ints, IntSets, first_equal
from ..measures import MEASURES
from .arguments import as_tuple_of
from .columns import ItemSetColumns, RuleColumns
from .elements import AssociationRule, Item, ItemSet, as_itemset
from .ids import rule_ids

Element = TypeVar("Element")


def as_itemset_columns(itemsets: Iterable[ItemSet | Iterable[Item | str]]) -> ItemSetColumns:
    """The itemsets in the order given, or sorted if they came in a set."""
    if isinstance(itemsets, ItemSetColumns):
        return itemsets
    if isinstance(itemsets, str | dict) or not isinstance(itemsets, Iterable):
        raise ModelError(f"itemsets must be a list of ItemSets, not {type(itemsets).__name__}")
    objects = list(map(as_itemset, itemsets))
    columns, _ = _itemset_columns(sorted(objects, key=str) if isinstance(itemsets, Set) else objects)
    return columns


def as_rule_columns(rules: Iterable[AssociationRule]) -> RuleColumns:
    """The rules in the order given, or sorted if they came in a set. If some have ids, all get one."""
    if isinstance(rules, RuleColumns):
        return rules
    advice = "; from_dict takes what to_dict gives" if isinstance(rules, dict) else "; from_rules takes pairs"
    objects: Sequence[AssociationRule] = as_tuple_of(AssociationRule, "rules", rules, advice)
    if isinstance(rules, Set):
        objects = sorted(objects, key=repr)
    sides = list(chain.from_iterable(map(attrgetter("antecedent", "consequent"), objects)))
    itemsets, rows = _itemset_columns(sides)
    attributes = _attribute_columns(objects, (*MEASURES, "id", "extensions"))
    columns = RuleColumns.of(itemsets, antecedent=rows[0::2], consequent=rows[1::2], **attributes)
    if "id" in attributes:
        columns = columns.with_columns(id=rule_ids(columns.table["id"]))
    return columns


def _itemset_columns(itemsets: Sequence[ItemSet]) -> tuple[ItemSetColumns, Ints]:
    """A row for each distinct object, and for each of `itemsets` its row."""
    itemsets, rows = _distinct_objects(itemsets)
    contents = list(map(attrgetter("items"), itemsets))
    items, members = _distinct_objects(list(chain.from_iterable(contents)))
    sets = IntSets.from_sizes(np.fromiter(map(len, contents), np.int64), members)
    columns = ItemSetColumns.of(items, sets, **_attribute_columns(itemsets, ("support", "id", "extensions")))
    if any(map(attrgetter("member_extensions"), itemsets)):
        texts = [
            dict(itemset.member_extensions or ()).get(item.key) for itemset in itemsets for item in itemset
        ]
        columns = replace(columns, member_extensions=pl.Series(texts, dtype=pl.String))
    return columns, rows


def _distinct_objects(objects: Sequence[Element]) -> tuple[list[Element], Ints]:
    """Each object once, by identity, which is quick; and for each of `objects` its position among those."""
    first, rows = np.unique(first_equal(np.fromiter(map(id, objects), np.int64)), return_inverse=True)
    return [objects[row] for row in first.tolist()], rows


def _attribute_columns(objects: Sequence[object], names: Iterable[str]) -> dict[str, Any]:
    """A list of values for each of these attributes, unless it is None in every object."""
    columns = {name: list(map(attrgetter(name), objects)) for name in names}
    return {name: column for name, column in columns.items() if column.count(None) < len(column)}
