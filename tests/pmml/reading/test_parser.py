"""A large Extension is kept whole, without the two steps that would take quadratic time."""

import pytest
from lxml import etree

from pmml_assoc import read, to_bytes
from pmml_assoc.pmml.reading import parser, xml_source
from pmml_assoc.pmml.reading.namespaces import move
from tests.support import FIXTURES

SHOP = to_bytes(read(FIXTURES / "shop.pmml")).decode()


def extension(rows):
    return "<Extension>" + "".join(f"<row><a>{n}</a> and </row>" for n in range(rows)) + "</Extension>"


PLACES = {
    "first": lambda xml: SHOP.replace("<MiningSchema", xml + "<MiningSchema"),
    "last": lambda xml: SHOP.replace("</AssociationModel>", xml + "</AssociationModel>"),
    "in a rule": lambda xml: SHOP.replace(
        "</AssociationModel>",
        f'<AssociationRule antecedent="1" consequent="2" support="0.1" confidence="0.5">{xml}'
        "</AssociationRule></AssociationModel>",
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_growing_extension_is_not_searched_again_with_each_chunk(place, monkeypatch):
    searches, extract = [], parser.extract_columns
    monkeypatch.setattr(parser, "extract_columns", lambda *args: searches.append(1) or extract(*args))
    monkeypatch.setattr(xml_source, "CHUNK", len(SHOP))
    xml = extension(len(SHOP) * 2)
    assert len(xml) > 50 * xml_source.CHUNK
    assert xml.encode() in to_bytes(read(PLACES[place](xml).encode()))
    assert len(searches) <= 4


def test_a_subtree_is_moved_as_a_copy_and_the_original_is_emptied():
    old_parent = etree.fromstring('<a xmlns="urn:x"><b k="v"><c/>text</b>tail<d/></a>')
    original, new_parent = old_parent[0], etree.Element("new")
    assert move(original, new_parent) is new_parent[0]
    assert etree.tostring(new_parent) == b'<new><b xmlns="urn:x" k="v"><c/>text</b>tail</new>'
    assert etree.tostring(old_parent) == b'<a xmlns="urn:x"><d/></a>'
    assert len(original) == 0
