from dataclasses import replace

import pytest

from pmml_assoc import AssociationModel, AssociationRule, ItemSet, UsageError, mine, read
from tests.support import FIXTURES

SHOP = read(FIXTURES / "shop.pmml")


@pytest.mark.parametrize("count", [1, 3, 4, 5.0])
def test_a_whole_min_support_is_a_count_as_in_mine(count):
    every_rule = mine(FIXTURES / "sales.csv", min_support=1)
    expected = set(mine(FIXTURES / "sales.csv", min_support=count).rules)
    assert expected
    assert set(every_rule.select(min_support=count).rules) == expected


def test_a_rounded_support_still_meets_its_count():
    model = AssociationModel([AssociationRule(["a"], ["b"], 0.333, 1)], number_of_transactions=3)
    assert [len(model.select(min_support=least).rules) for least in (1, 2, 1.0)] == [1, 0, 0]


@pytest.mark.parametrize(
    ("minimum", "words"),
    [
        ({"min_support": 2500}, "is 2,500 transactions, but the model has"),
        ({"min_support": 2.5}, "share from 0 to 1, or a whole number"),
        ({"min_support": float("nan")}, "must be a number"),
        ({"min_confidence": 60}, "from 0 to 1"),
        ({"max_length": "2"}, "whole number"),
        ({"exclude": "Tea"}, "no item 'Tea'"),
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(minimum, words):
    with pytest.raises(UsageError, match=words):
        SHOP.select(**minimum)


def test_a_count_needs_the_number_of_transactions():
    with pytest.raises(UsageError, match="does not say"):
        replace(SHOP, number_of_transactions=None).select(min_support=2)


def test_exclude_drops_rules_with_any_of_the_items_on_either_side():
    expected = [rule for rule in SHOP.rules if (rule.antecedent | rule.consequent).isdisjoint({"jam", "tea"})]
    assert 0 < len(expected) < len(SHOP.rules)
    assert SHOP.select(exclude=["jam", "tea"]).rules == expected


def test_replace_drops_itemsets_from_a_model_without_rules():
    model = AssociationModel(itemsets=[ItemSet([name], 0.5) for name in "abc"])
    for fewer in (model.itemsets[1:], list(model.itemsets)[1:], []):
        assert replace(model, itemsets=fewer).itemsets == fewer
