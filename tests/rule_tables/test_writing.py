import csv
import io
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmml_assoc
from pmml_assoc import AssociationRule, Field, Item, from_rules, write_rules
from tests.support import FIXTURES

SHOP = FIXTURES / "shop.pmml"
FORMATS = ["csv", "parquet", "json", "jsonl"]
AWKWARD = [
    "=1+1",
    "'quoted",
    "'=x",
    " lead",
    "a,b",
    'say "hi"',
    "x\ny",
    "007",
    "NA",
    "é;ü",
    "{a}",
    "-",
    "b\\",
    "@",
]
NAMES = st.sampled_from(AWKWARD) | st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1)


def model_of(items, ids=(None, None), **options):
    a, b, c = items
    rules = [
        AssociationRule([a, b], [c], 0.25, 0.5, 2.0, 0.125, 0.5, id=ids[0]),
        AssociationRule([], [a], 0.5, 0.5, 1.0, 0.0, 0.5, id=ids[1]),
    ]
    return pmml_assoc.AssociationModel(rules, number_of_transactions=4, **options)


def saved(model, format, **options):
    write_rules(model, file := io.BytesIO(), format=format, **options)
    return file.getvalue()


@given(
    st.lists(NAMES, min_size=3, max_size=3, unique=True),
    st.lists(NAMES, min_size=2, max_size=2, unique=True),
    st.sampled_from(FORMATS),
)
def test_tables_come_back_equal(names, ids, format):
    model = model_of(names, ids)
    assert list(from_rules(saved(model, format)).rules) == list(model.rules)


@pytest.mark.parametrize("format", [*FORMATS, "polars", "pandas", "arrow"])
@pytest.mark.parametrize("grouped", [False, True])
def test_fields_categories_display_names_and_weights_come_back(format, grouped):
    items = [
        Item("yes", field="a=b", category="yes", weight=1.5),
        Item("yes", field="c", category="yes", mapped_value="=C"),
        Item("d", field="d"),
    ]
    model = model_of(items)
    model = replace(model, fields=(Field("id", usage="group"), *model.fields)) if grouped else model
    frame = model.to_frame()
    frames = {"polars": frame, "pandas": frame.to_pandas(), "arrow": frame.to_arrow()}
    again = from_rules(frames[format] if format in frames else saved(model, format), number_of_transactions=4)
    assert again.rules == model.rules
    assert (set(again.items), set(again.fields)) == (set(items), set(model.fields))


def test_a_table_model_whose_items_name_no_field_stays_one():
    model = model_of(
        ["area=urban", "owner", "area=rural"], fields=[Field("area"), Field("owner", data_type="boolean")]
    )
    again = from_rules(saved(model, "csv"))
    assert (again.rules, again.fields) == (model.rules, model.fields)


def test_a_spreadsheet_is_read(tmp_path):
    model = model_of(["a", "b", "c"])
    pl.read_csv(saved(model, "csv")).write_excel(tmp_path / "rules.xlsx")
    assert from_rules(tmp_path / "rules.xlsx").rules == model.rules


@pytest.mark.parametrize("format", FORMATS)
def test_itemsets_come_back_equal(format):
    model = pmml_assoc.read(SHOP)
    again = from_rules(saved(model, format, itemsets=True))
    assert [(s, s.support, s.id) for s in again.itemsets] == [(s, s.support, s.id) for s in model.itemsets]


def test_no_cell_is_a_formula():
    rows = csv.reader(io.StringIO(saved(model_of(["=A1", "+b", "@c"], ["=cmd()", "-1+1"]), "csv").decode()))
    assert [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))] == []


def resaved(text, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(csv.reader(io.StringIO(text)))
    return file.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: resaved(text, delimiter=";").replace("0.", "0,").encode("utf-8-sig"),
        lambda text: resaved(text, delimiter="\t").encode("utf-16"),
        lambda text: resaved(text, quoting=csv.QUOTE_ALL).encode("cp1252"),
        lambda text: ("Rules for March\n\n" + text.replace("\n", "\n\n")).encode(),
        lambda text: ("sep=;\n" + resaved(text, delimiter=";")).encode(),
        lambda text: (text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2]).encode(),
        lambda text: "".join(f"{n or ''},{line}\n" for n, line in enumerate(text.splitlines())).encode(),
    ],
)
def test_a_table_as_people_save_it_reads_the_same(change):
    model = model_of(["crème fraîche", "a, b; c", "pâté"])
    clean = saved(model, "csv")
    assert from_rules(change(clean.decode())) == from_rules(clean)


def test_a_frame_that_pandas_saved_reads_the_same():
    model = model_of(["it's", "a, b", "c\\d"])
    text = model.to_frame().to_pandas().to_csv()
    assert from_rules(text.encode(), number_of_transactions=4).rules == model.rules


def test_a_model_without_rules_or_itemsets_is_an_empty_table(tmp_path):
    write_rules(pmml_assoc.AssociationModel(number_of_transactions=3), tmp_path / "none.csv")
    assert pl.read_csv(tmp_path / "none.csv").is_empty()
    assert from_rules(tmp_path / "none.csv", number_of_transactions=3).rules == []
