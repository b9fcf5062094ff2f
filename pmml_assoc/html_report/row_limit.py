"""Which rules and itemsets go on a page, when a model has too many to show."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..int_sets import Floats, Ints

LIMIT = 250_000
"""The most rules, and the most itemsets, on a page. A browser still searches this many as one types."""


def rows_to_show(total: int, scores: Iterable[Floats]) -> Ints:
    """All the rows if they fit. Otherwise half the room goes to the best, and the rest to an even sample.

    Each of `scores` is one way to be among the best. A row whose score is NaN does not compete in that one.
    """
    if total <= LIMIT:
        return np.arange(total)
    contests = [score for score in scores if not np.isnan(score).all()]
    is_shown = np.zeros(total, bool)
    for score in contests:
        best = np.argsort(-score, kind="stable")[: LIMIT // 2 // len(contests)]
        is_shown[best[~np.isnan(score[best])]] = True
    rest = np.flatnonzero(~is_shown)
    room = LIMIT - int(is_shown.sum())
    evenly_spaced = np.arange(room) * len(rest) // room
    is_shown[rest[evenly_spaced]] = True
    return np.flatnonzero(is_shown)
