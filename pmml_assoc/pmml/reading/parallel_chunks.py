"""Parsing on every core. A run of Items, Itemsets and rules is well-formed XML on its own, so it can be
parsed ahead of the document's parser. The bytes alone cannot tell such a run from one in a comment or an
Extension: the document's parser has to confirm each, and otherwise parses it as it does all the rest.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from lxml import etree

from ...runtime.threads import in_parallel
from .attribute_columns import BULK, Crop
from .xml_source import SAFE

_START = re.compile(rb"<(?:\w+:)?(?:%b)\s" % "|".join(BULK).encode())
_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(<\?xml\s[^>]*>)?")
_LEAVES_COMMENT_CDATA_OR_PI = re.compile(rb"-->|]]>|\?>")


@dataclass(frozen=True)
class Piece:
    head: bytes
    """With a crop, one whole element. If that becomes a child of the model, so would all of `rest`."""
    rest: bytes = b""
    crop: Crop | None = None
    """Of the head and the rest together."""


def pieces(chunks: Iterator[bytes], root: etree._Element) -> Iterator[Piece]:
    """The whole document, in order. Crops hold for a model that has the namespaces of `root`."""
    first = next(chunks, b"")
    if root.getroottree().docinfo.doctype:  # it may change what the bytes mean
        return map(Piece, chain([first], chunks))
    declaration = _DECLARATION.match(first)
    empty = etree.tostring(etree.Element("run", nsmap=root.nsmap))
    opening = ((declaration and declaration[1]) or b"") + empty.removesuffix(b"/>") + b">"
    parse = partial(_parse_ahead, opening, etree.QName(root).namespace)
    return in_parallel(parse, chain([first], _cut(chunks)))


def _cut(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut where an element seems to start."""
    before = b""
    for chunk in chunks:
        cut = start.start() if (start := _START.search(chunk)) else len(chunk)
        yield before + chunk[:cut]
        before = chunk[cut:]
    yield before


def _parse_ahead(opening: bytes, uri: str | None, xml: bytes) -> Piece:
    second = _START.match(xml) and _START.search(xml, 1)
    if not second or _LEAVES_COMMENT_CDATA_OR_PI.search(xml, 0, second.start()):
        return Piece(xml)
    head, rest = xml[: second.start()], xml[second.start() :]
    # Only within an Extension, or an element that is put into one, can white space be content.
    parser: etree.XMLParser = etree.XMLParser(remove_blank_text=b"Extension" not in xml, **SAFE)
    try:
        in_head = len(etree.fromstring(opening + head + b"</run>", parser))
        crop = Crop(etree.fromstring(b"".join([opening, xml, b"</run>"]), parser), uri)
    except etree.XMLSyntaxError:
        return Piece(xml)
    has_strangers = crop.others or any(name.startswith("<") for _, name in crop.foreign)
    return Piece(xml) if has_strangers or in_head != 1 else Piece(head, rest, crop)
