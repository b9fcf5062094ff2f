import pytest

from pmml_assoc import mine, read
from tests.support import FIXTURES

SALES = FIXTURES / "sales.csv"


@pytest.mark.parametrize("support", ["0.15", "15%", "3"])
def test_a_support_is_a_share_a_percentage_or_a_count(run, support):
    expected = mine(SALES, min_support=0.15).rules
    assert expected
    assert read(run("mine", SALES, "--min-support", support, "-o", "-").stdout_bytes).rules == expected


def test_a_support_that_is_no_number(run):
    result = run("mine", SALES, "--min-support", "often", "-o", "-")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "'often' is not a number" in result.stderr
