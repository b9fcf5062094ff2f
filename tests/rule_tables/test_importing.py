import io
from dataclasses import replace

import pandas as pd
import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import AssociationRule, Item, ModelError, PmmlAssocError, UsageError, from_rules
from pmml_assoc.measures import MEASURES
from tests import oracle
from tests.support import FIXTURES, need_module

SALES = FIXTURES / "sales.csv"
BASKETS = oracle.long_baskets(SALES)
PAIRS = [
    ({"bread"}, {"butter"}),
    ({"bread", "butter"}, {"milk"}),
    (set(), {"milk"}),
    (["jam"], ("tea", "bread")),
]
PEOPLE = pl.DataFrame(
    {
        "area": ["urban", "urban", "rural", "urban"],
        "owner": [True, True, False, False],
        "day": ["mon", "tue", "mon", "mon"],
    }
)


def sides(rule):
    return oracle.values(rule.antecedent), oracle.values(rule.consequent)


def assert_true_to(model, baskets):
    assert model.rules
    assert model.number_of_transactions == len(baskets)
    for rule in model.rules:
        stored = {name: getattr(rule, name) for name in MEASURES}
        assert stored == pytest.approx(oracle.measures(baskets, *sides(rule)), abs=1e-12)
        assert rule.antecedent.support == pytest.approx(float(oracle.share(baskets, sides(rule)[0])))
    assert pmml_assoc.validate(pmml_assoc.to_bytes(model), strict=True)
    assert pmml_assoc.verify(model, baskets, strict=True)


def mlxtend_rules(onehot, use_colnames=True, support=0.1):
    mining = need_module("mlxtend.frequent_patterns")
    itemsets = mining.apriori(onehot, min_support=support, use_colnames=use_colnames)
    return mining.association_rules(itemsets, min_threshold=0.3)


@pytest.fixture
def onehot():
    return pd.read_csv(FIXTURES / "table.csv")


@pytest.mark.parametrize("data", [SALES, FIXTURES / "baskets.csv", FIXTURES / "table.csv", iter(BASKETS)])
def test_pairs_get_every_number_from_the_data(data):
    model = from_rules(PAIRS, data)
    assert_true_to(model, BASKETS)
    assert [tuple(map(set, sides(rule))) for rule in model.rules] == [(set(a), set(c)) for a, c in PAIRS]
    assert model.group_field.name == "transaction"
    assert model.minimum_confidence == min(rule.confidence for rule in model.rules)


def test_unordered_rules_are_sorted_and_a_lone_name_is_one_item():
    model = from_rules({("tea", "milk"), (frozenset(["milk", "bread"]), "butter")}, BASKETS)
    assert list(map(sides, model.rules)) == [(["bread", "milk"], ["butter"]), (["tea"], ["milk"])]


def test_our_own_rules_and_items_are_taken():
    model = from_rules(PAIRS, BASKETS)
    assert from_rules(model.rules, BASKETS) == model
    priced = from_rules([([Item("bread", weight=2)], ["butter"])], BASKETS)
    assert priced.rules[0].antecedent.items[0].weight == 2
    assert from_rules([AssociationRule(["bread"], ["butter"])], BASKETS).rules[0] == model.rules[0]


def test_no_rules_make_an_empty_model():
    assert pmml_assoc.read(pmml_assoc.to_bytes(from_rules([], BASKETS))).rules == []


def test_a_rule_that_the_data_never_tests_is_an_error_unless_dropped():
    pairs = [(["bread"], ["butter"]), (["caviar"], ["milk"])]
    with pytest.raises(ModelError, match="caviar"):
        from_rules(pairs, BASKETS)
    assert len(from_rules(pairs, BASKETS, weak="drop").rules) == 1


def test_a_given_measure_that_disagrees_is_an_error_unless_recomputed():
    model = from_rules(PAIRS, BASKETS)
    wrong = model.to_frame().with_columns(pl.col("lift") + 0.01)
    with pytest.raises(ModelError, match="recompute") as caught:
        from_rules(wrong, BASKETS)
    assert caught.value.report.only("error").codes == {"wrong-lift"}
    assert from_rules(wrong, BASKETS, recompute=True) == model
    with pytest.raises(ModelError, match="another data set"):
        from_rules(PAIRS, BASKETS, number_of_transactions=21)


@pytest.mark.parametrize("rounded", [pl.col(MEASURES).round(3), pl.col(MEASURES).cast(pl.Float32)])
def test_rounded_measures_agree(rounded):
    model = from_rules(PAIRS, BASKETS)
    assert from_rules(model.to_frame().with_columns(rounded), BASKETS) == model


@pytest.mark.parametrize("digits", [3, 17])
def test_without_data_the_given_numbers_stay_and_the_rest_follows(digits):
    true = from_rules(PAIRS[:3], BASKETS).to_frame()
    given = true.drop("leverage", "affinity").with_columns(pl.col(MEASURES[:3]).round(digits))
    model = from_rules(given, number_of_transactions=20)
    assert model.to_frame().equals(given.hstack(true["leverage", "affinity"]))
    assert pmml_assoc.verify(model, BASKETS)
    assert [change.code for change in model.changes] == ["measure-derived"]


def test_what_follows_from_coarse_numbers_comes_with_a_warning():
    given = [{"lhs": ["a"], "rhs": ["b"], "support": 0.0123, "confidence": 0.456, "lift": 2.35}]
    model = from_rules(given, number_of_transactions=10**6)
    assert model.rules[0].leverage == pytest.approx(0.0123 - 0.0123 / 2.35)
    assert [change.code for change in model.changes] == ["measure-estimated"]


@pytest.mark.parametrize(
    "cell",
    ['["a", "b"]', "['a' 'b']", "('b', 'a')", "frozenset({np.str_('a'), 'b'})", "{a,b}", "[a, b]", "a, b"],
)
def test_spellings_of_a_set(cell):
    model = from_rules([{"itemset": cell, "support": 0.5}], number_of_transactions=2)
    assert oracle.values(model.itemsets[0]) == ["a", "b"]


def test_what_does_not_follow_is_left_out():
    model = from_rules(
        [{"lhs": ["a"], "rhs": ["b"], "support": 0.2, "confidence": 0.5}], number_of_transactions=10
    )
    rule = model.rules[0]
    assert (rule.lift, rule.antecedent.support, rule.consequent.support) == (None, 0.4, None)


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        (PAIRS, {}, "support and confidence of every rule"),
        ([{"lhs": ["a"], "rhs": ["b"], "support": 0.2, "confidence": 0.5}], {}, "number of transactions"),
        (
            [{"lhs": "a", "rhs": "b", "support": 20, "confidence": 50}],
            {"number_of_transactions": 9},
            "shares",
        ),
        ([{"lhs": "a", "rhs": "b", "support": "high"}], {}, "'high' for support"),
        (pl.DataFrame({"lhs": "a", "rhs": "b", "lift": float("inf")}), {}, "'inf' for lift"),
        ([{"lhs": "a", "rhs": None}], {}, "row 1 has no consequent"),
        ([{"from": "a", "to": "b"}], {}, "there are 'from', 'to'"),
        ([(["a"], ["b"], 0.5)], {}, "a pair"),
        (["ab"], {}, "a pair"),
        ([([None], ["b"])], {}, "no name"),
        ([([["a"]], ["b"])], {}, "must be text"),
        (7, {}, "expected pairs"),
        (PAIRS, {"recompute": True}, "needs data"),
        (PAIRS, {"kind": "wide"}, "kind must be"),
        (PAIRS, {"data": SALES, "display_names": {"Bread": "Loaf"}}, "none of the items"),
        (FIXTURES / "shop.pmml", {}, "is PMML"),
        (SALES, {}, "no header names the rules"),
        (io.BytesIO(b""), {}, "no header names the rules"),
        (FIXTURES / "absent.csv", {}, "cannot read"),
    ],
)
def test_what_is_lacking_or_wrong_is_named(rules, options, message):
    with pytest.raises(PmmlAssocError, match=message):
        from_rules(rules, **options)


def test_names_display_names_and_weights():
    model = from_rules(
        PAIRS,
        SALES,
        name="shop",
        group_field="receipt",
        item_field="product",
        display_names=pd.Series({"bread": "Sourdough", "soap": "Soap", "milk": None}),
        weights={"milk": 1.2},
    )
    model = pmml_assoc.read(pmml_assoc.to_bytes(model))
    assert (model.name, [field.name for field in model.fields]) == ("shop", ["receipt", "product"])
    assert {Item("bread", mapped_value="Sourdough"), Item("milk", weight=1.2), Item("jam")} <= set(
        model.items
    )


def test_categories_make_a_table_model_unless_asked_otherwise():
    pairs = [(["area=urban"], ["owner"])]
    model = from_rules(pairs, PEOPLE)
    assert model.items == (Item("area=urban", field="area", category="urban"), Item("owner", field="owner"))
    assert (model.group_field, model.rules[0].confidence) == (None, 2 / 3)
    flat = from_rules(pairs, PEOPLE, kind="transactional")
    assert flat.items == (Item("area=urban"), Item("owner"))
    assert from_rules(model.to_frame(), PEOPLE, kind="transactional") == flat
    for each in (model, flat):
        assert pmml_assoc.verify(pmml_assoc.to_bytes(each), PEOPLE, strict=True)
    alone = from_rules(flat.to_frame(), number_of_transactions=4, kind="table")
    assert alone.rules == model.rules
    with pytest.raises(UsageError, match="no group or item field"):
        from_rules(pairs, PEOPLE, kind="table", item_field="x")


def test_true_false_data_makes_a_table_model_on_request(onehot, jpmml):
    model = from_rules(PAIRS[:1], onehot, kind="table")
    assert {field.name: field.data_type for field in model.fields} == dict.fromkeys(onehot, "boolean")
    assert pmml_assoc.verify(model, onehot, strict=True)
    record = dict.fromkeys(onehot, False) | {"bread": True}
    assert jpmml.evaluate(jpmml.load(pmml_assoc.to_bytes(model)), record)["rule_id_1"] == "1"


def test_mlxtend_to_jpmml(onehot, jpmml, tmp_path):
    rules = mlxtend_rules(onehot)
    model = from_rules(rules, onehot)
    pmml_assoc.write(model, tmp_path / "rules.pmml")
    assert_true_to(model, BASKETS)
    fired = rules[[a <= {"jam"} for a in rules["antecedents"]]]
    result = jpmml.evaluate(jpmml.load(tmp_path / "rules.pmml"), {"item": ["jam"]})
    assert result["rule_id_1"] == str(fired["confidence"].idxmax() + 1)
    assert set(result["consequent_1"]) == fired["consequents"][fired["confidence"].idxmax()]


def test_our_measures_equal_mlxtends(corpus):
    onehot = pd.read_csv(corpus / "data/basket_analysis.csv", index_col=0)
    rules = mlxtend_rules(onehot, support=0.08)
    ours = from_rules(zip(rules["antecedents"], rules["consequents"], strict=True), onehot).to_frame()
    assert len(ours) > 1000
    for name in MEASURES:
        assert ours[name].to_numpy() == pytest.approx(rules[name.replace("affinity", "jaccard")], abs=1e-12)


@pytest.mark.parametrize(
    "save",
    [
        lambda rules: rules,
        lambda rules: rules.to_csv().encode(),
        lambda rules: rules.to_csv(sep=";", decimal=",", index=False).encode("utf-16"),
        lambda rules: rules.to_json().encode(),
        lambda rules: rules.to_json(orient="records", lines=True).encode(),
        lambda rules: rules.assign(antecedents=rules["antecedents"].map(", ".join)).to_csv().encode(),
    ],
)
def test_mlxtends_frame_as_people_save_it(onehot, save):
    rules = mlxtend_rules(onehot)
    model = from_rules(rules, onehot)
    assert from_rules(save(rules), onehot) == model
    assert pmml_assoc.verify(from_rules(save(rules), number_of_transactions=20), onehot, strict=True)


def test_mlxtends_itemsets(onehot):
    itemsets = need_module("mlxtend.frequent_patterns").fpgrowth(onehot, min_support=0.2, use_colnames=True)
    model = from_rules(itemsets, onehot)
    assert [(set(oracle.values(s)), s.support) for s in model.itemsets] == list(
        zip(itemsets["itemsets"], itemsets["support"], strict=True)
    )


@pytest.mark.parametrize("save", [lambda rules: rules, lambda rules: rules.to_csv().encode()])
@pytest.mark.parametrize("options", [{}, {"recompute": True}])
def test_column_positions_do_not_pass_for_products(onehot, save, options):
    numbered = onehot.set_axis(range(7, -1, -1), axis=1)  # every position is some other product's number
    positions = save(mlxtend_rules(onehot, use_colnames=False))
    for call in ({"data": onehot, **options}, {"data": numbered, **options}, {"number_of_transactions": 20}):
        with pytest.raises(PmmlAssocError, match="use_colnames"):
            from_rules(positions, **call)


def test_numbered_products_pass_if_the_data_or_the_user_says_so(onehot):
    numbered = onehot.set_axis(range(100, 108), axis=1)
    rules = mlxtend_rules(numbered)
    model = from_rules(rules, numbered)
    assert {item.value for item in model.items} <= set(map(str, numbered))
    assert from_rules(rules, number_of_transactions=20, numbered_items=True).items == model.items


def test_efficient_aprioris_rules_need_no_data():
    found = need_module("efficient_apriori").apriori([tuple(sorted(b)) for b in BASKETS], 0.1, 0.3)
    assert_true_to(from_rules(found[1]), BASKETS)
    assert from_rules(found, BASKETS).rules == from_rules(found[1]).rules


WRITES = [
    "write(rules, file)",
    'write(rules, file, sep = ",", quote = TRUE, row.names = FALSE)',
    'write(rules, file, sep = ",")',
    'write(rules, file, sep = "\\t", col.names = NA)',
    'write.csv2(as(rules, "data.frame"), file)',
    "write.csv(DATAFRAME(rules), file)",
]


def test_what_arules_writes(arules, corpus, tmp_path):
    data = corpus / "data/groceries.csv"
    arules.run(
        """
        baskets <- read.transactions(args[1], sep = ",", quote = "")
        rules <- apriori(baskets, list(support = 0.005, confidence = 0.25), control = list(verbose = FALSE))
        path <- function(name) file.path(args[2], name)
        write(eclat(baskets, list(support = 0.02), control = list(verbose = FALSE)), path("itemsets"))
        more <- interestMeasure(rules, c("leverage", "jaccard"), baskets, reuse = FALSE)
        write.csv(cbind(quality(rules), more), path("measures"))
        """
        + "".join(f'file <- path("{n}"); {write}\n' for n, write in enumerate(WRITES)),
        data,
        tmp_path,
    )
    data = pmml_assoc.read_transactions(data)
    model = from_rules(tmp_path / "0", data)
    theirs = pl.read_csv(tmp_path / "measures").rename({"jaccard": "affinity"})
    assert len(theirs) > 600
    for name in MEASURES:
        assert model.rules.numbers(name) == pytest.approx(theirs[name].to_numpy(), abs=1e-12)
    for number in range(len(WRITES)):
        assert from_rules(tmp_path / str(number), data) == model
        assert pmml_assoc.verify(from_rules(tmp_path / str(number)), data, strict=True)
    assert pmml_assoc.verify(from_rules(tmp_path / "itemsets"), data, strict=True)


def test_the_data_settles_commas_in_the_names_that_arules_writes(arules, tmp_path):
    baskets = [
        ["milk, whole", "a,b", '7" frame'],
        ["milk, whole", "a,b"],
        ["a", "007"],
        ["007", '7" frame', "a"],
    ]
    listed = ", ".join(f"c({', '.join(map(repr, basket))})" for basket in baskets)
    arules.run(
        f'rules <- apriori(as(list({listed}), "transactions"), control = list(verbose = FALSE))\n'
        "write(rules, args[1])",
        tmp_path / "rules",
    )
    model = from_rules(tmp_path / "rules", iter(baskets))
    assert {item.value for item in model.items} == {item for basket in baskets for item in basket}
    assert_true_to(model, baskets)
    with pytest.raises(ModelError, match="may be part of a name"):
        from_rules(tmp_path / "rules")


def test_a_selection_keeps_its_ids():
    model = from_rules(PAIRS, BASKETS).select(consequent="milk")
    again = from_rules(model.to_frame(), BASKETS)
    assert [rule.id for rule in again.rules] == ["2", "3"]
    assert again.rules == replace(model).rules


def test_percentages_as_a_spreadsheet_saves_them():
    table = b"lhs;rhs;support;confidence\na;b;50%;66,7 %\n"
    rule = from_rules(table, number_of_transactions=4).rules[0]
    assert (rule.support, rule.confidence) == (0.5, 0.667)
    assert from_rules(table, [["a", "b"], ["a", "b"], ["a"], []]).rules[0].confidence == 2 / 3


@pytest.mark.parametrize(
    "table",
    [
        b'"rules","support","confidence","lift"\n"1","{a} => {b}",0.5,1,\n"2","{b} => {a}",0.5,1,2\n',
        b"lhs,,rhs,support,confidence\n{a},=>,{b},0.5,1\n{b},=>,{a},0.5,1\n",
        b'"Our items, rules, and more"\nlhs|rhs|support|confidence|\na|b|0.5|1|\nb|a|0.5|1|\n',
    ],
)
def test_row_names_arrows_and_titles_are_passed_over(table):
    model = from_rules(table, number_of_transactions=4)
    assert list(map(sides, model.rules)) == [(["a"], ["b"]), (["b"], ["a"])]
    assert [(rule.support, rule.confidence) for rule in model.rules] == [(0.5, 1), (0.5, 1)]
