"""A rule keeps its id wherever it goes, so that an id in a log stays true."""

from dataclasses import replace

import pytest

from pmml_assoc import AssociationModel, AssociationRule, Recommender, read, to_bytes
from tests.support import FIXTURES


@pytest.fixture
def model():
    rules = [
        AssociationRule(["a"], [item], 0.25, confidence)
        for item, confidence in zip("bcd", (1, 0.5, 0.75), strict=True)
    ]
    return AssociationModel(rules, number_of_transactions=4)


def ids(model):
    return {str(rule.consequent): rule.id for rule in read(to_bytes(model)).rules}


def test_selected_and_recommended_rules_are_in_their_model(model):
    selected = model.select(min_confidence=0.7)
    assert all(rule in model.rules for rule in [*selected.rules, *Recommender(model).recommend(["a"])])
    assert set(model.rules) - set(selected.rules) == {model.rules[1]}


def test_a_rule_ranked_by_a_derived_measure_is_matched_by_id():
    shop = read(FIXTURES / "shop.pmml")
    without_lift = replace(shop, rules=[replace(rule, lift=None) for rule in shop.rules])
    (best,) = Recommender(without_lift, 1, rank_by="lift").recommend(["butter"])
    (own,) = (rule for rule in shop.rules if rule.id == best.id)
    assert best.lift == pytest.approx(own.lift)
    assert replace(best, lift=None) in without_lift.rules


@pytest.mark.parametrize(
    "drop_the_first",
    [
        lambda rules: rules[1:],
        lambda rules: rules[:0:-1],
        lambda rules: [rules[1], rules[-1]],
        lambda rules: [rule for rule in rules if rule.confidence < 1],
        lambda rules: set(rules) - {rules[0]},
    ],
)
def test_dropping_a_rule_does_not_renumber_the_rest(model, drop_the_first):
    assert ids(replace(model, rules=drop_the_first(model.rules))) == {"{c}": "2", "{d}": "3"}


def test_the_rules_of_a_second_model_get_free_numbers(model):
    shop = read(FIXTURES / "shop.pmml")
    both = replace(model, rules=model.rules[1:] + shop.rules)
    assert [rule.id for rule in both.rules[:2]] == ["2", "3"]
    assert len({rule.id for rule in read(to_bytes(both)).rules}) == 14


def test_ids_still_tell_models_and_their_lists_of_rules_apart(model):
    renamed = replace(model, rules=[replace(rule, id=f"r{rule.id}") for rule in model.rules])
    assert renamed != model
    assert renamed.rules != model.rules
