from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from pmml_assoc import UsageError
from pmml_assoc.counting.index import count
from pmml_assoc.int_sets import IntSets
from pmml_assoc.significance import subsets as module
from pmml_assoc.significance.fisher import log_p
from pmml_assoc.significance.subsets import splits
from tests import oracle

ROWS = st.lists(st.sets(st.integers(0, 5)).map(sorted), min_size=1)


@given(ROWS, ROWS)
def test_itemset_leverage_is_the_least_over_all_splits(baskets, sets):
    weighed = splits(IntSets.of(sets), partial(count, IntSets.of(baskets)), len(baskets))
    assert weighed.measure("leverage").tolist() == [oracle.itemset_leverage(baskets, s) for s in sets]


def test_batches_change_nothing(monkeypatch):
    baskets = [[item for item in range(6) if number % (item + 2)] for number in range(50)]
    sets = [list(items) for size in (3, 0, 6, 1, 2) for items in combinations(range(6), size)]
    monkeypatch.setattr(module, "BATCH", 20)
    weighed = splits(IntSets.of(sets), partial(count, IntSets.of(baskets)), 50)
    assert weighed.measure("leverage").tolist() == [oracle.itemset_leverage(baskets, s) for s in sets]


@pytest.mark.parametrize("sets", [[range(21)], [range(20)] * 100])
def test_too_many_subsets_are_refused_before_any_counting(sets):
    with pytest.raises(UsageError, match="the limit is"):
        splits(IntSets.of(sets), pytest.fail, 10)


def test_fisher_equals_scipy_on_every_small_table(both_ways):
    tables = [
        (x, a, c) for a in range(13) for c in range(13) for x in range(max(0, a + c - 12), min(a, c) + 1)
    ]
    both, left, right = np.array(tables).T
    assert np.exp(log_p(both, left, right, 12)) == pytest.approx(hypergeom.sf(both - 1, 12, left, right))


def test_fisher_holds_where_p_underflows(both_ways):
    both, left, right = np.array([(3000, 5000, 6000), (25, 5000, 6000), (100, 5000, 900_000), (3, 3, 3)]).T
    expected = hypergeom.logsf(both - 1, 10**6, left, right)
    assert expected[0] < -10_000
    assert log_p(both, left, right, 10**6) == pytest.approx(expected, rel=1e-7, abs=1e-7)
