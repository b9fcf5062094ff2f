import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pmml_assoc
from pmml_assoc import AssociationModel, AssociationRule, DataError, UsageError
from tests.mining.brute import Brute

KINDS = st.lists(st.tuples(st.frozensets(st.sampled_from("abcde")), st.integers(1, 15)), max_size=7)
# Bread goes with butter. Salt is in every basket of butter, and tea has nothing to do with anything.
BASKETS = [["bread", "butter", "salt"], ["bread", "butter", "salt", "tea"], ["jam"], ["jam", "tea"]] * 20
RULES = [(["butter"], ["bread"]), (["butter", "salt"], ["bread"]), (["tea"], ["bread"])]


def model_of(pairs):
    return AssociationModel([AssociationRule(*pair, 0.25, 0.5) for pair in pairs], number_of_transactions=80)


def test_leverage_of_a_pair_is_that_of_its_rule():
    baskets = [["A", "C"]] * 50 + [["A"]] * 150 + [["C"]] * 50 + [[]] * 750
    assert pmml_assoc.itemset_leverage(["A", "C"], baskets) == (0.03, 30)


def test_leverage_of_three_items_takes_the_split_that_expects_most():
    baskets = [["A", "B", "C"]] * 300 + [["A", "B"]] * 33 + [["A"]] * 167 + [["B"]] * 67 + [[]] * 433
    leverage = pmml_assoc.itemset_leverage(["A", "B", "C"], baskets)
    assert (leverage.proportion, leverage.count) == (0.15, 150)
    assert pmml_assoc.itemset_leverage(["A"], baskets) == (0, 0)


def test_leverage_takes_splits_of_two_and_two():
    baskets = [["a", "b", "c", "d"], ["a", "b"], ["c", "d"], []]
    assert pmml_assoc.itemset_leverage({"a", "b", "c", "d"}, baskets) == (0, 0)


def test_leverage_refuses_unknown_and_too_many_items():
    with pytest.raises(DataError, match="no item 'Tea'"):
        pmml_assoc.itemset_leverage(["bread", "Tea"], BASKETS)
    with pytest.raises(UsageError, match="limit is 20 items"):
        pmml_assoc.itemset_leverage(map(str, range(21)), "never opened.csv")


@settings(max_examples=15)
@given(KINDS)
def test_verdicts_equal_brute_force(kinds):
    baskets = [frozenset("abcde")] + [basket for basket, times in kinds for _ in range(times)]
    brute = Brute(baskets)
    for expected, model in (
        (rules := brute.rules(), model_of(rules)),
        (itemsets := brute.itemsets(), AssociationModel(itemsets=list(itemsets))),
    ):
        table = pmml_assoc.assess(model, baskets)
        assert table.select("redundant", "unproductive", "significant").rows() == [
            (row["redundant"], row["unproductive"], not row["insignificant"]) for row in expected.values()
        ]
        assert table["p_value"].to_list() == pytest.approx(
            [float(row["p_value"]) for row in expected.values()], rel=1e-9, abs=0
        )


@pytest.mark.parametrize(
    ("drop", "ids"),
    [("all", "1"), ("redundant", "13"), (["insignificant"], "12"), ("unproductive", "1"), ("none", "123")],
)
def test_prune_keeps_ids_and_numbers(drop, ids):
    pruned = pmml_assoc.prune(model_of(RULES), BASKETS, drop=drop)
    assert pruned.rules.ids.to_list() == list(ids)
    assert {rule.support for rule in pruned.rules} == {0.25}


def test_a_rule_that_the_data_never_has_is_worth_nothing():
    table = pmml_assoc.assess(model_of([(["caviar", "tea"], ["bread"])]), BASKETS)
    assert table.select("p_value", "significant", "unproductive").row(0) == (1, False, True)


def test_the_wrong_data_is_an_error_rather_than_a_verdict():
    with pytest.raises(DataError, match="none of the model's items"):
        pmml_assoc.prune(model_of(RULES), [["nuts", "bolts"]])


@pytest.fixture
def files(tmp_path):
    long = (["butter", *map(str, range(20))], ["bread"])
    pmml_assoc.write(model_of(RULES), tmp_path / "model.pmml")
    pmml_assoc.write(model_of([*RULES, long]), tmp_path / "long.pmml")
    rows = [f"{number},{item}\n" for number, basket in enumerate(BASKETS) for item in basket]
    (tmp_path / "data.csv").write_text("transaction,item\n" + "".join(rows))
    return tmp_path / "model.pmml", tmp_path / "data.csv"


def test_show_has_the_columns_and_filters_before_it_cuts(run, files):
    rows = json.loads(run("show", *files, "--format", "json").stdout)
    verdicts = [(row["significant"], row["redundant"], row["unproductive"]) for row in rows]
    assert verdicts == [(True, False, False), (True, True, True), (False, False, True)]
    shown = run("show", *files, "--drop", "redundant", "--rank-by", "p_value", "--top", 2, "--format", "csv")
    assert [row["rule_id"] for row in csv.DictReader(io.StringIO(shown.stdout))] == ["1", "3"]
    assert run("show", files[0], "--drop", "all").exit_code == 2


def test_show_lists_a_rule_that_is_too_long_to_test(run, files):
    long = files[0].with_name("long.pmml"), files[1]
    shown = run("show", *long, "--format", "json")
    assert [row["significant"] for row in json.loads(shown.stdout)] == [True, True, False, None]
    assert "too-long-to-test" in shown.stderr
    assert run("show", *long, "--drop", "all").exit_code == 2
