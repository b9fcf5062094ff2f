"""Which rules and itemsets of a model are worth keeping, going by the data."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ..counting.index import count
from ..data.loading import Data, as_transactions
from ..data.matching import match
from ..data.missing_items import absent_findings
from ..data.transactions import Transactions
from ..errors import DataError
from ..findings import Finding
from ..int_sets import Ints, IntSets
from ..model import AssociationModel, Item, ItemSet
from ..pmml.reading.document import ModelLike, as_model
from ..wording import first_few, plural
from .flaws import ALPHA, Flaws, Significance, as_flaws
from .subsets import require_few_subsets, splits


def assess(
    model: ModelLike, data: Data, *, itemsets: bool = False, alpha: float = ALPHA, **reading: Any
) -> pl.DataFrame:
    """`model.to_frame()` with Fisher's exact `p_value`, and `significant`, `redundant` and `unproductive`.

    They follow from the data alone. `alpha` is corrected for all that a search of the data could have found.
    """
    model = as_model(model)
    itemsets = itemsets or not model.rules
    frame = model.to_frame(itemsets=itemsets)
    assessor = Assessor(model, as_transactions(data, model, **reading), alpha)
    return frame.hstack(assessor.columns(np.arange(frame.height), itemsets=itemsets))


def prune(
    model: ModelLike, data: Data, *, drop: str | Collection[str] = "all", alpha: float = ALPHA, **reading: Any
) -> AssociationModel:
    """The model without rules that are "redundant", "unproductive" or "insignificant" in the data.

    The others keep their ids and their numbers. In a model without rules, it prunes the itemsets.
    """
    wanted, model = sound(drop), as_model(model)
    assessor = Assessor(model, as_transactions(data, model, **reading), alpha)
    rows = np.arange(len(model.rows))
    verdicts = assessor.columns(rows, itemsets=not model.rules).with_columns(row=rows)
    kept = verdicts.filter(wanted)["row"].to_numpy()
    pruned = model.take_rows(kept)
    gone = plural(len(rows) - len(kept), "rule" if model.rules else "itemset")
    note = Finding("note", "pruned", f"dropped {gone} of {len(rows):,} as not worth keeping")
    return replace(pruned, changes=(*pruned.changes, *assessor.findings, note))


class Leverage(NamedTuple):
    """How much more often items occur together than any two parts of them would by chance."""

    proportion: float
    count: float  # type: ignore[assignment]


def itemset_leverage(items: Iterable[Item | str], data: Data, **reading: Any) -> Leverage:
    """The support of up to 20 items, less the most that any split of them in two would lead one to expect."""
    model = AssociationModel(itemsets=[ItemSet(items)])
    require_few_subsets(model.itemsets.sets.sizes)
    assessor = Assessor(model, as_transactions(data, **reading))
    if absent := [
        repr(item.value) for item, code in zip(model.items, assessor.codes, strict=True) if code < 0
    ]:
        raise DataError(f"the data has no item {first_few(absent)}")
    weighed = splits(model.itemsets.sets, assessor.count, len(assessor.data))
    return Leverage(weighed.measure("leverage").item(), weighed.measure("leverage_count").item())


class Assessor:
    """Tests a model's rules or itemsets against data in memory."""

    def __init__(self, model: AssociationModel, data: Transactions, alpha: float = ALPHA) -> None:
        matched = match(data, model)
        self.model, self.data, self.codes, self.alpha = model, matched.data, matched.codes, alpha
        if not len(self.data):
            raise DataError("the data holds no transactions")
        self.findings = absent_findings(model, self.codes >= 0, self.data.items["value"])

    def count(self, sets: IntSets) -> Ints:
        return count(self.data.baskets, sets.recode(self.codes))

    def columns(self, rows: Ints, *, itemsets: bool) -> pl.DataFrame:
        """The p-value and the verdicts of these rows and, for itemsets, leverage and lift."""
        n, sets, rules = len(self.data), self.model.itemsets.sets, self.model.rules
        significance = Significance(self.alpha, len(self.data.items), itemsets)
        measures = {}
        if itemsets:
            weighed = splits(sets.take(rows), self.count, n)
            flaws = Flaws.of_itemsets(sets.take(rows), weighed, significance)
            measures = {name: weighed.measure(name) for name in ("lift", "leverage", "leverage_count")}
        else:
            left, right = sets.take(rules.antecedents[rows]), sets.take(rules.consequents[rows])
            flaws = Flaws.of_rules(left, right, self.count, n, significance)
        verdicts = {
            "significant": ~flaws.insignificant,
            "redundant": flaws.redundant,
            "unproductive": flaws.unproductive,
        }
        return pl.DataFrame({**measures, "p_value": np.exp(flaws.log_p), **verdicts}, nan_to_null=True)


def sound(drop: str | Collection[str]) -> pl.Expr:
    """Which rows of an assessment have none of these flaws."""
    tests = (pl.col("significant") if name == "insignificant" else ~pl.col(name) for name in as_flaws(drop))
    return pl.all_horizontal(True, *tests)
