"""Reading and writing again, judged by the official schemas."""

import io
import json
from random import Random

import pytest
from lxml import etree

import pmml_assoc
from pmml_assoc import AssociationModel, AssociationRule, Item, ItemSet, ModelError
from pmml_assoc.pmml.reading.document import read_document
from pmml_assoc.pmml.schema.versions import WRITABLE, namespace
from tests.pmml.documents import (
    EVERYTHING,
    bare,
    contents,
    dressed,
    everything,
    mutated,
    official_errors,
    vocabulary,
)

NEED_DATA = ["gen-keel-mopnar-wine", "gen-rpmml-2.6.0-groceries-itemsets", "jpmml-categorical-value"]
REFUSED = {"lispminer-12-adamek": "dangling-reference", "lispminer-15-guha-barbora": "no-association-model"}


def convertible(corpus):
    paths = [path for path in sorted(corpus.glob("models/*")) if path.stem not in [*NEED_DATA, *REFUSED]]
    assert len(paths) == 17
    return paths


def default_version(path):
    """A file of PMML 4.1 or later keeps its version, and any other becomes 4.4."""
    own = read_document(path).version
    return own if own in ("4.1", "4.2", "4.2.1", "4.3", "4.4", "4.4.1") else "4.4"


def meaning(model):
    def side(itemset):
        return sorted((item.category or item.value) for item in itemset.items)

    return [(side(r.antecedent), side(r.consequent), r.support, r.confidence, r.lift) for r in model.rules]


@pytest.mark.parametrize("version", [None, *WRITABLE])
def test_corpus_models_convert_to_what_the_official_schema_accepts(corpus, run, tmp_path, version):
    out = tmp_path / "out.pmml"
    for path in convertible(corpus):
        result = run("convert", path, "-o", out, *(["--pmml-version", version] if version else []))
        assert result.exit_code == 0, result.output
        converted = pmml_assoc.read(out)
        assert converted.version == (version or default_version(path))
        assert not official_errors(corpus, out.read_bytes(), converted.version), path.name
        if version in (None, "4.4"):
            assert meaning(converted) == meaning(pmml_assoc.read(path)), path.name
            assert converted.outputs


@pytest.mark.parametrize("name", [*NEED_DATA, *REFUSED])
def test_what_cannot_be_converted_says_why_and_writes_nothing(corpus, run, tmp_path, name):
    result = run(
        "convert", corpus / "models" / f"{name}.pmml", "-o", tmp_path / "out.pmml", "--format", "json"
    )
    findings = {finding["code"]: finding for finding in json.loads(result.stdout)["findings"]}
    assert result.exit_code != 0
    assert not list(tmp_path.iterdir())
    assert REFUSED[name] in findings if name in REFUSED else "data" in findings["missing-number"]["hint"]


def test_contradictions_are_kept_and_reported(corpus, run, tmp_path):
    source, out = corpus / "models" / "cpmml-exclusive.pmml", tmp_path / "out.pmml"
    result = run("convert", source, "-o", out)
    assert result.exit_code == 0
    assert "warning[conflicting-support]" in result.stderr
    assert pmml_assoc.read(out) == pmml_assoc.read(source)


def test_itemsets_convert_with_their_data(corpus, run, tmp_path):
    source, out = corpus / "models" / "gen-rpmml-2.6.0-groceries-itemsets.pmml", tmp_path / "out.pmml"
    assert run("convert", source, corpus / "data" / "groceries.csv", "-o", out).exit_code == 0
    assert not official_errors(corpus, out.read_bytes(), "4.4.1")
    assert pmml_assoc.read(out).number_of_transactions == 9835


def assert_kept(before, version):
    """Declared counts may be corrected, and siblings are given the same attributes."""
    after = pmml_assoc.to_bytes(before, version=version)
    expected, written = bare(before), bare(after)
    for root in expected, written:
        for element in root.iter("AssociationModel", "DataDictionary", "Itemset"):
            for key in [key for key in element.attrib if key.startswith("numberOf") and "Trans" not in key]:
                element.set(key, "counted")
    for tag, key in ("Itemset", "numberOfItems"), ("AssociationRule", "id"):
        for old, new in zip(expected.findall(f"*/{tag}"), written.findall(f"*/{tag}"), strict=True):
            if key not in old.attrib:
                new.attrib.pop(key, None)
    assert contents(written) == contents(expected)


def test_valid_corpus_models_keep_everything(corpus):
    kept = 0
    for path in convertible(corpus):
        version, content = read_document(path).version, path.read_bytes()
        if version != "2.0" and not official_errors(corpus, content.lstrip(), version):
            assert_kept(content, version if version in WRITABLE else "3.2")
            kept += 1
    assert kept == 13


@pytest.mark.parametrize("version", WRITABLE)
def test_a_document_with_every_element_keeps_them_all(version):
    assert_kept(dressed(everything(version), version), version)


def test_names_keep_their_namespaces():
    written = etree.fromstring(pmml_assoc.to_bytes(EVERYTHING))
    assert [e.tag for e in written.iter("*")] == [e.tag for e in etree.parse(EVERYTHING).iter("*")]


@pytest.mark.parametrize("version", WRITABLE)
def test_a_document_with_every_element_converts(corpus, version):
    assert not official_errors(corpus, pmml_assoc.to_bytes(EVERYTHING, version=version), version)


@pytest.mark.parametrize(
    ("old", "new", "kept", "code"),
    [
        ('<DerivedField name="band"', "<DerivedField", "Discretize", None),
        ('<Extension name="seen"', '<Extension by="Zoe" name="seen"', 'by="Zoe"', "moved-to-extension"),
        ('"associationRules"', '"sequences"', '"associationRules"', "attribute-updated"),
    ],
)
def test_oddities_are_written_and_each_change_is_listed(old, new, kept, code):
    out = io.BytesIO()
    changes = pmml_assoc.write(EVERYTHING.read_bytes().replace(old.encode(), new.encode()), out)
    assert kept.encode() in out.getvalue()
    assert changes.codes == {code, "output-lacks-measure"} - {None}  # as validate warns of the original


@pytest.mark.parametrize("version", ["3.2", "4.1", "4.4"])
def test_mutations_are_written_validly_or_refused_with_findings(corpus, version):
    random, original, written = Random(version), everything(version), 0
    for _ in range(40):
        content = dressed(mutated(original, random, vocabulary(corpus)), version)
        try:
            result = pmml_assoc.to_bytes(content, version=random.choice(WRITABLE))
        except ModelError as error:
            assert "invalid-output" not in {finding.code for finding in error.findings}, error
        else:
            assert not official_errors(corpus, result, etree.fromstring(result).get("version"))
            written += 1
    assert written > 30


@pytest.mark.parametrize("version", WRITABLE)
@pytest.mark.parametrize("support", [5e-04, 1.2345678901234567e-09, 3e-30])
def test_tiny_supports_pass_every_official_schema_and_survive(corpus, version, support):
    measures = {"support": support, "confidence": 2 * support, "lift": 1e21, "affinity": support}
    sides = ItemSet([Item("a", weight=1e-12)], support=support), ItemSet(["b"])
    model = AssociationModel(
        rules=[AssociationRule(*sides, leverage=-support, **measures)], number_of_transactions=10**12
    )
    content = pmml_assoc.to_bytes(model, version=version)
    assert not official_errors(corpus, content, version)
    assert etree.QName(etree.fromstring(content)).namespace == namespace(version)
    again = pmml_assoc.read(content)
    assert meaning(again) == meaning(model)
    assert again.minimum_support == again.rules[0].antecedent.support == support
