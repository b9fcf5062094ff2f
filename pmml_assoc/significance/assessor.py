"""Tests a model's rules or itemsets against data in memory."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..counting.index import count
from ..data.coded_transactions import CodedTransactions
from ..data.matching import match
from ..data.missing_items import missing_item_findings
from ..errors import DataError, UsageError
from ..int_sets import Ints, IntSets, Mask
from ..model import AssociationModel
from ..reports import Report
from ..wording import option
from .flaws import ALPHA, Flaws, Significance, as_flaws
from .self_sufficiency import self_sufficient
from .subsets import MAX_ITEMS, splits


@dataclass(frozen=True)
class Assessor:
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

    def of_rules(self, rows: Ints) -> pl.DataFrame:
        """The p-value and the verdicts of these rules."""
        sets, rules = self.model.itemsets.sets, self.model.rules
        left, right = sets.take(rules.antecedents[rows]), sets.take(rules.consequents[rows])
        significance = Significance(self.alpha, len(self.data.items), itemsets=False)
        return _verdicts(Flaws.of_rules(left, right, self.count, len(self.data), significance))

    def of_itemsets(self, rows: Ints) -> pl.DataFrame:
        """The lift, the leverage, the p-value and the verdicts of these itemsets."""
        # Whether an itemset is self-sufficient depends on its supersets, so those are tested too.
        tested = np.union1d(rows, self._possible_supersets(rows))
        sets = self.model.itemsets.sets.take(tested)
        significance = Significance(self.alpha, len(self.data.items), itemsets=True)
        weakest = splits(sets, self.count, len(self.data))
        flaws = Flaws.of_itemsets(sets, weakest, significance)
        candidates = np.flatnonzero(flaws.free_of(["insignificant", "redundant"]))
        is_sufficient = np.zeros(len(sets), bool)
        in_data = sets.take(candidates).recode(self.codes).normalised()
        is_sufficient[candidates] = self_sufficient(in_data, self.data.baskets, significance)

        measures = {name: weakest.measure(name) for name in ("lift", "leverage", "leverage_count")}
        table = pl.DataFrame(measures, nan_to_null=True).hstack(_verdicts(flaws))
        return table.with_columns(self_sufficient=is_sufficient)[np.searchsorted(tested, rows)]

    def _possible_supersets(self, rows: Ints) -> Ints:
        """The itemsets, if short enough to test, that hold the rarest item of one of these."""
        sets = self.model.itemsets.sets
        uses = np.bincount(sets.members, minlength=len(self.model.items))
        asked = sets.take(rows)
        fewest_uses = np.full(len(asked), len(sets))
        np.minimum.at(fewest_uses, asked.owners, uses[asked.members])
        is_rarest: Mask = np.zeros(len(uses), bool)
        is_rarest[asked.members[uses[asked.members] == fewest_uses[asked.owners]]] = True
        return np.flatnonzero((sets.hits(is_rarest) > 0) & (sets.sizes <= MAX_ITEMS))


def _verdicts(flaws: Flaws) -> pl.DataFrame:
    columns = {
        "p_value": np.exp(flaws.log_p),
        "significant": ~flaws.insignificant,
        "redundant": flaws.redundant,
        "unproductive": flaws.unproductive,
    }
    return pl.DataFrame(columns, nan_to_null=True)


def worth_keeping(drop: str | Collection[str], *, self_sufficient: bool, itemsets: bool) -> pl.Expr:
    """Which rows of an assessment have none of the flaws in `drop` and, if asked, are self-sufficient."""
    tests = [pl.col("significant") if name == "insignificant" else ~pl.col(name) for name in as_flaws(drop)]
    if self_sufficient:
        if not itemsets:
            raise UsageError(f"{option('self_sufficient')} applies to itemsets, not to rules")
        tests.append(pl.col("self_sufficient"))
    return pl.all_horizontal(True, *tests)
