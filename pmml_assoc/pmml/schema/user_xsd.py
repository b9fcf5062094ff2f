"""An XSD that the user supplies. It may include local files, and nothing else is fetched.

libxml2 gives the quick verdict. The slower `xmlschema` package lists every violation, and gives the verdict
too if libxml2 cannot compile the XSD, as happens with the official one of PMML 3.0.
"""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lxml import etree

from ...errors import UsageError
from ...finding_codes.schema import SCHEMA_VIOLATION
from ...runtime.files import PathLike, file_errors
from ..reading.line_numbers import Address
from ..reading.xml_source import SAFE, XmlSource
from ..xml_tree import Element
from .find_violations import ROOT_POSITION, ElementPosition, PlacedViolation, child_position
from .violations import Violation

if TYPE_CHECKING:
    import xmlschema


class _LocalOnly(etree.Resolver):
    """Answers a remote address with XML that is no schema, so that compiling fails and nothing is fetched."""

    def resolve(self, url: str | None, public_id: str | None, context: Any, /) -> Any:
        is_remote = re.match(r"(?!file:)[\w+.-]{2,}:", url or "")
        return self.resolve_string(b"<remote/>", context) if is_remote else None


@dataclass(frozen=True)
class UserSchema:
    path: Path
    compiled: etree.XMLSchema | None
    """None if libxml2 cannot compile it."""

    @classmethod
    def read(cls, source: PathLike) -> UserSchema:
        path = Path(source)
        with file_errors("read", source):
            content = path.read_bytes()
        parser = etree.XMLParser(**SAFE)
        parser.resolvers.add(_LocalOnly())
        try:
            root = etree.fromstring(content, parser, base_url=str(path.absolute()))
            return cls(path, etree.XMLSchema(root))
        except etree.XMLSyntaxError as error:
            raise UsageError(f"cannot use {source} as a schema: it is not XML ({error.msg})") from None
        except etree.XMLSchemaParseError:
            return cls(path, None)

    def find_violations(self, source: XmlSource) -> list[PlacedViolation]:
        schema = self._load_with_xmlschema()
        parser = etree.XMLParser(remove_comments=True, remove_pis=True, **SAFE)
        with source.open() as stream:
            root = etree.parse(stream, parser).getroot()
        positions = dict(_positions(root, ROOT_POSITION, Counter()))
        namespace_prefix = f"{{{etree.QName(root).namespace}}}"
        found = []
        for error in schema.iter_errors(root):
            element: Any = root if error.elem is None else error.elem
            message = f"{element.tag}: {error.reason or error.message}".replace(namespace_prefix, "")
            child = getattr(error, "invalid_child", None)
            at_fault = element if child is None else child
            found.append((Violation(SCHEMA_VIOLATION, "", message), positions[at_fault]))
        return found

    def _load_with_xmlschema(self) -> xmlschema.XMLSchema:
        import xmlschema

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", xmlschema.XMLSchemaImportWarning)
                warnings.simplefilter("error", xmlschema.XMLSchemaIncludeWarning)
                schema = xmlschema.XMLSchema(self.path, validation="lax", allow="local", defuse="always")
            if self.compiled is None:
                # Only an ambiguous order of children is forgiven: any other flaw could let a bad file pass.
                for flaw in schema.all_errors:
                    if not isinstance(flaw, xmlschema.XMLSchemaModelError):
                        raise flaw
        except (xmlschema.XMLSchemaException, Warning) as error:
            reason = getattr(error, "message", error)
            raise UsageError(f"cannot use {self.path} as a schema: {reason}") from None
        return schema


def _positions(
    element: Element, position: ElementPosition, seen: Counter[tuple[Address, str]]
) -> Iterator[tuple[Element, ElementPosition]]:
    """An element and all those below it, with their positions. `seen` counts children by parent and name."""
    yield element, position
    address, _ = position
    for child in element:
        name = etree.QName(child).localname
        number = seen[address, name]
        seen[address, name] += 1
        yield from _positions(child, child_position(address, name, number), seen)
