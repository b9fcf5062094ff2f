from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from lxml import etree

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    DataError,
    Item,
    ItemSet,
    ModelError,
    fill,
    read,
    to_bytes,
    verify,
)
from pmml_assoc.measures import MEASURES
from tests import oracle, strategies
from tests.support import FIXTURES

SHOP, SALES = FIXTURES / "shop.pmml", FIXTURES / "sales.csv"
BASKETS = oracle.long_baskets(SALES)
LESS_COFFEE = [
    basket - {"milk"} if "eggs" in basket or "biscuits" in basket else basket for basket in BASKETS
]
sides = st.lists(st.sampled_from("abcdef"), max_size=3)


def assert_recounted(model, baskets):
    for rule in model.rules:
        expected = oracle.measures(baskets, oracle.values(rule.antecedent), oracle.values(rule.consequent))
        assert {name: getattr(rule, name) for name in MEASURES} == expected
    for itemset in model.itemsets:
        assert itemset.support == float(oracle.share(baskets, oracle.values(itemset)))


def codes(model):
    return {change.code for change in model.changes}


@given(strategies.baskets, st.lists(st.tuples(sides, sides), min_size=1, max_size=8))
def test_every_number_is_the_brute_force_one(baskets, pairs):
    assume(
        {item for pair in pairs for side in pair for item in side}
        & {item for basket in baskets for item in basket}
    )
    model = fill(AssociationModel([AssociationRule(*pair) for pair in pairs]), baskets, weak="drop")
    assert len(model.rules) == sum(oracle.share(baskets, antecedent) > 0 for antecedent, _ in pairs)
    assert_recounted(model, baskets)
    assert model.number_of_transactions == len(baskets)
    assert model.max_number_of_items_per_transaction == max(len(set(basket)) for basket in baskets)
    assume(model.rules)
    assert verify(read(to_bytes(model)), baskets)


def test_it_says_what_it_added_and_changed_and_keeps_the_rest():
    model = fill(FIXTURES / "vendor.pmml", SALES)
    said = [change.message for change in model.changes]
    assert {
        "changed lift on 1 rule",
        "added leverage to 4 rules",
        "changed numberOfItems from 6 to 8",
    } <= set(said)
    assert "output-supplied" in codes(model)
    assert (model.minimum_support, model.version) == (0.15, "4.2")
    assert b'description="Till rules"' in to_bytes(model)


def test_weak_rules_are_an_error_that_names_them():
    with pytest.raises(ModelError, match=r"rule 3 \{coffee\} -> \{milk\} has confidence 0.4") as error:
        fill(SHOP, LESS_COFFEE)
    assert "weak='drop' removes them, and weak='keep' lowers the thresholds" in str(error.value)
    assert "--weak" not in str(error.value)


def test_the_command_names_its_own_option_for_weak_rules(run, tmp_path):
    data = tmp_path / "baskets.csv"
    data.write_text("".join(",".join(basket) + "\n" for basket in LESS_COFFEE))
    result = run("fill", SHOP, data, "--layout", "baskets", "-o", tmp_path / "filled.pmml")
    assert "--weak drop removes them, and --weak keep lowers the thresholds" in result.stderr


def test_weak_rules_dropped():
    model = fill(SHOP, LESS_COFFEE, weak="drop")
    assert [rule.id for rule in model.rules] == ["1", "2", "4", "5", "6", "7", "8", "9", "11", "12"]
    assert (model.minimum_support, model.minimum_confidence) == (0.15, 0.6)
    assert "weak-dropped" in codes(model)
    assert verify(model, LESS_COFFEE)


def test_weak_rules_kept():
    model = fill(SHOP, LESS_COFFEE, weak="keep")
    assert (len(model.rules), model.minimum_support, model.minimum_confidence) == (12, 0.1, 0.4)
    assert "threshold-lowered" in codes(model)
    assert verify(model, LESS_COFFEE)


def test_a_round_threshold_is_exact_on_new_data():
    model = AssociationModel([AssociationRule(["a"], ["b"], 0.28, 1)], number_of_transactions=25)
    assert fill(model, [["a", "b"]] * 14 + [[]] * 36).minimum_support == 0.28
    with pytest.raises(ModelError, match="below minimumSupport"):
        fill(model, [["a", "b"]] * 279 + [[]] * 721)


def test_a_threshold_that_was_never_met_is_lowered_unasked():
    model = fill(replace(read(SHOP), minimum_support=0.2), SALES)
    assert (model.minimum_support, len(model.rules)) == (0.15, 12)
    assert "threshold-lowered" in codes(model)


def test_zeros_for_supports_do_not_void_the_threshold():
    shop = read(SHOP)
    blank = replace(shop, rules=[replace(rule, support=0) for rule in shop.rules], minimum_support=0.2)
    with pytest.raises(ModelError, match="below minimumSupport"):
        fill(blank, SALES)


def test_weak_itemsets_in_a_model_without_rules():
    model = AssociationModel(itemsets=[ItemSet(["a"], 0.5), ItemSet(["b"], 0.5)])
    with pytest.raises(ModelError, match=r"itemset 2 \{b\}"):
        fill(model, [["a"], ["a"], ["b"]])
    assert fill(model, [["a"], ["a"], ["b"]], weak="drop").itemsets == [ItemSet(["a"])]


def test_undefined_measures_are_never_made_up():
    model = AssociationModel([AssociationRule(["a"], ["b"])])
    assert fill(model, [["a"]]).rules[0] == AssociationRule(["a"], ["b"], 0, 0, None, 0, 0)
    with pytest.raises(ModelError, match="antecedent is not in the data"):
        fill(model, [["b"]], weak="keep")


def test_data_without_the_models_items():
    with pytest.raises(DataError):
        fill(SHOP, [["nuts"], ["bolts"]], weak="keep")


def test_a_mixed_table(tmp_path):
    (tmp_path / "visits.csv").write_text("Area,Water\nurban,T\nurban,F\nrural,T\nurban,T\n,F\n")
    rule = AssociationRule(
        [Item("Area=urban", field="Area", category="urban")], [Item("Water", field="Water")]
    )
    filled = fill(AssociationModel([rule]), tmp_path / "visits.csv").rules[0]
    assert (filled.support, filled.confidence, filled.lift) == (2 / 5, 2 / 3, 10 / 9)


def test_the_spark_model_becomes_true_and_portable(run, corpus, jpmml, tmp_path):
    data, out = corpus / "data/Shopping.csv", tmp_path / "filled.pmml"
    assert run("fill", corpus / "models/gen-sparkml-fpgrowth-shopping.pmml", data, "-o", out).exit_code == 0
    etree.XMLSchema(file=corpus / "xsd/pmml-4-4.xsd").assertValid(etree.parse(out))
    assert run("verify", out, data, "--strict").exit_code == 0
    assert len(read(out).rules) == 42
    assert_recounted(read(out), oracle.long_baskets(data))
    assert jpmml.load(out)


def test_the_spss_threshold_is_lowered(corpus):
    data = corpus / "data/Shopping.csv"
    model = fill(corpus / "models/spss-clementine10-shopping.pmml", data)
    assert (len(model.rules), "threshold-lowered" in codes(model)) == (18, True)
    assert verify(model, data, strict=True)


def test_the_length_limit_of_an_itemset_model_is_met():
    model = AssociationModel(itemsets=[["bread", "butter"]], length_limit=1)
    assert fill(model, SALES).length_limit == 2


def test_a_threshold_that_moves_in_its_last_bit_is_not_called_lowered():
    thirds = [["a", "b"], ["c"], ["c"]]
    model = fill(AssociationModel([AssociationRule(ItemSet(["a"]), ItemSet(["b"]))]), thirds)
    model = replace(model, minimum_support=0.333333333333334, changes=())
    assert "threshold-lowered" not in {c.code for c in fill(model, thirds).changes}


def test_dropped_rules_do_not_count_as_changed():
    model = fill(SHOP, BASKETS[:7], weak="drop")
    counts = [
        c.details["count"] for c in model.changes if c.message.endswith(("rule", "rules")) and c.details
    ]
    assert 0 < max(counts) <= len(model.rules) < len(read(SHOP).rules)
