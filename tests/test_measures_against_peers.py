"""The further measures equal those of arules and mlxtend, from the data and from stored numbers alike."""

import io
import random

import numpy as np
import pandas as pd
import pytest

import pmml_assoc
from pmml_assoc.measures import FURTHER_MEASURES
from tests.support import need_module

CHANCE = random.Random(1)
BASKETS = [
    [item for item in "abcde" if CHANCE.random() < 0.4] + ["f", "g"] * (CHANCE.random() < 0.3) + ["h"]
    for _ in range(200)
]
BASKETS[0] = ["a"]  # so that no item is in every basket, where the peers differ from each other

IN_ARULES = {"added_value": "addedValue", "odds_ratio": "oddsRatio"}
IN_MLXTEND = {
    "conviction": "conviction",
    "certainty": "certainty",
    "zhang": "zhangs_metric",
    "kulczynski": "kulczynski",
}


@pytest.fixture(scope="module", params=["data", "stored numbers"])
def ours(request):
    model = pmml_assoc.mine(BASKETS, min_support=0.05, min_confidence=0.1, max_length=3)
    if request.param == "data":
        return by_sides(pmml_assoc.assess(model, BASKETS, measures=FURTHER_MEASURES).iter_rows(named=True))
    return by_sides(model.to_frame(measures=FURTHER_MEASURES).iter_rows(named=True))


def by_sides(rows):
    return {(frozenset(row["antecedent"]), frozenset(row["consequent"])): row for row in rows}


def assert_same(ours, theirs, name, their_name):
    shared = [sides for sides in ours if sides in theirs]
    assert len(shared) > 150
    found, expected = (
        [rows[sides][key] for sides in shared] for rows, key in ((ours, name), (theirs, their_name))
    )
    found, expected = np.array(found, float), np.array(expected, float)
    # Where a count of 0 divides, the peers' floating-point arithmetic gives NaN or a huge number instead.
    defined = np.isfinite(found)
    assert defined.mean() > 0.7
    np.testing.assert_allclose(found[defined], expected[defined], rtol=1e-9, atol=1e-12, err_msg=name)
    assert not (np.abs(expected[~defined]) < 1e9).any()


def test_against_arules(ours, arules, tmp_path):
    (tmp_path / "baskets.txt").write_text("".join(" ".join(basket) + "\n" for basket in BASKETS))
    script = """
        data <- read.transactions(args[1], sep = " ")
        limits <- list(supp = 0.05, conf = 0.1, minlen = 2, maxlen = 3)
        rules <- apriori(data, limits, control = list(verbose = FALSE))
        side <- function(sets) vapply(as(sets, "list"), paste, "", collapse = "")
        measures <- interestMeasure(rules, args[-1], data, reuse = FALSE)
        table <- cbind(antecedent = side(lhs(rules)), consequent = side(rhs(rules)), measures)
        write.csv(table, row.names = FALSE)
    """
    names = {name: IN_ARULES.get(name, name) for name in FURTHER_MEASURES if name != "zhang"}  # it has none
    printed = arules.run(script, tmp_path / "baskets.txt", *names.values())
    theirs = by_sides(pd.read_csv(io.StringIO(printed)).to_dict("records"))
    for name, their_name in names.items():
        assert_same(ours, theirs, name, their_name)


def test_against_mlxtend(ours):
    mlxtend = need_module("mlxtend.frequent_patterns")
    table = pd.DataFrame([{item: item in basket for item in "abcdefgh"} for basket in BASKETS])
    itemsets = mlxtend.apriori(table, min_support=0.05, use_colnames=True, max_len=3)
    rules = mlxtend.association_rules(itemsets, len(table), min_threshold=0.1)
    theirs = by_sides(
        rules.rename(columns={"antecedents": "antecedent", "consequents": "consequent"}).to_dict("records")
    )
    for name, their_name in IN_MLXTEND.items():
        assert_same(ours, theirs, name, their_name)
