import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc import AssociationModel, ItemSet, validate
from pmml_assoc.validation.numbers import subset_pairs
from pmml_assoc.validation.numbers.distinct_itemsets import DistinctItemsets
from tests.validation.printing import SOUND, bare, printed, problems, true_numbers

lists_of_sets = st.lists(st.frozensets(st.sampled_from("abcdef")), min_size=1, max_size=12)
HASHES = {
    "random": subset_pairs.item_hashes,
    "all sets collide": lambda count: np.zeros(count, np.int64),
    "sets of one size collide": lambda count: np.ones(count, np.int64),
    "sets of one sum collide": np.arange,
}


def all_inclusions(sets):
    """The distinct sets, and the pairs of superset and subset that are found among them."""
    distinct = DistinctItemsets.of(AssociationModel([], itemsets=[ItemSet(items) for items in sets]))
    members = list(map(frozenset, distinct.sets.tolist()))
    found = subset_pairs.inclusions(distinct, lambda supersets, _: np.ones(len(supersets), bool))
    pairs = (pair for supersets, subsets in found for pair in zip(supersets, subsets, strict=True))
    return members, {(members[superset], members[subset]) for superset, subset in pairs}


@given(lists_of_sets)
def test_a_small_model_has_every_set_compared_with_every_subset(sets):
    members, pairs = all_inclusions(sets)
    assert pairs == {(a, b) for a in members for b in members if b and b <= a}


@pytest.mark.parametrize("hashes", HASHES)
@given(lists_of_sets)
def test_colliding_hashes_neither_invent_nor_hide_a_subset(hashes, sets):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subset_pairs, "MAX_PAIRS", -1)
        patch.setattr(subset_pairs, "item_hashes", HASHES[hashes])
        members, pairs = all_inclusions(sets)
    proper = {(a, b) for a in members for b in members if b < a}
    assert all(b <= a for a, b in pairs)
    assert pairs >= {(a, b) for a, b in proper if len(b) in (1, len(a) - 1)}


@pytest.mark.parametrize("hashes", HASHES)
def test_colliding_hashes_change_no_verdict(hashes, monkeypatch):
    monkeypatch.setattr(subset_pairs, "MAX_PAIRS", 0)
    monkeypatch.setattr(subset_pairs, "item_hashes", HASHES[hashes])
    assert validate(SOUND, strict=True).ok
    (finding,) = validate(bare([], {"ab": 0.2, "abc": 0.3, "de": 0.1})).only("error", "warning")
    assert finding.code == "superset-more-frequent" and "its subset {a, b}" in finding.message


@pytest.mark.parametrize(
    "supports", [{"b": 0.2, "abc": 0.3}, {"ab": 0.2, "abc": 0.3}, {"bc": 0.2, "abc": 0.3, "a": 0.4}]
)
def test_a_large_model_has_its_sets_compared_with_their_nearest_subsets(supports, monkeypatch):
    monkeypatch.setattr(subset_pairs, "MAX_PAIRS", 0)
    assert problems(validate(bare([], supports))) == {"superset-more-frequent"}
    assert validate(printed(*true_numbers()), strict=True).ok


def test_long_itemsets_are_compared_without_listing_their_subsets():
    items = "".join(map(chr, range(0x4E00, 0x4E00 + 2000)))
    assert problems(validate(bare([], {items: 0.3, items[1:]: 0.2}))) == {"superset-more-frequent"}
