import json

import pytest

from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
VENDOR = FIXTURES / "vendor.pmml"
SALES = FIXTURES / "sales.csv"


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
