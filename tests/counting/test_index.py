import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc.counting import index, slicing
from pmml_assoc.counting.index import count
from pmml_assoc.int_sets import IntSets


def naive(baskets, sets):
    return [sum(set(wanted) <= basket for basket in baskets) for wanted in sets]


def counted(baskets, sets):
    counts = count(IntSets.of([sorted(basket) for basket in baskets]), IntSets.of(sets))
    assert counts.dtype == np.int64
    return counts.tolist()


def test_counting_equals_a_naive_count(both_ways):
    @given(st.lists(st.sets(st.integers(0, 7))), st.lists(st.lists(st.integers(-1, 9), max_size=6)))
    def check(baskets, sets):
        assert counted(baskets, sets) == naive(baskets, sets)

    check()


@pytest.mark.parametrize("n", [63, 64, 65, 700])
def test_across_words_blocks_and_slices(both_ways, monkeypatch, n):
    monkeypatch.setattr(index, "BLOCK", 300)
    monkeypatch.setattr(slicing, "MAX_SLICE", 2000)
    monkeypatch.setattr(index, "BASKETS_IN_CPU_CACHE", 100)
    random = np.random.default_rng(n)
    baskets = [set(np.flatnonzero(row).tolist()) for row in random.random((n, 30)) < np.linspace(0, 1, 30)]
    sets = [random.integers(30, size=size).tolist() for size in random.integers(6, size=300)]
    assert counted(baskets, sets) == naive(baskets, sets)


def test_long_sets_are_no_special_case(both_ways):
    everything = set(range(500))
    baskets = [everything, everything - {250}, everything, set()]
    assert counted(baskets, [list(everything), list(range(250)), list(range(501))]) == [2, 3, 0]
