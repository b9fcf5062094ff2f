import csv
import json
import signal
import subprocess
import sys

import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import DataError, UsageError, mine
from tests.support import need_module

BASKETS = [["milk", "bread"]] * 7 + [["milk"]] * 2 + [["tea", "milk", "bread"]] * 3 + [["tea"]] * 12 + [[]]
TABLE = pl.DataFrame(
    {
        "area": ["urban", "urban", "rural", "rural", None] * 8,
        "car": [False, False, True, True, True] * 8,
        "pet": ["cat", "dog", "dog", "dog", "cat"] * 8,
    }
)
FLAGS = pl.DataFrame({"milk": [True, True, False] * 5, "bread": [True, True, False] * 5, "tea": [False] * 15})


def pairs(model):
    return [(set(map(str, rule.antecedent)), set(map(str, rule.consequent))) for rule in model.rules]


def assert_deployable(model, data):
    document = pmml_assoc.to_bytes(model)
    assert pmml_assoc.validate(document, strict=True).ok, pmml_assoc.validate(document)
    assert pmml_assoc.verify(pmml_assoc.read(document), data, strict=True).ok, pmml_assoc.verify(model, data)


@pytest.mark.parametrize("data", [BASKETS, TABLE, FLAGS], ids=["baskets", "table", "flags"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"min_support": 3, "max_length": 3, "max_consequent": None, "empty_antecedent": True},
        {"itemsets": True},
        {"itemsets": "closed"},
        {"itemsets": "maximal"},
        {"top": 2},
        {"top": 2, "rank_by": "lift", "itemsets": True},
    ],
    ids=str,
)
def test_every_mined_model_validates_and_verifies(data, settings):
    model = mine(data, **settings)
    assert model.itemsets
    assert_deployable(model, data)


def test_thresholds_are_exact():
    baskets = [["a", "b"]] * 7 + [["a"]] * 18
    for support in (0.28, 7):
        assert ({"a"}, {"b"}) in pairs(mine(baskets, min_support=support, min_confidence=0.28))
    assert not mine(baskets, min_support=0.2800001).rules
    assert pairs(mine(baskets, min_confidence=0.2800001)) == [({"b"}, {"a"})]
    assert mine([["a", "b"]] * 5 + [[]], min_support=5 / 6).rules


def test_the_model_describes_its_data_and_settings():
    model = mine(BASKETS, min_support=5, min_confidence=0.75, max_length=3)
    assert pairs(model) == [({"bread"}, {"milk"}), ({"milk"}, {"bread"})]
    assert (model.number_of_transactions, model.number_of_items, len(model.items)) == (25, 3, 2)
    assert (model.max_number_of_items_per_transaction, model.avg_number_of_items_per_transaction) == (3, 1.48)
    assert (model.minimum_support, model.minimum_confidence, model.length_limit) == (0.2, 0.75, 3)


def test_only_categories_make_a_table_model():
    assert mine(FLAGS).group_field and mine(FLAGS).items == (
        pmml_assoc.Item("bread"),
        pmml_assoc.Item("milk"),
    )
    model = mine(TABLE, consequent="car", min_confidence=1, max_length=2)
    assert {field.name: field.data_type for field in model.fields} == {
        "area": "string",
        "car": "boolean",
        "pet": "string",
    }
    assert pairs(model) == [({"area=rural"}, {"car"})]
    assert {str(rule.consequent) for rule in mine(TABLE, consequent="pet").rules} == {
        "{pet=cat}",
        "{pet=dog}",
    }


@pytest.mark.parametrize(
    ("data", "record", "expected"),
    [(FLAGS, {"item": ["bread"]}, "milk"), (TABLE, {"area": "rural", "car": False, "pet": "cat"}, "car")],
    ids=["flags", "table"],
)
def test_jpmml_scores_a_mined_model(jpmml, data, record, expected):
    model = mine(data, consequent=expected, min_confidence=1)
    assert jpmml.evaluate(jpmml.load(pmml_assoc.to_bytes(model)), record)["consequent_1"] == [expected]


def test_the_order_of_the_data_has_no_say():
    baskets = [list("abcd"), list("dcba"), list("xy"), list("yxa")]
    backwards = [basket[::-1] for basket in baskets[::-1]]
    assert pmml_assoc.to_bytes(mine(baskets)) == pmml_assoc.to_bytes(mine(backwards))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_support": 2.5}, "min_support must be"),
        ({"min_support": -1}, "min_support must be"),
        ({"min_support": 26}, "the data has 25"),
        ({"min_support": float("nan")}, "min_support must be"),
        ({"min_confidence": 50}, "from 0 to 1"),
        ({"max_length": 1}, "both sides"),
        ({"min_length": 3, "max_length": 2}, "must not be above max_length"),
        ({"min_length": 0}, "min_length must be"),
        ({"itemsets": "all"}, "True, False, 'closed' or 'maximal'"),
        ({"itemsets": "maximal", "max_length": 2}, "max_length does not apply"),
        ({"itemsets": "closed", "top": 2}, "top does not apply"),
        ({"itemsets": "closed", "drop": "redundant"}, "drop does not apply"),
        ({"itemsets": "closed", "min_lift": 2}, "min_lift does not apply"),
        ({"itemsets": "maximal", "rank_by": "lift"}, "rank_by does not apply"),
        ({"top": 0}, "top must be"),
        ({"top": 5, "rank_by": "confidence"}, "leverage, lift"),
        ({"drop": "boring"}, "redundant"),
        ({"alpha": 5}, "alpha"),
        ({"consequent": "Milk"}, "no item or field 'Milk'"),
        ({"itemsets": True, "min_confidence": 0.5}, "no sides"),
    ],
)
def test_senseless_settings_are_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        mine(BASKETS, **settings)


def test_a_side_is_named_as_the_data_is_matched():
    baskets = [[7, "caf\u00e9"]] * 2
    for seven in (7, [7.0], "7"):
        assert pairs(mine(baskets, consequent=seven, antecedent="cafe\u0301")) == [({"café"}, {"7"})]
    with pytest.raises(UsageError, match="no item or field 'Milk', but it has 'milk'"):
        mine(BASKETS, consequent="Milk")


def test_categories_t_and_f_stay_so_when_no_rule_has_them():
    table = b"car,pet,area,cap\n" + b"1,1,urban,t\n1,0,rural,f\n0,0,rural,f\n" * 3
    model = mine(table, antecedent="pet", consequent="car")
    assert list(pmml_assoc.read_transactions(table, model=model))[1] == ["area=rural", "cap=f", "car"]
    assert_deployable(model, table)


def test_a_misspelt_setting_is_named():
    with pytest.raises(UsageError, match="no option 'max_len'"):
        mine(BASKETS, max_len=2)


def test_the_command_takes_percentages(run, tmp_path):
    data, out = tmp_path / "baskets.csv", tmp_path / "out.pmml"
    data.write_text("a,b\na\n")
    assert run("mine", data, "-o", out, "--min-support", "50%", "--min-confidence", "60%").exit_code == 0
    assert pairs(pmml_assoc.read(out)) == [({"b"}, {"a"})]


def test_no_transactions_are_an_error_and_no_rules_a_warning():
    with pytest.raises(DataError, match="no transactions"):
        mine([])
    for baskets in ([[]], [["a"], ["b"]]):
        assert [change.code for change in mine(baskets).changes] == ["nothing-mined"]


def test_absurd_settings_stop_with_advice():
    baskets = [list(map(str, range(40)))] * 3
    with pytest.raises(UsageError, match=r"more than 5,000 rules.*set max_length=2"):
        mine(baskets, limit=5000)
    with pytest.raises(UsageError, match="more than 25,000 itemsets"):
        mine(baskets, consequent=[], limit=5000)


def test_the_command(run, tmp_path):
    data, out = tmp_path / "sales.csv", tmp_path / "out.pmml"
    data.write_text("transaction,item\n" + "".join(f"{n},{i}\n" for n, b in enumerate(BASKETS) for i in b))
    for support in ("3", "0.125", "12.5%"):
        done = run(
            "mine", data, "-o", out, "--min-support", support, "--consequent", "milk", "--format", "json"
        )
        assert [finding["code"] for finding in json.loads(done.stdout)["findings"]] == ["mined", "written"]
        assert pmml_assoc.read(out) == mine(data, min_support=3, consequent="milk")
    before = out.read_bytes()
    for wrong in (["--limit", 1], ["--min-support", "lots"], ["--min-support", "0.9"]):
        assert run("mine", data, "-o", out, *wrong).exit_code == 2
    assert out.read_bytes() == before


def test_the_command_finds_closed_or_maximal_itemsets(run, tmp_path):
    data, out = tmp_path / "baskets.dat", tmp_path / "out.pmml"
    data.write_text("1 2 3\n1 2 3\n1 2\n1\n4\n")
    for flags, expected in (
        (["--closed"], ["{1}", "{1, 2}", "{1, 2, 3}", "{4}"]),
        (["--closed", "--min-length", 2], ["{1, 2}", "{1, 2, 3}"]),
        (["--itemsets", "--maximal"], ["{1, 2, 3}", "{4}"]),
    ):
        assert run("mine", data, "-o", out, *flags).exit_code == 0
        assert list(map(str, pmml_assoc.read(out).itemsets)) == expected
    assert run("mine", data, "-o", out, "--closed", "--maximal").exit_code == 2


INTERRUPTED = """
import signal, sys
from pmml_assoc.runtime import progress
from pmml_assoc.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts out ignoring it
progress.advance = lambda task, *_: task.startswith("Itemsets") and print(task, flush=True)
main(sys.argv[1:])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_leaves_no_file(tmp_path):
    data = tmp_path / "wide.dat"
    data.write_text((" ".join(map(str, range(60))) + "\n") * 3)
    command = [
        sys.executable,
        "-c",
        INTERRUPTED,
        "mine",
        data,
        "-o",
        tmp_path / "out.pmml",
        "--min-confidence",
        "1",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("Itemsets")
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == "interrupted"
    assert list(tmp_path.iterdir()) == [data]


PEER_CASES = [
    ("groceries.csv", 0.001, 0.5, None, 5668),
    ("retail.dat", 0.0002, 0.5, 6, 56839),
    ("mushroom.dat", 0.2, 0.8, 5, 37420),
]


def baskets_in(path):
    lines = path.read_text().splitlines()
    return [{name.strip() for name in line.split("," if path.suffix == ".csv" else None)} for line in lines]


def keys(model):
    rows = model.to_frame().select("antecedent", "consequent", "support").rows()
    return {(frozenset(left), right): round(s * model.number_of_transactions) for left, (right,), s in rows}


@pytest.mark.parametrize(("name", "support", "confidence", "length", "rules"), PEER_CASES)
def test_the_same_rules_as_pyfim(corpus, name, support, confidence, length, rules):
    fim, path = need_module("fim"), corpus / "data" / name
    model = mine(path, min_support=support, min_confidence=confidence, max_length=length)
    theirs = fim.arules(
        baskets_in(path),
        supp=100 * support,
        conf=100 * confidence,
        zmin=2,
        zmax=length or 99,
        mode="o",
        report="a",
    )
    assert keys(model) == {(frozenset(left), right): count for right, left, count in theirs}
    assert len(model.rules) == rules
    assert_deployable(model, path)


@pytest.mark.parametrize("kind", ["closed", "maximal"])
@pytest.mark.parametrize(("name", "count"), [("retail.dat", 15), ("mushroom.dat", 80)])
def test_the_same_closed_and_maximal_itemsets_as_pyfim(corpus, name, count, kind):
    fim, path = need_module("fim"), corpus / "data" / name
    baskets = baskets_in(path)
    theirs = {frozenset(items): n for items, n in fim.fpgrowth(baskets, target=kind[0], supp=-count)}
    if kind == "closed" and (everywhere := set.intersection(*baskets)):  # which pyfim leaves out
        theirs[frozenset(everywhere)] = len(baskets)
    rows = (
        mine(path, itemsets=kind, min_support=count).to_frame(itemsets=True).select("items", "support").rows()
    )
    assert {frozenset(items): round(support * len(baskets)) for items, support in rows} == theirs
    assert len(rows) == len(theirs)


APRIORI = """
    baskets <- lapply(strsplit(readLines(args[1]), args[2]), function(items) unique(trimws(items)))
    limits <- list(supp = as.numeric(args[3]), conf = as.numeric(args[4]), maxlen = as.integer(args[5]))
    rules <- apriori(as(baskets, "transactions"), c(limits, minlen = 2, maxtime = 0),
                     control = list(verbose = FALSE))
    cat(paste(labels(lhs(rules), setStart = "", setEnd = ""), labels(rhs(rules), setStart = "", setEnd = ""),
              quality(rules)$count, sep = "\t"), sep = "\n")
"""


@pytest.mark.parametrize(("name", "support", "confidence", "length", "rules"), PEER_CASES)
def test_the_same_rules_as_arules(corpus, arules, name, support, confidence, length, rules):
    path = corpus / "data" / name
    printed = arules.run(
        APRIORI, path, "," if path.suffix == ".csv" else " ", support, confidence, length or 32
    )
    rows = [line.split("\t") for line in printed.splitlines()]
    model = mine(path, min_support=support, min_confidence=confidence, max_length=length)
    assert keys(model) == {(frozenset(left.split(",")), right): int(count) for left, right, count in rows}


@pytest.mark.parametrize("rank_by", ["leverage", "lift"])
def test_the_top_rules_are_the_best_of_an_exhaustive_run(corpus, rank_by):
    data = pmml_assoc.read_transactions(corpus / "data" / "groceries.csv")
    # A count of 1 has p >= 1 / 9,835, which is never significant.
    everything = mine(data, min_support=2, min_confidence=0, max_length=3, rank_by=rank_by)
    best = pmml_assoc.prune(everything, data).rules.table[rank_by][:100]
    assert mine(data, top=100, rank_by=rank_by, max_length=3).rules.table[rank_by].equals(best)


def test_the_top_itemsets_equal_opus_miners(corpus):
    data = pmml_assoc.read_transactions(corpus / "data" / "groceries.csv")
    with (corpus / "data" / "groceries.opusminer.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    theirs = {frozenset(map(str.strip, row["itemset"].split(", "))): row for row in rows}
    for drop in (None, "insignificant"):
        model = mine(data, itemsets=True, top=200, drop=drop)
        ours = pmml_assoc.assess(model, data).select("items", "support", "leverage", "p_value").rows()
        assert len(theirs) == 200 and {frozenset(row[0]) for row in ours} == set(theirs)
        for items, support, leverage, p_value in ours:
            row = theirs[frozenset(items)]
            assert round(support * len(data)) == int(row["count"])
            assert leverage == pytest.approx(float(row["value"]), abs=1e-7)
            assert p_value == pytest.approx(float(row["p"]), rel=1e-7, abs=0)
    assert pmml_assoc.itemset_leverage(ours[-1][0], data).proportion == ours[-1][2]
    assert_deployable(model, data)
