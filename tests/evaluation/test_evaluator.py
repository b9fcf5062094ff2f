import json
import os
import pickle
import random
import shutil
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import comb

import numpy as np
import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import AssociationModel, AssociationRule, DataError, ItemSet, UsageError, evaluate
from tests.cluster import cluster
from tests.recommenderlab import recommenderlab
from tests.support import ROOT, need, need_module


def shop(seed, size=300):
    """Baskets of letters, in which b goes with a, and f with c and d together."""
    rng = random.Random(seed)
    baskets = [
        {item for n, item in enumerate("abcdefghij") if rng.random() < 0.5 / (1 + n / 4)} for _ in range(size)
    ]
    for basket in baskets:
        for cause, effect in (({"a"}, "b"), ({"c", "d"}, "f")):
            if cause <= basket and rng.random() < 0.8:
                basket.add(effect)
    return [sorted(basket) for basket in baskets]


def mined(baskets, **settings):
    return pmml_assoc.mine(baskets, **{"min_support": 0.03, "min_confidence": 0.3} | settings)


def sides(rule):
    return {item.value for item in rule.antecedent.items}, {item.value for item in rule.consequent.items}


def fisher(both, left, right, n):
    tail = sum(comb(right, k) * comb(n - right, left - k) for k in range(both, min(left, right) + 1))
    return Fraction(tail, comb(n, left))


def holm(ps, alpha=0.05):
    passed = [False] * len(ps)
    for done, row in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        if ps[row] > alpha / (len(ps) - done):
            break
        passed[row] = True
    return passed


def counter(baskets):
    sets = list(map(set, baskets))
    return lambda items: sum(items <= basket for basket in sets)


def holdout_p(rule, count):
    left, right = sides(rule)
    rests = [set(), *(left - {item} for item in left if len(left) > 1)]
    return max(fisher(count(left | right), count(left), count(rest | right), count(rest)) for rest in rests)


def trials_by_hand(model, baskets, top):
    """For each trial: its basket, the hidden item's rank by the rules and by sales, and if it is served."""
    sales = Counter(item for basket in baskets for item in basket)
    best_sellers = sorted(sales, key=lambda item: (-sales[item], item))
    rules = [sides(rule) for rule in sorted(model.rules, key=lambda rule: -rule.confidence)]
    order = [item.value for item in model.items].index
    for number, basket in enumerate(baskets):
        for hidden in basket if len(basket) > 1 else ():
            shown = set(basket) - {hidden}
            offers = [item for left, right in rules if left <= shown for item in sorted(right, key=order)]
            lists = [
                [item for item in dict.fromkeys(each) if item not in shown][:top]
                for each in (offers, best_sellers)
            ]
            ranks = [each.index(hidden) + 1 if hidden in each else np.inf for each in lists]
            yield number, *ranks, bool(lists[0])


def random_model(seed):
    """Rules with sides of any size, some with an item that no basket has."""
    rng = random.Random(seed)
    picks = [(rng.sample("abcdefgz", rng.randint(2, 4)), rng.randint(0, 3)) for _ in range(25)]
    rules = [
        AssociationRule(
            items[:n][: len(items) - 1], items[min(n, len(items) - 1) :], 0.2, rng.randint(3, 9) / 10
        )
        for items, n in picks
    ]
    return AssociationModel(rules, minimum_support=0.02, minimum_confidence=0.3)


@pytest.mark.parametrize("seed", range(6))
def test_rules_are_judged_as_by_hand(seed):
    model, later = (mined(shop(seed)) if seed % 2 else random_model(seed)), shop(seed + 100)
    count, table = counter(later), evaluate(model, later).rules
    both = [count(left | right) for left, right in map(sides, model.rules)]
    confidences = [
        n / count(left) if count(left) else None
        for n, (left, _) in zip(both, map(sides, model.rules), strict=True)
    ]
    ps = [holdout_p(rule, count) for rule in model.rules]
    assert table["new_count"].to_list() == both
    assert table["new_confidence"].to_list() == confidences
    assert table["stored_confidence"].to_list() == [rule.confidence for rule in model.rules]
    assert table["holds"].to_list() == [
        n / len(later) >= model.minimum_support and confidence >= model.minimum_confidence
        for n, confidence in zip(both, confidences, strict=True)
    ]
    assert table["p_value"].to_list() == pytest.approx(list(map(float, ps)), rel=1e-9, abs=0)
    assert table["confirmed"].to_list() == holm(ps)
    assert seed % 2 == 0 or 0 < table["confirmed"].sum() < table["holds"].sum() < len(table)


@pytest.mark.parametrize(("seed", "top"), [(0, 1), (1, 2), (2, 3), (3, 5), (4, 30)])
def test_recommendations_score_as_by_hand(seed, top, monkeypatch):
    monkeypatch.setattr("pmml_assoc.evaluation.trials.SLICE", 16 if seed % 2 else 1000)
    model, later = (mined(shop(seed)) if seed % 2 else random_model(seed)), shop(seed + 100)
    result = evaluate(model, later, top=top)
    baskets, ours, theirs, served = np.array(list(trials_by_hand(model, later, top))).T
    assert (result.trials, result.baskets) == (len(ours), len(set(baskets)))
    assert (result.hit_rate, result.baseline_hit_rate) == ((ours <= top).mean(), (theirs <= top).mean())
    assert result.served == served.mean()
    assert result.reciprocal_rank == pytest.approx((1 / ours).mean())
    assert result.scores["reciprocal_rank"].baseline.value == pytest.approx((1 / theirs).mean())
    assert list(result.hit_rates) == sorted({*range(1, min(top, 20) + 1), top})
    for length, rate in result.hit_rates.items():
        assert (rate.model.value, rate.baseline.value) == ((ours <= length).mean(), (theirs <= length).mean())


def test_intervals_are_those_of_resampling_baskets():
    model, later = mined(shop(1)), shop(2, 2000)
    hit_rate = evaluate(model, later, top=2).scores["hit_rate"]
    baskets, ours, theirs, _ = np.array(list(trials_by_hand(model, later, 2))).T
    baskets = np.unique(baskets, return_inverse=True)[1]
    draws = np.random.default_rng(0).integers(0, baskets.max() + 1, (2000, baskets.max() + 1))
    hits, baseline_hits = 1.0 * (ours <= 2), 1.0 * (theirs <= 2)
    for estimate, scores in (
        (hit_rate.model, hits),
        (hit_rate.baseline, baseline_hits),
        (hit_rate.gain, hits - baseline_hits),
    ):
        rates = np.bincount(baskets, scores)[draws].sum(1) / np.bincount(baskets)[draws].sum(1)
        assert estimate[1:] == pytest.approx(np.quantile(rates, [0.025, 0.975]), abs=0.002)


def test_many_trials_in_few_baskets_prove_nothing():
    model = AssociationModel([AssociationRule([], [f"z{n}"], 0.5, 0.5) for n in range(50)])
    result = evaluate(model, [[f"z{n}" for n in range(50)], *[["milk"]] * 9], top=1)
    assert (result.trials, result.hit_rate, result.baseline_hit_rate) == (50, 1, 0)
    assert result.conclusion == "The difference in hit rate could be chance."


@pytest.mark.parametrize("seed", range(3))
def test_confirms_no_rule_once_each_item_is_shuffled(seed):
    model, later, rng = mined(shop(seed, 2000)), shop(seed + 50, 2000), random.Random(seed)
    shuffled = [[] for _ in later]
    for item, count in sorted(Counter(item for basket in later for item in basket).items()):
        for basket in rng.sample(shuffled, count):
            basket.append(item)
    assert evaluate(model, later).confirmed > 0
    assert evaluate(model, shuffled).confirmed == 0


def test_a_change_is_more_than_chance_only_where_the_data_changed():
    model = mined(shop(1, 3000))
    assert not evaluate(model, shop(2, 3000)).rules.select(pl.any_horizontal("^.*_changed$").any()).item()
    without_j = [[item for item in basket if item != "j"] for basket in shop(2, 3000)]
    table = evaluate(model, without_j).rules
    has_j = table["antecedent"].list.contains("j")
    assert has_j.any()
    assert table["support_changed"].equals(has_j | table["consequent"].list.contains("j"))
    assert table["confidence_changed"].is_null().equals(has_j)


@pytest.mark.parametrize("hits", range(0, 41, 2))
def test_a_change_is_judged_by_fishers_two_sided_test(hits):
    model = pmml_assoc.fill(
        AssociationModel([AssociationRule(["a"], ["b"])]), [["a", "b"]] * 20 + [["a"]] * 10
    )
    table = evaluate(model, [["a", "b"]] * hits + [["a"]] * (40 - hits) + [["b"]]).rules
    p = 2 * min(fisher(20, 30, 20 + hits, 70), fisher(hits, 40, 20 + hits, 70))
    assert table["confidence_changed"].item() == (p <= 0.05)


def test_rounding_is_no_change_and_without_a_size_there_is_no_test():
    model = AssociationModel([AssociationRule(["a"], ["b"], 0.01, 0.01)], number_of_transactions=10**6)
    later = [["a", "b"]] * 280 + [["a"]] * 19_720
    assert evaluate(model, later).rules.select("^.*_changed$").row(0) == (False, False)
    unsized = evaluate(replace(model, number_of_transactions=None), later)
    assert unsized.rules.select("^.*_changed$").row(0) == (None, None)
    assert "changed" not in str(unsized)


def same_table(table, expected):
    """Compiled code may give other last digits of a p-value."""
    assert table.drop("p_value").equals(expected.drop("p_value"))
    assert table["p_value"].to_list() == pytest.approx(expected["p_value"].to_list(), rel=1e-9, abs=0)


def same_results(result, expected):
    same_table(result.rules, expected.rules)
    assert (result.trials, result.hit_rates) == (expected.trials, expected.hit_rates)
    assert result.scores["served"] == expected.scores["served"]
    assert result.reciprocal_rank == pytest.approx(expected.reciprocal_rank)


def test_batches_and_one_shot_sources_give_the_same(run, tmp_path, monkeypatch):
    model, later = mined(shop(1)), [basket for basket in shop(2) if basket]
    later += [["new", "a"]] * 250  # the best seller overall is in none of the first batches
    expected = evaluate(model, later, top=2)
    same_results(evaluate(model, iter(later), top=2), expected)

    parts = [
        pmml_assoc.Transactions.from_baskets(later[start : start + 50]) for start in range(0, len(later), 50)
    ]
    with monkeypatch.context() as patch:
        patch.setattr("pmml_assoc.evaluation.passes.batches", lambda *_: iter(parts))
        patch.setattr("pmml_assoc.evaluation.passes.KEPT_IN_MEMORY", 1)
        same_results(evaluate(model, later, top=2), expected)

    pmml_assoc.write(model, path := tmp_path / "model.pmml")
    text = "".join(",".join(basket) + "\n" for basket in later)
    printed = run("evaluate", path, "-", "--top", 2, "--format", "json", "--layout", "baskets", input=text)
    assert json.loads(printed.stdout)["hit_rates"] == expected.to_dict()["hit_rates"]


def test_spark_gives_the_same():
    need_module("pyspark")
    need(shutil.which("java") or os.environ.get("JAVA_HOME"), "Java")
    model, later = mined(shop(1)), [basket for basket in shop(2) if basket]
    rows = [(f"order {number}", item) for number, basket in enumerate(later) for item in basket]
    with cluster({"spark.executorEnv.PYTHONPATH": str(ROOT), "spark.sql.adaptive.enabled": False}) as spark:
        frame = spark.createDataFrame(rows, "order_id string, item string")
        same_results(evaluate(model, frame), evaluate(model, later))


def test_a_table_is_evaluated_as_baskets_of_its_cells():
    rng = random.Random(1)
    sizes = rng.choices("SML", k=400)
    table = pl.DataFrame(
        {
            "size": sizes,
            "fit": [rng.choice([size, size, "S"]) for size in sizes],
            "day": rng.choices("xy", k=400),
        }
    )
    model = mined(table[:200], layout="table")
    later = [[f"{name}={cell}" for name, cell in row.items()] for row in table[200:].iter_rows(named=True)]
    result = evaluate(model, table[200:], top=1)
    _, ours, _, _ = np.array(list(trials_by_hand(model, later, 1))).T
    commonest = sum(max(Counter(column).values()) for column in table[200:])
    assert (result.hit_rate, result.baseline_hit_rate) == ((ours == 1).mean(), commonest / len(ours))
    assert result.confirmed > 0


def test_a_model_of_itemsets_is_judged_by_itemset():
    itemsets = [ItemSet(["a", "b"], 0.4), ItemSet(["i", "j"], 0.2), ItemSet(["c", "e"], 0.1)]
    result = evaluate(AssociationModel(itemsets=itemsets, minimum_support=0.05), shop(1, 1000))
    assert result.rules.select("holds", "confirmed").rows() == [(True, True), (False, False), (True, False)]
    assert (result.hit_rate, result.ok, result.to_dict()["itemsets"]) == (None, True, 3)
    assert "itemsets but no rules" in str(result)


def test_a_model_without_rules_loses_to_the_best_sellers_and_fails_the_gates():
    result = evaluate(AssociationModel(), shop(1), min_holding=0.5, min_hit_rate=0.1)
    assert (len(result.rules), result.hit_rate, result.served) == (0, 0, 0)
    assert {"below-baseline", "too-few-hold", "hit-rate-too-low"} <= result.report.codes
    assert str(result).startswith("0 rules on 300 transactions")


@pytest.mark.parametrize(
    ("changes", "data", "reason"),
    [({"is_scorable": False}, shop(2), "isScorable"), ({}, [["a"], ["b"], []], "no basket has two items")],
)
def test_without_trials_there_is_no_hit_rate_to_pass_a_gate(changes, data, reason):
    result = evaluate(replace(mined(shop(1)), **changes), data, min_hit_rate=0.01)
    assert (result.hit_rate, result.served, bool(result)) == (None, None, False)
    assert reason in str(result)
    json.dumps(result.to_dict(), allow_nan=False)


def test_the_models_own_data_is_recognised():
    model = mined(shop(1))
    result = pickle.loads(pickle.dumps(evaluate(model, shop(1))))
    assert result.holding == len(model.rules)
    assert "not-new-data" in result.report.codes - evaluate(model, shop(2)).report.codes


@pytest.mark.parametrize(
    "options",
    [{"top": 0}, {"top": 2.5}, {"alpha": 1}, {"min_holding": 80}, {"min_hit_rate": -1}, {"rank_by": "price"}],
)
def test_a_senseless_option_is_named(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        evaluate(random_model(1), shop(1), **options)


@pytest.mark.parametrize("data", [[], [["other", "things"]]])
def test_data_that_does_not_fit_is_refused(data):
    with pytest.raises(DataError):
        evaluate(random_model(1), data)


def test_the_command_is_a_gate_and_writes_the_table(run, tmp_path):
    pmml_assoc.write(mined(shop(1)), model := tmp_path / "model.pmml")
    (data := tmp_path / "later.csv").write_text("".join(",".join(each) + "\n" for each in shop(2) if each))
    result = evaluate(model, data)
    for option, share in (
        ("--min-holding", result.holding / len(result.rules)),
        ("--min-hit-rate", result.hit_rate),
    ):
        statuses = [
            run("evaluate", model, data, option, least).exit_code for least in (share, share + 1e-6, 80)
        ]
        assert statuses == [0, 1, 2]
    done = run("evaluate", model, data, "-o", tmp_path / "rules.parquet")
    assert done.stdout == f"{result}\n"
    same_table(pl.read_parquet(tmp_path / "rules.parquet"), result.rules)
    assert len(pl.read_csv(run("evaluate", model, data, "--format", "csv").stdout_bytes)) == len(result.rules)
    assert [run("evaluate", model, data, "-o", out).exit_code for out in (model, data, "rules.doc")] == [
        2
    ] * 3


def test_hit_rates_are_recommenderlabs(corpus, arules, tmp_path):
    baskets = list(pmml_assoc.read_transactions(corpus / "data" / "groceries.csv"))
    earlier, later = baskets[:8000], baskets[8000:8150]
    theirs = recommenderlab(arules, earlier, later, tmp_path, support=0.002, confidence=0.1)
    model = pmml_assoc.mine(earlier, min_support=0.002, min_confidence=0.1, max_length=3)
    result = evaluate(model, later)
    assert (len(model.rules), result.trials) == (theirs.rules, theirs.trials)
    # Only the order of rules that tie can differ.
    assert [rate.model.value for rate in result.hit_rates.values()] == pytest.approx(
        theirs.hit_rates, abs=0.01
    )


def test_only_a_gate_gives_a_verdict():
    model = mined(shop(1))
    assert str(evaluate(model, shop(2))).endswith("\nno verdict, since no gate was set")
    assert str(evaluate(model, shop(2), min_holding=0)).splitlines()[-1].startswith("passed")


def test_a_threshold_that_the_model_itself_breaks_gives_way_to_its_least_number():
    model = mined(shop(1))
    as_spss_writes_it = replace(model, minimum_support=0.2)
    truthful = replace(model, minimum_support=min(rule.support for rule in model.rules))
    assert evaluate(as_spss_writes_it, shop(1)).holding == len(model.rules)
    later = evaluate(as_spss_writes_it, shop(2))
    assert later.rules["holds"].to_list() == evaluate(truthful, shop(2)).rules["holds"].to_list()
    assert "threshold-not-applied" in later.report.codes


def random_table(seed, size=400):
    """Independent columns: four of categories with some empty cells, and two of true and false."""
    rng = random.Random(seed)
    categories = {name: rng.choices(["p", "q", "r", None], [12, 5, 2, 1], k=size) for name in "abcd"}
    return pl.DataFrame(categories | {name: [rng.random() < 0.3 for _ in range(size)] for name in "yz"})


@pytest.mark.parametrize("top", [1, 2, 4])
def test_in_a_table_the_baseline_offers_no_other_value_of_a_column_that_is_shown(top):
    later = random_table(1)
    rows = [
        {(name, "" if cell is True else cell) for name, cell in row.items() if cell}
        for row in later.iter_rows(named=True)
    ]
    sales = Counter(cell for row in rows for cell in row)
    best = sorted(sales, key=lambda cell: (-sales[cell], cell))
    hits = [
        hidden in [cell for cell in best if cell[0] not in dict(row - {hidden})][:top]
        for row in rows
        for hidden in row
        if len(row) > 1
    ]
    result = evaluate(mined(random_table(0), max_length=2), later, top=top)
    assert result.baseline_hit_rate == pytest.approx(sum(hits) / len(hits))
    assert result.scores["hit_rate"].gain.low <= 0
