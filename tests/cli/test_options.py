import pytest

from pmml_assoc import measures, read, validate
from pmml_assoc.cli import options
from pmml_assoc.pmml.schema.versions import WRITABLE
from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
SALES = FIXTURES / "sales.csv"
BASKETS = FIXTURES / "baskets.csv"


def test_the_choices_are_the_librarys(run):
    assert options.MEASURES == measures.MEASURES
    assert f"[{'|'.join(WRITABLE)}]" in run("fill", "--help").stdout


def test_several_models_are_asked_about(run):
    head, body = SHOP.read_text().removesuffix("</PMML>\n").split("<AssociationModel")
    both = f"{head}<AssociationModel{body}<AssociationModel{body.replace('shop', 'other')}</PMML>"
    asked = run("verify", "-", SALES, input=both)
    assert (asked.exit_code, "'shop', 'other'" in asked.stderr) == (2, True)
    filled = run("fill", "-", SALES, "--model", "other", "-o", "-", input=both).stdout_bytes
    assert read(filled) == read(SHOP)
    assert read(filled, name="other").max_number_of_items_per_transaction == 4


@pytest.mark.parametrize("command", [["fill", SHOP, SALES], ["convert", SHOP], ["mine", SALES]])
def test_commands_that_write_take_an_output_and_samples(run, tmp_path, command):
    out = tmp_path / "out.pmml"
    result = run(
        *command, "-o", out, "--output-top", 2, "--output-rank-by", "lift", "--verification", BASKETS
    )
    assert "verification-added" in result.stderr
    assert {(field.rank, field.rank_basis) for field in read(out).outputs} == {(1, "lift"), (2, "lift")}
    report = validate(out, strict=True)
    assert report.ok
    assert "verification-replayed" in report.codes
