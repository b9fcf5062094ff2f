"""The results so far, and their order."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..int_sets import Floats, Ints, Mask
from .advice import SearchTooLargeError
from .level import Level
from .settings import MiningSettings

Table = dict[str, NDArray[Any]]
"""Columns with a row for each result.

An itemset has its `node` in the tree, its `count` and its `length`. A rule has the nodes `left` and `right`
in place of `node`, with their `left_count` and `right_count`. Unless results are ranked by support, they have
the `value` of the measure that ranks them.
"""


def stack(tables: list[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def take(table: Table, rows: Ints) -> Table:
    return {name: column.take(rows) for name, column in table.items()}


class Cutoff(NamedTuple):
    """The value and the length of the last of the top results, which a new result has to beat."""

    value: float
    length: int

    def admits(self, values: Floats, length: int) -> Mask:
        """Which results of this length could be among the top. A tie goes to the shorter."""
        return values >= self.value if length <= self.length else values > self.value


NO_CUTOFF = Cutoff(-math.inf, 0)


class RankedResults:
    """Collects results, up to the limit or the top ones only, and sorts them."""

    def __init__(self, settings: MiningSettings) -> None:
        self.settings = settings
        self.cutoff = NO_CUTOFF
        """Set once there are `top` results."""
        self._tables: dict[tuple[int, int], Table] = {}
        """Each table, under the length and the key of the first itemset that it came from."""

    def __len__(self) -> int:
        return sum(len(table["count"]) for table in self._tables.values())

    def add(self, table: Table, source: Level) -> None:
        """Add the results that some neighbouring itemsets gave, in the order of those itemsets."""
        settings = self.settings
        if not len(table["count"]):
            return
        self._tables[source.length, source.first_key()] = table
        if settings.top and len(self) >= settings.top:
            self._keep_only_the_top(settings.top)
        if len(self) > settings.limit:
            raise SearchTooLargeError(f"give more than {settings.limit:,} {settings.noun}s", source.length)

    def best_first(self) -> Table:
        """Every result. If there is none, the table is one of no itemsets."""
        if not self._tables:
            return {"node": np.empty(0, np.int32), "count": np.empty(0, np.int32)}
        table, order = self._ranked()
        return take({name: table[name] for name in table.keys() - {"value", "length"}}, order)

    def _ranked(self) -> tuple[Table, Ints]:
        """Of equals, the shorter comes first, then the more frequent, and then the one with rarer items."""
        table = stack([self._tables[place] for place in sorted(self._tables)])
        lengths, counts = table["length"], table["count"]
        less_frequent = counts.max() - counts
        if "value" not in table:
            return table, _stable_order(less_frequent, lengths)
        return table, _stable_order(_descending(table["value"]), lengths, less_frequent)

    def _keep_only_the_top(self, top: int) -> None:
        table, order = self._ranked()
        last = order[top - 1]
        self.cutoff = Cutoff(float(table["value"][last]), int(table["length"][last]))
        is_top = np.zeros(len(order), bool)
        is_top[order[:top]] = True
        for place in sorted(self._tables):
            part = self._tables.pop(place)
            is_kept, is_top = np.split(is_top, [len(part["count"])])
            if is_kept.any():
                self._tables[place] = take(part, np.flatnonzero(is_kept))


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
