from dataclasses import replace

import pytest
from hypothesis import given

from pmml_assoc import AssociationRule, Field, Item, ItemSet, read, to_bytes
from pmml_assoc.testing import models, why_unequal
from tests.support import FIXTURES

SHOP = read(FIXTURES / "shop.pmml")
FIRST, SECOND, *REST = SHOP.rules
LABEL = f"rule 1 {FIRST.antecedent} -> {FIRST.consequent}"


@given(models(), models())
def test_there_are_reasons_exactly_when_models_differ(one, other):
    again = read(to_bytes(one, version="4.3"))
    for left, right in [(one, other), (one, again), (one, replace(one, rules=one.rules[::-1]))]:
        assert bool(list(why_unequal(left, right))) == (left != right)
        assert bool(list(why_unequal(left.rules, right.rules))) == (left.rules != right.rules)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"name": "x"}, [f"name: {SHOP.name!r} != 'x'"]),
        ({"rules": [replace(FIRST, id="a"), SECOND, *REST]}, [f"{LABEL}: id: '1' != 'a'"]),
        ({"rules": [replace(FIRST, lift=None), SECOND, *REST]}, [f"{LABEL}: lift: {FIRST.lift!r} != None"]),
        ({"rules": [SECOND, *REST]}, ["12 rules != 11 rules", f"only on the left: {LABEL}"]),
        ({"items": [Item("tea", weight=2)]}, ["item 'tea': weight: None != 2.0"]),
        ({"itemsets": [ItemSet(["tea", "jam"])]}, ["only on the right: itemset ItemSet(['tea', 'jam'])"]),
        ({"outputs": SHOP.outputs[::-1]}, ["the outputs are in another order"]),
        (
            {"fields": [SHOP.fields[0], Field(SHOP.fields[1].name, optype="ordinal")]},
            [f"field {SHOP.fields[1].name!r}: optype: 'categorical' != 'ordinal'"],
        ),
    ],
)
def test_one_change_is_named_and_nothing_else(change, expected):
    assert list(why_unequal(SHOP, replace(SHOP, **change))) == expected


def test_parts_are_explained_too():
    assert list(why_unequal(ItemSet(["a", "b"]), ItemSet(["b"]))) == ["only on the left: item Item('a')"]
    assert list(why_unequal(Item("a"), Item("a", weight=1))) == ["weight: None != 1.0"]
    assert list(why_unequal(SHOP.rules[:1], [FIRST, AssociationRule(["x"], ["y"])])) == [
        "1 rule != 2 rules",
        "only on the right: rule {x} -> {y}",
    ]
    assert list(why_unequal(SHOP.rules, [1, 2])) == []
