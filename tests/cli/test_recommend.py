import csv
import io
import json
import shutil
from dataclasses import replace

import polars as pl
import pytest

from pmml_assoc import Item, Recommender, read, write
from tests.samples import MEASURES, expected_ids
from tests.support import FIXTURES

MODEL, SALES, BASKETS = (FIXTURES / name for name in ("shop.pmml", "sales.csv", "baskets.csv"))


def test_one_basket(run):
    options = [
        "--basket",
        "jam",
        "--basket",
        "soap",
        "--basket",
        "butter",
        "--rank-by",
        "lift",
        "--ascending",
    ]
    result = run("recommend", MODEL, *options, "--algorithm", "recommendation", "--format", "json")
    expected = expected_ids(read(MODEL).rules, ["jam", "butter"], "recommendation", "lift", ascending=True)
    assert [row["rule_id"] for row in json.loads(result.stdout)] == expected
    assert "no item 'soap'" in result.stderr
    assert "{bread}" in run("recommend", MODEL, "--basket", "butter").stdout


def test_csv_has_a_row_per_transaction_and_rank(run):
    rows = list(
        csv.DictReader(io.StringIO(run("recommend", MODEL, BASKETS, "--top", 2, "--format", "csv").stdout))
    )
    assert list(rows[0]) == ["transaction", "rank", "rule_id", "antecedent", "consequent", *MEASURES]
    rules, baskets = read(MODEL).rules, [line.split(",") for line in BASKETS.read_text().splitlines()]
    assert [(int(row["transaction"]), int(row["rank"]), row["rule_id"]) for row in rows] == [
        (number, rank, id)
        for number, basket in enumerate(baskets, 1)
        for rank, id in enumerate(expected_ids(rules, basket)[:2], 1)
    ]
    assert json.loads(rows[0]["consequent"]) == [
        i.value for i in rules[int(rows[0]["rule_id"]) - 1].consequent
    ]


def test_files_are_written_by_their_names(run, tmp_path):
    assert run("recommend", MODEL, SALES, "-o", tmp_path / "out.parquet").exit_code == 0
    assert pl.read_parquet(tmp_path / "out.parquet").equals(Recommender(MODEL).recommend_all(SALES))


def test_data_with_none_of_the_items_is_pointed_out(run, tmp_path):
    (tmp_path / "other.csv").write_text("receipt,product\n1,soap\n1,rope\n2,soap\n")
    result = run("recommend", MODEL, tmp_path / "other.csv", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, [])
    assert "no-known-item" in result.stderr


def test_items_and_outputs(run):
    def rows(option):
        return json.loads(run("recommend", MODEL, "--basket", "butter", option, "--format", "json").stdout)

    best = expected_ids(read(MODEL).rules, ["butter"])[0]
    assert (rows("--items")[0]["item"], rows("--items")[0]["rule_id"]) == ("bread", best)
    assert (rows("--outputs")[0]["consequent_1"], rows("--outputs")[0]["rule_id_1"]) == (["bread"], best)


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        [SALES, "--basket", "jam"],
        [SALES, "--outputs", "--top", "2"],
        [SALES, "--outputs", "--items"],
        [SALES, "--items", "--algorithm", "ruleAssociation"],
        ["missing.csv"],
    ],
)
def test_calls_that_make_no_sense(run, arguments):
    result = run("recommend", MODEL, *arguments, "--format", "csv")
    assert (result.exit_code, result.stdout) == (2, "")


@pytest.mark.parametrize("role", ["model", "data"])
def test_the_result_never_replaces_an_input(run, tmp_path, role):
    copies = {"model": shutil.copy(MODEL, tmp_path), "data": shutil.copy(SALES, tmp_path)}
    result = run("recommend", *copies.values(), "-o", copies[role], "--format", "csv")
    assert (result.exit_code, f"is the {role} itself" in result.stderr) == (2, True)
    assert [(tmp_path / path.name).read_bytes() for path in (MODEL, SALES)] == [
        MODEL.read_bytes(),
        SALES.read_bytes(),
    ]


def test_a_near_miss_is_pointed_out(run):
    assert (
        "no item 'Bread', only 'bread'"
        in run("recommend", FIXTURES / "shop.pmml", "--basket", "Bread").stderr
    )


def test_baskets_that_get_nothing_are_counted_and_can_fall_back(run):
    rules, baskets = read(MODEL).rules, [line.split(",") for line in BASKETS.read_text().splitlines()]
    unserved = sum(not expected_ids(rules, basket) for basket in baskets)
    assert f"{unserved} of 20 transactions got nothing" in run("recommend", MODEL, BASKETS).stderr
    result = run("recommend", MODEL, BASKETS, "--items", "--fallback", "--top", 1, "--format", "json")
    assert [row["is_fallback"] for row in json.loads(result.stdout)].count(True) == unserved
    assert "got nothing" not in result.stderr
    assert run("recommend", MODEL, BASKETS, "--fallback").exit_code == 2


def test_products_for_one_basket_fit_a_terminal(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    call = ("recommend", MODEL, "--basket", "jam", "--items")
    header, *rows = run(*call).stdout.splitlines()
    assert header.split() == ["rank", "item", "rule_id", "antecedent", *MEASURES[:-1]]
    assert [row.split()[:2] for row in rows] == [["1", "bread"], ["2", "butter"]]
    assert run(*call, "--format", "csv").stdout.startswith(
        "transaction,rank,item,name,rule_id,antecedent,cons"
    )


def test_a_narrow_terminal_keeps_the_measure_that_ranks(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    result = run("recommend", MODEL, "--basket", "jam", "--rank-by", "affinity")
    assert {"affinity", "leverage"} & set(result.stdout.split()) == {"affinity"}
    assert "--format csv gives every column" in result.stderr


def test_display_names_are_printed_beside_the_codes(run, tmp_path):
    write(replace(read(MODEL), items=[Item("bread", mapped_value="Sourdough")]), tmp_path / "named.pmml")
    result = run("recommend", tmp_path / "named.pmml", "--basket", "jam", "--items")
    assert result.stdout.splitlines()[1].split()[:3] == ["1", "bread", "Sourdough"]
