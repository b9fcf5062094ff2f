"""How many baskets the mined rules have something to suggest for."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..int_sets import Ints, IntSets, Mask
from ..model import RuleColumns

SAMPLE = 1000
"""The most baskets that are looked at. They give the share to within about three percentage points."""
FIRST_RULES = 1024
"""How many rules are tried on all those baskets."""
WORDS_AT_ONCE = 1 << 18
"""About the most words of bits, one bit for each rule and basket, that are compared at once."""


class Served(NamedTuple):
    """Of so many baskets that were looked at, how many the rules serve."""

    served: int
    baskets: int


def served(rules: RuleColumns, baskets: IntSets, item_rows: Ints) -> Served:
    """A basket is served if it holds the left side of some rule, but not all of its right side.

    `item_rows` gives the row in the model of each of the baskets' items, or -1.
    """
    sample = np.random.default_rng(0).choice(len(baskets), min(SAMPLE, len(baskets)), replace=False)
    waiting = baskets.take(sample).recode(item_rows)
    # A served basket drops out. The last rules go first, since a rule that never fails serves no basket here.
    stop, size = len(rules), FIRST_RULES
    while stop and len(waiting):
        some = slice(max(0, stop - size), stop)
        waiting = waiting.take(np.flatnonzero(~_are_served(waiting, rules, some)))
        stop, size = some.start, min(4 * size, WORDS_AT_ONCE // (len(waiting) // 64 + 1))
    return Served(len(sample) - len(waiting), len(sample))


def _are_served(baskets: IntSets, rules: RuleColumns, some: slice) -> Mask:
    left, right = rules.antecedents[some], rules.consequents[some]
    is_side = np.zeros(len(rules.itemsets), bool)
    is_side[left] = is_side[right] = True
    held = _held(
        rules.itemsets.members, np.flatnonzero(is_side), _bits_by_item(baskets, len(rules.itemsets.items))
    )
    rows = np.cumsum(is_side) - 1
    fires = held.take(rows.take(left), axis=0) & (~held).take(rows.take(right), axis=0)
    return _as_mask(np.bitwise_or.reduce(fires), len(baskets))


def _bits_by_item(baskets: IntSets, item_count: int) -> Ints:
    """A row of words for each item, with a bit for each basket that holds it."""
    bits = np.zeros((item_count + 1, (len(baskets) + 63) // 64), np.uint64)  # the spare row is that of -1
    words, places = np.divmod(baskets.owners, 64)
    np.bitwise_or.at(bits, (baskets.members, words), np.uint64(1) << places.astype(np.uint64))
    return bits


def _held(sets: IntSets, rows: Ints, bits: Ints) -> Ints:
    """For each of these rows, the bits of the baskets that hold all its items."""
    held = np.full((len(rows), bits.shape[1]), ~np.uint64(0))
    starts, sizes = sets.offsets.take(rows), sets.sizes.take(rows)
    for position in range(sizes.max()):
        # A shorter set repeats its last item, which changes nothing.
        held &= bits.take(sets.members.take(starts + np.minimum(position, sizes - 1)), axis=0)
    held[sizes == 0] = ~np.uint64(0)
    return held


def _as_mask(words: Ints, length: int) -> Mask:
    return np.unpackbits(words.astype("<u8").view(np.uint8), count=length, bitorder="little").view(bool)
