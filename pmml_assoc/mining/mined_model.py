"""The results of a search as a model."""

from __future__ import annotations

import numpy as np

from ..data.coded_transactions import CodedTransactions
from ..findings import Finding
from ..int_sets import Ints, IntSets
from ..measures import MEASURES, measure
from ..model import AssociationModel, Item, ItemSetColumns, RuleColumns
from ..model.fields import fields_for
from .results import MinedRows
from .settings import MiningSettings


def mined_columns(
    data: CodedTransactions, settings: MiningSettings, mined: MinedRows, codes: Ints, ranks: Ints
) -> tuple[RuleColumns, Ints]:
    """The results as a model stores them, and the data's code for each of their items.

    `codes` are the data's items in the order to write them, and `ranks` what the search called them.
    """
    n = len(data)
    is_used = np.zeros(len(ranks), bool)
    is_used[mined.left.members] = True
    is_used[mined.right.members] = True
    used = is_used[ranks]
    item_rows = np.zeros(len(ranks), np.int32)
    item_rows[ranks[used]] = np.arange(used.sum())

    items = _items(data, codes[used])
    left = mined.left.recode(item_rows).normalised()
    if settings.itemsets:
        rules = _itemsets_without_rules(items, left, mined, n)
    else:
        rules = _rules(items, left, mined.right.recode(item_rows).normalised(), mined, n)
    return rules, codes[used]


def mined_model(
    data: CodedTransactions, settings: MiningSettings, rules: RuleColumns, note: Finding
) -> AssociationModel:
    n = len(data)
    return AssociationModel(
        rules,
        fields=fields_for(data.to_items() if _is_table(data) else ()),
        algorithm_name="pmml-assoc",
        number_of_transactions=n,
        max_number_of_items_per_transaction=int(data.baskets.sizes.max()),
        avg_number_of_items_per_transaction=len(data.baskets.members) / n,
        number_of_data_items=len(data.items),
        minimum_support=settings.min_share(n),
        minimum_confidence=settings.min_confidence,
        length_limit=settings.max_length,
        changes=[*data.notes, note],
    )


def _is_table(data: CodedTransactions) -> bool:
    """True/false columns alone say no more than baskets do, and every consumer can score a model of those."""
    return bool(data.items["category"].count())


def _items(data: CodedTransactions, codes: Ints) -> list[Item]:
    is_table = _is_table(data)
    rows = data.items[codes].select("value", "field", "category").rows()
    return [
        Item(value, field=field if is_table else None, category=category, id=str(number))
        for number, (value, field, category) in enumerate(rows, 1)
    ]


def _itemsets_without_rules(items: list[Item], sets: IntSets, mined: MinedRows, n: int) -> RuleColumns:
    itemsets = ItemSetColumns.of(items, sets, support=mined.table["both"].to_numpy() / n)
    no_rows = np.empty(0, np.int32)
    return RuleColumns.of(itemsets, no_rows, no_rows)


def _rules(items: list[Item], left: IntSets, right: IntSets, mined: MinedRows, n: int) -> RuleColumns:
    both, left_count, right_count = (mined.table[name].to_numpy() for name in ("both", "left", "right"))
    measures = {name: measure(name, both, left_count, right_count, n) for name in MEASURES}
    rules = RuleColumns.between(items, left, right, **measures)
    support = np.empty(len(rules.itemsets))
    support[rules.antecedents] = left_count / n
    support[rules.consequents] = right_count / n
    return RuleColumns(rules.itemsets.with_columns(support=support), rules.table, {})
