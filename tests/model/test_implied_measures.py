from dataclasses import replace

import numpy as np
import pytest

from pmml_assoc import AssociationModel, AssociationRule, ItemSet, read
from pmml_assoc.model.implied_measures import implied_measure
from tests.support import FIXTURES

SHOP = read(FIXTURES / "shop.pmml")


def keeping(*measures, itemset_supports=False):
    def side(itemset):
        return itemset if itemset_supports else ItemSet(itemset.items)

    rules = [
        AssociationRule(
            side(rule.antecedent), side(rule.consequent), **{name: getattr(rule, name) for name in measures}
        )
        for rule in SHOP.rules
    ]
    return AssociationModel(rules, number_of_transactions=20)


@pytest.mark.parametrize("measure", ["lift", "leverage", "affinity"])
@pytest.mark.parametrize(
    "model",
    [
        *(keeping("support", "confidence", third) for third in ("lift", "leverage", "affinity")),
        keeping("confidence", itemset_supports=True),
    ],
)
def test_any_three_numbers_give_the_rest_exactly(model, measure):
    assert implied_measure(model, measure).tolist() == SHOP.rules.numbers(measure).tolist()


def test_two_do_where_another_rule_gives_the_support_of_the_consequent():
    antecedents = {rule.antecedent for rule in SHOP.rules}
    unions = {ItemSet([*rule.antecedent, *rule.consequent]) for rule in SHOP.rules}
    expected = [rule.lift if rule.consequent in antecedents | unions else np.nan for rule in SHOP.rules]
    assert 0 < np.isnan(expected).sum() < len(expected)
    np.testing.assert_array_equal(implied_measure(keeping("support", "confidence"), "lift"), expected)


def test_placeholder_zeros_imply_nothing():
    model = keeping("confidence")
    zeros = replace(model, rules=[replace(rule, support=0, lift=0) for rule in model.rules])
    assert np.isnan(implied_measure(zeros, "leverage")).all()
