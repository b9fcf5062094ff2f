import json
import operator
from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc import AssociationRule, Item, ItemSet, ModelError
from tests import strategies

names = st.frozensets(st.sampled_from("abcd"))


@given(names, names)
def test_an_itemset_operates_as_a_set_does(one, other):
    for left, right in [(ItemSet(one), ItemSet(other)), (ItemSet(one), other), (set(one), ItemSet(other))]:
        for operation in (operator.or_, operator.and_, operator.sub, operator.xor):
            assert operation(left, right) == ItemSet(operation(one, other))
        for comparison in (operator.le, operator.lt, operator.ge, operator.gt):
            assert comparison(left, right) == comparison(one, other)
    assert ItemSet(one).isdisjoint(other) == one.isdisjoint(other)


def test_an_operation_keeps_the_items_but_not_the_support():
    urban = Item("urban", field="Area", category="urban", weight=2)
    left = ItemSet([urban, "tea"], 0.5, id="7") - {"tea"}
    assert (left.items, left.support, left.id) == ((urban,), None, None)
    assert {"urban"} <= left


def test_a_string_is_no_set_of_letters():
    with pytest.raises(TypeError, match="ItemSet or a set"):
        ItemSet(["tea"]) | "milk"


def test_items_sort_by_value_and_then_field():
    items = [Item("a"), Item("a", field="x", category="a"), Item("a", field="y", category="a"), Item("b")]
    assert sorted([items[n] for n in (3, 2, 0, 1)]) == items


@given(strategies.models())
def test_asdict_gives_the_arguments_of_an_equal_part(model):
    for part in (*model.rules, *model.itemsets, *model.items, model.header):
        again = type(part)(**json.loads(json.dumps(asdict(part))))
        assert again == part
        assert asdict(again) == asdict(part)


@pytest.mark.parametrize(
    "build",
    [
        lambda: AssociationRule({"tea": 1}, ["milk"]),
        lambda: ItemSet(asdict(ItemSet(["tea"]))),
        lambda: ItemSet([{"name": "tea"}]),
    ],
)
def test_no_other_dict_passes_for_items(build):
    with pytest.raises(ModelError, match="dict"):
        build()


def test_a_rule_is_the_same_whatever_its_id():
    rule = AssociationRule(["a"], ["b"], 0.5, 1)
    assert len({rule, replace(rule, id="7")}) == 1
    assert rule != replace(rule, lift=2)
