from pmml_assoc import read
from tests.support import FIXTURES

VENDOR = FIXTURES / "vendor.pmml"
SALES = FIXTURES / "sales.csv"


def test_fill_through_pipes(run):
    result = run("fill", "-", SALES, "-o", "-", input=VENDOR.read_bytes())
    assert read(result.stdout_bytes).rules[2].lift == 16 / 9
    assert "changed lift on 1 rule" in result.stderr


def test_fill_in_place(run, tmp_path):
    path = tmp_path / "model.pmml"
    path.write_bytes(VENDOR.read_bytes())
    assert run("fill", path, SALES, "-o", path, "--pmml-version", "4.3").exit_code == 0
    assert (read(path).version, run("verify", path, SALES, "--strict").exit_code) == ("4.3", 0)
