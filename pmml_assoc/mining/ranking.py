"""The results so far, and their order."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from ..int_sets import Floats, Ints, Mask
from .advice import SearchTooLargeError
from .level import Level
from .settings import MiningSettings


class Cutoff(NamedTuple):
    """The value and the length of the last of the top results, which a new result has to beat."""

    value: float
    length: int

    def admits(self, values: Floats, length: int) -> Mask:
        """Which results of this length could be among the top. A tie goes to the shorter."""
        return values >= self.value if length <= self.length else values > self.value


NO_CUTOFF = Cutoff(-math.inf, 0)


class Ranking:
    """Tables with a row for each result.

    An itemset has its `node` in the tree, its `count` and its `length`. A rule has the nodes `left` and
    `right` in place of `node`, with their `left_count` and `right_count`. Unless results are ranked by
    support, they have the `value` of the measure that ranks them.
    """

    def __init__(self, settings: MiningSettings) -> None:
        self.settings = settings
        self.cutoff = NO_CUTOFF
        """Set once there are `top` results."""
        self._tables: dict[tuple[int, int], pl.DataFrame] = {}
        """Each table, under the length and the key of the first itemset that it came from."""

    def __len__(self) -> int:
        return sum(map(len, self._tables.values()))

    def add(self, table: pl.DataFrame, source: Level) -> None:
        """Add the results that some neighbouring itemsets gave, in the order of those itemsets."""
        settings = self.settings
        if table.is_empty():
            return
        self._tables[source.length, source.first_key()] = table
        if settings.top and len(self) >= settings.top:
            self._keep_only_the_top(settings.top)
        if len(self) > settings.limit:
            raise SearchTooLargeError(f"give more than {settings.limit:,} {settings.noun}s", source.length)

    def best_first(self) -> pl.DataFrame:
        """Every result. The table has no columns if there is none."""
        if not self._tables:
            return pl.DataFrame()
        table, order = self._ranked()
        return table.drop("value", "length", strict=False)[order]

    def _ranked(self) -> tuple[pl.DataFrame, Ints]:
        """Of equals, the shorter comes first, then the more frequent, and then the one with rarer items."""
        table = pl.concat((self._tables[place] for place in sorted(self._tables)), rechunk=True)
        lengths, counts = table["length"].to_numpy(), table["count"].to_numpy()
        less_frequent = counts.max() - counts
        if "value" not in table:
            return table, _stable_order(less_frequent, lengths)
        return table, _stable_order(_descending(table["value"].to_numpy()), lengths, less_frequent)

    def _keep_only_the_top(self, top: int) -> None:
        table, order = self._ranked()
        self.cutoff = Cutoff(*table.select("value", "length").row(int(order[top - 1])))
        is_top = np.zeros(len(table), bool)
        is_top[order[:top]] = True
        for place in sorted(self._tables):
            part = self._tables.pop(place)
            kept, is_top = is_top[: len(part)], is_top[len(part) :]
            if kept.any():
                self._tables[place] = part if kept.all() else part.filter(kept)


def _descending(values: Floats) -> Ints:
    """Unsigned integers that are the smaller, the larger the value is."""
    bits = values.view(np.int64)
    ordered = bits ^ (bits >> 63 & np.iinfo(np.int64).max)  # the bits of negative floats run backwards
    descending: Ints = (ordered.max() - ordered).view(np.uint64)
    return descending


def _stable_order(*keys: Ints) -> Ints:
    """What `np.lexsort(keys[::-1])` gives for keys from 0 up, several times faster.

    NumPy sorts plain integers fastest. So a row's position goes in the low bits of an integer and a digit of
    its keys above that, and the digits are sorted in turn, the least significant first.

    >>> _stable_order(np.array([2**62, 1, 2**62, 1]), np.array([5, 3, 4, 3])).tolist()
    [1, 3, 2, 0]
    """
    positions = np.arange(len(keys[0]), dtype=np.uint64)
    position_bits = len(positions).bit_length()
    order = None
    for digit in _digits(keys, 64 - position_bits):
        words = digit if order is None else digit.take(order)
        words <<= position_bits
        words |= positions
        words.sort()
        words &= (1 << position_bits) - 1
        order = words.view(np.int64) if order is None else order.take(words.view(np.int64))
    return positions.view(np.int64) if order is None else order


def _digits(keys: tuple[Ints, ...], width: int) -> Iterator[Ints]:
    """The bits of the keys end to end, cut into digits of this width. Bits above the width are left over."""
    digit, used = np.zeros(len(keys[0]), np.uint64), 0
    for key in reversed(keys):
        bits, rest = int(key.max()).bit_length(), key.astype(np.uint64)
        while used + bits > width:
            yield digit | rest << used
            rest >>= width - used
            digit, bits, used = np.zeros_like(digit), bits - (width - used), 0
        rest <<= used
        digit |= rest
        used += bits
    yield digit
