"""`assess`, `prune` and `itemset_leverage`: which of a model's rules and itemsets the data bears out."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple, Unpack

import numpy as np
import polars as pl

from ..counting.model_counts import Counts
from ..data.loading import Data, as_transactions
from ..data.options import ReadingOptions
from ..errors import DataError, require_flag
from ..finding_codes.significance import PRUNED
from ..measures import FurtherMeasure
from ..model import AssociationModel, Item, ItemSet
from ..model.mining_record import marked_partial
from ..pmml.reading.document import ModelLike, as_model
from ..wording import first_few, plural
from .assessor import Assessor, worth_keeping
from .flaws import ALPHA, Drop
from .recounted_table import recounted_table
from .subsets import require_few_subsets, splits


def assess(
    model: ModelLike,
    data: Data,
    *,
    itemsets: bool = False,
    measures: Iterable[FurtherMeasure] = (),
    alpha: float = ALPHA,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> pl.DataFrame:
    """`model.to_frame()` with Fisher's exact `p_value`, and `significant`, `redundant` and `unproductive`.

    Itemsets also get their lift and leverage, and `self_sufficient`. Every column is true of the data. If the
    model stores other numbers, those are in columns such as `stored_confidence`.

    Args:
        model: A model, or its file.
        data: The transactions to test it on.
        itemsets: Assess the itemsets rather than the rules, as is done anyway in a model without rules.
        measures: Further measures to add, such as "conviction".
        alpha: The significance level. It is corrected for all that a search of the data could have found.
        name: Which model of the file.
        reading: The options of `read_transactions`.

    >>> assess("fixtures/shop.pmml", "fixtures/sales.csv").columns[-4:]
    ['p_value', 'significant', 'redundant', 'unproductive']
    """
    require_flag("itemsets", itemsets)
    model = as_model(model, name)
    itemsets = itemsets or not model.rules
    transactions = as_transactions(data, model, **reading)
    assessor = Assessor.of(model, transactions, alpha)
    counts = Counts.of(model, transactions)
    frame = recounted_table(model, counts, itemsets=itemsets, details=True, measures=measures)
    rows = np.arange(frame.height)
    return frame.hstack(assessor.of_itemsets(rows) if itemsets else assessor.of_rules(rows))


def prune(
    model: ModelLike,
    data: Data,
    *,
    drop: Drop | Collection[Drop] = "all",
    self_sufficient: bool = False,
    alpha: float = ALPHA,
    name: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> AssociationModel:
    """The model without the rules that are not worth keeping. The others keep their ids and their numbers.

    In a model without rules, it prunes the itemsets.

    Args:
        model: A model, or its file.
        data: The transactions to test it on.
        drop: What to leave out: any of "redundant", "unproductive" and "insignificant", or "all", or "none".
        self_sufficient: Keep only the itemsets that are self-sufficient.
        alpha: The significance level, before it is corrected for the number of tests.
        name: Which model of the file.
        reading: The options of `read_transactions`.

    >>> pruned = prune("fixtures/shop.pmml", "fixtures/sales.csv", drop="insignificant")
    >>> len(pruned.rules)  # twenty baskets prove nothing
    0
    """
    model = as_model(model, name)
    is_wanted = worth_keeping(drop, self_sufficient=self_sufficient, itemsets=not model.rules)
    assessor = Assessor.of(model, as_transactions(data, model, **reading), alpha)
    rows = np.arange(len(model.rows))
    verdicts = assessor.of_rules(rows) if model.rules else assessor.of_itemsets(rows)
    kept = verdicts.with_columns(row=rows).filter(is_wanted)["row"].to_numpy()
    pruned = marked_partial(model.take_rows(kept), model, "prune")
    total = plural(len(rows), "rule" if model.rules else "itemset")
    note = PRUNED.finding(f"dropped {len(rows) - len(kept):,} of {total} as not worth keeping")
    return replace(pruned, changes=(*pruned.changes, *assessor.findings, note))


class Leverage(NamedTuple):
    """How much more often items occur together than any two parts of them would by chance.

    Attributes:
        proportion: The excess as a share of all transactions.
        count: The excess as a number of transactions.

    >>> itemset_leverage(["tea", "jam"], [["tea", "jam"], ["milk"]]).count
    0.5
    """

    proportion: float
    count: float  # type: ignore[assignment]


def itemset_leverage(items: Iterable[Item | str], data: Data, **reading: Unpack[ReadingOptions]) -> Leverage:
    """The support of these items together, less the support that chance would give them.

    They are split in two in every way, and the split that expects most is used. The limit is 20 items.

    Args:
        items: The items of the itemset.
        data: The transactions to count them in.
        reading: The options of `read_transactions`.

    >>> itemset_leverage(["tea", "jam"], [["tea", "jam"], ["tea", "jam"], ["milk"], ["milk"]])
    Leverage(proportion=0.25, count=1.0)
    """
    model = AssociationModel(itemsets=[ItemSet(items)])
    require_few_subsets(model.itemsets.sets.sizes)
    assessor = Assessor.of(model, as_transactions(data, **reading))
    absent = [item.value for item, code in zip(model.items, assessor.codes, strict=True) if code < 0]
    if absent:
        raise DataError(f"the data has no item {first_few(absent, repr)}")
    weakest = splits(model.itemsets.sets, assessor.count, len(assessor.data))
    return Leverage(weakest.measure("leverage").item(), weakest.measure("leverage_count").item())
