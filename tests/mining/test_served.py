import random

import pytest

from pmml_assoc import mine
from pmml_assoc.mining import served


def random_baskets(count):
    pick = random.Random(1)
    return [set(pick.sample("abcdefghij", pick.randrange(6))) for _ in range(count)]


def share_by_definition(model, baskets):
    sides = [(set(map(str, rule.antecedent)), set(map(str, rule.consequent))) for rule in model.rules]
    return sum(any(left <= b and not right <= b for left, right in sides) for b in baskets) / len(baskets)


@pytest.mark.parametrize(
    "settings",
    [{}, {"max_consequent": 2, "min_length": 3}, {"min_confidence": 0.27, "empty_antecedent": True}],
    ids=str,
)
def test_the_share_served_is_exact_for_few_baskets(monkeypatch, settings):
    monkeypatch.setattr(served, "FIRST_RULES", 2)
    monkeypatch.setattr(served, "WORDS_AT_ONCE", 20)
    baskets = random_baskets(300)
    model = mine(baskets, **{"min_confidence": 0.4} | settings)
    (note,) = model.changes
    assert note.details == {"served": share_by_definition(model, baskets), "served_among": 300}
    assert note.message.endswith("of the transactions") and "evaluate" in note.hint


def test_many_baskets_are_sampled_and_the_note_says_so():
    baskets = random_baskets(6000)
    model = mine(baskets, min_confidence=0.31, max_length=2)
    (note,) = model.changes
    assert note.details["served"] == pytest.approx(share_by_definition(model, baskets), abs=0.03)
    assert note.message.endswith("of a random sample of 1,000 transactions")
    assert "served" not in mine(baskets, min_confidence=0.31, explain=False).changes[0].details
