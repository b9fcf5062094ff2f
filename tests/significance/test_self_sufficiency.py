import csv
import json
import math
import random
from itertools import combinations

import pytest
from scipy.stats import hypergeom

import pmml_assoc
from pmml_assoc import AssociationModel, UsageError


def test_the_same_flags_as_opus_miner(corpus):
    with (corpus / "data/groceries.opusminer.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    model = AssociationModel(itemsets=[[name.strip() for name in row["itemset"].split(", ")] for row in rows])
    table = pmml_assoc.assess(model, corpus / "data/groceries.csv", itemsets=True)
    assert len(rows) == 200
    assert table["self_sufficient"].to_list() == [row["self_sufficient"] == "TRUE" for row in rows]


def baskets_with_bundles(seed):
    chance = random.Random(seed)
    bundles = [set(chance.sample("abcdef", size)) for size in (2, 3, 3, 4)]
    return [
        set().union(*(bundle for bundle in bundles if chance.random() < 0.12), chance.sample("abcdef", 1))
        for _ in range(1500)
    ]


def largest_p(itemset, baskets):
    def count(items):
        return sum(set(items) <= basket for basket in baskets)

    parts = (set(part) for size in range(1, len(itemset)) for part in combinations(itemset, size))
    both = count(itemset)
    return max(hypergeom.sf(both - 1, len(baskets), count(part), count(itemset - part)) for part in parts)


@pytest.mark.parametrize("seed", range(4))
def test_the_flags_follow_the_definition(seed):
    baskets = baskets_with_bundles(seed)
    itemsets = [frozenset(items) for size in (4, 3, 2) for items in combinations("abcdef", size)]
    table = pmml_assoc.assess(AssociationModel(itemsets=itemsets), baskets)
    sufficient = []
    for itemset, row in zip(itemsets, table.iter_rows(named=True), strict=True):
        extras = [other - itemset for other in sufficient if other > itemset]
        left = [basket for basket in baskets if not any(extra <= basket for extra in extras)]
        level = 0.05 / 2 ** (len(itemset) - 1) / math.comb(6, len(itemset))
        if row["significant"] and not row["redundant"] and largest_p(itemset, left) <= level:
            sufficient.append(itemset)
    assert table["self_sufficient"].to_list() == [itemset in sufficient for itemset in itemsets]
    assert 0 < len(sufficient) < table["significant"].sum()


def test_show_and_prune_filter_by_it_and_a_short_list_agrees_with_the_whole(run, tmp_path):
    baskets = baskets_with_bundles(0)
    model = pmml_assoc.mine(baskets, itemsets=True, min_support=0.02)
    flags = pmml_assoc.assess(model, baskets)["self_sufficient"].to_list()
    expected = [itemset for itemset, flag in zip(model.itemsets, flags, strict=True) if flag]
    assert list(pmml_assoc.prune(model, baskets, drop="none", self_sufficient=True).itemsets) == expected

    files = tmp_path / "model.pmml", tmp_path / "data.jsonl"
    pmml_assoc.write(model, files[0])
    files[1].write_text("".join(json.dumps(sorted(basket)) + "\n" for basket in baskets))
    shown = json.loads(run("show", *files, "--self-sufficient", "--format", "json").stdout)
    assert [row["id"] for row in shown] == [itemset.id for itemset in expected]
    first = json.loads(run("show", *files, "--top", 10, "--format", "json").stdout)
    assert [row["self_sufficient"] for row in first] == flags[:10]


def test_rules_cannot_be_self_sufficient():
    with pytest.raises(UsageError, match="applies to itemsets"):
        pmml_assoc.prune(
            AssociationModel([pmml_assoc.AssociationRule(["a"], ["b"])]), [], self_sufficient=True
        )
