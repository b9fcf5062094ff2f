import io
import math
import random

import numpy as np
import polars as pl
import pytest
from lxml import etree

import pmml_assoc
from pmml_assoc import DataError, Recommender, UsageError, mine, read_transactions, verify
from pmml_assoc.mining.bins import bins_at, equal_frequency_cuts


def people(rows=200):
    chance = random.Random(1)
    ages = [chance.randint(18, 90) for _ in range(rows)]
    return pl.DataFrame(
        {
            "age": ages,
            "income": [round(age * 700 + chance.gauss(0, 6000), 2) for age in ages],
            "plan": ["senior" if age > 60 else chance.choice(["basic", "plus"]) for age in ages],
        }
    )


BINS = {"age": [30, 60], "income": 4}


def cuts_of(model, column):
    (bins,) = (f.expression.bins for f in model.fields if f.expression and f.expression.field == column)
    return [each.interval.left for each in bins[1:]]


def numbers(model):
    return {(str(r.antecedent), str(r.consequent), r.support, r.confidence) for r in model.rules}


def test_bins_give_the_rules_of_rows_that_were_binned_by_hand():
    frame = people()
    labels = ["<30" if age < 30 else "[30,60)" if age < 60 else ">=60" for age in frame["age"]]
    by_hand = mine(frame.select("plan", age_band=pl.Series(labels)), layout="table")
    assert numbers(mine(frame.drop("income"), bins={"age": [30, 60]})) == numbers(by_hand) != set()


def test_a_file_a_frame_and_loaded_transactions_give_one_model():
    frame = people()
    model, text = mine(frame, bins=BINS), frame.write_csv().encode()
    assert mine(text, bins=BINS) == model
    assert mine(read_transactions(text, layout="table"), bins=BINS) == model
    assert mine(read_transactions(text, model=model), bins=BINS) == model
    for data in (frame, text, read_transactions(text, layout="table")):
        report = verify(model, data, complete=True)
        assert [finding for finding in report if finding.severity != "note"] == []


def test_a_binned_column_that_is_in_no_rule_still_counts_as_its_bins():
    model = mine(people(), bins=BINS, antecedent="age", consequent="plan")
    assert {item.value.partition("=")[0] for item in model.items} == {"age_band", "plan"}
    assert [finding for finding in verify(model, people()) if finding.severity != "note"] == []


def test_bins_have_equal_frequency():
    values = np.random.default_rng(0).lognormal(size=1000)
    assert (
        np.bincount(np.searchsorted(equal_frequency_cuts(values, 4), values, "right")).tolist() == [250] * 4
    )


def test_equal_numbers_share_a_bin_and_no_bin_is_empty():
    frame = pl.DataFrame({"spend": [0] * 14 + [1, 2, 3, 4, 5, 6], "plan": ["a", "b"] * 10})
    model = mine(frame, bins={"spend": 4})
    assert cuts_of(model, "spend") == [1, 2]
    assert any("too few different numbers for 4 bins" in note.message for note in model.changes)


def test_labels_are_short_and_distinct_while_cuts_are_exact():
    cuts = [1 / 3, 1234567.0]
    assert [each.value for each in bins_at(cuts)] == ["<0.333333", "[0.333333,1234567)", ">=1234567"]
    assert len({each.value for each in bins_at([0.1, 0.1 + 1e-12, 0.1 + 2e-12])}) == 4
    file = io.BytesIO()
    pmml_assoc.write(mine(people().drop("income"), bins={"age": cuts}), file)
    assert cuts_of(pmml_assoc.read(file.getvalue()), "age") == cuts


@pytest.mark.parametrize(
    ("values", "is_measured"),
    [
        (range(10), False),
        (range(11), True),
        ([1.5, 2, 3], True),
        (["1,5", "2", "3"], True),
        ([5.5], False),
        (["$1.50", "-$2.00", "$3.00"], True),
        (["1,5 €", "2 €", "3 €"], True),
        (["5%", "10%"], False),
        (["2.0", "3.0", "NA"], False),
        ([*range(20), "unknown"], True),
        ([f"0{code}" for code in range(100, 130)], False),
        (["2.5", "small", "large"], False),
    ],
)
def test_measurements_are_never_mined_as_categories_unasked(values, is_measured):
    cells = [str(value) for value in values] * 4
    frame = pl.DataFrame({"size": cells, "plan": ["a", "b"] * (len(cells) // 2), "area": "urban"})
    model = mine(frame, layout="table", categorical="size")
    assert any(item.field == "size" for item in model.items)
    if is_measured:
        with pytest.raises(DataError, match=r"'size' holds measurements.*bins=\{'size': 4\}.*categorical="):
            mine(frame, layout="table")
    else:
        assert mine(frame, layout="table") == model


@pytest.mark.parametrize("wanted", [1, True, 5000, [], [60, 30], [30, 30], [math.nan], "4", 2.5, ["a"]])
def test_bins_that_make_no_sense_are_refused(wanted):
    with pytest.raises(UsageError, match="'age'"):
        mine(people(), bins={"age": wanted, "income": 2})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"age,plan\n1,a\nold,b\n3,a\n", "row 2 has 'old'"),
        (b"age,plan\n1,a\n1,b\n", "fewer than two different numbers"),
        (b"age;plan\n1,5;a\n1,234;b\n", "row 2 has '1,234'.*thousands"),
        (b"age;plan\n1,5;a\n1.234;b\n", "point in '1.234' may mark thousands"),
        (b"years,plan\n1,a\n2,b\n", "no column 'age'"),
    ],
)
def test_a_column_that_cannot_be_binned_is_named(text, message):
    with pytest.raises(DataError, match=message):
        mine(text, bins={"age": 2})


def test_the_command_says_how_to_bin(run, tmp_path):
    people().write_csv(data := tmp_path / "people.csv")
    result = run("mine", data, "--layout", "table", "-o", tmp_path / "model.pmml")
    assert result.exit_code == 2
    assert "--bin age=4 --bin income=4" in " ".join(result.output.split())
    for bad in ("age", "age=", "=4", "age=a,b"):
        assert "not like age=4" in run("mine", data, "--bin", bad, "-o", tmp_path / "model.pmml").output


@pytest.fixture
def mined(run, tmp_path):
    """A CSV with numbers, some of them missing, becomes a file in one command."""
    (data := tmp_path / "people.csv").write_text(people().write_csv() + "NA,,basic\n")
    options = ["--bin", "age=30,60", "--bin", "income=4", "--min-support", "0.05", "--verification", data]
    path = tmp_path / "model.pmml"
    assert run("mine", data, *options, "-o", path).exit_code == 0
    assert run("verify", path, data).exit_code == 0
    return path


def test_the_official_schema_accepts_the_file(mined, corpus):
    etree.XMLSchema(file=str(corpus / "xsd/pmml-4-4.xsd")).assertValid(etree.parse(mined))


@pytest.mark.parametrize("name", ["jpmml", "pmml4s"])
def test_a_scorer_gives_our_rules_for_raw_rows_on_the_cuts_and_beyond(request, mined, name):
    peer, model = request.getfixturevalue(name), pmml_assoc.read(mined)
    loaded = peer.load(mined)
    if name == "jpmml":
        peer.verify(loaded)
    backwards = name == "pmml4s"
    recommender = Recommender(model, ascending=backwards)

    def edges(column):
        near = (
            math.nextafter(cut, side) for cut in cuts_of(model, column) for side in (-math.inf, cut, math.inf)
        )
        return [*map(repr, near), "-1e9", "1e9", None]

    fired = 0
    for row in (
        {"age": a, "income": i, "plan": "basic"} for a in [*edges("age"), "NA"] for i in edges("income")
    ):
        result, rules = peer.evaluate(loaded, row), recommender.recommend(row)
        ids = [id for rank in (1, 2, 3) if (id := result[f"rule_id_{rank}"])]
        by_id = {rule.id: rule.confidence for rule in rules}
        assert [by_id[id] for id in ids] == [rule.confidence for rule in rules[:3]]
        fired += len(ids)
    assert fired > 150
    claims = pmml_assoc.validate(mined, consumer=name).codes
    assert {code for code in claims if code.startswith(name)} <= {"pmml4s-ranking"}


def test_codes_imply_a_table_and_are_checked_for_completeness():
    rows = "".join(f"{10000 + n % 15 * 7},{'ab'[n % 2]},{'xyz'[n % 3]}\n" for n in range(300))
    data = f"zip,plan,area\n{rows}".encode()
    model = mine(data, categorical="zip")
    assert model == mine(data, categorical="zip", layout="table")
    assert verify(model, data, complete=True, strict=True)


def test_a_column_is_not_both_binned_and_categorical():
    with pytest.raises(UsageError, match="'age' cannot be both"):
        mine(people(), bins={"age": 2, "income": 2}, categorical="age")


def test_decimal_commas_give_the_same_model_and_the_same_rules():
    frame, bins = people().with_columns(pl.col("income") - 30000), {"age": 2, "income": 4}
    clean = frame.write_csv(float_precision=2)
    saved = clean.replace(",", ";").replace(".", ",").encode()
    model = mine(saved, bins=bins)
    assert model == mine(clean.encode(), bins=bins)
    assert verify(model, saved, complete=True, strict=True)
    recommender = Recommender(model)
    assert recommender.recommend({"income": "-9000,5"}) == recommender.recommend({"income": -9000.5}) != []
