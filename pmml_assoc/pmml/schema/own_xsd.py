"""Our XSD for one PMML version.

The files in `schemas/` describe the latest version, with marks where an earlier one differs. Those marks are
the only record of which version has what. This module applies them.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lxml import etree

from ..xml_tree import Element
from .versions import VERSIONS, namespace

_XSD_NAMESPACE = "http://www.w3.org/2001/XMLSchema"
_MARK_NAMESPACE = "urn:pmml-assoc:versions"
XS = f"{{{_XSD_NAMESPACE}}}"
_MARK = f"{{{_MARK_NAMESPACE}}}"


@cache
def compiled(version: str, uri: str | None = None) -> etree.XMLSchema:
    """`schema_text`, ready for libxml2 to validate with."""
    return etree.XMLSchema(etree.fromstring(schema_text(version, uri)))


def schema_text(version: str, uri: str | None = None) -> bytes:
    """A stand-alone XSD for one version. `uri` replaces the version's own namespace; "" means none."""
    if uri is None:
        uri = namespace(version)
    prefixes: dict[str | None, str] = {"xs": _XSD_NAMESPACE}
    if uri:
        prefixes[None] = uri
    schema = etree.Element(XS + "schema", nsmap=prefixes, elementFormDefault="qualified")
    if uri:
        schema.set("targetNamespace", uri)
    schema.extend(_definitions_in("pmml.xsd"))
    for marked in schema.xpath(".//*[@v:*]", namespaces={"v": _MARK_NAMESPACE}):
        _apply_marks(marked, version)
    return etree.tostring(schema)


def schema_folder() -> Path:
    """`schemas/` lies within the package once it is installed, and beside it in a clone."""
    package = Path(__file__).parents[2]
    installed = package / "schemas"
    return installed if installed.is_dir() else package.parent / "schemas"


def _definitions_in(file: str) -> Iterator[Element]:
    """The top-level definitions of a schema file and of the files that it includes."""
    parser = etree.XMLParser(remove_comments=True, remove_blank_text=True)
    for definition in list(etree.fromstring(schema_folder().joinpath(file).read_bytes(), parser)):
        if definition.tag == XS + "include":
            yield from _definitions_in(definition.attrib["schemaLocation"])
        else:
            yield definition


def _apply_marks(marked: Element, version: str) -> None:
    """Change or remove one node of the schema, as its marks say for this version."""

    def is_before(other: str) -> bool:
        return VERSIONS.index(version) < VERSIONS.index(other)

    for change in filter(None, marked.attrib.pop(_MARK + "before", "").split(";")):
        changed_in, *earlier_settings = change.split()
        if is_before(changed_in):
            marked.attrib.update(dict(setting.split("=") for setting in earlier_settings))
    if "tag" in marked.attrib:
        marked.tag = XS + marked.attrib.pop("tag")
    too_early = is_before(marked.attrib.pop(_MARK + "since", version))
    skipped = version in marked.attrib.pop(_MARK + "except", "").split()
    withdrawn = marked.get("use") == "prohibited" or marked.get("maxOccurs") == "0"
    if (too_early or skipped or withdrawn) and (parent := marked.getparent()) is not None:
        parent.remove(marked)
