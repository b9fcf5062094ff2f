"""Parsing on every core.

A run of Items, Itemsets and rules is well-formed XML on its own, so other threads can parse it ahead of the
document's parser. The bytes alone cannot tell such a run from one in a comment or an Extension. So the
document's parser reads the first element of each run, and skips the rest only if that became a child of the
model.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from lxml import etree

from ...runtime.threads import in_parallel
from .attribute_columns import BULK, TextColumns, extract_columns
from .xml_source import SAFE

_BULK_START = re.compile(rb"<(?:\w+:)?(?:%b)\s" % "|".join(BULK).encode())
_BYTE_ORDER_MARK_AND_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml\s[^>]*>)?")
_END_OF_COMMENT_CDATA_OR_INSTRUCTION = re.compile(rb"-->|]]>|\?>")


@dataclass(frozen=True)
class Chunk:
    """Some bytes of the document: `head`, then `rest`."""

    head: bytes
    """If there are columns, this is exactly one element."""
    rest: bytes = b""
    columns: TextColumns | None = None
    """What the head and the rest hold, if they could be parsed ahead."""


def parse_ahead(chunks: Iterator[bytes], root: etree._Element) -> Iterator[Chunk]:
    """The whole document, in order. The columns are right for a model that has the namespaces of `root`."""
    first = next(chunks, b"")
    if root.getroottree().docinfo.doctype:  # it may change what the bytes mean
        return map(Chunk, chain([first], chunks))
    parse = partial(_parse_run, _opening(first, root), etree.QName(root).namespace)
    return in_parallel(parse, chain([first], _cut_at_elements(chunks)))


def _opening(start: bytes, root: etree._Element) -> bytes:
    """What goes before a run, so that it has the document's encoding and namespaces.

    The byte order mark and the declaration may disagree. With both, every parser chooses alike.
    """
    prolog = _BYTE_ORDER_MARK_AND_DECLARATION.match(start)
    assert prolog  # every part of it is optional
    empty_run = etree.tostring(etree.Element("run", nsmap=root.nsmap))
    return prolog[0] + empty_run.removesuffix(b"/>") + b">"


def _cut_at_elements(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut where an Item, an Itemset or a rule seems to start."""
    carried = b""
    for chunk in chunks:
        start = _BULK_START.search(chunk)
        cut = start.start() if start else len(chunk)
        yield carried + chunk[:cut]
        carried = chunk[cut:]
    yield carried


def _parse_run(opening: bytes, uri: str | None, xml: bytes) -> Chunk:
    """With columns if these bytes are nothing but Items, Itemsets and rules."""
    second = _BULK_START.match(xml) and _BULK_START.search(xml, 1)
    if not second or _END_OF_COMMENT_CDATA_OR_INSTRUCTION.search(xml, 0, second.start()):
        return Chunk(xml)
    head, rest = xml[: second.start()], xml[second.start() :]
    # Only within an Extension, or an element that is put into one, can white space be content.
    parser: etree.XMLParser = etree.XMLParser(remove_blank_text=b"Extension" not in xml, **SAFE)
    try:
        elements_in_head = len(etree.fromstring(opening + head + b"</run>", parser))
        run = etree.fromstring(b"".join([opening, xml, b"</run>"]), parser)
    except etree.XMLSyntaxError:
        return Chunk(xml)
    columns = extract_columns(run, uri)
    if elements_in_head != 1 or columns.other_children or columns.has_unknown_elements:
        return Chunk(xml)
    return Chunk(head, rest, columns)
