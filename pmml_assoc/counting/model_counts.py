"""A model's integer counts in some data. Counts add up, so the data may come in any number of batches."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial, reduce
from operator import add
from typing import Any, Unpack

import numpy as np
import polars as pl

from ..data import spark
from ..data.coded_transactions import CodedTransactions
from ..data.loading import Data, batches
from ..data.matching import match
from ..data.missing_items import missing_item_findings
from ..data.options import ReadingOptions
from ..errors import DataError
from ..finding_codes.data import DATA_USED
from ..findings import Finding
from ..int_sets import Floats, Ints, IntSets, Mask
from ..measures import measure
from ..model import AssociationModel
from ..reports import Report
from ..wording import plural
from .index import count


@dataclass(frozen=True)
class Tally:
    """What is counted in one batch, or in several together."""

    n: int
    """The number of transactions."""
    counts: Ints
    """How many transactions hold each of the sets asked for."""
    largest_basket: int
    total_items: int
    """The sizes of all the baskets, added up."""
    found: Mask
    """Which of the model's items the data has."""
    items: pl.DataFrame = field(repr=False)
    """The data's distinct items."""
    description: str
    """How the data was read."""
    notes: tuple[Finding, ...]

    @classmethod
    def of(cls, model: AssociationModel, sets: IntSets, batch: CodedTransactions) -> Tally:
        matched = match(batch, model)
        data = matched.data
        return cls(
            n=len(data),
            counts=count(data.baskets, sets.recode(matched.codes)),
            largest_basket=int(data.baskets.sizes.max(initial=0)),
            total_items=len(data.baskets.members),
            found=matched.codes >= 0,
            items=data.items,
            description=data.description,
            notes=data.notes,
        )

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            n=self.n + other.n,
            counts=self.counts + other.counts,
            largest_basket=max(self.largest_basket, other.largest_basket),
            total_items=self.total_items + other.total_items,
            found=self.found | other.found,
            items=pl.concat([self.items, other.items]).unique(maintain_order=True),
            description=self.description,
            notes=tuple(dict.fromkeys(self.notes + other.notes)),
        )


def tally(model: AssociationModel, sets: IntSets, data: Data, **reading: Unpack[ReadingOptions]) -> Tally:
    """How many transactions hold each of these sets of the model's items."""
    count_batch = partial(Tally.of, model, sets)
    if spark.is_spark(data):
        return spark.total(count_batch, data, model, **reading)
    return reduce(add, map(count_batch, batches(data, model, **reading)))


@dataclass(frozen=True)
class Counts:
    """The counts behind every number of a model."""

    tally: Tally
    itemsets: Ints
    """How many transactions hold each itemset."""
    both: Ints
    """How many hold both sides of each rule. The next two are for one side."""
    antecedent: Ints
    consequent: Ints
    findings: Report
    """What there is to say about the data."""

    @classmethod
    def of(cls, model: AssociationModel, data: Data, **reading: Unpack[ReadingOptions]) -> Counts:
        sets = IntSets.stack([model.itemsets.sets, model.rules.sets])
        return cls.of_tally(model, tally(model, sets, data, **reading))

    @classmethod
    def of_tally(cls, model: AssociationModel, total: Tally) -> Counts:
        """From the tally of the itemsets and then of the rules."""
        rules = model.rules
        if not total.n:
            raise DataError("the data holds no transactions")
        itemsets, both = np.split(total.counts, [len(model.itemsets)])
        findings = Report([*total.notes, *missing_item_findings(model, total.found, total.items["value"])])
        return cls(total, itemsets, both, itemsets[rules.antecedents], itemsets[rules.consequents], findings)

    @property
    def n(self) -> int:
        return self.tally.n

    @property
    def itemset_support(self) -> Floats:
        return np.true_divide(self.itemsets, self.n)

    def measure(self, name: str) -> Floats:
        """One measure of every rule."""
        return measure(name, self.both, self.antecedent, self.consequent, self.n)

    @property
    def summary(self) -> Finding:
        """The note that says what data was counted, and how it was read."""
        size = f"{plural(self.n, 'transaction')} of {plural(len(self.tally.items), 'item')}"
        reading = self.tally.description
        return DATA_USED.finding(f"counted {size}: {reading}", n=self.n, reading=reading)

    @property
    def attributes(self) -> dict[str, Any]:
        """The attributes of a model that describe its data."""
        return {
            "number_of_transactions": self.n,
            "max_number_of_items_per_transaction": self.tally.largest_basket,
            "avg_number_of_items_per_transaction": self.tally.total_items / self.n,
            "number_of_data_items": len(self.tally.items),
        }
