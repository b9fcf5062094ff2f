import csv
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import polars as pl
import pytest

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    DataError,
    Field,
    Item,
    ItemRecommender,
    ItemSet,
    ModelError,
    Recommender,
    Transactions,
    UsageError,
    read,
)
from pmml_assoc.recommending import scorer
from tests.oracle import long_baskets, values
from tests.samples import (
    ALGORITHMS,
    CELLS,
    FLAGS,
    SETTINGS,
    expected_ids,
    ids,
    per_transaction,
    snacks,
    some_baskets,
    some_rows,
    tied_model,
)
from tests.support import FIXTURES


@pytest.mark.parametrize(
    ("basket", "fired"),
    [
        ("Cracker Coke", ("13", "1", "3")),
        ("Cracker Water", ("12345", "345", "12")),
        ("Water Coke", ("25", "25", "")),
        ("Cracker Water Coke", ("12345", "45", "123")),
        ("Cracker Water Banana Apple", ("12345", "345", "12")),
    ],
)
def test_the_worked_table(basket, fired):
    for algorithm, expected in zip(ALGORITHMS, fired, strict=True):
        assert ids(Recommender(snacks(), algorithm=algorithm).recommend(basket.split())) == list(expected)


def test_every_setting_follows_the_definitions(both_ways):
    for seed, setting in enumerate(SETTINGS):
        model, baskets, top = tied_model(seed), some_baskets(seed, 12), [1, 3, None, 7][seed % 4]
        rules, recommender = list(model.rules), Recommender(model, top, **setting)
        expected = [expected_ids(rules, basket, **setting)[:top] for basket in baskets]
        assert [ids(recommender.recommend(basket)) for basket in baskets] == expected
        assert per_transaction(recommender.recommend_all(Transactions.from_baskets(baskets)), 12) == expected


@pytest.mark.parametrize("top", [1, 3, None])
def test_items_are_distinct_and_new_and_come_with_their_best_rule(both_ways, top):
    model, baskets = tied_model(1), some_baskets(2, 60)
    rules, recommender = list(model.rules), ItemRecommender(model, top, rank_by="lift")
    order = [item.value for item in model.items]
    table = recommender.recommend_all(Transactions.from_baskets(baskets))
    for basket, in_table in zip(baskets, per_transaction(table, 60, "item"), strict=True):
        best = {}
        for id in expected_ids(rules, basket, "recommendation", "lift"):
            for value in sorted(set(values(rules[int(id) - 1].consequent)) - set(basket), key=order.index):
                best.setdefault(value, id)
        found = recommender.recommend(basket)
        assert [(each.item.value, each.rule.id) for each in found] == list(best.items())[:top]
        assert in_table == list(best)[:top]


def test_items_have_display_names():
    model = AssociationModel([AssociationRule(["1"], [Item("2", mapped_value="Tea"), "3"], 0.5, 1)])
    recommender = ItemRecommender(model)
    assert [each.name for each in recommender.recommend([1])] == ["Tea", "3"]
    table = recommender.recommend_all(Transactions.from_baskets([["1"]]))
    assert table.select("item", "name").rows() == [("2", "Tea"), ("3", "3")]


def test_a_table_model_takes_rows_names_and_frames_alike():
    model, rows = tied_model(3, CELLS + FLAGS, longest=2), some_rows(4, 80, CELLS + FLAGS)
    baskets = [
        [name if cell is True else f"{name}={cell}" for name, cell in row.items() if cell] for row in rows
    ]
    expected = [expected_ids(list(model.rules), basket) for basket in baskets]
    recommender = Recommender(model)
    assert [ids(recommender.recommend(row)) for row in rows] == expected
    assert [ids(recommender.recommend(basket)) for basket in baskets] == expected
    assert per_transaction(recommender.recommend_all(pl.DataFrame(rows)), 80) == expected


def test_a_row_is_read_by_the_types_of_its_fields():
    fields = [
        Field("Day"),
        Field("Day=Weekday"),
        Field("n", data_type="integer", missing_value_replacement="2"),
    ]
    rules = [AssociationRule([name], ["Day=Sunday"], 0.5, 1) for name in ("Day=Weekday", "n=1", "n=2")]
    recommender = Recommender(AssociationModel(rules, fields=fields))
    rows = [{"Day=Weekday": "T", "n": 1.0}, {"Day": "Weekday", "n": 3}, {"Day=Weekday": 0, "n": None}]
    assert [ids(recommender.recommend(row)) for row in rows] == [["1", "2"], [], ["3"]]


def outcome(call):
    try:
        return call()
    except DataError:
        return "refused"


@pytest.mark.parametrize("fields", [None, [Field("id", usage="group"), Field("item")]], ids=["table", "R"])
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"kids": 2.0}, ["1"]),
        ({"Water": "yes"}, ["2"]),
        ({"Water": "n/a"}, []),
        ({"Water": 2}, "refused"),
        ({"Water": "maybe"}, "refused"),
        *(({"member": value}, ["3"]) for value in (True, "true", "T", 1)),
        ({"member": "y"}, []),
        ({"size": "L"}, ["4"]),
        ({"size": "L "}, ["5"]),
    ],
)
@pytest.mark.parametrize("spelt", [str, str.upper])
def test_a_row_alone_is_read_as_in_a_frame(fields, cells, expected, spelt):
    pairs = [
        ("kids", "2"),
        ("Water", None),
        ("member", "TRUE"),
        ("size", "L"),
        ("size", "L "),
        ("buys", "it"),
    ]
    names = ["=".join(filter(None, pair)) for pair in pairs]
    rules = [AssociationRule([name], ["buys=it"], 0.5, 1) for name in names[:-1]]
    table = [Field(name) for name in dict(pairs)]
    recommender = Recommender(AssociationModel(rules, fields=fields or table))
    usual = {"kids": 0, "Water": False, "member": "other", "size": "S", "buys": "not"}
    row = {spelt(name): value for name, value in (usual | cells).items()}
    frame = pd.DataFrame([row])
    assert outcome(lambda: recommender.recommend_all(frame)["rule_id"].to_list()) == expected
    for form in (row, frame.iloc[0], next(frame.itertuples())):
        assert outcome(lambda form=form: ids(recommender.recommend(form))) == expected


def test_a_pandas_column_is_a_basket_of_its_values():
    rules = [AssociationRule([name], ["z"], 0.5, 1) for name in ("0", "39")]
    recommender = Recommender(AssociationModel(rules))
    assert ids(recommender.recommend(pd.Series([39, 48]))) == ["2"]
    assert ids(recommender.recommend(pd.Series({0: True, 39: False}))) == ["1"]


def test_a_row_that_would_silently_match_nothing_is_refused():
    with pytest.raises(DataError, match="'product', and none of the model's fields: 'item'"):
        Recommender(snacks()).recommend({"product": ["Water"]})
    fields = [Field("age"), Field("band", usage=None, derived=True), Field("buys")]
    banded = Recommender(
        AssociationModel([AssociationRule(["band=low"], ["buys=it"], 0.5, 1)], fields=fields)
    )
    assert ids(banded.recommend({"band": "low"})) == ["1"]
    with pytest.raises(DataError, match="no 'band'"):
        banded.recommend({"age": 20})


def test_ranking_by_placeholder_zeros_is_pointed_out():
    zeros = replace(snacks(), rules=[replace(rule, lift=0) for rule in snacks().rules])
    assert Recommender(zeros, rank_by="lift").notes.codes == {"nothing-to-rank"}
    assert not Recommender(zeros).notes.codes


def test_white_space_counts_only_where_it_tells_items_apart():
    rules = [AssociationRule([name], ["z"], 0.5, 1) for name in ("tea ", "jam", "jam ")]
    recommender, baskets = Recommender(AssociationModel(rules)), [["tea"], [" tea"], ["jam"], ["jam "]]
    assert [ids(recommender.recommend(basket)) for basket in baskets] == [["1"], ["1"], ["2"], ["3"]]
    table = recommender.recommend_all(Transactions.from_baskets(baskets))
    assert per_transaction(table, 4) == [["1"], ["1"], ["2"], ["3"]]


def test_slices_add_up_to_the_whole(monkeypatch):
    recommender, data = Recommender(tied_model(5)), Transactions.from_baskets(some_baskets(6, 100))
    whole = recommender.recommend_all(data)
    monkeypatch.setattr(scorer, "SLICE", 200)
    frames = list(recommender.frames(data))
    assert len(frames) > 10
    assert max(frame.height for frame in frames) <= 200 + len(tied_model(5).rules)
    assert pl.concat(frames).equals(whole)


def test_transactions_are_numbered_on_across_batches(monkeypatch):
    recommender, baskets = Recommender(tied_model(5)), some_baskets(6, 100)
    whole = recommender.recommend_all(Transactions.from_baskets(baskets))
    parts = [Transactions.from_baskets(part) for part in (baskets[:10], baskets[10:])]
    monkeypatch.setattr(scorer, "batches", lambda data, model: iter(data))
    assert recommender.recommend_all(parts).equals(whole)


def test_a_file_keeps_its_transaction_ids():
    table = Recommender(FIXTURES / "shop.pmml", top=1).recommend_all(FIXTURES / "sales.csv")
    rules, baskets = list(read(FIXTURES / "shop.pmml").rules), long_baskets(FIXTURES / "sales.csv")
    expected = [
        (str(1001 + n), id) for n, basket in enumerate(baskets) for id in expected_ids(rules, basket)[:1]
    ]
    assert table.select("transaction", "rule_id").rows() == expected


def test_nothing_to_recommend_is_an_empty_table_with_the_same_columns():
    full = Recommender(snacks()).recommend_all(Transactions.from_baskets([["Water"]]))
    for model, baskets in [(snacks(), [["soap"], []]), (AssociationModel(), [["Water"]])]:
        assert Recommender(model).recommend(baskets[0]) == []
        assert Recommender(model).recommend_all(Transactions.from_baskets(baskets)).equals(full.clear())


def test_it_survives_pickling_and_threads(both_ways):
    recommender, baskets = Recommender(tied_model(7), top=4), some_baskets(8, 200)
    expected = list(map(recommender.recommend, baskets))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(recommender)).recommend, baskets)) == expected


def test_a_thousand_items_are_no_special_case():
    names = [str(number) for number in range(1000)]
    model = AssociationModel([AssociationRule(names, ["x"], 0.1, 1), AssociationRule(["5"], ["y"], 0.1, 0.5)])
    assert ids(Recommender(model).recommend(names)) == ["1", "2"]
    assert ids(Recommender(model).recommend(names[:-1])) == ["2"]


def test_an_empty_consequent_is_in_every_basket():
    model = AssociationModel([AssociationRule(["a"], [], 0.5, 1)])
    assert [len(Recommender(model, algorithm=each).recommend(["a"])) for each in ALGORITHMS] == [1, 0, 1]


def test_a_missing_measure_is_derived_or_asked_for():
    a, b, c = ItemSet(["a"], 0.5), ItemSet(["b"], 0.8), ItemSet(["c"], 0.25)
    model = AssociationModel([AssociationRule(a, b, 0.4, 0.8), AssociationRule(a, c, 0.25, 0.5)])
    found = Recommender(model, rank_by="lift").recommend(["a"])
    assert [(rule.id, rule.lift) for rule in found] == [("2", 2.0), ("1", 1.0)]
    with pytest.raises(ModelError, match=r"cannot rank by lift.*fill"):
        Recommender(snacks(), rank_by="lift")


def test_what_cannot_be_applied_is_refused():
    with pytest.raises(ModelError, match="isScorable"):
        Recommender(replace(snacks(), is_scorable=False))
    with pytest.raises(ModelError, match="no rules"):
        Recommender(AssociationModel(itemsets=[ItemSet(["a"], 0.5)]))
    for wrong in ({"top": -1}, {"top": 1.5}, {"algorithm": "best"}, {"rank_by": "coverage"}):
        with pytest.raises(UsageError):
            Recommender(snacks(), **wrong)
    for wrong in ("Water", None, [["Water"]]):
        with pytest.raises(UsageError):
            Recommender(snacks()).recommend(wrong)


def test_it_predicts_what_spark_did(corpus):
    recommender = ItemRecommender(corpus / "models" / "gen-sparkml-fpgrowth-shopping.pmml")
    table = recommender.recommend_all(corpus / "data" / "Shopping.csv")
    with (corpus / "data" / "gen-sparkml-fpgrowth-shopping.expected.csv").open() as file:
        rows = list(csv.DictReader(file))
    ours = dict(table.group_by("transaction").agg("item").rows())
    assert len(rows) == 939
    for row in rows:
        assert sorted(ours.get(row["transaction"], [])) == sorted(filter(None, row["prediction"].split("|")))
