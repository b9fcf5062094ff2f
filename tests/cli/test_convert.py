import json

import pytest

import pmml_assoc
from pmml_assoc import Item
from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
SALES = FIXTURES / "sales.csv"


@pytest.mark.parametrize("suffix", ["csv", "parquet", "json", "jsonl", "csv.gz"])
def test_convert_goes_both_ways(run, tmp_path, suffix):
    table, out = tmp_path / f"rules.{suffix}", tmp_path / "back.pmml"
    assert run("convert", SHOP, "-o", table).exit_code == 0
    for data in ([], [SALES]):
        assert run("convert", table, *data, "-o", out).exit_code == 0
        assert pmml_assoc.read(out).rules == pmml_assoc.read(SHOP).rules
        assert run("verify", out, SALES, "--strict").exit_code == 0


def test_convert_writes_itemsets_to_standard_output(run):
    result = run("convert", SHOP, "-o", "-", "--to", "json", "--itemsets")
    assert len(json.loads(result.stdout)) == len(pmml_assoc.read(SHOP).itemsets)


def test_convert_takes_the_options_of_from_rules(run, tmp_path):
    out, table = tmp_path / "out.pmml", "lhs,rhs,support,confidence\nbread,butter,0.25,0.5\n"
    assert "--transactions" in run("convert", "-", "-o", out, input=table).stderr
    assert "--recompute" in run("convert", "-", SALES, "-o", out, input=table).stderr
    assert not out.exists()
    names = [
        "--model",
        "shop",
        "--item-field",
        "sku",
        "--display-name",
        "bread",
        "Loaf",
        "--weight",
        "bread",
        "2",
    ]
    assert run("convert", "-", "-o", out, "--transactions", "8", *names, input=table).exit_code == 0
    model = pmml_assoc.read(out)
    assert (model.name, model.fields[1].name, model.number_of_transactions) == ("shop", "sku", 8)
    assert model.items[0] == Item("bread", mapped_value="Loaf", weight=2)
    assert run("convert", "-", SALES, "-o", out, "--recompute", input=table).exit_code == 0
    assert pmml_assoc.verify(out, SALES)


@pytest.mark.parametrize(
    "options", [["-o", "x.pmml", "--itemsets"], ["-o", "x.xls"], ["-o", "x.pmml", "--kind", "table"]]
)
def test_convert_refuses_what_it_would_ignore(run, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    assert run("convert", SHOP, *options).exit_code == 2
    assert list(tmp_path.iterdir()) == []


def test_filters_that_keep_nothing_leave_the_old_file(run, tmp_path):
    served = tmp_path / "served.pmml"
    served.write_text("the old model")
    result = run("convert", FIXTURES / "shop.pmml", "--min-lift", 99, "-o", served)
    assert (result.exit_code, served.read_text()) == (2, "the old model")
    assert "kept 0 of 12 rules" in result.stderr
