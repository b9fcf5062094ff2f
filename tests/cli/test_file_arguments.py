import pytest

from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
SALES = FIXTURES / "sales.csv"


@pytest.mark.parametrize("command", [("fill", SHOP), ("convert", SHOP), ("mine",), ("recommend", SHOP)])
def test_the_data_is_never_written_over(run, tmp_path, command):
    data = tmp_path / "sales.csv"
    data.write_bytes(SALES.read_bytes())
    assert run(*command, data, "-o", data).exit_code == 2
    assert data.read_bytes() == SALES.read_bytes()


def test_standard_input_twice(run):
    assert "only once" in run("verify", "-", "-", input=SHOP.read_bytes()).stderr
