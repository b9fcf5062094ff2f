"""XML from a stranger, parsed piece by piece: nothing is fetched, and what cannot be parsed is named."""

from __future__ import annotations

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, NoReturn

from lxml import etree

from ...errors import ModelError
from ...findings import Finding, Report
from ...runtime.files import Input, file_errors
from ...runtime.progress import advance

CHUNK = 256 << 10
MAX_INFLATION = 200
"""Real models shrink 5 to 40 times in gzip. The limit applies past FREE_BYTES."""
FREE_BYTES = 4 << 20
TAG_BYTES = 20
"""A shorter tag counts as this much, since it takes as much memory as a long one."""

MARK = f"mark-{os.urandom(8).hex()}"
"""Text at which serialised XML is cut. No file can hold it, and none gets it."""

SAFE: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "load_dtd": False}
"""Never add collect_ids=False: as a side effect, libxml2 then opens the external DTD."""
_LEADING_SPACE = re.compile(rb"(?:\xef\xbb\xbf)?(\s+)(?=<\?xml\s)")
_FALSELY_WIDE = re.compile(rb"(?i)<\?xml[^>]*utf-?(?:16|32)")
_ERRORS = etree.ErrorTypes


@dataclass(frozen=True)
class XmlInput:
    input: Input
    skipped: bytes
    """White space before the XML declaration, which XML forbids and which harms nobody."""

    @classmethod
    def of(cls, input: Input) -> XmlInput:
        with file_errors("read", input.name), input.open() as stream:
            space = _LEADING_SPACE.match(cls(input, b"")._read(stream))
        return cls(input, space[0] if space else b"")

    def open(self) -> BinaryIO:
        stream = self.input.open()
        stream.read(len(self.skipped))
        return stream

    def chunks(self) -> Iterator[bytes]:
        done = tags = 0
        with file_errors("read", self.input.name), self.open() as stream:
            packed = getattr(stream, "fileobj", None)
            total = None if packed else self.input.size
            while chunk := self._read(stream):
                done += len(chunk)
                tags += chunk.count(b"<") if packed else 0
                if packed and max(done, tags * TAG_BYTES) > max(FREE_BYTES, MAX_INFLATION * packed.tell()):
                    self.refuse(
                        "limit-exceeded",
                        f"the gzip stream inflates over {MAX_INFLATION} times",
                        hint="if you trust it, unzip it first",
                    )
                if done > FREE_BYTES:
                    advance("Reading the model", done, total)
                yield chunk

    def _read(self, stream: BinaryIO) -> bytes:
        try:
            return stream.read(CHUNK)
        except EOFError:
            self.refuse("truncated-file", "the gzip stream is cut short", hint="copy or download it again")
        except (gzip.BadGzipFile, zlib.error) as error:
            self.refuse("damaged-file", f"the gzip stream is damaged: {error}", hint="copy it again")

    def root(self) -> etree._Element:
        """The root element with its attributes, so that other kinds of XML are turned away unread."""
        parser = etree.XMLPullParser(events=("start",), **SAFE)
        start = b""
        for chunk in (whole[at : at + 1024] for whole in self.chunks() for at in range(0, len(whole), 1024)):
            start = start or chunk.removeprefix(codecs.BOM_UTF8).strip()
            try:
                parser.feed(chunk)
                problem = None
            except etree.XMLSyntaxError as error:
                problem = error
            for _, element in parser.read_events():
                if ":" in str(element.tag).rpartition("}")[2]:
                    self.refuse("malformed-xml", "the root element has an undeclared prefix")
                return element
            if problem:
                self._explain_start(start, problem, at_end=False)
        if not start:
            self.refuse("empty-file", "the file is empty")
        try:
            return parser.close()
        except etree.XMLSyntaxError as error:
            self._explain_start(start, error, at_end=True)

    def _explain_start(self, start: bytes, error: etree.XMLSyntaxError, *, at_end: bool) -> NoReturn:
        if _FALSELY_WIDE.match(start) or start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
            self._refuse_encoding(1)
        if not start.lstrip(codecs.BOM_UTF16 + b"\0").startswith(b"<") and b"\n<PMML" not in start:
            self.refuse("not-xml", "this is not XML, so not PMML", 1, "is it the data instead of the model?")
        self.explain(error, at_end=at_end)

    def explain(self, error: etree.XMLSyntaxError, *, at_end: bool = False) -> NoReturn:
        words = re.sub(r",? line \d+, column \d+$", "", error.msg or "").strip()
        line = (error.lineno or 1) + self.skipped.count(b"\n")
        if error.code == _ERRORS.ERR_DOCUMENT_EMPTY:
            words = "the root element is missing" if at_end else "there is text before the root element"
        if error.code in (
            _ERRORS.ERR_RESOURCE_LIMIT,
            _ERRORS.ERR_ENTITY_LOOP,
            _ERRORS.ERR_NAME_TOO_LONG,
        ) or re.search("XML_PARSE_HUGE|too big found", words):
            reason = re.split(r",? (?:use|try|see) (?:XML_PARSE_HUGE|xmlCtxt)", words)[0]
            self.refuse("limit-exceeded", f"the XML goes past a safety limit: {reason}", line)
        if at_end and error.code != _ERRORS.ERR_DOCUMENT_END:
            self.refuse(
                "truncated-file", f"the file is cut short: {words}", line, "copy or download it again"
            )
        if error.code in (_ERRORS.ERR_INVALID_ENCODING, _ERRORS.ERR_UNSUPPORTED_ENCODING):
            self._refuse_encoding(line)
        if error.code in (_ERRORS.ERR_UNDECLARED_ENTITY, _ERRORS.WAR_UNDECLARED_ENTITY):
            message = f"{words} in the file itself, and nothing outside it is ever read"
            self.refuse("undefined-entity", message, line, "write out the text that the entity stands for")
        hint = "write & as &amp; and < as &lt;" if re.search("EntityRef|Unescaped", words) else None
        self.refuse("malformed-xml", f"the XML is not well formed: {words}", line, hint)

    def _refuse_encoding(self, line: int) -> NoReturn:
        message = "the bytes cannot be read in the encoding that the file declares (UTF-8 if it names none)"
        hint = 'name the real one on the first line, as in <?xml version="1.0" encoding="windows-1252"?>'
        self.refuse("wrong-encoding", message, line, hint)

    def refuse(self, code: str, message: str, line: int | None = None, hint: str | None = None) -> NoReturn:
        finding = Finding("error", code, message, self.input.name, line, hint)
        raise ModelError(f"cannot read {self.input.name or 'the document'}", Report([finding])) from None


def strip_namespace(element: etree._Element, uri: str | None) -> None:
    """Take PMML's namespace off a tree, so that it can be put into a document of any version."""
    if uri:
        # Under a foreign default namespace, an element without one of its own would fall into that.
        guests = element.xpath(".//*[namespace-uri() != $uri]/*[namespace-uri() = $uri]", uri=uri)
        sheltered = {guest for guest in guests if guest.getparent().nsmap.get(None, uri) != uri}
        for outsider in element.iter("{}*"):
            outsider.set("xmlns", "")
        for inner in element.iter(f"{{{uri}}}*"):
            if inner not in sheltered and not (sheltered and sheltered & set(inner.iterancestors())):
                inner.tag = str(inner.tag).rpartition("}")[2]
    etree.cleanup_namespaces(element, keep_ns_prefixes=_prefixes_in_use(element, uri))


def _prefixes_in_use(element: etree._Element, uri: str | None) -> list[str]:
    """Declarations on the root stay even if no name uses them, since text may."""
    return [prefix for prefix, own in element.nsmap.items() if prefix and own != uri]


def parse_own(xml: bytes | str) -> etree._Element:
    """Parse XML that has been through the reader, or that a caller gave as an Extension."""
    parser: etree.XMLParser = etree.XMLParser(**SAFE)
    return etree.fromstring(xml, parser)
