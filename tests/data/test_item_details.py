import io

import pandas as pd
import pytest

from pmml_assoc import AssociationModel, AssociationRule, Item, PmmlAssocError, fill, from_rules, mine, read

SALES = b"""InvoiceNo;StockCode;Description;UnitPrice
1;17;TEA;2,50
1;23;JAM ;1
2;17;TEA;2.5
3;17;damaged;0
3;23;;
4;99;SOAP;free
"""
RULES = [(["17"], ["23"])]
COLUMNS = {"name_column": "description", "weight_column": "UnitPrice", "item_column": "StockCode"}


@pytest.mark.parametrize(
    "data", [bytes, io.BytesIO, lambda text: pd.read_csv(io.BytesIO(text), sep=";", chunksize=2)]
)
def test_each_item_gets_its_commonest_name_and_weight(data):
    model = from_rules(RULES, data(SALES), **COLUMNS)
    assert model.items == (
        Item("17", mapped_value="TEA", weight=2.5),
        Item("23", mapped_value="JAM", weight=1),
    )
    assert [change.code for change in model.changes].count("item-detail-varies") == 2


@pytest.mark.parametrize("data", [bytes, io.BytesIO])
def test_fill_and_mine_take_the_columns_too(data):
    described = (Item("17", mapped_value="TEA", weight=2.5), Item("23", mapped_value="JAM", weight=1))
    assert fill(AssociationModel([AssociationRule(*RULES[0])]), data(SALES), **COLUMNS).items == described
    assert mine(data(SALES), min_support=2, **COLUMNS).items == described


def test_the_commands_take_the_columns(run, tmp_path):
    sales, plain, mined, filled = (tmp_path / name for name in ("s.csv", "p.pmml", "m.pmml", "f.pmml"))
    sales.write_bytes(SALES)
    reading = ("--item-column", "StockCode")
    columns = (*reading, "--name-column", "Description", "--weight-column", "UnitPrice")
    run("mine", sales, "--min-support", 2, *reading, "-o", plain)
    run("mine", sales, "--min-support", 2, *columns, "-o", mined)
    run("fill", plain, sales, *columns, "-o", filled)
    for written in (mined, filled):
        assert [(item.mapped_value, item.weight) for item in read(written).items] == [
            ("TEA", 2.5),
            ("JAM", 1),
        ]


@pytest.mark.parametrize("name_column", ["Description", "description", "3"])
@pytest.mark.parametrize("data", [bytes, io.BytesIO, lambda text: pd.read_csv(io.BytesIO(text), sep=";")])
def test_the_name_column_is_not_the_item_column(data, name_column):
    with pytest.raises(PmmlAssocError, match="which column holds the items"):
        mine(data(SALES), min_support=2)
    for model in (
        mine(data(SALES), min_support=2, name_column=name_column),
        fill(AssociationModel([AssociationRule(*RULES[0])]), data(SALES), name_column=name_column),
        from_rules(RULES, data(SALES), name_column=name_column),
    ):
        assert model.items == (Item("17", mapped_value="TEA"), Item("23", mapped_value="JAM"))


def test_a_column_of_weights_does_not_settle_which_holds_the_items():
    with pytest.raises(PmmlAssocError, match="which column holds the items"):
        mine(SALES, min_support=2, weight_column="UnitPrice")


def test_a_name_that_is_given_wins():
    model = from_rules(RULES, SALES, display_names={17: "Tea"}, **COLUMNS)
    assert [item.mapped_value for item in model.items] == ["Tea", "JAM"]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (None, {"name_column": "Description"}, "needs data"),
        ([["17", "23"]], {"name_column": "Description"}, "needs long data"),
        (b"17,23\n17\n23,17,5\n", {"name_column": "Description"}, "needs long data"),
        (SALES, {"name_column": "Title"}, "no column 'Title'"),
        (SALES, {"weight_column": "Description"}, "must be a plain number"),
    ],
)
def test_a_column_that_cannot_serve_is_refused(data, options, cause):
    with pytest.raises(PmmlAssocError, match=cause):
        from_rules(RULES, data, **options)
