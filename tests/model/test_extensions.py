from dataclasses import replace

import pytest

from pmml_assoc import AssociationModel, AssociationRule, Item, ItemSet, ModelError, fill, read, to_bytes
from pmml_assoc.model.extensions import extension_value, extension_values, with_extension
from pmml_assoc.pmml.schema.versions import WRITABLE
from tests.support import FIXTURES

VALUES = {"owner": 'R&D <"a">\n\té', "empty": ""}


def model_with(extensions):
    tea = Item("tea", extensions=extensions)
    rule = AssociationRule(ItemSet([tea], extensions=extensions), ["milk"], 0.5, 1, extensions=extensions)
    return AssociationModel([rule], number_of_transactions=4, extensions=extensions)


@pytest.mark.parametrize("version", WRITABLE)
def test_names_and_values_come_back_from_every_part(version):
    again = read(to_bytes(model_with(VALUES), version=version))
    rule = again.rules[0]
    for owner in (again, rule, rule.antecedent, rule.antecedent.items[0]):
        assert VALUES.items() <= extension_values(owner).items()


def test_numbers_and_truth_values_become_text():
    item = Item("tea", extensions={"a": 7, "b": 0.1, "c": True})
    assert extension_values(item) == {"a": "7", "b": "0.1", "c": "true"}


def test_a_models_extension_is_kept_by_replace_select_and_fill():
    model = with_extension(read(FIXTURES / "shop.pmml"), "owner", "me")
    changed = fill(replace(model, name="other").select(min_lift=2), FIXTURES / "sales.csv")
    assert extension_value(read(to_bytes(changed)), "owner") == "me"


def test_setting_or_removing_one_leaves_the_others_whole():
    other = '<Extension name="notes">a <v:b xmlns:v="urn:x">c</v:b></Extension>'
    model = read(to_bytes(with_extension(model_with(other), "owner", "me")))
    model = read(to_bytes(with_extension(model, "owner", "you")))
    assert model.extensions == other + '<Extension name="owner" value="you"/>'
    assert read(to_bytes(with_extension(model, "owner", None))).extensions == other
    assert read(to_bytes(replace(model, extensions=None))).extensions is None


@pytest.mark.parametrize("extensions", [["a"], 3, {"a": None}, {"a": ["b"]}, {"a": "\0"}, {None: "a"}])
def test_what_is_no_extension_is_refused(extensions):
    with pytest.raises(ModelError, match="extension"):
        Item("tea", extensions=extensions)


@pytest.mark.parametrize(
    "xml",
    [
        '<AssociationRule antecedent="1" consequent="2" support="1" confidence="1"/>',
        "<Extension/></extensions><extensions>",
        "<Extension>",
        "owner=me",
    ],
)
def test_a_models_extensions_can_hold_nothing_else(xml):
    with pytest.raises(ModelError, match="extensions"):
        to_bytes(replace(model_with(None), extensions=xml))
