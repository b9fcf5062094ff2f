"""A command never writes a model that it emptied."""

from dataclasses import replace

import pytest

from pmml_assoc import AssociationModel, ItemSet, mine, read, write
from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
SALES = FIXTURES / "sales.csv"


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Models of each kind, and data in which no two of their items meet."""
    monkeypatch.chdir(tmp_path)
    shop = read(SHOP)
    rows = (f"{order},{item}\n" for order, item in enumerate(shop.items * 20))
    (tmp_path / "apart.csv").write_text("order,item\n" + "".join(rows))
    write(mine(SALES, itemsets=True, min_length=2, min_support=0.1), "itemsets.pmml")
    spare = ItemSet(shop.items, 0.1)
    write(replace(shop, itemsets=[*shop.itemsets, spare], length_limit=None), "spare.pmml")
    (tmp_path / "pairs.csv").write_text("antecedent,consequent\nsoap,bread\n")
    return tmp_path


@pytest.mark.parametrize("out", ["served.pmml", "served.csv"])
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["fill", SHOP, "apart.csv", "--weak", "drop"], "dropped 12 weak rules"),
        (["fill", "spare.pmml", "apart.csv", "--weak", "drop"], "dropped 12 weak rules"),
        (["fill", "itemsets.pmml", "apart.csv", "--weak", "drop"], "weak itemsets"),
        (["convert", SHOP, "apart.csv", "--weak", "drop"], "dropped 12 weak rules"),
        (["convert", SHOP, "apart.csv", "--weak", "drop", "--min-lift", 1], "dropped 12 weak rules"),
        (["convert", "pairs.csv", SALES, "--weak", "drop"], "dropped 1 weak rule"),
        (["convert", SHOP, "--min-lift", 99], "kept 0 of 12 rules"),
        (["mine", SALES, "--min-lift", 99], "nothing-mined"),
    ],
)
def test_an_emptied_model_leaves_the_old_file(run, files, command, cause, out):
    (files / out).write_text("the old model")
    result = run(*command, "-o", out)
    assert (result.exit_code, (files / out).read_text()) == (2, "the old model")
    assert "the model would be empty, so nothing was written" in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize("options", [[], ["--min-lift", 2], [SALES, "--weak", "drop"]])
def test_a_model_that_was_empty_is_converted(run, tmp_path, options):
    empty, out = tmp_path / "empty.pmml", tmp_path / "out.pmml"
    write(AssociationModel([], number_of_transactions=20), empty)
    assert run("convert", empty, *options, "-o", out).exit_code == 0
    assert not read(out).rows
