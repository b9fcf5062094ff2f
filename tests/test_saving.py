import io
from dataclasses import replace

import pytest

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    Field,
    Header,
    Item,
    ItemSet,
    ModelError,
    OutputField,
    UsageError,
    read,
    to_bytes,
    validate,
    write,
    write_rules,
)
from tests.support import FIXTURES

SHOP = read(FIXTURES / "shop.pmml")
TEA_MILK = AssociationRule(["tea"], ["milk"], 0.5, 1.0)
URBAN = AssociationRule(
    [Item("urban", field="Area", category="urban")], [Item("Water", field="Water")], 0.5, 1
)


def model_of(*rules, **attributes):
    return AssociationModel(rules, number_of_transactions=10, **attributes)


@pytest.mark.parametrize(
    "model",
    [
        model_of(AssociationRule(["a"], ["a"], 0.5, 1.0)),
        model_of(AssociationRule(["a"], ["b"], 0.8, 0.5)),
        model_of(TEA_MILK, minimum_support=0.9),
        model_of(TEA_MILK, outputs=[OutputField("item")]),
    ],
)
def test_the_report_carries_what_validate_says_of_the_file(model, tmp_path):
    report = write(model, tmp_path / "out.pmml")
    of_the_file = validate(tmp_path / "out.pmml")
    assert report.only("error", "warning").codes == of_the_file.only("error", "warning").codes != set()
    assert report.verdict == of_the_file.verdict


@pytest.mark.parametrize(
    "call",
    [
        lambda path: write(path, SHOP),
        lambda path: write(path, [SHOP]),
        lambda path: write_rules(path, SHOP),
    ],
)
def test_swapped_arguments_are_named(call, tmp_path):
    with pytest.raises(UsageError, match="swapped"):
        call(tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: to_bytes(SHOP, version=4.2), "version must be text, such as '4.2', not 4.2"),
        (lambda: to_bytes([]), "no model"),
        (lambda: to_bytes([TEA_MILK]), "expected a model"),
        (lambda: to_bytes(SHOP.rules), "expected a model"),
        (lambda: write(SHOP, "no such folder/rules.csv"), "use write_rules"),
    ],
)
def test_a_wrong_call_is_explained(call, words):
    with pytest.raises(UsageError, match=words):
        call()


def test_several_models_each_come_back_equal(tmp_path):
    models = [SHOP, model_of(URBAN, name="towns"), model_of(TEA_MILK, name="tea")]
    assert write(models, tmp_path / "all.pmml").count("warning") == 0
    assert validate(tmp_path / "all.pmml", strict=True)
    assert [read(tmp_path / "all.pmml", name=f"#{number}") for number in (1, 2, 3)] == models


def test_a_list_of_one_leaves_the_documents_other_models_out():
    first, second = model_of(URBAN, name="towns"), model_of(TEA_MILK, name="tea")
    from_both = read(to_bytes([first, second]), name="tea")
    assert read(to_bytes(from_both), name="towns") == first
    alone = io.BytesIO()
    assert "'towns'" in str(write([from_both], alone).only("models-left-out"))
    assert b"Area" not in alone.getvalue()
    assert read(alone.getvalue()) == second
    assert validate(alone.getvalue(), strict=True)


def test_models_that_define_a_field_differently_are_refused():
    numbered = model_of(
        TEA_MILK, fields=[Field("transaction", usage="group", data_type="integer"), Field("item")]
    )
    with pytest.raises(ModelError, match="DataField 'transaction' in different ways"):
        to_bytes([model_of(TEA_MILK), numbered])


def test_no_header_is_lost_silently():
    plain = model_of(TEA_MILK)
    ours, theirs = (replace(plain, header=Header(copyright=owner)) for owner in ("us", "them"))
    file = io.BytesIO()
    assert "#3" in str(write([plain, ours, theirs], file).only("header-left-out"))
    assert read(file.getvalue()).header == ours.header


def test_the_extensions_of_an_itemset_cannot_add_a_member():
    side = ItemSet(["tea"], extensions='<ItemRef itemRef="2"/>')
    with pytest.raises(ModelError, match="extensions"):
        to_bytes(model_of(replace(TEA_MILK, antecedent=side)))
