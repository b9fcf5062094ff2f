import pytest

from tests.support import FIXTURES


@pytest.mark.parametrize(("model", "status", "verdict"), [("shop", 0, "passed"), ("vendor", 1, "failed")])
def test_the_page_is_written_whatever_the_verdict(run, tmp_path, model, status, verdict):
    page = tmp_path / "audit.html"
    result = run("report", FIXTURES / f"{model}.pmml", FIXTURES / "sales.csv", "-o", page)
    assert (result.exit_code, result.stdout) == (status, "")
    assert result.stderr.splitlines()[-1].startswith(verdict)
    assert "</html>" in page.read_text(encoding="utf-8")


def test_the_page_is_not_written_under_the_name_of_a_table(run, tmp_path):
    result = run("report", FIXTURES / "shop.pmml", "-o", tmp_path / "rules.csv")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "end the name in .html" in result.stderr
