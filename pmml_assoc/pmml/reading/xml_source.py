"""The bytes of a document that we do not trust, a chunk at a time. Nothing outside it is ever fetched."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from lxml import etree

from ...errors import ModelError
from ...finding_codes import reading as codes
from ...findings import Code
from ...reports import Report
from ...runtime.files import Input, file_errors
from ...runtime.progress import advance
from .syntax_errors import diagnose, diagnose_start

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK = 256 << 10
MAX_INFLATION = 200
"""Real models shrink 5 to 40 times in gzip. The limit applies past FREE_BYTES."""
FREE_BYTES = 4 << 20
TAG_BYTES = 20
"""A shorter tag counts as this much, since it takes as much memory as a long one."""

MARK = f"mark-{os.urandom(8).hex()}"
"""Text at which serialised XML is cut. It is random, so that no file holds it, and it is never written."""

SAFE: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "load_dtd": False}
"""Options for every parser. Never add collect_ids=False: libxml2 then opens the external DTD."""

_SMALL_CHUNK = 1024
_LEADING_SPACE = re.compile(rb"(?:\xef\xbb\xbf)?(\s+)(?=<\?xml\s)")


@dataclass(frozen=True)
class XmlSource:
    input: Input
    skipped: bytes
    """The file up to its XML declaration, if white space comes first. That is forbidden but harmless."""

    @classmethod
    def of(cls, input: Input) -> XmlSource:
        with file_errors("read", input.name), input.open() as stream:
            space = _LEADING_SPACE.match(cls(input, b"")._read(stream))
        return cls(input, space[0] if space else b"")

    @property
    def skipped_lines(self) -> int:
        return self.skipped.count(b"\n")

    def open(self) -> BinaryIO:
        """The document, decompressed and without white space before its declaration."""
        return self._without_leading_space(self.input.open())

    def _without_leading_space(self, stream: BinaryIO) -> BinaryIO:
        stream.read(len(self.skipped))
        if self.skipped.startswith(codecs.BOM_UTF8):  # the mark decides the encoding, so it has to stay
            return io.BufferedReader(_PrefixedStream(codecs.BOM_UTF8, stream))
        return stream

    def chunks(self) -> Iterator[bytes]:
        done = tags = 0
        with file_errors("read", self.input.name), self.input.open() as whole:
            compressed = getattr(whole, "fileobj", None)
            total = None if compressed else self.input.size
            stream = self._without_leading_space(whole)
            while chunk := self._read(stream):
                done += len(chunk)
                if compressed:
                    tags += chunk.count(b"<")
                    self._limit_inflation(compressed.tell(), max(done, tags * TAG_BYTES))
                if done > FREE_BYTES:
                    advance("Reading the model", done, total)
                yield chunk

    def _limit_inflation(self, compressed_size: int, inflated_size: int) -> None:
        if inflated_size > max(FREE_BYTES, MAX_INFLATION * compressed_size):
            code = codes.LIMIT_EXCEEDED.with_hint("if you trust it, unzip it first")
            self.refuse(code, f"the gzip stream inflates over {MAX_INFLATION} times")

    def _read(self, stream: BinaryIO) -> bytes:
        try:
            return stream.read(CHUNK)
        except EOFError:
            self.refuse(codes.TRUNCATED_FILE, "the gzip stream is cut short")
        except (gzip.BadGzipFile, zlib.error) as error:
            self.refuse(codes.DAMAGED_FILE, f"the gzip stream is damaged: {error}")

    def root(self) -> etree._Element:
        """The root element with its attributes, so that other kinds of XML are turned away unread."""
        parser = etree.XMLPullParser(events=("start",), **SAFE)
        start = b""
        for chunk in self._small_chunks():
            start = start or chunk.removeprefix(codecs.BOM_UTF8).strip()
            try:
                parser.feed(chunk)
                error = None
            except etree.XMLSyntaxError as raised:
                error = raised
            for _, element in parser.read_events():  # an error further on is left to the full parse
                if ":" in str(element.tag).rpartition("}")[2]:
                    self.refuse(codes.MALFORMED_XML, "the root element has an undeclared prefix")
                return element
            if error:
                self._refuse_start(start, error, at_end=False)
        if not start:
            self.refuse(codes.EMPTY_FILE, "the file is empty")
        try:
            return parser.close()
        except etree.XMLSyntaxError as raised:
            self._refuse_start(start, raised, at_end=True)

    def _small_chunks(self) -> Iterator[bytes]:
        for chunk in self.chunks():
            for start in range(0, len(chunk), _SMALL_CHUNK):
                yield chunk[start : start + _SMALL_CHUNK]

    def _refuse_start(self, start: bytes, error: etree.XMLSyntaxError, *, at_end: bool) -> NoReturn:
        diagnosis = diagnose_start(start)
        if diagnosis:
            self.refuse(*diagnosis, line=1)
        self.refuse_syntax(error, at_end=at_end)

    def refuse_syntax(self, error: etree.XMLSyntaxError, *, at_end: bool) -> NoReturn:
        """`at_end` says that the parser had taken the whole file before it complained."""
        self.refuse(*diagnose(error, at_end=at_end), line=(error.lineno or 1) + self.skipped_lines)

    def refuse(self, code: Code, message: str, line: int | None = None) -> NoReturn:
        finding = code.finding(message, (self.input.name, line))
        raise ModelError(f"cannot read {self.input.name or 'the document'}", Report([finding])) from None


class _PrefixedStream(io.RawIOBase):
    """Some bytes, then the rest of a stream."""

    def __init__(self, prefix: bytes, rest: BinaryIO) -> None:
        self._prefix, self._rest = io.BytesIO(prefix), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        space = memoryview(buffer)
        data = self._prefix.read(len(space)) or self._rest.read(len(space))
        space[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._rest.close()
        super().close()


def parse_fragment(xml: bytes | str) -> etree._Element:
    """Parse XML that has been through the reader, or that a caller gave as an Extension."""
    parser: etree.XMLParser = etree.XMLParser(**SAFE)
    return etree.fromstring(xml, parser)
