"""Why a file cannot be parsed, in words that name the cause."""

from __future__ import annotations

import codecs
import re

from lxml import etree

from ...finding_codes import reading as codes
from ...findings import Code

Diagnosis = tuple[Code, str]

_ERRORS = etree.ErrorTypes
_LIMIT_ERRORS = (_ERRORS.ERR_RESOURCE_LIMIT, _ERRORS.ERR_ENTITY_LOOP, _ERRORS.ERR_NAME_TOO_LONG)
_ENCODING_ERRORS = (_ERRORS.ERR_INVALID_ENCODING, _ERRORS.ERR_UNSUPPORTED_ENCODING)
_ENTITY_ERRORS = (_ERRORS.ERR_UNDECLARED_ENTITY, _ERRORS.WAR_UNDECLARED_ENTITY)

_ASCII_THAT_DECLARES_UTF_16_OR_32 = re.compile(rb"(?i)<\?xml[^>]*utf-?(?:16|32)")
_WRONG_ENCODING = (
    codes.WRONG_ENCODING,
    "the bytes cannot be read in the encoding that the file declares (UTF-8 if it names none)",
)


def diagnose_start(start: bytes) -> Diagnosis | None:
    """What a file's first bytes show, if the parser found no root element in it."""
    is_utf_32 = start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE))
    if is_utf_32 or _ASCII_THAT_DECLARES_UTF_16_OR_32.match(start):
        return _WRONG_ENCODING
    starts_with_a_tag = start.lstrip(codecs.BOM_UTF16 + b"\0").startswith(b"<")
    if not starts_with_a_tag and b"\n<PMML" not in start:
        return codes.NOT_XML, "this is not XML, so not PMML"
    return None


def diagnose(error: etree.XMLSyntaxError, *, at_end: bool) -> Diagnosis:
    """`at_end` says that the parser had taken the whole file before it complained."""
    reason = _reason(error, at_end)
    if error.code in _LIMIT_ERRORS or re.search("XML_PARSE_HUGE|too big found", reason):
        without_advice = re.split(r",? (?:use|try|see) (?:XML_PARSE_HUGE|xmlCtxt)", reason)[0]
        return codes.LIMIT_EXCEEDED, f"the XML goes past a safety limit: {without_advice}"
    if at_end and error.code != _ERRORS.ERR_DOCUMENT_END:
        return codes.TRUNCATED_FILE, f"the file is cut short: {reason}"
    if error.code in _ENCODING_ERRORS:
        return _WRONG_ENCODING
    if error.code in _ENTITY_ERRORS:
        return codes.UNDEFINED_ENTITY, f"{reason} in the file itself, and nothing outside it is ever read"
    code = codes.MALFORMED_XML
    if re.search("EntityRef|Unescaped", reason):
        code = code.with_hint("write & as &amp; and < as &lt;")
    return code, f"the XML is not well formed: {reason}"


def _reason(error: etree.XMLSyntaxError, at_end: bool) -> str:
    """The parser's own words, without the position, unless they would mislead."""
    if error.code == _ERRORS.ERR_DOCUMENT_EMPTY:
        return "the root element is missing" if at_end else "there is text before the root element"
    return re.sub(r",? line \d+, column \d+$", "", error.msg or "").strip()
