"""Files that release 0.1.0 wrote open whole. They are never rewritten."""

from pathlib import Path

import pytest
from lxml import etree

import pmml_assoc
from pmml_assoc.measures import MEASURES

FOLDER = Path(__file__).with_name("format_1")
DOCUMENTS = sorted(FOLDER.glob("*.pmml"))
TABLES = sorted(path for path in FOLDER.iterdir() if path.suffix != ".pmml")


def name_of(path):
    return path.name


@pytest.mark.parametrize("path", DOCUMENTS, ids=name_of)
def test_a_document_opens_whole(path):
    model, tree = pmml_assoc.read(path), etree.parse(path)
    assert [item.value for item in model.items] == [item.get("value") for item in tree.iter("{*}Item")]
    assert len(model.itemsets) == len(list(tree.iter("{*}Itemset")))
    written = [float(rule.get("confidence")) for rule in tree.iter("{*}AssociationRule")]
    assert [rule.confidence for rule in model.rules] == written
    assert pmml_assoc.validate(path).ok
    assert pmml_assoc.read(pmml_assoc.to_bytes(model, version=model.version)) == model


@pytest.mark.parametrize("path", TABLES, ids=name_of)
def test_a_table_opens_whole(path):
    def rows(model):
        if not model.rules:
            return {(itemset, itemset.support) for itemset in model.itemsets}
        return [
            (rule.antecedent, rule.consequent, *(getattr(rule, name) for name in MEASURES))
            for rule in model.rules
        ]

    document = pmml_assoc.read(path.with_suffix(".pmml"))
    table = pmml_assoc.from_rules(path)
    assert rows(table) == rows(document)
    assert set(table.items) <= set(document.items)
    assert table.number_of_transactions == document.number_of_transactions
