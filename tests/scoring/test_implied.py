from dataclasses import replace

import numpy as np
import pytest

from pmml_assoc import AssociationModel, AssociationRule, ItemSet, read
from pmml_assoc.scoring.implied import implied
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
    assert implied(model, measure).tolist() == SHOP.rules.numbers(measure).tolist()


def test_two_do_not():
    assert np.isnan(implied(keeping("support", "confidence"), "lift")).all()


def test_placeholder_zeros_imply_nothing():
    model = keeping("confidence")
    zeros = replace(model, rules=[replace(rule, support=0, lift=0) for rule in model.rules])
    assert np.isnan(implied(zeros, "leverage")).all()
