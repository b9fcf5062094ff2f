"""From transactions to a model."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import polars as pl

from ..counting.index import BasketIndex
from ..data.loading import Data, as_transactions
from ..data.transactions import Transactions
from ..errors import DataError, UsageError
from ..findings import Finding
from ..int_sets import Ints, Mask
from ..measures import MEASURES, measure
from ..model import AssociationModel, Item, ItemSetColumns, RuleColumns
from ..model.fields import fields_for
from ..model.item_names import key, keys, loose
from ..significance.flaws import ALPHA, Significance, as_flaws
from ..wording import first_few, plural
from .results import Found, Results
from .search import Search
from .settings import LIMIT, Goal

Names = str | int | Item | Iterable[str | int | Item]


def mine(
    data: Data,
    *,
    min_support: float | None = None,
    min_confidence: float | None = None,
    min_lift: float | None = None,
    max_length: int | None = None,
    max_consequent: int | None = 1,
    antecedent: Names | None = None,
    consequent: Names | None = None,
    empty_antecedent: bool = False,
    itemsets: bool = False,
    top: int | None = None,
    rank_by: str | None = None,
    drop: str | Collection[str] | None = None,
    alpha: float = ALPHA,
    limit: int = LIMIT,
    **reading: Any,
) -> AssociationModel:
    """A model of every rule that meets the thresholds or, given `top`, of that many best rules.

    Args:
        min_support: A share, or as an int a number of transactions. 0.01 by default, and none with `top`.
        min_confidence: 0.5 by default, and none with `top`.
        max_length: The most items on both sides together.
        max_consequent: The most items on the right side, or None for any number.
        antecedent, consequent: The only items, or fields of a table, that may be on that side.
        empty_antecedent: Allow rules with nothing on the left.
        itemsets: Find itemsets rather than rules.
        rank_by: The measure that orders the results: for `top`, leverage (the default) or lift.
        drop: Leave out results that are "redundant", "unproductive" or "insignificant" at level `alpha`;
            or "all" three, the default with `top`; or "none".
        limit: More results than this are an error.
        reading: The options of `read_transactions`.
    """
    if top is None:
        min_support = 0.01 if min_support is None else min_support
        min_confidence = 0.5 if min_confidence is None and not itemsets else min_confidence
    if itemsets and (antecedent is not None or consequent is not None):
        raise UsageError("an itemset has no sides, so antecedent and consequent do not apply")
    goal = Goal(
        min_support=min_support,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_length=max_length,
        max_consequent=max_consequent,
        empty_antecedent=empty_antecedent,
        itemsets=itemsets,
        top=top,
        rank_by=rank_by or ("leverage" if top else "support" if itemsets else "confidence"),
        drop=as_flaws(("all" if top else "none") if drop is None else drop),
        limit=limit,
    )
    data = as_transactions(data, **reading)
    if not len(data):
        raise DataError("the data holds no transactions")
    significance = Significance(alpha, len(data.items), itemsets)
    sides = np.array([_allowed(data.items, names) for names in (antecedent, consequent)])
    frequencies = np.bincount(data.baskets.members, minlength=len(data.items))
    kept = np.flatnonzero((frequencies >= goal.floor(len(data))) & sides.any(axis=0))
    # In order of name, so that the order of the data's rows has no say in the order of the results.
    kept = kept[data.items[kept].select(pl.arg_sort_by("value", "field", "category")).to_series().to_numpy()]

    search = Search(BasketIndex(data.baskets, frequencies, kept))
    results = Results(goal, search, sides[:, search.index.items], significance)
    search.run(results)
    return _model(data, goal, Found.best(results.parts, top), kept, search.index.ranks[kept])


def _allowed(items: pl.DataFrame, names: Names | None) -> Mask:
    if names is None:
        return np.ones(len(items), bool)
    names = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    wanted = {key(str(name)) for name in names}
    values, fields = (keys(items[column]) for column in ("value", "field"))
    known = {*values, *fields.drop_nulls()}
    if unknown := sorted(wanted - known):
        near = sorted(name for name in known if loose(name) == loose(unknown[0]))
        hint = f", but it has {first_few(near, repr)}" if near else ""
        raise UsageError(f"the data has no item or field {first_few(unknown, repr)}{hint}")
    return (values.is_in(list(wanted)) | fields.is_in(list(wanted)).fill_null(False)).to_numpy()


def _model(data: Transactions, goal: Goal, found: Found, codes: Ints, ranks: Ints) -> AssociationModel:
    """`codes` are the data's items in the order to write them, and `ranks` what the search called them."""
    n = len(data)
    used = np.zeros(len(ranks), bool)
    used[found.left.members] = used[found.right.members] = True
    codes, ranks = codes[used[ranks]], ranks[used[ranks]]
    rows = np.zeros(len(used), np.int32)
    rows[ranks] = np.arange(len(ranks))
    # True/false columns alone say no more than baskets do, and every consumer can score a model of those.
    is_table = bool(data.items["category"].count())
    items = [
        Item(value, field=field if is_table else None, category=category, id=str(number))
        for number, (value, field, category) in enumerate(
            data.items[codes].select("value", "field", "category").rows(), 1
        )
    ]
    counts = [found.table[name].to_numpy() for name in ("both", "left", "right")]
    left, right = found.left.recode(rows).normalised(), found.right.recode(rows).normalised()
    if goal.itemsets:
        none = np.empty(0, np.int32)
        rules = RuleColumns.of(ItemSetColumns.of(items, left, support=counts[0] / n), none, none)
    else:
        measures = {name: measure(name, counts[0], counts[1], counts[2], n) for name in MEASURES}
        rules = RuleColumns.between(items, left, right, **measures)
        support = np.empty(len(rules.itemsets))
        support[rules.antecedents], support[rules.consequents] = counts[1] / n, counts[2] / n
        rules = RuleColumns(rules.itemsets.with_columns(support=support), rules.table, {})
    return AssociationModel(
        rules,
        fields=fields_for(data.to_items() if is_table else ()),
        algorithm_name="pmml-assoc",
        number_of_transactions=n,
        max_number_of_items_per_transaction=int(data.baskets.sizes.max()),
        avg_number_of_items_per_transaction=len(data.baskets.members) / n,
        number_of_data_items=len(data.items),
        minimum_support=goal.share(n),
        minimum_confidence=goal.min_confidence,
        length_limit=goal.max_length,
        changes=[*data.notes, _summary(data, goal, len(left))],
    )


def _summary(data: Transactions, goal: Goal, found: int) -> Finding:
    results = plural(found, "itemset" if goal.itemsets else "rule")
    settings = [f"the top {goal.top:,} by {goal.rank_by}"] if goal.top else []
    if goal.min_support:
        settings.append(f"in at least {plural(goal.floor(len(data)), 'transaction')}")
    if goal.min_confidence:
        settings.append(f"with confidence at least {float(goal.min_confidence):g}")
    if goal.drop:
        settings.append(f"none {' or '.join(sorted(goal.drop))}")
    source = f"{plural(len(data), 'transaction')} of {plural(len(data.items), 'item')} ({data.description})"
    message = f"mined {results} from {source}" + (f": {', '.join(settings)}" if settings else "")
    if found:
        return Finding("note", "mined", message)
    hint = "lower the thresholds" + (", or drop none" if goal.drop else "")
    return Finding("warning", "nothing-mined", message, hint=hint)
