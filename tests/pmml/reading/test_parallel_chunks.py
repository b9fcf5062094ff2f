"""However a document is cut for parsing on several cores, it reads as it does on one core."""

import codecs
import re
import threading

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lxml import etree

from pmml_assoc import AssociationModel, AssociationRule, ModelError, read, to_bytes, validate
from pmml_assoc.pmml.reading import parser, xml_source
from pmml_assoc.pmml.reading.parallel_chunks import Chunk, parse_ahead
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
    "a mark against the declaration": codecs.BOM_UTF8 + TEXT.replace("UTF-8", "ISO-8859-1").encode(),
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


@pytest.mark.parametrize("name", ["plain", "prefixes", "Latin-1", "a mark against the declaration"])
def test_most_chunks_are_parsed_ahead(name, monkeypatch):
    monkeypatch.setattr(xml_source, "CHUNK", 700)
    source = xml_source.XmlSource.of(Input.of(DOCUMENTS[name]))
    found = list(parse_ahead(source.chunks(), source.root()))
    assert b"".join(chunk.head + chunk.rest for chunk in found) == DOCUMENTS[name]
    assert sum(chunk.columns is not None for chunk in found) > len(found) / 2


SINGLE_AND_MULTI_BYTE = ["ISO-8859-1", "windows-1252", "KOI8-R", "Shift_JIS", "GB18030", "ISO-2022-JP"]
WAYS_TO_SAVE = [
    # The byte order mark, the real encoding and the declared one.
    *((b"", name, name) for name in ["UTF-8", "UTF-16LE", "UTF-16BE", *SINGLE_AND_MULTI_BYTE]),
    *((codecs.BOM_UTF8, "UTF-8", name) for name in ["UTF-8", "UTF-16", *SINGLE_AND_MULTI_BYTE]),
    *((codecs.BOM_UTF16_LE, "UTF-16LE", name) for name in ["UTF-16", "UTF-8", "ISO-8859-1"]),
    (codecs.BOM_UTF16_BE, "UTF-16BE", "UTF-16"),
]


@pytest.mark.parametrize(("mark", "encoding", "declared"), WAYS_TO_SAVE)
@seed(1)
@settings(max_examples=6, deadline=None, database=None)
@given(
    words=st.lists(st.text("aèÃ¨€щソ表七<&", min_size=1, max_size=6), min_size=1, max_size=4),
    chunk_size=st.integers(200, 900),
    space=st.sampled_from(["", "\n "]),
)
def test_several_cores_read_as_one_does_in_any_encoding(mark, encoding, declared, words, chunk_size, space):
    names = [f"crème щ {words[n % len(words)]} {n}" for n in range(30)]
    model = AssociationModel(
        [AssociationRule([name], ["b"], 0.25, 0.5, id=name) for name in names], number_of_transactions=100
    )
    text = to_bytes(model).decode().replace("UTF-8", declared)
    if not encoding.startswith("UTF-16"):  # there, space before the declaration is refused
        text = space + text
    document = mark + text.encode(encoding, "xmlcharrefreplace")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml_source, "CHUNK", chunk_size)
        on_several_cores = read(document)
        patch.setattr(parser, "parse_ahead", lambda chunks, root: map(Chunk, chunks))
        on_one_core = read(document)
    assert on_several_cores == on_one_core == model
    assert to_bytes(on_several_cores) == to_bytes(on_one_core)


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
