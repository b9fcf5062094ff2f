"""What `verify` and `validate` say of one edited file, and that they agree."""

import re
from dataclasses import replace

import pytest

from pmml_assoc import OutputField, UsageError, fill, read, to_bytes, validate, verify
from tests.support import FIXTURES

SHOP, SALES = (FIXTURES / "shop.pmml").read_text("utf-8"), FIXTURES / "sales.csv"
MODEL = re.findall("(?s)<AssociationModel.*</AssociationModel>", SHOP)[0]


def shop(old, new):
    assert old in SHOP
    return SHOP.replace(old, new, 1).encode()


def errors(report):
    return [finding.code for finding in report.only("error")]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('numberOfRules="12"', 'numberOfRules="-1"', "wrong-count"),
        ('numberOfItems="8"', 'numberOfItems="-1"', "wrong-count"),
        ('numberOfItems="1"', 'numberOfItems="-1"', "wrong-count"),
        ('numberOfTransactions="20"', 'numberOfTransactions="-20"', "out-of-range"),
        ('minimumConfidence="0.6"', 'minimumConfidence="-1"', "out-of-range"),
        ('minimumSupport="0.15"', 'minimumSupport="-0.15"', "out-of-range"),
        ("modelName", 'lengthLimit="-1" modelName', "out-of-range"),
    ],
)
def test_a_negative_number_is_reported_once_and_verify_mentions_it(old, new, code):
    assert errors(validate(shop(old, new))) == [code]
    assert "fails-validation" in verify(shop(old, new), SALES).codes


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("<Header>.*</Header>", "PMML has no Header"),
        ("<DataDictionary.*</DataDictionary>", "PMML has no DataDictionary"),
        ("<MiningSchema>.*</MiningSchema>", "AssociationModel has no MiningSchema"),
        (
            ' minimumSupport="0.15"',
            "AssociationModel lacks the attribute minimumSupport, which PMML 2.0 requires",
        ),
        (
            ' numberOfRules="12"',
            "AssociationModel lacks the attribute numberOfRules, which PMML 2.0 requires",
        ),
        (' numberOfTransactions="20"', "the model has no numberOfTransactions"),
    ],
)
def test_a_version_without_a_schema_still_has_required_parts(part, message):
    old = re.sub('(?s) xmlns=".*?" version="4.4"', ' version="2.0"', SHOP)
    assert validate(old.encode()).ok
    report = validate(re.sub(part, "", old, flags=re.DOTALL).encode())
    assert [finding.message for finding in report.only("error")] == [message]


def test_a_fault_of_the_file_does_not_follow_a_model_that_was_changed():
    model = read(shop('numberOfRules="12"', 'numberOfRules="11"'))
    assert errors(verify(model, SALES)) == errors(validate(model)) == ["wrong-count"]
    fewer = model.select(min_lift=2)
    assert verify(fewer, SALES, strict=True).ok
    assert validate(fewer, strict=True).ok
    unknown = read(shop('numberOfTransactions="20"', 'numberOfTransactions="?"'))
    assert errors(validate(unknown)) == ["bad-number"]
    assert validate(replace(unknown, number_of_transactions=20), strict=True).ok


@pytest.mark.parametrize(
    ("output", "code"),
    [(OutputField("product"), "duplicate-field"), (OutputField("best", rank=0), "out-of-range")],
)
def test_a_model_fails_where_its_file_would(output, code):
    model = replace(read(SHOP.encode()), outputs=[output])
    assert errors(validate(model)) == errors(validate(to_bytes(model))) == [code]


def test_one_of_two_namesakes_does_not_pass_for_both():
    twins = shop(MODEL, MODEL + MODEL.replace('lift="1.75"', 'lift="9"'))
    with pytest.raises(UsageError, match=r"several association models named 'shop'.*'#1', '#2'"):
        verify(twins, SALES, name="shop")
    assert [verify(twins, SALES, name=name).ok for name in ("#1", "#2")] == [True, False]
    assert verify(to_bytes(fill(twins, SALES, name="#2")), SALES, name="#2").ok


def test_a_model_within_another_is_named_as_unread():
    (finding,) = validate(shop(MODEL, f"<MiningModel>{MODEL}</MiningModel>")).only("error")
    assert finding.message.endswith("one that lies within another element is not read")


def test_an_absent_item_count_is_not_called_checked():
    (proof,) = verify(shop(' numberOfItems="8"', ""), SALES).only("checked")
    assert "numberOfItems" in proof.details["absent"].keys() - proof.details["checked"].keys()


def test_a_whole_count_is_never_blamed_alone_for_a_fraction():
    report = validate(shop('lift="1.7777777777777777"', 'lift="1.79"'))
    (finding,) = report.only("fractional-count")
    assert re.match(r"{milk} has support 0.447\d* by the lift of rule 3 ", finding.message)


def test_lifts_with_one_decimal_pass():
    coarse = re.sub(r'lift="([\d.]+)"', lambda lift: f'lift="{float(lift[1]):.1f}"', SHOP).encode()
    assert validate(coarse)
    assert verify(coarse, SALES)


def test_arguments_of_the_wrong_type_are_named():
    with pytest.raises(UsageError, match="tolerance must be 0 or more, not '1'"):
        verify(SHOP.encode(), SALES, tolerance="1")
    with pytest.raises(UsageError, match="give a document as bytes"):
        validate(SHOP)


def test_a_verdict_on_one_model_says_that_there_are_others():
    two = shop(MODEL, MODEL + MODEL.replace('modelName="shop"', 'modelName="other"'))
    for report in (verify(two, SALES, name="shop"), verify(read(two), SALES), validate(two, name="shop")):
        (note,) = report.only("other-models")
        assert note.message == "did not check the file's 1 other association model"
    assert "other-models" not in validate(two).codes | verify(SHOP.encode(), SALES).codes


def test_strict_verify_fails_where_strict_validate_does():
    model = read(SHOP.encode())
    twice = to_bytes(replace(model, rules=[*model.rules, replace(model.rules[0], id="99")]))
    assert not verify(twice, SALES).count("warning")
    (warning,) = verify(twice, SALES, strict=True).only("warning")
    assert warning.message == "validate would fail, with 1 warning: duplicate-rule"


def test_single_precision_printed_in_full_is_named():
    single = shop('lift="1.7777777777777777"', 'lift="1.7777777910232544"')
    (proof,) = verify(single, SALES, strict=True).only("checked")
    assert proof.details["printing"]["lift"] == "in single precision"
    assert "lift is in single precision" in proof.message


def test_single_precision_excuses_only_the_nearest_single():
    next_single = shop('lift="1.7777777777777777"', 'lift="1.777777910232544"')
    assert verify(next_single, SALES).only("error").codes == {"wrong-lift"}


def test_one_fault_does_not_turn_the_spss_warning_into_errors(corpus):
    spss = (corpus / "models" / "spss-clementine10-shopping.pmml").read_text("utf-8")
    report = validate(spss.replace("0.17784878", "0.17780487", 1).encode())
    assert not report.ok
    assert report.codes & {"antecedent-support", "below-threshold"} == {"antecedent-support"}
