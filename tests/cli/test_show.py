import csv
import json

from pmml_assoc import AssociationModel, AssociationRule, to_bytes
from tests import oracle
from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
VENDOR = FIXTURES / "vendor.pmml"
SALES = FIXTURES / "sales.csv"


def rows(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def test_show(run):
    assert run("show", VENDOR, "--rank-by", "lift", "--top", "2").stdout.splitlines() == [
        "rule_id  antecedent  consequent  support  confidence  lift",
        "4        {biscuits}  {tea}          0.15        0.75     3",
        "3        {coffee}    {milk}          0.2         0.8     2",
    ]


def test_show_with_data(run):
    row = rows(run("show", VENDOR, SALES, "--format", "csv"))[2]
    shown = [row[name] for name in ("antecedent", "lift", "count", "coverage", "leverage_count")]
    assert shown == ['["coffee"]', "2.0", "4", "0.25", "1.75"]
    baskets = oracle.long_baskets(SALES)
    itemsets = json.loads(run("show", SHOP, SALES, "--itemsets", "--format", "json").stdout)
    assert [row["leverage"] for row in itemsets] == [
        oracle.itemset_leverage(baskets, row["items"]) for row in itemsets
    ]


def test_show_cannot_rank_by_what_is_absent(run):
    assert run("show", VENDOR, "--rank-by", "leverage").exit_code == 2


def test_names_stay_text(run):
    rule = AssociationRule(["[red]x\x9b2J"], ["=1+1"], 0.5, 1, id="=cmd()")
    model = to_bytes(AssociationModel([rule], number_of_transactions=2))
    assert r"{[red]x\x9b2J}" in run("show", "-", input=model).stdout
    (row,) = rows(run("show", "-", "--format", "csv", input=model))
    assert (row["rule_id"], row["consequent"]) == ("'=cmd()", '["=1+1"]')
