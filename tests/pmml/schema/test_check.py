import io
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

import pytest
import xmlschema
from lxml import etree

from pmml_assoc import UsageError
from pmml_assoc.pmml.reading.document import read_document
from pmml_assoc.pmml.reading.xml_source import XmlSource
from pmml_assoc.pmml.schema.check import is_valid, schema_findings
from pmml_assoc.pmml.schema.find_violations import find_violations
from pmml_assoc.pmml.schema.own_xsd import schema_text
from pmml_assoc.pmml.schema.versions import WITH_SCHEMA, namespace
from pmml_assoc.runtime.files import Input
from tests.pmml.documents import EVERYTHING, dressed, everything, mutated, official_errors, vocabulary

SAMPLE = EVERYTHING.read_text(encoding="utf-8")
RULE = '<AssociationRule id="2" antecedent="J" consequent="T" support="0.25" confidence="0.5"/>'


def findings(text, xsd=None):
    return schema_findings(read_document(text.encode()), xsd).findings


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


@pytest.mark.parametrize("version", WITH_SCHEMA)
def test_verdict_and_explanation_equal_the_official_verdict_on_mutations(corpus, version):
    random, original, verdicts = Random(version), everything(version), []
    for _ in range(520):
        content = dressed(mutated(original, random, vocabulary(corpus)), version)
        errors = official_errors(corpus, content, version)
        assert is_valid(lambda content=content: io.BytesIO(content), version) == (not errors), errors
        faults = find_violations(XmlSource.of(Input.of(content)), version, namespace(version))
        assert bool(faults) == bool(errors), (faults, errors)
        verdicts.append(not errors)
    assert 130 < sum(verdicts) < 390


def test_verdict_equals_the_official_one_on_the_corpus(corpus):
    verdicts = []
    for path in sorted((corpus / "models").iterdir()):
        document = read_document(path)
        if document.version in WITH_SCHEMA:
            expected = not official_errors(corpus, path.read_bytes().lstrip(), document.version)
            assert is_valid(document.open, document.version) == expected, path.name
            rightly_named = document.namespace == namespace(document.version)
            assert (schema_findings(document).ok and rightly_named) == expected, path.name
            verdicts.append(expected)
    assert (len(verdicts), sum(verdicts)) == (21, 13)


@pytest.mark.parametrize("version", WITH_SCHEMA)
def test_lxml_and_xmlschema_agree_on_our_schemas(version):
    second_opinion = xmlschema.XMLSchema(schema_text(version).decode())
    random, original, verdicts = Random(version), everything(version), set()
    for root in [original, *(mutated(original, random, {}) for _ in range(15))]:
        content = dressed(root, version).replace(b"&#160;", b"_")  # xmlschema takes it for white space
        verdict = is_valid(lambda content=content: io.BytesIO(content), version)
        assert second_opinion.is_valid(etree.fromstring(content)) == verdict
        verdicts.add(verdict)
    assert verdicts == {True, False}


def test_a_valid_document_has_no_findings():
    assert not findings(SAMPLE)


@pytest.mark.parametrize("content", ["", SAMPLE[:-20], SAMPLE.replace("</PMML>", "<Late/></PMML>")])
def test_faults_at_the_very_end_are_noticed(content):
    assert not is_valid(lambda: io.BytesIO(content.encode()), "4.4")


# What to replace, with what, the code, and words of the message or its hint.
FAULTS = [
    (
        '<Application name="Ledger"',
        '<Application Name="Ledger" name=""',
        "unknown-attribute",
        "no attribute Name",
    ),
    (
        "<TableLocator/>\n      </ChildP",
        "<TableLocator/><TableLocator/>\n</ChildP",
        "surplus-element",
        "only 1",
    ),
    ('<Value value="jam"/>', "<Value/>", "missing-attribute", "lacks the attribute value"),
    ('usageType="group"', 'usageType="Group"', "invalid-value", "one of active, group"),
    ('<Counts totalFreq="7"', '<Count totalFreq="7"', "unknown-element", "did you mean Counts?"),
    (
        '<ItemRef itemRef="j"/>',
        '<ItemRef itemRef="j" n="1"/>',
        "unknown-attribute",
        "ItemRef has no attribute n",
    ),
    ('<Item id="o" value="toast"/>', '<Item id="o" value="toast">hot</Item>', "stray-text", '"hot"'),
    (
        '<Item id="j" value',
        '<Item id="j" mappedvalue="J" value',
        "unknown-attribute",
        "did you mean mappedValue?",
    ),
    (RULE, RULE + '<Item id="z" value="z"/>', "element-order", "Item is out of order"),
    (
        '<Extension name="signed" value="no"/>',
        '<Output name="signed"/>',
        "unknown-element",
        "belongs in AssociationModel",
    ),
    ('<TextIndexNormalization inField="a"', '<TextIndexNormalization x-a="1"', "x-attribute", "deprecated"),
    ('<VerificationField field="product"/>', '<Item xmlns=""/>', "unknown-element", "namespace"),
    (
        '<DiscretizeBin binValue="cheap">',
        '<DiscretizeBin binValue=""/><DiscretizeBin binValue="b">',
        "missing-element",
        "no Interval",
    ),
]


def test_every_problem_is_explained_in_one_run_at_its_line():
    text = SAMPLE
    for old, new, *_ in FAULTS:
        text = text.replace(old, new, 1)
    found = {finding.line: finding for finding in findings(text)}
    assert len(found) == len(findings(text)) == len(FAULTS)
    for _, new, code, words in FAULTS:
        finding = found[line_of(text, new)]
        assert finding.code == code
        assert words in f"{finding.message} {finding.hint}"


def test_a_file_is_checked_against_its_own_version():
    text = dressed(everything("4.2"), "4.2").decode()
    text = text.replace('support="0.25"', 'support="2.5e-1"').replace(
        'value="toast"/>', 'value="t" field="f"/>'
    )
    assert {(finding.code, finding.hint) for finding in findings(text)} == {
        ("exponent", "write the number out in full, as convert does"),
        ("unknown-attribute", "PMML has it from 4.3"),
    }


@pytest.mark.parametrize("uri", ["", "https://www.dmg.org/PMML-4_4", namespace("3.2")])
def test_a_wrong_namespace_hides_nothing_and_adds_nothing(uri):
    text = SAMPLE.replace(namespace("4.4"), uri)
    assert not findings(text)
    assert [finding.code for finding in findings(text.replace("isScorable", "scorable"))] == [
        "unknown-attribute"
    ]


def test_x_attributes_are_valid_but_deprecated():
    report = schema_findings(read_document(SAMPLE.replace("isScorable", "x-scorable").encode()))
    assert report.ok
    assert [(finding.severity, finding.code) for finding in report] == [("warning", "x-attribute")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('confidence="0.5"', 'confidence="half"'),
        ('numberOfTransactions="4"', 'numberOfTransactions="4.5"'),
        ('antecedent="J"', ""),
        ('itemRef="j"', ""),
        ('version="4.4.1"', ""),
    ],
)
def test_what_the_reader_reports_is_not_said_twice(old, new):
    document = read_document(SAMPLE.replace(old, new).encode())
    assert document.findings.count("error") == 1
    assert not schema_findings(document).findings


@pytest.mark.parametrize("count", ["4.0", "4e0"])
def test_numbers_that_the_reader_takes_and_the_schema_does_not(count):
    text = SAMPLE.replace('numberOfTransactions="4"', f'numberOfTransactions="{count}"')
    assert [finding.code for finding in findings(text)] == ["invalid-value"]


def test_other_models_are_named_as_unchecked():
    text = SAMPLE.replace(
        "</AssociationModel>", '</AssociationModel>\n<TreeModel modelName="oak"><X/></TreeModel>'
    )
    (note,) = findings(text)
    assert (note.severity, note.code, note.line) == ("note", "unchecked-model", line_of(text, "<TreeModel"))
    assert "TreeModel 'oak'" in note.message


def test_version_2_has_no_schema():
    assert [finding.code for finding in findings(SAMPLE.replace('"4.4.1"', '"2.1"'))] == ["no-schema"]


def test_lines_are_right_across_chunks_models_and_line_65535():
    rows = [RULE.replace("/>", ' odd="1"/>') if n % 997 == 0 else RULE for n in range(8000)]
    rows[5000] = '<Itemset id="late"><ItemRef itemRef="t" odd="1"/></Itemset>'
    rows[6000] += "loose words"
    model = re.search("<AssociationModel.*</AssociationModel>", SAMPLE, re.DOTALL)[0]
    text = SAMPLE.replace(model, model.replace(RULE, ("\n" * 5).join(rows)) * 2)
    numbered = list(enumerate(text.split("\n"), 1))
    marks = {"unknown-attribute": "odd=", "element-order": '"late"', "stray-text": "<AssociationModel"}
    expected = [(code, n) for code, mark in marks.items() for n, line in numbered if mark in line]
    assert sorted((finding.code, finding.line) for finding in findings(text)) == sorted(expected)
    assert max(line for _, line in expected) > 65535


def test_a_schema_of_the_users_replaces_ours(tmp_path):
    xsd = tmp_path / "house.xsd"
    xsd.write_bytes(schema_text("4.4").replace(b'name="mappedValue"', b'name="label"'))
    assert not findings(SAMPLE.replace("mappedValue", "label"), xsd)
    text = SAMPLE.replace(RULE, RULE.replace(' support="0.25"', ""))
    assert [(finding.code, finding.line) for finding in findings(text, xsd)] == [
        ("schema-violation", line_of(text, "mappedValue")),
        ("schema-violation", line_of(text, '<AssociationRule id="2"')),
    ]


def test_a_schema_that_libxml2_refuses(corpus):
    text = (corpus / "models" / "spss-clementine10-shopping.pmml").read_text()
    assert not findings(text, corpus / "xsd" / "pmml-3-0.xsd")
    (finding,) = findings(
        text.replace("<MiningSchema", '<MiningSchema a="1"'), corpus / "xsd" / "pmml-3-0.xsd"
    )
    assert finding.line == line_of(text, "<MiningSchema")


def test_a_schema_of_another_version_fails(tmp_path):
    (tmp_path / "old.xsd").write_bytes(schema_text("4.1"))
    assert [finding.code for finding in findings(SAMPLE, tmp_path / "old.xsd")] == ["schema-violation"]


@pytest.mark.parametrize(
    "content", [b"", SAMPLE.encode(), schema_text("4.4").replace(b'type="Rule"', b'type="No"')]
)
def test_what_is_no_schema_is_refused(tmp_path, content):
    (tmp_path / "bad.xsd").write_bytes(content)
    with pytest.raises(UsageError, match="as a schema"):
        findings(SAMPLE, tmp_path / "bad.xsd")


def test_nothing_is_fetched_for_a_users_schema(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/more.xsd"
        plain, remote = tmp_path / "plain.xsd", tmp_path / "remote.xsd"
        plain.write_bytes(schema_text("4.4"))
        remote.write_bytes(
            schema_text("4.4").replace(b">", f'><xs:include schemaLocation="{url}"/>'.encode(), 1)
        )
        with pytest.raises(UsageError, match="as a schema"):
            findings(SAMPLE, remote)
        hint = f'xmlns:i="http://www.w3.org/2001/XMLSchema-instance" i:schemaLocation="urn:shop {url}"'
        assert len(findings(SAMPLE.replace("isScorable", f"{hint} scorable"), plain)) == 1
        server.shutdown()
    assert not requests
