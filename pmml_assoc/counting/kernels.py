"""The inner loops of counting. Items are ranks, so a set's least member is its pivot.

`baskets` are sorted sets of items, and `holders` lists each item's baskets. A step that touches every basket
or word is a NumPy expression, which keeps small jobs quick uncompiled, and then the same as a loop for Numba.
Indices are cast to unsigned in those loops, which spares Numba a test for a negative one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..int_sets import Ints, IntSets
from ..runtime.jit import kernel, loop_for, popcount, prefetch

Flat = tuple[Any, Any]
"""The offsets and members of IntSets."""
Words = NDArray[np.uint64]

AHEAD = 8
"""How many baskets ahead to ask for memory. An item's baskets lie far apart."""


class Layout(NamedTuple):
    baskets: Flat
    holders: Flat
    partners: Flat
    """For the pivots whose rows of bits are kept, the items that have one."""
    words: Flat
    """Those rows, for each pivot end to end."""


@kernel
def count(
    layout: Layout, sets: Flat, extras: Flat, rows: Ints, pivots: Ints, counts: Ints, start: int, stop: int
) -> None:
    """Count the sets `rows[start:stop]`, which are grouped by pivot, with each of their extras."""
    items = len(layout.holders[0]) - 1
    slots, asked, scratch = np.zeros(items, np.uint32), np.zeros(items, np.int32), np.empty(items, np.uint64)
    while start < stop:
        pivot, end = pivots[start], start
        while end < stop and pivots[end] == pivot:
            end += 1
        own, partners = _row(layout.holders, pivot), _row(layout.partners, pivot)
        if len(partners):
            words = _row(layout.words, pivot)
        else:
            partners = _distinct(sets, extras, rows[start:end], slots, asked)
            words = np.empty(len(partners) * ((len(own) + 63) // 64), np.uint64)
            _set_bits(layout.baskets, own, pivot, partners, scratch, words)
        for slot in range(len(partners)):
            slots[partners[slot]] = slot
        _count_shared(words, len(words) // len(partners), slots, sets, extras, rows[start:end], counts)
        start = end


@kernel
def keep(layout: Layout, start: int, stop: int) -> None:
    """Fill in the words of these pivots."""
    scratch = np.empty(len(layout.holders[0]) - 1, np.uint64)
    for pivot in range(start, stop):
        own, partners = _row(layout.holders, pivot), _row(layout.partners, pivot)
        if len(partners):
            _set_bits(layout.baskets, own, pivot, partners, scratch, _row(layout.words, pivot))


@kernel
def _distinct(sets: Flat, extras: Flat, rows: Ints, slots: Ints, asked: Ints) -> Ints:
    """The items of these rows, each once. Whatever `slots` and `asked` held before does no harm."""
    used = 0
    for offsets, members in (sets, extras):
        for row in rows:
            for position in range(offsets[row], offsets[row + 1]):
                item = members[position]
                if slots[item] >= used or asked[slots[item]] != item:
                    slots[item], asked[used] = used, item
                    used += 1
    return asked[:used]


@kernel
def pairs(layout: Layout, pivots: Ints, floor: int, found: Flat, counts: Ints, start: int, stop: int) -> None:
    """Fill each pivot's row of `found` with the later items whose `counts` beside it reach the floor."""
    for row in range(start, stop):
        pivot = pivots[row]
        tally = _tally(layout.baskets, _row(layout.holders, pivot), pivot, len(layout.holders[0]) - 1)
        _reaching(tally, pivot + 1, floor, _row(found, row), counts[found[0][row] :])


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


def _contents(baskets: Flat, rows: Ints) -> IntSets:
    starts, sizes = baskets[0][rows], baskets[0][rows + 1] - baskets[0][rows]
    positions = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return IntSets.from_sizes(sizes, baskets[1][positions])


@kernel
def _end(baskets: Flat, own: Ints, i: int) -> Any:
    """Where the `i`-th of these baskets ends. It is read from there back to the pivot."""
    offsets, members = baskets
    # No branch here: with one, Numba would count references to the arrays on every call.
    prefetch(offsets, own[np.uint32(min(i + 2 * AHEAD, len(own) - 1))] + 1)
    prefetch(members, offsets[np.uint32(own[np.uint32(min(i + AHEAD, len(own) - 1))] + 1)] - 1)
    return np.uint64(offsets[np.uint32(own[i] + 1)])


@loop_for(lambda baskets, own, pivot, items: np.bincount(_contents(baskets, own).members, minlength=items))
def _tally(baskets: Flat, own: Ints, pivot: int, items: int) -> Ints:
    """How many of the pivot's baskets hold each item that ranks after it."""
    members, tally = baskets[1], np.zeros(items, np.int32)
    for i in range(len(own)):
        position, item = _end(baskets, own, i), -1
        while item != pivot:
            position -= np.uint64(1)
            item = members[position]
            tally[np.uint32(item)] += 1
    return tally


def _set_bits_at_once(baskets: Flat, own: Ints, pivot: int, items: Ints, scratch: Words, out: Words) -> None:
    contents, slots = _contents(baskets, own), np.full(len(scratch), len(items))
    slots[items] = np.arange(len(items))
    bits = np.zeros((len(items) + 1, 64 * len(out) // len(items)), bool)
    bits[slots[contents.members], contents.owners] = True
    out[:] = np.packbits(bits[:-1]).view(np.uint64)


@loop_for(_set_bits_at_once)
def _set_bits(baskets: Flat, own: Ints, pivot: int, items: Ints, scratch: Words, out: Words) -> None:
    """A row for each of the items, with a bit for each of the pivot's baskets."""
    members, width = baskets[1], len(out) // len(items)
    for word in range(width):
        for slot in range(len(items)):
            scratch[items[slot]] = 0
        for i in range(64 * word, min(64 * word + 64, len(own))):
            position, item, bit = _end(baskets, own, i), -1, np.uint64(1) << np.uint64(i & 63)
            while item != pivot:
                position -= np.uint64(1)
                item = members[position]
                scratch[np.uint32(item)] |= bit
        for slot in range(len(items)):
            out[slot * width + word] = scratch[items[slot]]


def _count_shared_at_once(
    words: Words, width: int, slots: Ints, sets: Flat, extras: Flat, rows: Ints, counts: Ints
) -> None:
    bits = words.reshape(-1, width)
    for row in rows.tolist():
        shared = np.bitwise_and.reduce(bits[slots[_row(sets, row)]]) & bits[slots[_row(extras, row)]]
        _row((extras[0], counts), row)[:] = np.bitwise_count(shared).sum(axis=1)


@loop_for(_count_shared_at_once)
def _count_shared(
    words: Words, width: int, slots: Ints, sets: Flat, extras: Flat, rows: Ints, counts: Ints
) -> None:
    """How many bits all the items of each set, which has at least two, share with each of its extras."""
    (offsets, members), (extra_offsets, extra_members) = sets, extras
    bits, shared = words.reshape(len(words) // width, width), np.empty(width, np.uint64)
    for row in rows:
        first, slot = slots[members[offsets[row]]], slots[members[offsets[row] + 1]]
        for word in range(width):
            shared[word] = bits[first, word] & bits[slot, word]
        for position in range(offsets[row] + 2, offsets[row + 1]):
            slot = slots[members[position]]
            for word in range(width):
                shared[word] &= bits[slot, word]
        for position in range(extra_offsets[row], extra_offsets[row + 1]):
            slot, total = slots[extra_members[position]], 0
            for word in range(width):
                total += popcount(shared[word] & bits[slot, word])
            counts[position] = total


def _transposed_at_once(sets: Flat, codes: Ints, width: int) -> Flat:
    members = codes[sets[1]]
    columns = IntSets.from_pairs(members[members >= 0], IntSets(*sets).owners[members >= 0], width)
    return columns.offsets, columns.members


@loop_for(_transposed_at_once)
def transposed(sets: Flat, codes: Ints, width: int) -> Flat:
    """For each code below `width`, the rows that hold a member with that code. The code -1 is left out."""
    offsets, members = sets
    ends = np.zeros(width + 2, np.uint64)
    for position in range(len(members)):
        ends[np.uint32(codes[np.uint32(members[position])] + 2)] += np.uint64(1)
    ends[1] = 0
    for code in range(width):
        ends[code + 2] += ends[code + 1]
    rows = np.empty(ends[-1], np.int32)
    for row in range(len(offsets) - 1):
        for position in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            after = np.uint32(codes[np.uint32(members[position])] + 1)
            if after:
                rows[ends[after]] = row
                ends[after] += np.uint64(1)
    return ends[:-1].view(np.int64), rows
