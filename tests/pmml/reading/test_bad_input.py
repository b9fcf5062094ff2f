import gzip
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pmml_assoc import FileError, ModelError, PmmlAssocError, read, to_bytes, validate
from tests.validation.printing import SOUND, edited, problems

ZIPPED = gzip.compress(SOUND)


def archive():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("model.pmml", SOUND)
    return content.getvalue()


UNREADABLE = [
    ("empty-file", b""),
    ("empty-file", b"\xef\xbb\xbf \r\n"),
    ("empty-file", gzip.compress(b"")),
    ("not-xml", b"basket,item\n1,milk\n"),
    ("not-xml", b'{"rules": []}'),
    ("not-xml", archive()),
    ("not-pmml", b"<html><body>Sign in</body></html>"),
    ("no-association-model", b'<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4"><TreeModel/></PMML>'),
    ("truncated-file", ZIPPED[:20]),
    ("truncated-file", ZIPPED[:-20]),
    ("damaged-file", ZIPPED[:-8] + bytes(8)),
    ("damaged-file", ZIPPED[:10] + b"\xff" * 40),
    ("malformed-xml", edited('value="a"', 'value="M&M"')),
    ("undefined-entity", edited('value="a"', 'value="&nbsp;"')),
    ("malformed-xml", edited("</MiningSchema>", "")),
    ("malformed-xml", edited("<Header/>", "<x:Header/>")),
    ("malformed-xml", b"<x:PMML/>"),
    ("malformed-xml", edited("<PMML", "stray text <PMML")),
    ("malformed-xml", b"Exporting the model...\n" + SOUND),
    ("malformed-xml", SOUND + b"\n<PMML/>"),
    ("malformed-xml", edited("<Header/>", "<limit></nesting>")),
    ("malformed-xml", edited("<Header/>", '<Header xml:id="1"><Oops/></Header>')),
    ("truncated-file", SOUND.decode().encode("utf-16")[:100]),
    ("wrong-encoding", SOUND.decode().encode("utf-32")),
    ("wrong-encoding", SOUND.replace(b'value="a"', b'value="caf\xe9"')),
    ("wrong-encoding", edited("UTF-8", "UTF-16")),
    ("wrong-encoding", edited("UTF-8", "no-such-encoding")),
]


@pytest.mark.parametrize(("code", "content"), UNREADABLE, ids=[code for code, _ in UNREADABLE])
def test_says_what_kind_of_file_it_is(code, content):
    assert problems(validate(content)) == {code}
    with pytest.raises(ModelError) as caught:
        read(content)
    assert caught.value.report.codes == {code}


def test_a_file_cut_anywhere_is_called_truncated():
    for size in [*range(1, 130), *range(130, len(SOUND), 97), len(SOUND) - 1]:
        assert problems(validate(SOUND[:size])) == {"truncated-file"}, size


def test_a_path_that_cannot_be_read_raises(tmp_path):
    for path in (tmp_path / "absent.pmml", tmp_path):
        with pytest.raises(FileError, match="cannot read"):
            validate(path)


@pytest.fixture
def server():
    """The address of a server on this machine, and the list of what it has been asked for."""
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}/x", requests
        httpd.shutdown()


def in_header(content, doctype=""):
    return edited(
        "<PMML", doctype + "<PMML", "<Header/>", f"<Header><Extension>{content}</Extension></Header>"
    )


PMML = "http://www.dmg.org/PMML-4_4"
XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
POINTERS = {
    "entity": lambda url: in_header("&e;", f'<!DOCTYPE PMML [<!ENTITY e SYSTEM "{url}">]>'),
    "parameter entity": lambda url: in_header("", f'<!DOCTYPE PMML [<!ENTITY % e SYSTEM "{url}"> %e;]>'),
    "DTD": lambda url: in_header("", f'<!DOCTYPE PMML SYSTEM "{url}">'),
    "XInclude": lambda url: in_header(f'<include xmlns="http://www.w3.org/2001/XInclude" href="{url}"/>'),
    "schemaLocation": lambda url: edited("<PMML", f'<PMML {XSI} xsi:schemaLocation="{PMML} {url}"'),
    "stylesheet": lambda url: edited("<PMML", f'<?xml-stylesheet type="text/xsl" href="{url}"?><PMML'),
}


def use_in_every_way(document, xsd):
    """The invalid copy takes the slower passes too, which explain the schema and find lines."""
    for content in (document, document.replace(b"<Item ", b'<Item colour="red" ')):
        for options in ({}, {"consumer": "arules"}, {"schema": xsd}):
            validate(content, **options).to_dict()
        try:
            to_bytes(read(content))
        except PmmlAssocError as error:
            assert error.report.codes == {"undefined-entity"}


@pytest.fixture
def xsd(tmp_path):
    (path := tmp_path / "own.xsd").write_text('<schema xmlns="http://www.w3.org/2001/XMLSchema"/>')
    return path


@pytest.mark.parametrize("pointer", POINTERS)
def test_nothing_is_fetched_from_a_server(pointer, server, xsd):
    url, requests = server
    use_in_every_way(POINTERS[pointer](url), xsd)
    assert requests == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("pointer", POINTERS)
def test_no_local_file_is_opened(pointer, tmp_path, xsd):
    os.mkfifo(pipe := tmp_path / "private")
    opened, done = [], threading.Event()

    def watch():  # a pipe can be opened for writing only while someone is opening it to read
        while not done.wait(0.005):
            try:
                os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
                opened.append(pipe)
            except OSError:
                pass

    threading.Thread(target=watch, daemon=True).start()
    try:
        use_in_every_way(POINTERS[pointer](pipe.as_uri()), xsd)
    finally:
        done.set()
    assert opened == []


def test_an_external_entity_is_refused_rather_than_dropped(tmp_path):
    assert problems(validate(POINTERS["entity"]((tmp_path / "x").as_uri()))) == {"undefined-entity"}


def gzip_bomb(filler):
    head, tail = SOUND.split(b"<Header/>")
    megabyte = gzip.compress(filler * (2**20 // len(filler)))
    return gzip.compress(head + b"<Header>") + megabyte * 4096 + gzip.compress(b"</Header>" + tail)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_hostile_files_are_refused_under_a_memory_cap(tmp_path):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    files = {
        "nested entities": in_header("&e12;", f'<!DOCTYPE PMML [<!ENTITY e0 "ha">{laughs}]>'),
        "repeated entity": in_header(
            "<a>&e;</a>" * 100_000, f'<!DOCTYPE PMML [<!ENTITY e "{"x" * 100_000}">]>'
        ),
        "entity loop": in_header("&e;", '<!DOCTYPE PMML [<!ENTITY e "&e;">]>'),
        "deep nesting": in_header("<a>" * 200_000 + "</a>" * 200_000),
        "gzipped space": gzip_bomb(b" "),
        "gzipped elements": gzip_bomb(b"<Extension/>"),
        "gzipped short elements": gzip_bomb(b"<a/>"),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    capped = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30));"
        "from pmml_assoc.cli import main; main()"
    )
    command = [
        sys.executable,
        "-c",
        capped,
        "validate",
        "--format",
        "json",
        *(tmp_path / name for name in files),
    ]
    few_threads = os.environ | {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    result = subprocess.run(command, capture_output=True, timeout=60, env=few_threads)
    assert (result.returncode, result.stderr) == (1, b"")
    assert [finding["code"] for finding in json.loads(result.stdout)["findings"]] == ["limit-exceeded"] * len(
        files
    )
