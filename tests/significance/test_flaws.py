import numpy as np
import pytest

from pmml_assoc.int_sets import IntSets
from pmml_assoc.significance.flaws import Flaws, Significance
from pmml_assoc.significance.subsets import splits

# Each kind of basket, and how often it occurs.
KINDS = {(0, 1, 2): 5, (0, 1): 1, (0, 2): 3, (1, 2): 2, (0,): 2, (0, 3): 2, (1,): 1, (2,): 3, (3,): 6}
SCALES = [1, 10**8, 10**9, 10**10]


def counter(scale):
    """Counts sets in data that has each basket `scale` times as often."""

    def count(sets):
        counts = [sum(n for kind, n in KINDS.items() if set(row) <= set(kind)) for row in sets.tolist()]
        return scale * np.array(counts, np.int64)

    return count


@pytest.mark.parametrize("scale", SCALES)
def test_unproductive_rules_among_billions_of_transactions(scale):
    left = IntSets.of([[0], [0, 1], [0, 2], [1, 2], [0]])
    right = IntSets.of([[2], [2], [1], [0], [3]])
    flaws = Flaws.of_rules(left, right, counter(scale), 25 * scale, Significance(0.05, 4, False))
    # Each confidence beside the best simpler one:
    # 8/13 > 13/25, 5/6 > 7/9, 5/8 > 7/13, 5/7 > 6/9, 2/13 < 8/25.
    assert flaws.unproductive.tolist() == [False, False, False, False, True]


@pytest.mark.parametrize("scale", SCALES)
def test_the_weakest_split_among_billions_of_transactions(scale):
    weakest = splits(IntSets.of([[0, 1, 2]]), counter(scale), 25 * scale)
    # 13 * 7 is more than 9 * 8 and 6 * 13.
    assert (weakest.left.item(), weakest.right.item()) == (13 * scale, 7 * scale)
