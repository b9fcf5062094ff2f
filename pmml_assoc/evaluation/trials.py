"""Trials: each item of a basket is hidden in turn, and the rules and the best sellers try to find it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise
from operator import add

import numpy as np

from ..data.coded_transactions import CodedTransactions
from ..data.matching import match
from ..int_sets import Floats, Ints, IntSets, Mask
from ..model import AssociationModel
from ..recommending.ranking import RankedSearch
from ..runtime.progress import advance
from ..runtime.threads import in_parallel
from .best_sellers import BestSellers
from .intervals import BasketSums, Estimate

SLICE = 1 << 20
"""About the most items that a thread shows to the rules, or gets from them, at a time."""
EVERY_LENGTH_UP_TO = 20
"""Hit rates are kept for each list length up to this one, and for the whole list."""
_NOT_FOUND = np.inf
"""The rank of a hidden item that is not on the list."""


@dataclass(frozen=True)
class Comparison:
    """One score of an `Evaluation`, for the rules and for a list of best sellers.

    Attributes:
        model: The score of the rules.
        baseline: The score of the best sellers.
        gain: The first less the second. If its `low` is above 0, the rules do better.

    >>> from pmml_assoc import evaluate
    >>> hits = evaluate("fixtures/shop.pmml", "fixtures/sales.csv").scores["hit_rate"]
    >>> round(hits.gain.value, 9) == round(hits.model.value - hits.baseline.value, 9)
    True
    """

    model: Estimate
    baseline: Estimate
    gain: Estimate


@dataclass(frozen=True)
class PairedSums:
    """One score for the rules and for the best sellers, on the same trials."""

    model: BasketSums
    baseline: BasketSums
    gain: BasketSums

    @classmethod
    def of(cls, baskets: IntSets, model: Floats | Mask, baseline: Floats | Mask) -> PairedSums:
        """From a score for each item of the baskets."""
        ours, theirs = (
            np.add.reduceat(each, baskets.offsets[:-1], dtype=float) for each in (model, baseline)
        )
        return cls(*(BasketSums.of(baskets.sizes, scores) for scores in (ours, theirs, ours - theirs)))

    def __add__(self, other: PairedSums) -> PairedSums:
        return PairedSums(self.model + other.model, self.baseline + other.baseline, self.gain + other.gain)

    def comparison(self) -> Comparison:
        return Comparison(self.model.estimate(), self.baseline.estimate(), self.gain.estimate(least=-1))


@dataclass(frozen=True)
class TrialSums:
    """The scores of the trials in one batch, or in several together."""

    baskets: int
    trials: int
    hits: dict[int, PairedSums]
    """By the length of the list."""
    reciprocal_rank: PairedSums
    served: PairedSums

    def __add__(self, other: TrialSums) -> TrialSums:
        return TrialSums(
            self.baskets + other.baskets,
            self.trials + other.trials,
            {length: sums + other.hits[length] for length, sums in self.hits.items()},
            self.reciprocal_rank + other.reciprocal_rank,
            self.served + other.served,
        )


@dataclass(frozen=True)
class Contest:
    """The rules against the best sellers, each with a list of `top` items."""

    model: AssociationModel
    search: RankedSearch
    best_sellers: BestSellers
    top: int

    def run(self, batch: CodedTransactions) -> TrialSums:
        """All the trials of the batch's baskets that have two items or more."""
        matched = match(batch, self.model)
        baskets = matched.data.baskets
        # One item of the data may be several of the model's, or none.
        found = np.flatnonzero(matched.codes >= 0)
        model_rows = IntSets.from_pairs(matched.codes[found], found, len(matched.data.items))
        run_slice = partial(self._run_slice, matched.codes, model_rows, self.best_sellers.places(matched))

        rows = np.flatnonzero(baskets.sizes > 1)
        sizes = baskets.sizes[rows]
        self.search.trie.prepare(int(sizes.sum()) * (len(self.search.trie) + 1))
        slices = (baskets.take(rows[span]) for span in _spans(sizes * self._work_of_trial(sizes)))
        return reduce(add, _with_progress(in_parallel(run_slice, slices), len(rows)))

    def _work_of_trial(self, basket_sizes: Ints) -> Ints:
        return basket_sizes + min(self.top, len(self.model.items))

    def _run_slice(self, codes: Ints, model_rows: IntSets, places: Ints, baskets: IntSets) -> TrialSums:
        ours, served = self._ranks_by_rules(codes, model_rows, baskets)
        theirs = self.best_sellers.ranks(baskets, places).astype(float)
        theirs[theirs > self.top] = _NOT_FOUND
        lengths = [*range(1, min(self.top, EVERY_LENGTH_UP_TO) + 1), self.top]
        return TrialSums(
            baskets=len(baskets),
            trials=len(baskets.members),
            hits={n: PairedSums.of(baskets, ours <= n, theirs <= n) for n in dict.fromkeys(lengths)},
            reciprocal_rank=PairedSums.of(baskets, 1 / ours, 1 / theirs),
            served=PairedSums.of(baskets, served, np.ones_like(served)),
        )

    def _ranks_by_rules(self, codes: Ints, model_rows: IntSets, baskets: IntSets) -> tuple[Floats, Mask]:
        """For each item of the baskets, its rank when it is hidden, and whether anything is offered."""
        rows_of_member = model_rows.take(baskets.members)
        known = IntSets(rows_of_member.offsets[baskets.offsets], rows_of_member.members)
        owners = baskets.owners
        ranks, served = np.full(len(owners), _NOT_FOUND), np.zeros(len(owners), bool)
        for span in _spans(self._work_of_trial(known.sizes[owners])):  # one huge basket takes several
            hidden = baskets.members[span]
            whole = known.take(owners[span])
            is_shown = codes[whole.members] != np.repeat(hidden, whole.sizes)
            shown = IntSets.from_sizes(whole.sizes - model_rows.sizes[hidden], whole.members[is_shown])
            lists = self.search.ranks(shown)
            offered = codes[self.search.trie.lacks.members[lists.members]]
            hits = np.flatnonzero(offered == np.repeat(hidden, lists.sizes))
            trials = lists.owners[hits]
            np.minimum.at(ranks[span], trials, hits - lists.offsets[trials] + 1.0)
            served[span] = lists.sizes > 0
        return ranks, served


def _spans(work: Ints) -> list[slice]:
    """One or more runs of rows, each with about a slice of work."""
    cuts = np.flatnonzero(np.diff(np.cumsum(work) // SLICE)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(work)])]


def _with_progress(parts: Iterator[TrialSums], baskets: int) -> Iterator[TrialSums]:
    done = 0
    for part in parts:
        done += part.baskets
        advance("Hiding items", done, baskets)
        yield part
