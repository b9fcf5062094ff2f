"""The inner loops of counting. Items are ranks, so a set's least member is its pivot.

The kernels that read every item of every basket or set have two forms: NumPy, which spares a small job the
wait for Numba, and a loop, which is faster once compiled.

Indices are cast to unsigned in the hottest loops, which spares Numba a test for a negative one.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..int_sets import Ints, IntSets
from ..runtime.jit import kernel, loop_for, popcount, prefetch

Flat = tuple[Any, Any]
"""The offsets and members of IntSets, as a tuple that Numba accepts."""
Words = NDArray[np.uint64]

AHEAD = 8
"""How many baskets ahead to prefetch. An item's baskets lie far apart in memory."""
SETS_AT_ONCE = 256
"""How many sets NumPy counts in one step, which bounds its memory."""
NO_PIVOT = -1
"""In place of a pivot, this has a kernel read whole baskets, and not only the items from the pivot on."""


class IndexArrays(NamedTuple):
    """The part of a BasketIndex that the kernels read."""

    baskets: Flat
    """Each basket's items, sorted."""
    holders: Flat
    """Each item's baskets, sorted."""


def as_flat(sets: IntSets) -> Flat:
    """The sets as arrays that are always of one type, since Numba compiles anew for each other type."""
    return np.require(sets.offsets, np.int64, ["C", "W"]), np.require(sets.members, np.int32, ["C", "W"])


def _count_sets_in_numpy(
    index: IndexArrays, sets: Flat, rows: Ints, pivots: Ints, counts: Ints, start: int, stop: int
) -> None:
    item_count = len(index.holders[0]) - 1
    slots, scratch = np.zeros(item_count, np.int64), np.empty(item_count, np.uint64)
    rows, pivots = rows[start:stop], pivots[start:stop]
    offsets, members = as_flat(_take(sets, rows))
    starts_of_runs = np.flatnonzero(np.diff(pivots, prepend=NO_PIVOT)).tolist()
    for first, end in pairwise([*starts_of_runs, len(rows)]):
        holders = row_of(index.holders, pivots[first])
        items = np.unique(members[offsets[first] : offsets[end]])
        slots[items] = np.arange(len(items))
        bits = np.empty((len(items), (len(holders) + 63) // 64), np.uint64)
        set_bits(index.baskets, holders, pivots[first], items, scratch, bits.ravel())
        for low, high in pairwise([*range(first, end, SETS_AT_ONCE), end]):
            their_bits = bits[slots.take(members[offsets[low] : offsets[high]])]
            shared = np.bitwise_and.reduceat(their_bits, offsets[low:high] - offsets[low])
            counts[rows[low:high]] = np.bitwise_count(shared).sum(axis=1)


@loop_for(_count_sets_in_numpy)
def count_sets(
    index: IndexArrays, sets: Flat, rows: Ints, pivots: Ints, counts: Ints, start: int, stop: int
) -> None:
    """Count each of the sets `rows[start:stop]`, which are grouped by pivot."""
    item_count = len(index.holders[0]) - 1
    slots = np.zeros(item_count, np.uint32)  # where each item's row of bits is
    asked = np.zeros(item_count, np.int32)
    scratch = np.empty(item_count, np.uint64)
    while start < stop:
        pivot, end = pivots[start], end_of_run(pivots, start, stop)
        holders = row_of(index.holders, pivot)
        items = _distinct_items(sets, rows[start:end], slots, asked)
        width = (len(holders) + 63) // 64
        words = np.empty(len(items) * width, np.uint64)
        set_bits(index.baskets, holders, pivot, items, scratch, words)
        _count_shared_bits(words.reshape(len(items), width), slots, sets, rows[start:end], counts)
        start = end


@kernel
def end_of_run(values: Ints, start: int, stop: int) -> int:
    """Where the values that equal the one at `start` end."""
    end = start
    while end < stop and values[end] == values[start]:
        end += 1
    return end


@kernel
def count_pairs(index: IndexArrays, pivots: Ints, room: Ints, min_count: int, start: int, stop: int) -> Ints:
    """The pairs of a pivot and a later item that share `min_count` baskets: at most `room` for each pivot.

    The result has three rows: the pivot, the later item and their count.
    """
    item_count = len(index.holders[0]) - 1
    found, used = np.empty((3, room[start:stop].sum() + 1), np.int32), 0
    for pivot in pivots[start:stop]:
        holders = row_of(index.holders, pivot)
        end = frequent_later_items(index.baskets, holders, pivot, item_count, min_count, found, used)
        found[0, used:end], used = pivot, end
    return found[:, :used]


@kernel
def row_of(sets: Flat, row: Any) -> Any:
    offsets, members = sets
    return members[offsets[row] : offsets[row + 1]]


def _take(sets: Flat, rows: Ints) -> IntSets:
    """Like `IntSets.take`, without working out the size of every other row."""
    offsets, members = sets
    starts = offsets[rows]
    sizes = offsets[rows + 1] - starts
    new_offsets = np.zeros(len(rows) + 1, np.int64)
    sizes.cumsum(out=new_offsets[1:])
    positions = (starts - new_offsets[:-1]).repeat(sizes) + np.arange(new_offsets[-1])
    return IntSets(new_offsets, members.take(positions))


@kernel
def _distinct_items(sets: Flat, rows: Ints, slots: Ints, asked: Ints) -> Ints:
    """The items of these rows, each once. `slots` then says where each of them is.

    An item has been seen if its slot in `asked` holds it, so neither array needs clearing first.
    """
    (offsets, members), used = sets, 0
    for row in rows:
        for position in range(offsets[row], offsets[row + 1]):
            item = members[position]
            if slots[item] >= used or asked[slots[item]] != item:
                slots[item], asked[used] = used, item
                used += 1
    return asked[:used]


@kernel
def _basket_end(baskets: Flat, holders: Ints, i: int) -> Any:
    """Where the `i`-th of these baskets ends. It is read from there back to the pivot."""
    offsets, members = baskets
    # No branch here: with one, Numba would count references to the arrays on every call.
    prefetch(offsets, holders[np.uint32(min(i + 2 * AHEAD, len(holders) - 1))] + 1)
    prefetch(members, offsets[np.uint32(holders[np.uint32(min(i + AHEAD, len(holders) - 1))] + 1)] - 1)
    return np.uint64(offsets[np.uint32(holders[i] + 1)])


def _frequent_later_items_in_numpy(
    baskets: Flat, holders: Ints, pivot: int, item_count: int, min_count: int, found: Ints, used: int
) -> int:
    counts = np.bincount(_take(baskets, holders).members, minlength=item_count)
    items = pivot + 1 + np.flatnonzero(counts[pivot + 1 :] >= min_count)
    found[1:, used : used + len(items)] = items, counts[items]
    return used + len(items)


@loop_for(_frequent_later_items_in_numpy)
def frequent_later_items(
    baskets: Flat, holders: Ints, pivot: int, item_count: int, min_count: int, found: Ints, used: int
) -> int:
    """Write the later items that `min_count` of the pivot's baskets hold, and their counts, to `found`.

    They go in the columns from `used` on. Returns how many are used then, and needs one more to spare.
    """
    (offsets, members), counts = baskets, np.zeros(item_count + 7, np.int32)
    one = np.uint64(1)
    for i in range(len(holders)):
        position, item = _basket_end(baskets, holders, i), -1
        earliest = members[offsets[holders[i]]] if pivot == NO_PIVOT else pivot
        while item != earliest:
            position -= one
            item = members[position]
            counts[np.uint32(item)] += 1
    # Most pairs are rare. So they are all compared in one fast loop, and then passed over eight at a time.
    later = counts[pivot + 1 :]
    is_frequent = np.empty(len(later) // 8 * 8, np.uint8)
    for i in range(len(is_frequent)):
        is_frequent[i] = later[i] >= min_count
    for group, any_frequent in enumerate(is_frequent.view(np.uint64)):
        if any_frequent:
            for i in range(np.uint64(8 * group), np.uint64(8 * group + 8)):
                found[1, used], found[2, used] = pivot + 1 + np.int64(i), later[i]
                used += is_frequent[i]
    return used


def _set_bits_in_numpy(
    baskets: Flat, holders: Ints, pivot: int, items: Ints, scratch: Words, out: Words
) -> None:
    contents = _take(baskets, holders)
    slots = np.full(len(scratch), len(items))  # the items that are not wanted share one spare row
    slots[items] = np.arange(len(items))
    bits = np.zeros((len(items) + 1, 64 * len(out) // len(items)), bool)
    bits[slots.take(contents.members), contents.owners] = True
    out[:] = np.packbits(bits[:-1], bitorder="little").view("<u8")


@loop_for(_set_bits_in_numpy)
def set_bits(baskets: Flat, holders: Ints, pivot: int, items: Ints, scratch: Words, out: Words) -> None:
    """Write a row for each of the items, with a bit for each of the pivot's baskets that holds it."""
    (offsets, members), width = baskets, len(out) // len(items)
    one = np.uint64(1)
    for word in range(width):
        for slot in range(len(items)):
            scratch[items[slot]] = 0
        for i in range(64 * word, min(64 * word + 64, len(holders))):
            bit = one << np.uint64(i & 63)
            position, item = _basket_end(baskets, holders, i), -1
            earliest = members[offsets[holders[i]]] if pivot == NO_PIVOT else pivot
            while item != earliest:
                position -= one
                item = members[position]
                scratch[np.uint32(item)] |= bit
        for slot in range(len(items)):
            out[slot * width + word] = scratch[items[slot]]


@kernel
def _count_shared_bits(bits: Words, slots: Ints, sets: Flat, rows: Ints, counts: Ints) -> None:
    """How many bits all the items of each set share. A set has at least two."""
    (offsets, members), width = sets, bits.shape[1]
    shared = np.empty(width, np.uint64)
    for row in rows:
        first, second = slots[members[offsets[row]]], slots[members[offsets[row] + 1]]
        for word in range(width):
            shared[word] = bits[first, word] & bits[second, word]
        for position in range(offsets[row] + 2, offsets[row + 1]):
            slot = slots[members[position]]
            for word in range(width):
                shared[word] &= bits[slot, word]
        total = 0
        for word in range(width):
            total += popcount(shared[word])
        counts[row] = total


def _transpose_in_numpy(sets: Flat, codes: Ints, width: int) -> Flat:
    members = codes[sets[1]]
    kept = members >= 0
    columns = IntSets.from_pairs(members[kept], IntSets(*sets).owners[kept], width)
    return columns.offsets, columns.members


@loop_for(_transpose_in_numpy)
def transpose(sets: Flat, codes: Ints, width: int) -> Flat:
    """For each code below `width`, the rows that hold a member with that code. The code -1 is left out."""
    offsets, members = sets
    # A counting sort. `ends[code + 1]` is where the code's next row goes, and so at last where its rows end.
    ends = np.zeros(width + 2, np.uint64)
    for position in range(len(members)):
        ends[np.uint32(codes[np.uint32(members[position])] + 2)] += np.uint64(1)
    ends[1] = 0  # the members that are left out
    for code in range(width):
        ends[code + 2] += ends[code + 1]
    rows = np.empty(ends[-1], np.int32)
    for row in range(len(offsets) - 1):
        for position in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            slot = np.uint32(codes[np.uint32(members[position])] + 1)
            if slot:
                rows[ends[slot]] = row
                ends[slot] += np.uint64(1)
    return ends[:-1].view(np.int64), rows
