"""A file as people and programs really save it gives the same model as a clean one."""

import codecs
import gzip
import re

import pytest

from pmml_assoc import ModelError, read, to_bytes, validate
from pmml_assoc.pmml.reading import xml_source
from tests.validation.printing import edited, line_of, problems

CLEAN = edited('value="a"', 'value="café"')
TEXT = CLEAN.decode()
LINES = TEXT.split("\n")
NAMESPACE = ' xmlns="http://www.dmg.org/PMML-4_4"'


def encoded(declared, codec=None):
    return TEXT.replace("UTF-8", declared).encode(codec or declared)


def with_doctype(doctype):
    return TEXT.replace("<PMML", doctype + "\n<PMML")


def moved_last(tag):
    chosen = [line for line in LINES if line.startswith(f"<{tag} ")]
    return "\n".join([*(line for line in LINES[:-2] if line not in chosen), *chosen, *LINES[-2:]])


VARIANTS = {
    "BOM": (codecs.BOM_UTF8 + CLEAN, None),
    "a BOM that overrules the declaration": (codecs.BOM_UTF8 + encoded("ISO-8859-1", "utf-8"), None),
    "gzip": (gzip.compress(CLEAN), None),
    "gzip in two members": (gzip.compress(CLEAN[:999]) + gzip.compress(CLEAN[999:]), None),
    "CRLF": (TEXT.replace("\n", "\r\n"), None),
    "CR": (TEXT.replace("\n", "\r"), None),
    "one line": (TEXT.replace("\n", ""), None),
    "no declaration": ("\n".join(LINES[1:]), None),
    **{name: (encoded(name), None) for name in ("ISO-8859-1", "windows-1252", "UTF-16", "GB18030")},
    "UTF-16 big-endian": (codecs.BOM_UTF16_BE + encoded("UTF-16", "utf-16-be"), None),
    "prefix": (re.sub("<(/?)(?=[A-Z])", r"<\1p:", TEXT).replace("xmlns", "xmlns:p"), None),
    "comments": (TEXT.replace("/>", "/><!-- c --><?pi x?>"), None),
    "padded numbers": (re.sub(r'(support|lift|Transactions)="(.*?)"', r'\1=" \2 "', TEXT), None),
    "DOCTYPE": (with_doctype('<!DOCTYPE PMML SYSTEM "pmml.dtd">'), None),
    "entity": (with_doctype('<!DOCTYPE PMML [<!ENTITY e "&#233;">]>').replace("é", "&e;"), None),
    "leading space": ("\n \t\r\n" + TEXT, "leading-space"),
    "leading space after a BOM": (codecs.BOM_UTF8 + b"\n" + CLEAN, "leading-space"),
    "leading space after a BOM that overrules the declaration": (
        codecs.BOM_UTF8 + b"\n" + encoded("ISO-8859-1", "utf-8"),
        "leading-space",
    ),
    "no namespace": (TEXT.replace(NAMESPACE, ""), "wrong-namespace"),
    "https": (TEXT.replace("http:", "https:"), "wrong-namespace"),
    "another namespace": (TEXT.replace(NAMESPACE, ' xmlns="urn:mine"'), "wrong-namespace"),
    "no version": (TEXT.replace(' version="4.4"', ""), "unknown-version"),
    "items last": (moved_last("Item"), "element-order"),
    "itemsets last": (moved_last("Itemset"), "element-order"),
    "no dictionary": (re.sub("(?s)<DataDictionary.*</DataDictionary>", "", TEXT), "missing-element"),
}


def variant(name):
    document = VARIANTS[name][0]
    return document if isinstance(document, bytes) else document.encode()


@pytest.mark.parametrize("name", VARIANTS)
def test_reads_the_same_and_says_what_is_amiss(name):
    model = read(variant(name))
    assert model == read(CLEAN)
    assert problems(validate(variant(name))) == {VARIANTS[name][1]} - {None}
    assert validate(to_bytes(model), strict=True).ok


@pytest.mark.parametrize("name", [name for name in VARIANTS if "gzip" not in name and "UTF-16" not in name])
def test_lines_are_those_of_the_file_as_saved(name):
    document = variant(name).replace(b'"0.5625"', b'"0.9"', 1)
    (finding,) = validate(document).only("inconsistent-affinity")
    assert finding.line == line_of('"0.9"', b"\n".join(document.splitlines()))


@pytest.mark.parametrize("declared", ["UTF-16", "UTF-8"])
def test_lines_are_right_in_utf_16_even_if_an_editor_left_the_old_declaration(declared):
    document = encoded(declared, "utf-16").replace("0.5625".encode("utf-16-le"), "0.9".encode("utf-16-le"), 1)
    (finding,) = validate(document).only("error")
    assert finding.line == line_of('"0.5625"', CLEAN)


@pytest.mark.parametrize("size", [61, 509])
@pytest.mark.parametrize("name", ["comments", "items last", "prefix", "UTF-16"])
def test_the_size_of_the_pieces_read_makes_no_difference(name, size, monkeypatch):
    whole = read(CLEAN)
    monkeypatch.setattr(xml_source, "CHUNK", size)
    assert read(variant(name)) == whole


def test_interleaving_is_valid_only_where_the_version_allows_it():
    text = moved_last("Itemset").replace("<Header/>", '<Header copyright=""/>')
    text = re.sub(' (leverage|affinity)=".*?"', "", text)
    assert validate(text.replace("4_4", "3_2").replace('"4.4"', '"3.2"').encode(), strict=True).ok
    old = text.replace(NAMESPACE, "").replace('"4.4"', '"2.0"')
    assert problems(validate(old.encode())) == {"misplaced-element"}


def test_a_model_with_no_mining_schema_gets_fields():
    model = read(
        re.sub("(?s)<DataDictionary.*</DataDictionary>|<MiningSchema.*</MiningSchema>", "", TEXT).encode()
    )
    assert model.rules == read(CLEAN).rules and model.group_field


@pytest.mark.parametrize(
    "edits",
    [('itemRef="b"', 'itemRef="z"'), ('<Itemset id="_"', '<Itemset id="_a"'), (' consequent="_b"', "")],
)
def test_what_has_no_clear_meaning_raises_with_the_findings_of_validate(edits):
    document = edited(*edits)
    with pytest.raises(ModelError, match="no clear meaning") as caught:
        read(document)
    assert caught.value.findings and set(caught.value.findings) <= set(validate(document).findings)
