"""Each kernel that has two forms gives the same, correct, answer in both."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc.counting import kernels
from pmml_assoc.counting.index import count
from pmml_assoc.counting.kernels import frequent_later_items, set_bits, transpose
from pmml_assoc.int_sets import IntSets
from pmml_assoc.runtime.jit import force, sized


@given(st.lists(st.sets(st.integers(0, 9)).map(list)), st.permutations(range(10)), st.integers(0, 10))
def test_the_two_forms_of_transpose_are_equal(rows, order, width):
    sets = IntSets.of(rows)
    codes = np.array([code if code < width else -1 for code in order], np.int32)
    expected = [
        [number for number, row in enumerate(rows) if order.index(code) in row] for code in range(width)
    ]
    for compiled in (False, True):
        with force(compiled):
            offsets, members = sized(transpose, 1)((sets.offsets, sets.members), codes, width)
        assert IntSets(offsets, members).tolist() == expected
        assert (offsets.dtype, members.dtype) == (np.int64, np.int32)


# Repeated, so that a pivot's baskets fill several words.
BASKETS = st.builds(
    lambda kinds, times: kinds * times,
    st.lists(st.sets(st.integers(0, 7)).map(sorted), max_size=8),
    st.integers(1, 40),
)


def kernel_arguments(baskets, pivot):
    sets = IntSets.of(baskets)
    holders = np.array([number for number, basket in enumerate(baskets) if pivot in basket], np.int32)
    return (sets.offsets, sets.members), holders, pivot


@given(BASKETS, st.integers(0, 7), st.integers(1, 40))
def test_the_two_forms_of_counting_later_items_are_equal(baskets, pivot, least):
    counts = {item: sum(pivot in b and item in b for b in baskets) for item in range(pivot + 1, 8)}
    expected = [[item, count] for item, count in counts.items() if count >= least]
    for compiled in (False, True):
        found = np.zeros((3, 10), np.int32)
        with force(compiled):
            used = sized(frequent_later_items, 1)(*kernel_arguments(baskets, pivot), 8, least, found, 2)
        assert found[1:, 2:used].T.tolist() == expected


@given(BASKETS, st.lists(st.integers(0, 7), min_size=1, unique=True))
def test_the_two_forms_of_setting_bits_are_equal(baskets, items):
    pivot = min(items)
    holding = [basket for basket in baskets if pivot in basket]
    expected = [
        sum(1 << bit for bit, basket in enumerate(holding[start : start + 64]) if item in basket)
        for item in items
        for start in range(0, len(holding), 64)
    ]
    for compiled in (False, True):
        scratch, words = np.full(8, 123, np.uint64), np.full(len(expected), 456, np.uint64)
        with force(compiled):
            sized(set_bits, 1)(*kernel_arguments(baskets, pivot), np.array(items, np.int32), scratch, words)
        assert words.tolist() == expected


@given(BASKETS, st.lists(st.lists(st.integers(0, 7), min_size=2, max_size=5), max_size=20))
def test_the_two_forms_of_counting_sets_are_equal(baskets, sets):
    expected = [sum(set(items) <= set(basket) for basket in baskets) for items in sets]
    for compiled in (False, True):
        with force(compiled), pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernels, "SETS_AT_ONCE", 3)
            assert count(IntSets.of(baskets), IntSets.of(sets)).tolist() == expected
