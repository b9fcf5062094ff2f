"""`mine`: from transactions to a model."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import polars as pl

from ..counting.index import BasketIndex
from ..data.coded_transactions import CodedTransactions
from ..data.item_details import reading_beside_details, ready_for_details, with_details_from_data
from ..data.loading import Data
from ..data.options import ReadingOptions
from ..errors import UsageError
from ..int_sets import Ints, Mask
from ..measures import Measure
from ..model import AssociationModel, Item, RuleColumns
from ..model.extensions import Extensions
from ..model.item_names import key, keys, loose
from ..model.mining_record import settings_extension
from ..significance.flaws import ALPHA, Drop, Significance, as_flaws
from ..wording import first_few
from .advice import SearchTooLargeError, advice_for_nothing
from .bins import Bins, load_binned
from .bounded_goal import BoundedGoal
from .closed_goal import ClosedGoal
from .mined_model import mined_columns, mined_model
from .ranking import RankedResults
from .results import Results
from .search import Goal, Search
from .served import Served, served
from .settings import LIMIT, Itemsets, MiningSettings, refuse_for_itemsets
from .summary import mined_note, nothing_mined_note

Names = str | int | Item | Iterable[str | int | Item]


def mine(
    data: Data,
    *,
    min_support: float | None = None,
    min_confidence: float | None = None,
    min_lift: float | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    max_consequent: int | None = 1,
    antecedent: Names | None = None,
    consequent: Names | None = None,
    empty_antecedent: bool = False,
    itemsets: Itemsets = False,
    top: int | None = None,
    rank_by: Measure | None = None,
    drop: Drop | Collection[Drop] | None = None,
    alpha: float = ALPHA,
    limit: int = LIMIT,
    explain: bool = True,
    bins: Bins | None = None,
    categorical: str | Collection[str] = (),
    name_column: str | None = None,
    weight_column: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> AssociationModel:
    """A model of every rule that meets the thresholds or, given `top`, of that many best rules.

    Args:
        data: The transactions, or anything that `read_transactions` reads.
        min_support: A share, or as an int a number of transactions. 0.01 by default, and none with `top`.
        min_confidence: 0.5 by default, and none with `top`.
        min_lift: The least lift. None by default.
        min_length: The fewest items on both sides together.
        max_length: The most items on both sides together.
        max_consequent: The most items on the right side, or None for any number.
        antecedent, consequent: The only items, or fields of a table, that may be on that side.
        empty_antecedent: Allow rules with nothing on the left.
        itemsets: True finds itemsets rather than rules. "closed" finds only those that lose transactions
            when any item is added, and "maximal" only those that then fall below `min_support`.
        top: Find only this many results, the best by `rank_by`.
        rank_by: The measure that orders the results: for `top`, leverage (the default) or lift.
        drop: The results to leave out: any of "redundant", "unproductive" and "insignificant", or "all",
            or "none". The default is "all" with `top`, and otherwise "none".
        alpha: The significance level, before it is corrected for the number of tests.
        limit: More results than this are an error.
        explain: Say in `model.changes` what share of the baskets the rules serve or, if nothing is found,
            which settings would find something. That takes further searches.
        bins: For each of a table's columns of numbers, how many bins of equal frequency, or a list of cuts.
        categorical: The columns whose numbers are codes, where they would be taken for measurements.
        name_column, weight_column: The columns of long data with each item's display name and weight.
        reading: The options of `read_transactions`.

    >>> baskets = [["tea", "milk"], ["tea", "milk"], ["tea"], ["jam"]]
    >>> for rule in mine(baskets, min_support=2, min_confidence=0.9).rules:
    ...     print(rule.antecedent, "->", rule.consequent, rule.support)
    {milk} -> {tea} 0.5
    """
    if top is None:
        min_support, min_confidence = _with_default_thresholds(min_support, min_confidence, itemsets)
    if drop is None:
        drop = "all" if top else "none"
    if itemsets:
        refuse_for_itemsets(antecedent=antecedent is not None, consequent=consequent is not None)
    settings = MiningSettings(
        min_support=min_support,
        min_confidence=min_confidence,
        min_lift=min_lift,
        min_length=1 if min_length is None else min_length,
        max_length=max_length,
        max_consequent=max_consequent,
        empty_antecedent=empty_antecedent,
        itemsets=itemsets,
        top=top,
        rank_by=rank_by or _default_rank_by(top, itemsets),
        drop=as_flaws(drop),
        limit=limit,
    )
    data = ready_for_details(data, name_column, weight_column)
    reading = reading_beside_details(None, data, name_column, weight_column, **reading)
    binned = load_binned(data, bins, categorical, reading)
    transactions = binned.data
    left_names, right_names = binned.renamed(_as_names(antecedent)), binned.renamed(_as_names(consequent))
    miner = _Miner(
        transactions,
        allowed_left=_allowed_items(transactions.items, left_names),
        allowed_right=_allowed_items(transactions.items, right_names),
        significance=Significance(alpha, len(transactions.items), bool(itemsets)),
    )
    used = vars(settings) | {"drop": sorted(settings.drop) or "none", "alpha": alpha}
    used |= {"antecedent": left_names, "consequent": right_names}
    model = binned.declared_in(miner.model(settings, explain, settings_extension(used)))
    return with_details_from_data(model, data, name_column, weight_column, **reading)


def _with_default_thresholds(
    min_support: float | None, min_confidence: float | None, itemsets: Itemsets
) -> tuple[float, float | None]:
    if min_confidence is None and not itemsets:
        min_confidence = 0.5
    return 0.01 if min_support is None else min_support, min_confidence


def _default_rank_by(top: int | None, itemsets: Itemsets) -> Measure:
    if top:
        return "leverage"
    return "support" if itemsets else "confidence"


@dataclass(frozen=True)
class _Miner:
    """Mines one set of data, under any settings."""

    data: CodedTransactions
    allowed_left: Mask
    """Which of the data's items may be on the left side of a rule."""
    allowed_right: Mask
    significance: Significance

    def model(self, settings: MiningSettings, explain: bool, extensions: Extensions) -> AssociationModel:
        data = self.data
        rules, codes = self._search(settings)
        if count := _result_count(rules):
            share = self._served(rules, codes) if explain and rules else None
            note = mined_note(data, settings, count, share)
        else:
            advice = advice_for_nothing(settings, len(data), self._count_results) if explain else None
            note = nothing_mined_note(data, settings, advice)
        return mined_model(data, settings, rules, note, extensions)

    def _search(self, settings: MiningSettings) -> tuple[RuleColumns, Ints]:
        """The results, and the data's code for each of their items."""
        data, left, right = self.data, self.allowed_left, self.allowed_right
        frequencies = np.bincount(data.baskets.members, minlength=len(data.items))
        is_frequent = frequencies >= settings.min_count(len(data))
        # In order of name, so that the order of the data's rows has no effect on the order of the results.
        codes = _sorted_by_name(data.items, np.flatnonzero(is_frequent & (left | right)))

        index = BasketIndex.build(data.baskets, frequencies, codes)
        search = Search(index, settings)
        ranking = RankedResults(settings)
        goal: Goal
        if settings.is_condensed:
            goal = ClosedGoal(settings, index, ranking)
        else:
            sides = left[index.items], right[index.items]
            goal = BoundedGoal(Results(settings, search, ranking, *sides, self.significance))
        try:
            search.run(goal)
        except SearchTooLargeError as error:
            raise error.explained(settings, data.baskets.sizes) from None
        return mined_columns(data, ranking.best_first(), search.tree, codes, index.ranks[codes])

    def _count_results(self, settings: MiningSettings) -> int:
        rules, _ = self._search(settings)
        return _result_count(rules)

    def _served(self, rules: RuleColumns, codes: Ints) -> Served:
        item_rows = np.full(len(self.data.items), -1, np.int32)
        item_rows[codes] = np.arange(len(codes))
        return served(rules, self.data.baskets, item_rows)


def _result_count(rules: RuleColumns) -> int:
    return len(rules) or len(rules.itemsets)


def _sorted_by_name(items: pl.DataFrame, codes: Ints) -> Ints:
    order = items[codes].select(pl.arg_sort_by("value", "field", "category")).to_series()
    return codes.take(order.to_numpy())


def _as_names(names: Names | None) -> list[str] | None:
    if names is None:
        return None
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    return sorted(set(map(str, names)))


def _allowed_items(items: pl.DataFrame, names: list[str] | None) -> Mask:
    """Which of the data's items have one of these names, or belong to a field that has. None allows all."""
    if names is None:
        return np.ones(len(items), bool)
    wanted = set(map(key, names))
    values, fields = keys(items["value"]), keys(items["field"])
    _require_known(wanted, known={*values, *fields.drop_nulls()})
    return (values.is_in(list(wanted)) | fields.is_in(list(wanted)).fill_null(False)).to_numpy()


def _require_known(wanted: set[str], known: set[str]) -> None:
    if unknown := sorted(wanted - known):
        similar = sorted(name for name in known if loose(name) == loose(unknown[0]))
        hint = f", but it has {first_few(similar, repr)}" if similar else ""
        raise UsageError(f"the data has no item or field {first_few(unknown, repr)}{hint}")
