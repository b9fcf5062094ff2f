"""What a service asks of a recommender."""

import pickle
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    ItemRecommender,
    ItemSet,
    ModelError,
    OutputEvaluator,
    Recommender,
    UsageError,
    mine,
    read,
    to_bytes,
    with_outputs,
    with_verification,
)
from tests.oracle import long_baskets, values
from tests.samples import ALGORITHMS, expected_ids, ids, some_baskets, tied_model
from tests.support import FIXTURES, ROOT

SHOP, SALES = FIXTURES / "shop.pmml", FIXTURES / "sales.csv"


def requests(model):
    """Baskets, each with keywords for `recommend` and the items that those allow."""
    pick, names = random.Random(0), [item.value for item in model.items]
    for basket in some_baskets(3, 40):
        exclude = pick.choice([None, [], {"soap", *pick.sample(names, 2)}])
        only = pick.choice([None, None, [], pick.sample(names, len(names) - 2)])
        allowed = set(names if only is None else only) - set(exclude or ())
        yield basket, {"top": pick.choice([0, 1, 4]), "exclude": exclude, "only": only}, allowed


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_rules_are_filled_from_what_is_left(both_ways, algorithm):
    model = tied_model(2)
    rules, recommender = list(model.rules), Recommender(model, top=2, algorithm=algorithm)
    for basket, keywords, allowed in requests(model):
        fired = expected_ids(rules, basket, algorithm)
        left = [id for id in fired if set(values(rules[int(id) - 1].consequent)) <= allowed]
        assert ids(recommender.recommend(basket, **keywords)) == left[: keywords["top"] or None]


def test_items_are_filled_from_what_is_left(both_ways):
    model = tied_model(2)
    recommender, everything = ItemRecommender(model, top=2), ItemRecommender(model)
    for basket, keywords, allowed in requests(model):
        left = [each for each in everything.recommend(basket) if each.item.value in allowed]
        assert recommender.recommend(basket, **keywords) == left[: keywords["top"] or None]


@pytest.mark.parametrize("wrong", [{"exclude": "bread"}, {"only": 5}, {"top": -1}])
def test_requests_that_make_no_sense(wrong):
    with pytest.raises(UsageError):
        ItemRecommender(SHOP).recommend(["jam"], **wrong)


def test_popular_items_fill_the_list_and_are_marked(both_ways):
    sales = long_baskets(SALES)
    shares = {item.value: sum(item.value in sale for sale in sales) / len(sales) for item in read(SHOP).items}
    plain, recommender = ItemRecommender(SHOP), ItemRecommender(SHOP, top=4, fallback=True)
    baskets = [["jam"], ["soap"], ["bread", "milk"]]
    for basket in baskets:
        found, by_rule = recommender.recommend(basket), plain.recommend(basket)
        assert found[: len(by_rule)] == by_rule
        assert [each.is_fallback for each in found] == [place >= len(by_rule) for place in range(4)]
        left = shares.keys() - {*basket, *(each.name for each in by_rule)}
        filled = [(shares[each.name], each.rule.confidence) for each in found[len(by_rule) :]]
        best = sorted((shares[name] for name in left), reverse=True)[: len(filled)]
        assert filled == [(share, pytest.approx(share)) for share in best]
        assert {each.name for each in found[len(by_rule) :]} <= left
    expected = [(each.name, each.is_fallback) for basket in baskets for each in recommender.recommend(basket)]
    assert recommender.recommend_all(baskets).select("name", "is_fallback").rows() == expected
    assert [each.name for each in recommender.recommend([], only=["tea", "jam"], exclude=["jam"])] == ["tea"]


def test_no_popularity_is_made_up():
    with pytest.raises(ModelError, match="popular"):
        ItemRecommender(AssociationModel([AssociationRule(["a", "b"], ["c"], 0.5, 1)]), fallback=True)


def test_a_batch_says_how_many_got_nothing():
    notes = []
    Recommender(SHOP).recommend_all([["jam"], ["soap"], [], ["butter"]], tell=notes.extend)
    assert "2 of 4 transactions got nothing" in [note.message for note in notes]


def test_a_rule_comes_back_with_all_that_the_model_has_on_it():
    note = '<Extension name="a" value="b"/>'
    sides = ItemSet(["a"], 0.5, id="left", extensions=note), ItemSet(["b"], id="right")
    model = AssociationModel([AssociationRule(*sides, 0.25, 0.5, leverage=0.1, id="r", extensions=note)])
    (rule,) = pickle.loads(pickle.dumps(Recommender(model))).recommend(["a"])
    assert (repr(rule), rule.extensions) == (repr(model.rules[0]), model.rules[0].extensions)
    assert (rule.antecedent.id, rule.antecedent.extensions) == ("left", model.rules[0].antecedent.extensions)


def test_a_pickle_does_not_grow_with_use():
    recommender = ItemRecommender(mine(SALES))
    size = len(pickle.dumps(recommender))
    assert len(recommender.recommend_all(SALES)) and recommender.recommend(["jam"])
    assert len(pickle.dumps(recommender)) < 1.1 * size


def test_a_model_is_chosen_by_name():
    other = replace(read(SHOP), name="other", rules=read(SHOP).rules[5:6])
    both = to_bytes([read(SHOP), other])
    assert [rule.confidence for rule in Recommender(both, name="other").recommend(["butter", "jam"])] == [0.8]
    assert ItemRecommender(both, name="other").recommend(["butter"]) == []
    assert OutputEvaluator(both, name="other").evaluate(["butter", "jam"])["confidence_1"] == 0.8
    assert (
        with_outputs(both, name="other").name == with_verification(both, SALES, name="other").name == "other"
    )


NO_COMPILING_AFTER_BUILDING = """
import pickle
from numba.core import event
from pmml_assoc import ItemRecommender, Recommender
from pmml_assoc.recommending.rule_trie import _search
from pmml_assoc.runtime.jit import sized
from tests.samples import some_baskets, tied_model

model = tied_model(1)
model = type(model)([*model.rules] * 5)
built = [Recommender(model), ItemRecommender(model), pickle.loads(pickle.dumps(Recommender(model), 5))]
assert sized(_search, 0) is not _search
with event.install_recorder("numba:compiler_lock") as recorder:
    for recommender in built:
        for basket in some_baskets(1, 20):
            recommender.recommend(basket)
            recommender.recommend(basket, top=2, exclude=basket[:1])
assert not recorder.buffer
"""


def test_it_is_ready_when_built():
    subprocess.run([sys.executable, "-c", NO_COMPILING_AFTER_BUILDING], cwd=ROOT, check=True)
