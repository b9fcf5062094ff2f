"""Some of the transactions of some data."""

from __future__ import annotations

from dataclasses import replace
from numbers import Real
from typing import TypeVar

import numpy as np

from ..errors import UsageError
from ..int_sets import Ints
from .coded_transactions import CodedTransactions

Coded = TypeVar("Coded", bound=CodedTransactions)


def take_transactions(data: Coded, rows: Ints) -> Coded:
    """These rows, as if they had been all the data: items that none of them holds are gone."""
    baskets = data.baskets.take(rows)
    is_held = np.bincount(baskets.members, minlength=len(data.items)) > 0
    typed = data.typed
    if typed is not None:
        typed = replace(typed, rows=typed.rows.take(rows), ids=None if typed.ids is None else typed.ids[rows])
    return replace(
        data,
        baskets=baskets.recode(np.cumsum(is_held) - 1),
        items=data.items.filter(is_held),
        ids=None if data.ids is None else data.ids[rows],
        typed=typed,
        raw=None if data.raw is None else data.raw[rows],
    )


def random_split(count: int, share: float, seed: int) -> tuple[Ints, Ints]:
    """This share of `count` rows, drawn at random, and the other rows. Both are in order."""
    if not (isinstance(share, Real) and 0 < share < 1):
        raise UsageError(f"the share of the first part must be between 0 and 1, not {share!r}")
    # NumPy keeps the legacy generator's numbers the same in every release.
    shuffled = np.random.RandomState(seed).permutation(count)
    first, rest = np.split(shuffled, [round(share * count)])
    return np.sort(first), np.sort(rest)
