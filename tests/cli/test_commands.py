import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pmml_assoc import AssociationModel, AssociationRule, measures, read, to_bytes
from pmml_assoc.cli import options
from pmml_assoc.pmml.schema.versions import WRITABLE
from tests import oracle
from tests.support import FIXTURES

SHOP, VENDOR, SALES = FIXTURES / "shop.pmml", FIXTURES / "vendor.pmml", FIXTURES / "sales.csv"


def rows(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def test_the_choices_are_the_librarys():
    assert (options.MEASURES, options.VERSIONS) == (measures.MEASURES, WRITABLE)


def test_verify_exits_with_its_verdict(run):
    assert run("verify", SHOP, SALES).exit_code == 0
    result = run("verify", VENDOR, SALES)
    assert result.exit_code == 1
    assert result.stdout.startswith(
        f"{VENDOR}:29: error[wrong-lift]: rule 3 {{coffee}} -> {{milk}} has lift 2,"
    )


def test_a_report_as_json(run):
    report = json.loads(run("verify", VENDOR, SALES, "--format", "json").stdout)
    assert report["ok"] is False
    assert all(
        {"severity", "code", "message", "file", "line"} <= set(finding) for finding in report["findings"]
    )


@pytest.mark.parametrize(
    "arguments", [("absent.pmml", SALES), (SHOP, "absent.csv"), (SALES, SHOP), (FIXTURES, SALES)]
)
def test_unusable_input_exits_2(run, arguments):
    result = run("verify", *arguments)
    assert (result.exit_code, result.stdout, result.stderr[:7]) == (2, "", "error: ")
    assert json.loads(run("verify", *arguments, "--format", "json").stdout)["ok"] is False


def test_fill_through_pipes(run):
    result = run("fill", "-", SALES, "-o", "-", input=VENDOR.read_bytes())
    assert read(result.stdout_bytes).rules[2].lift == 16 / 9
    assert "changed lift on 1 rule" in result.stderr


def test_fill_in_place(run, tmp_path):
    path = tmp_path / "model.pmml"
    path.write_bytes(VENDOR.read_bytes())
    assert run("fill", path, SALES, "-o", path, "--pmml-version", "4.3").exit_code == 0
    assert (read(path).version, run("verify", path, SALES, "--strict").exit_code) == ("4.3", 0)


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


def test_several_models_are_asked_about(run):
    head, body = SHOP.read_text().removesuffix("</PMML>\n").split("<AssociationModel")
    both = f"{head}<AssociationModel{body}<AssociationModel{body.replace('shop', 'other')}</PMML>"
    asked = run("verify", "-", SALES, input=both)
    assert (asked.exit_code, "'shop', 'other'" in asked.stderr) == (2, True)
    filled = run("fill", "-", SALES, "--model", "other", "-o", "-", input=both).stdout_bytes
    assert read(filled) == read(SHOP)
    assert read(filled, name="other").max_number_of_items_per_transaction == 4


@pytest.mark.parametrize("command", [("fill", SHOP), ("convert", SHOP), ("mine",), ("recommend", SHOP)])
def test_the_data_is_never_written_over(run, tmp_path, command):
    data = tmp_path / "sales.csv"
    data.write_bytes(SALES.read_bytes())
    assert run(*command, data, "-o", data).exit_code == 2
    assert data.read_bytes() == SALES.read_bytes()


def test_standard_input_twice(run):
    assert "only once" in run("verify", "-", "-", input=SHOP.read_bytes()).stderr


def process(*arguments, **options):
    command = [sys.executable, "-m", "pmml_assoc", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(("validate", SHOP), 0), (("verify", VENDOR, SALES), 1), (("show", SHOP, "--format", "csv"), 0)],
)
def test_a_closed_pipe_changes_no_verdict(arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    result = process(*arguments, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (status, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output():
    with Path("/dev/full").open("w") as full:
        result = process("validate", SHOP, "--format", "json", stdout=full)
    assert (result.returncode, result.stderr) == (
        2,
        "error: cannot write <stdout>: No space left on device\n",
    )


def test_a_terminal_that_lacks_a_character():
    model = to_bytes(
        AssociationModel([AssociationRule(["茶"], ["b"], 0.5, 1)], number_of_transactions=2)
    ).decode()
    narrow = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert (
        r"{\u8336}"
        in process("show", "-", input=model, encoding="utf-8", stdout=subprocess.PIPE, env=narrow).stdout
    )
