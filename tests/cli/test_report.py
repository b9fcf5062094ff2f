import pytest

from tests.support import FIXTURES


@pytest.mark.parametrize(("model", "status", "verdict"), [("shop", 0, "passed"), ("vendor", 1, "failed")])
def test_the_page_is_written_whatever_the_verdict(run, tmp_path, model, status, verdict):
    page = tmp_path / "audit.html"
    result = run("report", FIXTURES / f"{model}.pmml", FIXTURES / "sales.csv", "-o", page)
    assert (result.exit_code, result.stdout) == (status, "")
    assert result.stderr.splitlines()[-1].startswith(verdict)
    assert "</html>" in page.read_text(encoding="utf-8")
