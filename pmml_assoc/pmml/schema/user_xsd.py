"""An XSD that the user supplies. It may include local files, and nothing else is fetched."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lxml import etree

from ...errors import UsageError
from ...runtime.files import PathLike, file_errors
from ..reading.line_numbers import Address
from ..reading.xml_source import SAFE, XmlInput
from .find_violations import Fault, Spot, spot
from .violations import Violation

if TYPE_CHECKING:
    import xmlschema


class _LocalOnly(etree.Resolver):
    def resolve(self, url: str | None, public_id: str | None, context: Any, /) -> Any:
        is_remote = re.match(r"(?!file:)[\w+.-]{2,}:", url or "")
        return self.resolve_string(b"<remote/>", context) if is_remote else None


class UserSchema:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        parser = etree.XMLParser(**SAFE)
        parser.resolvers.add(_LocalOnly())
        with file_errors("read", path):
            content = self.path.read_bytes()
        self.quick: etree.XMLSchema | None = None
        """libxml2's form of it, unless libxml2 refuses it, as it does the official one of PMML 3.0."""
        try:
            self.quick = etree.XMLSchema(
                etree.fromstring(content, parser, base_url=str(self.path.absolute()))
            )
        except etree.XMLSyntaxError as error:
            raise UsageError(f"cannot use {path} as a schema: it is not XML ({error.msg})") from None
        except etree.XMLSchemaParseError:
            pass

    @cached_property
    def thorough(self) -> xmlschema.XMLSchema:
        import xmlschema

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", xmlschema.XMLSchemaImportWarning)
                warnings.simplefilter("error", xmlschema.XMLSchemaIncludeWarning)
                schema = xmlschema.XMLSchema(self.path, validation="lax", allow="local", defuse="always")
            # Only an ambiguous order of children is forgiven: any other flaw could let a bad file pass.
            for flaw in () if self.quick else schema.all_errors:
                if not isinstance(flaw, xmlschema.XMLSchemaModelError):
                    raise flaw
        except (xmlschema.XMLSchemaException, Warning) as error:
            reason = getattr(error, "message", error)
            raise UsageError(f"cannot use {self.path} as a schema: {reason}") from None
        return schema

    def inspect(self, source: XmlInput) -> list[Fault]:
        schema = self.thorough
        with source.open() as stream:
            root = etree.parse(
                stream, etree.XMLParser(remove_comments=True, remove_pis=True, **SAFE)
            ).getroot()
        spots = dict(_spots(root, ((), 0), Counter()))
        found = []
        for error in schema.iter_errors(root):
            element: Any = root if error.elem is None else error.elem
            message = f"{element.tag}: {error.reason or error.message}"
            if (child := getattr(error, "invalid_child", None)) is not None:
                element = child
            message = message.replace(f"{{{etree.QName(root).namespace}}}", "")
            found.append((Violation("schema-violation", "", message, None), spots[element]))
        return found


def _spots(
    element: etree._Element, own: Spot, seen: Counter[tuple[Address, str]]
) -> Iterator[tuple[etree._Element, Spot]]:
    yield element, own
    for child in element:
        key = own[0], etree.QName(child).localname
        seen[key] += 1
        yield from _spots(child, spot(*key, seen[key] - 1), seen)
