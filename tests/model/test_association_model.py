import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    Field,
    Item,
    ItemSet,
    ModelError,
    OutputField,
    UsageError,
    read,
)
from tests import strategies
from tests.support import FIXTURES

MILK_BREAD = AssociationRule(ItemSet(["milk"]), ItemSet(["bread"]), support=0.5, confidence=1.0)
EGGS_MILK = AssociationRule(ItemSet(["eggs", "bread"], 0.3), ItemSet(["milk"]), support=0.25, confidence=0.8)


@pytest.fixture
def model():
    return AssociationModel([MILK_BREAD, EGGS_MILK], number_of_transactions=4)


def test_the_rest_follows_from_the_rules(model):
    assert model.rules == [MILK_BREAD, EGGS_MILK]
    assert [(item.id, item.value) for item in model.items] == [("1", "milk"), ("2", "bread"), ("3", "eggs")]
    assert [itemset.id for itemset in model.itemsets] == ["1", "2", "3"]
    assert (model.number_of_items, model.number_of_itemsets, model.number_of_rules) == (3, 3, 2)
    assert (model.minimum_support, model.minimum_confidence) == (0.25, 0.8)
    assert model.fields == (Field("transaction", usage="group"), Field("item"))
    assert model.outputs


def test_rows_by_index_and_slice(model):
    assert model.rules[-1] == EGGS_MILK
    assert model.rules[-1].antecedent.support == 0.3
    assert model.rules[::-1] == [EGGS_MILK, MILK_BREAD]
    assert model.rules[0].lift is None
    with pytest.raises(IndexError):
        model.rules[2]


def test_everything_is_frozen(model):
    for element, name in (
        (model, "name"),
        (MILK_BREAD, "lift"),
        (ItemSet(), "support"),
        (Item("a"), "value"),
    ):
        with pytest.raises(FrozenInstanceError):
            setattr(element, name, None)


def test_itemsets_compare_by_members():
    assert ItemSet(["a", "b", "a"], 0.5, id="7") == ItemSet([Item("b", id="9"), Item("a", weight=2)])
    assert len({ItemSet(["a", "b"]), ItemSet(["b", "a"])}) == 1
    assert ItemSet([Item("t", field="x", category="t")]) != ItemSet([Item("t", field="y", category="t")])
    assert "a" in ItemSet(["a"])


def test_unordered_input_is_sorted():
    assert [item.value for item in ItemSet(set("dbca"))] == list("abcd")
    assert AssociationModel({MILK_BREAD, EGGS_MILK}).rules == [EGGS_MILK, MILK_BREAD]


@pytest.mark.parametrize(
    "other",
    [
        {"rules": [EGGS_MILK, MILK_BREAD]},
        {"rules": [replace(MILK_BREAD, id="first"), EGGS_MILK]},
        {"rules": [replace(MILK_BREAD, lift=2), EGGS_MILK]},
        {
            "rules": [
                replace(MILK_BREAD, antecedent=MILK_BREAD.consequent, consequent=MILK_BREAD.antecedent),
                EGGS_MILK,
            ]
        },
        {"itemsets": [ItemSet(["milk"], 0.5)]},
        {"items": [Item("milk", weight=1.5)]},
        {"number_of_transactions": 5},
        {"outputs": []},
    ],
)
def test_what_makes_models_differ(model, other):
    assert replace(model, **other) != model


def test_item_and_itemset_ids_and_order_do_not(model):
    same = AssociationModel(
        [MILK_BREAD, EGGS_MILK],
        itemsets=[ItemSet(["bread", "eggs"], id="x")],
        items=[Item("eggs", id="1"), Item("bread", id="1")],
        number_of_transactions=4,
    )
    assert same == model
    assert hash(same) == hash(model)
    assert len({item.id for item in same.items}) == 3


def test_replace_brings_along_the_itemsets_that_rules_need(model):
    more = replace(model, rules=[*model.rules, AssociationRule(["tea"], ["milk"], 0.25, 0.9)])
    assert ItemSet(["tea"]) in more.itemsets
    assert len({itemset.id for itemset in more.itemsets}) == 4


def test_what_replace_is_given_wins(model):
    edited = replace(EGGS_MILK, antecedent=replace(EGGS_MILK.antecedent, support=0.4))
    assert replace(model, rules=[edited]).rules[0].antecedent.support == 0.4
    assert replace(model, itemsets=[edited.antecedent]).rules[1].antecedent.support == 0.4
    named = replace(model, items=[Item("milk", mapped_value="Milk")])
    renamed = replace(named, items=[Item("milk", mapped_value="Lait")])
    assert renamed.rules[0].antecedent.items[0].mapped_value == "Lait"
    assert replace(named, items=[Item("milk")]).rules[0].antecedent.items[0].mapped_value is None


def test_mixed_rule_ids_stay_unique():
    rules = AssociationModel([MILK_BREAD, replace(EGGS_MILK, id="1")]).rules
    assert [rule.id for rule in rules] == ["3", "1"]


def test_numbers_are_plain_floats_or_none():
    rule = AssociationRule(["a"], ["b"], np.float32(0.5), 1, lift=float("nan"))
    assert (type(rule.support), type(rule.confidence), rule.lift) == (float, float, None)


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: ItemSet("milk"), r"write \['milk'\]"),
        (lambda: ItemSet([None]), "must be text"),
        (lambda: ItemSet([["a"]]), "must be text"),
        (lambda: Item("\ud800"), "surrogate"),
        (lambda: AssociationRule(["a"], ["b"], "high"), "support must be a number"),
        (lambda: AssociationRule(["a"], ["b"], lift=float("inf")), "lift must be finite"),
        (lambda: AssociationModel([(["a"], ["b"])]), "from_rules takes pairs"),
        (lambda: AssociationModel(number_of_transactions=2.5), "whole number"),
        (lambda: AssociationModel(itemsets=[ItemSet(["a"], 0.1), ItemSet(["a"], 0.2)]), "two supports"),
    ],
)
def test_bad_input(build, words):
    with pytest.raises(ModelError, match=words):
        build()


@given(strategies.models())
def test_pickle_and_rebuild(model):
    assert pickle.loads(pickle.dumps(model)) == model
    assert replace(model, rules=list(model.rules), itemsets=list(model.itemsets)) == model
    assert list(model.rules) == [model.rules[row] for row in range(len(model.rules))]


def test_reprs_read_back():
    assert eval(repr(EGGS_MILK)) == EGGS_MILK


def test_select_keeps_ids_and_drops_unused_itemsets():
    shop = read(FIXTURES / "shop.pmml")
    strong = shop.select(min_lift=3)
    assert [(rule.id, str(rule.consequent)) for rule in strong.rules] == [("4", "{tea}"), ("5", "{biscuits}")]
    assert len(strong.itemsets) == 2
    assert shop.select(antecedent="jam", consequent="bread").to_frame()["rule_id"].to_list() == [
        "6",
        "7",
        "9",
    ]
    assert len(shop.select(containing=["bread", "butter"], max_length=2).rules) == 2


def test_select_does_not_guess(model):
    with pytest.raises(ModelError, match="lift"):
        model.select(min_lift=1)
    with pytest.raises(UsageError, match="'Milk'"):
        model.select(containing="Milk")


def test_a_notebook_shows_names_as_text():
    html = AssociationModel([AssociationRule(["<script>"], ["b"])], name="<i>")._repr_html_()
    assert "<td>{&lt;script&gt;}</td>" in html
    assert "<i>" not in html


def test_a_plain_item_beside_categories_is_a_true_false_field():
    urban = Item("Area=urban", field="Area", category="urban")
    plain, explicit = (
        AssociationModel([AssociationRule([urban], [water, "Area=rural"])])
        for water in ("Water", Item("Water", field="Water"))
    )
    assert plain.fields == (Field("Area"), Field("Water", data_type="boolean"))
    assert plain == explicit


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: AssociationModel(MILK_BREAD), "rules must be a list of AssociationRules"),
        (lambda: AssociationModel(fields=["item"]), "fields must be Fields, not str"),
        (lambda: AssociationModel(outputs=OutputField("best")), "outputs must be a list of OutputFields"),
        (lambda: AssociationModel(is_scorable="false"), "is_scorable must be True or False"),
        (lambda: AssociationModel([MILK_BREAD]).select(min_support="high"), "min_support must be a number"),
        (lambda: Field("item", values="milk"), "expected a collection of values"),
        (lambda: Field("item", values=[None]), "value must be text, not None"),
        (lambda: OutputField(None), "an output's name must be text"),
    ],
)
def test_a_part_of_the_wrong_type_is_named(make, message):
    with pytest.raises(ModelError, match=message):
        make()
