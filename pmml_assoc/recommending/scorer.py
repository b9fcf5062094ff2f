"""What every way of applying a model shares: baskets in, one at a time or by the million, and tables out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Unpack

import numpy as np
import polars as pl

from ..data import spark
from ..data.basket_matching import Basket, BasketMatcher
from ..data.loading import Data, batches
from ..data.matching import Match, match
from ..data.options import ReadingOptions
from ..errors import ModelError, UsageError
from ..finding_codes.data import DATA_USED
from ..finding_codes.recommending import NO_KNOWN_ITEM, NOTHING_RECOMMENDED
from ..findings import Finding
from ..int_sets import IntSets
from ..model import AssociationModel
from ..model.columns import ItemSetColumns, RuleColumns
from ..pmml.reading.document import ModelLike, as_model
from ..reports import Report
from ..runtime.forks import require_polars
from ..runtime.progress import advance
from ..runtime.threads import in_parallel
from ..wording import plural
from .ranking import RankedSearch
from .rule_store import RuleStore

Tell = Callable[[Report], object]

SLICE = 1 << 19
"""About the most results that a thread finds at a time. This bounds memory when every rule is wanted."""
# A slice should be short in time too, so other work is counted as if it gave results.
_RESULTS_PER_BASKET = 64
_TRIES_PER_RESULT = 128


class Scorer(ABC):
    """A model that is ready to be applied. Threads can share one, and it can be pickled.

    Scoring one basket and unpickling do no work in polars, so both are safe after a fork.
    """

    notes = Report()
    """What the user should know about the results."""

    def __init__(self, model: AssociationModel, rules: RuleStore, searches: Sequence[RankedSearch]) -> None:
        """Each basket is put to all of the `searches`."""
        self._model = _without_rules(model)
        self._matcher = BasketMatcher(self._model)
        self._rules = rules
        self._searches = searches
        self._get_ready()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._get_ready()

    def _get_ready(self) -> None:
        for search in self._searches:
            search.trie.get_ready()

    def frames(
        self, data: Data, *, tell: Tell | None = None, **reading: Unpack[ReadingOptions]
    ) -> Iterator[pl.DataFrame]:
        """The results for any amount of data, in one or more frames of bounded size.

        Args:
            data: The baskets, as for `read_transactions`.
            tell: Called with the notes on the data, such as how many baskets got nothing.
            reading: How to read the data, as for `read_transactions`.

        >>> from pmml_assoc import Recommender
        >>> sum(map(len, Recommender("fixtures/shop.pmml", top=1).frames([["jam"], ["soap"]])))
        1
        """
        require_polars()
        tell = tell or (lambda notes: None)
        transactions = known_items = unserved = 0
        told: set[Finding] = set()
        for batch in batches(data, self._model, **reading):
            matched = match(batch, self._model)
            tell(Report(note for note in matched.data.notes if note not in told))
            told.update(matched.data.notes)
            baskets = as_model_items(matched)
            for frame, got_nothing in self._frames_by_slice(baskets, batch.ids, transactions):
                yield frame
                unserved += got_nothing
            transactions += len(batch)
            known_items += len(baskets.members)
        all_of_them = plural(transactions, "transaction")
        tell(Report([DATA_USED.finding(f"applied the model to {all_of_them}: {batch.description}")]))
        if unserved:
            tell(Report([NOTHING_RECOMMENDED.finding(f"{unserved:,} of {all_of_them} got nothing")]))
        if transactions and not known_items:
            tell(Report([NO_KNOWN_ITEM.finding("none of the model's items is in the data")]))

    @abstractmethod
    def _table(self, ranks: Sequence[IntSets], transactions: pl.Series) -> pl.DataFrame:
        """The results for some transactions, from the ranks that each search found for them."""

    def _whole_table(self, data: Any, tell: Tell | None, reading: ReadingOptions) -> Any:
        require_polars()
        if not spark.is_spark(data):
            return pl.concat(self.frames(data, tell=tell, **reading))
        if tell is not None:
            raise UsageError("tell does not work with Spark, whose table is computed later")
        return spark.table(self.frames, data, self._model, **reading)

    def _frames_by_slice(
        self, baskets: IntSets, ids: pl.Series | None, done: int
    ) -> Iterator[tuple[pl.DataFrame, int]]:
        """Each slice's table, and how many of its baskets got nothing.

        Baskets that have no ids are numbered, going on from the `done` earlier ones.
        """
        names = pl.Series("transaction", np.arange(len(baskets)) + done + 1 if ids is None else ids)

        def score(span: tuple[int, int]) -> tuple[pl.DataFrame, int]:
            start, stop = span
            part = IntSets(baskets.offsets[start : stop + 1], baskets.members)
            ranks = [search.ranks(part) for search in self._searches]
            served = int(np.count_nonzero(sum(found.sizes for found in ranks)))
            return self._table(ranks, names[start:stop]), len(part) - served

        spans = _prepare_slices(self._searches, baskets)
        if len(spans) == 1:
            yield score(spans[0])
            return
        for (_, stop), result in zip(spans, in_parallel(score, spans), strict=True):
            yield result
            advance("Recommending", done + stop)


def scorable_model(model: ModelLike, name: str | None) -> AssociationModel:
    """The model, unless it cannot be applied to baskets."""
    require_polars()
    model = as_model(model, name)
    if not model.is_scorable:
        raise ModelError('the model says isScorable="false", so it must not be applied to baskets')
    if model.itemsets and not model.rules:
        raise ModelError("the model has itemsets but no rules to apply; mine finds rules in data")
    return model


def _without_rules(model: AssociationModel) -> AssociationModel:
    """What finding the model's items in data needs: its fields, its items, and one set of those in use."""
    in_use = ItemSetColumns.of(model.items, IntSets.of([np.unique(model.itemsets.members.members)]))
    no_rows = np.empty(0, np.int32)
    rules = RuleColumns.of(in_use, no_rows, no_rows)
    return replace(model, rules=rules, itemsets=in_use, verification=None, origin=None, changes=())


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


def as_model_items(matched: Match) -> IntSets:
    """Each basket as rows of the model's items. Items that the model lacks are left out."""
    baskets = matched.data.baskets
    found = np.flatnonzero(matched.codes >= 0)
    # One item of the data may be several of the model's, which can have two ways to name it.
    rows_of_data_item = IntSets.from_pairs(matched.codes[found], found, len(matched.data.items))
    if (rows_of_data_item.sizes == 1).all():  # as is usual for a table, and several times as fast
        return baskets.recode(rows_of_data_item.members)
    rows_of_member = rows_of_data_item.take(baskets.members)
    return IntSets(rows_of_member.offsets[baskets.offsets], rows_of_member.members)


# The library's other parts need these two. They are no methods, since a scorer's methods are public.


def score_baskets(scorer: Scorer, baskets: Sequence[Basket]) -> pl.DataFrame:
    """The scorer's table for a few baskets, each given as it would be on its own."""
    coded = IntSets.stack([IntSets.of([]), *map(scorer._matcher.coded, baskets)])
    return pl.concat(frame for frame, _ in scorer._frames_by_slice(coded, None, 0))


def unknown_items(scorer: Scorer, basket: Sequence[str]) -> Report:
    """A note on each item of the basket that the scorer's model lacks."""
    return scorer._matcher.unknown(basket)
