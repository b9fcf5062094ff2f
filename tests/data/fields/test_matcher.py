"""Hand-worked cases, each put to the matcher as one row, as a frame, as a file and as loaded data."""

import csv
import io
import json
import pickle
from dataclasses import replace

import polars as pl
import pytest

import pmml_assoc
from pmml_assoc import (
    Apply,
    Bin,
    Constant,
    DataError,
    Discretize,
    Field,
    FieldRef,
    Interval,
    Item,
    MapValues,
    ModelError,
    Recommender,
    Report,
    read_transactions,
    verify,
)
from pmml_assoc.data import loading
from pmml_assoc.data.matching import match
from tests.data.fields.generated import ids_by_row, ids_for_one, model_of
from tests.support import FIXTURES

CASES = FIXTURES / "fields"
ANSWERS = [json.loads(line) for line in (CASES / "jpmml.jsonl").read_text().splitlines()]
AGE = Field("age", optype="continuous", data_type="double")
BAND = Field("band", expression=Discretize("age", [Bin("young", Interval(right=30))], default_value="old"))


def table_model(fields, *items):
    return model_of([*fields, Field("other")], [Item(value) for value in (*items, "other=k")])


def scorer(model):
    return Recommender(model, algorithm="recommendation")


def notes_on(text, model):
    return Report(match(read_transactions(text.encode(), model=model), model).data.notes)


BANDED = table_model([AGE, BAND], "band=young", "band=old")


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["model"])
def test_the_answers_of_jpmml(case):
    recommender, row = Recommender(CASES / case["model"]), case["input"]
    assert [rule.id for rule in recommender.recommend(row)] == case["ids"]
    cells = {name: value if isinstance(value, list) else [value] for name, value in row.items()}
    if pmml_assoc.read(CASES / case["model"]).group_field:
        cells["t"] = ["1"]
    assert recommender.recommend_all(pl.DataFrame(cells))["rule_id"].to_list() == case["ids"]


@pytest.mark.parametrize("name", ["people-local.pmml", "people-dictionary.pmml"])
def test_people_verify_and_score_from_raw_rows(name):
    model, path = pmml_assoc.read(CASES / name), CASES / "people.csv"
    expected = list(csv.DictReader((CASES / "people.expected.csv").read_text().splitlines()))
    rule_ids = [set(row["rule_ids"].split()) for row in expected]
    for data in (path, pl.read_csv(path), read_transactions(path, layout="table")):
        assert [finding for finding in verify(model, data) if finding.severity != "note"] == []
        assert ids_by_row(scorer(model).recommend_all(data), len(expected)) == rule_ids
    items = match(read_transactions(path, model=model), model).data
    assert list(items) == [row["items"].split(";") for row in expected]
    copy = pickle.loads(pickle.dumps(scorer(model)))
    assert [ids_for_one(copy, row) for row in pl.read_csv(path).to_dicts()] == rule_ids


def test_a_moved_cut_fails_verification_even_on_data_loaded_for_the_true_model():
    text = (CASES / "people-local.pmml").read_bytes()
    data = read_transactions(CASES / "people.csv", model=text)
    assert verify(text, data).ok
    assert not verify(text.replace(b'Margin="30"', b'Margin="31"'), data).ok


def test_the_derived_column_is_read_only_where_its_input_is_absent():
    recommender = scorer(BANDED)
    for row, expected in [({"band": "old"}, "band=old"), ({"band": "old", "age": 3}, "band=young")]:
        row = row | {"other": "z"}
        assert ids_for_one(recommender, row) == {expected}
        assert ids_by_row(recommender.recommend_all(pl.DataFrame([row])), 1) == [{expected}]
    assert "column-recomputed" in notes_on("age,band,other\n3,old,z\n", BANDED).codes


def test_numbers_are_read_alike_in_bulk_and_alone():
    texts = ["29.99", " 30 ", "3e1", "+.5", "5.", "-inf", "Infinity", "NA", "nan", "", None, "\xa029"]
    young, old = {"band=young"}, {"band=old"}
    expected = [young, old, old, young, young, young, old, set(), set(), set(), set(), young]
    assert [ids_for_one(scorer(BANDED), {"age": text}) for text in texts] == expected
    table = scorer(BANDED).recommend_all(pl.DataFrame({"age": texts, "other": "z"}))
    assert ids_by_row(table, len(texts)) == expected


@pytest.mark.parametrize("text", ["old", "1,234", "1_0", "0x1"])
def test_what_is_no_number_is_refused_by_row_and_value(text):
    with pytest.raises(DataError, match=f"row 2, cannot compute 'band' from age = '{text}'"):
        scorer(BANDED).recommend_all(pl.DataFrame({"age": ["1", text], "other": "z"}))
    with pytest.raises(DataError, match=f"cannot compute 'band' from age = '{text}'"):
        scorer(BANDED).recommend({"age": text})


def test_rows_are_numbered_on_across_batches():
    data = replace(read_transactions(b"age,other\n1,z\n,z\nx,z\n", model=BANDED), first_row=loading.BATCH)
    with pytest.raises(DataError, match=f"row {loading.BATCH + 3:,},"):
        match(data, BANDED)


def test_a_value_that_a_list_lacks_is_pointed_out_and_still_counts():
    model = table_model([Field("area", values=["urban"])], "area=urban", "area=moon")
    text = "area,other\nurban,k\nmoon,k\n"
    (note,) = notes_on(text, model).only("row-rejected")
    assert (note.severity, "row 2 ('moon')" in note.message) == ("warning", True)
    assert ids_by_row(scorer(model).recommend_all(text.encode()), 2)[1] == {"area=moon", "other=k"}


def test_a_new_product_is_pointed_out_by_its_transaction():
    model = model_of([Field("order", usage="group"), Field("item", values=["a"])], [Item("a")])
    (note,) = notes_on("order,item\n7,a\n8,a\n8,b\n", model).only("row-rejected")
    assert "transaction '8' ('b')" in note.message


def test_what_a_treatment_replaces_is_said():
    (note,) = notes_on("kids,buy\n1,tv\n5,tv\n", pmml_assoc.read(CASES / "outliers.pmml")).only(
        "value-replaced"
    )
    assert "'kids'" in note.message
    assert "row 2 ('5')" in note.message


def test_long_whole_numbers_stay_apart():
    model = model_of([Field("t", usage="group"), Field("item", data_type="integer")], [Item(str(2**53 + 1))])
    baskets = [[2**53], [2**53 + 1]]
    expected = [set(), {str(2**53 + 1)}]
    assert [ids_for_one(scorer(model), basket) for basket in baskets] == expected
    assert ids_by_row(scorer(model).recommend_all(baskets), 2) == expected


def test_a_supplementary_column_of_a_table_gives_no_items():
    model = table_model([Field("qty", usage="supplementary")], "qty=3")
    assert ids_for_one(scorer(model), {"qty": 3, "other": "k"}) == {"other=k"}
    assert ids_by_row(scorer(model).recommend_all(b"qty,other\n3,k\n"), 1) == [{"other=k"}]
    assert "field-not-active" in notes_on("qty,other\n3,k\n", model).codes


def test_names_in_a_list_are_treated_as_cells_are():
    model = table_model([Field("size", data_type="double"), AGE, BAND], "size=2.5", "band=old")
    basket, expected = ["size=2.50", "band=old"], {"size=2.5", "band=old"}
    assert ids_for_one(scorer(model), basket) == expected
    assert ids_by_row(scorer(model).recommend_all([basket]), 1) == [expected]
    with pytest.raises(DataError, match="'age=40' must come in a row"):
        scorer(model).recommend(["age=40"])


def test_a_fault_counts_only_in_the_branch_that_is_taken():
    share = Apply("/", [Constant("6", "integer"), FieldRef("n")])
    is_zero = Apply("equal", [FieldRef("n"), Constant("0")])
    fields = [
        Field("n", data_type="integer"),
        Field("share", data_type="integer", expression=share),
        Field(
            "safe", data_type="integer", expression=Apply("if", [is_zero, Constant("0"), FieldRef("share")])
        ),
    ]
    frame = pl.DataFrame({"n": [4, 0], "other": "z"})
    table = scorer(table_model(fields, "safe=0", "safe=1")).recommend_all(frame)
    assert ids_by_row(table, 2) == [{"safe=1"}, {"safe=0"}]
    with pytest.raises(DataError, match=r"row 2, cannot compute 'share' from n = '0'.*division by zero"):
        scorer(table_model(fields, "share=1")).recommend_all(frame)


def test_a_repeated_key_is_refused_only_where_its_results_differ():
    rows = [("a", "x"), ("a", "x"), ("b", "x"), ("b", "y")]
    recommender = scorer(table_model([Field("k"), Field("d", expression=MapValues(["k"], rows))], "d=x"))
    assert [ids_for_one(recommender, {"k": key}) for key in "ab"] == [{"d=x"}, None]


def test_ordinal_text_is_compared_by_the_order_of_its_values():
    small = Field(
        "small", data_type="boolean", expression=Apply("lessThan", [FieldRef("size"), Constant("L")])
    )
    recommender = scorer(
        table_model([Field("size", optype="ordinal", values=["S", "M", "L", "XL"]), small], "small")
    )
    assert [ids_for_one(recommender, {"size": size}) for size in ("M", "L", "XL")] == [
        {"small"},
        set(),
        set(),
    ]


@pytest.mark.parametrize(
    ("expression", "named"),
    [
        ('<Lag field="age"/>', "Lag"),
        ('<Apply function="sqrt"><FieldRef field="age"/></Apply>', "the function 'sqrt'"),
        ('<Apply function="not"/>', "'not' with 0 arguments"),
        ('<MapValues outputColumn="a"><TableLocator/></MapValues>', "TableLocator"),
        ('<Constant dataType="date">2020-01-01</Constant>', "dataType='date'"),
        ('<FieldRef field="band"/>', "computed from itself"),
        ('<FieldRef field="nothing"/>', "undefined field 'nothing'"),
        (
            '<Apply function="abs">' * 120 + '<FieldRef field="age"/>' + "</Apply>" * 120,
            "nested more than 100",
        ),
    ],
    ids=lambda text: text[:24],
)
def test_what_cannot_be_computed_is_refused_by_name_unless_the_data_has_the_column(expression, named):
    pmml_assoc.write(BANDED, file := io.BytesIO())
    head, _, rest = file.getvalue().decode().partition("<Discretize ")
    recommender = scorer((head + expression + rest.partition("</Discretize>")[2]).encode())
    with pytest.raises(DataError, match=named):
        recommender.recommend({"age": 3})
    with pytest.raises(DataError, match=named):
        recommender.recommend_all(b"age,other\n3,z\n")
    assert ids_for_one(recommender, {"age": 3, "band": "old"}) == {"band=old"}
    assert ids_by_row(recommender.recommend_all(b"age,band,other\n3,old,z\n"), 1) == [{"band=old"}]


@pytest.mark.parametrize(
    ("stated", "named"),
    [
        ({"outliers": "asMissingValues", "low_value": 1}, "outliers"),
        ({"intervals": [Interval(1, 2)]}, "Interval"),
        ({"invalid_value_treatment": "asValue"}, "no invalidValueReplacement"),
    ],
)
def test_a_treatment_that_cannot_be_applied_is_refused_by_name(stated, named):
    model = table_model([Field("text", **stated)], "text=a")
    with pytest.raises(ModelError, match=named):
        scorer(model)
    with pytest.raises(ModelError, match=named):
        notes_on("text,other\na,k\n", model)
