import json

from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"


def test_a_valid_file_passes(run):
    result = run("validate", SHOP, "--strict")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "passed: 0 errors, 0 warnings")


def test_an_invalid_file_fails(run):
    broken = SHOP.read_text().replace('functionName="associationRules"', "")
    assert run("validate", "-", input=broken).exit_code == 1


def test_an_unreadable_file_hides_no_other_verdict(run, tmp_path):
    broken, absent = tmp_path / "broken.pmml", tmp_path / "absent.pmml"
    broken.write_text(SHOP.read_text().replace('functionName="associationRules"', ""))
    result = run("validate", absent, broken, "--format", "json")
    errors = [finding for finding in json.loads(result.stdout)["findings"] if finding["severity"] == "error"]
    assert result.exit_code == 2
    assert (errors[0]["code"], errors[0]["file"]) == ("unusable-input", str(absent))
    assert errors[-1]["file"] == str(broken)
