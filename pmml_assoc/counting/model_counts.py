"""A model's integer counts in some data. Counts add up, so the data may come in any number of batches."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np
import polars as pl

from ..data import spark
from ..data.loading import Data, batches
from ..data.matching import match
from ..data.missing_items import absent_findings
from ..data.transactions import Transactions
from ..errors import DataError
from ..findings import Finding, Report
from ..int_sets import Floats, Ints, IntSets, Mask
from ..measures import measure
from ..model import AssociationModel
from ..wording import plural
from .index import count


@dataclass(frozen=True)
class Tally:
    """What is counted in one batch, or in several together."""

    n: int
    counts: Ints
    largest_basket: int
    total_items: int
    found: Mask
    """Which of the model's items the data has."""
    items: pl.DataFrame = field(repr=False)
    description: str
    notes: tuple[Finding, ...]

    @classmethod
    def of(cls, model: AssociationModel, sets: IntSets, batch: Transactions) -> Tally:
        matched = match(batch, model)
        data = matched.data
        return cls(
            len(data),
            count(data.baskets, sets.recode(matched.codes)),
            int(data.baskets.sizes.max(initial=0)),
            len(data.baskets.members),
            matched.codes >= 0,
            data.items,
            data.description,
            data.notes,
        )

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.n + other.n,
            self.counts + other.counts,
            max(self.largest_basket, other.largest_basket),
            self.total_items + other.total_items,
            self.found | other.found,
            pl.concat([self.items, other.items]).unique(maintain_order=True),
            self.description,
            tuple(dict.fromkeys(self.notes + other.notes)),
        )


def tally(model: AssociationModel, sets: IntSets, data: Data, **reading: Any) -> Tally:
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
    both: Ints
    antecedent: Ints
    consequent: Ints
    findings: Report
    """What there is to say about the data."""

    @classmethod
    def of(cls, model: AssociationModel, data: Data, **reading: Any) -> Counts:
        rules = model.rules
        total = tally(model, IntSets.stack([model.itemsets.sets, rules.sets]), data, **reading)
        if not total.n:
            raise DataError("the data holds no transactions")
        itemsets, both = np.split(total.counts, [len(model.itemsets)])
        findings = Report([*total.notes, *absent_findings(model, total.found, total.items["value"])])
        return cls(total, itemsets, both, itemsets[rules.antecedents], itemsets[rules.consequents], findings)

    @property
    def n(self) -> int:
        return self.tally.n

    @property
    def itemset_support(self) -> Floats:
        return np.true_divide(self.itemsets, self.n)

    def measure(self, name: str) -> Floats:
        return measure(name, self.both, self.antecedent, self.consequent, self.n)

    @property
    def summary(self) -> Finding:
        size = f"{plural(self.n, 'transaction')} of {plural(len(self.tally.items), 'item')}"
        details = {"n": self.n, "reading": self.tally.description}
        return Finding("note", "data-used", f"counted {size}: {self.tally.description}", details=details)

    @property
    def attributes(self) -> dict[str, Any]:
        """The attributes of a model that describe its data."""
        return {
            "number_of_transactions": self.n,
            "max_number_of_items_per_transaction": self.tally.largest_basket,
            "avg_number_of_items_per_transaction": self.tally.total_items / self.n,
            "number_of_data_items": len(self.tally.items),
        }
