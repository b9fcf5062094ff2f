"""However a document is cut for parsing on several cores, it reads as it does on one core."""

import re
import threading

import pytest
from lxml import etree

from pmml_assoc import AssociationModel, AssociationRule, ModelError, read, to_bytes, validate
from pmml_assoc.pmml.reading import xml_source
from pmml_assoc.pmml.reading.parallel_chunks import parse_ahead
from pmml_assoc.pmml.schema.own_xsd import compiled
from pmml_assoc.runtime.files import Input

MODEL = AssociationModel(
    [AssociationRule([f"é{n}", "b"], [f"c{n}"], n / 100, 0.5) for n in range(40)], number_of_transactions=100
)
TEXT = to_bytes(MODEL).decode()
DECOYS = '<AssociationRule antecedent="1" consequent="2" support="0.9" confidence="0.9"/>\n' * 40
WHOLE_MODEL = TEXT[TEXT.index("<AssociationModel") : TEXT.index("</PMML>")]


def before_the_end(xml):
    return TEXT.replace("</AssociationModel>", f"{xml}</AssociationModel>").encode()


DOCUMENTS = {
    "plain": TEXT.encode(),
    "comment": before_the_end(f"<!--{DECOYS}-->"),
    "instruction": before_the_end(f"<?note {DECOYS}?>"),
    "CDATA": before_the_end(f"<Extension><![CDATA[{DECOYS}]]></Extension>"),
    "Extension": before_the_end(f"<Extension>{DECOYS}</Extension>"),
    "after the model": TEXT.replace("</PMML>", f"<Extension>{DECOYS}</Extension></PMML>").encode(),
    "itemsets with no attributes": TEXT.replace("</Itemset>", "</Itemset><Itemset/>").encode(),
    "unknown elements": TEXT.replace(
        'confidence="0.5"/>', 'confidence="0.5"><a><b/> <b/></a></AssociationRule>'
    ).encode(),
    "two models": TEXT.replace("</PMML>", WHOLE_MODEL + "</PMML>").encode(),
    "Latin-1": TEXT.replace("UTF-8", "ISO-8859-1").replace("é", "Ã©").encode("latin-1"),
    "UTF-16": TEXT.replace("UTF-8", "UTF-16").encode("utf-16"),
    "prefixes": re.sub(r"<(/?)([A-Z])", r"<\1p:\2", TEXT).replace("xmlns=", "xmlns:p=").encode(),
    "a prefix bound again": TEXT.replace("<PMML", '<PMML xmlns:x="urn:outer"')
    .replace("<AssociationModel", '<AssociationModel xmlns:x="urn:inner"')
    .replace('confidence="0.5"/>', 'confidence="0.5"><Extension><x:a/></Extension></AssociationRule>')
    .encode(),
    "attribute types": TEXT.replace("<PMML", "<!DOCTYPE PMML [<!ATTLIST Item value NMTOKEN #IMPLIED>]><PMML")
    .replace('value="c', 'value=" c')
    .encode(),
}


@pytest.mark.parametrize("size", [200, 333, 700])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_any_cut_reads_the_same(name, size, monkeypatch):
    whole = read(DOCUMENTS[name])
    monkeypatch.setattr(xml_source, "CHUNK", size)
    cut = read(DOCUMENTS[name])
    assert len(cut.rules) == 40
    assert to_bytes(cut) == to_bytes(whole)


@pytest.mark.parametrize("name", ["plain", "prefixes", "Latin-1"])
def test_most_chunks_are_parsed_ahead(name, monkeypatch):
    monkeypatch.setattr(xml_source, "CHUNK", 700)
    source = xml_source.XmlInput.of(Input.of(DOCUMENTS[name]))
    found = list(parse_ahead(source.chunks(), source.root()))
    assert b"".join(chunk.head + chunk.rest for chunk in found) == DOCUMENTS[name]
    assert sum(chunk.columns is not None for chunk in found) > len(found) / 2


def test_a_syntax_error_keeps_its_line(monkeypatch):
    broken = TEXT.replace('support="0.35"', "support=0.35").encode()
    with pytest.raises(etree.XMLSyntaxError) as expected:
        etree.fromstring(broken)
    monkeypatch.setattr(xml_source, "CHUNK", 700)
    with pytest.raises(ModelError) as error:
        read(broken)
    assert error.value.findings[0].line == expected.value.lineno


def test_no_thread_shares_the_main_threads_table_of_names(monkeypatch):
    """libxml2 does not lock it, so reading it while the main thread parses would now and then misread."""
    etree.fromstring("<a>" + "".join(f"<n{number}/>" for number in range(20_000)) + "</a>")
    sizes, run = [], threading.Thread.run

    def run_and_measure(thread):
        run(thread)
        etree.fromstring("<a/>")
        sizes.append(etree.memory_debugger.dict_size())  # which counts a shared table's names too

    monkeypatch.setattr(threading.Thread, "run", run_and_measure)
    monkeypatch.setattr(xml_source, "CHUNK", 700)
    compiled.cache_clear()
    validate(DOCUMENTS["plain"])
    to_bytes(MODEL)
    assert 0 < max(sizes) < 20_000
