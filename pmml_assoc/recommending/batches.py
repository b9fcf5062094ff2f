"""What every way of applying a model shares: baskets in, one at a time or by the million, and tables out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from ..data import spark
from ..data.basket_matching import Basket, BasketMatcher
from ..data.loading import Data, batches
from ..data.matching import match
from ..data.transactions import Transactions
from ..errors import ModelError
from ..findings import Finding, Report
from ..int_sets import IntSets
from ..pmml.reading.document import ModelLike, as_model
from ..runtime.progress import advance
from ..runtime.threads import in_parallel
from ..wording import plural
from .rule_trie import RuleTrie

SLICE = 1 << 19
"""About the most results that a thread finds at a time. This bounds memory when every rule is wanted."""
# So that a slice is short in time too, a basket counts as some results, and so do many rules tried.
_RESULTS_PER_BASKET, _TRIES_PER_RESULT = 64, 128
_CALLS = 8  # whoever asks about one basket is taken to have more, when choosing whether to compile


class Scorer(ABC):
    """No basket leaves a trace in it, so threads can share one, and it can be pickled."""

    searches: Sequence[tuple[RuleTrie, int | None]]
    """The indexes that each basket is put to, and how many results are wanted from each."""

    notes = Report()
    """What the user should know about the results."""

    def __init__(self, model: ModelLike) -> None:
        self.model = as_model(model)
        if not self.model.is_scorable:
            raise ModelError('the model says isScorable="false", so it must not be applied to baskets')
        if self.model.itemsets and not self.model.rules:
            raise ModelError("the model has itemsets but no rules to apply; mine finds rules in data")

    @cached_property
    def vocabulary(self) -> BasketMatcher:
        return BasketMatcher(self.model)

    @abstractmethod
    def _table(self, found: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        """The results of each search for some transactions, as a table."""

    def _one(self, basket: Basket) -> list[IntSets]:
        baskets = self.vocabulary.coded(basket)
        for index, _ in self.searches:
            index.prepare(len(index) * _CALLS)
        return self._search(baskets)

    def _search(self, baskets: IntSets) -> list[IntSets]:
        return [index.search(baskets, top) for index, top in self.searches]

    def frames(
        self, data: Data, *, tell: Callable[[Report], object] = lambda notes: None, **reading: Any
    ) -> Iterator[pl.DataFrame]:
        """The table for any amount of data, in one or more pieces of bounded size. `tell` gets notes."""
        done = known = 0
        for batch in batches(data, self.model, **reading):
            tell(Report(batch.notes))
            baskets = self.coded(batch)
            yield from self._slices(baskets, _names(batch, done), done)
            done, known = done + len(batch), known + len(baskets.members)
        message = f"applied the model to {plural(done, 'transaction')}: {batch.description}"
        tell(Report([Finding("note", "data-used", message)]))
        if done and not known:
            message = "none of the model's items is in the data"
            hint = "check the file, --layout, --item-column and --separator"
            tell(Report([Finding("warning", "no-known-item", message, hint=hint)]))

    def _all(self, data: Any, reading: dict[str, Any]) -> Any:
        if spark.is_spark(data):
            return spark.table(self.frames, data, self.model, **reading)
        return pl.concat(self.frames(data, **reading))

    def frame(self, batch: Transactions, before: int = 0) -> pl.DataFrame:
        """The table for one batch. Transactions with no ids are numbered on from `before`."""
        return pl.concat(self._slices(self.coded(batch), _names(batch, before), before))

    def frame_of(self, baskets: Sequence[Basket]) -> pl.DataFrame:
        """The table for a few baskets, each given as it would be on its own."""
        coded = IntSets.stack([IntSets.of([]), *map(self.vocabulary.coded, baskets)])
        return pl.concat(self._slices(coded, pl.Series("transaction", np.arange(len(coded)) + 1), 0))

    def coded(self, batch: Transactions) -> IntSets:
        """Each basket as rows of the model's items."""
        matched = match(batch, self.model)
        baskets, rows = matched.data.baskets, np.flatnonzero(matched.codes >= 0)
        # A model may have two ways to name one item of the data.
        meanings = IntSets.from_pairs(matched.codes[rows], rows, len(matched.data.items)).take(
            baskets.members
        )
        return IntSets(meanings.offsets[baskets.offsets], meanings.members)

    def _slices(self, baskets: IntSets, names: pl.Series, before: int) -> Iterator[pl.DataFrame]:
        weights = np.full(len(baskets), _RESULTS_PER_BASKET)
        for index, top in self.searches:
            reach = index.reach(baskets)
            index.prepare(int(reach.sum()) + len(baskets.members))
            weights += np.minimum(reach, min(top or len(index), len(index)))
            weights += reach // _TRIES_PER_RESULT
        cuts = np.flatnonzero(np.diff(np.cumsum(weights) // SLICE)) + 1

        def work(span: tuple[int, int]) -> pl.DataFrame:
            part = IntSets(baskets.offsets[span[0] : span[1] + 1], baskets.members)
            return self._table(self._search(part), names[span[0] : span[1]])

        spans = list(pairwise([0, *cuts.tolist(), len(baskets)]))
        if len(spans) == 1:
            yield work(spans[0])
            return
        for (_, stop), frame in zip(spans, in_parallel(work, spans), strict=True):
            yield frame
            advance("Recommending", before + stop)


def score_baskets(scorer: Scorer, baskets: Sequence[Basket]) -> pl.DataFrame:
    """The scorer's table for a few baskets, each given as it would be on its own."""
    return scorer.frame_of(baskets)


def unknown_items(scorer: Scorer, basket: Sequence[str]) -> Report:
    """A note on each item of the basket that the scorer's model lacks."""
    return scorer.vocabulary.unknown(basket)


def _names(batch: Transactions, before: int) -> pl.Series:
    positions = np.arange(before, before + len(batch)) + 1
    return pl.Series("transaction", positions if batch.ids is None else batch.ids)
