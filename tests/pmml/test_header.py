from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given
from lxml import etree

from pmml_assoc import Application, Header, ModelError, fill, read, to_bytes
from tests import strategies
from tests.support import FIXTURES

SHOP = read(FIXTURES / "shop.pmml")
FULL = Header(
    copyright="© R&D",
    description="a\nb",
    model_version=3,
    application=Application("Till", "2"),
    annotations=["first", " <second> "],
    timestamp=datetime(2026, 3, 1, 12),
)


def test_each_part_goes_where_pmml_has_it():
    element = etree.fromstring(to_bytes(replace(SHOP, header=FULL)))[0]
    assert dict(element.attrib) == {"copyright": "© R&D", "description": "a\nb", "modelVersion": "3"}
    assert [(etree.QName(child).localname, child.text, dict(child.attrib)) for child in element] == [
        ("Application", None, {"name": "Till", "version": "2"}),
        ("Annotation", "first", {}),
        ("Annotation", " <second> ", {}),
        ("Timestamp", "2026-03-01T12:00:00", {}),
    ]


@given(strategies.models())
def test_a_header_comes_back_from_a_new_document_and_an_old_one(model):
    old = read(to_bytes(replace(SHOP, header=FULL)))
    for written in (model, replace(old, header=model.header)):
        assert read(to_bytes(written)).header == model.header


def test_changing_one_part_keeps_the_extensions_of_the_others():
    xml = to_bytes(replace(SHOP, header=FULL)).replace(b"first<", b'first<Extension name="by"/><')
    model = read(xml)
    header = replace(model.header, copyright=None, annotations=[*model.header.annotations, "third"])
    written = to_bytes(replace(model, header=header))
    assert b'first<Extension name="by"/>' in written
    assert read(written).header == header


@pytest.mark.parametrize(
    "call",
    [
        lambda: Header(annotations="one"),
        lambda: Header(model_version=1.1),
        lambda: replace(SHOP, header={"copyright": "me"}),
        lambda: to_bytes(replace(SHOP, header=Header(description="\0"))),
    ],
)
def test_what_is_no_header_is_refused(call):
    with pytest.raises(ModelError, match=r"annotations|header"):
        call()


def test_fill_says_so_once_in_a_vendors_header_and_never_in_ours():
    vendors = to_bytes(replace(SHOP, header=FULL))
    filled = to_bytes(fill(vendors, FIXTURES / "sales.csv"))
    *earlier, added = read(filled).header.annotations
    assert "pmml-assoc" in added
    assert replace(read(filled).header, annotations=earlier) == FULL
    assert to_bytes(fill(filled, FIXTURES / "sales.csv")) == filled
    assert fill(to_bytes(replace(SHOP, header=Header())), FIXTURES / "sales.csv").header == Header()
