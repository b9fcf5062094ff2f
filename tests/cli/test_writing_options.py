"""What the commands that write a model have in common."""

import json
from dataclasses import replace

import pytest

from pmml_assoc import (
    Application,
    AssociationModel,
    AssociationRule,
    Header,
    from_rules,
    read,
    validate,
    write,
)
from tests.support import FIXTURES

SHOP, SALES = FIXTURES / "shop.pmml", FIXTURES / "sales.csv"
COMMANDS = [("mine", SALES, "--min-support", "3"), ("fill", SHOP, SALES), ("convert", SHOP)]
every_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])


@every_command
@pytest.mark.parametrize(
    ("name", "start"),
    [("x.csv", b"rule_id,"), ("x.XLSX", b"PK"), ("x.parquet", b"PAR1"), ("x.json", b"[{"), ("x.jsonl", b"{")],
)
def test_the_name_of_the_output_chooses_its_format(run, tmp_path, command, name, start):
    assert run(*command, "-o", tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)
    assert run(*command, "-o", tmp_path / "x.pmml").exit_code == 0
    assert len(from_rules(tmp_path / name).rules) == len(read(tmp_path / "x.pmml").rules)


@every_command
@pytest.mark.parametrize(
    "options", [["x.xls"], ["x.csv", "--copyright", "me"], ["x.csv", "--pmml-version", "4.3"]]
)
def test_what_a_table_cannot_be_or_hold_is_refused(run, tmp_path, command, options):
    assert run(*command, "-o", tmp_path / options[0], *options[1:]).exit_code == 2
    assert list(tmp_path.iterdir()) == []


@every_command
def test_the_header_options(run, tmp_path, command):
    options = ["--copyright", "me", "--description", "d", "--model-version", "3", "--timestamp", "May"]
    run(*command, "-o", tmp_path / "x.pmml", *options, "--annotation", "a", "--annotation", "b")
    header = read(tmp_path / "x.pmml").header
    assert (header.copyright, header.description, header.model_version) == ("me", "d", "3")
    assert (header.annotations[-2:], header.timestamp) == (("a", "b"), "May")


def test_naming_the_application_of_a_new_model_adds_no_annotation(run, tmp_path):
    run(*COMMANDS[0], "-o", tmp_path / "x.pmml", "--application", "Till")
    assert read(tmp_path / "x.pmml").header == Header(application=Application("Till"))


def test_convert_says_so_in_a_vendors_header_only_if_it_changed_the_file(run, tmp_path):
    vendor, one, other = (tmp_path / name for name in ("vendor.pmml", "one.pmml", "other.pmml"))
    write(replace(read(SHOP), header=Header(application="Till")), vendor)
    run("convert", vendor, "-o", one)
    assert one.read_bytes() == vendor.read_bytes()
    for out in (one, other):
        run("convert", vendor, "-o", out, "--pmml-version", "4.3")
    assert one.read_bytes() == other.read_bytes()
    (annotation,) = read(one).header.annotations
    assert annotation.endswith("rewrote this file as PMML 4.3.")
    assert read(one).header.timestamp is None


@pytest.mark.parametrize("data", [[], [SALES]])
def test_convert_extracts_the_model_that_is_named(run, tmp_path, data):
    write([replace(read(SHOP), name=name) for name in ("summer", "winter")], tmp_path / "both.pmml")
    run("convert", tmp_path / "both.pmml", *data, "--model", "winter", "-o", tmp_path / "x.pmml")
    assert b"summer" not in (tmp_path / "x.pmml").read_bytes()
    assert read(tmp_path / "x.pmml").name == "winter"


def test_convert_filters_as_select_does(run, tmp_path):
    filters = ["--min-support", "4", "--min-leverage", "0", "--min-confidence", "60%", "--exclude", "tea"]
    result = run("convert", SHOP, "-o", tmp_path / "x.pmml", *filters)
    expected = read(SHOP).select(min_support=4, min_leverage=0, min_confidence=0.6, exclude="tea")
    assert read(tmp_path / "x.pmml") == expected
    assert expected.rules
    assert f"kept {len(expected.rules)} of 12 rules" in result.stderr


@pytest.mark.parametrize(
    "rule", [AssociationRule(["a"], ["b"], 0.8, 0.5), AssociationRule(["a"], ["a"], 0.5, 1)]
)
def test_a_written_file_that_would_not_validate_is_a_warning_and_no_failure(run, tmp_path, rule):
    write(AssociationModel([rule], number_of_transactions=10), tmp_path / "in.pmml")
    result = run("convert", tmp_path / "in.pmml", "-o", tmp_path / "x.pmml", "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (0, True)
    warned = [finding["code"] for finding in report["findings"] if finding["severity"] == "warning"]
    assert sorted(warned) == sorted(validate(tmp_path / "x.pmml").only("error", "warning").codes) != []
