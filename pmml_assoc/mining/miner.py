"""`mine`: from transactions to a model."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import polars as pl

from ..counting.index import BasketIndex
from ..data.coded_transactions import CodedTransactions
from ..data.loading import Data, as_transactions
from ..errors import DataError, UsageError
from ..int_sets import Ints, Mask
from ..model import AssociationModel, Item
from ..model.item_names import key, keys, loose
from ..significance.flaws import ALPHA, Significance, as_flaws
from ..wording import first_few
from .mined_model import mined_model
from .results import Results
from .search import Search
from .search_bounds import SearchBounds
from .settings import LIMIT, MiningSettings, refuse_for_itemsets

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
        min_lift: The least lift. None by default.
        max_length: The most items on both sides together.
        max_consequent: The most items on the right side, or None for any number.
        antecedent, consequent: The only items, or fields of a table, that may be on that side.
        empty_antecedent: Allow rules with nothing on the left.
        itemsets: Find itemsets rather than rules.
        top: Find only this many results, the best by `rank_by`.
        rank_by: The measure that orders the results: for `top`, leverage (the default) or lift.
        drop: The results to leave out: any of "redundant", "unproductive" and "insignificant", or "all",
            or "none". The default is "all" with `top`, and otherwise "none".
        alpha: The significance level, before it is corrected for the number of tests.
        limit: More results than this are an error.
        reading: The options of `read_transactions`.
    """
    if top is None and min_support is None:
        min_support = 0.01
    if top is None and min_confidence is None and not itemsets:
        min_confidence = 0.5
    if drop is None:
        drop = "all" if top else "none"
    if itemsets:
        refuse_for_itemsets(antecedent=antecedent is not None, consequent=consequent is not None)
    settings = MiningSettings(
        min_support=min_support,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_length=max_length,
        max_consequent=max_consequent,
        empty_antecedent=empty_antecedent,
        itemsets=itemsets,
        top=top,
        rank_by=rank_by or _default_rank_by(top, itemsets),
        drop=as_flaws(drop),
        limit=limit,
    )
    return _mine(as_transactions(data, **reading), settings, antecedent, consequent, alpha)


def _default_rank_by(top: int | None, itemsets: bool) -> str:
    if top:
        return "leverage"
    return "support" if itemsets else "confidence"


def _mine(
    data: CodedTransactions,
    settings: MiningSettings,
    antecedent: Names | None,
    consequent: Names | None,
    alpha: float,
) -> AssociationModel:
    if not len(data):
        raise DataError("the data holds no transactions")
    significance = Significance(alpha, len(data.items), settings.itemsets)
    allowed_left = _allowed_items(data.items, antecedent)
    allowed_right = _allowed_items(data.items, consequent)
    frequencies = np.bincount(data.baskets.members, minlength=len(data.items))
    is_frequent = frequencies >= settings.min_count(len(data))
    # In order of name, so that the order of the data's rows has no effect on the order of the results.
    codes = _sorted_by_name(data.items, np.flatnonzero(is_frequent & (allowed_left | allowed_right)))

    index = BasketIndex.build(data.baskets, frequencies, codes)
    search = Search(index)
    results = Results(settings, search, allowed_left[index.items], allowed_right[index.items], significance)
    search.run(results.offer, SearchBounds(results))
    return mined_model(data, settings, results.best(), codes, index.ranks[codes])


def _sorted_by_name(items: pl.DataFrame, codes: Ints) -> Ints:
    order = items[codes].select(pl.arg_sort_by("value", "field", "category")).to_series()
    return codes.take(order.to_numpy())


def _allowed_items(items: pl.DataFrame, names: Names | None) -> Mask:
    """Which of the data's items have one of these names, or belong to a field that has. None allows all."""
    if names is None:
        return np.ones(len(items), bool)
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    wanted = {key(str(name)) for name in names}
    values, fields = keys(items["value"]), keys(items["field"])
    _require_known(wanted, known={*values, *fields.drop_nulls()})
    return (values.is_in(list(wanted)) | fields.is_in(list(wanted)).fill_null(False)).to_numpy()


def _require_known(wanted: set[str], known: set[str]) -> None:
    if unknown := sorted(wanted - known):
        similar = sorted(name for name in known if loose(name) == loose(unknown[0]))
        hint = f", but it has {first_few(similar, repr)}" if similar else ""
        raise UsageError(f"the data has no item or field {first_few(unknown, repr)}{hint}")
