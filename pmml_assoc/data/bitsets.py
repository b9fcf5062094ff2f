"""The inner loops of counting. Items are ranks, so a set's least member is its pivot.

`baskets` are sorted sets of items, and `holders` lists each item's baskets. A step that touches every basket
or word is a NumPy expression, which keeps small jobs quick uncompiled, and then the same as a loop for Numba.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..jit import kernel, loop_for, popcount
from ..sets import Ints, Sets

Flat = tuple[Any, Any]
"""The offsets and members of Sets."""
Words = NDArray[np.uint64]


@kernel
def count(
    holders: Flat,
    baskets: Flat,
    sets: Flat,
    extras: Flat,
    rows: Ints,
    pivots: Ints,
    counts: Ints,
    start: int,
    stop: int,
) -> None:
    """Count the sets `rows[start:stop]`, which are grouped by pivot, with each of their extras."""
    slots = np.zeros(len(holders[0]), np.uint32)  # each item's row of bits; row 0 takes what nobody asks for
    asked = np.empty(len(slots), np.int64)
    while start < stop:
        pivot, end, used = pivots[start], start, 0
        while end < stop and pivots[end] == pivot:
            for offsets, members in (sets, extras):
                for position in range(offsets[rows[end]], offsets[rows[end] + 1]):
                    if not slots[members[position]]:
                        asked[used] = members[position]
                        used += 1
                        slots[members[position]] = used
            end += 1
        own = _row(holders, pivot)
        bits = np.zeros((used + 1, (len(own) + 63) // 64), np.uint64)
        _set_bits(baskets, own, pivot, slots, bits)
        for row in rows[start:end]:
            out = counts[extras[0][row] : extras[0][row + 1]]
            _count_shared(bits, slots, _row(sets, row), _row(extras, row), out)
        for item in asked[:used]:
            slots[item] = 0
        start = end


@kernel
def pairs(
    holders: Flat,
    baskets: Flat,
    pivots: Ints,
    floor: int,
    partners: Flat,
    counts: Ints,
    start: int,
    stop: int,
) -> None:
    """Fill each pivot's row of `partners` with the later items whose `counts` beside it reach the floor."""
    for row in range(start, stop):
        tally = _tally(baskets, _row(holders, pivots[row]), pivots[row], len(holders[0]) - 1)
        _reaching(tally, pivots[row] + 1, floor, _row(partners, row), counts[partners[0][row] :])


def _reaching_at_once(tally: Ints, start: int, floor: int, items: Ints, counts: Ints) -> None:
    found = np.flatnonzero(tally[start:] >= floor) + start
    items[: len(found)], counts[: len(found)] = found, tally[found]


@loop_for(_reaching_at_once)
def _reaching(tally: Ints, start: int, floor: int, items: Ints, counts: Ints) -> None:
    later, found = tally[start:], 0
    for i in range(len(later)):
        if later[i] >= floor:
            items[found], counts[found] = start + i, later[i]
            found += 1


@kernel
def _row(sets: Flat, row: Any) -> Any:
    return sets[1][sets[0][row] : sets[0][row + 1]]


def _contents(baskets: Flat, rows: Ints) -> Sets:
    starts, sizes = baskets[0][rows], baskets[0][rows + 1] - baskets[0][rows]
    positions = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return Sets.from_sizes(sizes, baskets[1][positions])


@loop_for(lambda baskets, own, pivot, items: np.bincount(_contents(baskets, own).members, minlength=items))
def _tally(baskets: Flat, own: Ints, pivot: int, items: int) -> Ints:
    """How many of the pivot's baskets hold each item that ranks after it."""
    offsets, members = baskets
    tally = np.zeros(items, np.int32)
    for basket in own:
        position = np.uint64(offsets[basket + 1] - 1)  # unsigned, to spare the test for a negative index
        while members[position] != pivot:
            tally[np.uint32(members[position])] += 1
            position -= np.uint64(1)
    return tally


def _set_bits_at_once(baskets: Flat, own: Ints, pivot: int, slots: Ints, bits: Words) -> None:
    contents = _contents(baskets, own)
    bit = contents.owners.astype(np.uint64)
    np.bitwise_or.at(bits, (slots[contents.members], bit >> 6), 1 << (bit & 63))


@loop_for(_set_bits_at_once)
def _set_bits(baskets: Flat, own: Ints, pivot: int, slots: Ints, bits: Words) -> None:
    """Set bit `i` in the rows of the pivot and of each later item in the pivot's `i`-th basket."""
    offsets, members = baskets
    for i in range(len(own)):
        word, bit = i >> 6, np.uint64(1) << np.uint64(i & 63)
        position, item = np.uint64(offsets[own[i] + 1]), -1
        while item != pivot:
            position -= np.uint64(1)
            item = members[position]
            bits[slots[np.uint32(item)], word] |= bit


def _count_shared_at_once(bits: Words, slots: Ints, items: Ints, extras: Ints, out: Ints) -> None:
    out[:] = np.bitwise_count(np.bitwise_and.reduce(bits[slots[items]]) & bits[slots[extras]]).sum(axis=1)


@loop_for(_count_shared_at_once)
def _count_shared(bits: Words, slots: Ints, items: Ints, extras: Ints, out: Ints) -> None:
    """How many bits the rows of all the items share with the row of each extra. Row 0 is scratch."""
    words = range(bits.shape[1])
    shared = slots[items[0]]
    for position in range(1, len(items)):
        slot = slots[items[position]]
        for word in words:
            bits[0, word] = bits[shared, word] & bits[slot, word]
        shared = np.uint32(0)
    for position in range(len(extras)):
        slot, total = slots[extras[position]], 0
        for word in words:
            total += popcount(bits[shared, word] & bits[slot, word])
        out[position] = total


def _transposed_at_once(sets: Flat, codes: Ints, width: int) -> Flat:
    members = codes[sets[1]]
    columns = Sets.from_pairs(members[members >= 0], Sets(*sets).owners[members >= 0], width)
    return columns.offsets, columns.members


@loop_for(_transposed_at_once)
def transposed(sets: Flat, codes: Ints, width: int) -> Flat:
    """For each code below `width`, the rows that hold a member with that code. The code -1 is left out."""
    offsets, members = sets
    ends = np.zeros(width + 2, np.int64)
    for member in members:
        ends[codes[member] + 2] += 1
    ends[1] = 0
    ends = np.cumsum(ends)
    rows = np.empty(ends[-1], np.int32)
    for row in range(len(offsets) - 1):
        for position in range(offsets[row], offsets[row + 1]):
            code = codes[members[position]]
            if code >= 0:
                rows[ends[code + 1]] = row
                ends[code + 1] += 1
    return ends[:-1], rows
