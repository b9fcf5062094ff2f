import json
from dataclasses import replace

import polars as pl
import pytest

from pmml_assoc import AssociationModel, AssociationRule, ItemSet, UsageError, diff, write

STEADY = AssociationRule(["milk"], ["bread"], 0.25, 0.5, 1.25)
MOVING = AssociationRule(["bread"], ["milk"], 1 / 3, 2 / 3, 1.5)
GONE = AssociationRule(["bread", "milk"], ["tea"], 0.125, 0.25, 2.0)
COME = AssociationRule(["tea"], ["milk"], 0.125, 0.75, 3.0)


def model(*rules):
    own = {"minimum_support": 0.1, "minimum_confidence": 0.2, "items": ["milk", "bread", "tea"]}
    return AssociationModel(rules, number_of_transactions=840, **own)


OLD = model(STEADY, GONE, MOVING)
NEW = model(COME, replace(MOVING, support=0.35, confidence=6 / 7), STEADY)


def test_the_text_opens_with_the_counts_and_tells_of_a_changed_rule_once():
    assert str(diff(OLD, NEW)).splitlines() == [
        "rules: 2 kept (1 of them changed), 1 removed, 1 added",
        "error[rule-removed]: removed rule 2 {bread, milk} -> {tea}",
        "error[rule-added]: added rule 1 {tea} -> {milk}",
        "error[confidence-changed]: rule 2 {bread} -> {milk}: "
        "confidence changed from 0.667 to 0.857, support from 0.333 to 0.35",
        "3 differences",
    ]


def test_programs_get_each_measure_under_its_own_code_with_every_digit():
    report = diff(OLD, NEW)
    assert report.codes == {"rule-removed", "rule-added", "support-changed", "confidence-changed"}
    assert [finding.details["old"] for finding in report.only("support-changed")] == [1 / 3]
    assert report.to_dict()["rules"] == {"kept": 2, "changed": 1, "removed": 1, "added": 1}


def test_the_table_has_a_row_per_rule_of_either_model():
    columns = "status", "antecedent", "old_rule_id", "new_rule_id", "old_confidence", "new_confidence"
    assert diff(OLD, NEW).rules.select(columns).rows() == [
        ("unchanged", ["milk"], "1", "3", 0.5, 0.5),
        ("removed", ["bread", "milk"], "2", None, 0.25, None),
        ("changed", ["bread"], "3", "2", 2 / 3, 6 / 7),
        ("added", ["tea"], None, "1", None, 0.75),
    ]


@pytest.mark.parametrize(
    ("old", "new", "statuses"),
    [(model(), model(), []), (model(), model(COME), ["added"]), (model(GONE), model(), ["removed"])],
)
def test_the_table_of_a_model_without_rules(old, new, statuses):
    assert diff(old, new).rules["status"].to_list() == statuses


@pytest.mark.parametrize(
    ("min_change", "expected"),
    [(0.05, ["support-changed", "confidence-changed"]), (0.06, ["confidence-changed"]), (0.3, [])],
)
def test_a_least_change_is_a_share_of_the_old_value(min_change, expected):
    report = diff(model(MOVING), model(NEW.rules[1]), min_change=min_change)
    assert [finding.code for finding in report] == expected
    assert report.rules["status"].to_list() == ["changed" if expected else "unchanged"]


def test_a_least_change_hides_no_measure_that_comes_or_goes():
    assert diff(model(STEADY), model(replace(STEADY, lift=None)), min_change=9).codes == {"lift-changed"}


def test_a_change_of_leverage_is_a_share_of_the_support():
    old, new = (model(replace(STEADY, leverage=leverage)) for leverage in (0.0001, 0.0101))
    assert [diff(old, new, min_change=share).ok for share in (0.03, 0.05)] == [False, True]


@pytest.mark.parametrize("min_change", [-0.1, float("nan"), "10%"])
def test_a_least_change_must_be_a_share(min_change):
    with pytest.raises(UsageError, match="min_change"):
        diff(OLD, NEW, min_change=min_change)


def test_models_of_itemsets_are_compared_by_itemset():
    old = AssociationModel(itemsets=[ItemSet(["tea"], 0.5), ItemSet(["jam"], 0.25)])
    new = AssociationModel(itemsets=[ItemSet(["tea"], 0.52), ItemSet(["jam", "tea"], 0.25)])
    assert str(diff(old, new)).startswith("itemsets: 1 kept (1 of them changed), 1 removed, 1 added\n")
    assert diff(old, new, min_change=0.1).rules.select("status", "items", "new_support").rows() == [
        ("unchanged", ["tea"], 0.52),
        ("removed", ["jam"], None),
        ("added", ["jam", "tea"], 0.25),
    ]


def test_the_command_gives_the_table_and_keeps_its_exit_status(run, tmp_path):
    write(OLD, old := tmp_path / "old.pmml")
    write(NEW, new := tmp_path / "new.pmml")
    printed = run("diff", old, new, "--format", "csv")
    saved = run("diff", old, new, "-o", tmp_path / "changes.csv", "--format", "json")
    assert (printed.exit_code, saved.exit_code) == (1, 1)
    assert printed.stdout == (tmp_path / "changes.csv").read_text()
    assert pl.read_csv(printed.stdout_bytes)["status"].to_list() == [
        "unchanged",
        "removed",
        "changed",
        "added",
    ]
    assert printed.stderr.startswith("rules: 2 kept")
    assert json.loads(saved.stdout)["rules"]["added"] == 1
    assert "(0 of them changed)" in run("diff", old, new, "--min-change", 0.5).stdout


def test_the_table_never_replaces_a_model(run, tmp_path):
    write(OLD, old := tmp_path / "old.pmml")
    before = old.read_bytes()
    assert run("diff", old, old, "-o", old, "--format", "csv").exit_code == 2
    assert old.read_bytes() == before
