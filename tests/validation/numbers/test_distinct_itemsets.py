import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc import AssociationModel, AssociationRule, ItemSet, validate
from pmml_assoc.validation.numbers.distinct_itemsets import DistinctItemsets
from tests.validation.printing import bare, problems

sides = st.frozensets(st.sampled_from("abcde"))


@given(st.lists(st.tuples(sides, sides), min_size=1, max_size=10))
def test_two_mentions_share_a_number_exactly_when_their_items_are_equal(pairs):
    model = AssociationModel(
        [AssociationRule(ItemSet(left), ItemSet(right), 0.5, 0.5) for left, right in pairs]
    )
    distinct = DistinctItemsets.of(model)
    sets = [frozenset(model.items[item].value for item in members) for members in distinct.sets.tolist()]
    assert len(set(sets)) == len(sets)
    assert [sets[number] for number in distinct.of_antecedent] == [left for left, _ in pairs]
    assert [sets[number] for number in distinct.of_consequent] == [right for _, right in pairs]
    assert [sets[number] for number in distinct.of_rule] == [left | right for left, right in pairs]


def test_no_random_number_decides_whether_sets_are_equal(monkeypatch):
    class Zeros:
        def integers(self, low, high, size):
            return np.zeros(size, np.int64)

    monkeypatch.setattr(np.random, "default_rng", lambda seed: Zeros())
    assert problems(validate(bare([], {"ab": 0.2, "cd": 0.3}))) == set()
