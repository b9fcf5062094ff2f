"""The laws of `==`, among copies of a model that differ in how they were made, written and read."""

import pickle
from copy import deepcopy
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, seed, settings

from pmml_assoc import AssociationModel, AssociationRule, Item, read, to_bytes
from pmml_assoc.model import portable_outputs
from tests import strategies
from tests.support import FIXTURES

RULE_IDS = portable_outputs(features=["entityId"])
SHOP = (FIXTURES / "shop.pmml").read_text()


def round_trip(model, version):
    return read(to_bytes(model, version=version))


def relatives(model):
    """Models that are close to this one. Some equal it and some do not."""
    for outputs in (model.outputs, RULE_IDS, RULE_IDS[:2]):
        variant = replace(model, outputs=outputs)
        in_4_1 = round_trip(variant, "4.1")
        yield from (variant, in_4_1, round_trip(variant, "4.4"), round_trip(in_4_1, "4.3"))
    yield pickle.loads(pickle.dumps(model))
    yield replace(model, items=model.items[::-1], itemsets=model.itemsets[::-1])
    yield replace(model, rules=model.rules[::-1])


@seed(1)
@settings(max_examples=10, deadline=None)
@given(strategies.models())
def test_equality_is_an_equivalence_that_the_hash_respects(model):
    family = list(relatives(model))
    equals = [{n for n, other in enumerate(family) if one == other} for one in family]
    assert len(set(map(frozenset, equals))) > 1
    for n, one in enumerate(family):
        assert n in equals[n]
        for other in equals[n]:
            assert equals[other] == equals[n]  # so it is symmetric and transitive
            assert hash(family[other]) == hash(one)


@seed(2)
@settings(max_examples=15, deadline=None)
@given(strategies.models())
def test_a_model_survives_any_two_versions_that_hold_all_of_it(model):
    oldest = "4.1" if model.group_field else "4.3"  # which is the first in which items have fields
    for first, second in product([oldest, "4.4"], repeat=2):
        assert round_trip(round_trip(model, first), second) == model


def test_the_default_output_equals_its_rule_ids_alone_and_nothing_else():
    model = AssociationModel([AssociationRule(["a"], ["b"])])
    assert replace(model, outputs=RULE_IDS) == model
    for outputs in (RULE_IDS[:2], portable_outputs(2), portable_outputs(features=["entityId", "consequent"])):
        assert replace(model, outputs=outputs) != model


def equal_copies(items):
    return [deepcopy(items), list(items), iter(items), [replace(item, id=None) for item in items]]


@seed(3)
@settings(max_examples=40, deadline=None)
@given(strategies.models())
def test_replace_treats_an_equal_copy_like_the_original(model):
    renamed = replace(model.items[0], mapped_value="another name")
    for change in ({}, {"rules": [AssociationRule([renamed], ["new"])]}):
        expected = replace(model, **change)
        assert (renamed in expected.items) == bool(change)
        for items in equal_copies(model.items):
            assert replace(model, items=items, **change) == expected
        assert replace(model, itemsets=deepcopy(model.itemsets), **change) == expected


@pytest.mark.parametrize(
    "twice",
    [
        '<Item id="again" value="tea"/>',
        '<Itemset id="x"><ItemRef itemRef="1"/></Itemset><Itemset id="y"><ItemRef itemRef="1"/></Itemset>',
    ],
)
def test_equal_copies_keep_what_a_file_defines_twice(twice):
    model = read(SHOP.replace("<Itemset ", twice + "<Itemset ", 1).encode())
    assert model != read(SHOP.encode())
    for items in equal_copies(model.items):
        assert replace(model, items=items) == model
    for itemsets in (deepcopy(model.itemsets), list(model.itemsets)):
        assert replace(model, itemsets=itemsets) == model


def test_equal_items_still_bring_their_own_ids():
    model = AssociationModel([AssociationRule(["a"], ["b"])])
    renumbered = replace(model, items=[Item("a", id="x"), Item("b", id="y")])
    assert [item.id for item in renumbered.items] == ["x", "y"]
