"""The quick verdict: does a document pass the schema of its version?"""

from collections.abc import Callable
from functools import cache
from typing import BinaryIO

from lxml import etree

from pmml_assoc.pmml.versions import schema_text

# lxml gives up the GIL for each chunk; large ones make the waits to get it back rare.
_CHUNK = 2 << 20


class _Discard:
    """A parser target with no callbacks, so that libxml2 builds no tree and never calls into Python."""

    def close(self) -> None:
        pass


def is_valid(open_document: Callable[[], BinaryIO], version: str, namespace: str | None = None) -> bool:
    """Streams in bounded memory, and can run in a thread beside other work.

    The elements must be in the version's own namespace, unless another, or "" for none, is given.
    """
    return first_error(open_document, compiled(version, namespace)) is None


def first_error(open_document: Callable[[], BinaryIO], schema: etree.XMLSchema) -> str | None:
    parser = etree.XMLParser(schema=schema, target=_Discard(), resolve_entities="internal")  # type: ignore[call-overload]
    with open_document() as stream:
        try:
            # With a target, a breach of the schema raises nothing: it only reaches the log.
            while not parser.feed_error_log.filter_from_errors() and (chunk := stream.read(_CHUNK)):
                parser.feed(chunk)
            if not parser.feed_error_log.filter_from_errors():
                parser.close()
        except etree.XMLSyntaxError as error:
            return error.msg
    return next((entry.message for entry in parser.feed_error_log.filter_from_errors()), None)


@cache
def compiled(version: str, namespace: str | None = None) -> etree.XMLSchema:
    return etree.XMLSchema(etree.fromstring(schema_text(version, namespace)))
