"""The results of a search as a model, with a note that says what was mined."""

from __future__ import annotations

import numpy as np

from ..data.coded_transactions import CodedTransactions
from ..finding_codes.mining import MINED, NOTHING_MINED
from ..findings import Finding
from ..int_sets import Ints, IntSets
from ..measures import MEASURES, measure
from ..model import AssociationModel, Item, ItemSetColumns, RuleColumns
from ..model.fields import fields_for
from ..wording import option, plural
from .results import MinedRows
from .settings import MiningSettings


def mined_model(
    data: CodedTransactions, settings: MiningSettings, mined: MinedRows, codes: Ints, ranks: Ints
) -> AssociationModel:
    """`codes` are the data's items in the order to write them, and `ranks` what the search called them."""
    n = len(data)
    is_used = np.zeros(len(ranks), bool)
    is_used[mined.left.members] = True
    is_used[mined.right.members] = True
    used = is_used[ranks]
    item_rows = np.zeros(len(ranks), np.int32)
    item_rows[ranks[used]] = np.arange(used.sum())

    # True/false columns alone say no more than baskets do, and every consumer can score a model of those.
    is_table = bool(data.items["category"].count())
    items = _items(data, codes[used], is_table)
    left = mined.left.recode(item_rows).normalised()
    if settings.itemsets:
        rules = _itemsets_without_rules(items, left, mined, n)
    else:
        rules = _rules(items, left, mined.right.recode(item_rows).normalised(), mined, n)
    return AssociationModel(
        rules,
        fields=fields_for(data.to_items() if is_table else ()),
        algorithm_name="pmml-assoc",
        number_of_transactions=n,
        max_number_of_items_per_transaction=int(data.baskets.sizes.max()),
        avg_number_of_items_per_transaction=len(data.baskets.members) / n,
        number_of_data_items=len(data.items),
        minimum_support=settings.min_share(n),
        minimum_confidence=settings.min_confidence,
        length_limit=settings.max_length,
        changes=[*data.notes, _summary(data, settings, len(mined))],
    )


def _items(data: CodedTransactions, codes: Ints, is_table: bool) -> list[Item]:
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


def _summary(data: CodedTransactions, settings: MiningSettings, count: int) -> Finding:
    source = f"{plural(len(data), 'transaction')} of {plural(len(data.items), 'item')} ({data.description})"
    message = f"mined {plural(count, settings.noun)} from {source}. Looked for {_wanted(settings, len(data))}"
    if count:
        return MINED.finding(message)
    if settings.drop:
        hint = f"{NOTHING_MINED.advice}, or keep every result with {option('drop', 'none')}"
        return NOTHING_MINED.with_hint(hint).finding(message)
    return NOTHING_MINED.finding(message)


def _wanted(settings: MiningSettings, n: int) -> str:
    """The settings in words, as in "rules in at least 99 transactions, with confidence at least 0.5"."""
    subject = f"{settings.noun}s"
    if settings.top:
        subject = f"the {plural(settings.top, f'best {settings.noun}')} by {settings.rank_by}"
    if settings.min_support:
        subject += f" in at least {plural(settings.min_count(n), 'transaction')}"
    clauses = [subject]
    if settings.min_confidence:
        clauses.append(f"with confidence at least {float(settings.min_confidence):g}")
    if settings.min_lift:
        clauses.append(f"with lift at least {float(settings.min_lift):g}")
    if settings.drop:
        *others, last = sorted(settings.drop)
        flaws = f"{', '.join(others)} and {last}" if others else last
        clauses.append(f"after dropping {flaws} ones")
    return ", ".join(clauses)
