"""`assess`, `prune` and `itemset_leverage`: which of a model's rules and itemsets the data bears out."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ..counting.index import count
from ..data.coded_transactions import CodedTransactions
from ..data.loading import Data, as_transactions
from ..data.matching import match
from ..data.missing_items import missing_item_findings
from ..errors import DataError
from ..finding_codes.mining import PRUNED
from ..int_sets import Ints, IntSets
from ..model import AssociationModel, Item, ItemSet
from ..pmml.reading.document import ModelLike, as_model
from ..reports import Report
from ..wording import first_few, plural
from .flaws import ALPHA, Flaws, Significance, as_flaws
from .subsets import require_few_subsets, splits


def assess(
    model: ModelLike, data: Data, *, itemsets: bool = False, alpha: float = ALPHA, **reading: Any
) -> pl.DataFrame:
    """`model.to_frame()` with Fisher's exact `p_value`, and `significant`, `redundant` and `unproductive`.

    These columns follow from the data alone, whatever numbers the model stores.

    Args:
        itemsets: Assess the itemsets rather than the rules, as is done anyway in a model without rules.
        alpha: The significance level. It is corrected for all that a search of the data could have found.
        reading: The options of `read_transactions`.
    """
    model = as_model(model)
    itemsets = itemsets or not model.rules
    frame = model.to_frame(itemsets=itemsets)
    assessor = Assessor.of(model, as_transactions(data, model, **reading), alpha)
    return frame.hstack(assessor.columns(np.arange(frame.height), itemsets=itemsets))


def prune(
    model: ModelLike, data: Data, *, drop: str | Collection[str] = "all", alpha: float = ALPHA, **reading: Any
) -> AssociationModel:
    """The model without rules that are "redundant", "unproductive" or "insignificant" in the data.

    The others keep their ids and their numbers. In a model without rules, it prunes the itemsets.
    """
    is_wanted = has_none_of(drop)
    model = as_model(model)
    assessor = Assessor.of(model, as_transactions(data, model, **reading), alpha)
    rows = np.arange(len(model.rows))
    verdicts = assessor.columns(rows, itemsets=not model.rules).with_columns(row=rows)
    kept = verdicts.filter(is_wanted)["row"].to_numpy()
    pruned = model.take_rows(kept)
    total = plural(len(rows), "rule" if model.rules else "itemset")
    note = PRUNED.finding(f"dropped {len(rows) - len(kept):,} of {total} as not worth keeping")
    return replace(pruned, changes=(*pruned.changes, *assessor.findings, note))


class Leverage(NamedTuple):
    """How much more often items occur together than any two parts of them would by chance."""

    proportion: float
    count: float  # type: ignore[assignment]


def itemset_leverage(items: Iterable[Item | str], data: Data, **reading: Any) -> Leverage:
    """The support of these items together, less the support that chance would give them.

    They are split in two in every way, and the split that expects most is used. The limit is 20 items.
    """
    model = AssociationModel(itemsets=[ItemSet(items)])
    require_few_subsets(model.itemsets.sets.sizes)
    assessor = Assessor.of(model, as_transactions(data, **reading))
    absent = [item.value for item, code in zip(model.items, assessor.codes, strict=True) if code < 0]
    if absent:
        raise DataError(f"the data has no item {first_few(absent, repr)}")
    weakest = splits(model.itemsets.sets, assessor.count, len(assessor.data))
    return Leverage(weakest.measure("leverage").item(), weakest.measure("leverage_count").item())


@dataclass(frozen=True)
class Assessor:
    """Tests a model's rules or itemsets against data in memory."""

    model: AssociationModel
    data: CodedTransactions
    codes: Ints
    """The data's code for each of the model's items, or -1 if the data lacks it."""
    alpha: float
    findings: Report
    """About the model's items that the data lacks."""

    @classmethod
    def of(cls, model: AssociationModel, data: CodedTransactions, alpha: float = ALPHA) -> Assessor:
        matched = match(data, model)
        if not len(matched.data):
            raise DataError("the data holds no transactions")
        findings = Report(missing_item_findings(model, matched.codes >= 0, matched.data.items["value"]))
        return cls(model, matched.data, matched.codes, alpha, findings)

    def count(self, sets: IntSets) -> Ints:
        """How many transactions hold each set of the model's items."""
        return count(self.data.baskets, sets.recode(self.codes))

    def columns(self, rows: Ints, *, itemsets: bool) -> pl.DataFrame:
        """The p-value and the verdicts of these rows and, for itemsets, leverage and lift."""
        n, sets, rules = len(self.data), self.model.itemsets.sets, self.model.rules
        significance = Significance(self.alpha, len(self.data.items), itemsets)
        measures = {}
        if itemsets:
            weakest = splits(sets.take(rows), self.count, n)
            flaws = Flaws.of_itemsets(sets.take(rows), weakest, significance)
            measures = {name: weakest.measure(name) for name in ("lift", "leverage", "leverage_count")}
        else:
            left, right = sets.take(rules.antecedents[rows]), sets.take(rules.consequents[rows])
            flaws = Flaws.of_rules(left, right, self.count, n, significance)
        verdicts = {
            "significant": ~flaws.insignificant,
            "redundant": flaws.redundant,
            "unproductive": flaws.unproductive,
        }
        return pl.DataFrame({**measures, "p_value": np.exp(flaws.log_p), **verdicts}, nan_to_null=True)


def has_none_of(flaws: str | Collection[str]) -> pl.Expr:
    """Which rows of an assessment have none of these flaws."""
    tests = (pl.col("significant") if name == "insignificant" else ~pl.col(name) for name in as_flaws(flaws))
    return pl.all_horizontal(True, *tests)
