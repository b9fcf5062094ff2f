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
from ..data.coded_transactions import CodedTransactions
from ..data.loading import Data, batches
from ..data.matching import match
from ..errors import ModelError
from ..finding_codes.data import DATA_USED
from ..finding_codes.recommending import NO_KNOWN_ITEM
from ..int_sets import IntSets
from ..model import AssociationModel
from ..pmml.reading.document import ModelLike, as_model
from ..reports import Report
from ..runtime.progress import advance
from ..runtime.threads import in_parallel
from ..wording import plural
from .ranking import RankedSearch

SLICE = 1 << 19
"""About the most results that a thread finds at a time. This bounds memory when every rule is wanted."""
# A slice should be short in time too, so other work is counted as if it gave results.
_RESULTS_PER_BASKET = 64
_TRIES_PER_RESULT = 128
_EXPECTED_CALLS = 8
"""Whoever asks about one basket is expected to ask about this many, when choosing whether to compile."""


class Scorer(ABC):
    """A model that is ready to be applied. Threads can share one, and it can be pickled."""

    notes = Report()
    """What the user should know about the results."""

    _searches: Sequence[RankedSearch]
    """Each basket is put to all of these."""

    def __init__(self, model: ModelLike) -> None:
        self.model = as_model(model)
        if not self.model.is_scorable:
            raise ModelError('the model says isScorable="false", so it must not be applied to baskets')
        if self.model.itemsets and not self.model.rules:
            raise ModelError("the model has itemsets but no rules to apply; mine finds rules in data")

    def frames(
        self, data: Data, *, tell: Callable[[Report], object] = lambda notes: None, **reading: Any
    ) -> Iterator[pl.DataFrame]:
        """The results for any amount of data, in one or more frames of bounded size.

        `tell` is called with the notes on the data. The keywords are as for `read_transactions`.
        """
        transactions = known_items = 0
        for batch in batches(data, self.model, **reading):
            tell(Report(batch.notes))
            baskets = as_model_items(batch, self.model)
            yield from self._frames_by_slice(baskets, batch.ids, transactions)
            transactions += len(batch)
            known_items += len(baskets.members)
        message = f"applied the model to {plural(transactions, 'transaction')}: {batch.description}"
        tell(Report([DATA_USED.finding(message)]))
        if transactions and not known_items:
            tell(Report([NO_KNOWN_ITEM.finding("none of the model's items is in the data")]))

    @abstractmethod
    def _table(self, ranks: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        """The results for some transactions, from the ranks that each search found for them."""

    @cached_property
    def _matcher(self) -> BasketMatcher:
        return BasketMatcher(self.model)

    def _ranks_for_one(self, basket: Basket) -> list[IntSets]:
        baskets = self._matcher.coded(basket)
        for search in self._searches:
            search.trie.prepare(len(search.trie) * _EXPECTED_CALLS)
        return [search.ranks(baskets) for search in self._searches]

    def _whole_table(self, data: Any, reading: dict[str, Any]) -> Any:
        if spark.is_spark(data):
            return spark.table(self.frames, data, self.model, **reading)
        return pl.concat(self.frames(data, **reading))

    def _frames_by_slice(self, baskets: IntSets, ids: pl.Series | None, done: int) -> Iterator[pl.DataFrame]:
        """Baskets that have no ids are numbered, going on from the `done` earlier ones."""
        names = pl.Series("transaction", np.arange(len(baskets)) + done + 1 if ids is None else ids)

        def table(span: tuple[int, int]) -> pl.DataFrame:
            start, stop = span
            part = IntSets(baskets.offsets[start : stop + 1], baskets.members)
            return self._table([search.ranks(part) for search in self._searches], names[start:stop])

        spans = _prepare_slices(self._searches, baskets)
        if len(spans) == 1:
            yield table(spans[0])
            return
        for (_, stop), frame in zip(spans, in_parallel(table, spans), strict=True):
            yield frame
            advance("Recommending", done + stop)


def _prepare_slices(searches: Sequence[RankedSearch], baskets: IntSets) -> list[tuple[int, int]]:
    """Ready the searches for these baskets, and give the start and stop of slices of about equal work."""
    work = np.full(len(baskets), _RESULTS_PER_BASKET)
    for search in searches:
        tries = search.trie.reach(baskets)
        search.trie.prepare(int(tries.sum()) + len(baskets.members))
        most_results = min(search.top or len(search.trie), len(search.trie))
        work += np.minimum(tries, most_results) + tries // _TRIES_PER_RESULT
    cuts = np.flatnonzero(np.diff(np.cumsum(work) // SLICE)) + 1
    return list(pairwise([0, *cuts.tolist(), len(baskets)]))


def as_model_items(data: CodedTransactions, model: AssociationModel) -> IntSets:
    """Each basket as rows of the model's items. Items that the model lacks are left out."""
    matched = match(data, model)
    baskets = matched.data.baskets
    found = np.flatnonzero(matched.codes >= 0)
    # One item of the data may be several of the model's, which can have two ways to name it.
    rows_of_data_item = IntSets.from_pairs(matched.codes[found], found, len(matched.data.items))
    rows_of_member = rows_of_data_item.take(baskets.members)
    return IntSets(rows_of_member.offsets[baskets.offsets], rows_of_member.members)


# The library's other parts need these two. They are no methods, since a scorer's methods are public.


def score_baskets(scorer: Scorer, baskets: Sequence[Basket]) -> pl.DataFrame:
    """The scorer's table for a few baskets, each given as it would be on its own."""
    coded = IntSets.stack([IntSets.of([]), *map(scorer._matcher.coded, baskets)])
    return pl.concat(scorer._frames_by_slice(coded, None, 0))


def unknown_items(scorer: Scorer, basket: Sequence[str]) -> Report:
    """A note on each item of the basket that the scorer's model lacks."""
    return scorer._matcher.unknown(basket)
