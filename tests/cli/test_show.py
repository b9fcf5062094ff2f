import csv
import json

import pytest
from rich.cells import cell_len

from pmml_assoc import AssociationModel, AssociationRule, Item, read, to_bytes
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
    shown = [row[name] for name in ("antecedent", "stored_lift", "count", "coverage", "leverage_count")]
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


def test_a_row_says_which_numbers_are_stored_and_which_are_counted(run):
    shown = run("show", VENDOR, SALES, "--format", "csv")
    row = rows(shown)[2]
    assert (float(row["stored_lift"]), float(row["lift"])) == (2, 16 / 9)
    assert "stored-apart" in shown.stderr
    agreeing = run("show", SHOP, SALES, "--format", "csv")
    assert "stored" not in agreeing.output


@pytest.mark.parametrize("width", [80, 100, 140])
@pytest.mark.parametrize("model", [SHOP, VENDOR])
def test_the_table_fits_the_terminal(run, monkeypatch, model, width):
    monkeypatch.setenv("COLUMNS", str(width))
    shown = run("show", model, SALES, "--rank-by", "p_value")
    header, *lines = shown.stdout.splitlines()
    assert max(map(len, [header, *lines])) <= width
    assert {"antecedent", "consequent", "confidence", "p_value"} <= set(header.split())
    assert "--columns" in shown.stderr


def test_long_names_wrap_and_lose_nothing(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    names = [f"organic product number {number}" for number in range(6)] + ["緑茶" * 20]
    model = to_bytes(AssociationModel([AssociationRule(names, ["x"], 0.5, 1)], number_of_transactions=2))
    shown = run("show", "-", "--columns", "antecedent,support", input=model).stdout
    assert max(map(cell_len, shown.splitlines())) <= 60
    assert "".join(shown.replace("0.5", "").split()[2:]) == "{" + ",".join(names).replace(" ", "") + "}"


def test_text_has_display_names_and_tables_have_values(run):
    rule = AssociationRule([Item("85123A", mapped_value="Lantern")], ["tea"], 0.5, 1)
    model = to_bytes(AssociationModel([rule], number_of_transactions=2))
    assert run("show", "-", input=model).stdout.split()[5:8] == ["1", "{Lantern}", "{tea}"]
    assert rows(run("show", "-", "--format", "csv", input=model))[0]["antecedent"] == '["85123A"]'


@pytest.mark.parametrize("data", [[], [SALES]])
def test_columns_and_ranking_take_further_measures(run, data):
    shown = run("show", SHOP, *data, "--columns", "rule_id, cosine", "--rank-by", "phi", "--format", "csv")
    baskets = oracle.long_baskets(SALES)
    expected = {}
    for position, rule in enumerate(read(SHOP).rules, 1):
        left, right = ({item.value for item in side} for side in (rule.antecedent, rule.consequent))
        a, c, b = (sum(items <= set(basket) for basket in baskets) for items in (left, right, left | right))
        expected[str(position)] = (20 * b - a * c) / (a * c * (20 - a) * (20 - c)) ** 0.5, b / (a * c) ** 0.5
    assert list(rows(shown)[0]) == ["rule_id", "cosine"]
    phis, cosines = zip(*(expected[row["rule_id"]] for row in rows(shown)), strict=True)
    assert list(phis) == pytest.approx(sorted(phis, reverse=True))
    assert [float(row["cosine"]) for row in rows(shown)] == pytest.approx(cosines)


def test_an_unknown_column_is_refused_with_the_choices(run):
    refused = run("show", SHOP, "--columns", "lfit")
    assert (refused.exit_code, "conviction" in refused.stderr) == (2, True)


def test_show_filters_as_select_does(run):
    shown = rows(run("show", SHOP, "--min-lift", 2, "--containing", "tea", "--format", "csv"))
    selected = read(SHOP).select(min_lift=2, containing="tea").to_frame()
    assert [row["rule_id"] for row in shown] == selected["rule_id"].to_list() != []
