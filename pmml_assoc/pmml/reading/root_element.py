"""What the root element says of a document: its version and namespace, and which models it holds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from lxml import etree

from ...finding_codes import reading as codes
from ...findings import Finding, RowFindings
from ...wording import first_few
from ..schema.versions import VERSIONS, namespace, version_of
from .line_numbers import Lines


def read_version(root: etree._Element) -> str:
    """The version that the document declares, or else that of its namespace, or else the latest."""
    declared = root.get("version", "").strip()
    if declared in VERSIONS:
        return declared
    return version_of(etree.QName(root).namespace) or "4.4"


def root_findings(
    root: etree._Element, version: str, lines: Lines, *, has_models: bool
) -> Iterator[Finding | RowFindings]:
    """What is wrong with the document as a whole. `root` must still have its namespace."""
    at_root = partial(lines.at, ())
    declared, uri = root.get("version", "").strip(), etree.QName(root).namespace
    if declared != version:
        message = f"version is {declared!r}, which is no PMML version; the file is read as {version}"
        yield codes.UNKNOWN_VERSION.once(at_root, message)

    expected = namespace(version)
    needs_no_namespace = version.startswith("2.") and uri is None
    if uri != expected and not needs_no_namespace:
        code = codes.WRONG_NAMESPACE
        if uri == expected.replace("http:", "https:"):
            code = code.with_severity("warning")
        has = f"the namespace {uri}" if uri else "no namespace"
        yield code.once(at_root, f"the document has {has}, but PMML {version} has {expected}")

    if lines.source.skipped:
        message = "there is white space before the XML declaration"
        yield codes.LEADING_SPACE.finding(message, (lines.source.input.name, 1))
    if not has_models:
        yield codes.NO_ASSOCIATION_MODEL.once(at_root, _why_no_model(root, uri))


def _why_no_model(root: etree._Element, uri: str | None) -> str:
    tags = dict.fromkeys(str(element.tag).removeprefix(f"{{{uri}}}") for element in root.iter("*"))
    models = [tag for tag in tags if tag.endswith("Model")]
    message = "the document holds no PMML AssociationModel"
    if "AssociationModel" in models:
        return f"{message} of its own, and one that lies within another element is not read"
    return f"{message}, only {first_few(models)}" if models else message
